//! Files of games and positions: PGN, PDN, GGF, EPD and move lists.

mod answers;
pub mod ggf;
mod lines;
mod pgn;
mod scored;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::time::Duration;

pub use answers::Answers;
use nom::Offset;
pub use scored::{ScoredGame, read_scored};

use crate::engine::{Board, GameKind, Transcript};
use crate::game::{LONGEST_GAME, NotationError, RecordFormat, Score, Side};
use crate::support::text::{content_lines, line_ends};

/// One game or position of a file, played to its end.
pub struct Loaded {
    /// Where it begins, from 1.
    pub line: usize,
    pub board: Box<dyn Board>,
    /// What had to be changed in its position.
    pub repairs: Vec<String>,
    /// What follows the position on a line of EPD or OBF.
    pub operations: String,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct ReadError {
    pub line: usize,
    pub problem: String,
}

/// A game or position as a file spells it. The rules have not seen it yet.
#[derive(Default)]
struct Entry<'a> {
    /// The part of the file that it begins with.
    place: &'a str,
    position: Option<Cow<'a, str>>,
    moves: Vec<&'a str>,
    /// Each with the index of the move that it follows.
    comments: Vec<(usize, &'a str)>,
    result: &'a str,
    /// Whether it ended on time, by an illegal move or by a crash.
    is_forfeit: bool,
    operations: &'a str,
}

impl<'a> Entry<'a> {
    /// Some words of a move list are no moves, but never most of them.
    const MOST_WORDS: usize = 2 * LONGEST_GAME;

    /// Of a list that is too long, keeps just enough to refuse it.
    fn add_moves(&mut self, words: impl IntoIterator<Item = &'a str>) {
        self.moves.extend(words.into_iter().take(Self::MOST_WORDS + 1 - self.moves.len()));
    }
}

struct Problem<'a> {
    /// The part of the file that is at fault.
    place: &'a str,
    message: String,
}

impl<'a> Problem<'a> {
    fn at(place: &'a str, message: impl ToString) -> Self {
        Self { place, message: message.to_string() }
    }
}

type Entries<'a> = Box<dyn Iterator<Item = Result<Entry<'a>, Problem<'a>>> + 'a>;

/// The games or positions of a file in any of the formats, which is told from its content.
pub fn read(text: &str, game: GameKind) -> impl Iterator<Item = Result<Loaded, ReadError>> {
    load(text, entries(text, game), game)
}

/// At most `count` of them, chosen at random. Of a large file this is much quicker.
pub fn sample(
    text: &str,
    game: GameKind,
    count: usize,
    seed: u64,
) -> impl Iterator<Item = Result<Loaded, ReadError>> {
    let numbered = entries(text, game).enumerate();
    let mut chosen = fastrand::Rng::with_seed(seed).choose_multiple(numbered, count);
    chosen.sort_by_key(|&(index, _)| index);
    load(text, Box::new(chosen.into_iter().map(|(_, entry)| entry)), game)
}

/// How many items [`read`] gives, without playing through them.
pub fn count(text: &str, game: GameKind) -> usize {
    entries(text, game).count()
}

fn entries(text: &str, game: GameKind) -> Entries<'_> {
    if ggf::is_format_of(text) {
        Box::new(ggf::entries(text))
    } else if pgn::is_format_of(text) {
        Box::new(pgn::entries(text))
    } else {
        Box::new(lines::entries(text, game))
    }
}

fn load<'a>(
    text: &'a str,
    entries: Entries<'a>,
    game: GameKind,
) -> impl Iterator<Item = Result<Loaded, ReadError>> {
    let mut counter = LineCounter { text, offset: 0, line: 1 };
    entries.map(move |entry| match entry.and_then(|entry| Ok((replay(&entry, game)?, entry))) {
        Ok(((board, repairs), Entry { place, operations, .. })) => Ok(Loaded {
            line: counter.line_of(place),
            board,
            repairs,
            operations: operations.into(),
        }),
        Err(Problem { place, message }) => {
            Err(ReadError { line: counter.line_of(place), problem: message })
        }
    })
}

/// The board at the end of an entry, and the repairs made to its first position.
fn replay<'a>(
    entry: &Entry<'a>,
    game: GameKind,
) -> Result<(Box<dyn Board>, Vec<String>), Problem<'a>> {
    let mut board = (game.new_board)();
    let repairs = board.set_up(entry.position.as_deref());
    let repairs = repairs.map_err(|error| Problem::at(entry.place, error))?;
    for &word in &entry.moves {
        let spelled = if matches!(word, "--" | "Z0") { "0000" } else { word };
        board.play_word(spelled).map_err(|error| Problem::at(word, error))?;
    }
    match entry.moves.get(Entry::MOST_WORDS) {
        Some(word) => Err(Problem::at(word, NotationError::game_too_long())),
        None => Ok((board, repairs)),
    }
}

/// Numbers the lines of places that come in order, in one pass over the text.
struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl LineCounter<'_> {
    fn line_of(&mut self, place: &str) -> usize {
        let offset = self.text.offset(place).max(self.offset);
        self.line += line_ends(&self.text[self.offset..offset]);
        self.offset = offset;
        self.line
    }
}

/// A finished game, as it is to be written down.
pub struct Scoresheet<'a> {
    pub game: GameKind,
    pub event: &'a str,
    pub round: String,
    pub date: jiff::Timestamp,
    /// By side.
    pub players: [&'a str; 2],
    /// By side, as PGN spells a time control.
    pub time_controls: [String; 2],
    pub transcript: Transcript,
    /// One for each move after the opening.
    pub notes: &'a [MoveNote],
    pub ending: &'a Ending,
}

/// What an engine said of its move, and how long it took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveNote {
    pub score: Option<Score>,
    pub depth: u32,
    pub time: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    pub winner: Option<Side>,
    /// The winner's lead in score units, in games that count one.
    pub margin: Option<i32>,
    pub termination: Termination,
    /// In plain words: `White wins by checkmate`.
    pub description: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    /// The game goes on.
    Unfinished,
    Normal,
    Adjudication,
    TimeForfeit,
    IllegalMove,
    /// The loser crashed or stopped answering.
    Abandoned,
}

impl Termination {
    pub fn is_forfeit(self) -> bool {
        matches!(self, Self::TimeForfeit | Self::IllegalMove | Self::Abandoned)
    }
}

impl Scoresheet<'_> {
    /// The game in its players' usual format, ready to be appended to a file.
    pub fn text(&self) -> String {
        match self.game.record_format {
            RecordFormat::Pgn | RecordFormat::Pdn { .. } => pgn::write(self),
            RecordFormat::Ggf => ggf::write(self),
        }
    }

    /// Each move with its note, which the moves of the opening lack.
    fn moves(&self) -> impl Iterator<Item = (&str, Option<&MoveNote>)> {
        let opening_plies = self.transcript.moves.len() - self.notes.len();
        let notes = std::iter::repeat_n(None, opening_plies).chain(self.notes.iter().map(Some));
        self.transcript.moves.iter().map(String::as_str).zip(notes)
    }
}

pub fn file_extension(format: RecordFormat) -> &'static str {
    match format {
        RecordFormat::Pgn => "pgn",
        RecordFormat::Pdn { .. } => "pdn",
        RecordFormat::Ggf => "ggf",
    }
}

/// `text` on one line, with each of `delimiters` made a parenthesis so that it ends nothing.
fn defused(text: &str, [open, close]: [char; 2]) -> String {
    let harmless = |character: char| match character {
        _ if character == open => '(',
        _ if character == close => ')',
        _ if character.is_control() => ' ',
        _ => character,
    };
    text.chars().map(harmless).collect()
}
