//! The command line: one file for each subcommand.

mod analyse;
mod bench;
mod board;
mod book;
mod chances;
mod completions;
mod daemon;
mod genfens;
mod input;
mod learn;
mod matches;
mod options;
mod probcut;
mod progress;
mod registration;
mod review;
mod searching;
mod selfplay;
mod spsa;
mod tablebase;
mod train;
mod tree;
mod tune;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use anyhow::anyhow;
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
pub use registration::Registration;

use self::options::Setup;
use self::progress::note;
use crate::arena::Invocation;
use crate::engine::{GameKind, Games, Identity};
use crate::protocol::Protocol;
use crate::support::interrupt;

/// A game engine. With no subcommand it speaks UCI, UGI, NBoard or GTP on stdin and stdout; type `help` there.
#[derive(Parser)]
#[command(name = "plyward")]
struct Arguments {
    #[arg(long, global = true, value_name = "NAME", value_parser = |_: &str| Err::<GameKind, _>("no games"))]
    game: Option<GameKind>,

    /// Speak only this protocol, whatever the client sends: uci, ugi, nboard or gtp
    #[arg(long, value_name = "NAME", value_parser = parse_protocol)]
    protocol: Option<Protocol>,

    /// Set an option of the engine or the game, as listed in protocol.md; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    option: Vec<(String, String)>,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[command(visible_alias = "analyze")]
    Analyse(analyse::Arguments),
    Review(review::Arguments),
    Bench(bench::Arguments),
    Board(board::Arguments),
    Book(book::Arguments),
    Learn(learn::Arguments),
    Selfplay(selfplay::Arguments),
    Match(Box<matches::Arguments>),
    Tune(Box<tune::Arguments>),
    Genfens(genfens::Arguments),
    Spsa(spsa::Arguments),
    Train(train::Arguments),
    Chances(chances::Arguments),
    Probcut(probcut::Arguments),
    Tablebase(tablebase::Arguments),
    Tree(tree::Arguments),
    Completions(completions::Arguments),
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

/// The first of `registrations` is the default game.
pub fn run(
    identity: Identity,
    registrations: &[Registration],
    arguments: Vec<OsString>,
) -> ExitCode {
    // A program that embeds this one may have a logger of its own.
    let _ =
        env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("off")).try_init();
    let (command, protocol, setup) = match parse(identity, registrations, arguments) {
        Ok(parsed) => parsed,
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(usage.exit_code() as u8);
        }
    };
    let done = match command {
        Some(command) => command.run(setup, registrations),
        None => daemon::run(setup, protocol),
    };
    interrupt::release();
    done.unwrap_or_else(|error| {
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

fn usage(identity: Identity, games: &Games) -> clap::Command {
    let (names, known) = (games.names(), games.clone());
    let help = format!("The game: {} (the default), {}", names[0], names[1..].join(", "));
    let usage = Arguments::command()
        .display_name(identity.name.to_lowercase())
        .version(identity.version)
        .mut_arg("game", |it| it.help(help).value_parser(move |name: &str| known.find(name)));
    // As a global flag, it would lose the values that stand before the subcommand.
    let option = usage.get_arguments().find(|it| it.get_id() == "option").cloned();
    usage.mut_subcommands(|it| it.args(option.clone()))
}

/// The refusal of a command line, if it has one. Nothing is run.
pub fn refusal(registrations: &[Registration], arguments: Vec<OsString>) -> Option<String> {
    parse(Identity::PLYWARD, registrations, arguments).err().map(|error| error.to_string())
}

fn parse(
    identity: Identity,
    registrations: &[Registration],
    arguments: Vec<OsString>,
) -> Result<(Option<Command>, Option<Protocol>, Setup), clap::Error> {
    let games = Games::new(registrations.iter().map(|it| it.game));
    let mut usage = usage(identity, &games);
    let words: Vec<String> = arguments.iter().map(|word| word.to_string_lossy().into()).collect();
    let matches =
        usage.try_get_matches_from_mut(matches::gather(genfens::split_command(arguments)))?;
    let Arguments { game, protocol, mut option, mut command } =
        Arguments::from_arg_matches(&matches)?;
    let later = matches.subcommand().and_then(|(_, it)| it.get_many("option"));
    option.extend(later.into_iter().flatten().cloned());
    match (&mut command, matches.subcommand()) {
        (Some(Command::Match(it)), _) => {
            let directory = std::env::current_dir().unwrap_or_default().to_string_lossy().into();
            it.plan.invocation = Invocation { directory, arguments: words };
        }
        (Some(Command::Tune(it)), Some((_, matches))) => {
            it.make_plan(matches).map_err(|why| usage.error(ErrorKind::InvalidValue, why))?;
        }
        (Some(Command::Completions(it)), _) => it.program.clone_from(&words[0]),
        _ => {}
    }
    let mut setup = Setup::new(identity, games, registrations[0].game, game, option);
    let taken = match (&mut command, matches.subcommand_name()) {
        (Some(_), _) if protocol.is_some() => {
            Err("--protocol is for the daemon, and goes with no subcommand".into())
        }
        (Some(command), Some(name)) => {
            command.take_options(&mut setup).and_then(|()| setup.refuse_untaken(name))
        }
        _ => daemon::choose_game(&mut setup, protocol),
    };
    let subcommand = matches.subcommand_name().and_then(|name| usage.find_subcommand(name));
    let mut usage = subcommand.unwrap_or(&usage).clone();
    taken.map_err(|why| usage.error(ErrorKind::ArgumentConflict, why))?;
    Ok((command, protocol, setup))
}

impl Command {
    fn take_options(&mut self, setup: &mut Setup) -> Result<(), String> {
        setup.take_game()?;
        match self {
            Self::Analyse(arguments) => arguments.take_options(setup),
            Self::Review(arguments) => arguments.take_options(setup),
            Self::Board(arguments) => arguments.take_options(setup),
            Self::Book(arguments) => arguments.take_options(setup),
            Self::Learn(arguments) => arguments.take_options(setup),
            Self::Selfplay(arguments) => arguments.take_options(setup),
            Self::Train(arguments) => arguments.take_options(setup),
            Self::Chances(arguments) => arguments.take_options(setup),
            Self::Tablebase(arguments) => arguments.take_options(setup),
            Self::Match(arguments) => arguments.take_options(setup),
            Self::Tune(arguments) => arguments.take_options(setup),
            Self::Bench(_) | Self::Tree(_) => {
                setup.take_settings().and_then(|()| setup.take_for_engine(&["EvalFile"]))
            }
            Self::Genfens(_) => setup.take_settings(),
            Self::Spsa(_) | Self::Probcut(_) | Self::Completions(_) => Ok(()),
        }
    }

    fn run(self, setup: Setup, registrations: &[Registration]) -> anyhow::Result<ExitCode> {
        let (start, game) = (&setup.start, setup.game());
        let registration =
            registrations.iter().find(|it| it.game == game).unwrap_or(&registrations[0]);
        let learner = registration.learner.ok_or_else(|| {
            let learners = registrations.iter().filter(|it| it.learner.is_some());
            let names: Vec<_> = learners.map(|it| it.game.name).collect();
            anyhow!("{} has no evaluation to train; {} have", game.name, names.join(", "))
        });
        match self {
            Self::Analyse(arguments) => arguments.run(setup),
            Self::Review(arguments) => arguments.run(setup),
            Self::Board(arguments) => arguments.run(&setup),
            Self::Book(arguments) => arguments.run(setup),
            Self::Bench(arguments) => arguments.run(&setup),
            Self::Learn(arguments) => (learner?.learn)(arguments, start),
            Self::Train(arguments) => (learner?.train)(arguments, start),
            Self::Chances(arguments) => (learner?.chances)(arguments, start),
            Self::Probcut(arguments) => arguments.run(setup.is_game_named.then_some(game)),
            Self::Selfplay(arguments) => (registration.selfplay)(arguments, start),
            Self::Match(arguments) => matches::run(*arguments, &setup, registrations),
            Self::Tune(arguments) => arguments.run(game),
            Self::Genfens(arguments) => genfens::run(start, &arguments),
            Self::Spsa(arguments) => arguments.run(game),
            Self::Tablebase(arguments) => arguments.run(&setup),
            Self::Tree(arguments) => tree::run(arguments, setup),
            Self::Completions(arguments) => arguments.run(&setup),
        }
    }
}
