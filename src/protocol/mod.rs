//! The daemon: lines in, lines out. `protocol.md` is its reference.

mod dialect;
mod gtp;
mod input;
mod nboard;
mod output;
pub mod uci;

use std::io::{self, Read};

use crossbeam_channel::Receiver;
pub use dialect::Protocol;

use self::input::InputLine;
use self::output::Output;
use crate::engine::{Board, Engine};

/// What each protocol starts with.
struct Client {
    engine: Engine,
    board: Board,
    output: Output,
    lines: Receiver<InputLine>,
}

/// Serves `input` and stdout until `quit` or the end of input. Without a `fixed` protocol, the
/// client's lines decide.
pub fn serve(
    engine: Engine,
    (board, is_game_named): (Board, bool),
    fixed: Option<Protocol>,
    input: impl Read + Send + 'static,
) -> io::Result<()> {
    let (output, lines) = (Output::new(Box::new(io::stdout())), input::read_in_background(input)?);
    let mut client = Client { engine, board, output, lines };
    let (protocol, opening) = match fixed {
        Some(fixed @ (Protocol::NBoard | Protocol::Gtp)) => (fixed, None),
        _ => match uci::serve(&mut client, fixed)? {
            Some((opened, line)) => (opened, Some(line)),
            None => return Ok(()),
        },
    };
    // These know their own games, whatever `Game` has been set to.
    let (games, present) = (protocol.only_games().unwrap_or_default(), client.board.game().name);
    let is_served = games.contains(&present);
    let game = client.engine.games.find(if is_served { present } else { games[0] });
    client.board = client.engine.games.start(game.map_err(io::Error::other)?);
    client.engine.prepare_for(client.board.game());
    if protocol == Protocol::Gtp {
        gtp::serve(client, opening, is_game_named && is_served)
    } else {
        nboard::serve(client, opening)
    }
}
