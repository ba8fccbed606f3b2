//! `plyward probcut`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail};
use clap::value_parser;

use super::progress::Progress;
use crate::engine::GameKind;
use crate::game::{Game, WeightsFile};
use crate::games::othello::weights::StoredWeights;
use crate::games::othello::{DISC, Othello, OthelloWeights};
use crate::learn::data::games_file::GamesReader;
use crate::learn::probcut::{SpreadFit, sample};
use crate::support::stored;

/// Fit Othello's ProbCut to trained weights, which makes their search many times deeper
///
/// It measures how far shallow searches lie from deep ones, and writes that into the weights.
#[derive(clap::Args)]
pub struct Arguments {
    /// A file made by `plyward selfplay --game othello`, to take positions from
    data: PathBuf,

    /// The file of weights to complete
    #[arg(long, value_name = "WEIGHTS")]
    weights: PathBuf,

    /// How many games give a position; it takes about 40 to cover every stage
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = value_parser!(u32).range(1..))]
    positions: u32,
}

impl Arguments {
    pub fn run(self, game: Option<GameKind>) -> anyhow::Result<ExitCode> {
        if let Some(other) = game.filter(|game| game.name != Othello::NAME) {
            bail!("{} has no ProbCut to fit; only othello has", other.name);
        }
        let name = self.weights.display();
        let unloadable = |why| anyhow!("cannot load {name}: {why}");
        let bytes = WeightsFile::read(&self.weights).map_err(unloadable)?;
        let file = WeightsFile::parse(&bytes, Othello::NAME).map_err(unloadable)?;
        let mut weights = StoredWeights::from_body(file.body).map_err(unloadable)?;
        stored::check_replaceable(&self.weights).with_context(|| format!("cannot write {name}"))?;
        let failure = || format!("cannot read {}", self.data.display());
        let mut games = GamesReader::new(super::input::open(&self.data)?, Othello::NAME)
            .with_context(failure)?;
        let mut fit = SpreadFit::new(OthelloWeights::new(&weights))?;
        let mut progress = Progress::new(self.positions.into(), "positions");
        for index in 0..self.positions as usize {
            let Some(game) = games.next_game().with_context(failure)? else { break };
            sample(&game, index).into_iter().for_each(|position| fit.measure(position));
            progress.advance(1, || "measuring".into());
        }
        drop(progress);
        let spread = fit
            .solve()
            .context("too few positions to fit: it takes 40 or more, from as many games")?;
        weights.spread = Some(spread);
        let file = WeightsFile { body: &weights.to_body(), ..file };
        super::train::write(&self.weights, &file.to_bytes(Othello::NAME))?;
        let discs = |empties, shallow, deep| spread.between(empties, shallow, deep) / DISC as f32;
        writeln!(
            io::stdout(),
            "wrote {name}: with 36 empty squares, depth 4 lies {:.1} discs from depth 10; \
             with 20, depth 0 lies {:.1} from the result, and depth 6 {:.1}",
            discs(36, 4, 10),
            discs(20, 0, 20),
            discs(20, 6, 20),
        )?;
        Ok(ExitCode::SUCCESS)
    }
}
