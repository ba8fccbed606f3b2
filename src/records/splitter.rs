//! Tells a text's format, and takes its entries off one by one.

use super::entry::{Entry, Problem};
use super::{ggf, lines, pgn, sgf};
use crate::engine::Board;

#[derive(Clone, Copy)]
pub enum Splitter {
    Sgf { follows_fault: bool },
    Ggf,
    Pgn,
    Lines,
}

impl Splitter {
    pub fn new(text: &str, model: &Board) -> Self {
        if sgf::is_format_of(text, &model.game()) {
            Self::Sgf { follows_fault: false }
        } else if ggf::is_format_of(text) {
            Self::Ggf
        } else if pgn::is_format_of(text) {
            Self::Pgn
        } else {
            Self::Lines
        }
    }

    /// `rest` is left with the end of the text that is still to be read.
    pub fn next<'a>(
        &mut self,
        rest: &mut &'a str,
        model: &Board,
    ) -> Option<Result<Entry<'a>, Problem<'a>>> {
        let entry = match self {
            Self::Sgf { follows_fault } => sgf::next_entry(rest, follows_fault),
            Self::Ggf => ggf::next_entry(rest),
            Self::Pgn => pgn::next_entry(rest),
            Self::Lines => lines::next_entry(rest, model),
        };
        if entry.is_none() {
            *rest = "";
        }
        entry
    }

    pub fn entries<'a>(
        mut self,
        mut text: &'a str,
        model: Board,
    ) -> impl Iterator<Item = Result<Entry<'a>, Problem<'a>>> {
        std::iter::from_fn(move || self.next(&mut text, &model))
    }
}
