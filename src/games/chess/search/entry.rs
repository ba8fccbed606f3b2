//! Chess entries in the hash table.
//!
//! A bucket holds three entries of one word each, and a word with 21 bits of each one's key.
//! Threads may pair a key with another position's entry, so a move from here is checked for
//! legality before use.

use std::sync::atomic::Ordering::Relaxed;

use crate::game::Score;
use crate::games::chess::rules::Move;
use crate::search::{Bound, Bucket, Table, is_proven};

const SLOTS: usize = 3;
const TAG_BITS: usize = 21;
const TAG_MASK: u64 = (1 << TAG_BITS) - 1;
const GENERATIONS: u8 = 32;
/// What an immediate win becomes in 16 bits.
const STORED_WIN: i32 = 32_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub mv: Option<Move>,
    pub score: Score,
    /// `None` if only the evaluation is known.
    pub bound: Option<Bound>,
    pub depth: i32,
    /// Before correction; meaningless in check.
    pub raw_eval: i32,
    /// Whether the position has been on a principal variation.
    pub was_pv: bool,
}

impl Entry {
    #[inline(always)]
    pub fn evaluation(raw_eval: i32, was_pv: bool) -> Self {
        Self { mv: None, score: Score::DRAW, bound: None, depth: 0, raw_eval, was_pv }
    }

    /// Whether the position is known to be worth `score` or more.
    #[inline(always)]
    pub fn is_at_least_score(&self) -> bool {
        matches!(self.bound, Some(Bound::Lower | Bound::Exact))
    }

    /// The evaluation, or the searched score where that proves it wrong.
    #[inline(always)]
    pub fn refine(&self, eval: Score) -> Score {
        let wrong_way = if self.score > eval { Bound::Upper } else { Bound::Lower };
        let usable = self.bound.is_some_and(|bound| bound != wrong_way) && !is_proven(self.score);
        if usable { self.score } else { eval }
    }

    #[inline(always)]
    fn pack(self, ply: usize, generation: u8) -> u64 {
        let score = if is_proven(self.score) { pack_proven(self.score, ply) } else { self.score.0 };
        // The depth is stored plus one, so that no entry is all zeros.
        self.bound.map_or(0, |bound| bound as u64)
            | u64::from(self.was_pv) << 2
            | u64::from(generation % GENERATIONS) << 3
            | (self.depth.clamp(0, 254) as u64 + 1) << 8
            | u64::from(self.mv.map_or(0, Move::bits)) << 16
            | u64::from(score as u16) << 32
            | u64::from(self.raw_eval as u16) << 48
    }

    #[inline(always)]
    fn unpack(word: u64, ply: usize) -> Self {
        let stored = Score(((word >> 32) as i16).into());
        let score = if is_proven(stored) { unpack_proven(stored.0, ply) } else { stored };
        Self {
            mv: Move::from_bits((word >> 16) as u16),
            score,
            bound: Bound::from_bits(word),
            depth: stored_depth(word),
            raw_eval: ((word >> 48) as i16).into(),
            was_pv: word & 4 != 0,
        }
    }
}

const MAX_STORED_EVAL: i32 = STORED_WIN - Score::MAX_MATE_PLIES - 1;

/// Mates and tablebase wins are stored as seen from their node, so that they suit any path to it.
#[inline(always)]
fn pack_proven(score: Score, ply: usize) -> i32 {
    let sign = score.0.signum();
    match score.seen_from_node(ply).mate_plies() {
        Some(plies) => sign * STORED_WIN - plies,
        None => (score.0 + sign * ply as i32).clamp(-MAX_STORED_EVAL, MAX_STORED_EVAL),
    }
}

#[inline(always)]
fn unpack_proven(stored: i32, ply: usize) -> Score {
    let (sign, size) = (stored.signum(), stored.abs());
    if size > MAX_STORED_EVAL {
        Score(sign * Score::win_in(ply + (STORED_WIN - size) as usize).0)
    } else {
        Score(stored - sign * ply as i32)
    }
}

#[inline(always)]
fn stored_depth(word: u64) -> i32 {
    i32::from((word >> 8) as u8) - 1
}

/// How many searches ago the entry was written.
#[inline(always)]
fn age(word: u64, generation: u8) -> i32 {
    (generation.wrapping_sub(word as u8 >> 3) % GENERATIONS).into()
}

#[inline(always)]
fn slot_of(tags: u64, key: u64) -> Option<usize> {
    (0..SLOTS).find(|slot| (tags >> (slot * TAG_BITS) ^ key) & TAG_MASK == 0)
}

#[inline(always)]
fn word_of(table: &Table, key: u64) -> Option<u64> {
    let bucket = table.bucket(key);
    let word = bucket[slot_of(bucket[SLOTS].load(Relaxed), key)?].load(Relaxed);
    if word == 0 { None } else { Some(word) }
}

#[inline(always)]
pub fn probe(table: &Table, key: u64, ply: usize) -> Option<Entry> {
    Some(Entry::unpack(word_of(table, key)?, ply))
}

/// An entry that the latest search wrote.
#[inline(always)]
pub fn probe_current(table: &Table, key: u64) -> Option<Entry> {
    let word = word_of(table, key).filter(|&word| age(word, table.generation()) == 0)?;
    Some(Entry::unpack(word, 0))
}

#[inline(always)]
pub fn store(table: &Table, key: u64, ply: usize, mut entry: Entry) {
    let (bucket, generation) = (table.bucket(key), table.generation());
    let tags = bucket[SLOTS].load(Relaxed);
    if let Some(slot) = slot_of(tags, key) {
        let old = bucket[slot].load(Relaxed);
        let outranked = entry.depth + 4 + 2 * i32::from(entry.was_pv) <= stored_depth(old);
        if outranked && entry.bound != Some(Bound::Exact) && age(old, generation) == 0 {
            return;
        }
        entry.mv = entry.mv.or(Move::from_bits((old >> 16) as u16));
        bucket[slot].store(entry.pack(ply, generation), Relaxed);
    } else {
        let slot = least_valuable_slot(bucket, generation);
        let shift = slot * TAG_BITS;
        bucket[slot].store(entry.pack(ply, generation), Relaxed);
        bucket[SLOTS].store(tags & !(TAG_MASK << shift) | (key & TAG_MASK) << shift, Relaxed);
    }
}

#[inline(always)]
fn least_valuable_slot(bucket: &Bucket, generation: u8) -> usize {
    let mut least = (i32::MAX, 0);
    for (slot, word) in bucket[..SLOTS].iter().enumerate() {
        let word = word.load(Relaxed);
        let value =
            if word == 0 { i32::MIN } else { stored_depth(word) - 4 * age(word, generation) };
        if value < least.0 {
            least = (value, slot);
        }
    }
    least.1
}

pub fn bucket_use(bucket: &Bucket, generation: u8) -> f32 {
    let words = bucket[..SLOTS].iter().map(|word| word.load(Relaxed));
    words.filter(|&word| word != 0 && age(word, generation) == 0).count() as f32 / SLOTS as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::TABLEBASE_WIN;

    #[test]
    fn an_entry_comes_back_whole_with_its_mate_seen_from_the_new_path() {
        let table = Table::new(1).unwrap();
        let scores = [
            (Score(-123), Score(-123)),
            (Score::win_in(9), Score::win_in(7)),
            (Score::loss_in(4), Score::loss_in(2)),
            (TABLEBASE_WIN - 9, TABLEBASE_WIN - 7),
        ];
        for (key, (score, two_plies_nearer)) in (1..).zip(scores) {
            let mv = Move::from_bits(0x8123);
            let bound = Some(Bound::Lower);
            let entry = Entry { mv, score, bound, depth: 7, raw_eval: -45, was_pv: true };
            store(&table, key, 4, entry);
            assert_eq!(probe(&table, key, 2), Some(Entry { score: two_plies_nearer, ..entry }));
        }
        assert_eq!(probe(&table, 5, 0), None);
    }
}
