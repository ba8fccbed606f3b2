//! `plyward tablebase`

use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, io};

use anyhow::{Context, bail};
use clap::value_parser;
use serde_json::json;

use super::options::Setup;
use super::progress::Progress;
use crate::games::{Census, TablebaseNews};
use crate::support::stored::{self, Claim};

/// Make tablebases for `--game checkers`, for the TablebasePath option
///
/// Each table is written as soon as it is solved. The same command continues an interrupted run,
/// and more pieces add to the folder.
#[derive(clap::Args)]
pub struct Arguments {
    /// Solve every position with up to this many pieces: 2 to 6
    #[arg(long, value_name = "N")]
    pieces: u8,

    /// The folder for the tables
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Threads to work on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Print an object for each split of the pieces
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn take_options(&mut self, setup: &mut Setup) -> Result<(), String> {
        let game = setup.game();
        if let Some([fewest, most]) = game.tablebase_maker.map(|maker| maker.pieces)
            && !(fewest..=most).contains(&self.pieces)
        {
            return Err(format!("--pieces has to be from {fewest} to {most} in {}", game.name));
        }
        setup.take_as("Threads", "threads", &mut self.threads)
    }

    pub fn run(self, setup: &Setup) -> anyhow::Result<ExitCode> {
        let Some(maker) = setup.game().tablebase_maker else {
            let makers = setup.games.iter().filter(|game| game.tablebase_maker.is_some());
            let names: Vec<_> = makers.map(|game| game.name).collect();
            let game = setup.game().name;
            bail!("tablebases cannot be made for {game}, only with --game {}", names.join(" or "));
        };
        let claim = || -> io::Result<_> {
            fs::create_dir_all(&self.out)?;
            let claim = Claim::new(&self.out.join("tables"))?;
            stored::remove_drafts(&self.out).map(|()| claim)
        };
        let _claim = claim().with_context(|| format!("cannot write to {}", self.out.display()))?;
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(super::thread_count(self.threads));
        let (mut progress, mut printed) = (Progress::new(1, "entries").quietly(), Ok(()));
        let mut show = |news: TablebaseNews| match news {
            TablebaseNews::Total(places) => progress.set_total(places),
            TablebaseNews::Found(places) => progress.skip(places),
            TablebaseNews::Solved(name, places) => {
                progress.advance(places, || format!("solving {name}"))
            }
            TablebaseNews::Warning(warning) => progress.note(&format!("warning: {warning}")),
            // The tables are wanted whether or not anyone reads their counts.
            TablebaseNews::Split(pieces, census) if printed.is_ok() => {
                printed = progress.print(&self.describe(pieces, census));
            }
            TablebaseNews::Split(..) => {}
        };
        let made = threads.build()?.install(|| (maker.make)(self.pieces, &self.out, &mut show));
        made.map_err(anyhow::Error::msg)?;
        Ok(printed.map(|()| ExitCode::SUCCESS)?)
    }

    fn describe(&self, [own, enemy]: [u8; 2], census: Census) -> String {
        let (pieces, positions) = (format!("{own}v{enemy}"), census.positions());
        let Census { wins, losses, draws, longest_dtz } = census;
        match self.json {
            true => json!({
                "pieces": pieces, "positions": positions, "wins": wins, "losses": losses,
                "draws": draws, "longest_dtz": longest_dtz,
            })
            .to_string(),
            false => format!(
                "{pieces}: {positions} positions; the side to move wins {wins}, loses {losses} and \
                draws {draws}; longest DTZ {longest_dtz}"
            ),
        }
    }
}
