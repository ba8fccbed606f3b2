//! The games. None of them imports another.

mod grid;
pub mod tictactoe;
