//! Chess and Chess960.

mod eval;
mod fen;
mod notation;
mod rules;
mod san;
mod search;
pub mod syzygy;

#[cfg(test)]
pub use eval::endings;
pub use eval::{ChessWeights, activity, inputs, network};
pub use rules::{Move, Position};
pub use search::ChessSearcher;

use super::{Editor, Lore, PieceKind, Profile, Yardstick};
use crate::search::Bench;

pub const PROFILE: Profile<ChessSearcher> = {
    let mut profile = Profile::PLAIN;
    profile.facts.numbers_moves = true;
    profile.facts.has_halfmove_clock = true;
    profile.facts.record_names = &["", "chess", "standard", "normal", "From Position"];
    profile.facts.variant =
        Some((rules::CHESS960, &["Chess960", "Fischerandom", "Fischer Random", "FRC", "DFRC"]));
    profile.facts.variant_start = Some(rules::starts::chess960);
    profile.facts.bench = Bench { depth: 13, positions: include_str!("search/bench.fen") };
    profile.facts.tunables = search::parameters::ALL;
    profile.facts.tablebase_option = Some("SyzygyPath");
    profile.levels = search::weakness::LADDER;
    profile.open_tablebases = Some(syzygy::open);
    profile.varied_start = Some(rules::starts::random);
    profile.facts.lore = LORE;
    profile.facts.editor =
        Some(Editor { sample: "8/kqrbnp2/8/8/8/8/KQRBNP2/8 w", compose: notation::compose });
    profile.facts.book = include_bytes!("../../../books/chess.book");
    profile
};

const LORE: Lore = Lore {
    yardstick: Yardstick::Chances { width: 220.0 },
    pieces: &[
        PieceKind::new(['P', 'p'], ["pawn", "a pawn", "pawns"], 100),
        PieceKind::new(['N', 'n'], ["knight", "a knight", "knights"], 300),
        PieceKind::new(['B', 'b'], ["bishop", "a bishop", "bishops"], 300),
        PieceKind::new(['R', 'r'], ["rook", "a rook", "rooks"], 500),
        PieceKind::new(['Q', 'q'], ["queen", "the queen", "queens"], 900),
    ],
    ends_by_mate: true,
    openings: include_str!("openings.txt"),
    ..Lore::PLAIN
};
