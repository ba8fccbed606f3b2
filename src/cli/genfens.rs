//! `plyward genfens`, in the form that OpenBench asks for it.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use super::matches::read_book;
use super::progress::note;
use crate::arena::{BookOrder, Openings, Part};
use crate::engine::Board;
use crate::support::text::quoted;

/// Print varied, balanced openings, for OpenBench's data generation
#[derive(clap::Args)]
#[command(override_usage = "plyward genfens <N> [seed <SEED> [book <FILE>]]")]
pub struct Arguments {
    /// How many
    #[arg(value_name = "N")]
    count: u64,

    #[arg(value_name = "seed", value_parser = ["seed"], hide = true, requires = "seed")]
    _seed_keyword: Option<String>,

    /// Decides the openings
    #[arg(default_value_t = 1)]
    seed: u64,

    #[arg(value_name = "book", value_parser = ["book"], hide = true, requires = "book")]
    _book_keyword: Option<String>,

    /// Openings to play the random moves from, or None for the start position
    #[arg(value_name = "FILE", default_value = "None")]
    book: String,

    /// OpenBench passes on whatever a test's author has typed for the engine.
    #[arg(hide = true, trailing_var_arg = true)]
    extra: Vec<String>,
}

/// OpenBench passes whole commands as arguments: `plyward "genfens 8 seed 1 book None" quit`.
pub fn split_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let first = arguments.get(1).and_then(|first| first.to_str());
    if let Some(command) = first.filter(|first| first.starts_with("genfens ")) {
        let words: Vec<_> = command.split_whitespace().map(OsString::from).collect();
        arguments.pop_if(|last| last == "quit");
        arguments.splice(1..2, words);
    }
    arguments
}

pub fn run(start: &Board, arguments: &Arguments) -> anyhow::Result<ExitCode> {
    // OpenBench waits only 15 seconds for the first opening, and its books have millions.
    const LARGEST_SAMPLE: u64 = 100_000;
    let part = Part::Sample {
        count: arguments.count.clamp(100, LARGEST_SAMPLE) as usize,
        seed: arguments.seed,
    };
    if !arguments.extra.is_empty() {
        let extra = quoted(&arguments.extra.join(" "));
        note(format_args!("warning: {extra} is ignored, since genfens has no further settings"));
    }
    let has_book = !arguments.book.eq_ignore_ascii_case("None");
    let book = has_book.then(|| read_book(Path::new(&arguments.book), start, part));
    let openings =
        Openings::new(start.clone(), arguments.seed, book.transpose()?, BookOrder::Shuffled);
    for count in 0..arguments.count {
        writeln!(io::stdout(), "info string genfens {}", openings.random(count)?.position_text())?;
    }
    Ok(ExitCode::SUCCESS)
}
