//! Learning an evaluation from the engine's own games.

pub mod chances;
pub mod checkpoint;
pub mod chess;
pub mod data;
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

pub use model::{Model, Recipe, Size, Start};
