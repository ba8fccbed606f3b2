//! The daemon: lines in, lines out. `protocol.md` is its reference.

mod dialect;
mod gtp;
mod input;
mod nboard;
mod output;
mod terminal;
pub mod uci;

use std::io::{self, Read, Write};

use crossbeam_channel::Receiver;
pub use dialect::Protocol;

use self::input::InputLine;
use self::output::Output;
use self::uci::{Change, Dialect, Fault, Handler};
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
        Some(Protocol::Uci) => (game, Some(Dialect::Uci)),
        Some(Protocol::Ugi) => (game, Some(Dialect::Ugi)),
        // Before the options, since `EvalFile` is for the game in play.
        Some(Protocol::NBoard | Protocol::Gtp) => (othello, None),
    };
    let output = Output::new(Box::new(io::stdout()));
    let mut handler = Handler::new(Engine::new(game)?, games, dialect, output);
    for (name, value) in options {
        // On stderr, since the protocol is not yet known.
        for fault in handler.apply(Change::SetOption { name, value }) {
            match fault {
                Fault::Warning(warning) => _ = writeln!(io::stderr(), "warning: {warning}"),
                Fault::Error(error) => return Err(io::Error::other(error)),
            }
        }
    }
    let mut already_read = String::new();
    if protocol.is_none() && terminal::is_attached() {
        let Some(from_handshake) = terminal::converse(&mut handler)? else { return Ok(()) };
        already_read = from_handshake;
    }
    let lines = input::read_in_background(io::Cursor::new(already_read).chain(io::stdin()))?;
    match protocol {
        Some(fixed @ (Protocol::NBoard | Protocol::Gtp)) => hand_over(handler, fixed, None, lines),
        _ => match uci::Session::new(&mut handler).run(&lines)? {
            Some((opened, line)) => hand_over(handler, opened, Some(line), lines),
            None => Ok(()),
        },
    }
}

/// Goes on in NBoard or GTP, which know only Othello, whatever `Game` has been set to.
fn hand_over(
    mut handler: Handler,
    protocol: Protocol,
    opening: Option<InputLine>,
    lines: Receiver<InputLine>,
) -> io::Result<()> {
    handler.select_game(Othello::NAME).map_err(io::Error::other)?;
    let client = Client { engine: handler.engine, output: handler.output, opening, lines };
    if protocol == Protocol::Gtp { gtp::serve(client) } else { nboard::serve(client) }
}
