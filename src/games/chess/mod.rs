//! Chess and Chess960.

mod eval;
mod fen;
mod notation;
mod rules;
mod san;
mod search;

pub use rules::Position;
pub use search::ChessSearcher;
