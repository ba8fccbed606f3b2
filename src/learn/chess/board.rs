//! A position in 32 bytes.

use crate::game::{Game, Side};
use crate::games::chess::Position;
use crate::games::chess::inputs::Board;

/// With Black to move, the empty squares count as Black's.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct PackedBoard(Board);

impl PackedBoard {
    pub fn new(position: &Position) -> Self {
        let mut board = Board::of(position);
        if position.side_to_move() == Side::Second {
            board.black |= !board.occupied();
        }
        Self(board)
    }

    /// The board and the side to move.
    #[inline(always)]
    pub fn unpack(self) -> (Board, Side) {
        let marked = self.0;
        let black = marked.black & marked.occupied();
        (Board { black, ..marked }, Side::BOTH[usize::from(black != marked.black)])
    }
}
