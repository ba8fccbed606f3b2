//! Reasons that name a result: a forced win, a draw, or the exact margin.

use super::Reason;
use crate::analysis::{Assessment, wording};
use crate::engine::Board;
use crate::game::Score;

/// Whether the line ends the game with just the score that it was given.
fn is_borne_out(board: &Board, found: &Assessment) -> bool {
    let outcome = board.after(&found.line).ok().and_then(|end| end.outcome());
    outcome.is_some_and(|it| it.score(board.side_to_move(), found.line.len()) == found.score)
}

/// The winner's moves in a forced win that the line shows whole.
fn moves_to_win(board: &Board, found: &Assessment, longest: u32) -> Option<u32> {
    let moves = found.score.mate_moves()?.unsigned_abs();
    ((1..=longest).contains(&moves) && is_borne_out(board, found)).then_some(moves)
}

pub fn allowed_win(board: &Board, played: &Assessment, longest: u32) -> Option<Reason> {
    let moves = moves_to_win(board, played, longest).filter(|_| played.score.is_loss())?;
    let winner = board.game().side_names[(!board.side_to_move()).index()];
    let text = match moves {
        _ if board.game().lore.ends_by_mate => format!("allows mate in {moves}"),
        1 => format!("lets {winner} win at once"),
        _ => format!("lets {winner} win in {moves}"),
    };
    Some(Reason::new(text, &played.line))
}

pub fn missed_win(board: &Board, best: &Assessment, longest: u32) -> Option<Reason> {
    let moves = moves_to_win(board, best, longest).filter(|_| best.score.is_win())?;
    let win = if board.game().lore.ends_by_mate { "mate" } else { "a win" };
    Some(Reason::new(format!("misses {win} in {moves}"), &best.line))
}

pub fn forced_win(board: &Board, found: &Assessment) -> Option<Reason> {
    let moves = moves_to_win(board, found, u32::MAX).filter(|_| found.score.is_win())?;
    let text = match (board.game().lore.ends_by_mate, moves) {
        (true, 1) => "is mate".into(),
        (true, _) => format!("mates in {moves}"),
        (false, 1) => "wins at once".into(),
        (false, _) => format!("wins in {moves}"),
    };
    Some(Reason::new(text, &found.line))
}

/// Such as a stalemate or a perpetual check. A game that is won by a margin has [`change`] for it.
pub fn allowed_draw(board: &Board, played: &Assessment) -> Option<Reason> {
    const LONGEST_LINE: usize = 12;
    let outcome = board.after(&played.line).ok()?.outcome()?;
    let is_draw =
        outcome.winner.is_none() && outcome.margin.is_none() && played.score == Score::DRAW;
    let verb = if played.line.len() == 1 { "draws" } else { "allows a draw" };
    (is_draw && played.line.len() <= LONGEST_LINE)
        .then(|| Reason::new(format!("{verb} by {}", outcome.reason), &played.line))
}

/// From one certain result to another.
pub fn change(board: &Board, played: &Assessment, best: &Assessment) -> Option<Reason> {
    let describe = |found: &Assessment| {
        let result = ["a loss", "a draw", "a win"][(found.score.0.signum() + 1) as usize];
        if !found.is_exact || found.score.is_mate() {
            return found.is_proven.then(|| result.to_owned());
        }
        is_borne_out(board, found).then(|| match found.score {
            Score::DRAW => result.into(),
            Score(lead) => format!("{result} by {}", wording::margin(lead, &board.game())),
        })
    };
    let (before, after) = (describe(best)?, describe(played)?);
    (before != after).then(|| Reason::new(format!("turns {before} into {after}"), &played.line))
}
