//! Matches, tournaments and tuning between engine processes, in any game.

mod clock;
mod engines;
pub mod fuzz;
mod keys;
mod statistics;
mod storage;
mod tournament;
pub mod tuning;

pub use engines::entrant::{Entrant, OptionSetting, make_names_distinct};
pub use keys::{Key, unknown as unknown_key};
pub use statistics::crosstable::crosstable;
pub use statistics::pentanomial::Pentanomial;
pub use statistics::report::Report;
pub use statistics::sprt::{Decision, Sprt};
pub use storage::archive::Archive;
pub use storage::journal::Invocation;
pub use tournament::adjudication::{
    Adjudication, DrawRule, ResignRule, TablebaseRule, TablebaseScope,
};
pub use tournament::director::Match;
pub use tournament::openings::{BookOrder, OpeningSuite, Openings, Part};
pub use tournament::plan::Plan;
pub use tournament::recording::Export;
pub use tournament::schedule::Format;
pub use tournament::venue::{News, Venue};
pub use tournament::worker::Played;

/// Why a match cannot begin or go on.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);
