//! What the network is told of each side: its pieces, and what they can do.
//!
//! One hidden layer would spend most of its units on finding out which steps are safe, square by
//! square, and could hardly count up the opposition at all.

use super::rules::{BOARD, Checkers, STEPS, count, span, turned};
use crate::game::Side;
use crate::network::Features;

/// The bits of a bitboard that hold the squares, with the gaps between them.
const PLANE: usize = 35;
const PLANES: usize = 4;
/// The planes, and the opposition.
pub(super) const SIDE_FEATURES: usize = PLANES * PLANE + 1;
/// Every other row, beginning with Black's own.
const BLACKS_SYSTEM: u64 = span(1, 4) | span(9, 12) | span(17, 20) | span(25, 28);

impl Checkers {
    /// Adds the features of `side`, as `viewer` sees them.
    #[inline(always)]
    pub(super) fn list_side(&self, side: Side, viewer: Side, features: &mut Features) {
        let (pieces, first) = (self.pieces(side), if side == viewer { 0 } else { SIDE_FEATURES });
        let planes: [u64; PLANES] = [
            pieces & !self.kings,
            pieces & self.kings,
            pieces & self.exposed_squares(side),
            self.safe_targets(side),
        ];
        for (plane, squares) in planes.into_iter().enumerate() {
            let seen = if viewer == Side::First { squares } else { turned(squares) };
            features.add_bits(first + plane * PLANE, seen);
        }
        features.add_bits(first + PLANES * PLANE, self.has_opposition(side).into());
    }

    /// For each of the `STEPS`, the squares next to a piece of `side` that may go that way.
    #[inline(always)]
    fn reach(&self, side: Side) -> [u64; 4] {
        let (all, kings) = (self.pieces(side), self.pieces(side) & self.kings);
        let (down, up) = if side == Side::First { (all, kings) } else { (kings, all) };
        let [a, b, c, d] = STEPS;
        [down.rotate_left(a), down.rotate_left(b), up.rotate_left(c), up.rotate_left(d)]
    }

    /// Where a piece of `side` could be jumped.
    #[inline(always)]
    fn exposed_squares(&self, side: Side) -> u64 {
        let (reach, mut exposed) = (self.reach(!side), 0);
        for way in 0..4 {
            exposed |= reach[way] & self.empty().rotate_right(STEPS[way]);
        }
        exposed & BOARD
    }

    /// Where a piece of `side` can step without being jumped.
    #[inline(always)]
    fn safe_targets(&self, side: Side) -> u64 {
        let (own, enemy) = (self.reach(side), self.reach(!side));
        let open = self.empty() & !self.exposed_squares(side);
        // An enemy that faces the piece would land on the square that it has left.
        let safe = |way: usize| own[way] & open & !enemy[way ^ 2];
        safe(0) | safe(1) | safe(2) | safe(3)
    }

    /// "The move": whether `side` would have the last step if the pieces met head on.
    #[inline(always)]
    fn has_opposition(&self, side: Side) -> bool {
        let system =
            if self.to_move == Side::First { BLACKS_SYSTEM } else { turned(BLACKS_SYSTEM) };
        (count((self.own | self.enemy) & system) % 2 == 1) == (side == self.to_move)
    }
}
