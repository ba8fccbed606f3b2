//! Where the games begin: a shuffled book, or openings made from the seed.
//!
//! An opening is kept as what would follow UCI's `position`.

use std::collections::{BTreeMap, HashSet};

use crate::arena::Error;
use crate::engine::Board;
use crate::game::mix;
use crate::records;
use crate::support::text::content_lines;

/// The distinct, playable openings of a file.
pub struct Book {
    openings: Vec<Box<str>>,
    /// The game's settings that its openings ask for.
    pub settings: Vec<(&'static str, String)>,
    /// Tells this book from others.
    pub identity: String,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BookOrder {
    /// Without a book, the openings are made from the seed.
    #[default]
    Shuffled,
    /// As other runners have it. Without a book, every game begins at the start.
    AsAsked { is_shuffled: bool, skipped: u64 },
}

/// What to take from a file.
#[derive(Clone, Copy)]
pub enum Part {
    /// Of each game at most `plies` moves.
    All {
        plies: Option<usize>,
        keeps_repeats: bool,
    },
    Sample {
        count: usize,
        seed: u64,
    },
}

impl Book {
    pub fn read(text: &str, start: &Board, part: Part) -> Result<Self, Error> {
        let (plies, entries): (_, Box<dyn Iterator<Item = _>>) = match part {
            Part::All { plies, .. } => (plies, Box::new(records::read(text, start))),
            Part::Sample { count, seed } => {
                (None, Box::new(records::sample(text, start, count, seed)))
            }
        };
        let (mut openings, mut keys, mut settings) = (Vec::new(), HashSet::new(), Vec::new());
        let [mut repaired, mut finished, mut repeated] = [(); 3].map(|()| Oddity::default());
        for loaded in entries {
            let records::Loaded { line, mut board, repairs, .. } =
                loaded.map_err(|error| Error(error.to_string()))?;
            board.truncate(plies.unwrap_or(usize::MAX));
            board.drop_null_moves();
            if let Some(repair) = repairs.first() {
                repaired.note(|| format!("line {line}: {repair}"));
            }
            if board.outcome().is_some() {
                finished.note(|| format!("line {line}: left out, as the game is over"));
            } else if !matches!(part, Part::All { keeps_repeats: true, .. })
                && !keys.insert(board.key())
            {
                repeated.note(|| format!("line {line}: left out, as it repeats a position"));
            } else {
                settings =
                    Some(board.changed_settings()).filter(|it| !it.is_empty()).unwrap_or(settings);
                openings.push(board.position_command().into());
            }
        }
        if openings.is_empty() {
            let hint =
                if finished.count > 0 { "; cut whole games short with --plies N" } else { "" };
            return Err(Error(format!("it holds no opening that can be played on{hint}")));
        }
        let cut = plies.map(|plies| format!(", cut at {plies} plies")).unwrap_or_default();
        // However the lines are ended or spaced out, it is the same book.
        let mut checksum = crc32fast::Hasher::new();
        for line in content_lines(text) {
            checksum.update(line.as_bytes());
            checksum.update(b"\n");
        }
        let identity = format!("a file with checksum {:08x}{cut}", checksum.finalize());
        let warnings =
            [repaired, finished, repeated].into_iter().filter_map(Oddity::warning).collect();
        Ok(Self { openings, settings, identity, warnings })
    }

    /// Whether any opening begins elsewhere than at the game's start.
    pub fn has_set_up_positions(&self) -> bool {
        self.openings.iter().any(|opening| opening.starts_with("fen"))
    }

    /// The same order for a seed in every release.
    fn shuffled(mut self, seed: u64) -> Vec<Box<str>> {
        for last in 1..self.openings.len() {
            let other = draw(seed, last as u64) % (last as u64 + 1);
            self.openings.swap(last, other as usize);
        }
        self.openings
    }
}

/// Something that may be wrong with thousands of lines, and is reported once.
#[derive(Default)]
struct Oddity {
    count: usize,
    first: Option<String>,
}

impl Oddity {
    fn note(&mut self, describe: impl FnOnce() -> String) {
        self.count += 1;
        self.first.get_or_insert_with(describe);
    }

    fn warning(self) -> Option<String> {
        let more = (self.count > 1).then(|| format!(" (and {} more)", self.count - 1));
        Some(self.first? + &more.unwrap_or_default())
    }
}

/// The `index`th random number of a seed.
fn draw(seed: u64, index: u64) -> u64 {
    mix(mix(seed).wrapping_add(index))
}

pub fn set_up(opening: &str, start: &Board) -> Result<Board, Error> {
    match records::read(opening, start).next() {
        Some(Ok(loaded)) => Ok(loaded.board),
        Some(Err(error)) => Err(Error(error.problem)),
        None => Err(Error("an opening is empty".into())),
    }
}

pub struct Openings {
    /// With the match's settings.
    start: Board,
    seed: u64,
    /// Empty if the openings are made from the seed.
    book: Vec<Box<str>>,
    /// The keys of the positions that those have led to.
    made: HashSet<u64>,
    /// By their place, those that a pairing has yet to play.
    kept: BTreeMap<u64, String>,
}

impl Openings {
    pub fn new(start: Board, seed: u64, book: Option<Book>, order: BookOrder) -> Self {
        let book = match (book, order) {
            (None, BookOrder::Shuffled) => Vec::new(),
            (None, BookOrder::AsAsked { .. }) => vec!["startpos".into()],
            (Some(book), BookOrder::Shuffled) => book.shuffled(seed),
            (Some(book), BookOrder::AsAsked { is_shuffled, skipped }) => {
                let mut book = if is_shuffled { book.shuffled(seed) } else { book.openings };
                let skipped = skipped % book.len() as u64;
                book.rotate_left(skipped as usize);
                book
            }
        };
        Self { start, seed, book, made: HashSet::new(), kept: BTreeMap::new() }
    }

    /// Takes note of the opening that an earlier run has used after `count` others.
    pub fn recall(&mut self, count: u64, opening: &str) -> Result<(), Error> {
        let key = set_up(opening, &self.start)?.key();
        if self.book.is_empty() {
            self.made.insert(key);
            self.kept.insert(count, opening.into());
        }
        Ok(())
    }

    /// The first `count` will not be asked for again.
    pub fn forget(&mut self, count: u64) {
        self.kept = self.kept.split_off(&count);
    }

    /// The opening that follows `count` others, made by random moves from the book or the start.
    pub fn random(&self, count: u64) -> Result<Board, Error> {
        let from_book = self.book.get(count as usize % self.book.len().max(1));
        let from_book = from_book.map(|opening| set_up(opening, &self.start)).transpose()?;
        let opening =
            from_book.as_ref().unwrap_or(&self.start).random_opening(draw(self.seed, count));
        opening.map_err(|error| Error(format!("no memory for a search: {error}")))
    }

    /// The opening of the round after `rounds` others, and whether it differs from all those.
    pub fn after(&mut self, rounds: u64) -> Result<(String, bool), Error> {
        const ATTEMPTS: u64 = 16;
        let count = self.book.len() as u64;
        if count > 0 {
            return Ok((self.book[(rounds % count) as usize].to_string(), rounds < count));
        }
        if let Some(opening) = self.kept.get(&rounds) {
            return Ok((opening.clone(), true));
        }
        let mut attempt = 0;
        loop {
            let board = self.random(rounds * ATTEMPTS + attempt)?;
            let is_new = self.made.insert(board.key());
            attempt += 1;
            if is_new || attempt == ATTEMPTS {
                self.kept.insert(rounds, board.position_command());
                return Ok((board.position_command(), is_new));
            }
        }
    }
}
