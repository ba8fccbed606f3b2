//! What a search found out about a position, or about one of its moves.

use std::time::Duration;

use crate::engine::{Board, Failure, Progress, PvLine, Summary};
use crate::game::Score;
use crate::search::{Bound, Iteration, MAX_DEPTH, is_proven};

#[derive(Clone, Debug, Default)]
pub struct Assessment {
    /// For the side to move.
    pub score: Score,
    /// Set if the limit fell while the score was known only from one side.
    pub bound: Option<Bound>,
    /// Whether the search saw every line to the end of the game.
    pub is_exact: bool,
    /// Whether the result is certain, by that or by tablebases or a forced win.
    pub is_proven: bool,
    pub depth: u32,
    pub nodes: u64,
    pub time: Duration,
    /// As the protocols spell moves. Empty if the game is over.
    pub line: Vec<String>,
}

impl Assessment {
    /// One for each line of the search, the best first, and at least one.
    pub fn all(board: &Board, summary: Summary) -> Result<Vec<Self>, Failure> {
        summary.failure.map_or(Ok(()), Err)?;
        // Only a game that is over makes no progress.
        let over = || vec![Self::of_ending(summary.score)];
        Ok(summary.progress.map_or_else(over, |progress| Self::of_progress(board, progress)))
    }

    pub fn of_progress(board: &Board, progress: Progress) -> Vec<Self> {
        let Progress { depth, nodes, time, lines, .. } = progress;
        let has_seen_all = board.game().can_be_solved
            && depth == MAX_DEPTH
            && progress.seldepth < MAX_DEPTH as usize;
        let is_exact = has_seen_all || progress.confidence == Some(Iteration::CERTAIN);
        let has_tablebases = progress.tablebase_hits.is_some();
        let assess = |PvLine { score, bound, is_proven_draw, moves, .. }| Self {
            score,
            bound: (bound != Bound::Exact).then_some(bound),
            is_exact,
            is_proven: is_exact
                || is_proven_draw
                || score.is_mate()
                || has_tablebases && is_proven(score),
            depth,
            nodes,
            time,
            line: moves,
        };
        lines.into_iter().map(assess).collect()
    }

    pub fn of_ending(score: Score) -> Self {
        Self { score, is_exact: true, is_proven: true, ..Self::default() }
    }

    /// The same as an assessment of the move that led to the position.
    pub fn of_move(&self, mv: &str) -> Self {
        let line = [mv.into()].into_iter().chain(self.line.iter().cloned()).collect();
        Self { score: (-self.score).seen_from_root(1), bound: None, line, ..*self }
    }
}
