//! The games. None of them imports another.

pub mod checkers;
mod grid;
pub mod othello;
pub mod tictactoe;
