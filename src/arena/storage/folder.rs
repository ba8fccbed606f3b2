//! The folder of a match: its games, its plot, and the journal that lets it continue.
//!
//! Each game goes into the journal and then into the games file. Whenever the runner is killed,
//! the only damage is therefore a last line or record that was cut short, and that game is played
//! again.

use std::fs::{self, File};
use std::io::{BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use super::journal::{self, GameLine, Line, Settings};
use super::log::{Log, failure};
use crate::arena::Error;
use crate::arena::tournament::openings::Openings;
use crate::arena::tournament::schedule::{GameResult, Round, Schedule};
use crate::games::RecordFormat;
use crate::support::stored;

pub struct Folder {
    journal: Log,
    games: Log,
    plot: PathBuf,
}

impl Folder {
    /// Makes the folder, or replays the match that it holds into `schedule` and `openings`.
    pub fn open(
        path: &Path,
        format: RecordFormat,
        settings: &Settings,
        schedule: &mut Schedule,
        openings: &mut Openings,
    ) -> Result<Self, Error> {
        fs::create_dir_all(path).map_err(failure("make the folder", path))?;
        let journal_path = path.join(journal::FILE);
        let games_path = path.join("games").with_extension(format.extension());
        let has_content = |path: &Path| path.metadata().is_ok_and(|file| file.len() > 0);
        if has_content(&games_path) && !has_content(&journal_path) {
            let path = games_path.display();
            return Err(Error(format!("{path} is not from this match; give --out another folder")));
        }
        let mut journal = Log::open(journal_path)?;
        stored::check_alone(&journal.file, "another match is running in it")
            .map_err(|why| journal.refusal(why.to_string()))?;
        let (header, mut beginning) = (journal::header(settings), Vec::new());
        let read = (&journal.file).take(header.len() as u64).read_to_end(&mut beginning);
        read.and_then(|_| journal.file.rewind()).map_err(failure("read", &journal.path))?;
        // A full disk may have cut even the first line short.
        let missing = header.as_bytes().strip_prefix(&beginning[..]).unwrap_or_default();
        let whole = if !missing.is_empty() && !has_content(&games_path) {
            journal.cut(0)?;
            Log::open(games_path.clone())?;
            journal.append(&header)?;
            None
        } else {
            let stored = journal::latest_settings(BufReader::new(&journal.file));
            let stored = stored.map_err(|cause| journal.refusal(cause))?;
            journal::check_terms(&stored.terms, &settings.terms)
                .map_err(|cause| journal.refusal(cause))?;
            journal.file.rewind().map_err(failure("read", &journal.path))?;
            Some((replay(&journal, &games_path, schedule, openings)?, stored))
        };
        let mut folder =
            Self { journal, games: Log::open(games_path)?, plot: path.join("progress.svg") };
        if let Some((whole, stored)) = whole {
            folder.games.cut(whole.games_length)?;
            folder.journal.cut(whole.journal_length)?;
            folder.journal.append(if whole.ends_its_line { "" } else { "\n" })?;
            if stored != *settings {
                folder.add_line(&Line::Settings(settings.clone()))?;
            }
        }
        Ok(folder)
    }

    pub fn holds(&self, file: &Path) -> bool {
        let file = file.canonicalize().ok();
        [&self.journal, &self.games].iter().any(|log| log.path.canonicalize().ok() == file)
    }

    pub fn add_round(&mut self, round: Round) -> Result<(), Error> {
        self.add_line(&Line::Round(round))
    }

    pub fn add_game(&mut self, result: GameResult, record: &str) -> Result<(), Error> {
        self.add_line(&Line::Game(GameLine::new(result, record)))?;
        self.games.append(record)
    }

    fn add_line(&mut self, line: &Line) -> Result<(), Error> {
        self.journal
            .append(&(serde_json::to_string(line).expect("it has only plain fields") + "\n"))
    }

    pub fn save_plot(&self, svg: &str) -> Result<(), Error> {
        stored::replace(&self.plot, svg.as_bytes()).map_err(failure("write", &self.plot))
    }
}

/// How much of the two files is sound.
struct Whole {
    journal_length: u64,
    games_length: u64,
    /// An editor may have dropped the journal's last line end.
    ends_its_line: bool,
}

fn replay(
    journal: &Log,
    games_path: &Path,
    schedule: &mut Schedule,
    openings: &mut Openings,
) -> Result<Whole, Error> {
    let mut lines = journal::lines(BufReader::new(&journal.file));
    let mut next_line =
        || lines.next().unwrap_or(Ok(Vec::new())).map_err(failure("read", &journal.path));
    let header = next_line()?;
    let mut games = BufReader::new(File::open(games_path).map_err(failure("read", games_path))?);
    let mut record = |bytes| {
        let mut record = Vec::new();
        let read = games.by_ref().take(bytes).read_to_end(&mut record);
        read.map(|_| record).map_err(failure("read", games_path))
    };
    let games_path = games_path.display();
    let changed =
        |from| journal.refusal(format!("{games_path} has been changed after byte {from}"));
    let (mut journal_length, mut games_length) = (header.len() as u64, 0);
    let mut ends_its_line = header.ends_with(b"\n");
    for number in 2_u64.. {
        let text = next_line()?;
        let damaged = || journal.refusal(format!("line {number} is damaged"));
        match serde_json::from_slice(&text).ok() {
            None if !text.ends_with(b"\n") => break,
            None if text.trim_ascii().is_empty() => {}
            None => return Err(damaged()),
            Some(Line::Round(round)) => {
                let number = schedule.add_round(&round).ok_or_else(damaged)?;
                openings.recall(number - 1, &round.opening).map_err(|_| damaged())?;
            }
            Some(Line::Settings(_)) => {}
            Some(Line::Game(game @ GameLine { bytes, crc32, .. })) => {
                let record = record(bytes)?;
                if (record.len() as u64) < bytes {
                    let mut following = next_line()?;
                    while !following.is_empty() && following.trim_ascii().is_empty() {
                        following = next_line()?;
                    }
                    if following.is_empty() {
                        break;
                    }
                    return Err(journal.refusal(format!(
                        "{games_path} lacks the games from line {number} on, which are played \
                         again only if those lines are deleted"
                    )));
                } else if crc32fast::hash(&record) != crc32 {
                    return Err(changed(games_length));
                } else if schedule.add_result(game.result()).is_none() {
                    return Err(damaged());
                }
                games_length += bytes;
            }
        }
        journal_length += text.len() as u64;
        ends_its_line = text.ends_with(b"\n");
    }
    if record(1)?.is_empty() {
        Ok(Whole { journal_length, games_length, ends_its_line })
    } else {
        Err(changed(games_length))
    }
}
