//! Positions and moves as text.

use nom::Parser;
use nom::bytes::complete::is_a;
use nom::character::complete::digit1;

use super::{Game, Picture, Side};
use crate::support::text::quoted;

/// Why a position or a move was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NotationError(pub String);

/// Which spelling of moves a client expects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    #[default]
    Standard,
    /// Castling is written as the king taking its rook.
    Chess960,
}

/// The file format in which a game's players keep their games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordFormat {
    Pgn,
    /// With the number that PDN gives to the kind of draughts.
    Pdn {
        game_type: u8,
    },
    Ggf,
}

/// Who has marked each cell of a board of three by three, in reading order.
pub type Thumbnail = [Option<Side>; 9];

pub trait Notation: Game {
    /// What the players are called, first then second.
    const SIDE_NAMES: [&'static str; 2];
    const RECORD_FORMAT: RecordFormat = RecordFormat::Pgn;
    /// Whether people number the moves of a line.
    const NUMBERS_MOVES: bool = false;
    /// Whether people read a score of 100 as 1.00.
    const SCORES_IN_HUNDREDTHS: bool = true;

    /// Reads what follows `position fen`. Each repair made to it is described in `warnings`.
    fn parse_position(text: &str, warnings: &mut Vec<String>) -> Result<Self, NotationError>;

    fn position_text(&self) -> String;

    /// A legal move as the protocols write it: one word.
    fn move_text(&self, mv: Self::Move, variant: Variant) -> String;

    /// The board in lines of plain text.
    fn diagram(&self) -> String;

    /// The board for a terminal to colour. Without one, it shows the diagram.
    fn picture(&self) -> Option<Picture> {
        None
    }

    /// The board, in a game where it is small enough to draw at every node of a tree.
    fn thumbnail(&self) -> Option<Thumbnail> {
        None
    }

    /// Reads one legal move.
    fn parse_move(&self, text: &str) -> Result<Self::Move, NotationError> {
        find_move(self, text)
    }

    /// Reads one word of a move list, which in some games stands for several moves.
    fn parse_moves(&self, word: &str) -> Result<Vec<Self::Move>, NotationError> {
        Ok(vec![self.parse_move(word)?])
    }

    /// A legal move as game records write it.
    fn record_move_text(&self, mv: Self::Move) -> String {
        self.move_text(mv, Variant::Standard)
    }

    /// The variant that a game from this position belongs to.
    fn variant(&self) -> Variant {
        Variant::Standard
    }

    /// The number that a game record gives to the next move.
    fn move_number(&self) -> u32 {
        1
    }

    /// The position after the null move `0000`, where analysis allows one.
    fn after_null_move(&self) -> Option<Self> {
        None
    }

    /// A legal move as self-play files store it, which must never change. By default, its place
    /// in the alphabetical list of the legal moves.
    fn move_code(&self, mv: Self::Move) -> u16 {
        alphabetical_moves(self).iter().take_while(|&&other| other != mv).count() as u16
    }

    fn move_from_code(&self, code: u16) -> Option<Self::Move> {
        alphabetical_moves(self).get(usize::from(code)).copied()
    }

    /// Worth overriding where spelling every move would slow down learning.
    fn sort_alphabetically(&self, moves: &mut [Self::Move]) {
        moves.sort_by_cached_key(|&mv| self.move_text(mv, Variant::Standard));
    }
}

fn alphabetical_moves<G: Notation>(position: &G) -> G::Moves {
    let mut moves = position.legal_moves();
    position.sort_alphabetically(&mut moves);
    moves
}

/// A word without what people write round a move: its number, `!?` and a comma. A word that is
/// nothing else, such as `12...`, holds no move.
pub fn bare_move(word: &str) -> Option<&str> {
    let numbered = (digit1::<_, ()>, is_a(".…")).parse(word).map_or(word, |(rest, _)| rest);
    let bare = numbered.trim_end_matches(['!', '?', ',']).trim_end_matches("e.p.");
    let is_remark = !word.is_empty() && (bare.is_empty() || matches!(word, "..." | "…"));
    (!is_remark).then_some(bare)
}

/// The legal move whose protocol spelling is `text`, in any letter case.
pub fn find_move<G: Notation>(position: &G, text: &str) -> Result<G::Move, NotationError> {
    let is_meant =
        |&mv: &G::Move| position.move_text(mv, Variant::Standard).eq_ignore_ascii_case(text);
    let found = position.legal_moves().iter().copied().find(is_meant);
    found.ok_or_else(|| illegal_move(position, text))
}

/// The refusal of `text`, with the legal moves if they are few.
pub fn illegal_move<G: Notation>(position: &G, text: &str) -> NotationError {
    const MOST_LISTED: usize = 12;
    let moves = position.legal_moves();
    let spell = |&mv: &G::Move| position.move_text(mv, Variant::Standard);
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
