//! What searches can tell a person about a position or a game, as data. Nothing here prints.

mod advice;
mod assessment;
mod judgement;
mod outline;
mod reasons;
pub mod review;
mod runner;
pub mod wording;
mod workers;

pub use advice::{Comparison, compare_moves, hint, threat};
pub use assessment::Assessment;
pub use judgement::{Judgement, Verdict};
pub use outline::{Branch, outline};
pub use reasons::Reason;
pub use runner::{Halt, Runner};
pub use workers::Workers;
