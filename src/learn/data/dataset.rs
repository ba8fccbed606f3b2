//! An index of files of games. The games stay on disk, so memory does not grow with them.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::marker::PhantomData;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::games_file::{GamesError, GamesReader, StoredGame};
use super::samples::{ScaleFit, Targets, replay, result_for};
use crate::game::{Evaluation, Game, mix};
use crate::learn::Model;

/// One game in this many is held out.
const VALIDATION_EVERY: u64 = 32;
/// Games are read, and shuffled on disk, in runs of about this many bytes.
const STRETCH_BYTES: u64 = 128 << 10;
/// Later games are checked against these, but not against each other.
const MOST_REMEMBERED_GAMES: usize = 28_000_000;

/// Where the games of a file are.
pub enum Place {
    /// Opened for each read, since there may be more files than a process can keep open.
    Path(PathBuf),
    Temporary(Mutex<File>),
}

impl Place {
    pub(super) fn read_from<T>(
        &self,
        offset: u64,
        read: impl FnOnce(&mut dyn Read) -> T,
    ) -> io::Result<T> {
        let seek_and_read = |mut file: &File| {
            file.seek(SeekFrom::Start(offset))?;
            Ok(read(&mut file))
        };
        match self {
            Self::Path(path) => seek_and_read(&File::open(path)?),
            Self::Temporary(file) => {
                seek_and_read(&file.lock().unwrap_or_else(PoisonError::into_inner))
            }
        }
    }
}

pub(super) struct Source {
    pub name: String,
    pub place: Place,
    pub score_scale: f32,
}

/// Whole games that follow each other in a source, none of which had been read before.
pub(super) struct Stretch {
    pub source: usize,
    pub bytes: Range<u64>,
}

pub struct Dataset<M> {
    pub(super) sources: Vec<Source>,
    pub(super) stretches: Vec<Stretch>,
    pub(super) targets: Targets,
    /// For every file; without it, each file's scale is fitted to its results.
    score_scale: Option<f32>,
    holds_out: bool,
    seen: FxHashSet<u64>,
    pub games: u64,
    /// How many samples there are to train on.
    pub training: u64,
    /// How many are held out. They come from other games, since the positions of one game give each
    /// other away, and were all played, to mean the same for all data.
    pub validation: u64,
    /// Of the targets, and of the games taken, in order.
    pub checksum: u64,
    model: PhantomData<fn() -> M>,
}

/// What one file held.
#[derive(Debug, Default)]
pub struct FileSummary {
    pub games: usize,
    pub positions: usize,
    /// Games that had been read before, and were left out.
    pub repeated_games: usize,
    /// The score that multiplies the odds of the result by e.
    pub score_scale: f32,
    pub is_cut: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read {name}: {cause}")]
pub struct DatasetError {
    pub name: String,
    pub cause: GamesError,
}

impl<M: Model> Dataset<M> {
    /// With `holds_out`, some games are kept for validation.
    pub fn new(targets: Targets, holds_out: bool) -> Self {
        let Targets { result_weight, lookahead } = targets;
        Self {
            sources: Vec::new(),
            stretches: Vec::new(),
            targets,
            score_scale: M::MARGIN_SCALE,
            holds_out,
            seen: FxHashSet::default(),
            games: 0,
            training: 0,
            validation: 0,
            checksum: mix(u64::from(result_weight.to_bits()) << 32 | u64::from(lookahead.to_bits())),
            model: PhantomData,
        }
    }

    /// Gives the files that are added from now on this scale, instead of fitting one to each.
    pub fn hold_scale(&mut self, scale: f32) {
        self.score_scale = Some(scale);
        self.checksum = mix(self.checksum ^ u64::from(scale.to_bits()));
    }

    pub fn add_file(&mut self, name: String, place: Place) -> Result<FileSummary, DatasetError> {
        let indexed = place.read_from(0, |file| self.index(file));
        match indexed.unwrap_or_else(|error| Err(error.into())) {
            Ok(summary) => {
                self.sources.push(Source { name, place, score_scale: summary.score_scale });
                Ok(summary)
            }
            Err(cause) => Err(DatasetError { name, cause }),
        }
    }

    pub(super) fn is_held_out(&self, game: &StoredGame) -> bool {
        self.holds_out && mix(game.id).is_multiple_of(VALIDATION_EVERY)
    }

    fn index(&mut self, file: impl Read) -> Result<FileSummary, GamesError> {
        let mut reader = GamesReader::new(file, M::Game::NAME)?;
        let (mut summary, mut fit, mut end) =
            (FileSummary::default(), ScaleFit::new(), reader.offset());
        while let Some(game) = reader.next_game()? {
            let bytes = std::mem::replace(&mut end, reader.offset())..reader.offset();
            let (mut played, positions) = (0, game.positions());
            let replayed = replay(&game, |number, position: &M::Game, mv| {
                if let Some(score) = game.turns[number].score {
                    fit.add(score, result_for::<M>(&game, position.side_to_move()));
                    played += u64::from(position.is_calm(Some(mv)));
                }
                Some(())
            });
            replayed.ok_or(GamesError::IllegalMove(bytes.start))?;
            (summary.games, summary.positions) = (summary.games + 1, summary.positions + positions);
            if !self.is_new(mix(game.id) ^ u64::from(reader.last_checksum())) {
                summary.repeated_games += 1;
                continue;
            }
            self.games += 1;
            self.checksum = mix(self.checksum ^ game.id).wrapping_add(game.turns.len() as u64);
            match self.is_held_out(&game) {
                true => self.validation += played,
                false => self.training += played + (positions - game.turns.len()) as u64,
            }
            self.add_to_stretches(bytes);
        }
        let score_scale = self.score_scale.unwrap_or_else(|| fit.scale());
        Ok(FileSummary { score_scale, is_cut: reader.is_cut(), ..summary })
    }

    fn is_new(&mut self, fingerprint: u64) -> bool {
        match self.seen.len() < MOST_REMEMBERED_GAMES {
            true => self.seen.insert(fingerprint),
            false => !self.seen.contains(&fingerprint),
        }
    }

    fn add_to_stretches(&mut self, bytes: Range<u64>) {
        let source = self.sources.len();
        let has_room = |last: &&mut Stretch| {
            (last.source, last.bytes.end) == (source, bytes.start)
                && bytes.end - last.bytes.start <= STRETCH_BYTES
        };
        match self.stretches.last_mut().filter(has_room) {
            Some(last) => last.bytes.end = bytes.end,
            None => self.stretches.push(Stretch { source, bytes }),
        }
    }
}
