//! What a match's folder holds, read without its engines and without changing it.

use std::io::BufReader;
use std::path::Path;

use super::journal::{self, Invocation, Line, Settings};
use super::log::failure;
use crate::arena::tournament::schedule::{Format, Schedule};
use crate::arena::{Error, Key, Report, Sprt};
use crate::support::stored;
use crate::support::text::printable;

pub struct Archive {
    pub game: String,
    /// For each pairing.
    pub games: Option<u64>,
    /// The first release did not keep it.
    pub invocation: Option<Invocation>,
    names: Vec<String>,
    schedule: Schedule,
}

impl Archive {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        const MOST_ENGINES: usize = 1000;
        let path = folder.join(journal::FILE);
        let open =
            || stored::open_regular(&path).map(BufReader::new).map_err(failure("read", &path));
        let refusal = |cause: &str| Error(format!("cannot read {}: {cause}", path.display()));
        let Settings { terms, games, invocation } =
            journal::latest_settings(open()?).map_err(|it| refusal(&it))?;
        let text = |name| terms.get(name).and_then(|value| value.as_str());
        let read_sprt = |keys: &str| {
            Sprt::from_keys(&keys.split(' ').map(str::parse).collect::<Result<Vec<Key>, _>>()?)
        };
        let sprt = text("sprt").map(read_sprt).transpose().map_err(|cause| refusal(&cause))?;
        let format = text("tournament").map_or(Ok(Format::default()), serde_json::from_str);
        let format = format.map_err(|cause| refusal(&cause.to_string()))?;
        let names = Vec::from_iter(journal::names(&terms).take(MOST_ENGINES).map(printable));
        let mut schedule = Schedule::new(names.len(), format, games, sprt);
        for (line, number) in journal::lines(open()?).zip(1..).skip(1) {
            let line = line.map_err(failure("read", &path))?;
            let is_sound = match serde_json::from_slice(line.trim_ascii_end()) {
                Ok(Line::Round(round)) => schedule.add_round(&round).is_some(),
                Ok(Line::Game(game)) => schedule.add_result(game.result()).is_some(),
                Ok(Line::Settings(_)) => true,
                // A line is blank, or was cut short by a kill.
                Err(error) => error.is_eof(),
            };
            if !is_sound {
                return Err(refusal(&format!("line {number} is damaged")));
            }
        }
        Ok(Self {
            game: printable(text("game").unwrap_or_default()),
            games,
            invocation,
            names,
            schedule,
        })
    }

    pub fn is_finished(&self) -> bool {
        self.schedule.is_finished()
    }

    pub fn reports(&self) -> Vec<Report<'_>> {
        self.schedule.reports(|engine| &self.names[engine])
    }
}
