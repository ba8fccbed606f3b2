//! Othello, also called Reversi.

mod discs;
mod eval;
mod notation;
mod position;
mod search;

pub use discs::Discs;
pub use eval::{OthelloWeights, patterns, spread, weights};
pub use position::{DISC, Move, Othello};
pub use search::OthelloSearcher;

use super::{Profile, RecordFormat};

pub const PROFILE: Profile<OthelloSearcher> = {
    let mut profile = Profile::PLAIN;
    profile.facts.aliases = &["reversi"];
    profile.facts.record_format = RecordFormat::Ggf;
    profile.facts.record_names = &["Othello", "Reversi"];
    profile.facts.bench.depth = 16;
    profile.facts.tunables = search::parameters::ALL;
    profile
};
