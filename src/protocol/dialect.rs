//! Which protocol a client speaks.

use super::uci::Dialect;
use super::{gtp, nboard};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Uci(Dialect),
    NBoard,
    Gtp,
}

impl Protocol {
    pub const ALL: [Self; 4] =
        [Self::Uci(Dialect::Uci), Self::Uci(Dialect::Ugi), Self::NBoard, Self::Gtp];

    pub fn name(self) -> &'static str {
        match self {
            Self::Uci(dialect) => dialect.name(),
            Self::NBoard => "nboard",
            Self::Gtp => "gtp",
        }
    }

    /// The protocol other than UCI and UGI that `line` opens. GTP has no handshake, so only a
    /// client's first line can tell it.
    pub fn opened_by(line: &str, is_first: bool) -> Option<Self> {
        if nboard::is_handshake(line) {
            Some(Self::NBoard)
        } else {
            (is_first && gtp::is_distinctive(line)).then_some(Self::Gtp)
        }
    }
}
