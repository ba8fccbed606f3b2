//! What searches can tell a person about a position or a game, as data. Nothing here prints.

mod advice;
mod assessment;
mod bookmaker;
mod judgement;
mod openings;
mod outline;
mod reasons;
pub mod review;
mod runner;
pub mod wording;
mod workers;

pub use advice::{Comparison, compare_moves, hint, score_moves, threat};
pub use assessment::Assessment;
pub use bookmaker::{Bookmaker, Import};
pub use judgement::{Judgement, Verdict};
pub use openings::opening_of;
pub use outline::{Branch, outline};
pub use reasons::Reason;
pub use runner::{Halt, Runner};
pub use workers::Workers;
