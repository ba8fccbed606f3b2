//! Judging a position without looking ahead.

use super::{Game, Score};

pub trait Evaluate: Game {
    /// The learned numbers behind the evaluation, or `()` if there are none.
    type Weights: Weights;

    /// A score at which self-play may take the game as won. Without one, games are played out.
    const DECISIVE_LEAD: Option<i32> = None;

    /// The static score for the side to move; never a mate score.
    fn evaluate(&self, weights: &Self::Weights) -> Score;

    /// Whether every legal move is part of a forced exchange, in which the static score misleads.
    /// The generic searcher plays on until it is over, unless it is asked for an exact depth.
    #[inline(always)]
    fn is_in_exchange(&self) -> bool {
        false
    }

    /// The plain lead of the side to move in discs or material, in whole units.
    fn material_lead(&self) -> i32 {
        0
    }

    /// Whether a search's score describes this position, and not one after a skirmish, so that
    /// an evaluation can learn from it. `best` is the search's move, if it has one.
    fn is_calm(&self, _best: Option<Self::Move>) -> bool {
        true
    }

    /// Chances of a win, a draw and a loss per thousand, in games that have a fitted model.
    fn win_draw_loss(&self, _score: Score) -> Option<[u32; 3]> {
        None
    }
}

/// What `EvalFile` loads. The default is built in, and a clone is cheap.
pub trait Weights: Clone + Default + Send + Sync + 'static {
    /// Reads the file that a user names, or says what is wrong with it.
    fn load(path: &str) -> Result<Self, String>;
}

impl Weights for () {
    fn load(_path: &str) -> Result<Self, String> {
        Err("this game's evaluation has no weights".into())
    }
}
