//! Correction history: how far searches have found the evaluation off in similar positions.

use bytemuck::Zeroable;

use super::history::{HistoryEntry, PieceTo, Recent};
use super::parameters;
use crate::game::{Game, Score, mix};
use crate::games::chess::eval;
use crate::games::chess::rules::{BLACK, Position, Role, WHITE};

const INDEX_BITS: u32 = 13;

/// By side to move, and by the placing of the pawns, White's pieces or Black's pieces, or by the
/// last two moves.
#[derive(Zeroable)]
pub struct Correction([[[HistoryEntry; 1 << INDEX_BITS]; 4]; 2]);

impl Correction {
    #[inline(always)]
    pub fn apply(&self, position: &Position, recent: Recent, raw_eval: i32) -> Score {
        // The fine steps of a mating technique would drown in the corrections and the fading.
        if eval::endings::is_elementary(position) {
            return Score(raw_eval);
        }
        let tables = &self.0[position.side_to_move().index()];
        let [pawns, white, black, moves] = indices(position, recent);
        let sum = tables[0][pawns].get()
            + tables[1][white].get()
            + tables[2][black].get()
            + tables[3][moves].get();
        eval::faded(
            raw_eval + sum * parameters::correction_weight() / HistoryEntry::LIMIT,
            position,
        )
    }

    /// Learns that a search of `depth` found the corrected evaluation too low by `error`.
    #[inline(always)]
    pub fn learn(&mut self, position: &Position, recent: Recent, depth: i32, error: i32) {
        let bonus = (3 * error * depth).clamp(-HistoryEntry::LIMIT / 4, HistoryEntry::LIMIT / 4);
        let tables = &mut self.0[position.side_to_move().index()];
        for (table, index) in tables.iter_mut().zip(indices(position, recent)) {
            table[index].add(bonus);
        }
    }
}

#[inline(always)]
fn indices(position: &Position, [last, own]: Recent) -> [usize; 4] {
    let (pawns, white, black) =
        (position.role(Role::Pawn), position.side(WHITE), position.side(BLACK));
    let index = |bits: u64| (scatter(bits) >> (64 - INDEX_BITS)) as usize;
    let structure = (pawns & white).0.wrapping_mul(3).wrapping_add((pawns & black).0);
    let moves = (last.index() * PieceTo::COUNT + own.index()) as u64;
    [index(structure), index((white & !pawns).0), index((black & !pawns).0), index(moves)]
}

/// Makes the high bits depend on all of `bits`, with one multiplication.
#[inline(always)]
fn scatter(bits: u64) -> u64 {
    (bits ^ bits >> 29).wrapping_mul(const { mix(1) | 1 })
}
