//! `plyward tune`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::{ArgMatches, value_parser};
use serde_json::json;

use super::input::read_text;
use super::matches::players::{KEYS_HELP, Players, share_options};
use super::matches::{interruption, open_venue};
use super::options::Setup;
use super::progress::{Progress, note};
use crate::arena::tuning::{Parameter, Tuning};
use crate::arena::{News, Plan};
use crate::engine::GameKind;

const EXAMPLES: &str = "\
Examples:
  plyward tune ./engine --parameter Contempt --each tc=2+0.02 --out tuning
  ./tuner spsa | plyward tune ./tuner --parameters - --games 40000 --out tuning > tuned.txt";

/// Tune an engine's numeric options by SPSA, in games against itself
#[derive(clap::Args)]
#[command(after_help = format!("{KEYS_HELP}\n\n{EXAMPLES}"))]
pub struct Arguments {
    #[command(flatten)]
    players: Players,

    /// An option to tune, from its present value and within the range that it declares; may be repeated
    #[arg(long, value_name = "NAME", required_unless_present = "parameters")]
    parameter: Vec<String>,

    /// A file with a line for each option, as OpenBench takes it: name, int or float, value, min, max, c_end, r_end
    #[arg(long, value_name = "FILE")]
    parameters: Option<PathBuf>,

    /// The length of the run, which also sets how fast its steps shrink
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..=1 << 40))]
    games: u64,

    /// Keep the results and a plot in this folder, and continue the run that it holds
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Print one JSON object for each parameter
    #[arg(long)]
    json: bool,

    #[arg(skip)]
    plan: Plan,
}

impl Arguments {
    /// Only `matches` tell in which order, and in which groups, the engine's keys came.
    pub fn make_plan(&mut self, matches: &ArgMatches) -> Result<(), String> {
        let [engine] = &self.players.entrants(matches)?[..] else {
            return Err(
                "tune takes one engine, as in: plyward tune ./engine --parameter NAME".into()
            );
        };
        let (games, out) = (Some(self.games.next_multiple_of(2)), self.out.take());
        self.plan = Plan { games, out, ..self.players.plan(vec![engine.clone(); 2])? };
        Ok(())
    }

    pub fn take_options(&mut self, setup: &mut Setup) -> Result<(), String> {
        share_options(&mut self.plan.entrants, setup.take_all())
    }

    pub fn run(self, game: GameKind) -> anyhow::Result<ExitCode> {
        let listed = self.parameters.as_ref().map(|path| {
            let listed = Parameter::read_all(&read_text(path)?).map_err(anyhow::Error::msg);
            listed.with_context(|| path.display().to_string())
        });
        let listed = listed.transpose()?.unwrap_or_default();
        ensure!(listed.len() + self.parameter.len() > 0, "the file names no parameter");
        let (venue, book) =
            open_venue(&self.plan, game, self.players.openings.as_deref(), self.players.plies)?;
        let mut tuning = Tuning::prepare(venue, book, listed, &self.parameter)?;
        let mut progress = Progress::new(self.plan.games.unwrap_or_default(), "games");
        if tuning.games_played() > 0 {
            note(format_args!("continuing after {} games", tuning.games_played()));
            progress.skip(tuning.games_played());
        }
        let played = tuning.play(&mut |news| match news {
            News::Warning(warning) => progress.note(&format!("warning: {warning}")),
            News::Step(parameters) => progress.advance(2, || brief(parameters)),
            News::Game { .. } => {}
        });
        drop(progress);
        let printed = tuning.parameters().iter().try_for_each(|it| match self.json {
            true => writeln!(
                io::stdout(),
                "{}",
                json!({"name": it.name, "value": it.rounded(), "unrounded": it.value})
            ),
            false => writeln!(io::stdout(), "{it}"),
        });
        played?;
        interruption(&self.plan).map_or(Ok(printed.map(|()| ExitCode::SUCCESS)?), Ok)
    }
}

fn brief(parameters: &[Parameter]) -> String {
    const MOST_SHOWN: usize = 4;
    let shown = parameters.iter().take(MOST_SHOWN).map(|it| format!("{} {:.2}", it.name, it.value));
    Vec::from_iter(shown).join(", ") + if parameters.len() > MOST_SHOWN { ", ..." } else { "" }
}
