//! Standard algebraic notation, written strictly and read as people write it.

use nom::branch::alt;
use nom::bytes::complete::{tag, take};
use nom::character::complete::one_of;
use nom::combinator::{all_consuming, opt};
use nom::{IResult, Parser};

use super::rules::{Castling, Move, MoveKind, Position, Role, Square};
use crate::game::Game;

pub fn write(position: &Position, mv: Move) -> String {
    let mut text = String::new();
    if mv.kind() == MoveKind::Castle {
        text += if Castling::of(mv).is_short() { "O-O" } else { "O-O-O" };
    } else {
        let is_capture = position.victim(mv).is_some();
        match position.mover(mv).role {
            Role::Pawn => text.extend(is_capture.then(|| mv.from().file_letter())),
            role => text = format!("{}{}", role.letter(), origin_hint(position, mv)),
        }
        text.extend(is_capture.then_some('x'));
        text += &mv.to().to_string();
        text.extend(mv.promotion().into_iter().flat_map(|role| ['=', role.letter()]));
    }
    let next = position.play(mv);
    text.extend(next.in_check().then(|| if next.count_moves() == 0 { '#' } else { '+' }));
    text
}

/// As much of the origin as tells the move from those of like pieces to the same square.
fn origin_hint(position: &Position, mv: Move) -> String {
    let mut rivals = position.legal_moves();
    rivals.retain(|other| {
        *other != mv && other.to() == mv.to() && position.mover(*other) == position.mover(mv)
    });
    let from = mv.from();
    if rivals.is_empty() {
        String::new()
    } else if rivals.iter().all(|other| other.from().file() != from.file()) {
        from.file_letter().into()
    } else if rivals.iter().all(|other| other.from().rank() != from.rank()) {
        from.rank_digit().into()
    } else {
        from.to_string()
    }
}

/// What a written move says about the move that it means.
#[derive(Clone, Copy, Debug)]
enum Description {
    Castle {
        short: bool,
    },
    /// With no role, it is a pawn's, or that of whatever stands on the square it comes from.
    Move {
        role: Option<Role>,
        file: Option<char>,
        rank: Option<char>,
        to: Square,
        promotion: Option<Role>,
    },
}

/// The legal moves that `text` could mean.
pub fn candidates(position: &Position, text: &str) -> Vec<Move> {
    let text: String =
        text.trim_end_matches(['+', '#', '!', '?']).chars().filter_map(plain).collect();
    let lower = text.to_ascii_lowercase();
    let mut moves = described(position, &text);
    let is_mixed_case = text != lower && text != text.to_ascii_uppercase();
    let is_two_squares =
        matches!(description(&lower), Some(Description::Move { rank: Some(_), .. }));
    if is_mixed_case && text.starts_with('B')
        || text == lower && (!moves.is_empty() || is_two_squares)
    {
        return moves;
    }
    // Otherwise the case of the letters tells nothing, and a `b` may be a file or a bishop.
    moves = described(position, &lower);
    if let Some((first, rest)) = lower.split_at_checked(1).filter(|_| !is_two_squares) {
        let by_officers = described(position, &(first.to_ascii_uppercase() + rest));
        moves.extend(by_officers.into_iter().filter(|mv| mv.kind() != MoveKind::Castle));
    }
    moves
}

/// A character of typeset or decorated notation as ASCII, unless it adds nothing.
fn plain(character: char) -> Option<char> {
    Some(match character {
        '♔'..='♟' => ['K', 'Q', 'R', 'B', 'N', 'P'][(character as usize - '♔' as usize) % 6],
        '–' | '—' | '‑' => '-',
        '×' => 'x',
        '=' | '/' | '(' | ')' => return None,
        other => other,
    })
}

fn description(text: &str) -> Option<Description> {
    all_consuming(castling.or(ordinary_move)).parse(text).ok().map(|(_, description)| description)
}

fn described(position: &Position, text: &str) -> Vec<Move> {
    let Some(description) = description(text) else { return Vec::new() };
    let fits = |&mv: &Move| match description {
        Description::Castle { short } => {
            mv.kind() == MoveKind::Castle && Castling::of(mv).is_short() == short
        }
        Description::Move { role, file, rank, to, promotion } => {
            let role = role.or((file.is_none() || rank.is_none()).then_some(Role::Pawn));
            // Nobody writes a push as `bb4`, and a pawn's move with no file is one.
            if role == Some(Role::Pawn) && rank.is_none() && file == Some(to.file_letter()) {
                return false;
            }
            let file = file.or((role == Some(Role::Pawn)).then(|| to.file_letter()));
            mv.kind() != MoveKind::Castle
                && mv.to() == to
                && role.is_none_or(|role| role == position.mover(mv).role)
                && promotion.is_none_or(|role| mv.promotion() == Some(role))
                && file.is_none_or(|file| file == mv.from().file_letter())
                && rank.is_none_or(|rank| rank == mv.from().rank_digit())
        }
    };
    position.legal_moves().into_iter().filter(fits).collect()
}

fn castling(text: &str) -> IResult<&str, Description> {
    let circle = || one_of("O0o");
    (circle(), opt(tag("-")), circle(), opt((opt(tag("-")), circle())))
        .map(|(.., third)| Description::Castle { short: third.is_none() })
        .parse(text)
}

fn ordinary_move(text: &str) -> IResult<&str, Description> {
    let role = opt(one_of("PNBRQK").map_opt(Role::from_letter));
    let target = || take(2_usize).map_opt(Square::from_name);
    let origin = (opt(one_of("abcdefgh")), opt(one_of("12345678")), opt(one_of("x-:")));
    let squares = alt((
        (origin, target()).map(|((file, rank, _), to)| (file, rank, to)),
        target().map(|to| (None, None, to)),
    ));
    let promotion = one_of("NBRQnbrq").map_opt(Role::from_letter);
    (role, squares, opt(promotion))
        .map(|(role, (file, rank, to), promotion)| Description::Move {
            role,
            file,
            rank,
            to,
            promotion,
        })
        .parse(text)
}
