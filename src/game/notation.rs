//! Positions and moves as text.

use nom::Parser;
use nom::bytes::complete::is_a;
use nom::character::complete::digit1;

use super::{Game, LONGEST_GAME, Picture, Side};
use crate::support::text::quoted;

/// Why a position, a move or a setting was refused. It is made from its message, which is one line
/// that names the cause.
///
/// ```
/// use plyward::NotationError;
///
/// let error: NotationError = "column 4 has a gap".into();
/// assert_eq!(error.to_string(), "column 4 has a gap");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NotationError(pub(crate) String);

impl From<String> for NotationError {
    fn from(message: String) -> Self {
        Self(message)
    }
}

impl From<&str> for NotationError {
    fn from(message: &str) -> Self {
        Self(message.into())
    }
}

impl NotationError {
    pub(crate) fn game_too_long() -> Self {
        Self(format!("the game is longer than {LONGEST_GAME} plies"))
    }
}

/// A game's positions and moves as text, and its board as a picture.
///
/// ```
/// # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/api/nim.txt"));
#[doc = include_str!("../api/nim_notation.txt")]
///
/// # fn main() {
/// let position = Nim::parse_position("2 Right").unwrap();
/// let refusal = position.parse_move("3").unwrap_err();
/// assert_eq!(refusal.to_string(), "'3' is not a legal move for Right (legal: 1 2)");
/// # }
/// ```
pub trait Notation: Game {
    /// What the players are called, first then second.
    const SIDE_NAMES: [&'static str; 2];
    /// The side whose pieces are drawn light, and whose clock UCI calls `wtime`.
    const WHITE: Side = Side::First;
    /// The move that passes the turn, in a game that has one. It is made for a person who has no other.
    const PASS: Option<Self::Move> = None;

    /// The position on one line, without the words `moves` and `startpos` or a semicolon.
    fn position_text(&self) -> String;

    /// Reads what [`Self::position_text`] writes. It is the only way in for users' positions, so it
    /// refuses any that the rules cannot handle.
    fn parse_position(text: &str) -> Result<Self, NotationError>;

    /// As [`Self::parse_position`], for a game that mends some positions, as chess drops a castling
    /// right whose rook is gone. Each line added to `repairs` reaches the user as a warning.
    fn parse_and_repair(text: &str, repairs: &mut Vec<String>) -> Result<Self, NotationError> {
        let _ = repairs;
        Self::parse_position(text)
    }

    /// A legal move as the protocols write it: one word, which no other legal move has in any
    /// letter case. Records need `, ; ! ? $ "` and brackets for themselves.
    fn move_text(&self, mv: Self::Move) -> String;

    /// The board, in a game that is played on a grid.
    fn picture(&self) -> Option<Picture> {
        None
    }

    /// The board in lines of plain text. By default it is the picture, or else the position's text.
    fn diagram(&self) -> String {
        self.picture().map_or_else(|| self.position_text(), |picture| picture.to_string())
    }

    /// Reads one legal move. By default it finds the one with this text, in any letter case.
    fn parse_move(&self, text: &str) -> Result<Self::Move, NotationError> {
        find_move(self, text)
    }

    /// Reads one word of a move list, in a game where that may stand for several moves.
    fn parse_moves(&self, word: &str) -> Result<Vec<Self::Move>, NotationError> {
        Ok(vec![self.parse_move(word)?])
    }

    /// A legal move as people and their records write it, if that differs from the protocols' way.
    /// [`Self::parse_move`] has to read both.
    fn record_move_text(&self, mv: Self::Move) -> String {
        self.move_text(mv)
    }

    /// The number that a record from this position gives to its first move.
    fn move_number(&self) -> u32 {
        1
    }

    /// The same for all positions that an opening book may take as one. Stored books depend on it.
    #[doc(hidden)]
    fn book_text(&self) -> String {
        self.position_text()
    }

    /// The moves that a text may mean, which [`Self::parse_move`] has refused as ambiguous.
    #[doc(hidden)]
    fn meanings(&self, _text: &str) -> Vec<Self::Move> {
        Vec::new()
    }

    /// By their text. Worth overriding where spelling every move would slow down learning.
    #[doc(hidden)]
    fn sort_alphabetically(&self, moves: &mut [Self::Move]) {
        moves.sort_by_cached_key(|&mv| self.move_text(mv));
    }
}

/// A word without what people write round a move: its number, `!?`, a comma, and the `*` and `(A)`
/// of draughts books. A word that is nothing else, such as `12...`, holds no move.
pub fn bare_move(word: &str) -> Option<&str> {
    let numbered = (digit1::<_, ()>, is_a(".…")).parse(word).map_or(word, |(rest, _)| rest);
    let is_footnote = |&(_, note): &(_, &str)| matches!(note.as_bytes(), [b'A'..=b'Z', b')']);
    let plain = numbered.rsplit_once('(').filter(is_footnote).map_or(numbered, |(plain, _)| plain);
    let bare = plain.trim_end_matches(['!', '?', ',', '*']);
    let is_remark = !word.is_empty() && (bare.is_empty() || matches!(word, "..." | "…"));
    (!is_remark).then_some(bare)
}

/// The legal move whose protocol spelling is `text`, in any letter case.
pub fn find_move<G: Notation>(position: &G, text: &str) -> Result<G::Move, NotationError> {
    let is_meant = |&mv: &G::Move| position.move_text(mv).eq_ignore_ascii_case(text);
    let found = position.legal_moves().iter().copied().find(is_meant);
    found.ok_or_else(|| illegal_move(position, text))
}

/// The refusal of `text`, with the legal moves if they are few.
pub fn illegal_move<G: Notation>(position: &G, text: &str) -> NotationError {
    illegal_move_in(G::record_move_text, position, text)
}

/// The same for someone who writes moves in this way.
pub fn illegal_move_in<G: Notation>(
    spelling: fn(&G, G::Move) -> String,
    position: &G,
    text: &str,
) -> NotationError {
    const MOST_LISTED: usize = 12;
    let moves = position.legal_moves();
    let spell = |&mv: &G::Move| spelling(position, mv);
    let side = G::SIDE_NAMES[position.side_to_move().index()];
    let hint = match moves.len() {
        0 => ": the game is over".into(),
        1..=MOST_LISTED => {
            format!(" (legal: {})", moves.iter().map(spell).collect::<Vec<_>>().join(" "))
        }
        _ => String::new(),
    };
    NotationError(format!("{} is not a legal move for {side}{hint}", quoted(text)))
}
