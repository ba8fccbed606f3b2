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
/// Keeps a move's promise above zero.
const NEUTRAL_PROMISE: i32 = 4 * HISTORY_LIMIT;
/// Picking the best move each time is quadratic, so the rest of a longer list keeps its order.
const MOST_RANKED: usize = 128;

/// What tells a move's three histories apart: its side, the move that it answers, and the move
/// that it follows up.
type Contexts = [u32; 3];

/// Which moves have caused cut-offs.
pub struct Experience<M> {
    /// The latest two at each ply.
    killers: Box<[[Option<M>; 2]; MAX_PLY + 1]>,
    /// How a move has done in a context, within `HISTORY_LIMIT` of zero.
    history: Box<[i16; HISTORY_SLOTS]>,
    /// The hashes of the moves of the current line, from two plies above the root.
    line: Box<[u32; MAX_PLY + 3]>,
}

impl<M: Copy + Eq + Hash> Experience<M> {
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
    fn promise(&self, mv: M, contexts: Contexts, ply: usize) -> u32 {
        let [latest, earlier] = self.killers[ply];
        let killings = 2 * i32::from(latest == Some(mv)) + i32::from(earlier == Some(mv));
        let mut promise = NEUTRAL_PROMISE + killings * killer_bonus();
        for context in contexts {
            promise += i32::from(self.history[slot(mv, context)]);
        }
        promise as u32
    }

    /// Moves each merit towards the limit on the side of `change`, more slowly as it gets near.
    #[inline(always)]
    fn adjust(&mut self, mv: M, contexts: Contexts, change: i32) {
        for context in contexts {
            let merit = &mut self.history[slot(mv, context)];
            *merit += (change - i32::from(*merit) * change.abs() / HISTORY_LIMIT) as i16;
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

/// Gives the index of every move once: the hint, then the others by history and killers.
pub struct Picker<'a, M> {
    moves: &'a [M],
    side: Side,
    ply: usize,
    hint: Option<usize>,
    hint_is_due: bool,
    /// Promise in the high bits, over a low byte from which `index_of` gets the move. Those
    /// already given come first.
    ranked: ArrayVec<u32, MOST_RANKED>,
    /// How many moves have been given or, in the case of the hint, passed over.
    given: usize,
}

impl<'a, M: Copy + Eq + Hash> Picker<'a, M> {
    /// A hint beyond the list, which a hash collision can cause, is ignored.
    #[inline(always)]
    pub fn new(moves: &'a [M], hint: Option<usize>, side: Side, ply: usize) -> Self {
        let hint = if moves.len() == 1 { Some(0) } else { hint.filter(|&at| at < moves.len()) };
        let (hint_is_due, ranked) = (hint.is_some(), ArrayVec::new());
        Self { moves, side, ply, hint, hint_is_due, ranked, given: 0 }
    }

    #[inline(always)]
    pub fn next(&mut self, experience: &Experience<M>) -> Option<usize> {
        // The hint often causes a cut-off, and then nothing needs to be ranked.
        if std::mem::take(&mut self.hint_is_due) {
            return self.hint;
        }
        while self.given < self.moves.len() {
            if self.given == 0 {
                self.rank(experience);
            }
            let index = if self.given < MOST_RANKED { self.most_promising() } else { self.given };
            self.given += 1;
            if Some(index) != self.hint {
                return Some(index);
            }
        }
        None
    }

    /// Learns that the move just given refuted the position, and that those before it did not.
    #[inline(always)]
    pub fn credit_cut_off(&self, index: usize, depth: u32, experience: &mut Experience<M>) {
        if self.moves.len() == 1 {
            return;
        }
        let mv = self.moves[index];
        let killers = &mut experience.killers[self.ply];
        if killers[0] != Some(mv) {
            *killers = [Some(mv), killers[0]];
        }
        let contexts = experience.contexts(self.side, self.ply);
        let change = (history_bonus_slope() * depth as i32).min(HISTORY_LIMIT / 4);
        experience.adjust(mv, contexts, change);
        for &rank in self.ranked.iter().take(self.given.saturating_sub(1)) {
            experience.adjust(self.moves[index_of(rank)], contexts, -change);
        }
    }

    /// The record of the move just given, unless that was the hint; zero is neither good nor bad.
    #[inline(always)]
    pub fn history_of_last(&self) -> i32 {
        let rank = self.ranked.get(self.given.wrapping_sub(1));
        rank.map_or(0, |rank| (rank >> 8) as i32 - NEUTRAL_PROMISE)
    }

    #[inline(always)]
    fn rank(&mut self, experience: &Experience<M>) {
        let contexts = experience.contexts(self.side, self.ply);
        for (index, &mv) in self.moves.iter().take(MOST_RANKED).enumerate() {
            let promise = experience.promise(mv, contexts, self.ply);
            self.ranked.push(promise << 8 | u32::from(!(index as u8)));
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

    fn order(count: usize, hint: Option<usize>, experience: &Experience<usize>) -> Vec<usize> {
        let moves: Vec<_> = (0..count).collect();
        let mut picker = Picker::new(&moves, hint, Side::First, 3);
        std::iter::from_fn(|| picker.next(experience)).collect()
    }

    #[test]
    fn the_hint_leads_and_killers_outrank_an_equal_history() {
        let mut experience = Experience::new();
        for (index, ply) in [(4, 3), (1, 3), (5, 7)] {
            let picker = Picker::new(&[0, 1, 2, 3, 4, 5], None, Side::First, ply);
            picker.credit_cut_off(index, 4, &mut experience);
        }
        assert_eq!(order(6, Some(2), &experience), [2, 1, 4, 5, 0, 3]);
    }

    #[test]
    fn every_move_comes_once_however_long_the_list() {
        for count in [1, 2, MOST_RANKED, MOST_RANKED + 1, 100_000] {
            for hint in [None, Some(0), Some(count - 1), Some(count)] {
                let mut indices = order(count, hint, &Experience::new());
                assert_eq!(indices[0], hint.unwrap_or(0) % count);
                indices.sort_unstable();
                assert!(indices.into_iter().eq(0..count), "{count} moves, hint {hint:?}");
            }
        }
    }
}
