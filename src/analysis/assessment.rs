//! What one search found out about a position.

use std::time::Duration;

use crate::engine::{Board, Failure, Summary};
use crate::game::Score;
use crate::search::{Bound, Iteration, MAX_DEPTH};

#[derive(Default)]
pub struct Assessment {
    /// For the side to move.
    pub score: Score,
    /// Set if the limit fell while the score was known only from one side.
    pub bound: Option<Bound>,
    pub is_exact: bool,
    pub depth: u32,
    pub nodes: u64,
    pub time: Duration,
    /// As the protocols spell moves. Empty if the game is over.
    pub line: Vec<String>,
}

impl Assessment {
    pub fn new(
        board: &Board,
        Summary { score, progress, failure, .. }: Summary,
    ) -> Result<Self, Failure> {
        failure.map_or(Ok(()), Err)?;
        // Only a game that is over makes no progress.
        let Some(mut progress) = progress else {
            return Ok(Self { score, is_exact: true, ..Self::default() });
        };
        let has_seen_all = board.game().can_be_solved
            && progress.depth == MAX_DEPTH
            && progress.deepest_ply < MAX_DEPTH as usize;
        Ok(Self {
            score,
            bound: Some(progress.lines[0].bound).filter(|&bound| bound != Bound::Exact),
            is_exact: has_seen_all || progress.confidence == Some(Iteration::CERTAIN),
            depth: progress.depth,
            nodes: progress.nodes,
            time: progress.time,
            line: progress.lines.swap_remove(0).moves,
        })
    }
}
