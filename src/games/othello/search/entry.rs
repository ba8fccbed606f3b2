//! Othello's entries in the hash table. Each holds its whole board, so no result can be taken for
//! another position's.

use std::sync::atomic::Ordering::Relaxed;

use super::reach::Reach;
use crate::game::Score;
use crate::games::othello::discs::Discs;
use crate::games::othello::position::{DISC, Move};
use crate::search::{Bucket, Table, Window};
use crate::support::cpu::prefetch;

pub const WIPE_OUT: Score = Score(64 * DISC);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub lower: Score,
    pub upper: Score,
    /// Never 0, which marks an empty bucket.
    pub reach: Reach,
    /// A pass stands for none.
    pub best: Move,
    generation: u8,
}

impl Entry {
    #[inline(always)]
    fn pack(self) -> u64 {
        let (lower, upper) = (u64::from(self.lower.0 as u16), u64::from(self.upper.0 as u16));
        let bytes = u32::from_le_bytes([self.reach.0, self.best.0, self.generation, 0]);
        u64::from(bytes) | lower << 32 | upper << 48
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Self {
        let [reach, best, generation, ..] = bits.to_le_bytes();
        let (lower, upper) =
            (Score(((bits >> 32) as i16).into()), Score(((bits >> 48) as i16).into()));
        Self { lower, upper, reach: Reach(reach), best: Move(best), generation }
    }

    /// The score to return, if this entry answers the question.
    #[inline(always)]
    pub fn answer(self, window: Window, reach: Reach) -> Option<Score> {
        if self.reach < reach {
            None
        } else if self.lower >= window.beta || self.lower == self.upper {
            Some(self.lower)
        } else {
            (self.upper <= window.alpha).then_some(self.upper)
        }
    }
}

/// The cache line in which a board may have an entry.
///
/// A bucket's words are the two sides' discs, each XORed with the packed entry so that a write
/// torn by another thread matches no board, then that entry, then the mark of a running search.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    buckets: &'a [Bucket; 2],
    discs: Discs,
    generation: u8,
}

impl<'a> Slot<'a> {
    #[inline(always)]
    pub fn new(table: &'a Table, discs: Discs) -> Self {
        Self { buckets: table.cache_line(discs.hash()), discs, generation: table.generation() }
    }

    #[inline(always)]
    pub fn prefetch(self) {
        prefetch(self.buckets);
    }

    #[inline(always)]
    fn read_from(self, bucket: &Bucket) -> Option<Entry> {
        let (discs, entry) = contents(bucket);
        (discs == self.discs && entry.reach > Reach(0)).then_some(entry)
    }

    #[inline(always)]
    pub fn read(self) -> Option<Entry> {
        self.read_from(&self.buckets[0]).or_else(|| self.read_from(&self.buckets[1]))
    }

    /// Keeps the fail-soft result of a search.
    #[inline(always)]
    pub fn write(self, score: Score, window: Window, reach: Reach, best: Move) {
        let lower = if score > window.alpha { score } else { -WIPE_OUT };
        let upper = if score < window.beta { score } else { WIPE_OUT };
        let mut entry = Entry { lower, upper, reach, best, generation: self.generation };
        let [first, second] = self.buckets;
        let (bucket, old) = match (self.read_from(first), self.read_from(second)) {
            (None, None) if self.worth(first) <= self.worth(second) => (first, None),
            (None, old) => (second, old),
            (old, _) => (first, old),
        };
        if let Some(old) = old {
            if old.reach > reach && !reach.is_to_end() {
                return;
            }
            // Guesses can contradict each other; then the newer one stands.
            if old.reach == reach && old.lower.max(lower) <= old.upper.min(upper) {
                (entry.lower, entry.upper) = (old.lower.max(lower), old.upper.min(upper));
            }
            if score <= window.alpha && old.best != Move::PASS {
                entry.best = old.best;
            }
        }
        let bits = entry.pack();
        bucket[0].store(self.discs.player ^ bits, Relaxed);
        bucket[1].store(self.discs.opponent ^ bits, Relaxed);
        bucket[2].store(bits, Relaxed);
    }

    /// Whether a bucket is from this search, and then how much work it stands for.
    #[inline(always)]
    fn worth(self, bucket: &Bucket) -> (bool, u32) {
        let (discs, entry) = contents(bucket);
        (entry.generation == self.generation, entry.reach.depth(discs.empties().count_ones()))
    }

    /// Tells other threads whether this board is being searched. It is only a hint.
    #[inline(always)]
    pub fn set_busy(self, is_busy: bool) {
        self.buckets[0][3].store(if is_busy { self.discs.hash() } else { 0 }, Relaxed);
    }

    #[inline(always)]
    pub fn is_busy(self) -> bool {
        self.buckets[0][3].load(Relaxed) == self.discs.hash()
    }
}

#[inline(always)]
fn contents(bucket: &Bucket) -> (Discs, Entry) {
    let bits = bucket[2].load(Relaxed);
    let (player, opponent) = (bucket[0].load(Relaxed) ^ bits, bucket[1].load(Relaxed) ^ bits);
    (Discs { player, opponent }, Entry::unpack(bits))
}

pub fn is_in_use(bucket: &Bucket, generation: u8) -> bool {
    let entry = contents(bucket).1;
    entry.reach > Reach(0) && entry.generation == generation
}
