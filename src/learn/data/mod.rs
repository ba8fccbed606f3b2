//! From files of games to a shuffled stream of positions with targets.

pub mod dataset;
pub mod games_file;
pub mod import;
mod move_code;
pub mod samples;
mod stream;

pub use move_code::MoveCode;
