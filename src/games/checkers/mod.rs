//! Checkers (English draughts).

mod eval;
mod features;
mod notation;
mod rules;
pub mod tablebases;
#[cfg(test)]
mod tests;

pub use rules::Checkers;

use super::{Editor, Lore, PieceKind, Profile, RecordFormat, Yardstick};
use crate::search::{NEGAMAX_TUNABLES, Negamax};

pub const PROFILE: Profile<Negamax<Checkers>> = {
    let mut profile = Profile::PLAIN;
    profile.facts.numbers_moves = true;
    profile.facts.record_format = RecordFormat::Pdn;
    profile.facts.record_names = &["21", "checkers", "English", "American"];
    profile.facts.bench.depth = 20;
    profile.facts.tunables = NEGAMAX_TUNABLES;
    profile.facts.tablebase_option = Some("TablebasePath");
    profile.facts.tablebase_maker = Some(tablebases::MAKER);
    profile.open_tablebases = Some(tablebases::open);
    profile.built_in_tablebases = || Some(tablebases::built_in());
    profile.facts.lore = LORE;
    profile.facts.editor = Some(Editor { sample: "B:W21,K22:B1,K2", compose: notation::compose });
    profile.facts.book = include_bytes!("../../../books/checkers.book");
    profile
};

const LORE: Lore = Lore {
    yardstick: Yardstick::Chances { width: 100.0 },
    pieces: &[
        PieceKind::new(['b', 'w'], ["man", "a man", "men"], 100),
        PieceKind::new(['B', 'W'], ["king", "a king", "kings"], 130),
    ],
    promotion_verb: "crown",
    marks_only_moves: true,
    openings: include_str!("openings.txt"),
    ..Lore::PLAIN
};
