//! Checkers (English draughts).

mod eval;
mod notation;
mod rules;
#[cfg(test)]
mod tests;

pub use rules::Checkers;
