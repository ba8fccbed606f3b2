//! Questions about one position: the best move, the threat, and what is wrong with the other moves.

use std::time::Duration;

use super::judgement::judge;
use super::{Assessment, Halt, Judgement, Reason, Runner, Verdict, reasons};
use crate::engine::{Board, Failure};
use crate::search::Limits;

const HINT_TIME: Duration = Duration::from_secs(1);
const THREAT_TIME: Duration = Duration::from_millis(150);
const SCORING_TIME: Duration = Duration::from_millis(300);
const COMPARISON_TIME: Duration = Duration::from_secs(2);

/// The best move of a game that is not over, and its point.
pub fn hint(
    runner: &mut dyn Runner,
    board: &Board,
) -> Result<(Assessment, Option<Reason>), Failure> {
    let best = runner.best_lines(board, 1, Limits::time(HINT_TIME))?.swap_remove(0);
    let point = reasons::point_of(board, &best);
    Ok((best, point))
}

/// What the opponent would gain by moving twice. `best` is that of the side to move. The reason's
/// line is to be played on the board that comes with it.
pub fn threat(
    runner: &mut dyn Runner,
    board: &Board,
    best: &Assessment,
) -> Result<Option<(Board, Reason)>, Halt> {
    let mut handed_over = board.clone();
    if !handed_over.hand_over() || handed_over.outcome().is_some() {
        return Ok(None);
    }
    let mut threat = runner.assess(&handed_over, Limits::time(THREAT_TIME), None)?;
    let (_, judgement) = judge(board.game().lore.yardstick, &threat.of_move(""), best);
    let is_mate = threat.score.is_win() && best.score.is_loss();
    if judgement < Some(Judgement::Mistake) && !is_mate {
        return Ok(None);
    }
    runner.finish_line(&handed_over, &mut threat)?;
    Ok(reasons::point_of(&handed_over, &threat).map(|point| (handed_over, point)))
}

/// A quick score for every move, the best first.
pub fn score_moves(runner: &mut dyn Runner, board: &Board) -> Result<Vec<Assessment>, Failure> {
    let mut lines = runner.best_lines(board, usize::MAX, Limits::time(SCORING_TIME))?;
    lines.retain(|it| !it.line.is_empty());
    Ok(lines)
}

/// Every move with its best answer.
pub struct Comparison {
    pub depth: u32,
    /// The best first. The moves of a group fail for the same reason.
    pub groups: Vec<Vec<Verdict>>,
}

/// For a game that is not over. If any moves are `asked` about, only those and the best are kept.
pub fn compare_moves(
    runner: &mut dyn Runner,
    board: &Board,
    asked: &[String],
) -> Result<Comparison, Failure> {
    let lines = runner.best_lines(board, usize::MAX, Limits::time(COMPARISON_TIME))?;
    let (best, mut groups) = (lines[0].clone(), Vec::<Vec<Verdict>>::new());
    let is_wanted = |it: &Assessment| {
        asked.is_empty() || it.line[0] == best.line[0] || asked.contains(&it.line[0])
    };
    for line in lines.into_iter().filter(is_wanted) {
        let verdict = Verdict::of_lines(board, line, best.clone());
        let text = |it: &Verdict| it.reason.as_ref().map(|reason| reason.text.clone());
        match groups
            .iter_mut()
            .find(|group| text(&verdict).is_some() && text(&group[0]) == text(&verdict))
        {
            Some(group) => group.push(verdict),
            None => groups.push(vec![verdict]),
        }
    }
    Ok(Comparison { depth: best.depth, groups })
}
