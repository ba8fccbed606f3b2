//! What `analyse` and `review` share: their flags, and their way through the files.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::value_parser;

use super::options::Setup;
use super::progress::note;
use crate::engine::{Board, Engine};
use crate::records::Stream;
use crate::search::{Limits, MAX_DEPTH};

#[derive(Clone, Copy, clap::Args)]
pub struct LimitFlags {
    /// Search each position this deep
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,

    /// Search each position for this many nodes
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// Search each position this long
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..))]
    movetime: Option<u64>,
}

impl LimitFlags {
    /// `None` if none is given.
    pub fn limits(&self) -> Option<Limits> {
        let (Self { depth, nodes, .. }, move_time) =
            (*self, self.movetime.map(Duration::from_millis));
        Some(Limits { depth, nodes, move_time, ..Limits::default() }).filter(Limits::is_bounded)
    }
}

#[derive(clap::Args)]
pub struct EngineFlags {
    /// The size of a hash table [default: 16]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u32).range(1..))]
    pub hash: Option<u32>,

    /// The evaluation, as for the EvalFile option [default: the built-in one]
    #[arg(long, value_name = "WEIGHTS")]
    weights: Option<String>,

    /// Tablebases, as for the SyzygyPath option in chess and TablebasePath in checkers
    #[arg(long, value_name = "FOLDERS")]
    tablebases: Option<String>,
}

impl EngineFlags {
    pub fn take_options(&mut self, setup: &mut Setup) -> Result<(), String> {
        setup.take_for_files()?;
        setup.take_as("Hash", "hash", &mut self.hash)?;
        setup.take_as("EvalFile", "weights", &mut self.weights)
    }

    /// For the game of `setup`. Its table has the usual size.
    pub fn engine(&self, setup: &Setup) -> anyhow::Result<Engine> {
        let (mut engine, game) = (setup.engine()?, setup.game());
        if let Some(path) = &self.weights {
            engine.use_weights(game, path).map_err(|why| anyhow!("cannot load {path}: {why}"))?;
        }
        if let Some(folders) = &self.tablebases {
            game.tablebase_option.with_context(|| format!("{} has no tablebases", game.name))?;
            let mut warnings = Vec::new();
            engine.of(game).use_tablebases(folders, &mut warnings);
            warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        }
        Ok(engine)
    }
}

/// Does `work` on each file, with `setup` changed to that file's game. A file that fails is reported,
/// and costs only itself. Returns how many did.
pub fn for_each_file(
    files: &[PathBuf],
    setup: &mut Setup,
    mut work: impl FnMut(&Path, Stream, &Setup) -> anyhow::Result<()>,
) -> anyhow::Result<u64> {
    let (usual, mut failed): (Board, _) = (setup.start.clone(), 0);
    for path in files {
        setup.start = usual.clone();
        let done = super::input::open_records(path).and_then(|stream| {
            setup.tell_game_from(&stream);
            work(path, stream, setup)
        });
        match done {
            // With nowhere to write, there is no use in going on.
            Err(error)
                if files.len() == 1 || error.chain().len() == 1 && error.is::<std::io::Error>() =>
            {
                return Err(error);
            }
            Err(error) => {
                note(format_args!("error: {error:#}"));
                failed += 1;
            }
            Ok(()) => {}
        }
    }
    Ok(failed)
}
