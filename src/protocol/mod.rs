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

/// What NBoard or GTP starts with.
struct Client {
    engine: Engine,
    output: Output,
    /// The line that opened the protocol, which is still to be answered.
    opening: Option<InputLine>,
    lines: Receiver<InputLine>,
}

/// Serves stdin and stdout until `quit` or the end of input.
pub fn serve(Launch { games, game, protocol, options }: Launch) -> io::Result<()> {
    let othello = GameKind::find(&games, Othello::NAME).map_err(io::Error::other)?;
    let (game, dialect) = match protocol {
        None => (game, None),
        Some(Protocol::Uci(dialect)) => (game, Some(dialect)),
        // Before the options, since `EvalFile` is for the game in play.
        Some(Protocol::NBoard | Protocol::Gtp) => (othello, None),
    };
    let output = Output::new(Box::new(io::stdout()));
    let mut session = uci::Session::new(Engine::new(game)?, games, dialect, output);
    for (name, value) in &options {
        session.set_option(name, value).map_err(io::Error::other)?;
    }
    let mut already_read = String::new();
    if protocol.is_none() && terminal::is_attached() {
        let Some(from_handshake) = terminal::converse(&mut session.handler)? else { return Ok(()) };
        already_read = from_handshake;
    }
    let lines = input::read_in_background(io::Cursor::new(already_read).chain(io::stdin()))?;
    match protocol {
        Some(fixed @ (Protocol::NBoard | Protocol::Gtp)) => hand_over(session, fixed, None, lines),
        None | Some(Protocol::Uci(_)) => match session.run(&lines)? {
            Some((opened, line)) => hand_over(session, opened, Some(line), lines),
            None => Ok(()),
        },
    }
}

/// Goes on in NBoard or GTP, which know only Othello, whatever `Game` has been set to.
fn hand_over(
    mut session: uci::Session,
    protocol: Protocol,
    opening: Option<InputLine>,
    lines: Receiver<InputLine>,
) -> io::Result<()> {
    session.handler.select_game(Othello::NAME).map_err(io::Error::other)?;
    let (engine, output) = session.into_parts();
    let client = Client { engine, output, opening, lines };
    if protocol == Protocol::Gtp { gtp::serve(client) } else { nboard::serve(client) }
}
