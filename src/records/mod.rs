//! Files of games and positions: PGN, PDN, GGF, SGF, WTHOR, EPD and move lists.

mod answers;
mod document;
mod entry;
pub mod ggf;
mod lines;
mod pgn;
mod replay;
mod scored;
mod scoresheet;
mod sgf;
mod source;
mod splitter;
mod stream;
#[cfg(test)]
mod stream_tests;
#[cfg(test)]
mod tests;
mod wthor;

pub use answers::Answers;
pub use document::{Cursor, Document, MoveNote, NodeId, ONLY_MOVE, ROOT, Step};
pub use entry::{describes_start, is_tag_name};
pub use lines::words;
use nom::Offset;
pub use pgn::glyph_sign;
pub use scored::{ScoredGame, read_scored};
pub use scoresheet::{Ending, Scoresheet, Termination, result_tag, winner_in};
pub use source::Source;
pub use stream::{Heading, Stream};

use self::entry::{Entry, Item, Problem};
use self::splitter::Splitter;
use crate::engine::{Board, GameKind};
use crate::games::RecordFormat;
use crate::support::text::{content_lines, line_ends};

/// Those that say how a game ended. `RE` is GGF's and SGF's, which has the margin.
const ENDING_TAGS: [&str; 4] = ["Result", "Termination", "PlyCount", "RE"];

/// One game or position of a file.
pub struct Loaded {
    /// Where it begins, from 1.
    pub line: usize,
    pub document: Document,
    /// At the end of its main line.
    pub board: Board,
    /// What had to be changed in it.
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

/// The games or positions of a file in any of the formats, which is told from its content. They are
/// of the game of `model`, and have its settings unless they name others.
pub fn read<'a>(
    text: &'a str,
    model: &Board,
) -> impl Iterator<Item = Result<Loaded, ReadError>> + use<'a> {
    load(text, entries(text, model), model.clone())
}

/// At most `count` of them, chosen at random. Of a large file this is much quicker.
pub fn sample<'a>(
    text: &'a str,
    model: &Board,
    count: usize,
    seed: u64,
) -> impl Iterator<Item = Result<Loaded, ReadError>> + use<'a> {
    let numbered = entries(text, model).enumerate();
    let mut chosen = fastrand::Rng::with_seed(seed).choose_multiple(numbered, count);
    chosen.sort_by_key(|&(index, _)| index);
    load(text, chosen.into_iter().map(|(_, entry)| entry), model.clone())
}

/// How many items [`read`] gives, without playing through them.
pub fn count(text: &str, model: &Board) -> usize {
    entries(text, model).count()
}

/// Whether a text begins as a record does, and as no command, move or position can.
pub fn begins_record(text: &str) -> bool {
    let start = text.trim_start();
    start.starts_with("(;") || pgn::begins_with_tag(start)
}

/// The one of `games` that a file says it is of, or else the first whose rules it begins to follow.
pub fn game_of(text: &str, games: &[GameKind]) -> Option<GameKind> {
    let is_named = |game: &&GameKind| {
        entries(text, &game.start()).next().is_some_and(|it| it.is_ok_and(|it| it.names(game)))
    };
    let is_followed =
        |game: &&GameKind| read(text, &game.start()).next().is_some_and(|it| it.is_ok());
    games.iter().find(is_named).or_else(|| games.iter().find(is_followed)).copied()
}

fn entries<'a>(
    text: &'a str,
    model: &Board,
) -> impl Iterator<Item = Result<Entry<'a>, Problem<'a>>> + use<'a> {
    Splitter::new(text, model).entries(text, model.clone())
}

fn load<'a>(
    text: &'a str,
    entries: impl Iterator<Item = Result<Entry<'a>, Problem<'a>>>,
    model: Board,
) -> impl Iterator<Item = Result<Loaded, ReadError>> {
    let mut counter = LineCounter::START;
    entries.map(move |entry| counter.load(text, entry, &model))
}

/// Numbers the lines of places that come in order, in one pass over a text.
struct LineCounter {
    offset: usize,
    line: usize,
}

impl LineCounter {
    const START: Self = Self { offset: 0, line: 1 };

    fn line_of(&mut self, text: &str, place: &str) -> usize {
        let offset = text.offset(place).max(self.offset);
        self.line += line_ends(&text[self.offset..offset]);
        self.offset = offset;
        self.line
    }

    /// For a text that is about to lose its first `length` bytes.
    fn drop_start(&mut self, text: &str, length: usize) {
        self.line_of(text, &text[length..]);
        self.offset -= length;
    }

    fn locate(&mut self, text: &str, problem: Problem) -> ReadError {
        ReadError { line: self.line_of(text, problem.place), problem: problem.message }
    }

    fn load(
        &mut self,
        text: &str,
        entry: Result<Entry, Problem>,
        model: &Board,
    ) -> Result<Loaded, ReadError> {
        let (entry, mut repairs) = (entry.map_err(|it| self.locate(text, it))?, Vec::new());
        let (document, cursor) =
            entry.replay(model, &mut repairs).map_err(|it| self.locate(text, it))?;
        let (line, operations) = (self.line_of(text, entry.place), entry.operations.into());
        Ok(Loaded { line, document, board: cursor.board().clone(), repairs, operations })
    }
}

impl Document {
    /// The one in which its game's players keep their games, or PGN if that would lose something.
    pub fn format(&self) -> RecordFormat {
        match self.start().game().record_format {
            RecordFormat::Ggf if !ggf::can_hold(self) => RecordFormat::Pgn,
            usual => usual,
        }
    }

    /// In that format, ready to be appended to a file.
    pub fn text(&self) -> String {
        match self.format() {
            RecordFormat::Pgn | RecordFormat::Pdn => pgn::write(self),
            RecordFormat::Ggf => ggf::write(self),
            RecordFormat::Sgf => sgf::write(self),
        }
    }
}

/// `text` with each of `delimiters` made a parenthesis, so that it ends nothing, and with no control
/// characters but those to `keep`.
fn defused(text: &str, [open, close]: [char; 2], keep: &str) -> String {
    let harmless = |character: char| match character {
        _ if character == open => '(',
        _ if character == close => ')',
        _ if character.is_control() && !keep.contains(character) => ' ',
        _ => character,
    };
    text.chars().map(harmless).collect()
}
