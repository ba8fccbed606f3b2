//! The rules: whose turn it is, passing, and the end of the game.

use std::hash::{Hash, Hasher};

use arrayvec::ArrayVec;

use super::discs::{Discs, squares};
use crate::game::{Game, Outcome, Side, mix};
use crate::support::cpu::Cpu;

/// Score units in one disc.
pub const DISC: i32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Othello {
    pub discs: Discs,
    to_move: Side,
    /// Picks the kernels. It travels in what would be padding, where it costs least to ask.
    pub(super) cpu: Cpu,
}

/// A square from 0 (a1, top left) to 63 (h8), or the pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(pub u8);

impl Move {
    pub const PASS: Self = Self(64);
}

impl Othello {
    /// The position with Black's and White's discs, which must not overlap.
    pub(super) fn new(colours: [u64; 2], to_move: Side) -> Self {
        let (player, opponent) = (colours[to_move.index()], colours[(!to_move).index()]);
        Self { discs: Discs { player, opponent }, to_move, cpu: Cpu::detect() }
    }

    /// Black's discs and White's.
    pub(super) fn colours(&self) -> [u64; 2] {
        let Discs { player, opponent } = self.discs;
        if self.to_move == Side::First { [player, opponent] } else { [opponent, player] }
    }

    #[inline(always)]
    fn opponent_can_move(&self) -> bool {
        self.discs.passed().moves(self.cpu) != 0
    }

    #[inline(always)]
    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        let moves = self.discs.moves(self.cpu);
        if moves == 0 && self.opponent_can_move() {
            visit(Move::PASS);
        }
        for square in squares(moves) {
            visit(Move(square));
        }
    }
}

impl Hash for Othello {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
}

impl Game for Othello {
    const NAME: &'static str = "othello";
    const CAN_BE_SOLVED: bool = true;
    const PERFT_COUNTS_ENDED_GAMES: bool = true;

    type Move = Move;
    type Moves = ArrayVec<Move, 64>;

    fn start() -> Self {
        let [d4, e4, d5, e5] = [27, 28, 35, 36].map(|square| 1 << square);
        Self::new([e4 | d5, d4 | e5], Side::First)
    }

    #[inline(always)]
    fn side_to_move(&self) -> Side {
        self.to_move
    }

    #[inline(always)]
    fn legal_moves(&self) -> Self::Moves {
        let mut moves = ArrayVec::new();
        self.for_each_move(|mv| moves.push(mv));
        moves
    }

    #[inline(always)]
    fn play(&self, mv: Move) -> Self {
        let discs = match mv {
            Move::PASS => self.discs.passed(),
            Move(square) => self.discs.after(square, self.discs.flips(square, self.cpu)),
        };
        Self { discs, to_move: !self.to_move, cpu: self.cpu }
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        mix(mix(self.discs.player) ^ self.discs.opponent) ^ self.to_move.index() as u64
    }

    fn handed_over(&self) -> Option<Self> {
        Some(self.play(Move::PASS))
    }

    fn final_outcome(&self) -> Outcome {
        Outcome::by_margin(self.to_move, DISC * self.discs.final_lead(), "disc count")
    }

    /// Makes all the children first: two short chains of vector steps overlap better than one
    /// long one.
    #[inline(always)]
    fn for_each_child(&self, mut visit: impl FnMut(&Self)) {
        let mut children = ArrayVec::<Discs, 64>::new();
        self.for_each_move(
            #[inline(always)]
            |mv| children.push(self.play(mv).discs),
        );
        for &discs in &children {
            visit(&Self { discs, to_move: !self.to_move, cpu: self.cpu });
        }
    }

    #[inline(always)]
    fn count_moves(&self) -> usize {
        match self.discs.moves(self.cpu) {
            0 => self.opponent_can_move().into(),
            squares => squares.count_ones() as usize,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;
    use crate::game::{Score, perft};

    /// Depth 9 has the first passes and depth 10 the first finished games.
    #[test]
    fn perft_gives_the_published_counts() {
        let counts = [4, 12, 56, 244, 1396, 8200, 55_092, 390_216, 3_005_288, 24_571_284];
        let (cpu, stop) = (Cpu::detect(), AtomicBool::new(false));
        for (depth, count) in (1..).zip(counts) {
            assert_eq!(
                perft(&mut crate::game::GameHistory::new(Othello::start()), depth, cpu, &stop),
                count,
                "depth {depth}"
            );
        }
    }

    #[test]
    fn a_player_without_a_move_passes_while_the_other_has_one() {
        let position = Othello::new([0b01, 0b10], Side::Second);
        assert_eq!(position.legal_moves()[..], [Move::PASS]);
        assert_eq!(position.play(Move::PASS).legal_moves()[..], [Move(2)]);
    }

    #[test]
    fn empty_squares_go_to_the_winner() {
        let value = |colours, side| {
            let position = Othello::new(colours, side);
            assert!(position.legal_moves().is_empty());
            position.final_outcome().score(side, 0)
        };
        assert_eq!(value([0b111, 1 << 63], Side::First), Score(6200));
        assert_eq!(value([0b111, 1 << 63], Side::Second), Score(-6200));
        assert_eq!(value([1, 1 << 63], Side::First), Score::DRAW);
    }
}
