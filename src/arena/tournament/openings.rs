//! Where the games begin: a shuffled book, or openings made from the seed.
//!
//! An opening is kept as what would follow UCI's `position`.

use std::collections::HashSet;

use crate::arena::Error;
use crate::engine::{Board, GameKind, Spelling, Transcript};
use crate::game::{Variant, mix};
use crate::records;
use crate::support::text::content_lines;

/// The distinct, playable openings of a file.
pub struct Book {
    openings: Vec<Box<str>>,
    pub variant: Variant,
    /// Tells this book from others.
    pub identity: String,
    pub warnings: Vec<String>,
}

/// What to take from a file.
#[derive(Clone, Copy)]
pub enum Part {
    /// Of each game at most `plies` moves.
    All {
        plies: Option<usize>,
    },
    Sample {
        count: usize,
        seed: u64,
    },
}

impl Book {
    pub fn read(text: &str, game: GameKind, part: Part) -> Result<Self, Error> {
        let (plies, entries): (_, Box<dyn Iterator<Item = _>>) = match part {
            Part::All { plies } => (plies, Box::new(records::read(text, game))),
            Part::Sample { count, seed } => {
                (None, Box::new(records::sample(text, game, count, seed)))
            }
        };
        let (mut openings, mut keys, mut variant) = (Vec::new(), HashSet::new(), Variant::Standard);
        let [mut repaired, mut finished, mut repeated] = [(); 3].map(|()| Oddity::default());
        for loaded in entries {
            let records::Loaded { line, mut board, repairs, .. } =
                loaded.map_err(|error| Error(error.to_string()))?;
            let mut transcript = board.transcript(Spelling::Protocol(None));
            if let Some(plies) = plies.filter(|&plies| plies < transcript.moves.len()) {
                transcript.moves.truncate(plies);
                board = set_up(&spell(&transcript), game)?;
            }
            if let Some(repair) = repairs.first() {
                repaired.note(|| format!("line {line}: {repair}"));
            }
            if board.outcome().is_some() {
                finished.note(|| format!("line {line}: left out, as the game is over"));
            } else if !keys.insert(board.key()) {
                repeated.note(|| format!("line {line}: left out, as it repeats a position"));
            } else {
                if transcript.variant != Variant::Standard {
                    variant = transcript.variant;
                }
                openings.push(spell(&transcript).into());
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
        Ok(Self { openings, variant, identity, warnings })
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

fn spell(transcript: &Transcript) -> String {
    let start = transcript.start.as_ref().map_or("startpos".into(), |fen| format!("fen {fen}"));
    if transcript.moves.is_empty() {
        start
    } else {
        start + " moves " + &transcript.moves.join(" ")
    }
}

pub fn set_up(opening: &str, game: GameKind) -> Result<Box<dyn Board>, Error> {
    match records::read(opening, game).next() {
        Some(Ok(loaded)) => Ok(loaded.board),
        Some(Err(error)) => Err(Error(error.problem)),
        None => Err(Error("an opening is empty".into())),
    }
}

pub struct Openings {
    game: GameKind,
    seed: u64,
    /// Empty if the openings are made from the seed.
    book: Vec<Box<str>>,
    /// The keys of the positions that those have led to.
    made: HashSet<u64>,
}

impl Openings {
    pub fn new(game: GameKind, seed: u64, book: Option<Book>) -> Self {
        let book = book.map(|book| book.shuffled(seed)).unwrap_or_default();
        Self { game, seed, book, made: HashSet::new() }
    }

    /// Takes note of an opening that an earlier run has used.
    pub fn recall(&mut self, opening: &str) -> Result<(), Error> {
        let key = set_up(opening, self.game)?.key();
        if self.book.is_empty() {
            self.made.insert(key);
        }
        Ok(())
    }

    /// The opening that follows `count` others, made by random moves from the book or the start.
    pub fn random(&self, count: u64) -> Result<Box<dyn Board>, Error> {
        let from_book = self.book.get(count as usize % self.book.len().max(1));
        let start = from_book.map(|opening| set_up(opening, self.game)).transpose()?;
        let start = start.map(|board| board.position_text());
        (self.game.random_opening)(start.as_deref(), draw(self.seed, count)).map_err(Error)
    }

    /// The opening of the round after `rounds` others, and whether it is a new one.
    pub fn next(&mut self, rounds: u64) -> Result<(String, bool), Error> {
        const ATTEMPTS: u64 = 16;
        let count = self.book.len() as u64;
        if count > 0 {
            return Ok((self.book[(rounds % count) as usize].to_string(), rounds < count));
        }
        let mut attempt = 0;
        loop {
            let board = self.random(rounds * ATTEMPTS + attempt)?;
            let is_new = self.made.insert(board.key());
            attempt += 1;
            if is_new || attempt == ATTEMPTS {
                return Ok((spell(&board.transcript(Spelling::Protocol(None))), is_new));
            }
        }
    }
}
