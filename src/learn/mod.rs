//! Learning an evaluation from the engine's own games.

pub mod chances;
pub mod checkpoint;
pub mod chess;
pub mod data;
pub mod go;
mod interior;
mod model;
pub mod opening;
mod optimiser;
pub mod othello;
pub mod probcut;
pub mod run;
pub mod selfplay;
pub mod sparse;
pub mod trainer;

pub use model::{Cadence, Model, Recipe, Size, Start};
