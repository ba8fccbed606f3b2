//! The games. None of them imports another.

mod grid;
pub mod othello;
pub mod tictactoe;
