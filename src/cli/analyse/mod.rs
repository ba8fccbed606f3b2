//! `plyward analyse`

mod report;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use clap::value_parser;

use self::report::{Problem, Totals};
use super::options::Setup;
use super::progress::{Progress, note};
use crate::analysis::Assessment;
use crate::engine::{Engine, Order};
use crate::records::{self, Loaded, ReadError};
use crate::search::{Limits, MAX_DEPTH};

/// Search each position of a file, and check the answers that it gives
///
/// It reads FEN, EPD, OBF and move lists, one a line, and the last position of each game in PGN,
/// PDN, GGF or SGF. It checks EPD's bm, am and dm, and the scores of OBF.
#[derive(clap::Args)]
pub struct Arguments {
    /// The positions, or - for stdin
    file: PathBuf,

    /// Search each this deep
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,

    /// Search each for this many nodes
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// Search each this long [default: 1000, if there is no other limit]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..))]
    movetime: Option<u64>,

    /// Solve each to the end of the game, however long that takes (not chess or checkers; Go up
    /// to 5x5, under positional superko)
    #[arg(long, conflicts_with_all = ["depth", "nodes", "movetime"])]
    exact: bool,

    /// Threads for each search [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// The size of the hash table, which is cleared for each position [default: 16]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u32).range(1..))]
    hash: Option<u32>,

    /// The evaluation, as for the EvalFile option [default: the built-in one]
    #[arg(long, value_name = "WEIGHTS")]
    weights: Option<String>,

    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn take_options(&mut self, setup: &mut Setup) -> Result<(), String> {
        setup.take_settings()?;
        setup.take_as("Threads", "threads", &mut self.threads)?;
        setup.take_as("Hash", "hash", &mut self.hash)?;
        setup.take_as("EvalFile", "weights", &mut self.weights)?;
        setup.take_for_engine(setup.game().tablebase_option.as_slice())?;
        setup.take_for_engine(&["Search", "Opponent", "UCI_LimitStrength", "UCI_Elo"])
    }

    pub fn run(self, mut setup: Setup) -> anyhow::Result<ExitCode> {
        let (name, text) = (self.file.display(), super::input::read_text(&self.file)?);
        setup.tell_game_from(&text);
        let game = setup.game();
        ensure!(
            !self.exact || game.can_be_solved,
            "--exact would never end in {}; set a limit",
            game.name
        );
        let count = records::count(&text, &setup.start);
        ensure!(count > 0, "{name} holds no position");
        let mut engine = self.engine(&setup)?;
        let (mut progress, mut totals) =
            (Progress::new(count as u64, "positions"), Totals::default());
        for loaded in records::read(&text, &setup.start) {
            let within_reach =
                |loaded: Loaded| match loaded.board.why_unsolvable().filter(|_| self.exact) {
                    Some(problem) => Err(ReadError { line: loaded.line, problem }),
                    None => Ok(loaded),
                };
            match loaded.and_then(within_reach).and_then(Problem::new) {
                Ok(problem) => {
                    let line = problem.loaded.line;
                    for repair in &problem.loaded.repairs {
                        progress.note(&format!("warning: {name}: line {line}: {repair}"));
                    }
                    let board = &problem.loaded.board;
                    engine.forget();
                    let summary = engine.search(board, Order::new(self.limits(), engine.options));
                    let analysis =
                        Assessment::new(board, summary).with_context(|| board.position_text())?;
                    totals.add(&analysis, problem.is_solved_by(&analysis));
                    let describe = if self.json { report::as_json } else { report::as_text };
                    progress.print(&describe(&problem, &analysis))?;
                }
                Err(error) => {
                    totals.bad += 1;
                    progress.note(&format!("error: {name}: {error}"));
                }
            }
            progress.advance(1, || totals.tally());
        }
        drop(progress);
        if self.json {
            note(totals.summary())
        } else {
            writeln!(io::stdout(), "{}", totals.summary())?
        }
        Ok(if totals.bad == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn engine(&self, setup: &Setup) -> anyhow::Result<Engine> {
        let (mut engine, threads) = (setup.engine()?, self.threads.map_or(1, usize::from));
        if let Some(warning) = crate::search::too_many_threads(threads) {
            note(format_args!("warning: {warning}"));
        }
        (engine.options.threads, engine.options.move_overhead) = (threads, Duration::ZERO);
        if let Some(hash) = self.hash {
            engine
                .resize_table(hash as usize)
                .with_context(|| format!("cannot have --hash {hash}"))?;
        }
        if let Some(path) = &self.weights {
            engine
                .use_weights(setup.game(), path)
                .map_err(|why| anyhow!("cannot load {path}: {why}"))?;
        }
        Ok(engine)
    }

    fn limits(&self) -> Limits {
        let move_time = self.movetime.map(Duration::from_millis);
        let limits =
            Limits { depth: self.depth, nodes: self.nodes, move_time, ..Limits::default() };
        match limits.is_bounded() || self.exact {
            true => Limits { is_exact: self.exact, ..limits },
            false => Limits { move_time: Some(Duration::from_secs(1)), ..limits },
        }
    }
}
