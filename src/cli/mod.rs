//! The command line: one file for each subcommand.

mod analyse;
mod bench;
mod chances;
mod genfens;
mod input;
mod learn;
mod matches;
mod probcut;
mod progress;
mod selfplay;
mod spsa;
mod train;
mod tree;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::progress::note;
use crate::catalog;
use crate::engine::GameKind;
use crate::protocol::{self, Launch, Protocol};

/// A game engine. With no subcommand it speaks UCI, UGI, NBoard or GTP on stdin and stdout; type `help` there.
#[derive(Parser)]
#[command(name = "plyward", version)]
struct Arguments {
    #[arg(long, global = true, value_name = "NAME", value_parser = parse_game, help = game_help())]
    game: Option<GameKind>,

    /// Fix the daemon's dialect instead of following the client: uci, ugi, nboard or gtp
    #[arg(long, value_name = "NAME", value_parser = parse_protocol)]
    protocol: Option<Protocol>,

    /// Start the daemon with an option set, as in `--option Threads=4`; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    option: Vec<(String, String)>,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[command(visible_alias = "analyze")]
    Analyse(analyse::Arguments),
    Bench(bench::Arguments),
    Learn(learn::Arguments),
    Selfplay(selfplay::Arguments),
    Match(Box<matches::Arguments>),
    Genfens(genfens::Arguments),
    Spsa(spsa::Arguments),
    Train(train::Arguments),
    Chances(chances::Arguments),
    Probcut(probcut::Arguments),
    Tree(tree::Arguments),
}

fn game_help() -> String {
    let names: Vec<_> = catalog::games().iter().map(|game| game.name).collect();
    format!("The game: {} (the default), {}", names[0], names[1..].join(", "))
}

fn parse_game(name: &str) -> Result<GameKind, String> {
    GameKind::find(&catalog::games(), name)
}

fn parse_protocol(name: &str) -> Result<Protocol, String> {
    let found = Protocol::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(name));
    found
        .ok_or_else(|| format!("the dialects are {}", Protocol::ALL.map(Protocol::name).join(", ")))
}

fn parse_option(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("it has no '='")?;
    Ok((name.trim().into(), value.trim().into()))
}

/// What `--threads` asks for, or else one for each core.
fn thread_count(asked: Option<u16>) -> usize {
    asked.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

/// Runs the `plyward` program with the arguments of this process.
pub fn run() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("off")).init();
    let arguments = Arguments::parse_from(genfens::split_command(std::env::args_os()));
    if arguments.command.is_some() && (arguments.protocol.is_some() || !arguments.option.is_empty())
    {
        let conflict = "--protocol and --option are for the daemon, and go with no subcommand";
        Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, conflict).exit();
    }
    dispatch(arguments).unwrap_or_else(|error| {
        match error.root_cause().downcast_ref::<io::Error>().map(io::Error::kind) {
            // Whoever was reading has what they wanted.
            Some(io::ErrorKind::BrokenPipe) => return ExitCode::SUCCESS,
            // Every other file is named where it is written.
            Some(io::ErrorKind::StorageFull) if error.chain().len() == 1 => {
                note(format_args!("error: cannot write to stdout: {error}"));
            }
            _ => note(format_args!("error: {error:#}")),
        }
        ExitCode::FAILURE
    })
}

fn dispatch(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let game = arguments.game.unwrap_or_else(|| catalog::games()[0]);
    match arguments.command {
        None => {
            let Arguments { protocol, option: options, .. } = arguments;
            protocol::serve(Launch { games: catalog::games(), game, protocol, options })?;
            Ok(ExitCode::SUCCESS)
        }
        Some(Command::Analyse(arguments)) => arguments.run(game),
        Some(Command::Bench(arguments)) => catalog::run_for(game, arguments),
        Some(Command::Learn(arguments)) => catalog::learn_for(game, arguments),
        Some(Command::Train(arguments)) => catalog::learn_for(game, arguments),
        Some(Command::Chances(arguments)) => catalog::learn_for(game, arguments),
        Some(Command::Probcut(probcut)) => probcut.run(arguments.game),
        Some(Command::Selfplay(arguments)) => catalog::run_for(game, arguments),
        Some(Command::Match(arguments)) => matches::run(game, &arguments),
        Some(Command::Genfens(arguments)) => genfens::run(game, &arguments),
        Some(Command::Spsa(arguments)) => catalog::run_for(game, arguments),
        Some(Command::Tree(tree)) => tree::run(tree, arguments.game),
    }
}
