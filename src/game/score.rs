//! The value of a position for the side to move.

use std::fmt;
use std::ops::{Add, Neg, Sub};

/// An evaluation in hundredths of the game's unit, or a forced win or loss at a known distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub i32);

impl Score {
    pub const DRAW: Self = Self(0);
    /// Beyond every score that a search returns.
    pub const INFINITE: Self = Self(Self::MATE + 1);
    /// More plies than any search looks ahead.
    pub const MAX_MATE_PLIES: i32 = 1000;
    /// Well clear of the mate scores.
    pub const LARGEST_ESTIMATE: i32 = 1_000_000;
    const MATE: i32 = 100_000_000;

    #[inline(always)]
    pub const fn win_in(plies: usize) -> Self {
        Self(Self::MATE - plies as i32)
    }

    #[inline(always)]
    pub const fn loss_in(plies: usize) -> Self {
        Self(plies as i32 - Self::MATE)
    }

    #[inline(always)]
    pub const fn is_win(self) -> bool {
        self.0 >= Self::MATE - Self::MAX_MATE_PLIES
    }

    #[inline(always)]
    pub const fn is_loss(self) -> bool {
        self.0 <= Self::MAX_MATE_PLIES - Self::MATE
    }

    #[inline(always)]
    pub const fn is_mate(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// Plies to the end of a forced game; negative when losing.
    pub const fn mate_plies(self) -> Option<i32> {
        if self.is_mate() { Some(self.0.signum() * Self::MATE - self.0) } else { None }
    }

    /// The winner's moves to the end of a forced game; negative when losing.
    pub fn mate_moves(self) -> Option<i32> {
        self.mate_plies().map(|plies| (plies + plies.signum()) / 2)
    }

    /// Counts a mate from the node at `ply`, so that a table entry suits any path to that node.
    #[inline(always)]
    pub fn seen_from_node(self, ply: usize) -> Self {
        if self.is_mate() { self + self.0.signum() * ply as i32 } else { self }
    }

    /// The inverse of [`Self::seen_from_node`].
    #[inline(always)]
    pub fn seen_from_root(self, ply: usize) -> Self {
        if self.is_mate() { self - self.0.signum() * ply as i32 } else { self }
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl fmt::Display for Score {
    /// `+0.35`, or `-M3` for a loss in three moves.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.0 < 0 { '-' } else { '+' };
        match self.mate_moves() {
            Some(moves) => write!(out, "{sign}M{}", moves.abs()),
            None => write!(out, "{sign}{}.{:02}", self.0.abs() / 100, self.0.abs() % 100),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_count_the_winners_moves() {
        assert_eq!(Score::win_in(3).mate_moves(), Some(2));
        assert_eq!(Score::loss_in(2).mate_moves(), Some(-1));
        assert_eq!((-Score::win_in(3)).mate_moves(), Some(-2));
        assert_eq!(Score::loss_in(0).mate_moves(), Some(0));
        assert_eq!(Score(1_000_000).mate_moves(), None);
    }

    #[test]
    fn a_stored_mate_keeps_its_distance_from_the_node() {
        assert_eq!(Score::win_in(7).seen_from_node(4).seen_from_root(2), Score::win_in(5));
        assert_eq!(Score::loss_in(6).seen_from_node(4), Score::loss_in(2));
        assert_eq!(Score(35).seen_from_node(4), Score(35));
    }

    #[test]
    fn scores_print_as_people_read_them() {
        assert_eq!(Score(-5).to_string(), "-0.05");
        assert_eq!(Score::win_in(5).to_string(), "+M3");
    }
}
