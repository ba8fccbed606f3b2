//! Unconditional life, after Benson (1976).

use super::{Frame, Points};

/// What a side is sure to own at the end, whatever its opponent does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Life<const WORDS: usize = 6> {
    /// They cannot be captured, even if their owner only passes.
    pub stones: Points<WORDS>,
    /// The opponent can make no eye here.
    pub territory: Points<WORDS>,
}

impl<const WORDS: usize> Life<WORDS> {
    /// A chain lives if it has two vital regions that only living chains enclose.
    ///
    /// Benson calls a region vital if its empty points touch the chain. Here all of its points
    /// must, so that the chain still lives while its owner captures the dead stones, as area
    /// scoring obliges it to. The opponent's stones then make no difference.
    #[inline(always)]
    pub fn of(mut stones: Points<WORDS>, frame: &Frame<WORDS>) -> Self {
        let others = frame.all - stones;
        let mut territory = others - frame.flood(others - frame.around(stones), others);
        while territory.count() >= 2 {
            let mut living = Points::NONE;
            for chain in frame.parts(frame.flood(frame.around(territory), stones)) {
                let vital = territory - frame.flood(territory - frame.around(chain), territory);
                if frame.parts(vital).nth(1).is_some() {
                    living = living | chain;
                }
            }
            let lost = frame.flood(frame.around(stones - living), territory);
            (stones, territory) = (living, territory - lost);
            if lost.is_empty() {
                return Self { stones, territory };
            }
        }
        Self { stones: Points::NONE, territory: Points::NONE }
    }

    #[inline(always)]
    pub fn area(self) -> Points<WORDS> {
        self.stones | self.territory
    }
}

impl Life {
    /// As [`Self::of`], in as few words as the board needs.
    #[inline(always)]
    pub fn find(stones: Points, frame: &Frame) -> Self {
        if frame.all.count() > 128 {
            return Self::of(stones, frame);
        }
        let life = Life::<2>::of(stones.resized(), &frame.resized());
        Self { stones: life.stones.resized(), territory: life.territory.resized() }
    }
}
