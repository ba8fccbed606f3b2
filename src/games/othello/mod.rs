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

use super::{Editor, Lore, Profile, RecordFormat, Yardstick, grid};

pub const PROFILE: Profile<OthelloSearcher> = {
    let mut profile = Profile::PLAIN;
    profile.facts.aliases = &["reversi"];
    profile.facts.margin_unit = "discs";
    profile.facts.record_format = RecordFormat::Ggf;
    profile.facts.record_names = &["Othello", "Reversi"];
    profile.facts.bench.depth = 16;
    profile.facts.tunables = search::parameters::ALL;
    profile.facts.lore = LORE;
    profile.facts.editor = Some(Editor {
        sample: "---------------------------OX------XO--------------------------- X",
        compose: grid::compose,
    });
    profile.facts.book = include_bytes!("../../../books/othello.book");
    profile
};

const LORE: Lore = Lore {
    yardstick: Yardstick::Margin { thresholds: [4.0, 8.0, 12.0] },
    prizes: ("corner", &["a1", "h1", "a8", "h8"]),
    values_mobility: true,
    counts_pieces: true,
    solved_empties: Some(20),
    openings: include_str!("openings.txt"),
    ..Lore::PLAIN
};
