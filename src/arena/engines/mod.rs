//! Engine processes, and what the referee asks of one in whichever protocol.

pub mod entrant;
mod gtp;
pub mod nboard;
pub mod options;
pub mod process;
pub mod uci;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant, SystemTime};

use self::entrant::{Entrant, OptionSetting};
use self::gtp::GtpPlayer;
use self::nboard::NBoardPlayer;
use self::options::Declared;
use self::process::{Fault, Process};
use self::uci::UciPlayer;
use crate::arena::Error;
use crate::arena::clock::Clock;
use crate::engine::Board;
use crate::game::Side;
use crate::protocol::Protocol;
use crate::records::MoveNote;
use crate::support::text::printable;

pub trait Player: Send {
    /// Returns when the engine is ready to play.
    fn new_game(&mut self, deadline: Instant) -> Result<(), Fault>;

    fn choose_move(&mut self, turn: &Turn, deadline: Instant) -> Result<Reply, Fault>;

    /// Its options, in a protocol that has them.
    fn declared(&self) -> Option<&Declared> {
        None
    }

    /// Sends commands that were made from its options.
    fn configure(&mut self, _commands: &str, _deadline: Instant) -> Result<(), Fault> {
        Ok(())
    }

    /// Lets it think about the turn that it expects. Only a player that named a reply is asked to.
    fn ponder(&mut self, _expected: &Turn, _deadline: Instant) -> Result<(), Fault> {
        Ok(())
    }

    /// Ends its pondering, unless the game has gone by the `moves` that it expected.
    fn stop_pondering(&mut self, _moves: Option<&str>, _deadline: Instant) -> Result<(), Fault> {
        Ok(())
    }

    /// Whether that answer gives the game up, in a protocol that has a way to.
    fn resigns_by(&self, _answer: &str) -> bool {
        false
    }

    /// Lets the engine end in its own way. Dropping a player kills it.
    fn quit(&mut self);
}

#[derive(Default)]
pub struct Reply {
    /// As the engine spelled it.
    pub mv: String,
    pub note: MoveNote,
    /// The opponent's move that it wants to ponder on.
    pub expected: Option<String>,
    /// What it printed before the move, if the turn asked for that.
    pub lines: Vec<String>,
}

impl Reply {
    fn new(mv: String, note: MoveNote) -> Self {
        Self { mv, note, ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub struct Turn<'a> {
    /// The first position, unless it is the game's usual start.
    pub start: Option<&'a str>,
    /// Each move since then, after a space.
    pub moves: &'a str,
    pub side: Side,
    pub clocks: [Option<Clock>; 2],
    pub wants_lines: bool,
}

/// An engine that is ready to play, and what was odd about setting it up.
pub type Started<'a> = (Box<dyn Player + 'a>, Vec<String>);

/// Starts one engine, as often as the match needs it.
pub struct Launcher<'a> {
    pub entrant: &'a Entrant,
    pub program: PathBuf,
    modified: Option<SystemTime>,
    /// The game's start, with the match's settings.
    start: Board,
}

impl<'a> Launcher<'a> {
    /// Whether its protocol can tell it to start from any position.
    pub fn can_set_up(&self) -> bool {
        self.entrant.protocol != Protocol::Gtp || gtp::can_set_up(&self.start)
    }

    pub fn new(entrant: &'a Entrant, start: Board) -> Result<Self, Error> {
        let refusal = |cause| Error(printable(&format!("cannot start {}: {cause}", entrant.name)));
        if let Some(directory) = entrant.directory.as_ref().filter(|path| !path.is_dir()) {
            return Err(refusal(format!("there is no folder {}", directory.display())));
        }
        let program = entrant.locate();
        let program = program
            .ok_or_else(|| refusal(format!("there is no file {}", entrant.command.display())))?;
        Ok(Self { entrant, modified: modified(&program), program, start })
    }

    pub fn start(&self, cancelled: &'a AtomicBool) -> Result<Started<'a>, Error> {
        let refusal =
            |cause| Error(printable(&format!("cannot start {}: {cause}", self.entrant.name)));
        if modified(&self.program) != self.modified {
            return Err(refusal(format!(
                "{} has changed during the match",
                self.program.display()
            )));
        }
        let mut command = Command::new(&self.program);
        command.args(&self.entrant.arguments);
        if let Some(directory) = &self.entrant.directory {
            command.current_dir(directory);
        }
        let process = Process::spawn(command, cancelled)
            .map_err(|error| refusal(format!("{}: {error}", self.program.display())))?;
        let started = match self.entrant.protocol {
            Protocol::Uci | Protocol::Ugi => UciPlayer::start(process, self.entrant, &self.start),
            protocol
                if let Some(games) =
                    protocol.only_games().filter(|it| !it.contains(&self.start.game().name)) =>
            {
                Err(format!("proto={} needs --game {}", protocol.name(), games.join(" or ")))
            }
            Protocol::Gtp => GtpPlayer::start(process, self.entrant, &self.start),
            Protocol::NBoard => NBoardPlayer::start(process, self.entrant, &self.start),
        };
        started.map_err(refusal)
    }
}

/// Why an engine did not give `answer` before the first game.
pub fn failed_greeting(fault: Fault, answer: &str, timeout: Duration, entrant: &Entrant) -> String {
    match fault {
        Fault::Ended(how) => format!("it ended before saying '{answer}' ({how})"),
        Fault::Late => format!(
            "it did not say '{answer}' within {timeout:?}; is proto={} right, or does it need a \
             longer timeout=SECONDS?",
            entrant.protocol.name()
        ),
        Fault::Flooded => format!("it floods its output and does not say '{answer}'"),
        Fault::Refused(what) => format!("it refused {what}"),
        Fault::Cancelled => "interrupted".into(),
    }
}

/// For a protocol without options: refuses a limit or an option that it cannot send, since the
/// match would measure something else. An option that was given to all only gets a warning.
pub fn unsent_settings(
    entrant: &Entrant,
    unsendable_limits: impl IntoIterator<Item = Option<&'static str>>,
) -> Result<Vec<String>, String> {
    let protocol = entrant.protocol.name();
    if let Some(limit) = unsendable_limits.into_iter().flatten().next() {
        return Err(format!(
            "proto={protocol} cannot send {limit}; give it another limit, or set this one with arg="
        ));
    }
    let leave_out = |option: &OptionSetting| {
        let cause = format!("proto={protocol} cannot send option.{}", option.name);
        if option.is_shared { Ok(format!("{}: {cause}", entrant.name)) } else { Err(cause) }
    };
    entrant.options.iter().map(leave_out).collect()
}

fn modified(program: &Path) -> Option<SystemTime> {
    program.metadata().and_then(|metadata| metadata.modified()).ok()
}
