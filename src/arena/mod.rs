//! Matches between engine processes, in any game.

mod adjudication;
mod chart;
mod clock;
mod director;
mod entrant;
mod folder;
pub mod fuzz;
mod gtp;
mod journal;
mod keys;
mod nboard;
mod openings;
mod options;
mod pipe;
mod player;
mod process;
mod referee;
mod report;
mod schedule;
mod settings;
mod sprt;
mod standing;
mod statistics;
mod uci;
mod worker;

pub use adjudication::{Adjudication, DrawRule, ResignRule};
pub use director::{Match, News};
pub use entrant::{Entrant, make_names_distinct};
pub use keys::Key;
pub use openings::{Book, Openings, Part};
pub use report::Report;
pub use settings::Settings;
pub use sprt::{Decision, Sprt};
pub use statistics::Pentanomial;

/// Why a match cannot begin or go on.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);
