//! `plyward spsa`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::ensure;

use crate::engine::GameKind;
use crate::search::Tunable;

/// Print the search parameters as input for OpenBench's SPSA tuner
///
/// A build made with `make TUNE=1` has each of them as a UCI option.
#[derive(clap::Args)]
pub struct Arguments {}

impl Arguments {
    pub fn run(self, game: GameKind) -> anyhow::Result<ExitCode> {
        const LEARNING_RATE: f64 = 0.002;
        ensure!(!game.tunables.is_empty(), "the search of {} has no parameters", game.name);
        for Tunable { name, default, min, max, .. } in game.tunables {
            // A step below one half would round to the same whole number on both sides.
            let step = (f64::from(max - min) / 20.0).max(0.5);
            writeln!(
                io::stdout(),
                "{name}, int, {default}, {min}, {max}, {step}, {LEARNING_RATE}"
            )?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
