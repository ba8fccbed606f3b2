//! The two players.

use std::ops::Not;

/// A player. `!side` is the other one.
///
/// ```
/// use plyward::Side;
///
/// let stones = [7, 9];
/// assert_eq!(stones[(!Side::First).index()], 9);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Moves first from the start: White in chess, Black in Othello.
    First,
    /// The other player.
    Second,
}

impl Side {
    /// In the order of [`Self::index`].
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// 0 or 1, for arrays that hold something of each side.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Side {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}
