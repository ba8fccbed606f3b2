//! Who plays whom from which opening, and how each game is run.

pub mod adjudication;
pub mod director;
pub mod openings;
pub mod referee;
pub mod schedule;
pub mod settings;
mod worker;
