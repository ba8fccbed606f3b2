//! Which moves at the root keep the result, under the 50-move rule and without going in circles.

use std::cmp::Ordering;

use super::{Syzygy, Wdl};
use crate::game::{Game, GameHistory};
use crate::games::chess::rules::{Move, Position};
use crate::search::{Rating, Ratings};

const FIFTY_MOVES: i32 = 100;
/// Moves that zero the count before it comes to this are all alike, and the search chooses. That
/// finds natural moves and short mates, where the least DTZ would give pieces away.
const UNHURRIED_PLIES: i32 = 50;
/// Above any count of plies.
const FAR: i32 = 1 << 20;

impl Syzygy {
    pub(super) fn rate_by_dtz(
        &self,
        history: &GameHistory<Position>,
        moves: &[Move],
    ) -> Option<Ratings<Move>> {
        let (root, keys) = (history.position(), history.repeatable_keys());
        let has_repeated =
            (0..keys.len()).any(|nth| keys[nth] == root.key() || keys[..nth].contains(&keys[nth]));
        let unhurried = if has_repeated { 0 } else { UNHURRIED_PLIES };
        let rate = |&mv: &Move| {
            let child = root.play(mv);
            let dtz = if is_drawn_by(history, mv) { 0 } else { self.dtz_by_move_to(&child)? };
            let is_final = child.reversible_plies() == 0 || child.count_moves() == 0;
            let count = dtz.abs() + if is_final { 0 } else { root.reversible_plies() as i32 };
            let result = if count > FIFTY_MOVES { Ordering::Equal } else { dtz.cmp(&0) };
            Some(Rating { mv, result, rank: dtz.signum() * (FAR - count.max(unhurried)) })
        };
        Some(Ratings::new(moves.iter().map(rate).collect::<Option<_>>()?, true))
    }

    /// Without distances, it is left to the search to make progress.
    pub(super) fn rate_by_wdl(
        &self,
        history: &GameHistory<Position>,
        moves: &[Move],
    ) -> Option<Ratings<Move>> {
        let rate = |&mv: &Move| {
            let child = history.position().play(mv);
            let wdl = if is_drawn_by(history, mv) { Wdl::Draw } else { -self.wdl(&child)? };
            Some(Rating { mv, result: wdl.result(), rank: wdl as i32 })
        };
        Some(Ratings::new(moves.iter().map(rate).collect::<Option<_>>()?, false))
    }
}

fn is_drawn_by(history: &GameHistory<Position>, mv: Move) -> bool {
    history.ends_within(&[mv]) && !history.position().play(mv).is_checkmate()
}
