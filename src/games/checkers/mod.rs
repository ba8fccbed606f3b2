//! Checkers (English draughts).

mod eval;
mod notation;
mod rules;
#[cfg(test)]
mod tests;

pub use rules::Checkers;

use super::{Profile, RecordFormat};
use crate::search::Negamax;

pub const PROFILE: Profile<Negamax<Checkers>> = {
    let mut profile = Profile::PLAIN;
    profile.facts.numbers_moves = true;
    profile.facts.record_format = RecordFormat::Pdn;
    profile.facts.record_names = &["21", "checkers", "English", "American"];
    profile
};
