//! The range of scores that a search has to tell apart.

use std::ops::Neg;

use crate::game::Score;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

/// What a fail-soft score says about the true value. Zero is left free to mark an empty entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

impl Window {
    pub const FULL: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// The null window that asks only whether the value exceeds `alpha`.
    #[inline(always)]
    pub fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.alpha + 1 == self.beta
    }

    #[inline(always)]
    pub fn bound_of(self, score: Score) -> Bound {
        if score >= self.beta {
            Bound::Lower
        } else if score > self.alpha {
            Bound::Exact
        } else {
            Bound::Upper
        }
    }

    /// Whether a known score and bound answer the question that this window asks.
    #[inline(always)]
    pub fn is_settled_by(self, score: Score, bound: Bound) -> bool {
        bound == Bound::Exact || bound == self.bound_of(score)
    }
}

impl Neg for Window {
    type Output = Self;

    /// The same window as the opponent sees it.
    #[inline(always)]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

impl Bound {
    /// Reads the two low bits of a table entry.
    #[inline(always)]
    pub fn from_bits(bits: u64) -> Option<Self> {
        match bits & 3 {
            1 => Some(Self::Upper),
            2 => Some(Self::Lower),
            3 => Some(Self::Exact),
            _ => None,
        }
    }
}
