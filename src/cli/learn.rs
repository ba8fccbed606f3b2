//! `plyward learn`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;

use clap::value_parser;

use super::options::Setup;
use super::progress::{Progress, note};
use super::selfplay::usual_conditions;
use super::train::{SizeArguments, parse_share};
use crate::engine::Board;
use crate::learn::data::MoveCode;
use crate::learn::run::{Generation, History, News, Plan, Run};
use crate::learn::selfplay::Conditions;
use crate::learn::{Model, Recipe};
use crate::search::Searcher;
use crate::support::interrupt::{self, STOP};

/// Learn an evaluation: play, train, keep the new weights if they beat the best, and repeat
///
/// DIR/best.weights is always ready for the EvalFile option, and DIR/progress.svg shows the gains.
/// The same command continues a run, however it ended.
#[derive(clap::Args)]
pub struct Arguments {
    /// Games from elsewhere to learn from too, in any form that `train` reads
    games: Vec<PathBuf>,

    /// The folder to work in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// End after this long [default: go on until Ctrl-C]
    #[arg(long, value_name = "N", value_parser = parse_amount)]
    minutes: Option<f64>,

    /// Threads to play and train on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// What a new folder starts from: a file of weights, or `scratch` [default: the built-in weights]
    #[arg(long, value_name = "WEIGHTS")]
    from: Option<String>,

    /// Print an object for each generation
    #[arg(long)]
    json: bool,

    /// GiB that the games may take; the oldest are deleted
    #[arg(long, value_name = "GIB", default_value_t = 8.0, value_parser = parse_amount)]
    disk: f64,

    #[command(flatten)]
    size: SizeArguments,

    /// Nodes a move in self-play; the matches take three times as many, except in Go [default: by the game]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// The learning rate at the start of each training [default: by the game]
    #[arg(long, value_name = "0..1", value_parser = parse_share)]
    rate: Option<f32>,

    /// Label endings by the tablebases in these folders, named as for the SyzygyPath or
    /// TablebasePath option
    #[arg(long, value_name = "FOLDERS")]
    tablebases: Option<String>,

    /// Chooses the openings of a new folder [default: at random, so that no two play the same games]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

fn parse_amount(text: &str) -> Result<f64, &'static str> {
    let is_amount = |amount: &f64| amount.is_finite() && *amount >= 0.0;
    text.parse().ok().filter(is_amount).ok_or("not a number from 0 up")
}

impl Arguments {
    pub fn take_options(&mut self, setup: &mut Setup) -> Result<(), String> {
        setup.take_settings()?;
        setup.take_as("Threads", "threads", &mut self.threads)?;
        setup.take_as("EvalFile", "from", &mut self.from)?;
        setup.take_tablebases(&mut self.tablebases)
    }

    pub fn run<S: Searcher<Game: MoveCode>, M: Model<Game = S::Game>>(
        self,
        start: &Board,
    ) -> anyhow::Result<ExitCode> {
        /// Room for a generation's match, even of long games.
        const LEAST_GIB: f64 = 0.01;
        anyhow::ensure!(self.disk >= LEAST_GIB, "--disk needs at least {LEAST_GIB} GiB");
        let recipe = Recipe { rate: self.rate.unwrap_or(M::RECIPE.rate), ..M::RECIPE };
        let conditions = Conditions {
            nodes: self.nodes.unwrap_or(recipe.nodes),
            keeps_interior: recipe.keeps_interior,
            openings: recipe.openings,
            ..usual_conditions::<S>(start, self.tablebases.as_deref(), self.threads)?
        };
        let Self { out, from, minutes, seed, json, .. } = self;
        let (size, disk_bytes) = (self.size.into(), (self.disk * f64::from(1 << 30)) as u64);
        let best = out.join("best.weights");
        let plan = Plan { out, from, minutes, size, recipe, conditions, disk_bytes, seed };
        // Reading a large file of games cannot stop by itself, and a kill loses nothing.
        interrupt::stop_then_exit()?;

        let mut screen = Screen { json, step: None, failure: None };
        let mut show = |news: News| screen.show(news);
        let mut run = Run::<S, M>::open(plan, &STOP, &mut show)?;
        for path in &self.games {
            run.import(path, &mut super::input::open(path)?, start)?;
        }
        run.learn()?;
        let summary = format!("{}: {}", best.display(), summary(run.history()));
        drop(run);
        screen.step = None;
        screen.failure.map_or(Ok(()), Err)?;
        if json {
            note(summary)
        } else {
            writeln!(io::stdout(), "{summary}")?
        }
        Ok(ExitCode::SUCCESS)
    }
}

struct Screen {
    json: bool,
    /// With the words for it.
    step: Option<(Progress, String)>,
    failure: Option<io::Error>,
}

impl Screen {
    fn show(&mut self, news: News) {
        match news {
            News::Step { generation, name, unit, done, total } => {
                self.step = None;
                let progress = Progress::new(total, unit).quietly();
                progress.skip(done);
                self.step = Some((progress, format!("generation {generation}: {name}")));
            }
            News::Advance(units) => {
                self.step.iter_mut().for_each(|(bar, words)| bar.advance(units, || words.clone()));
            }
            News::Note(text) => note(text),
            News::Finished(generation) => {
                self.step = None;
                let object =
                    || serde_json::to_string(generation).expect("it has only plain fields");
                let line = if self.json { object() } else { describe(generation) };
                if let Err(failure) = writeln!(io::stdout(), "{line}") {
                    self.failure = Some(failure);
                    STOP.store(true, Relaxed);
                }
            }
        }
    }
}

fn describe(it: &Generation) -> String {
    format!(
        "generation {}: {} games, {} positions; {:+.0} ± {:.0} Elo in {} games, {}",
        it.generation,
        it.games,
        it.positions,
        it.elo,
        it.elo_error,
        it.match_games,
        if it.accepted { "accepted" } else { "rejected" },
    )
}

fn summary(history: &History) -> String {
    let hours = history.core_hours;
    let Some((_, elo, error)) = history.gains().last() else {
        return format!(
            "no generation has ended after {hours:.2} core-hours; the same command goes on"
        );
    };
    let accepted = history.generations.iter().filter(|it| it.accepted).count();
    let all = history.generations.len();
    format!(
        "{accepted} of {all} generations accepted, {elo:+.0} ± {error:.0} Elo in {hours:.2} core-hours"
    )
}
