//! `plyward review`

mod choice;
mod report;

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::value_parser;

use self::choice::Choice;
use self::report::{Format, Origin, Report};
use super::options::Setup;
use super::progress::Progress;
use super::searching::{EngineFlags, LimitFlags, for_each_file};
use crate::analysis::Workers;
use crate::analysis::review::Pending;
use crate::records::{Loaded, Stream};
use crate::support::text::printable;

/// Go over whole games, and say which moves were bad and why
///
/// It reads PGN, PDN, GGF, SGF, WTHOR and move lists. Without a limit, each position gets 60 ms,
/// and 150 in Go. A move that looks bad gets twice as much again.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plyward review game.pgn
  plyward review club.pgn --player Polgar --format record > annotated.pgn
  plyward review WTH_1980.wtb --games 1-3 --format html > review.html")]
pub struct Arguments {
    /// The games, or - for stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    limits: LimitFlags,

    /// What to write; record is the game's own file format, annotated
    #[arg(long, ignore_case = true, default_value = "text")]
    format: Format,

    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// How many positions are searched at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    #[command(flatten)]
    engine: EngineFlags,
}

impl Arguments {
    pub fn take_options(&mut self, setup: &mut Setup) -> Result<(), String> {
        self.engine.take_options(setup)?;
        setup.take_as("Threads", "threads", &mut self.threads)
    }

    pub fn run(self, mut setup: Setup) -> anyhow::Result<ExitCode> {
        let format = if self.json { Format::Json } else { self.format };
        let mut report = Report::new(format, setup.identity, self.files.len() > 1);
        let failed = for_each_file(&self.files, &mut setup, |path, stream, setup| {
            self.review(path, stream, setup, &mut report)
        })?;
        ensure!(report.games + report.unreadable + failed > 0, "{}", self.choice.why_none());
        io::stdout().write_all(report.conclusion().as_bytes())?;
        Ok(if report.unreadable + failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn review(
        &self,
        path: &Path,
        mut stream: Stream,
        setup: &Setup,
        report: &mut Report,
    ) -> anyhow::Result<()> {
        let (name, count) = (printable(&path.to_string_lossy()), stream.count(&setup.start));
        ensure!(count > 0, "{name} holds no game");
        let (threads, hash) =
            (super::thread_count(self.threads), self.engine.hash.map(|it| it as usize));
        let workers = Workers::new(&self.engine.engine(setup)?, threads, hash)
            .context("cannot start the engines")?;
        let mut progress = Progress::new(0, "moves");
        let (mut queue, mut is_read) = (VecDeque::<(Origin, Loaded, Pending)>::new(), false);
        let (mut games, mut plies) = (0, 0);
        loop {
            // Later games wait their turn, so that no worker is idle while one ends.
            while !is_read && queue.len() <= workers.count {
                let next = self.choice.next_game(&mut stream, &setup.start);
                is_read = next.is_none();
                match next {
                    Some(Ok(loaded)) => {
                        for repair in &loaded.repairs {
                            progress
                                .note(&format!("warning: {name}: line {}: {repair}", loaded.line));
                        }
                        let pending = Pending::start(&workers, &loaded.board, self.limits.limits());
                        (games, plies) = (games + 1, plies + pending.progress[1]);
                        queue.push_back((
                            Origin { path, number: stream.games_passed() },
                            loaded,
                            pending,
                        ));
                    }
                    Some(Err(error)) => {
                        report.unreadable += 1;
                        progress.note(&format!("error: {name}: {error}"));
                    }
                    None => {}
                }
            }
            let Some((origin, loaded, mut pending)) = queue.pop_front() else { break };
            let to_come = if is_read {
                0
            } else {
                self.choice.estimate_to_come(games, stream.games_passed(), count)
            };
            progress.set_total((plies + plies * to_come / games) as u64);
            let review = loop {
                let done = pending.progress[0];
                if let Some(review) = pending
                    .take(pending.steps.recv())
                    .with_context(|| format!("{name}: line {}", loaded.line))?
                {
                    break review;
                }
                progress.advance((pending.progress[0] - done) as u64, || {
                    format!("game {} of {name}", origin.number)
                });
            };
            report.add(origin, loaded, &review).map_or(Ok(()), |text| progress.print(&text))?;
        }
        self.choice.check_numbers(&name, stream.games_passed())
    }
}
