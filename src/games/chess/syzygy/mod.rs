//! Syzygy tablebases: the value of every position with up to seven pieces.
//!
//! The usual probing libraries trust their files and keep global state. This reader checks every
//! offset, so a damaged table can at worst give no answer or a wrong one.

mod bytes;
mod compressed;
mod folders;
mod index;
mod material;
mod probe;
mod root;
mod table;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::ops::Neg;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use self::material::Material;
use self::table::Table;
use super::rules::{Move, Position};
use crate::game::GameHistory;
use crate::search::{Ratings, Tablebases};

pub use self::folders::open;
pub use self::table::Metric;

const MOST_PIECES: usize = 7;

/// The value for the side to move, just after a capture or a pawn's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Wdl {
    Loss,
    /// A loss that the 50-move rule makes a draw.
    BlessedLoss,
    Draw,
    /// A win that the 50-move rule makes a draw.
    CursedWin,
    Win,
}

impl Wdl {
    const ALL: [Self; 5] = [Self::Loss, Self::BlessedLoss, Self::Draw, Self::CursedWin, Self::Win];

    fn result(self) -> Ordering {
        match self {
            Self::Win => Ordering::Greater,
            Self::Loss => Ordering::Less,
            _ => Ordering::Equal,
        }
    }

    /// The DTZ of a position of this value whose best move resets the 50-move count.
    fn dtz_of_zeroing(self) -> i32 {
        [-1, -101, 0, 101, 1][self as usize]
    }
}

impl Neg for Wdl {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ALL[4 - self as usize]
    }
}

#[derive(Default)]
struct Syzygy {
    tables: FxHashMap<(Material, Metric), Table>,
    most_pieces: usize,
    /// How far `SyzygyProbeLimit` is below [`MOST_PIECES`].
    pieces_withheld: AtomicUsize,
}

impl Syzygy {
    fn may_cover(&self, position: &Position) -> bool {
        let most = self.most_pieces.min(MOST_PIECES - self.pieces_withheld.load(Relaxed));
        position.occupied().len() <= most && !position.has_castling_rights()
    }

    fn covered_wdl(&self, position: &Position) -> Option<Wdl> {
        if self.may_cover(position) { self.wdl(position) } else { None }
    }
}

impl Tablebases<Position> for Syzygy {
    fn value(&self, position: &Position) -> Option<Ordering> {
        self.covered_wdl(position).map(Wdl::result)
    }

    fn value_without_move_rule(&self, position: &Position) -> Option<Ordering> {
        self.covered_wdl(position).map(|wdl| wdl.cmp(&Wdl::Draw))
    }

    fn limit_pieces(&self, most: usize) {
        self.pieces_withheld.store(MOST_PIECES.saturating_sub(most), Relaxed);
    }

    fn rate(&self, history: &GameHistory<Position>, moves: &[Move]) -> Option<Ratings<Move>> {
        if !self.may_cover(history.position()) {
            return None;
        }
        self.rate_by_dtz(history, moves).or_else(|| self.rate_by_wdl(history, moves))
    }

    fn describe(&self, position: &Position) -> Option<String> {
        let wdl = self.covered_wdl(position)?;
        let value = ["loss", "blessed loss", "draw", "cursed win", "win"][wdl as usize];
        let distance = self.dtz(position).map(|dtz| format!(", DTZ {dtz}"));
        Some(format!("{value}{}", distance.unwrap_or_default()))
    }
}
