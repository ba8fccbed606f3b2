//! Tuning an engine's numeric options by games against itself.

mod journal;
mod parameter;
mod spsa;

use std::collections::{HashMap, HashSet};

pub use parameter::Parameter;
use serde_json::json;

use self::journal::PairLine;
use self::spsa::Spsa;
use super::engines::options::Declared;
use super::storage::log::{Log, failure};
use super::tournament::schedule::Fixture;
use super::tournament::venue::{Listener, Organiser};
use super::tournament::worker::Job;
use super::{Error, News, OpeningSuite, Openings, Played, Venue};
use crate::game::Side;
use crate::support::stored;

/// The venue's plan has the engine twice.
pub struct Tuning<'a> {
    venue: Venue<'a>,
    tuner: Tuner,
}

struct Tuner {
    spsa: Spsa,
    options: Declared,
    openings: Openings,
    journal: Option<Log>,
    /// By their numbers, the pairs that an earlier run has played.
    played: HashSet<u64>,
    last_begun: u64,
    second_game: Option<Job>,
    /// By pair, the lead from the game that has ended first.
    half_played: HashMap<u64, i8>,
}

impl<'a> Tuning<'a> {
    /// Tunes `parameters`, and the options of these `names` within the ranges that they declare.
    pub fn prepare(
        venue: Venue<'a>,
        book: Option<OpeningSuite>,
        mut parameters: Vec<Parameter>,
        names: &[String],
    ) -> Result<Self, Error> {
        let (plan, entrant) = (venue.plan, &venue.plan.entrants[0]);
        let refusal = |cause| Error(format!("cannot tune {}: {cause}", entrant.name));
        let options = venue.players[0].declared().cloned();
        let options = options.ok_or_else(|| refusal("its protocol has no options".into()))?;
        if let Some(set) = parameters.iter().find(|it| entrant.option(&it.name).is_some()) {
            return Err(refusal(format!(
                "{} has a value both in the file and as an option",
                set.name
            )));
        }
        for name in names {
            let mut parameter = Parameter::declared(name, &options).map_err(refusal)?;
            parameter.value =
                entrant.option(name).and_then(|it| it.parse().ok()).unwrap_or(parameter.value);
            parameters.push(parameter);
        }
        let mut seen = HashSet::new();
        for Parameter { name, min, max, is_whole, .. } in &parameters {
            for limit in [min, max] {
                options.command(name, &limit.to_string()).map_err(refusal)?;
            }
            if !is_whole && options.spin(name).is_ok() {
                return Err(refusal(format!(
                    "its option {name} takes whole numbers, so it is an int"
                )));
            } else if !seen.insert(name.to_lowercase()) {
                return Err(refusal(format!("{name} is given twice")));
            }
        }
        let pairs = plan.games.unwrap_or(0).div_ceil(2);
        let mut terms = plan.terms(venue.start.game(), book.as_ref(), &venue.launchers[..1])?;
        terms.insert("games".into(), json!(2 * pairs));
        let described = |it: &Parameter| {
            (format!("parameter {}", it.name), json!(format!("{it} from {}", it.value)))
        };
        terms.extend(parameters.iter().map(described));
        terms.insert(
            "order of the parameters".into(),
            parameters.iter().map(|it| it.name.clone()).collect(),
        );
        let mut tuner = Tuner {
            spsa: Spsa::new(parameters, pairs, plan.seed),
            options,
            openings: Openings::new(venue.start.clone(), plan.seed, book, plan.book_order),
            journal: None,
            played: HashSet::new(),
            last_begun: 0,
            second_game: None,
            half_played: HashMap::new(),
        };
        if let Some(folder) = &plan.out {
            let (log, results) = journal::open(folder, &terms, pairs)?;
            for PairLine { pair, lead } in results {
                tuner.played.insert(pair);
                tuner.spsa.learn(pair, lead);
            }
            tuner.journal = Some(log);
        }
        Ok(Self { venue, tuner })
    }

    pub fn games_played(&self) -> u64 {
        2 * self.tuner.spsa.pairs_played
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.tuner.spsa.parameters
    }

    /// Plays until the run is over or cancelled. No engine is running when this returns.
    pub fn play(&mut self, tell: Listener) -> Result<(), Error> {
        self.venue.play(&mut self.tuner, tell)
    }
}

impl Tuner {
    fn commands(&self, values: Vec<f64>) -> Result<String, Error> {
        let command = |(it, value): (&Parameter, f64)| {
            self.options.command(&it.name, &(value + 0.0).to_string())
        };
        self.spsa
            .parameters
            .iter()
            .zip(values)
            .map(command)
            .collect::<Result<_, _>>()
            .map_err(Error)
    }
}

impl Organiser for Tuner {
    fn next_game(&mut self, _: Listener) -> Result<Option<Job>, Error> {
        if let Some(job) = self.second_game.take() {
            return Ok(Some(job));
        }
        let mut later = self.last_begun + 1..=self.spsa.pairs;
        let Some(pair) = later.find(|pair| !self.played.contains(pair)) else { return Ok(None) };
        let (opening, _) = self.openings.after(pair - 1)?;
        self.openings.forget(pair);
        let [first, second] = self.spsa.rivals(pair);
        let options = [self.commands(first)?, self.commands(second)?];
        let [first_game, second_game] = Side::BOTH.map(|side| Job {
            number: 2 * pair - 1 + side.index() as u64,
            fixture: Fixture { round: pair, engines: [0, 1], side },
            opening: opening.clone(),
            options: options.clone(),
        });
        (self.last_begun, self.second_game) = (pair, Some(second_game));
        Ok(Some(first_game))
    }

    fn book(&mut self, played: &Played, tell: Listener) -> Result<(), Error> {
        let (pair, lead) = (played.result.fixture.round, played.result.half_points as i8 - 1);
        let Some(earlier) = self.half_played.remove(&pair) else {
            self.half_played.insert(pair, lead);
            return Ok(());
        };
        let line = PairLine { pair, lead: earlier + lead };
        if let Some(journal) = &mut self.journal {
            journal.append(&format!("{}\n", json!(line)))?;
        }
        self.spsa.learn(pair, line.lead);
        tell(News::Step(&self.spsa.parameters));
        Ok(())
    }

    fn keeps_records(&self) -> bool {
        false
    }

    fn save_plot(&self) -> Result<(), Error> {
        let Some(path) = self.journal.as_ref().map(|it| it.path.with_file_name("progress.svg"))
        else {
            return Ok(());
        };
        stored::replace(&path, self.spsa.svg().as_bytes()).map_err(failure("write", &path))
    }
}
