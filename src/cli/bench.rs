//! `plyward bench`

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use super::options::Setup;
use crate::search::{self, Bench, MAX_DEPTH};

/// Search fixed positions on one thread, and print the nodes and the speed
///
/// The node count is the same on every run and every 64-bit machine.
#[derive(clap::Args)]
pub struct Arguments {
    /// The depth for each position [default: the game's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,
}

impl Arguments {
    pub fn run(self, setup: &Setup) -> anyhow::Result<ExitCode> {
        let (game, mut nodes, mut time) = (setup.game(), 0, Duration::ZERO);
        let bench = Bench { depth: self.depth.unwrap_or(game.bench.depth), ..game.bench };
        setup.engine()?.of(game).bench(bench, &setup.start, &mut |result| {
            (nodes, time) = (nodes + result.nodes, time + result.time);
            writeln!(
                io::stdout(),
                "{:>10}  {:<6} {}",
                result.nodes,
                result.best_move,
                result.position
            )
        })?;
        writeln!(io::stdout(), "{nodes} nodes {} nps", search::nodes_per_second(nodes, time))?;
        Ok(ExitCode::SUCCESS)
    }
}
