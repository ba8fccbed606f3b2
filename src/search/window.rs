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

/// How narrow a window an iteration begins with, round the score of the one before.
#[derive(Clone, Copy, Debug)]
pub struct Aspiration {
    /// Half of its width.
    pub margin: i32,
    /// In sixteenths: how much the margin grows with each failure.
    pub growth: i32,
    /// Whether a fail low brings beta down too.
    pub narrows: bool,
}

impl Aspiration {
    pub const fn doubling(margin: i32) -> Self {
        Self { margin, growth: 32, narrows: false }
    }

    /// The window to search next, after `score` fell outside this one.
    pub fn after_failure(&mut self, window: Window, score: Score) -> Window {
        let grown = (i64::from(self.margin) * i64::from(self.growth) + 15) / 16;
        self.margin = grown.min(Score::INFINITE.0.into()) as i32;
        if score >= window.beta {
            return Window { beta: (score + self.margin).min(Window::FULL.beta), ..window };
        }
        let middle = Score(window.alpha.0.midpoint(window.beta.0));
        let beta = if self.narrows { middle.max(window.alpha + 1) } else { window.beta };
        Window { alpha: (score - self.margin).max(Window::FULL.alpha), beta }
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_window_moves_to_hold_the_score_and_never_closes() {
        let window = Window { alpha: Score(10), beta: Score(30) };
        let after = |narrows, score| {
            let next =
                Aspiration { margin: 10, growth: 24, narrows }.after_failure(window, Score(score));
            (next.alpha.0, next.beta.0)
        };
        assert_eq!(
            [after(true, 40), after(true, 0), after(false, 0)],
            [(10, 55), (-15, 20), (-15, 30)]
        );

        let (mut aspiration, mut window) =
            (Aspiration { margin: 1, growth: 17, narrows: true }, window);
        while window.alpha > Window::FULL.alpha {
            window = aspiration.after_failure(window, window.alpha);
            assert!(window.alpha < window.beta);
        }
    }
}
