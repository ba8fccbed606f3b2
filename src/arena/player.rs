//! What the referee asks of an engine, in whichever protocol.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::{Instant, SystemTime};

use super::Error;
use super::clock::Clock;
use super::entrant::{Entrant, Protocol};
use super::process::{Fault, Process};
use super::uci::UciPlayer;
use crate::engine::GameKind;
use crate::game::{Side, Variant};
use crate::records::MoveNote;

pub trait Player: Send {
    /// Returns when the engine is ready to play.
    fn new_game(&mut self, deadline: Instant) -> Result<(), Fault>;

    /// The engine's move as it spelled it, and what it said about it.
    fn choose_move(&mut self, turn: &Turn, deadline: Instant) -> Result<(String, MoveNote), Fault>;

    /// Lets the engine end in its own way. Dropping a player kills it.
    fn quit(&mut self);
}

pub struct Turn<'a> {
    /// The first position, unless it is the game's usual start.
    pub start: Option<&'a str>,
    /// Each move since then, after a space.
    pub moves: &'a str,
    pub side: Side,
    pub clocks: [Option<Clock>; 2],
}

/// An engine that is ready to play, and what was odd about setting it up.
pub type Started<'a> = (Box<dyn Player + 'a>, Vec<String>);

/// Starts one engine, as often as the match needs it.
pub struct Launcher<'a> {
    pub entrant: &'a Entrant,
    pub program: PathBuf,
    modified: Option<SystemTime>,
    game: GameKind,
    variant: Variant,
}

impl<'a> Launcher<'a> {
    pub fn new(entrant: &'a Entrant, game: GameKind, variant: Variant) -> Result<Self, Error> {
        let refusal = |cause| Error(format!("cannot start {}: {cause}", entrant.name));
        if let Some(directory) = entrant.directory.as_ref().filter(|path| !path.is_dir()) {
            return Err(refusal(format!("there is no folder {}", directory.display())));
        }
        let program = entrant.locate();
        let program = program
            .ok_or_else(|| refusal(format!("there is no file {}", entrant.command.display())))?;
        Ok(Self { entrant, modified: modified(&program), program, game, variant })
    }

    pub fn start(&self, cancelled: &'a AtomicBool) -> Result<Started<'a>, Error> {
        let refusal = |cause| Error(format!("cannot start {}: {cause}", self.entrant.name));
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
        match self.entrant.protocol {
            Protocol::Uci | Protocol::Ugi => {
                UciPlayer::start(process, self.entrant, self.game, self.variant).map_err(refusal)
            }
        }
    }
}

fn modified(program: &Path) -> Option<SystemTime> {
    program.metadata().and_then(|metadata| metadata.modified()).ok()
}
