//! `plyward train`

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, anyhow, ensure};
use clap::value_parser;
use fastrand::Rng;

use super::options::Setup;
use super::progress::{Progress, note};
use crate::engine::Board;
use crate::game::{Game, WeightsFile, weights};
use crate::learn::data::dataset::{Dataset, Place};
use crate::learn::data::games_file;
use crate::learn::data::import::import;
use crate::learn::data::samples::Targets;
use crate::learn::trainer::{Losses, Schedule, Trainer};
use crate::learn::{Model, Size};
use crate::network::{BLOCK, MAX_HIDDEN, Shape};
use crate::support::plot::{self, Axis, Panel, Series};
use crate::support::stored::{self, with_suffix};

/// Train an evaluation on self-play games, for the EvalFile option
///
/// After each epoch, WEIGHTS.svg shows the losses and WEIGHTS.checkpoint holds the run. The same
/// command continues an interrupted run.
#[derive(clap::Args)]
pub struct Arguments {
    /// Files made by `plyward selfplay`, or PGN with scores in its comments, which may be packed
    /// with gzip, bzip2 and tar
    #[arg(required = true)]
    data: Vec<PathBuf>,

    /// The file to write
    #[arg(long, value_name = "WEIGHTS")]
    out: PathBuf,

    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=100_000))]
    epochs: u32,

    #[command(flatten)]
    size: SizeArguments,

    /// Start from these weights, instead of random ones
    #[arg(long, value_name = "WEIGHTS")]
    from: Option<String>,

    /// The share of a target that is the game's result, not a search score
    #[arg(long, value_name = "0..1", default_value_t = 0.1, value_parser = parse_share)]
    result_weight: f32,

    /// The share of a search score that is taken from the moves after it
    #[arg(long, value_name = "0..1", default_value_t = 0.8, value_parser = parse_share)]
    lookahead: f32,

    /// The score that multiplies the odds of winning by e, in all files [default: fitted to the
    /// results in each]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=10_000))]
    score_scale: Option<u16>,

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

#[derive(Clone, Copy, clap::Args)]
pub struct SizeArguments {
    /// A network's hidden units for each side: a multiple of 32, up to 1024. More than the weights
    /// have widens them [default: as many as they have, or 128]
    #[arg(long, value_name = "N", value_parser = parse_width)]
    hidden: Option<usize>,

    /// In chess, the regions of the board in which the king selects inputs of its own: 1, 4 or 8
    /// [default: as many as the weights have, or 1]
    #[arg(long, value_name = "N")]
    king_buckets: Option<usize>,
}

impl From<SizeArguments> for Size {
    fn from(SizeArguments { hidden, king_buckets }: SizeArguments) -> Self {
        Self { hidden, king_buckets }
    }
}

fn parse_width(text: &str) -> Result<usize, String> {
    let width = text.parse().ok().filter(|&width| Shape::is_width(width));
    width.ok_or(format!("not a multiple of {BLOCK} up to {MAX_HIDDEN}"))
}

pub fn parse_share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("not a number from 0 to 1")
}

impl Arguments {
    pub fn take_options(&mut self, setup: &mut Setup) -> Result<(), String> {
        setup.take_as("Threads", "threads", &mut self.threads)?;
        setup.take_as("EvalFile", "from", &mut self.from)
    }

    pub fn run<M: Model>(self, board: &Board) -> anyhow::Result<ExitCode> {
        let from = self.from.as_deref();
        let unusable = |why: String| match from {
            Some(name) => anyhow!("cannot start from {name}: {why}"),
            None => anyhow!(why),
        };
        let bytes = from.map(M::file_named).transpose().map_err(unusable)?;
        let former = bytes.as_ref().map(|bytes| WeightsFile::parse(bytes, M::Game::NAME));
        let former = former.transpose().map_err(unusable)?;
        let random = &mut Rng::with_seed(self.seed);
        let start =
            M::start(former.map(|it| it.body), self.size.into(), random).map_err(unusable)?;
        check_destination(&self.out)?;
        let _claim = stored::Claim::new(&self.out)
            .with_context(|| format!("cannot write {}", self.out.display()))?;

        let data = self.read_data::<M>(board)?;
        let Self { rate, weight_decay, seed, .. } = self;
        let (games, epoch) = (data.games, data.training);
        let schedule =
            Schedule { positions: epoch * u64::from(self.epochs), rate, weight_decay, seed };
        let trainer = Trainer::new(start, data, schedule, super::thread_count(self.threads));
        let mut trainer = trainer.context("cannot start the training")?;
        let checkpoint = with_suffix(&self.out, ".checkpoint");
        let speed = self.train(&mut trainer, &checkpoint, epoch)?;

        let earlier_games = former.map_or(0, |it| it.games.unwrap_or(M::RECIPE.usual_games));
        let (games, chances) =
            (Some(earlier_games.saturating_add(games)), former.and_then(|it| it.chances));
        let file = WeightsFile { games, chances, body: &trainer.export() };
        write(&self.out, &file.to_bytes(M::Game::NAME))?;
        fs::remove_file(&checkpoint)
            .with_context(|| format!("cannot remove {}", checkpoint.display()))?;
        let last = trainer.losses().last().copied().map(describe).unwrap_or_default();
        writeln!(io::stdout(), "wrote {}: {last} ({speed})", self.out.display())?;
        Ok(ExitCode::SUCCESS)
    }

    /// Does the epochs that the checkpoint lacks, of `epoch` positions each, and tells how fast.
    fn train<M: Model>(
        &self,
        trainer: &mut Trainer<M>,
        checkpoint: &Path,
        epoch: u64,
    ) -> anyhow::Result<String> {
        if checkpoint.exists() {
            let bytes = stored::read_start(checkpoint, 1 << 30).map_err(|why| why.to_string());
            bytes.and_then(|bytes| trainer.resume(&bytes)).map_err(|why| {
                anyhow!(
                    "cannot continue from {}: {why}; delete it or choose another --out",
                    checkpoint.display()
                )
            })?;
            note(format_args!("continuing after epoch {}", trainer.losses().len()));
        }
        let (epochs, plot) = (self.epochs as usize, with_suffix(&self.out, ".svg"));
        let remaining = trainer.losses().len()..epochs;
        let mut progress = Progress::new(epoch * remaining.len() as u64, "positions");
        let (started, mut done) = (Instant::now(), 0);
        let speed =
            |done| format!("{:.0} positions/s", done as f64 / started.elapsed().as_secs_f64());
        for epoch in remaining {
            let losses = trainer.train_epoch(|batch| {
                done += batch;
                progress.advance(batch as u64, || speed(done));
                0.0
            })?;
            write(checkpoint, &trainer.checkpoint())?;
            write(&plot, loss_plot(trainer.losses()).as_bytes())?;
            progress.note(&format!("epoch {} of {epochs}: {}", epoch + 1, describe(losses)));
        }
        Ok(speed(done))
    }

    fn read_data<M: Model>(&self, board: &Board) -> anyhow::Result<Dataset<M>> {
        let targets = Targets { result_weight: self.result_weight, lookahead: self.lookahead };
        let mut data = Dataset::new(targets, true);
        if let Some(scale) = self.score_scale {
            ensure!(
                M::MARGIN_SCALE.is_none(),
                "--score-scale is not for {}, whose scores are margins",
                M::Game::NAME
            );
            data.hold_scale(scale.into());
        }
        for path in &self.data {
            let name = path.display().to_string();
            let warn = |warning| note(format_args!("warning: {name}: {warning}"));
            let file = data.add_file(name.clone(), self.place::<M>(path, board, &warn)?)?;
            note(format_args!(
                "{name}: {} games, {} positions, score scale {:.0}",
                file.games, file.positions, file.score_scale
            ));
            if file.repeated_games > 0 {
                warn(format!("left out {} games that were read before", file.repeated_games));
            }
            if file.is_cut {
                warn("left out its last game, which is cut short".into());
            }
        }
        ensure!(data.training > 0, "the data holds no position to train on; play more games");
        let Dataset { training, validation, .. } = data;
        note(format_args!("{training} positions to train on, and {validation} held out"));
        Ok(data)
    }

    /// Training reads its games many times and in any order, so all but a plain file of self-play
    /// games is first made into one, beside the weights.
    fn place<M: Model>(
        &self,
        path: &Path,
        board: &Board,
        warn: &dyn Fn(String),
    ) -> anyhow::Result<Place> {
        let magic = games_file::FORMAT.magic;
        if path != "-" && stored::read_start(path, 8).is_ok_and(|start| start == magic) {
            return Ok(Place::Path(path.into()));
        }
        let (mut source, folder) = (super::input::open(path)?, stored::folder_of(&self.out));
        let mut convert = || -> anyhow::Result<_> {
            let mut copy = BufWriter::new(tempfile::tempfile_in(folder)?);
            copy.write_all(&games_file::FORMAT.header(M::Game::NAME))?;
            let keep = &mut |game: games_file::StoredGame, _| copy.write_all(&game.to_frame());
            import::<M::Game>(&mut source, board, keep)?.warnings().for_each(warn);
            Ok(Place::Temporary(copy.into_inner()?.into()))
        };
        convert().with_context(|| format!("cannot read {}", path.display()))
    }
}

/// A slip in `--out` must cost neither hours of self-play nor an epoch.
pub fn check_destination(out: &Path) -> anyhow::Result<()> {
    let failure = || format!("cannot write {}", out.display());
    if out.exists() {
        let start = stored::read_start(out, 8).with_context(failure)?;
        let is_replaceable = start.is_empty() || start == weights::FORMAT.magic;
        ensure!(is_replaceable, "{}: it exists, and is not a file of weights", failure());
    }
    stored::check_replaceable(out).with_context(failure)
}

pub fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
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
    plot::svg(
        Axis::Count("epoch"),
        &[Panel { title: "Mean squared error".into(), series, ..Panel::default() }],
    )
}
