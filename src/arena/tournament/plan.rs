//! Everything that a match is asked to be.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::adjudication::{Adjudication, TablebaseRule};
use super::openings::{BookOrder, OpeningSuite};
use super::recording::Recording;
use super::schedule::Format;
use crate::arena::Error;
use crate::arena::engines::Launcher;
use crate::arena::engines::entrant::Entrant;
use crate::arena::statistics::sprt::Sprt;
use crate::arena::storage::journal::{Invocation, Terms};
use crate::engine::{Board, GameKind};

#[derive(Default)]
pub struct Plan {
    pub entrants: Vec<Entrant>,
    pub format: Format,
    /// For each pairing.
    pub games: Option<u64>,
    pub concurrency: usize,
    pub seed: u64,
    pub sprt: Option<Sprt>,
    pub adjudication: Adjudication,
    pub tablebases: Option<TablebaseRule>,
    pub book_order: BookOrder,
    pub recording: Recording,
    /// Whether a crash ends the match, and not only the game.
    pub stops_at_crash: bool,
    /// After each game.
    pub pause: Duration,
    pub out: Option<PathBuf>,
    pub invocation: Invocation,
}

impl Plan {
    /// The game's start under the settings that the book or an engine's options ask for. All engines
    /// get those.
    pub fn start(&self, game: GameKind, book: Option<&OpeningSuite>) -> Result<Board, Error> {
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
        book: Option<&OpeningSuite>,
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
        add("maxmoves", self.adjudication.most_moves.map(|most| most.to_string()));
        add("tablebases", self.tablebases.as_ref().map(|rule| rule.to_string()));
        let format = Some(self.format).filter(|&format| format != Format::default());
        add("tournament", format.and_then(|format| serde_json::to_string(&format).ok()));
        if let BookOrder::AsAsked { is_shuffled, skipped } = self.book_order {
            add("order", Some(format!("shuffled={is_shuffled} skipped={skipped}")));
        }
        for (number, Launcher { entrant, program, .. }) in (1..).zip(launchers) {
            let mut add = |name: &str, value| add(&format!("engine {number} {name}"), Some(value));
            add("name", entrant.name.clone());
            add("program checksum", checksum(program)?);
            add("proto", entrant.protocol.name().into());
            add("limits", entrant.limits.keys());
            add("timemargin", entrant.limits.margin().as_millis().to_string());
            if entrant.ponders {
                add("ponder", "true".into());
            }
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
