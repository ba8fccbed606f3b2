//! `plyward spsa`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::ensure;

use crate::catalog::GameTask;
use crate::game::Game;
use crate::search::{Searcher, Tunable};

/// Print the search parameters as input for OpenBench's SPSA tuner
///
/// A build made with `make TUNE=1` has each of them as a UCI option.
#[derive(clap::Args)]
pub struct Arguments {}

impl GameTask for Arguments {
    type Output = anyhow::Result<ExitCode>;

    fn run<S: Searcher>(self) -> Self::Output {
        const LEARNING_RATE: f64 = 0.002;
        ensure!(!S::TUNABLES.is_empty(), "the search of {} has no parameters", S::Game::NAME);
        for Tunable { name, default, min, max, .. } in S::TUNABLES {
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
