//! What the generic searcher keeps in the hash table: two entries a bucket, each of two words.
//!
//! One word is the packed entry and the other is that word XOR the key, so an entry that two
//! threads tore apart matches no key.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::game::Score;
use crate::search::{Bound, Bucket, Table};

// Where the fields start. The bound comes first, and the score last to keep its sign.
const DEPTH_SHIFT: u32 = 2;
const GENERATION_SHIFT: u32 = 10;
const SELECTIVE_SHIFT: u32 = 18;
const INDEX_SHIFT: u32 = 19;
const SCORE_SHIFT: u32 = 36;
/// Stands for no move, and for any that is too far down its list to be stored.
const NO_INDEX: usize = (1 << (SCORE_SHIFT - INDEX_SHIFT)) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub score: Score,
    pub bound: Bound,
    pub depth: u32,
    /// The best move's place among the legal moves, which suits a move of any type.
    pub best_index: Option<usize>,
    /// Whether its search may have pruned, so that no proof can rest on it.
    pub is_selective: bool,
}

impl Entry {
    #[inline(always)]
    pub fn load(table: &Table, key: u64) -> Option<Self> {
        Self::unpack(find(table, key)?)
    }

    /// An entry that the latest search wrote.
    pub fn load_current(table: &Table, key: u64) -> Option<Self> {
        Self::unpack(find(table, key).filter(|&word| generation_of(word) == table.generation())?)
    }

    #[inline(always)]
    fn unpack(word: u64) -> Option<Self> {
        let index = (word >> INDEX_SHIFT) as usize & NO_INDEX;
        Some(Self {
            score: Score((word as i64 >> SCORE_SHIFT) as i32),
            bound: Bound::from_bits(word)?,
            depth: depth_of(word),
            best_index: (index != NO_INDEX).then_some(index),
            is_selective: word >> SELECTIVE_SHIFT & 1 == 1,
        })
    }

    /// The first slot keeps the deepest entry of this search; the second takes the others.
    #[inline(always)]
    pub fn store(self, table: &Table, key: u64) {
        let [deep, recent] = slots(table.bucket(key));
        let rival = deep[1].load(Relaxed);
        let replaces = self.depth >= depth_of(rival)
            || generation_of(rival) != table.generation()
            || word_for(deep, key).is_some();
        let index = self.best_index.unwrap_or(NO_INDEX).min(NO_INDEX);
        let word = (self.score.0 as u64) << SCORE_SHIFT
            | (index as u64) << INDEX_SHIFT
            | u64::from(self.is_selective) << SELECTIVE_SHIFT
            | u64::from(table.generation()) << GENERATION_SHIFT
            | u64::from(self.depth) << DEPTH_SHIFT
            | self.bound as u64;
        let slot = if replaces { deep } else { recent };
        slot[0].store(key ^ word, Relaxed);
        slot[1].store(word, Relaxed);
    }
}

pub fn bucket_use(bucket: &Bucket, generation: u8) -> f32 {
    let words = slots(bucket).map(|slot| slot[1].load(Relaxed));
    let is_current = |&&word: &&u64| word != 0 && generation_of(word) == generation;
    words.iter().filter(is_current).count() as f32 / words.len() as f32
}

#[inline(always)]
fn slots(bucket: &Bucket) -> [&[AtomicU64]; 2] {
    bucket.split_at(2).into()
}

#[inline(always)]
fn find(table: &Table, key: u64) -> Option<u64> {
    let [deep, recent] = slots(table.bucket(key));
    word_for(deep, key).or_else(|| word_for(recent, key))
}

#[inline(always)]
fn word_for(slot: &[AtomicU64], key: u64) -> Option<u64> {
    let word = slot[1].load(Relaxed);
    (slot[0].load(Relaxed) ^ word == key).then_some(word)
}

#[inline(always)]
fn depth_of(word: u64) -> u32 {
    u32::from((word >> DEPTH_SHIFT) as u8)
}

#[inline(always)]
fn generation_of(word: u64) -> u8 {
    (word >> GENERATION_SHIFT) as u8
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::MAX_DEPTH;

    const ENTRY: Entry = Entry {
        score: Score(-7),
        bound: Bound::Lower,
        depth: 5,
        best_index: None,
        is_selective: true,
    };

    #[test]
    fn extreme_entries_come_back_whole() {
        let table = Table::new(1).unwrap();
        assert_eq!(Entry::load(&table, 0), None);
        for score in [Score::loss_in(0), Score(-1), Score::win_in(0)] {
            for best_index in [None, Some(0), Some(NO_INDEX - 1)] {
                let entry = Entry {
                    score,
                    best_index,
                    depth: MAX_DEPTH,
                    is_selective: score.is_win(),
                    ..ENTRY
                };
                entry.store(&table, 9);
                assert_eq!(Entry::load(&table, 9), Some(entry));
            }
        }
        Entry { best_index: Some(5_000_000), ..ENTRY }.store(&table, 9);
        assert_eq!(Entry::load(&table, 9), Some(ENTRY));
    }

    #[test]
    fn a_deep_entry_outlasts_shallow_ones_until_the_next_search() {
        let mut table = Table::new(1).unwrap();
        let held = |table: &Table| [1, 2, 3].map(|key| Entry::load(table, key).is_some());
        Entry { depth: 9, ..ENTRY }.store(&table, 1);
        ENTRY.store(&table, 2);
        ENTRY.store(&table, 3);
        assert_eq!(held(&table), [true, false, true]);
        table.begin_search();
        ENTRY.store(&table, 2);
        assert_eq!(held(&table), [false, true, true]);
        assert_eq!(bucket_use(table.bucket(1), table.generation()), 0.5);
    }
}
