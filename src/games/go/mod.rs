//! Go, on boards from 2x2 to 19x19.

pub mod eval;
pub mod handicap;
pub mod notation;
pub mod rules;
mod search;
mod solver;
mod status;

use fastrand::Rng;
pub use rules::Go;
pub use search::GoSearcher;
pub use status::Status;

use self::rules::{BLACK, Board};
use super::{Profile, RecordFormat};

pub const PROFILE: Profile<GoSearcher> = {
    let mut profile = Profile::PLAIN;
    profile.facts.aliases = &["baduk", "weiqi"];
    profile.facts.margin_unit = "points";
    profile.facts.record_format = RecordFormat::Sgf;
    profile.facts.record_names = &["Go"];
    profile.facts.bench.depth = 20;
    profile.facts.tunables = search::parameters::ALL;
    profile.levels = search::LEVELS;
    profile.varied_start = Some(varied_start);
    profile
};

/// Mostly 9x9. A game on 19x19 costs as much as twenty of those.
fn varied_start(random: &mut Rng) -> Go {
    let size = match random.u32(..400) {
        0 => 19,
        1..=8 => 13,
        9..=48 => random.u8(4..=8).into(),
        _ => 9,
    };
    Go::new(Board::empty(size), BLACK)
}
