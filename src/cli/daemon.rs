//! `plyward` with no subcommand.

use std::io::{self, Read};
use std::process::ExitCode;

use super::options::Setup;
use crate::protocol::{self, Protocol};
use crate::terminal;

/// A protocol that knows one game chooses it before the options, since `EvalFile` is for the game in play.
pub fn choose_game(setup: &mut Setup, protocol: Option<Protocol>) -> Result<(), String> {
    let Some((protocol, game)) = protocol.and_then(|it| Some((it.name(), it.only_game()?))) else {
        return Ok(());
    };
    setup.take_game()?;
    if setup.is_game_named && setup.game().name != game {
        return Err(format!("--protocol {protocol} plays only {game}, not {}", setup.game().name));
    }
    setup.start = setup.games.find(game)?.start();
    Ok(())
}

pub fn run(mut setup: Setup, protocol: Option<Protocol>) -> anyhow::Result<ExitCode> {
    let options = setup.take_all();
    let (mut engine, mut board) = setup.engine_with(&options)?;
    let already_read = match protocol.is_none() && terminal::is_attached() {
        true => terminal::converse(&mut engine, &mut board)?,
        false => Some(String::new()),
    };
    if let Some(already_read) = already_read {
        protocol::serve(engine, board, protocol, io::Cursor::new(already_read).chain(io::stdin()))?;
    }
    Ok(ExitCode::SUCCESS)
}
