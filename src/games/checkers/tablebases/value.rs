//! What the tables know of a position.

use std::cmp::Ordering;

/// The result for the side to move, and the distance to zeroing (DTZ): the plies to the next capture,
/// man's move or end of the game, which the winner hastens and the loser puts off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value(pub u8);

impl Value {
    pub const DRAW: Self = Self(0);
    /// For a place at which two pieces would share a square.
    pub const NO_POSITION: Self = Self(u8::MAX);

    #[inline(always)]
    pub const fn win_in(plies: u8) -> Self {
        Self(2 * plies)
    }

    #[inline(always)]
    pub const fn loss_in(plies: u8) -> Self {
        Self(2 * plies + 1)
    }

    #[inline(always)]
    pub fn dtz(self) -> u8 {
        self.0 / 2
    }

    /// How the game compares with a draw.
    #[inline(always)]
    pub fn result(self) -> Ordering {
        if self.0 % 2 == 1 { Ordering::Less } else { self.0.cmp(&0) }
    }
}
