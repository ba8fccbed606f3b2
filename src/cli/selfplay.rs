//! `plyward selfplay`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, anyhow};
use clap::value_parser;

use super::options::Setup;
use super::progress::{Progress, note};
use crate::engine::Board;
use crate::game::{Game, Weights};
use crate::learn::data::MoveCode;
use crate::learn::data::games_file::GamesWriter;
use crate::learn::opening::Openings;
use crate::learn::selfplay::{Conditions, game_id};
use crate::search::{Searcher, WeightsOf};

/// Play the engine against itself, to make training data
///
/// Each game is appended to the file as it ends. The same command continues an interrupted run,
/// and another seed adds other games.
#[derive(clap::Args)]
pub struct Arguments {
    /// How many games this seed should have in the file
    #[arg(long, value_name = "N", default_value_t = 1000)]
    games: u64,

    /// Nodes a move; the iteration that reaches them is finished
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,

    /// Also keep what each search found below its root: in chess, many times the positions for
    /// nearly the same time, in a file as many times larger
    #[arg(long)]
    interior: bool,

    /// Open each game with N/4 to N random plies, however uneven they leave it [default: 8 or
    /// 9 that leave it even]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(..=1000))]
    random_plies: Option<u16>,

    /// Open each game as `learn` does: unevenly, and in chess also from Chess960, odds and endings
    #[arg(long, conflicts_with = "random_plies")]
    varied: bool,

    /// Label endings by the tablebases in these folders, named as for the SyzygyPath or
    /// TablebasePath option
    #[arg(long, value_name = "FOLDERS")]
    tablebases: Option<String>,

    /// Chooses the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Games played at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// The evaluation to play with, as for the EvalFile option [default: the built-in one]
    #[arg(long, value_name = "WEIGHTS")]
    weights: Option<String>,

    /// The file of games
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Arguments {
    pub fn take_options(&mut self, setup: &mut Setup) -> Result<(), String> {
        setup.take_settings()?;
        setup.take_as("Threads", "threads", &mut self.threads)?;
        setup.take_as("EvalFile", "weights", &mut self.weights)?;
        setup.take_tablebases(&mut self.tablebases)
    }

    pub fn run<S: Searcher<Game: MoveCode>>(self, start: &Board) -> anyhow::Result<ExitCode> {
        let weights = match &self.weights {
            Some(path) => {
                WeightsOf::<S>::load(path).map_err(|why| anyhow!("cannot load {path}: {why}"))?
            }
            None => Default::default(),
        };
        let failure = || format!("cannot add games to {}", self.out.display());
        let (mut file, present) =
            GamesWriter::open(&self.out, S::Game::NAME).with_context(failure)?;
        let all_ids = (0..self.games).map(|index| game_id(self.seed, index));
        let ids = all_ids.clone().filter(|id| !present.contains(id));
        // Games end out of order, but never far out.
        let nearby = all_ids.take(2 * present.len() + 4096);
        let done = nearby.filter(|id| present.contains(id)).count() as u64;

        let mut progress = Progress::new(self.games - done, "games");
        let (started, mut games, mut positions) = (Instant::now(), 0_u64, 0);
        let rate = |positions| positions as f64 / started.elapsed().as_secs_f64();
        let usual = if self.varied { Openings::Varied } else { Openings::Even };
        let conditions = Conditions {
            nodes: self.nodes,
            keeps_interior: self.interior,
            openings: self.random_plies.map_or(usual, Openings::Random),
            ..usual_conditions::<S>(start, self.tablebases.as_deref(), self.threads)?
        };
        conditions
            .self_play::<S>(&weights, ids, |game| {
                file.append(&game)?;
                games += 1;
                positions += game.positions();
                progress.advance(1, || format!("{:.0} positions/s", rate(positions)));
                Ok(())
            })
            .with_context(failure)?;
        drop(progress);
        writeln!(
            io::stdout(),
            "{games} games and {positions} positions added ({:.0} positions/s); {} now holds {} games",
            rate(positions),
            self.out.display(),
            games + present.len() as u64,
        )?;
        Ok(ExitCode::SUCCESS)
    }
}

/// All but the nodes, the openings and what is kept.
pub fn usual_conditions<S: Searcher>(
    start: &Board,
    tablebase_folders: Option<&str>,
    threads: Option<u16>,
) -> anyhow::Result<Conditions<S::Game>> {
    let profile = start.game().profile::<S>();
    let open_tablebases = |folders| {
        let open = profile
            .open_tablebases
            .with_context(|| format!("{} has no tablebases", S::Game::NAME))?;
        let mut warnings = Vec::new();
        let tablebases = open(folders, &mut warnings);
        warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        tablebases.with_context(|| format!("there are no tablebases in {folders}"))
    };
    Ok(Conditions {
        nodes: 1,
        keeps_interior: false,
        openings: Openings::Even,
        start: start.history::<S::Game>().position().clone(),
        varied_start: profile.varied_start,
        tablebases: tablebase_folders
            .map(open_tablebases)
            .transpose()?
            .or_else(profile.built_in_tablebases),
        threads: super::thread_count(threads),
    })
}
