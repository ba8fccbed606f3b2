//! Near the horizon, a node's value is partly its own evaluation.
//!
//! Minimax passes on the error of one leaf whole, while a mean of the evaluations along a line has
//! less. The blend keeps the order of scores, so alpha-beta still works in a window that is stretched to match.

use super::parameters::{blend_budget, blend_share};
use crate::game::Score;
use crate::search::Window;

#[derive(Clone, Copy)]
pub struct Blend {
    eval: Score,
    /// The percentage that the search keeps.
    searched: i64,
}

impl Blend {
    pub fn new(eval: Score, budget: i32) -> Self {
        let share = if budget <= blend_budget() { blend_share() } else { 0 };
        Self { eval, searched: (100 - share).into() }
    }

    pub fn of(self, searched: Score) -> Score {
        self.eval + (i64::from(searched.0 - self.eval.0) * self.searched).div_euclid(100) as i32
    }

    /// The window of the scores whose blend falls inside `window`.
    pub fn window_for(self, window: Window) -> Window {
        let least_reaching = |bound: Score| {
            let gap = -(100 * i64::from(self.eval.0 - bound.0)).div_euclid(self.searched);
            self.eval + gap.clamp((-Score::INFINITE.0).into(), Score::INFINITE.0.into()) as i32
        };
        Window { alpha: least_reaching(window.alpha + 1) - 1, beta: least_reaching(window.beta) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_bounded_in_the_stretched_window_as_its_blend_is_in_the_plain_one() {
        let blend = Blend::new(Score(7), 1);
        assert_eq!(blend.of(Score(107)), Score(107 - blend_share()));
        for (alpha, width) in (-20..20).flat_map(|alpha| [(alpha, 1), (alpha, 5)]) {
            let window = Window { alpha: Score(alpha), beta: Score(alpha + width) };
            for score in (-60..60).map(Score) {
                assert_eq!(
                    blend.window_for(window).bound_of(score),
                    window.bound_of(blend.of(score))
                );
            }
        }
    }
}
