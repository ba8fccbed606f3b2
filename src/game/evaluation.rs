//! Judging a position without looking ahead, as the searchers ask for it. A game that implements
//! the public `Evaluate` has this for free.

use super::{Game, Score, Side, Weights};

/// See [`Weights::Cache`].
pub type CacheOf<G> = <<G as Evaluation>::Weights as Weights>::Cache;

pub trait Evaluation: Game {
    /// The learned numbers behind the evaluation, or `()` if there are none.
    type Weights: Weights;

    /// A score at which self-play may take the game as won. Without one, games are played out.
    const DECISIVE_LEAD: Option<i32> = None;

    /// Whether the generic searcher may prune and reduce.
    const IS_SELECTIVE: bool = false;

    /// The static score for the side to move; never a mate score. The cache, which has served no
    /// other weights, makes no difference to it.
    fn static_eval_with(&self, weights: &Self::Weights, cache: &mut CacheOf<Self>) -> Score;

    fn static_eval(&self, weights: &Self::Weights) -> Score {
        self.static_eval_with(weights, &mut Default::default())
    }

    /// Whether every legal move is part of a forced exchange, in which the static score misleads.
    /// The generic searcher plays on until it is over, unless it is asked for an exact depth.
    #[inline(always)]
    fn needs_quiescence(&self) -> bool {
        false
    }

    /// The plain lead of the side to move in discs or material, in whole units.
    fn plain_lead(&self) -> i32 {
        0
    }

    /// Whether a search's score describes this position, and not one after a skirmish, so that
    /// an evaluation can learn from it. `best` is the search's move, if it has one.
    fn is_calm(&self, _best: Option<Self::Move>) -> bool {
        !self.needs_quiescence()
    }

    /// From 1 at the start down to 0, in a game whose chances depend on it.
    fn phase(&self) -> f32 {
        1.0
    }

    /// What the scores of a search from here are multiplied by before anyone sees them.
    fn display_factor(&self, _weights: &Self::Weights) -> f32 {
        1.0
    }

    /// Whether `side` has any chance to win, given the score of a search for the side to move.
    fn may_win(&self, _side: Side, _score: Score) -> bool {
        true
    }
}
