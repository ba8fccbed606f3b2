//! A whole game, move by move: what each move lost, and how well each side played.

mod annotate;
mod pending;
mod stretch;
mod totals;

pub use annotate::remark;
pub use pending::{Pending, Step};
pub use stretch::review_last_move;
pub use totals::{Performance, Totals};

use super::{Judgement, Verdict};
use crate::engine::Board;
use crate::game::{Score, Side};

#[derive(Clone, Debug)]
pub struct Review {
    /// At the end of the game.
    pub board: Board,
    /// One for each ply.
    pub moves: Vec<ReviewedMove>,
}

#[derive(Clone, Debug)]
pub struct ReviewedMove {
    /// From 0.
    pub ply: usize,
    pub side: Side,
    /// As the protocols spell it.
    pub mv: String,
    /// Those of the positions before and after it, for the first player.
    pub scores: [Score; 2],
    /// `None` for what is no move of the game, such as a null move, and for the passes that end one.
    pub verdict: Option<Verdict>,
    pub is_forced: bool,
    /// Whether every other move would have been a blunder, in a game whose annotators mark that.
    pub is_only_move: bool,
}

impl ReviewedMove {
    pub fn loss(&self) -> f64 {
        self.verdict.as_ref().map_or(0.0, |verdict| verdict.loss)
    }

    pub fn judgement(&self) -> Option<Judgement> {
        self.verdict.as_ref()?.judgement
    }
}

impl Review {
    /// The first player's expected result from 0 to 1, at the start and after each move.
    pub fn expectations(&self) -> Vec<f64> {
        let yardstick = self.board.game().lore.yardstick;
        self.scores().map(|score| yardstick.expectation(score)).collect()
    }

    /// At the start and after each move.
    fn scores(&self) -> impl Iterator<Item = Score> {
        let start = self.moves.first().map(|first| first.scores[0]);
        start.into_iter().chain(self.moves.iter().map(|it| it.scores[1]))
    }

    /// The few moves that did the most to decide the game, in their order.
    pub fn turning_points(&self) -> Vec<&ReviewedMove> {
        const MOST: usize = 8;
        const ENOUGH: usize = 3;
        let mut faults: Vec<_> = self.moves.iter().filter(|it| it.judgement().is_some()).collect();
        faults
            .sort_by(|a, b| b.judgement().cmp(&a.judgement()).then(b.loss().total_cmp(&a.loss())));
        let serious = faults.iter().filter(|it| it.judgement() >= Some(Judgement::Mistake)).count();
        faults.truncate(serious.clamp(ENOUGH, MOST));
        faults.sort_by_key(|it| it.ply);
        faults
    }
}

/// A score of the side to move as the first player sees it.
pub fn for_first_player(score: Score, side: Side) -> Score {
    if side == Side::First { score } else { -score }
}
