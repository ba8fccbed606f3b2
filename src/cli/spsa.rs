//! `plyward spsa`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::ensure;

use crate::arena::tuning::Parameter;
use crate::engine::GameKind;
use crate::search::Tunable;

/// Print the search parameters as input for `tune`, or for OpenBench's tuner
///
/// A build made with `make TUNE=1` has each of them as a UCI option.
#[derive(clap::Args)]
pub struct Arguments {}

impl Arguments {
    pub fn run(self, game: GameKind) -> anyhow::Result<ExitCode> {
        ensure!(!game.tunables.is_empty(), "the search of {} has no parameters", game.name);
        for Tunable { name, default, min, max, .. } in game.tunables {
            let [default, min, max] = [default, min, max].map(|&number| number.into());
            writeln!(io::stdout(), "{}", Parameter::whole(name, default, min, max))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
