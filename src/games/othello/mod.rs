//! Othello, also called Reversi.

mod discs;
mod eval;
mod notation;
mod position;
mod search;

pub use discs::Discs;
pub use eval::{OthelloWeights, patterns, spread, weights};
pub use position::{DISC, Othello};
pub use search::OthelloSearcher;
