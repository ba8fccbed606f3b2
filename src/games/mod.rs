//! The games. None of them imports another.

pub mod checkers;
pub mod chess;
mod grid;
pub mod othello;
pub mod tictactoe;
pub mod tree;
