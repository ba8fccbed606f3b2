//! Which protocol a client speaks.

use super::{gtp, nboard};
use crate::game::Game;
use crate::games::go::Go;
use crate::games::othello::Othello;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    Uci,
    Ugi,
    NBoard,
    Gtp,
}

impl Protocol {
    pub const ALL: [Self; 4] = [Self::Uci, Self::Ugi, Self::Gtp, Self::NBoard];

    pub fn name(self) -> &'static str {
        match self {
            Self::Uci => "uci",
            Self::Ugi => "ugi",
            Self::NBoard => "nboard",
            Self::Gtp => "gtp",
        }
    }

    /// The games of one that does not serve all, with the usual one first.
    pub fn only_games(self) -> Option<&'static [&'static str]> {
        match self {
            Self::Uci | Self::Ugi => None,
            Self::NBoard => Some(&[Othello::NAME]),
            Self::Gtp => Some(&[Othello::NAME, Go::NAME]),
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
