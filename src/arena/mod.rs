//! Matches between engine processes, in any game.

mod clock;
mod engines;
pub mod fuzz;
mod keys;
mod statistics;
mod storage;
mod tournament;

pub use engines::entrant::{Entrant, OptionSetting, make_names_distinct};
pub use keys::Key;
pub use statistics::pentanomial::Pentanomial;
pub use statistics::report::Report;
pub use statistics::sprt::{Decision, Sprt};
pub use tournament::adjudication::{Adjudication, DrawRule, ResignRule};
pub use tournament::director::{Match, News};
pub use tournament::openings::{Book, Openings, Part};
pub use tournament::plan::Plan;

/// Why a match cannot begin or go on.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);
