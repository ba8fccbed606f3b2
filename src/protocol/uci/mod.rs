//! UCI, and UGI, which is UCI with neutral names.

mod command;
mod go;
mod handler;
mod parse;
mod reply;
mod scheduler;

use std::io;

pub use command::{Change, Command, Fault, Parsed, Question};
pub use go::Go;
pub use parse::{command_hint, command_names, go_parameter_names, parse};

use self::handler::Handler;
use self::scheduler::Scheduler;
use super::input::InputLine;
use super::{Client, Protocol};

/// Returns when the input is over, or with the line by which it opens another protocol.
pub(super) fn serve(
    Client { engine, board, output, lines }: &mut Client,
    fixed: Option<Protocol>,
) -> io::Result<Option<(Protocol, InputLine)>> {
    let dialect = if fixed == Some(Protocol::Ugi) { Dialect::Ugi } else { Dialect::Uci };
    let is_dialect_fixed = fixed.is_some();
    Scheduler::new(Handler { engine, board, output, dialect, is_dialect_fixed, has_position: true })
        .run(lines)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Uci,
    Ugi,
}

impl Dialect {
    pub fn name(self) -> &'static str {
        match self {
            Self::Uci => "uci",
            Self::Ugi => "ugi",
        }
    }
}
