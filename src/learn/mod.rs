//! Learning an evaluation from the engine's own games.

pub mod games_file;
pub mod selfplay;
