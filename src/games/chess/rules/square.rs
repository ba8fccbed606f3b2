//! The 64 squares.

use std::fmt;

use super::{Bitboard, WHITE};
use crate::game::Side;

/// From 0 (a1) along the ranks to 63 (h8).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    #[inline(always)]
    pub const fn new(index: u8) -> Self {
        Self(index & 63)
    }

    #[inline(always)]
    pub const fn at(file: u8, rank: u8) -> Self {
        Self::new(rank * 8 + file)
    }

    /// Reads a lower-case name such as `e4`.
    pub fn from_name(name: &str) -> Option<Self> {
        match *name.as_bytes() {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(Self::at(file - b'a', rank - b'1')),
            _ => None,
        }
    }

    /// The mask lets the compiler drop the bounds checks of tables.
    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 & 7
    }

    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self.0 >> 3 & 7
    }

    pub fn file_letter(self) -> char {
        char::from(b'a' + self.file())
    }

    pub fn rank_digit(self) -> char {
        char::from(b'1' + self.rank())
    }

    #[inline(always)]
    pub const fn bit(self) -> Bitboard {
        Bitboard(1 << self.index())
    }

    #[inline(always)]
    pub const fn offset(self, step: i8) -> Self {
        Self::new(self.0.wrapping_add_signed(step))
    }

    #[inline(always)]
    pub const fn with_file(self, file: u8) -> Self {
        Self::at(file, self.rank())
    }

    /// In king's steps.
    #[inline(always)]
    pub fn distance(self, other: Self) -> usize {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank())).into()
    }

    /// The square as `side` sees it, with its own back rank first.
    #[inline(always)]
    pub fn seen_by(self, side: Side) -> Self {
        if side == WHITE { self } else { Self(self.0 ^ 56) }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.file_letter(), self.rank_digit())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
