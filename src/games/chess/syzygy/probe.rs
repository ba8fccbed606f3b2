//! From what the tables store to the value of a position.
//!
//! To compress better, a table holds anything at all where the best move is a capture, or for
//! distances a pawn's move, and it knows no en passant. So those moves are always searched first.

use super::material::Material;
use super::table::{Metric, Table};
use super::{Syzygy, Wdl};
use crate::game::Game;
use crate::games::chess::rules::{Move, Position, Role};

impl Syzygy {
    pub(super) fn table(&self, position: &Position, metric: Metric) -> Option<&Table> {
        self.tables.get(&(Material::on_board(position).either_way(), metric))
    }

    /// `None` if a table that it needs is missing or damaged.
    pub(super) fn wdl(&self, position: &Position) -> Option<Wdl> {
        Some(self.resolve(position, |mv| position.victim(mv).is_some())?.0)
    }

    /// Plies to a zeroing move or mate with best play: negative when losing, 0 when drawn, and
    /// beyond 100 when the 50-move rule steps in. It may be one too small, but never so that a
    /// result is lost by following it.
    pub(super) fn dtz(&self, position: &Position) -> Option<i32> {
        let zeroes = |mv| position.victim(mv).is_some() || position.mover(mv).role == Role::Pawn;
        let (wdl, is_by_zeroing) = self.resolve(position, zeroes)?;
        let (least, sign) = (wdl.dtz_of_zeroing(), wdl.dtz_of_zeroing().signum());
        if wdl == Wdl::Draw || is_by_zeroing {
            return Some(least);
        }
        let table = self.table(position, Metric::Dtz)?;
        if table.stores_dtz_of(position)? {
            return Some(least + sign * table.quiet_plies(position, wdl)?);
        }
        // Then it stores the positions after the moves.
        let mut best = None;
        for mv in position.legal_moves() {
            let child = position.play(mv);
            if !zeroes(mv) && !table.stores_dtz_of(&child)? {
                return None;
            }
            let dtz = self.dtz_by_move_to(&child)?;
            // The winner hurries and the loser delays.
            if dtz.signum() == sign && best.is_none_or(|best| dtz < best) {
                best = Some(dtz);
            }
        }
        best
    }

    /// The DTZ for the side that has just moved, had that been its only move.
    pub(super) fn dtz_by_move_to(&self, child: &Position) -> Option<i32> {
        if child.reversible_plies() == 0 || child.count_moves() == 0 {
            return Some((-self.wdl(child)?).dtz_of_zeroing());
        }
        let dtz = -self.dtz(child)?;
        Some(dtz + dtz.signum())
    }

    /// The value, and whether it rests on one of the searched moves or on having no other.
    fn resolve(
        &self,
        position: &Position,
        is_searched: impl Fn(Move) -> bool,
    ) -> Option<(Wdl, bool)> {
        let moves = position.legal_moves();
        if position.occupied().len() == 2 || (moves.is_empty() && !position.in_check()) {
            return Some((Wdl::Draw, true));
        }
        let mut best = Wdl::Loss;
        for &mv in moves.iter().filter(|&&mv| is_searched(mv)) {
            best = best.max(-self.wdl(&position.play(mv))?);
            if best == Wdl::Win {
                return Some((best, true));
            }
        }
        if moves.iter().all(|&mv| is_searched(mv)) {
            return Some((best, true));
        }
        let stored = self.table(position, Metric::Wdl)?.wdl(position)?;
        Some((best.max(stored), best >= stored && best > Wdl::Draw))
    }
}
