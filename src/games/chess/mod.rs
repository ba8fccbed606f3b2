//! Chess and Chess960.

mod eval;
mod fen;
mod notation;
mod rules;
mod san;
mod search;
mod syzygy;

#[cfg(test)]
pub use eval::endings;
pub use eval::{ChessWeights, activity, inputs, network};
pub use rules::Position;
pub use search::ChessSearcher;
