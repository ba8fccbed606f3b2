//! The daemon: lines in, lines out. `protocol.md` is its reference.

mod input;
mod output;
mod uci;

use std::io;

pub use uci::Dialect;

use crate::engine::{Engine, GameKind};

/// Serves stdin and stdout until `quit` or the end of input. A dialect given here is fixed.
pub fn serve(games: Vec<GameKind>, game: GameKind, dialect: Option<Dialect>) -> io::Result<()> {
    let lines = input::read_in_background(io::stdin())?;
    let output = output::Output::new(Box::new(io::stdout()));
    uci::Session::new(Engine::new(game)?, games, dialect, output).run(lines)
}
