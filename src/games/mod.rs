//! The games. None of them imports another.

pub mod checkers;
pub mod chess;
pub mod go;
mod grid;
mod lore;
pub mod othello;
mod profile;
mod tablebase_maker;
pub mod tictactoe;
pub mod tree;

pub use lore::{Lore, PieceKind, Yardstick};
pub use profile::{Editor, Facts, Profile, RecordFormat};
pub use tablebase_maker::{Census, TablebaseMaker, TablebaseNews};
