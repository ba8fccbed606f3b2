//! Who plays whom from which opening, and how each game is run.

pub mod adjudication;
pub mod director;
pub mod openings;
pub mod plan;
pub mod recording;
pub mod referee;
pub mod schedule;
pub mod venue;
pub mod worker;
