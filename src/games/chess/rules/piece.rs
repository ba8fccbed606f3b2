//! The pieces.

use super::{BLACK, WHITE};
use crate::game::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Role {
    /// The cheapest first.
    pub const ALL: [Self; 6] =
        [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];

    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The customary worth in hundredths of a pawn. A king is never traded.
    #[inline(always)]
    pub const fn worth(self) -> i32 {
        [100, 300, 300, 500, 900, 0][self.index()]
    }

    pub fn letter(self) -> char {
        ['P', 'N', 'B', 'R', 'Q', 'K'][self.index()]
    }

    /// Reads a letter in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.letter() == letter.to_ascii_uppercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub side: Side,
    pub role: Role,
}

impl Piece {
    pub const COUNT: usize = 12;

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.side.index() * 6 + self.role.index()
    }

    /// As in FEN: capitals are White's.
    pub fn letter(self) -> char {
        let letter = self.role.letter();
        if self.side == WHITE { letter } else { letter.to_ascii_lowercase() }
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        let side = if letter.is_ascii_uppercase() { WHITE } else { BLACK };
        Some(Self { side, role: Role::from_letter(letter)? })
    }
}
