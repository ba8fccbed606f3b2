//! The best few moves and replies, as a small minimax tree.

use std::cmp::Reverse;
use std::time::Duration;

use super::{Assessment, Runner};
use crate::engine::{Board, Spelling};
use crate::game::Score;
use crate::search::Limits;

const TIME_PER_BRANCHING: Duration = Duration::from_millis(150);
const MOVES: usize = 3;
const REPLIES: usize = 2;

/// A move as people write it, its score for the side that plays it, and the best replies.
pub struct Branch {
    pub name: String,
    pub score: Score,
    pub replies: Vec<Branch>,
}

/// Searches each position of the tree, and backs the scores up from its tips. The best comes first.
pub fn outline(runner: &mut dyn Runner, board: &Board, plies: usize) -> Option<Vec<Branch>> {
    branches(runner, board, plies, MOVES)
}

fn branches(
    runner: &mut dyn Runner,
    board: &Board,
    plies: usize,
    width: usize,
) -> Option<Vec<Branch>> {
    // Leaving out a single move would save little.
    let moves = board.legal_moves(Spelling::Protocol).len();
    let width = if moves == width + 1 { moves } else { width };
    let mut all = Vec::new();
    let lines = runner.best_lines(board, width, Limits::time(TIME_PER_BRANCHING)).ok()?;
    for Assessment { score, line: moves, .. } in lines {
        let next = board.after(moves.get(..1)?).ok()?;
        let goes_on = plies > 1 && !runner.is_interrupted() && next.outcome().is_none();
        let replies =
            if goes_on { branches(runner, &next, plies - 1, REPLIES)? } else { Vec::new() };
        let score = replies.first().map_or(score, |best| (-best.score).seen_from_root(1));
        all.push(Branch { name: board.written(&moves[..1]).concat(), score, replies });
    }
    all.sort_by_key(|branch| Reverse(branch.score));
    Some(all)
}
