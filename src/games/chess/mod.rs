//! Chess and Chess960.

mod eval;
mod fen;
mod notation;
mod rules;
mod san;
mod search;
mod syzygy;

pub use eval::{ChessWeights, activity, inputs, network};
pub use rules::Position;
pub use search::ChessSearcher;
