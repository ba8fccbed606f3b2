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
pub use rules::{Move, Position};
pub use search::ChessSearcher;

use super::Profile;
use crate::search::Bench;

pub const PROFILE: Profile<ChessSearcher> = {
    let mut profile = Profile::PLAIN;
    profile.facts.numbers_moves = true;
    profile.facts.record_names = &["", "chess", "standard", "normal", "From Position"];
    profile.facts.variant =
        Some((rules::CHESS960, &["Chess960", "Fischerandom", "Fischer Random", "FRC", "DFRC"]));
    profile.facts.bench = Bench { depth: 13, positions: include_str!("search/bench.fen") };
    profile.facts.tunables = search::parameters::ALL;
    profile.facts.tablebase_option = Some("SyzygyPath");
    profile.levels = search::weakness::LADDER;
    profile.open_tablebases = Some(syzygy::open);
    profile.varied_start = Some(rules::starts::random);
    profile
};
