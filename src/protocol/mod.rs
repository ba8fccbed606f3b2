//! The daemon: lines in, lines out. `protocol.md` is its reference.

mod dialect;
mod gtp;
mod input;
mod nboard;
mod output;
mod terminal;
pub mod uci;

use std::io::{self, Read};

use crossbeam_channel::Receiver;
pub use dialect::Protocol;

use self::input::InputLine;
use self::output::Output;
use crate::engine::{Engine, GameKind};
use crate::game::Game;
use crate::games::othello::Othello;

/// How the command line starts the daemon.
pub struct Launch {
    pub games: Vec<GameKind>,
    pub game: GameKind,
    /// Without one, the client's lines decide.
    pub protocol: Option<Protocol>,
    /// Names and values, as for `setoption`.
    pub options: Vec<(String, String)>,
}

/// What a protocol that takes over from UCI starts with.
struct Client {
    engine: Engine,
    output: Output,
    /// The line that opened the protocol, which is still to be answered.
    opening: Option<InputLine>,
    lines: Receiver<InputLine>,
}

/// Serves stdin and stdout until `quit` or the end of input.
pub fn serve(Launch { games, game, protocol, options }: Launch) -> io::Result<()> {
    let dialect = if let Some(Protocol::Uci(dialect)) = protocol { Some(dialect) } else { None };
    let successor = protocol.filter(|_| dialect.is_none());
    let engine = Engine::new(game)?;
    let mut session =
        uci::Session::new(engine, games, dialect, Output::new(Box::new(io::stdout())));
    let choose_othello = |session: &mut uci::Session| {
        session.set_option("Game", Othello::NAME).map_err(io::Error::other)
    };
    if successor.is_some() {
        choose_othello(&mut session)?;
    }
    for (name, value) in &options {
        session.set_option(name, value).map_err(io::Error::other)?;
    }
    let mut already_read = String::new();
    if protocol.is_none() && terminal::is_attached() {
        let Some(from_handshake) = terminal::converse(&mut session.handler)? else { return Ok(()) };
        already_read = from_handshake;
    }
    let lines = input::read_in_background(io::Cursor::new(already_read).chain(io::stdin()))?;
    let (successor, opening) = match successor {
        Some(successor) => (successor, None),
        None => match session.run(&lines)? {
            Some((successor, line)) => (successor, Some(line)),
            None => return Ok(()),
        },
    };
    choose_othello(&mut session)?;
    let (engine, output) = session.into_parts();
    let client = Client { engine, output, opening, lines };
    if successor == Protocol::Gtp { gtp::serve(client) } else { nboard::serve(client) }
}
