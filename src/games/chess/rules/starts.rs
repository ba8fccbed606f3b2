//! Starting positions for self-play that ordinary games seldom pass through.

use fastrand::Rng;

use super::{Bitboard, Piece, Position, Role, Setup, Square};
use crate::game::Side;
use crate::games::chess::fen;

/// The usual start, Chess960, a game at odds or an ending.
pub fn random(random: &mut Rng) -> Position {
    let make = match random.u8(..20) {
        0..11 => |_: &mut Rng| Setup::start(),
        11..14 => double_chess960,
        14..17 => odds,
        _ => ending,
    };
    loop {
        if let Ok(position) = make(random).validate(&mut Vec::new()) {
            return position;
        }
    }
}

/// The FEN of a start of Chess960.
pub fn chess960(random: &mut Rng) -> String {
    fen::write(&with_back_ranks([chess960_rank(random); 2]))
}

/// Each side has a Chess960 rank of its own.
fn double_chess960(random: &mut Rng) -> Setup {
    with_back_ranks(Side::BOTH.map(|_| chess960_rank(random)))
}

fn with_back_ranks(ranks: [[Role; 8]; 2]) -> Setup {
    let mut setup = Setup { castling_rooks: Bitboard::EMPTY, ..Setup::start() };
    for side in Side::BOTH {
        for (file, role) in (0..).zip(ranks[side.index()]) {
            let square = Square::at(file, 0).seen_by(side);
            setup.board[square.index()] = Some(Piece { side, role });
            if role == Role::Rook {
                setup.castling_rooks |= square.bit();
            }
        }
    }
    setup
}

fn chess960_rank(random: &mut Rng) -> [Role; 8] {
    use Role::{Bishop, King, Knight, Queen, Rook};
    let mut rank = [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook];
    loop {
        random.shuffle(&mut rank);
        let bishop_files: usize = (0..8).filter(|&file| rank[file] == Bishop).sum();
        let castlers = rank.into_iter().filter(|role| matches!(role, Rook | King));
        if bishop_files % 2 == 1 && castlers.eq([Rook, King, Rook]) {
            return rank;
        }
    }
}

/// The usual start without one to four of its pieces.
fn odds(random: &mut Rng) -> Setup {
    let mut setup = Setup::start();
    for _ in 0..random.u8(1..=4) {
        let square = Square::new(random.u8(..16)).seen_by(Side::BOTH[usize::from(random.bool())]);
        setup.board[square.index()] = None;
        setup.castling_rooks &= !square.bit();
    }
    setup
}

/// Pawns that have not passed each other, the kings, and up to two pieces a side.
fn ending(random: &mut Rng) -> Setup {
    let mut setup = Setup { board: [None; 64], castling_rooks: Bitboard::EMPTY, ..Setup::start() };
    let pawn_chance = 0.1 + 0.6 * random.f32();
    for file in 0..8 {
        let white_rank = random.u8(1..=4).min(random.u8(1..=4));
        let black_rank = random.u8(white_rank + 1..=6).max(random.u8(white_rank + 1..=6));
        let is_crowded = random.f32() < pawn_chance;
        for (side, rank) in Side::BOTH.into_iter().zip([white_rank, black_rank]) {
            if random.f32() < if is_crowded { 0.8 } else { 0.1 } {
                setup.board[Square::at(file, rank).index()] =
                    Some(Piece { side, role: Role::Pawn });
            }
        }
    }
    let pieces = |random: &mut Rng| -> Vec<_> {
        (0..random.u8(..=2)).map(|_| Role::ALL[usize::from(random.u8(1..=4))]).collect()
    };
    let white = pieces(random);
    let black = if random.u8(..3) == 0 { white.clone() } else { pieces(random) };
    for (side, roles) in Side::BOTH.into_iter().zip([white, black]) {
        for role in roles.into_iter().chain([Role::King]) {
            let square = Square::new(random.u8(..48)).seen_by(side);
            setup.board[square.index()] = Some(Piece { side, role });
        }
    }
    setup
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::Notation;

    #[test]
    fn there_are_960_ranks() {
        let mut dice = Rng::with_seed(1);
        let letters = |_| chess960_rank(&mut dice).map(Role::letter);
        assert_eq!((0..20_000).map(letters).collect::<HashSet<_>>().len(), 960);
    }

    #[test]
    fn every_start_survives_being_written_down() {
        let mut dice = Rng::with_seed(1);
        for position in (0..2000).map(|_| random(&mut dice)) {
            let (text, mut repairs) = (position.position_text(), Vec::new());
            assert_eq!(Position::parse_and_repair(&text, &mut repairs), Ok(position), "{text}");
            assert!(repairs.is_empty(), "{text}");
        }
    }
}
