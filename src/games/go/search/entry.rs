//! What the Go searcher keeps of a position: a whole cache line, since an evaluation costs as much
//! as a hundred moves. The first word is the key XOR all the others, so a torn entry matches no key.

use std::array::from_fn;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable, cast};

use crate::game::{Score, mix};
use crate::games::go::eval::Judgement;
use crate::games::go::rules::Move;
use crate::search::{Bound, Bucket, Table, Window};

/// Below the root, only so many of the likeliest moves are searched.
const MOST_CHOICES: usize = 21;
const MOVE_BITS: u32 = 9;
pub const GREATEST_SURPRISE: i32 = (1 << (16 - MOVE_BITS)) - 1;

/// A move and how unlikely it is to be the best. The likelier of two compares less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Choice(u16);

impl Choice {
    const NONE: Self = Self(u16::MAX);

    pub fn new(mv: Move, surprise: i32) -> Self {
        Self((surprise.clamp(0, GREATEST_SURPRISE) as u16) << MOVE_BITS | mv.0)
    }

    /// In no order.
    pub fn all_of(judgement: &Judgement) -> impl Iterator<Item = Self> {
        judgement.surprises().map(|(mv, surprise)| Self::new(mv, (8.0 * surprise + 0.5) as i32))
    }

    pub fn mv(self) -> Move {
        Move(self.0 & ((1 << MOVE_BITS) - 1))
    }

    pub fn surprise(self) -> i32 {
        (self.0 >> MOVE_BITS).into()
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    eval: i32,
    /// Of the last search, if `bound` is not zero.
    score: i32,
    budget: u16,
    bound: u8,
    best: u8,
    generation: u16,
    /// The likeliest first.
    choices: [Choice; MOST_CHOICES],
}

impl Entry {
    pub fn new(judgement: &Judgement) -> Self {
        let mut all = Vec::from_iter(Choice::all_of(judgement));
        all.sort_unstable();
        let choices = from_fn(|rank| all.get(rank).copied().unwrap_or(Choice::NONE));
        Self { eval: judgement.score.0, choices, ..Self::zeroed() }
    }

    pub fn eval(&self) -> Score {
        Score(self.eval)
    }

    /// That of the likeliest move.
    pub fn least_surprise(&self) -> i32 {
        self.choices[0].surprise()
    }

    /// The best move of the last search, and then the others from the likeliest on.
    pub fn choices(&self) -> impl Iterator<Item = Choice> + use<> {
        let mut choices = self.choices;
        choices[..=usize::from(self.best)].rotate_right(1);
        choices.into_iter().take_while(|&choice| choice != Choice::NONE)
    }

    /// The score of an earlier search that makes this one needless.
    pub fn settles(&self, budget: i32, window: Window) -> Option<Score> {
        let (score, bound) = (Score(self.score), Bound::from_bits(self.bound.into())?);
        (i32::from(self.budget) >= budget && window.is_settled_by(score, bound)).then_some(score)
    }

    pub fn note_search(&mut self, budget: i32, score: Score, bound: Bound, best: Option<Move>) {
        (self.budget, self.score, self.bound) = (budget as u16, score.0, bound as u8);
        let rank = self.choices.iter().position(|choice| Some(choice.mv()) == best);
        self.best = rank.map_or(self.best, |rank| rank as u8);
    }

    pub fn load(table: &Table, key: u64) -> Option<Self> {
        let line = table.cache_line(mix(key)).as_flattened();
        let words: [u64; 7] = from_fn(|index| line[index + 1].load(Relaxed));
        (line[0].load(Relaxed) == check(key, words)).then(|| cast(words))
    }

    pub fn store(self, table: &Table, key: u64) {
        let line = table.cache_line(mix(key)).as_flattened();
        let words: [u64; 7] = cast(Self { generation: 1 + u16::from(table.generation()), ..self });
        line[0].store(check(key, words), Relaxed);
        line[1..].iter().zip(words).for_each(|(cell, word)| cell.store(word, Relaxed));
    }
}

fn check(key: u64, words: [u64; 7]) -> u64 {
    words.into_iter().fold(mix(key), |check, word| check ^ word)
}

/// Only the first bucket of a line has the generation, so it counts for both.
pub fn bucket_use(bucket: &Bucket, generation: u8) -> f32 {
    let is_first = std::ptr::from_ref(bucket).addr().is_multiple_of(2 * size_of::<Bucket>());
    let [_, _, stored, _]: [u16; 4] = cast(bucket[2].load(Relaxed));
    2.0 * f32::from(is_first && stored == 1 + u16::from(generation))
}
