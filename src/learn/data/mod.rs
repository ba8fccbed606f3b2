//! From files of games to a shuffled stream of positions with targets.

pub mod dataset;
pub mod games_file;
pub mod import;
pub mod samples;
mod stream;
