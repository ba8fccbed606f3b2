//! What the tuned search leaves out or looks at less deeply, in a game that allows it.
//!
//! No rule here returns a proven score, or skips a move while the node may be lost. So a win or a
//! loss that the search reports rests on every defence, however much it pruned elsewhere.

use super::parameters::*;
use crate::game::Score;
use crate::search::{Window, is_proven};

const PLY: i32 = 1024;
/// Any larger one reduces a move no further.
const LARGEST_DEFICIT: i32 = 300;

/// What is known of a node before its moves are searched.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub depth: i32,
    pub is_pv_node: bool,
    /// None in an exchange, where it would mislead.
    pub eval: Option<Score>,
    /// Whether the evaluation is no worse than on this side's last turn.
    pub is_improving: bool,
}

impl Outlook {
    /// The evaluation, at a node that only has to be told from an ordinary bound.
    #[inline(always)]
    fn eval_for_pruning(&self, bound: Score) -> Option<Score> {
        self.eval.filter(|&eval| !self.is_pv_node && !is_proven(bound) && !is_proven(eval))
    }

    /// A lead this far above beta is seldom lost in the few plies that are left.
    #[inline(always)]
    pub fn reverse_futility(&self, beta: Score) -> Option<Score> {
        let eval = self.eval_for_pruning(beta)?;
        let margin = reverse_futility_base() + reverse_futility_margin() * self.depth;
        (self.depth <= reverse_futility_depth() && eval - margin >= beta)
            .then_some(Score(eval.0.midpoint(beta.0)))
    }

    /// The depth and the window of a shallow search that stands for the full one if it fails high.
    /// It takes the place of the null move, which is useless where having to move is a burden.
    #[inline(always)]
    pub fn probcut(&self, beta: Score) -> Option<(u32, Window)> {
        let (eval, bar) = (self.eval_for_pruning(beta)?, beta + probcut_margin());
        let depth = (self.depth - probcut_reduction() - self.depth / 6).max(1);
        (self.depth >= probcut_depth() && eval >= beta && !is_proven(bar))
            .then_some((depth as u32, Window::above(bar - 1)))
    }

    /// Internal iterative reduction: at a node that the table has not seen, the order of the moves
    /// is poor, and a shallower search soon finds a better one.
    #[inline(always)]
    pub fn depth_after_iterative_reduction(&self, is_in_table: bool) -> i32 {
        self.depth
            - i32::from(
                !is_in_table && self.eval.is_some() && self.depth >= internal_reduction_depth(),
            )
    }

    /// Whether only an exchange could make up for the deficit in the few plies that are left.
    #[inline(always)]
    pub fn is_futile(&self, alpha: Score, best: Score) -> bool {
        let margin = futility_base() + futility_margin() * self.depth;
        let is_behind = self.eval_for_pruning(alpha).is_some_and(|eval| eval + margin <= alpha);
        self.depth <= futility_depth() && is_behind && !is_proven(best)
    }

    /// Late move reductions: the later a move comes and the worse its record, the less likely it is
    /// to be the best. One that beats alpha all the same is searched again in full.
    #[inline(always)]
    pub fn reduction(&self, rank: i32, history: i32, alpha: Score) -> u32 {
        let deficit = self.eval.map_or(0, |eval| (alpha.0 - eval.0).clamp(0, LARGEST_DEFICIT));
        let reduction = reduction_base()
            + reduction_growth() * log2_sixteenths(self.depth) * log2_sixteenths(rank) / 256
            + reduction_deficit() * deficit
            + reduction_worsening() * i32::from(!self.is_improving)
            - reduction_principal() * i32::from(self.is_pv_node)
            - history * PLY / reduction_history();
        (reduction / PLY).min(self.depth - 2).max(0) as u32
    }
}

/// Read from the exponent and the first bits of a float, and so straight between powers of two.
#[inline(always)]
fn log2_sixteenths(number: i32) -> i32 {
    (((number as f32).to_bits() - 1_f32.to_bits()) >> 19) as i32
}

/// A lead that brings no progress is worth less and less, so the side that has it gets on.
#[inline(always)]
pub fn faded(eval: Score, reversible_plies: usize) -> Score {
    Score(eval.0 * (1024 - standstill_fade() * reversible_plies.min(80) as i32) / 1024)
}
