//! UCI, and UGI, which is UCI with neutral names.

mod command;
mod go;
mod handler;
mod options;
mod parse;
mod reply;
mod session;

pub use command::{Change, Command, Fault, Parsed, Question};
pub use go::Go;
pub use handler::{Handler, respond};
pub use options::option_choices;
pub use parse::{command_hint, command_names, go_parameter_names, parse};
pub use session::Session;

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
