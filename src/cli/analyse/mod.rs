//! `plyward analyse`

mod report;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::value_parser;

pub use self::report::score_json;
use self::report::{Problem, Totals};
use super::options::Setup;
use super::progress::{Progress, note};
use super::searching::{EngineFlags, LimitFlags, for_each_file};
use crate::analysis::Assessment;
use crate::engine::{Engine, Order};
use crate::records::{Loaded, ReadError, Stream};
use crate::search::{Limits, MAX_DEPTH};
use crate::support::text::printable;

/// Search each position of some files, and check the answers that they give
///
/// It reads FEN, EPD, OBF and move lists, one a line, and the last position of each game in PGN,
/// PDN, GGF, SGF or WTHOR. It checks EPD's bm, am and dm, and the scores of OBF. Without a limit,
/// each position gets a second.
#[derive(clap::Args)]
pub struct Arguments {
    /// The positions, or - for stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    limits: LimitFlags,

    /// Solve each to the end of the game, however long that takes (not chess or checkers; Go up
    /// to 5x5, under positional superko)
    #[arg(long, conflicts_with_all = ["depth", "nodes", "movetime"])]
    exact: bool,

    /// Give this many of the best moves a line [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=500))]
    multipv: Option<u16>,

    /// Threads for each search [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    #[command(flatten)]
    engine: EngineFlags,

    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn take_options(&mut self, setup: &mut Setup) -> Result<(), String> {
        self.engine.take_options(setup)?;
        setup.take_as("Threads", "threads", &mut self.threads)?;
        setup.take_as("MultiPV", "multipv", &mut self.multipv)?;
        setup.take_for_engine(&["Search", "Opponent", "UCI_LimitStrength", "UCI_Elo"])
    }

    pub fn run(self, mut setup: Setup) -> anyhow::Result<ExitCode> {
        if let Some(warning) = crate::search::too_many_threads(self.threads.map_or(1, usize::from))
        {
            note(format_args!("warning: {warning}"));
        }
        let mut totals = Totals::default();
        let failed = for_each_file(&self.files, &mut setup, |path, stream, setup| {
            self.analyse(path, stream, setup, &mut totals)
        })?;
        if self.json {
            note(totals.summary())
        } else {
            writeln!(io::stdout(), "{}", totals.summary())?
        }
        Ok(if totals.bad + failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn analyse(
        &self,
        path: &Path,
        mut stream: Stream,
        setup: &Setup,
        totals: &mut Totals,
    ) -> anyhow::Result<()> {
        let (name, game) = (printable(&path.to_string_lossy()), setup.game());
        ensure!(
            !self.exact || game.can_be_solved,
            "--exact would never end in {}; set a limit",
            game.name
        );
        let count = stream.count(&setup.start);
        ensure!(count > 0, "{name} holds no position");
        let (mut engine, mut progress) =
            (self.engine(setup)?, Progress::new(count as u64, "positions"));
        if self.files.len() > 1 && !self.json {
            progress.print(&format!("{name}:"))?;
        }
        while let Some(loaded) = stream.next_game(&setup.start, |_| true) {
            let within_reach =
                |loaded: Loaded| match loaded.board.why_unsolvable().filter(|_| self.exact) {
                    Some(problem) => Err(ReadError { line: loaded.line, problem }),
                    None => Ok(loaded),
                };
            let analysed = match loaded.and_then(within_reach).and_then(Problem::new) {
                Ok(problem) => {
                    let Loaded { line, board, repairs, .. } = &problem.loaded;
                    for repair in repairs {
                        progress.note(&format!("warning: {name}: line {line}: {repair}"));
                    }
                    engine.forget();
                    let summary = engine.search(board, Order::new(self.limits(), engine.options));
                    let lines =
                        Assessment::all(board, summary).with_context(|| board.position_text())?;
                    if self.exact && !lines[0].is_proven && lines[0].depth == MAX_DEPTH {
                        let problem = format!("not solved: play can last over {MAX_DEPTH} plies");
                        Err(ReadError { line: *line, problem })
                    } else {
                        Ok((problem, lines))
                    }
                }
                Err(error) => Err(error),
            };
            match analysed {
                Ok((problem, lines)) => {
                    totals.add(&lines[0], problem.is_solved_by(&lines[0]));
                    progress.print(&match self.json {
                        true => report::as_json(path, &problem, &lines),
                        false => report::as_text(&problem, &lines),
                    })?;
                }
                Err(error) => {
                    totals.bad += 1;
                    progress.note(&format!("error: {name}: {error}"));
                }
            }
            progress.advance(1, || totals.tally());
        }
        Ok(())
    }

    fn engine(&self, setup: &Setup) -> anyhow::Result<Engine> {
        let mut engine = self.engine.engine(setup)?;
        let [threads, lines] = [self.threads, self.multipv].map(|it| it.map_or(1, usize::from));
        (engine.options.threads, engine.options.lines) = (threads, lines);
        engine.options.move_overhead = Duration::ZERO;
        if let Some(hash) = self.engine.hash {
            engine
                .resize_table(hash as usize)
                .with_context(|| format!("cannot have --hash {hash}"))?;
        }
        Ok(engine)
    }

    fn limits(&self) -> Limits {
        match self.exact {
            true => Limits { is_exact: true, ..Limits::default() },
            false => self.limits.limits().unwrap_or(Limits::time(Duration::from_secs(1))),
        }
    }
}
