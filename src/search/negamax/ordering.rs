//! The order in which to try moves, learned during the search with no knowledge of the game.

use std::hash::{BuildHasher, Hash};

use arrayvec::ArrayVec;
use rustc_hash::FxBuildHasher;

use super::parameters::{history_bonus_slope, killer_bonus};
use crate::game::Side;
use crate::search::MAX_PLY;

/// Moves share these by their hash. A collision costs only a worse order.
const HISTORY_SLOTS: usize = 1 << 16;
const HISTORY_LIMIT: i32 = 1 << 14;
/// Keeps a move's score above zero.
const NEUTRAL_SCORE: i32 = 4 * HISTORY_LIMIT;
/// Picking the best move each time is quadratic, so the rest of a longer list keeps its order.
const MOST_RANKED: usize = 128;

/// What tells a move's three histories apart: its side, the move that it answers, and the move
/// that it follows up.
type Contexts = [u32; 3];

/// Which moves have caused cut-offs.
pub struct Histories<M> {
    /// The latest two at each ply.
    killers: Box<[[Option<M>; 2]; MAX_PLY + 1]>,
    /// How a move has done in a context, within `HISTORY_LIMIT` of zero.
    history: Box<[i16; HISTORY_SLOTS]>,
    /// The hashes of the moves of the current line, from two plies above the root.
    line: Box<[u32; MAX_PLY + 3]>,
}

impl<M: Copy + Eq + Hash> Histories<M> {
    pub fn new() -> Self {
        Self {
            killers: Box::new([[None; 2]; _]),
            history: bytemuck::zeroed_box(),
            line: Box::new([0; _]),
        }
    }

    /// Each ply now holds other positions.
    pub fn forget_killers(&mut self) {
        self.killers.fill([None; 2]);
    }

    #[inline(always)]
    pub fn note_played(&mut self, mv: M, ply: usize) {
        self.line[ply + 2] = hash(mv);
    }

    #[inline(always)]
    fn contexts(&self, side: Side, ply: usize) -> Contexts {
        let side = side.index() as u32;
        [side, self.line[ply + 1] >> 16 << 1 | side, self.line[ply] >> 8 << 1 | side]
    }

    /// Higher for a move that is more likely to be the best.
    #[inline(always)]
    fn score(&self, mv: M, contexts: Contexts, ply: usize) -> u32 {
        let [latest, earlier] = self.killers[ply];
        let killings = 2 * i32::from(latest == Some(mv)) + i32::from(earlier == Some(mv));
        let mut score = NEUTRAL_SCORE + killings * killer_bonus();
        for context in contexts {
            score += i32::from(self.history[slot(mv, context)]);
        }
        score as u32
    }

    /// Moves each entry towards the limit on the side of `change`, more slowly as it gets near.
    #[inline(always)]
    fn adjust(&mut self, mv: M, contexts: Contexts, change: i32) {
        for context in contexts {
            let entry = &mut self.history[slot(mv, context)];
            *entry += (change - i32::from(*entry) * change.abs() / HISTORY_LIMIT) as i16;
        }
    }
}

#[inline(always)]
fn hash(mv: impl Hash) -> u32 {
    FxBuildHasher.hash_one(mv) as u32
}

#[inline(always)]
fn slot(mv: impl Hash, context: u32) -> usize {
    (hash(mv) ^ context) as usize % HISTORY_SLOTS
}

/// Gives the index of every move once: the hash move, then the others by history and killers.
pub struct Picker<'a, M> {
    moves: &'a [M],
    side: Side,
    ply: usize,
    hash_move: Option<usize>,
    hash_move_is_due: bool,
    /// The score in the high bits, over a low byte from which `index_of` gets the move. Those
    /// already given come first.
    ranked: ArrayVec<u32, MOST_RANKED>,
    /// How many moves have been given or, in the case of the hash move, passed over.
    given: usize,
}

impl<'a, M: Copy + Eq + Hash> Picker<'a, M> {
    /// A hash move beyond the list, which a hash collision can cause, is ignored.
    #[inline(always)]
    pub fn new(moves: &'a [M], hash_move: Option<usize>, side: Side, ply: usize) -> Self {
        let hash_move =
            if moves.len() == 1 { Some(0) } else { hash_move.filter(|&at| at < moves.len()) };
        let (hash_move_is_due, ranked) = (hash_move.is_some(), ArrayVec::new());
        Self { moves, side, ply, hash_move, hash_move_is_due, ranked, given: 0 }
    }

    #[inline(always)]
    pub fn next(&mut self, histories: &Histories<M>) -> Option<usize> {
        // The hash move often causes a cut-off, and then nothing needs to be ranked.
        if std::mem::take(&mut self.hash_move_is_due) {
            return self.hash_move;
        }
        while self.given < self.moves.len() {
            if self.given == 0 {
                self.rank(histories);
            }
            let index = if self.given < MOST_RANKED { self.most_promising() } else { self.given };
            self.given += 1;
            if Some(index) != self.hash_move {
                return Some(index);
            }
        }
        None
    }

    /// Learns that the move just given refuted the position, and that those before it did not.
    #[inline(always)]
    pub fn credit_cut_off(&self, index: usize, depth: u32, histories: &mut Histories<M>) {
        if self.moves.len() == 1 {
            return;
        }
        let mv = self.moves[index];
        let killers = &mut histories.killers[self.ply];
        if killers[0] != Some(mv) {
            *killers = [Some(mv), killers[0]];
        }
        let contexts = histories.contexts(self.side, self.ply);
        let change = (history_bonus_slope() * depth as i32).min(HISTORY_LIMIT / 4);
        histories.adjust(mv, contexts, change);
        for &rank in self.ranked.iter().take(self.given.saturating_sub(1)) {
            histories.adjust(self.moves[index_of(rank)], contexts, -change);
        }
    }

    /// The record of the move just given, unless that was the hash move; zero is neither good nor bad.
    #[inline(always)]
    pub fn history_of_last(&self) -> i32 {
        let rank = self.ranked.get(self.given.wrapping_sub(1));
        rank.map_or(0, |rank| (rank >> 8) as i32 - NEUTRAL_SCORE)
    }

    #[inline(always)]
    fn rank(&mut self, histories: &Histories<M>) {
        let contexts = histories.contexts(self.side, self.ply);
        for (index, &mv) in self.moves.iter().take(MOST_RANKED).enumerate() {
            let score = histories.score(mv, contexts, self.ply);
            self.ranked.push(score << 8 | u32::from(!(index as u8)));
        }
    }

    /// Brings the best of the remaining moves forward, without a branch to mispredict.
    #[inline(always)]
    fn most_promising(&mut self) -> usize {
        let mut best = self.ranked[self.given];
        for rank in &mut self.ranked[self.given + 1..] {
            (best, *rank) = (best.max(*rank), best.min(*rank));
        }
        self.ranked[self.given] = best;
        index_of(best)
    }
}

/// The index is stored inverted, so that the earlier move wins a tie.
#[inline(always)]
fn index_of(rank: u32) -> usize {
    usize::from(!(rank as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(count: usize, hash_move: Option<usize>, histories: &Histories<usize>) -> Vec<usize> {
        let moves: Vec<_> = (0..count).collect();
        let mut picker = Picker::new(&moves, hash_move, Side::First, 3);
        std::iter::from_fn(|| picker.next(histories)).collect()
    }

    #[test]
    fn the_hash_move_leads_and_killers_outrank_an_equal_history() {
        let mut histories = Histories::new();
        for (index, ply) in [(4, 3), (1, 3), (5, 7)] {
            let picker = Picker::new(&[0, 1, 2, 3, 4, 5], None, Side::First, ply);
            picker.credit_cut_off(index, 4, &mut histories);
        }
        assert_eq!(order(6, Some(2), &histories), [2, 1, 4, 5, 0, 3]);
    }

    #[test]
    fn every_move_comes_once_however_long_the_list() {
        for count in [1, 2, MOST_RANKED, MOST_RANKED + 1, 100_000] {
            for hash_move in [None, Some(0), Some(count - 1), Some(count)] {
                let mut indices = order(count, hash_move, &Histories::new());
                assert_eq!(indices[0], hash_move.unwrap_or(0) % count);
                indices.sort_unstable();
                assert!(indices.into_iter().eq(0..count), "{count} moves, hash move {hash_move:?}");
            }
        }
    }
}
