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

use super::{Lore, Profile, RecordFormat, Yardstick};

pub const PROFILE: Profile<OthelloSearcher> = {
    let mut profile = Profile::PLAIN;
    profile.facts.aliases = &["reversi"];
    profile.facts.record_format = RecordFormat::Ggf;
    profile.facts.record_names = &["Othello", "Reversi"];
    profile.facts.bench.depth = 16;
    profile.facts.tunables = search::parameters::ALL;
    profile.facts.lore = LORE;
    profile
};

const LORE: Lore = Lore {
    yardstick: Yardstick::Margin { thresholds: [4.0, 8.0, 12.0] },
    prizes: ("corner", &["a1", "h1", "a8", "h8"]),
    values_mobility: true,
    solved_empties: Some(20),
    ..Lore::PLAIN
};
