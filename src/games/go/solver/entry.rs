//! What the solver keeps in the hash table. An entry holds its whole question, turned to one
//! orientation, since "exact" is a promise that a hash key cannot keep.

use std::sync::atomic::Ordering::Relaxed;

use super::proof::{Answer, Footprint, Question};
use super::small::{MOST_POINTS, Small, SmallBoard};
use crate::game::mix;
use crate::games::go::rules::Points;
use crate::search::{Bucket, Table};

const SET_BITS: u32 = MOST_POINTS as u32;
pub const DEEPEST: u32 = (1 << 12) - 1;

#[derive(Clone, Copy)]
pub struct Entry {
    pub is_proven: bool,
    /// Within which the prover has no proof.
    pub depth: u32,
    pub footprint: Footprint,
    /// The winner's move, if it is to move: a stone, or none for a pass.
    pub best: Option<Small>,
}

/// Where the entry of a question is, or would be.
pub struct Slot<'a> {
    pub line: &'a [Bucket; 2],
    board: &'a SmallBoard,
    key: u64,
    symmetry: usize,
}

/// The lowest first.
fn pack<const N: usize>(fields: [(u64, u32); N]) -> u64 {
    fields.into_iter().rfold(0, |word, (value, bits)| word << bits | value)
}

fn unpack<const N: usize>(mut word: u64, widths: [u32; N]) -> [u64; N] {
    widths.map(|bits| {
        let value = word & ((1 << bits) - 1);
        word >>= bits;
        value
    })
}

impl<'a> Slot<'a> {
    #[inline(always)]
    pub fn new(table: &'a Table, board: &'a SmallBoard, question: Question) -> Self {
        let Question { position, target, is_provers_turn } = question;
        let [own, other] = [board.images(position.stones[0]), board.images(position.stones[1])];
        let stones = |it: usize| u64::from(own[it]) << SET_BITS | u64::from(other[it]);
        let symmetry = (0..8).min_by_key(|&it| stones(it)).unwrap_or(0);
        let ko = if position.ko.is_empty() {
            0
        } else {
            1 + board.images(position.ko)[symmetry].ilog2()
        };
        let key = pack([
            (stones(symmetry), 2 * SET_BITS),
            (ko.into(), 5),
            (position.follows_pass.into(), 1),
            (is_provers_turn.into(), 1),
            ((target + 32) as u64, 6),
        ]);
        Self { line: table.cache_line(mix(key)), board, key, symmetry }
    }

    #[inline(always)]
    fn holds_question(&self, [key, kept, rest, check]: [u64; 4]) -> bool {
        key == self.key && check == self.check(kept, rest)
    }

    /// Tells an entry from one of another size, and from one that two threads tore apart.
    #[inline(always)]
    fn check(&self, kept: u64, rest: u64) -> u64 {
        mix(mix(mix(self.key) ^ kept) ^ rest) ^ self.board.size as u64
    }

    #[inline(always)]
    pub fn read(&self) -> Option<Entry> {
        let [_, kept, rest, _] = self.line.iter().map(words).find(|&it| self.holds_question(it))?;
        let original = |image| self.board.original(image, self.symmetry);
        let [_, played, best, has_best] = unpack(rest, [6, SET_BITS, SET_BITS, 1]);
        let [own, other, depth, is_proven] = unpack(kept, [SET_BITS, SET_BITS, 12, 1]);
        let footprint =
            Footprint { kept: [original(own), original(other)], played: original(played) };
        let best = (has_best == 1).then(|| original(best));
        Some(Entry { is_proven: is_proven == 1, depth: depth as u32, footprint, best })
    }

    /// The first bucket keeps the entry that took more `nodes`, and the second the latest.
    #[inline(always)]
    pub fn write(&self, Entry { is_proven, depth, footprint, best }: Entry, nodes: u64) {
        let image = |points: Small| (self.board.images(points)[self.symmetry].into(), SET_BITS);
        let effort = u64::from((nodes + 1).ilog2());
        let [own, other] = footprint.kept;
        let kept = pack([image(own), image(other), (depth.into(), 12), (is_proven.into(), 1)]);
        let (stone, has_best) = (image(best.unwrap_or(Points::NONE)), best.is_some().into());
        let rest = pack([(effort, 6), image(footprint.played), stone, (has_best, 1)]);
        let rival = words(&self.line[0]);
        let is_own = rival[0] == self.key;
        let replaces = is_own || effort >= rival[2] % 64;
        if replaces && !is_own {
            store(&self.line[1], rival);
        }
        store(&self.line[usize::from(!replaces)], [self.key, kept, rest, self.check(kept, rest)]);
    }
}

impl Entry {
    /// An answer that leans on earlier positions leaves only its move, under a depth that says nothing.
    pub fn new(answer: Answer, depth: u32, best: Option<Small>, holds_anywhere: bool) -> Self {
        let (is_proven, depth) =
            if holds_anywhere { (answer.is_proven, depth) } else { (false, 0) };
        Self { is_proven, depth, footprint: answer.footprint, best }
    }
}

#[inline(always)]
fn words(bucket: &Bucket) -> [u64; 4] {
    [0, 1, 2, 3].map(|index| bucket[index].load(Relaxed))
}

#[inline(always)]
fn store(bucket: &Bucket, words: [u64; 4]) {
    bucket.iter().zip(words).for_each(|(cell, word)| cell.store(word, Relaxed));
}
