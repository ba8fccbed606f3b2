//! The folder of a match: its games, its plot, and the journal that lets it continue.
//!
//! Each game goes into the journal and then into the games file. Whenever the runner is killed,
//! the only damage is therefore a last line or record that was cut short, and that game is played
//! again.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use super::Error;
use super::journal::{self, Line, Terms};
use super::openings::Openings;
use super::schedule::{GameResult, Round, Schedule};
use crate::game::RecordFormat;
use crate::records::file_extension;
use crate::stored;

pub struct Folder {
    journal: Log,
    games: Log,
    plot: PathBuf,
}

/// A file that is appended to.
struct Log {
    path: PathBuf,
    file: File,
}

impl Log {
    fn open(path: PathBuf) -> Result<Self, Error> {
        let file = File::options().read(true).append(true).create(true).open(&path);
        Ok(Self { file: file.map_err(failure("open", &path))?, path })
    }

    fn append(&mut self, text: &str) -> Result<(), Error> {
        self.file.write_all(text.as_bytes()).map_err(failure("write", &self.path))
    }

    /// Through a second handle, since on Windows one that appends may not truncate.
    fn cut(&self, length: u64) -> Result<(), Error> {
        let file = File::options().write(true).open(&self.path);
        file.and_then(|file| file.set_len(length)).map_err(failure("write", &self.path))
    }

    fn refusal(&self, cause: impl AsRef<str>) -> Error {
        let (path, cause) = (self.path.display(), cause.as_ref());
        Error(format!("cannot continue {path}: {cause}; give --out another folder"))
    }
}

fn failure(action: &str, path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error(format!("cannot {action} {}: {error}", path.display()))
}

impl Folder {
    /// Makes the folder, or replays the match that it holds into `schedule` and `openings`.
    pub fn open(
        path: &Path,
        format: RecordFormat,
        terms: &Terms,
        schedule: &mut Schedule,
        openings: &mut Openings,
    ) -> Result<Self, Error> {
        fs::create_dir_all(path).map_err(failure("make the folder", path))?;
        let journal_path = path.join("journal.jsonl");
        let games_path = path.join("games").with_extension(file_extension(format));
        let has_content = |path: &Path| path.metadata().is_ok_and(|file| file.len() > 0);
        if has_content(&games_path) && !has_content(&journal_path) {
            let path = games_path.display();
            return Err(Error(format!("{path} is not from this match; give --out another folder")));
        }
        let mut journal = Log::open(journal_path)?;
        // Where the file system has no locks, the match goes ahead without one.
        if let Err(TryLockError::WouldBlock) = journal.file.try_lock() {
            return Err(journal.refusal("another match is running in it"));
        }
        let is_new = !has_content(&journal.path);
        if is_new {
            Log::open(games_path.clone())?;
            journal.append(&journal::header(terms))?;
        }
        let lengths = (!is_new).then(|| replay(&journal, &games_path, terms, schedule, openings));
        let lengths = lengths.transpose()?;
        let folder =
            Self { journal, games: Log::open(games_path)?, plot: path.join("progress.svg") };
        if let Some([journal_length, games_length]) = lengths {
            folder.games.cut(games_length)?;
            folder.journal.cut(journal_length)?;
        }
        Ok(folder)
    }

    pub fn add_round(&mut self, round: Round) -> Result<(), Error> {
        self.journal.append(&Line::Round(round).text())
    }

    pub fn add_game(&mut self, result: GameResult, record: &str) -> Result<(), Error> {
        let (bytes, checksum) = (record.len() as u64, crc32fast::hash(record.as_bytes()));
        self.journal.append(&Line::Game { result, bytes, checksum }.text())?;
        self.games.append(record)
    }

    pub fn save_plot(&self, svg: &str) -> Result<(), Error> {
        stored::replace(&self.plot, svg.as_bytes()).map_err(failure("write", &self.plot))
    }
}

/// Returns how much of the journal and of the games file is whole.
fn replay(
    journal: &Log,
    games_path: &Path,
    terms: &Terms,
    schedule: &mut Schedule,
    openings: &mut Openings,
) -> Result<[u64; 2], Error> {
    let mut reader = BufReader::new(&journal.file);
    let mut whole_line = || {
        let mut line = Vec::new();
        reader.read_until(b'\n', &mut line).map_err(failure("read", &journal.path))?;
        Ok::<_, Error>(line.ends_with(b"\n").then_some(line))
    };
    let header = whole_line()?.unwrap_or_default();
    journal::check_header(&header, terms).map_err(|cause| journal.refusal(cause))?;
    let mut games = BufReader::new(File::open(games_path).map_err(failure("read", games_path))?);
    let mut record = |bytes| {
        let mut record = Vec::new();
        let read = games.by_ref().take(bytes).read_to_end(&mut record);
        read.map(|_| record).map_err(failure("read", games_path))
    };
    let changed = |from| {
        journal.refusal(format!("{} has been changed after byte {from}", games_path.display()))
    };
    let (mut journal_length, mut games_length) = (header.len() as u64, 0);
    for number in 2_u64.. {
        let Some(text) = whole_line()? else { break };
        let damaged = || journal.refusal(format!("line {number} is damaged"));
        match Line::parse(&text, schedule.standings().len()).ok_or_else(damaged)? {
            Line::Round(round) => {
                openings.recall(&round.opening).map_err(|_| damaged())?;
                schedule.add_round(&round);
            }
            Line::Game { result, bytes, checksum } => {
                let record = record(bytes)?;
                if (record.len() as u64) < bytes {
                    break;
                } else if crc32fast::hash(&record) != checksum {
                    return Err(changed(games_length));
                } else if !schedule.add_result(result) {
                    return Err(damaged());
                }
                games_length += bytes;
            }
        }
        journal_length += text.len() as u64;
    }
    if record(1)?.is_empty() {
        Ok([journal_length, games_length])
    } else {
        Err(changed(games_length))
    }
}
