//! The board and the laws of chess.

pub mod attacks;
mod bitboard;
mod castling;
mod exchange;
mod movegen;
mod moves;
#[cfg(test)]
mod oracle_tests;
mod piece;
mod position;
mod setup;
mod square;
pub mod starts;
mod zobrist;

pub use bitboard::Bitboard;
pub use castling::Castling;
pub use movegen::{MAX_MOVES, MoveList};
pub use moves::{Move, MoveKind};
pub use piece::{Piece, Role};
pub use position::Position;
pub use setup::Setup;
pub use square::Square;

use std::hash::{Hash, Hasher};

use crate::game::{Game, Outcome, Setting, Side};

pub const WHITE: Side = Side::First;
pub const BLACK: Side = Side::Second;
pub const SIDE_NAMES: [&str; 2] = ["White", "Black"];

pub const CHESS960: &str = "UCI_Chess960";

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key.hash(hasher);
    }
}

impl Game for Position {
    const NAME: &'static str = "chess";
    const SETTINGS: &'static [Setting<Self>] =
        &[Setting::switch(CHESS960, Self::is_chess960, Self::with_chess960_castling)];

    type Move = Move;
    type Moves = MoveList;

    fn start() -> Self {
        Setup::start().validate(&mut Vec::new()).expect("the start position is legal")
    }

    #[inline(always)]
    fn side_to_move(&self) -> Side {
        self.to_move
    }

    #[inline(always)]
    fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate::<true, true>(&mut moves);
        moves
    }

    #[inline(always)]
    fn count_moves(&self) -> usize {
        let mut count = 0;
        self.generate::<true, true>(&mut count);
        count
    }

    #[inline(always)]
    fn play(&self, mv: Move) -> Self {
        let mut next = *self;
        next.make(mv);
        next
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        self.key
    }

    fn final_outcome(&self) -> Outcome {
        if self.in_check() {
            Outcome::win(!self.to_move, "checkmate")
        } else {
            Outcome::draw("stalemate")
        }
    }

    #[inline(always)]
    fn draw_rule(&self) -> Option<&'static str> {
        if self.halfmove_clock >= 100 {
            Some("the 50-move rule")
        } else {
            self.has_insufficient_material().then_some("insufficient material")
        }
    }

    #[inline(always)]
    fn reversible_plies(&self) -> usize {
        self.halfmove_clock.into()
    }

    fn after_null_move(&self, mv: Move) -> Option<Self> {
        (mv == Move::NULL).then(|| self.passed())
    }

    fn has_means_to_win(&self, side: Side) -> bool {
        let minors = self.role(Role::Knight) | self.role(Role::Bishop);
        // A lone minor piece mates only a king that its own men hem in.
        let has_lone_minor = self.side(side).len() == 2 && (self.side(side) & minors).any();
        self.side(side).has_several() && (!has_lone_minor || self.side(!side).has_several())
    }

    fn handed_over(&self) -> Option<Self> {
        (!self.in_check()).then(|| self.passed())
    }
}
