//! Sets of points as bits, in reading order.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Sub};

use super::Point;

/// The default holds the largest board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Points<const WORDS: usize = 6>(pub [u64; WORDS]);

impl<const WORDS: usize> Points<WORDS> {
    pub const NONE: Self = Self([0; WORDS]);

    #[inline(always)]
    pub fn only(point: Point) -> Self {
        let mut points = Self::NONE;
        points.toggle(point);
        points
    }

    #[inline(always)]
    pub fn toggle(&mut self, point: Point) {
        self.0[point / 64] ^= 1 << (point % 64);
    }

    /// Whether it was new.
    #[inline(always)]
    pub fn insert(&mut self, point: Point) -> bool {
        let is_new = !self.contains(point);
        self.0[point / 64] |= 1 << (point % 64);
        is_new
    }

    #[inline(always)]
    pub fn contains(&self, point: Point) -> bool {
        self.0[point / 64] >> (point % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn count(self) -> i32 {
        self.0.iter().map(|word| word.count_ones() as i32).sum()
    }

    #[inline(always)]
    pub fn first(self) -> Option<Point> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = Point> {
        std::iter::from_fn(move || self.first().inspect(|&point| self.toggle(point)))
    }

    /// In more words, or in fewer that hold all of its points.
    #[inline(always)]
    pub fn resized<const OTHER: usize>(self) -> Points<OTHER> {
        Points(from_fn(|word| self.0.get(word).copied().unwrap_or(0)))
    }

    #[inline(always)]
    fn later(self, by: usize) -> Self {
        let carry = |word: usize| if word > 0 { self.0[word - 1] >> (64 - by) } else { 0 };
        Self(from_fn(|word| self.0[word] << by | carry(word)))
    }

    #[inline(always)]
    fn earlier(self, by: usize) -> Self {
        let carry = |word: usize| self.0.get(word + 1).map_or(0, |next| next << (64 - by));
        Self(from_fn(|word| self.0[word] >> by | carry(word)))
    }
}

impl<const WORDS: usize> FromIterator<Point> for Points<WORDS> {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        points.into_iter().fold(Self::NONE, |all, point| all | Self::only(point))
    }
}

impl<const WORDS: usize> BitOr for Points<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> BitAnd for Points<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> Sub for Points<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & !other.0[word]))
    }
}

/// The edges of a board, at which sets of points stop spreading.
#[derive(Clone, Copy, Debug)]
pub struct Frame<const WORDS: usize = 6> {
    size: usize,
    pub all: Points<WORDS>,
    first_column: Points<WORDS>,
    last_column: Points<WORDS>,
}

impl<const WORDS: usize> Frame<WORDS> {
    pub fn new(size: usize) -> Self {
        let column = |first| (first..size * size).step_by(size).collect();
        let all = (0..size * size).collect();
        Self { size, all, first_column: column(0), last_column: column(size - 1) }
    }

    #[inline(always)]
    pub fn resized<const OTHER: usize>(&self) -> Frame<OTHER> {
        let [all, first_column, last_column] =
            [self.all, self.first_column, self.last_column].map(Points::resized);
        Frame { size: self.size, all, first_column, last_column }
    }

    /// The points that are next to any of these.
    #[inline(always)]
    pub fn around(&self, points: Points<WORDS>) -> Points<WORDS> {
        let along = (points - self.last_column).later(1) | (points - self.first_column).earlier(1);
        (along | points.later(self.size) | points.earlier(self.size)) & self.all
    }

    /// The part of `room` that is connected to the `seeds` in it.
    #[inline(always)]
    pub fn flood(&self, seeds: Points<WORDS>, room: Points<WORDS>) -> Points<WORDS> {
        let mut reached = seeds & room;
        loop {
            let new = (self.around(reached) & room) - reached;
            if new.is_empty() {
                return reached;
            }
            reached = reached | new;
        }
    }

    /// The connected parts of a set.
    #[inline(always)]
    pub fn parts(&self, mut points: Points<WORDS>) -> impl Iterator<Item = Points<WORDS>> {
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let part = self.flood(Points::only(points.first()?), points);
                points = points - part;
                Some(part)
            },
        )
    }

    /// What counts for each side: its stones, and the empty points from which only they can be reached.
    #[inline(always)]
    pub fn areas(&self, [one, other]: [Points<WORDS>; 2]) -> [Points<WORDS>; 2] {
        let (reach_of_one, reach_of_other) =
            (self.flood(one, self.all - other), self.flood(other, self.all - one));
        [reach_of_one - reach_of_other, reach_of_other - reach_of_one]
    }
}
