//! Go, on boards from 2x2 to 19x19.

pub mod eval;
pub mod handicap;
pub mod notation;
pub mod rules;
mod search;
mod solver;
mod starts;
mod status;

pub use rules::Go;
pub use search::GoSearcher;
pub use status::Status;

use super::{Editor, Lore, PieceKind, Profile, RecordFormat, Yardstick};

pub const PROFILE: Profile<GoSearcher> = {
    let mut profile = Profile::PLAIN;
    profile.facts.aliases = &["baduk", "weiqi"];
    profile.facts.record_format = RecordFormat::Sgf;
    profile.facts.record_names = &["Go"];
    profile.facts.bench.depth = 16;
    profile.facts.tunables = search::parameters::ALL;
    profile.levels = search::LEVELS;
    profile.varied_start = Some(starts::varied_start);
    profile.facts.lore = LORE;
    profile.facts.editor = Some(Editor { sample: "X-/-O X", compose: notation::compose });
    profile
};

const LORE: Lore = Lore {
    yardstick: Yardstick::Margin { thresholds: [3.0, 6.0, 10.0] },
    pieces: &[PieceKind::new(['X', 'O'], ["stone", "a stone", "stones"], 100)],
    review_time: std::time::Duration::from_millis(150),
    ..Lore::PLAIN
};
