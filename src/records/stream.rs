//! The games of a file, read as they are asked for, so that its size does not matter.

use std::io;

use nom::Offset;

use super::entry::Entry;
use super::splitter::Splitter;
use super::{LineCounter, Loaded, ReadError, Source, count, game_of, scoresheet};
use crate::engine::{Board, GameKind};
use crate::games::Facts;

/// A game counts as whole only once so much text follows it, since what follows can change how it
/// is read.
const LOOKAHEAD: usize = 1 << 20;

pub struct Stream {
    /// `None` once it has all been read.
    source: Option<Source>,
    /// What ended the reading too early.
    fault: Option<io::Error>,
    text: String,
    /// Where in `text` the next game is looked for.
    offset: usize,
    splitter: Option<Splitter>,
    counter: LineCounter,
    games_passed: usize,
}

/// What is known of a game before its moves are played through.
pub struct Heading<'a> {
    /// From 1.
    pub number: usize,
    /// `None` if it cannot be read.
    entry: Option<&'a Entry<'a>>,
}

impl Heading<'_> {
    pub fn is_readable(&self) -> bool {
        self.entry.is_some()
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.entry?.tag(name)
    }

    /// As [`super::Document::title`].
    pub fn title(&self, game: &Facts) -> String {
        match self.entry {
            Some(entry) => scoresheet::title(game, |name| entry.tag(name)),
            None => "(cannot be read)".into(),
        }
    }

    /// Whether each word of `query` stands in one of the tags, in any letter case.
    pub fn mentions(&self, query: &str) -> bool {
        let values = self.entry.into_iter().flat_map(|entry| &entry.tags).map(|tag| &*tag.1);
        let text = Vec::from_iter(values).join(" ").to_lowercase();
        query.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }
}

impl Stream {
    pub fn new(source: Source) -> io::Result<Self> {
        let mut stream = Self {
            source: Some(source),
            fault: None,
            text: String::new(),
            offset: 0,
            splitter: None,
            counter: LineCounter::START,
            games_passed: 0,
        };
        stream.read_more();
        stream.fault.take_if(|_| stream.text.is_empty()).map_or(Ok(stream), Err)
    }

    /// Before the first game is taken: the one of `games` that the file is of.
    pub fn game(&self, games: &[GameKind]) -> Option<GameKind> {
        game_of(&self.text, games)
    }

    /// Before the first game is taken: how many there are. Of a large file it is an estimate.
    pub fn count(&self, model: &Board) -> usize {
        let length = self.source.as_ref().and_then(|source| source.length);
        let parts = length.map_or(1.0, |length| length as f64 / self.text.len() as f64);
        (count(&self.text, model) as f64 * parts.max(1.0)) as usize
    }

    pub fn games_passed(&self) -> usize {
        self.games_passed
    }

    /// The next game that `is_wanted`. The moves of the others are not played through.
    pub fn next_game(
        &mut self,
        model: &Board,
        mut is_wanted: impl FnMut(&Heading) -> bool,
    ) -> Option<Result<Loaded, ReadError>> {
        loop {
            let text = &self.text;
            let mut splitter = *self.splitter.get_or_insert_with(|| Splitter::new(text, model));
            let mut rest = &text[self.offset..];
            let entry = splitter.next(&mut rest, model);
            let looked_at = match &entry {
                Some(Err(problem)) if problem.reaches_end => text.len(),
                Some(Err(problem)) => text.offset(problem.place).max(text.len() - rest.len()),
                _ => text.len() - rest.len(),
            };
            if self.source.is_some() && text.len() - looked_at < LOOKAHEAD {
                self.read_more();
                continue;
            }
            let is_torn = self.fault.is_some() && looked_at == text.len() && !text.ends_with('\n');
            let Some(entry) = entry.filter(|_| !is_torn) else {
                let line = self.counter.line_of(text, text[self.offset..].trim_start());
                self.offset = text.len();
                return self.fault.take().map(|fault| Err(ReadError::unread(line, &fault)));
            };
            (self.offset, self.splitter) = (text.len() - rest.len(), Some(splitter));
            self.games_passed += 1;
            if is_wanted(&Heading { number: self.games_passed, entry: entry.as_ref().ok() }) {
                return Some(self.counter.load(text, entry, model));
            }
        }
    }

    /// What is held at least doubles, so that a long game is not read many times over.
    fn read_more(&mut self) {
        self.counter.drop_start(&self.text, self.offset);
        self.text.drain(..std::mem::take(&mut self.offset));
        let amount = self.text.len().max(2 * LOOKAHEAD);
        match self.source.as_mut().map(|source| source.read_more(&mut self.text, amount)) {
            Some(Ok(true)) | None => {}
            Some(Ok(false)) => self.source = None,
            Some(Err(fault)) => {
                if fault.kind() == io::ErrorKind::FileTooLarge {
                    self.text.clear();
                    self.counter.offset = 0;
                }
                (self.source, self.fault) = (None, Some(fault));
            }
        }
    }
}

impl ReadError {
    fn unread(line: usize, fault: &io::Error) -> Self {
        Self { line, problem: format!("cannot read the rest: {fault}") }
    }
}
