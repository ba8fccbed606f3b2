//! Othello, also called Reversi.

mod discs;
mod evaluate;
mod notation;
mod position;

pub use position::Othello;
