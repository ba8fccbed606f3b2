//! The random numbers whose exclusive or is a position's key.

use super::{Bitboard, Piece, Square};
use crate::game::mix;

pub const BLACK_TO_MOVE: u64 = mix(0);

static PIECES: [[u64; 64]; Piece::COUNT] = {
    let mut keys = [[0; 64]; Piece::COUNT];
    let mut item = 0;
    while item < Piece::COUNT * 64 {
        keys[item / 64][item % 64] = mix(1 + item as u64);
        item += 1;
    }
    keys
};

#[inline(always)]
pub fn piece(piece: Piece, square: Square) -> u64 {
    PIECES[piece.index()][square.index()]
}

/// No pawn stands on an end rank, so its keys there are free to stand for castling rooks.
#[inline(always)]
pub fn castling(rooks: Bitboard) -> u64 {
    let mut key = 0;
    for rook in rooks {
        key ^= PIECES[0][rook.index()];
    }
    key
}

#[inline(always)]
pub fn en_passant(target: Square) -> u64 {
    PIECES[6][usize::from(target.file())]
}
