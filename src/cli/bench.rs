//! `plyward bench`

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use crate::catalog::GameTask;
use crate::search::{self, MAX_DEPTH, Searcher};

/// Search fixed positions on one thread, and print the nodes and the speed
///
/// The node count is the same on every run and every 64-bit machine.
#[derive(clap::Args)]
pub struct Arguments {
    /// The depth for each position [default: the game's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,
}

impl GameTask for Arguments {
    type Output = anyhow::Result<ExitCode>;

    fn run<S: Searcher>(self) -> Self::Output {
        let (mut nodes, mut time) = (0, Duration::ZERO);
        search::bench::<S>(Default::default(), self.depth, |result| {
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
