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
pub struct OpeningSuite {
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

impl OpeningSuite {
    pub fn read(text: &str, start: &Board, part: Part) -> Result<Self, Error> {
        let (plies, entries): (_, Box<dyn Iterator<Item = _>>) = match part {
            Part::All { plies, .. } => (plies, Box::new(records::read(text, start))),
            Part::Sample { count, seed } => {
                (None, Box::new(records::sample(text, start, count, seed)))
            }
        };
        let (mut openings, mut keys, mut settings) =
            (Vec::new(), HashSet::new(), Settings::default());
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
                settings.add(line, &board)?;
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
        let oddities = [repaired, finished, repeated, settings.overruled];
        let warnings = oddities.into_iter().filter_map(Oddity::warning).collect();
        let settings =
            settings.first.map_or(Vec::new(), |it| it.1).into_iter().chain(settings.variant);
        Ok(Self { openings, settings: settings.collect(), identity, warnings })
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

/// A match has one set of settings: its first opening's, and the variant if any opening is of that.
#[derive(Default)]
struct Settings {
    /// With the opening's line.
    first: Option<(usize, Vec<(&'static str, String)>)>,
    variant: Option<(&'static str, String)>,
    overruled: Oddity,
}

impl Settings {
    /// Refuses an opening whose moves would mean something else, as on a board of another size.
    fn add(&mut self, line: usize, board: &Board) -> Result<(), Error> {
        let (game, mut own) = (board.game(), board.changed_settings());
        let switch = game.variant.map(|(switch, _)| switch);
        self.variant = own.extract_if(.., |it| Some(it.0) == switch).next().or(self.variant.take());
        let (first_line, first) = &*self.first.get_or_insert_with(|| (line, own.clone()));
        let is_shared = |it: &&(_, _)| own.contains(it) && first.contains(it);
        let Some((name, _)) = own.iter().chain(first).find(|it| !is_shared(it)) else {
            return Ok(());
        };
        let start_under = |settings: &[_]| {
            let mut start = game.start();
            start.configure_all(settings).map(|()| start.position_text())
        };
        if start_under(&own) != start_under(first) {
            return Err(Error(format!(
                "line {line}: its {name} is not that of line {first_line}, and a match has only one"
            )));
        }
        self.overruled.note(|| format!("line {line}: played with the {name} of line {first_line}"));
        Ok(())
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
    pub fn new(start: Board, seed: u64, book: Option<OpeningSuite>, order: BookOrder) -> Self {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn read(game: &str, text: &str) -> Result<OpeningSuite, String> {
        let start = crate::App::new().games().find(game).unwrap().start();
        OpeningSuite::read(text, &start, Part::All { plies: None, keeps_repeats: false })
            .map_err(|it| it.0)
    }

    #[test]
    fn openings_have_to_agree_on_the_board_and_take_the_first_one_s_other_settings() {
        let book = read("go", "(;SZ[5]KM[0.5];B[cc])\n(;SZ[5]KM[9.5];B[bb])").unwrap();
        assert_eq!(book.settings, [("BoardSize", "5".into()), ("Komi", "0.5".into())]);
        assert_eq!(book.warnings, ["line 2: played with the Komi of line 1"]);
        let refusal = read("go", "(;SZ[5]KM[0.5];B[cc])\n(;SZ[7]KM[9.5];B[dd])").err().unwrap();
        assert!(refusal.starts_with("line 2: its BoardSize is not that of line 1"), "{refusal}");
    }

    #[test]
    fn one_opening_of_the_variant_makes_the_match_one_of_it() {
        let book = read("chess", "1. d4 *\n\n[Variant \"Chess960\"]\n1. e4 *\n\n1. c4 *").unwrap();
        assert_eq!((book.settings.len(), book.warnings.len()), (1, 0));
    }
}
