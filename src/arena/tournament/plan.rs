//! Everything that a match is asked to be.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::adjudication::Adjudication;
use super::openings::Book;
use crate::arena::Error;
use crate::arena::engines::Launcher;
use crate::arena::engines::entrant::Entrant;
use crate::arena::statistics::sprt::Sprt;
use crate::arena::storage::journal::Terms;
use crate::engine::{Board, GameKind};

#[derive(Clone, Debug)]
pub struct Plan {
    /// The first plays each of the others.
    pub entrants: Vec<Entrant>,
    /// For each opponent.
    pub games: Option<u64>,
    pub concurrency: usize,
    pub seed: u64,
    pub sprt: Option<Sprt>,
    pub adjudication: Adjudication,
    pub out: Option<PathBuf>,
}

impl Plan {
    /// The game's start under the settings that the book or an engine's options ask for. All engines
    /// get those.
    pub fn start(&self, game: GameKind, book: Option<&Book>) -> Result<Board, Error> {
        let (mut start, mut asked) =
            (game.start(), book.map_or(Vec::new(), |it| it.settings.clone()));
        for (name, value) in start.settings().iter().flat_map(|&(name, ..)| {
            self.entrants.iter().filter_map(move |entrant| Some((name, entrant.option(name)?)))
        }) {
            let mut alone = game.start();
            alone.configure(name, value).map_err(|why| Error(format!("option.{name}: {why}")))?;
            asked.extend(alone.changed_settings());
        }
        start.configure_all(&asked).map_err(|why| Error(why.0))?;
        match asked.iter().find(|setting| !start.changed_settings().contains(setting)) {
            Some((name, _)) => {
                Err(Error(format!("the engines and the openings need the same {name}")))
            }
            None => Ok(start),
        }
    }

    /// What must stay the same for a match to continue. An engine is known by its content, since
    /// a rebuilt program keeps its path.
    pub fn terms(
        &self,
        game: GameKind,
        book: Option<&Book>,
        launchers: &[Launcher],
    ) -> Result<Terms, Error> {
        let mut terms = Terms::new();
        let mut add = |name: &str, value: Option<String>| {
            terms.extend(value.map(|value| (name.to_owned(), value.into())));
        };
        add("game", Some(game.name.into()));
        add("seed", Some(self.seed.to_string()));
        add("openings", book.map(|book| book.identity.clone()));
        add("sprt", self.sprt.map(|test| test.to_string()));
        add("resign", self.adjudication.resign.map(|rule| rule.to_string()));
        add("draw", self.adjudication.draw.map(|rule| rule.to_string()));
        for (number, Launcher { entrant, program, .. }) in (1..).zip(launchers) {
            let mut add = |name: &str, value| add(&format!("engine {number} {name}"), Some(value));
            add("name", entrant.name.clone());
            add("program checksum", checksum(program)?);
            add("proto", entrant.protocol.name().into());
            add("limits", entrant.limits.keys());
            add("timemargin", entrant.limits.margin().as_millis().to_string());
            if let Some(directory) = &entrant.directory {
                add("dir", directory.display().to_string());
            }
            for (number, argument) in (1..).zip(&entrant.arguments) {
                add(&format!("arg {number}"), argument.clone());
            }
            for option in &entrant.options {
                add(&format!("option.{}", option.name.to_lowercase()), option.value.clone());
            }
            let network = entrant.option("EvalFile").map(|path| entrant.resolve(path));
            if let Some(network) = network.filter(|path| path.is_file()) {
                add("EvalFile checksum", checksum(&network)?);
            }
        }
        Ok(terms)
    }
}

fn checksum(path: &Path) -> Result<String, Error> {
    let compute = || -> io::Result<u32> {
        let (mut file, mut hasher) = (BufReader::new(File::open(path)?), crc32fast::Hasher::new());
        while let chunk @ [_, ..] = file.fill_buf()? {
            hasher.update(chunk);
            let length = chunk.len();
            file.consume(length);
        }
        Ok(hasher.finalize())
    };
    let sum =
        compute().map_err(|error| Error(format!("cannot read {}: {error}", path.display())))?;
    Ok(format!("{sum:08x}"))
}
