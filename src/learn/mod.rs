//! Learning an evaluation from the engine's own games.

pub mod checkpoint;
pub mod chess;
pub mod dataset;
pub mod games_file;
mod interior;
mod model;
mod optimiser;
pub mod othello_model;
pub mod probcut;
pub mod selfplay;
pub mod trainer;

pub use model::Model;
