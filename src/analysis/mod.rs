//! What searches can tell a person about a position, as data. Nothing here prints.

mod assessment;
mod outline;

use std::time::Duration;

pub use assessment::Assessment;
pub use outline::{Branch, outline};

use crate::engine::{Board, Options, Order, Progress, PvLine, Summary};
use crate::search::Limits;
use crate::tree::Opponent;

const HINT_TIME: Duration = Duration::from_secs(1);
const COMPARISON_TIME: Duration = Duration::from_secs(2);

/// Runs searches for a front end, which may have a user to listen to meanwhile.
pub trait Runner {
    fn options(&self) -> Options;

    fn search(&mut self, board: &Board, order: Order) -> Summary;

    /// Whether the user wants no more searches for this question.
    fn is_interrupted(&self) -> bool;
}

/// The best `lines` moves at full strength, whatever level the opponent plays at.
fn best_lines(
    runner: &mut dyn Runner,
    board: &Board,
    lines: usize,
    time: Duration,
) -> Option<Progress> {
    let mut options = runner.options();
    (options.lines, options.limits_strength) = (lines, false);
    (options.opponent, options.move_overhead) = (Opponent::Perfect, Duration::ZERO);
    let limits = Limits { move_time: Some(time), ..Limits::default() };
    runner.search(board, Order::new(limits, options)).progress
}

pub fn hint(runner: &mut dyn Runner, board: &Board) -> Option<PvLine> {
    best_lines(runner, board, 1, HINT_TIME)?.lines.into_iter().next()
}

/// Every move with its best answer, or only the best one and those `asked` about.
pub fn compare_moves(runner: &mut dyn Runner, board: &Board, asked: &[String]) -> Option<Progress> {
    let mut progress = best_lines(runner, board, usize::MAX, COMPARISON_TIME)?;
    let best = progress.lines[0].moves[0].clone();
    progress
        .lines
        .retain(|it| asked.is_empty() || it.moves[0] == best || asked.contains(&it.moves[0]));
    Some(progress)
}
