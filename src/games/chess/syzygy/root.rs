//! Which moves at the root keep the result, under the 50-move rule and without going in circles.

use super::{Syzygy, Wdl};
use crate::game::{Game, GameHistory};
use crate::games::chess::rules::{Move, Position};
use crate::search::{ProgressRule, Rating, Ratings, is_drawn_by_rule};

const FIFTY_MOVES: ProgressRule = ProgressRule { plies: 100, unhurried: 50 };

impl Syzygy {
    pub(super) fn rate_by_dtz(
        &self,
        history: &GameHistory<Position>,
        moves: &[Move],
    ) -> Option<Ratings<Move>> {
        Ratings::by_dtz(history, moves, FIFTY_MOVES, |child| self.dtz_by_move_to(child))
    }

    /// Without distances, it is left to the search to make progress.
    pub(super) fn rate_by_wdl(
        &self,
        history: &GameHistory<Position>,
        moves: &[Move],
    ) -> Option<Ratings<Move>> {
        let rate = |&mv: &Move| {
            let child = history.position().play(mv);
            let wdl = if is_drawn_by_rule(history, mv) { Wdl::Draw } else { -self.wdl(&child)? };
            Some(Rating { mv, result: wdl.result(), rank: wdl as i32 })
        };
        Some(Ratings::new(moves.iter().map(rate).collect::<Option<_>>()?, false))
    }
}
