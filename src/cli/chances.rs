//! `plyward chances`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow, ensure};

use super::options::Setup;
use super::progress::note;
use crate::engine::Board;
use crate::game::{Chances, Evaluation, Game, Side, Weights, WeightsFile};
use crate::learn::Model;
use crate::learn::chances::{ChancesFit, FEWEST_GAMES};
use crate::learn::data::MoveCode;
use crate::learn::data::import::import;

/// Compare the stated chances of winning with what happened in games, and fit them anew
///
/// `learn` fits them to its own fast matches. Longer games have more draws, so weights that are to
/// play those are better fitted to a match against themselves at such a time control.
#[derive(clap::Args)]
pub struct Arguments {
    /// Games that the weights played against themselves, in any form that `train` reads
    #[arg(required = true)]
    games: Vec<PathBuf>,

    /// The file of weights that played them [default: the built-in one]
    #[arg(long, value_name = "WEIGHTS")]
    weights: Option<PathBuf>,

    /// Write the weights with the fitted curve to this file
    #[arg(long, value_name = "WEIGHTS")]
    out: Option<PathBuf>,
}

impl Arguments {
    pub fn take_options(&mut self, setup: &mut Setup) -> Result<(), String> {
        setup.take_as("EvalFile", "weights", &mut self.weights)
    }

    pub fn run<M: Model>(self, start: &Board) -> anyhow::Result<ExitCode> {
        let game = M::Game::NAME;
        ensure!(
            M::MARGIN_SCALE.is_none(),
            "{game} has no curve of chances: its scores are margins"
        );
        let built_in = || <M::Game as Evaluation>::Weights::BUILT_IN.ok_or("there are none".into());
        let (name, bytes) = match &self.weights {
            Some(path) => (path.display().to_string(), WeightsFile::read(path)),
            None => ("the built-in weights".into(), built_in().map(Vec::from)),
        };
        let unloadable = |why| anyhow!("cannot load {name}: {why}");
        let bytes = bytes.map_err(unloadable)?;
        let weights = <M::Game as Evaluation>::Weights::from_file(&bytes).map_err(unloadable)?;
        self.out.as_deref().map(super::train::check_destination).transpose()?;

        let fit = self.read::<M::Game>(&weights, start)?;
        let fitted =
            fit.solve().with_context(|| format!("it takes {FEWEST_GAMES} games with scores"))?;
        let stdout = &mut io::stdout();
        if let Some(stated) = weights.chances() {
            writeln!(stdout, "as stated: {}", report(&fit, &stated))?;
        }
        writeln!(stdout, "fitted to {} games: {}", fit.games, report(&fit, &fitted))?;
        if let Some(out) = &self.out {
            let file = WeightsFile::parse(&bytes, game).map_err(unloadable)?;
            super::train::write(
                out,
                &WeightsFile { chances: Some(fitted), ..file }.to_bytes(game),
            )?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn read<G: Evaluation + MoveCode>(
        &self,
        weights: &G::Weights,
        start: &Board,
    ) -> anyhow::Result<ChancesFit> {
        let mut fit = ChancesFit::default();
        for path in &self.games {
            let mut add = |game, is_displayed| {
                let factor = |it: &G| if is_displayed { it.display_factor(weights) } else { 1.0 };
                let added = fit.add(&game, &Side::BOTH, factor);
                added.ok_or(io::Error::other("a game has an illegal move"))
            };
            let imported = import::<G>(&mut super::input::open(path)?, start, &mut add);
            let name = path.display();
            for warning in imported.with_context(|| format!("cannot read {name}"))?.warnings() {
                note(format_args!("warning: {name}: {warning}"));
            }
        }
        Ok(fit)
    }
}

fn report(fit: &ChancesFit, chances: &Chances) -> String {
    let Chances { middle: [middle_empty, middle_full], width: [width_empty, width_full] } = chances;
    let mut text = format!(
        "middle {middle_full:.0} and width {width_full:.0} on a full board, \
         {middle_empty:.0} and {width_empty:.0} on an empty one\n\
         \x20   moves    stated win/draw/loss    what happened"
    );
    for row in fit.calibration(chances).iter().filter(|row| row.moves > 0) {
        let [stated, happened] = [row.stated, row.happened]
            .map(|shares| shares.map(|share| format!("{:5.1}%", 100.0 * share)).join(" "));
        text += &format!("\n{:9}    {stated}    {happened}", row.moves);
    }
    text
}
