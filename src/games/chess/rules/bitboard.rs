//! A set of squares, one bit each.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::{Square, WHITE};
use crate::game::Side;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboard(pub u64);

impl Bitboard {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(!0);
    pub const END_RANKS: Self = Self(Self::rank(0).0 | Self::rank(7).0);
    pub const DARK_SQUARES: Self = Self(0xaa55_aa55_aa55_aa55);

    #[inline(always)]
    pub const fn file(file: u8) -> Self {
        Self(0x0101_0101_0101_0101 << file)
    }

    #[inline(always)]
    pub const fn rank(rank: u8) -> Self {
        Self(0xff << (8 * rank))
    }

    /// A rank counted from the back rank of `side`.
    #[inline(always)]
    pub fn own_rank(side: Side, rank: u8) -> Self {
        Self::rank(if side == WHITE { rank } else { 7 - rank })
    }

    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    #[inline(always)]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    pub const fn first(self) -> Square {
        Square::new(self.0.trailing_zeros() as u8)
    }

    /// Every square moved by `step`. The caller leaves out those that would cross an edge.
    #[inline(always)]
    pub const fn shifted(self, step: i8) -> Self {
        Self(self.0.rotate_left((step & 63) as u32))
    }
}

pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let Self(rest) = self;
        if rest.is_empty() {
            return None;
        }
        let square = rest.first();
        rest.0 &= rest.0 - 1;
        Some(square)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! set_operator {
    ($Operator:ident $operator:ident, $Assign:ident $assign:ident) => {
        impl $Operator for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $operator(self, other: Self) -> Self {
                Self(self.0.$operator(other.0))
            }
        }

        impl $Assign for Bitboard {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign);
set_operator!(BitOr bitor, BitOrAssign bitor_assign);
set_operator!(BitXor bitxor, BitXorAssign bitxor_assign);
