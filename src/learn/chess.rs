//! Chess positions as the inputs of the sparse network.

use arrayvec::ArrayVec;

use super::data::MoveCode;
use super::data::samples::Targets;
use super::opening::Openings;
use super::sparse::{Encoding, SparseModel};
use super::{Cadence, Recipe, Size};
use crate::game::{Game, Side};
use crate::games::chess::activity::{TERMS, survey};
use crate::games::chess::inputs::{Board, INPUTS, KingBuckets, PLACINGS};
use crate::games::chess::{Move, Position, network};
use crate::network::{FeatureSet, Network, Shape};

pub type ChessModel = SparseModel<ChessEncoding>;

pub struct ChessEncoding(KingBuckets);

/// A position in 32 bytes. With Black to move, the empty squares count as Black's.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct PackedBoard(Board);

impl MoveCode for Position {
    fn move_code(&self, mv: Move) -> u16 {
        mv.bits()
    }

    fn move_from_code(&self, code: u16) -> Option<Move> {
        Move::from_bits(code).filter(|&mv| self.is_legal(mv))
    }
}

impl Encoding for ChessEncoding {
    type Game = Position;
    type Input = PackedBoard;

    const RECIPE: Recipe = Recipe {
        nodes: 400,
        keeps_interior: true,
        openings: Openings::Varied,
        targets: Targets { result_weight: 0.1, lookahead: 0.92 },
        held_scale: Some(Self::SCORE_PER_LOG_ODDS),
        rate: 0.0005,
        weight_decay: 0.1,
        reuse: 2.0,
        usual_games: 40_000,
        cadence: Cadence::USUAL,
    };
    /// The search's margins are in this unit.
    const SCORE_PER_LOG_ODDS: f32 = 108.0;
    const GROUP: usize = 16;
    const PLAYED_WEIGHT: f32 = 6.0;

    fn new(size: Size, former: Option<Shape>) -> Result<Self, String> {
        let least = former.map_or(1, |shape| network::king_buckets(shape).count());
        let count = size.king_buckets.unwrap_or(least);
        if count < least {
            return Err(format!("--king-buckets cannot merge the {least} buckets that it has"));
        }
        KingBuckets::new(count).map(Self).ok_or(format!("there is no layout of {count} buckets"))
    }

    fn read(body: &[u8]) -> Result<Network, String> {
        network::from_body(body)
    }

    fn shape(&self, hidden: usize) -> Shape {
        network::shape(hidden, self.0)
    }

    fn encode(position: &Position) -> PackedBoard {
        let mut board = Board::of(position);
        if position.side_to_move() == Side::Second {
            board.black |= !board.occupied();
        }
        PackedBoard(board)
    }

    #[inline(always)]
    fn list_features(&self, &PackedBoard(marked): &PackedBoard, set: &mut FeatureSet) -> Side {
        let board = Board { black: marked.black & marked.occupied(), ..marked };
        let mover = Side::BOTH[usize::from(board.black != marked.black)];
        set.output_bucket = network::output_bucket(board.occupied());
        let scene = survey(
            board,
            #[inline(always)]
            |side, term| set.terms.push((usize::from(side != mover) * TERMS + term) as u16),
        );
        scene.list_features(Side::First, &self.0, set);
        scene.list_features(Side::Second, &self.0, set);
        mover
    }

    fn former_input(&self, input: usize, former: Shape) -> usize {
        self.0.parent(input / INPUTS, network::king_buckets(former)) * INPUTS + input % INPUTS
    }

    fn shared_rows(&self) -> usize {
        PLACINGS + INPUTS / 64 + if self.0.count() > 1 { INPUTS } else { 0 }
    }

    /// A piece on its square in any threat state; a piece and its threat state on any square; and all three in
    /// any king bucket.
    #[inline(always)]
    fn shared_by(&self, input: usize) -> ArrayVec<usize, 3> {
        let input = input % INPUTS;
        let mut rows = ArrayVec::from([
            input % PLACINGS,
            PLACINGS + input / 64,
            PLACINGS + INPUTS / 64 + input,
        ]);
        rows.truncate(if self.0.count() > 1 { 3 } else { 2 });
        rows
    }
}
