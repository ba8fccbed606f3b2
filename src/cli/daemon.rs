//! `plyward` with no subcommand.

use std::io::{self, Read};
use std::process::ExitCode;

use super::options::Setup;
use crate::protocol::{self, Protocol};
use crate::terminal;

/// A protocol that knows only some games chooses one before the options, since `EvalFile` is for the game in play.
pub fn choose_game(setup: &mut Setup, protocol: Option<Protocol>) -> Result<(), String> {
    let Some((protocol, games)) = protocol.and_then(|it| Some((it.name(), it.only_games()?)))
    else {
        return Ok(());
    };
    setup.take_game()?;
    if !setup.is_game_named {
        setup.start = setup.games.find(games[0])?.start();
    } else if !games.contains(&setup.game().name) {
        let (games, named) = (games.join(" and "), setup.game().name);
        return Err(format!("--protocol {protocol} plays only {games}, not {named}"));
    }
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
        let is_game_named = setup.is_game_named || board.game() != setup.game();
        let input = io::Cursor::new(already_read).chain(io::stdin());
        protocol::serve(engine, (board, is_game_named), protocol, input)?;
    }
    Ok(ExitCode::SUCCESS)
}
