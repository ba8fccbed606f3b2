//! FEN, with the castling rights of X-FEN and Shredder-FEN.

use nom::character::complete::{one_of, satisfy};
use nom::multi::many0;
use nom::{IResult, Parser};

use super::rules::{BLACK, Bitboard, Castling, Piece, Role, Setup, Square, WHITE};
use crate::game::Side;
use crate::support::text::quoted;

/// Only the board and the side to move are required.
pub fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Setup, String> {
    let mut fields = text.split_whitespace();
    let board = parse_board(fields.next().ok_or("the FEN is empty")?)?;
    let to_move = match fields.next().ok_or("the side to move, 'w' or 'b', is missing")? {
        "w" | "W" => WHITE,
        "b" | "B" => BLACK,
        other => return Err(format!("the side to move is {}, not 'w' or 'b'", quoted(other))),
    };
    let castling_rooks = parse_castling(fields.next().unwrap_or("-"), &board, warnings)?;
    let en_passant = match fields.next().unwrap_or("-") {
        "-" => None,
        name => Some(Square::from_name(&name.to_ascii_lowercase()).ok_or_else(|| {
            format!("the en-passant field {} is neither a square nor '-'", quoted(name))
        })?),
    };
    let mut counter = |name| match fields.next().unwrap_or("-") {
        "-" => Ok(0),
        field => field.parse::<u32>().map_err(|_| {
            format!("the {name} {} is not a number from 0 to {}", quoted(field), u32::MAX)
        }),
    };
    let halfmove_clock = counter("half-move clock")?.try_into().unwrap_or(u16::MAX);
    let move_number = counter("move number")?;
    if let Some(extra) = fields.next() {
        return Err(format!("{} follows the six fields of the FEN", quoted(extra)));
    }
    Ok(Setup { board, to_move, castling_rooks, en_passant, halfmove_clock, move_number })
}

type Board = [Option<Piece>; 64];

fn parse_board(field: &str) -> Result<Board, String> {
    let ranks: Vec<_> = field.split('/').collect();
    if ranks.len() != 8 {
        return Err(format!("the board {} needs 8 ranks but has {}", quoted(field), ranks.len()));
    }
    let mut board = [None; 64];
    for (rank, text) in (0..8).rev().zip(ranks) {
        let place = || format!("rank {} ({})", rank + 1, quoted(text));
        let (rest, squares) = rank_squares(text).unwrap_or((text, Vec::new()));
        if let Some(stray) = rest.chars().next() {
            return Err(format!("{} in {} is not a piece", quoted(&stray.to_string()), place()));
        }
        if squares.len() != 8 {
            return Err(format!("{} has {} squares, not 8", place(), squares.len()));
        }
        board[rank * 8..][..8].copy_from_slice(&squares);
    }
    Ok(board)
}

fn rank_squares(text: &str) -> IResult<&str, Vec<Option<Piece>>> {
    let gap = one_of("12345678").map(|digit| vec![None; usize::from(digit as u8 - b'0')]);
    let piece = satisfy(|_| true).map_opt(Piece::from_letter).map(|piece| vec![Some(piece)]);
    many0(gap.or(piece)).map(|runs| runs.concat()).parse(text)
}

fn parse_castling(
    field: &str,
    board: &Board,
    warnings: &mut Vec<String>,
) -> Result<Bitboard, String> {
    let (mut rights, mut dropped) = (Vec::<Castling>::new(), String::new());
    for letter in field.chars().filter(|&letter| letter != '-') {
        if !matches!(letter.to_ascii_lowercase(), 'k' | 'q' | 'a'..='h') {
            let letter = quoted(&letter.to_string());
            return Err(format!("{letter} in the castling field {} is no right", quoted(field)));
        }
        let is_rival = |old: &Castling, new: &Castling| {
            old.king == new.king && old.is_short() == new.is_short() && old.rook != new.rook
        };
        match castling_right(letter, board) {
            Some(new) if !rights.iter().any(|old| is_rival(old, &new)) => {
                rights.retain(|old| old.rook != new.rook);
                rights.push(new);
            }
            _ => dropped.push(letter),
        }
    }
    if !dropped.is_empty() {
        let dropped = quoted(&dropped);
        warnings
            .push(format!("dropped the castling rights {dropped}: king or rook is not at home"));
    }
    Ok(rights.iter().fold(Bitboard::EMPTY, |rooks, right| rooks | right.rook.bit()))
}

/// `K` and `Q` mean the outermost rook on that side of the king; a file names the rook.
fn castling_right(letter: char, board: &Board) -> Option<Castling> {
    let side = if letter.is_ascii_uppercase() { WHITE } else { BLACK };
    let at_home = |role| {
        let home = Bitboard::own_rank(side, 0).into_iter();
        home.filter(move |square| board[square.index()] == Some(Piece { side, role }))
    };
    // No Chess960 king starts in a corner.
    let king = at_home(Role::King).find(|king| (1..7).contains(&king.file()))?;
    let mut rooks = at_home(Role::Rook);
    let rook = match letter.to_ascii_lowercase() {
        'k' => rooks.filter(|&rook| rook > king).last(),
        'q' => rooks.find(|&rook| rook < king),
        file => rooks.find(|rook| rook.file_letter() == file),
    }?;
    Some(Castling { king, rook })
}

/// Writes X-FEN, which is plain FEN for standard chess.
pub fn write(setup: &Setup) -> String {
    let ranks: Vec<_> = setup.board.chunks(8).rev().map(write_rank).collect();
    let rights: String =
        Side::BOTH.into_iter().flat_map(|side| write_rights(setup, side)).collect();
    format!(
        "{} {} {} {} {} {}",
        ranks.join("/"),
        if setup.to_move == WHITE { 'w' } else { 'b' },
        if rights.is_empty() { "-" } else { &rights },
        setup.en_passant.map_or("-".into(), |square| square.to_string()),
        setup.halfmove_clock,
        setup.move_number,
    )
}

fn write_rank(squares: &[Option<Piece>]) -> String {
    let runs = squares.chunk_by(|a, b| a.is_none() && b.is_none());
    runs.map(|run| run[0].map_or(char::from(b'0' + run.len() as u8), Piece::letter)).collect()
}

fn write_rights(setup: &Setup, side: Side) -> Vec<char> {
    let in_case = |letter: char| if side == WHITE { letter.to_ascii_uppercase() } else { letter };
    let letter_for = |rook: Square| {
        let names_rook = |&letter: &char| {
            castling_right(letter, &setup.board).is_some_and(|right| right.rook == rook)
        };
        ['k', 'q'].map(in_case).into_iter().find(names_rook).unwrap_or(in_case(rook.file_letter()))
    };
    let rooks = setup.castling_rooks & Bitboard::own_rank(side, 0);
    let mut letters: Vec<_> = rooks.into_iter().map(letter_for).collect();
    letters.reverse();
    letters
}

#[cfg(test)]
mod tests {
    use crate::game::Notation;
    use crate::games::chess::Position;

    fn read(fen: &str) -> Result<(String, Vec<String>), String> {
        let mut warnings = Vec::new();
        let position = Position::parse_and_repair(fen, &mut warnings).map_err(|error| error.0)?;
        Ok((position.position_text(), warnings))
    }

    #[test]
    fn other_spellings_give_the_canonical_text() {
        for (fen, canonical) in [
            ("4k3/8/8/8/8/8/8/R3K2R  w", "4k3/8/8/8/8/8/8/R3K2R w - - 0 1"),
            ("4k3/8/8/8/8/8/8/R3K2R b AH - 3 0", "4k3/8/8/8/8/8/8/R3K2R b KQ - 3 1"),
            ("3k4/8/8/8/8/8/8/1K2R2R w E -", "3k4/8/8/8/8/8/8/1K2R2R w E - 0 1"),
            ("4k3/8/8/8/4P3/8/8/4K3 b - e3", "4k3/8/8/8/4P3/8/8/4K3 b - - 0 1"),
            ("4k3/8/8/8/3pP3/8/8/4K3 b - E3", "4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1"),
        ] {
            assert_eq!(read(fen), Ok((canonical.into(), vec![])));
        }
    }

    #[test]
    fn impossible_rights_are_dropped_with_a_warning() {
        let (text, warnings) = read("4k3/8/8/8/8/8/8/4K2R w KQkq e6").unwrap();
        assert_eq!(text, "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
        assert!(warnings[0].contains("'Qkq'") && warnings[1].contains("e6"), "{warnings:?}");
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (fen, cause) in [
            ("", "empty"),
            ("4k3/8/8/8/8/8/4K3 w", "8 ranks but has 7"),
            ("4k3/8/8/8/8/8/8/4K4 w", "rank 1 ('4K4') has 9 squares"),
            ("4k3/8/8/8/8/8/8/4Ké2 w", "'é' in rank 1"),
            ("4k3/8/8/8/8/8/8/4K3", "side to move"),
            ("4k3/8/8/8/8/8/8/4K3 w X", "'X' in the castling field"),
            ("4k3/8/8/8/8/8/8/4K3 w - e9", "'e9'"),
            ("4k3/8/8/8/8/8/8/4K3 w - - -1", "half-move clock '-1'"),
            ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 e2e4", "'e2e4' follows"),
            ("8/8/8/8/8/8/8/4K3 w", "Black's king is missing"),
            ("4k3/8/8/8/8/8/8/K3K3 w", "White has 2 kings"),
            ("4k2P/8/8/8/8/8/8/4K3 w", "pawn on h8"),
            ("8/8/8/8/8/8/8/3kK3 w", "side to move may be wrong"),
        ] {
            let error = read(fen).unwrap_err();
            assert!(error.contains(cause), "{fen}: {error}");
        }
    }
}
