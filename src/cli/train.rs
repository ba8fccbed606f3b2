//! `plyward train`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, anyhow, bail, ensure};
use clap::value_parser;
use fastrand::Rng;

use super::progress::{Progress, note};
use crate::engine::GameKind;
use crate::game::{Game, Weights, mix};
use crate::games::chess::network::{self, BLOCK, MAX_HIDDEN};
use crate::games::chess::{ChessWeights, Position};
use crate::games::othello::Othello;
use crate::games::othello::weights::StoredWeights;
use crate::learn::Model;
use crate::learn::chess::ChessModel;
use crate::learn::dataset::{Dataset, Targets};
use crate::learn::othello_model::OthelloModel;
use crate::learn::trainer::{Losses, Schedule, Trainer};
use crate::plot::{self, Panel, Series};
use crate::stored::{self, with_suffix};

/// Train an evaluation on self-play games, for the EvalFile option
///
/// After each epoch, WEIGHTS.svg shows the losses and WEIGHTS.checkpoint holds the run. The same
/// command continues an interrupted run.
#[derive(clap::Args)]
pub struct Arguments {
    /// Files made by `plyward selfplay`
    #[arg(required = true)]
    data: Vec<PathBuf>,

    /// The file to write
    #[arg(long, value_name = "WEIGHTS")]
    out: PathBuf,

    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=100_000))]
    epochs: u32,

    /// In chess, the hidden units for each side: a multiple of 32, up to 1024 [default: 128, or
    /// the width of --from]
    #[arg(long, value_name = "N", value_parser = parse_width)]
    hidden: Option<usize>,

    /// Start from these weights, instead of random ones; a larger --hidden widens them
    #[arg(long, value_name = "WEIGHTS")]
    from: Option<String>,

    /// The share of a target that is the game's result, not a search score
    #[arg(long, value_name = "0..1", default_value_t = 0.1, value_parser = parse_share)]
    result_weight: f32,

    /// The share of a search score that is taken from the moves after it
    #[arg(long, value_name = "0..1", default_value_t = 0.8, value_parser = parse_share)]
    lookahead: f32,

    /// The learning rate at the start
    #[arg(long, value_name = "0..1", default_value_t = 0.002, value_parser = parse_share)]
    rate: f32,

    /// How hard unneeded weights are pulled to zero; more suits less data
    #[arg(long, value_name = "0..1", default_value_t = 0.1, value_parser = parse_share)]
    weight_decay: f32,

    /// Chooses the first weights and the order of the positions
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Threads to train on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn parse_width(text: &str) -> Result<usize, String> {
    let is_width = |width: &usize| (1..=MAX_HIDDEN).contains(width) && width.is_multiple_of(BLOCK);
    text.parse()
        .ok()
        .filter(is_width)
        .ok_or(format!("not a multiple of {BLOCK} up to {MAX_HIDDEN}"))
}

fn parse_share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("not a number from 0 to 1")
}

impl Arguments {
    pub fn run(self, game: GameKind) -> anyhow::Result<ExitCode> {
        match game.name {
            Position::NAME => self.train_chess(),
            Othello::NAME => self.train_othello(),
            other => bail!("{other} has no evaluation to train; chess and othello have"),
        }
    }

    fn train_othello(&self) -> anyhow::Result<ExitCode> {
        ensure!(
            self.hidden.is_none(),
            "--hidden is for chess: Othello's patterns have no hidden units"
        );
        let Some(path) = &self.from else { return self.train(OthelloModel::new(), None, 0) };
        let stored =
            StoredWeights::named(path).map_err(|why| anyhow!("cannot start from {path}: {why}"))?;
        let (model, parameters) = OthelloModel::starting_from(&stored);
        self.train(model, Some(parameters), checksum(stored.values.into_iter().flatten()))
    }

    fn train_chess(&self) -> anyhow::Result<ExitCode> {
        let Some(path) = &self.from else {
            return self.train(ChessModel::new(self.hidden.unwrap_or(128)), None, 0);
        };
        match ChessWeights::load(path).map_err(|why| anyhow!("cannot start from {path}: {why}"))? {
            ChessWeights::Handwritten => bail!("cannot start from {path}: it is not a network"),
            ChessWeights::Network(network) => {
                let (least, random) = (network.blocks() * BLOCK, &mut Rng::with_seed(self.seed));
                let hidden = self.hidden.unwrap_or(least);
                ensure!(hidden >= least, "--hidden cannot narrow the {least} units of {path}");
                let model = ChessModel::new(hidden);
                let parameters = model.parameters_of(&network, random);
                self.train(model, Some(parameters), checksum(network.values()))
            }
        }
    }

    fn train<M: Model>(
        &self,
        model: M,
        parameters: Option<Vec<f32>>,
        origin: u64,
    ) -> anyhow::Result<ExitCode> {
        self.check_destination()?;
        let data = self.read_data::<M>()?;
        let (positions, epochs) = (data.training.len() as u64, self.epochs as usize);
        let Self { rate, weight_decay, seed, .. } = *self;
        let schedule = Schedule { epochs, rate, weight_decay, seed, origin };
        let mut trainer =
            Trainer::new(model, parameters, data, schedule, super::thread_count(self.threads));
        let (checkpoint, plot) =
            (with_suffix(&self.out, ".checkpoint"), with_suffix(&self.out, ".svg"));
        if checkpoint.exists() {
            let bytes = stored::read_start(&checkpoint, 1 << 28).map_err(|why| why.to_string());
            bytes.and_then(|bytes| trainer.resume(&bytes)).map_err(|why| {
                anyhow!(
                    "cannot continue from {}: {why}; delete it or choose another --out",
                    checkpoint.display()
                )
            })?;
            note(format_args!("continuing after epoch {}", trainer.losses().len()));
        }

        let remaining = trainer.losses().len()..epochs;
        let mut progress = Progress::new(positions * remaining.len() as u64, "positions");
        let (started, mut done) = (Instant::now(), 0);
        let speed =
            |done| format!("{:.0} positions/s", done as f64 / started.elapsed().as_secs_f64());
        for epoch in remaining {
            let losses = trainer.train_epoch(|batch| {
                done += batch;
                progress.advance(batch as u64, || speed(done));
            });
            write(&checkpoint, &trainer.checkpoint())?;
            write(&plot, loss_plot(trainer.losses()).as_bytes())?;
            progress.note(&format!("epoch {} of {epochs}: {}", epoch + 1, describe(losses)));
        }
        drop(progress);
        write(&self.out, &trainer.export())?;
        fs::remove_file(&checkpoint)
            .with_context(|| format!("cannot remove {}", checkpoint.display()))?;
        let last = trainer.losses().last().copied().map(describe).unwrap_or_default();
        writeln!(io::stdout(), "wrote {}: {last} ({})", self.out.display(), speed(done))?;
        Ok(ExitCode::SUCCESS)
    }

    /// A slip in `--out` must cost neither hours of self-play nor an epoch.
    fn check_destination(&self) -> anyhow::Result<()> {
        let failure = || format!("cannot write {}", self.out.display());
        if self.out.exists() {
            let start = stored::read_start(&self.out, 8).with_context(failure)?;
            let is_replaceable = start.is_empty() || start == network::FORMAT.magic;
            ensure!(is_replaceable, "{}: it exists, and is not a file of weights", failure());
        }
        stored::check_replaceable(&self.out).with_context(failure)
    }

    fn read_data<M: Model>(&self) -> anyhow::Result<Dataset<M>> {
        let mut data =
            Dataset::new(Targets { result_weight: self.result_weight, lookahead: self.lookahead });
        for path in &self.data {
            let (name, failure) = (path.display(), || format!("cannot read {}", path.display()));
            let file = data.add_file(super::input::open(path)?).with_context(failure)?;
            note(format_args!(
                "{name}: {} games, {} positions, score scale {:.0}",
                file.games, file.positions, file.score_scale
            ));
            if file.repeated_games > 0 {
                note(format_args!(
                    "warning: {name}: left out {} games that were read before",
                    file.repeated_games
                ));
            }
            if file.is_cut {
                note(format_args!("warning: {name}: left out its last game, which is cut short"));
            }
        }
        ensure!(
            !data.training.is_empty(),
            "the data holds no position to train on; play more games"
        );
        let (training, validation) = (data.training.len(), data.validation.len());
        note(format_args!("{training} positions to train on, and {validation} held out"));
        Ok(data)
    }
}

fn checksum(weights: impl Iterator<Item = i16>) -> u64 {
    weights.fold(0, |sum, value| mix(sum ^ value as u64))
}

fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    stored::replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn describe(Losses { training, validation, result }: Losses) -> String {
    if validation.is_nan() {
        return format!("training loss {training:.6}, too few games to hold any out");
    }
    format!(
        "training loss {training:.6}, validation loss {validation:.6}, against results {result:.6}"
    )
}

fn loss_plot(losses: &[Losses]) -> String {
    let series = |label: &str, pick: fn(&Losses) -> f32| {
        let points = (1..).zip(losses).map(|(epoch, it)| (f64::from(epoch), pick(it).into()));
        Series { label: label.into(), points: points.collect(), ..Series::default() }
    };
    let series =
        vec![series("training", |it| it.training), series("validation", |it| it.validation)];
    plot::svg("epoch", &[Panel { title: "Mean squared error".into(), series, ..Panel::default() }])
}
