//! Where castling takes the king and the rook, from any Chess960 start.

use super::{Move, Square};

#[derive(Clone, Copy, Debug)]
pub struct Castling {
    pub king: Square,
    pub rook: Square,
}

impl Castling {
    #[inline(always)]
    pub fn of(mv: Move) -> Self {
        Self { king: mv.from(), rook: mv.to() }
    }

    #[inline(always)]
    pub fn is_short(self) -> bool {
        self.rook > self.king
    }

    #[inline(always)]
    pub fn king_target(self) -> Square {
        self.king.with_file(if self.is_short() { 6 } else { 2 })
    }

    #[inline(always)]
    pub fn rook_target(self) -> Square {
        self.king.with_file(if self.is_short() { 5 } else { 3 })
    }

    /// Whether both pieces stand where they do in standard chess.
    pub fn is_standard(self) -> bool {
        self.king.file() == 4 && matches!(self.rook.file(), 0 | 7)
    }
}
