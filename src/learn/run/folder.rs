//! The files of a run, and the budget for their disk space. `docs/learning.md` lists them.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::{Error, History};
use crate::engine::Board;
use crate::game::{Game, mix};
use crate::learn::data::MoveCode;
use crate::learn::data::games_file::{self, GamesReader, GamesWriter, StoredGame};
use crate::learn::data::import::import;
use crate::support::{stored, text};

const HISTORY: &str = "learn.json";
const LOCK: &str = "learn.lock";
const BEST: &str = "best.weights";
/// A kill loses no more of the count of core-hours than this.
const SAVE_INTERVAL: Duration = Duration::from_secs(20);

/// The games of a generation, in the order in which it gets them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Import,
    Play,
    Test,
}

const KINDS: [(Kind, &str); 3] =
    [(Kind::Import, "import"), (Kind::Play, "play"), (Kind::Test, "test")];

/// Where a file of games stands in time: its generation and its kind.
type Age = (u32, Kind);

pub struct Folder {
    path: PathBuf,
    game: &'static str,
    pub history: History,
    budget: u64,
    /// The bytes of all the games, as of the last look and what was added since.
    used: u64,
    counted: ProcessTime,
    saved: Instant,
    _lock: File,
}

pub struct OpenGames {
    pub path: PathBuf,
    kind: Kind,
    writer: GamesWriter,
    bytes: u64,
}

pub fn has_weights(folder: &Path) -> bool {
    folder.join(BEST).exists()
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    stored::replace(path, bytes).map_err(Error::cannot("write", path))
}

/// The games of a file that this run has already read or written whole.
pub fn games_of<G: Game>(path: &Path) -> Result<impl Iterator<Item = StoredGame> + use<G>, Error> {
    let file = File::open(path).map_err(Error::cannot("read", path))?;
    let mut reader = GamesReader::new(file, G::NAME).map_err(Error::cannot("read", path))?;
    Ok(std::iter::from_fn(move || reader.next_game().ok()?))
}

impl Folder {
    /// Also tells whether it had no history.
    pub fn open(path: &Path, game: &'static str, budget: u64) -> Result<(Self, bool), Error> {
        let lock = take(path).map_err(Error::cannot("learn in", path))?;
        let file = path.join(HISTORY);
        let read = || {
            let text = stored::open_regular(&file).and_then(text::read_file);
            History::parse(&text.map_err(|error| error.to_string())?, game)
        };
        let history = file.exists().then(read).transpose().map_err(Error::cannot("read", &file))?;
        let is_new = history.is_none();
        let history =
            history.unwrap_or_else(|| History::new(game, None, fastrand::u32(..).into(), 1));
        let (counted, saved) = (ProcessTime::now(), Instant::now());
        let mut folder =
            Self { path: path.into(), game, history, budget, used: 0, counted, saved, _lock: lock };
        if is_new && let Some(((generation, _), _)) = folder.games()?.pop() {
            folder.history.next_generation = generation.saturating_add(1);
        }
        Ok((folder, is_new))
    }

    pub fn best(&self) -> PathBuf {
        self.path.join(BEST)
    }

    /// The weights that the folder began with.
    pub fn first(&self) -> PathBuf {
        self.path.join("first.weights")
    }

    /// The last candidate, if its match neither chose it nor showed it to be worse.
    fn latest(&self) -> PathBuf {
        self.path.join("latest.weights")
    }

    /// What the next training goes on from.
    pub fn parent(&self) -> PathBuf {
        Some(self.latest()).filter(|latest| latest.exists()).unwrap_or_else(|| self.best())
    }

    pub fn candidate(&self) -> PathBuf {
        self.candidate_of(self.history.next_generation)
    }

    fn candidate_of(&self, generation: u32) -> PathBuf {
        self.path.join(format!("candidate-{generation}.weights"))
    }

    pub fn plot(&self) -> PathBuf {
        self.path.join("progress.svg")
    }

    /// Gives the candidate of the last finished generation the place that its match earned.
    pub fn place_last_candidate(&self) -> Result<(), Error> {
        let Some(last) = self.history.generations.last() else { return Ok(()) };
        let (candidate, latest) = (self.candidate_of(last.generation), self.latest());
        if !candidate.exists() {
            return Ok(());
        }
        let cleared = if latest.exists() { fs::remove_file(&latest) } else { Ok(()) };
        let placed = cleared.and_then(|()| match last.is_clearly_worse() {
            true => fs::remove_file(&candidate),
            false => fs::rename(&candidate, if last.accepted { self.best() } else { latest }),
        });
        placed.map_err(Error::cannot("move", &candidate))
    }

    pub fn count_time(&mut self) {
        let since = std::mem::replace(&mut self.counted, ProcessTime::now());
        self.history.core_hours += self.counted.duration_since(since).as_secs_f64() / 3600.0;
    }

    pub fn save(&mut self) -> Result<(), Error> {
        self.count_time();
        self.saved = Instant::now();
        let text = serde_json::to_string_pretty(&self.history).expect("it has only plain fields");
        write(&self.path.join(HISTORY), (text + "\n").as_bytes())
    }

    fn games_path(&self, (generation, kind): Age, mark: &str) -> PathBuf {
        let name = format!("{generation:05}-{}{mark}.games", KINDS[kind as usize].1);
        self.path.join("games").join(name)
    }

    /// The oldest first. Files with other names are the user's, and are left alone.
    fn games(&self) -> Result<Vec<(Age, PathBuf)>, Error> {
        let folder = self.path.join("games");
        let entries = fs::create_dir_all(&folder).and_then(|()| fs::read_dir(&folder)?.collect());
        let entries: Vec<_> = entries.map_err(Error::cannot("read", &folder))?;
        let age = |name: &str| {
            let (generation, rest) = name.strip_suffix(".games")?.split_once('-')?;
            let (kind, _) =
                KINDS.into_iter().find(|(_, word)| rest.split('-').next() == Some(word))?;
            Some((generation.parse().ok()?, kind))
        };
        let aged = |entry: &fs::DirEntry| Some((age(entry.file_name().to_str()?)?, entry.path()));
        let mut games: Vec<_> = entries.iter().filter_map(aged).collect();
        games.sort();
        Ok(games)
    }

    /// Each with whether no candidate has trained on it yet.
    pub fn games_newest_first(&self) -> Result<Vec<(PathBuf, bool)>, Error> {
        let oldest_new = (self.history.next_generation.saturating_sub(1), Kind::Test);
        let games = self.games()?.into_iter().rev();
        // A kill or a full disk may have cut a file off before its first game.
        let has_games = |(_, path): &(Age, PathBuf)| size(path) > stored::HEADER_BYTES as u64;
        Ok(games.filter(has_games).map(|(age, path)| (path, age >= oldest_new)).collect())
    }

    pub fn new_games<G: Game>(&self) -> Result<impl Iterator<Item = StoredGame> + use<G>, Error> {
        let files = self.games_newest_first()?.into_iter().filter(|&(_, is_new)| is_new);
        Ok(files.filter_map(|(path, _)| games_of::<G>(&path).ok()).flatten())
    }

    /// How many the generation in progress has from elsewhere.
    pub fn imported_games(&self) -> Result<u64, Error> {
        let now = (self.history.next_generation, Kind::Import);
        let files = self.games()?.into_iter().filter(|&(age, _)| age == now);
        let count = |(_, path): (Age, PathBuf)| {
            Ok(GamesWriter::open(&path, self.game).map_err(Error::cannot("read", &path))?.1.len()
                as u64)
        };
        files.map(count).sum()
    }

    /// The file of the generation in progress, and the ids of the games that it has.
    pub fn open_games(&mut self, kind: Kind) -> Result<(OpenGames, HashSet<u64>), Error> {
        let age = (self.history.next_generation, kind);
        let path = self.games_path(age, "");
        self.make_room(0, age)?;
        let (writer, ids) =
            GamesWriter::open(&path, self.game).map_err(Error::cannot("add games to", &path))?;
        self.used += stored::HEADER_BYTES as u64;
        Ok((OpenGames { bytes: size(&path), path, kind, writer }, ids))
    }

    /// Returns false, and keeps nothing, once the file has had its share of the budget.
    pub fn append(&mut self, file: &mut OpenGames, games: &[StoredGame]) -> io::Result<bool> {
        /// So that the window spans several generations.
        const FILES_IN_BUDGET: u64 = 4;
        let frames: Vec<_> = games.iter().flat_map(StoredGame::to_frame).collect();
        let (bytes, age) = (frames.len() as u64, (self.history.next_generation, file.kind));
        let has_room = file.bytes + bytes <= self.budget / FILES_IN_BUDGET
            && (self.used + bytes <= self.budget
                || self.make_room(bytes, age).map_err(io::Error::other)?);
        if has_room {
            file.writer.append_frames(&frames)?;
            (file.bytes, self.used) = (file.bytes + bytes, self.used + bytes);
        }
        if self.saved.elapsed() >= SAVE_INTERVAL {
            self.save().map_err(io::Error::other)?;
        }
        Ok(has_room)
    }

    /// Deletes the oldest games until `bytes` more would fit a file of this age, and tells whether
    /// they do. Games that still wait for their training stay.
    fn make_room(&mut self, bytes: u64, (generation, kind): Age) -> Result<bool, Error> {
        let oldest_kept = (generation, if kind == Kind::Test { kind } else { Kind::Import });
        let games = self.games()?;
        self.used = games.iter().map(|(_, path)| size(path)).sum();
        for (_, path) in games.iter().take_while(|&&(age, _)| age < oldest_kept) {
            if self.used + bytes > self.budget {
                self.used -= size(path);
                fs::remove_file(path).map_err(Error::cannot("delete", path))?;
            }
        }
        Ok(self.used + bytes <= self.budget)
    }

    /// Copies the games of `source` in for the next training. Returns what the user should know.
    pub fn import<G: MoveCode>(
        &mut self,
        source: &mut dyn Read,
        start: &Board,
    ) -> anyhow::Result<Vec<String>> {
        let generation =
            self.history.next_generation.saturating_add(self.candidate().exists().into());
        let (age, budget) = ((generation, Kind::Import), self.budget);
        let too_large = || io::Error::other("it does not fit within --disk; give that more");
        let mut draft = BufWriter::new(stored::draft_for(&self.best())?);
        draft.write_all(&games_file::FORMAT.header(self.game))?;
        let (mut games, mut bytes, mut fingerprint) = (0_u64, stored::HEADER_BYTES as u64, 0);
        let imported = import::<G>(source, start, &mut |game, _| {
            let frame = game.to_frame();
            (games, bytes) = (games + 1, bytes + frame.len() as u64);
            fingerprint = mix(fingerprint ^ game.id ^ u64::from(crc32fast::hash(&frame)));
            if bytes > budget { Err(too_large()) } else { draft.write_all(&frame) }
        })?;
        let mut notes: Vec<_> = imported.warnings().collect();
        anyhow::ensure!(games > 0, "it holds no game with scores and a result");
        if self.history.imported.contains(&fingerprint) {
            return Ok(vec!["its games were imported before".into()]);
        } else if !self.make_room(bytes, (self.history.next_generation, Kind::Import))? {
            return Err(too_large().into());
        }
        let draft = draft.into_inner().map_err(io::IntoInnerError::into_error)?;
        draft.persist(self.games_path(age, &format!("-{fingerprint:016x}")))?;
        self.history.imported.push(fingerprint);
        self.save()?;
        notes.push(format!("imported {games} games"));
        Ok(notes)
    }
}

fn size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

/// Makes the folder if need be, locks it, and clears away the drafts that a kill left.
fn take(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path)?;
    let names =
        fs::read_dir(path)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let names = names.collect::<io::Result<Vec<_>>>()?;
    let is_ours = names.iter().any(|name| [HISTORY, LOCK, BEST].contains(&name.as_str()));
    if !is_ours && names.iter().any(|name| !name.starts_with('.')) {
        return Err(io::Error::other("it holds other files; choose a new or an empty folder"));
    }
    let lock = File::options().append(true).create(true).open(path.join(LOCK))?;
    stored::check_alone(&lock, "another run is learning there")?;
    stored::remove_drafts(path).map(|()| lock)
}
