//! Why a move is bad or good. Each reason is read off a line of the search, and is true of that line.

mod material;
mod position;
mod result;

use self::material::Skirmish;
use super::Assessment;
use crate::engine::Board;

/// A forced win that takes longer says less than what is lost on the way.
const PLAIN_MATE: u32 = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// It follows the move, as in `Nf6 loses the knight on f6`.
    pub text: String,
    /// The moves that show it, from the position before the move, as the protocols spell them.
    pub line: Vec<String>,
}

impl Reason {
    fn new(text: String, line: &[String]) -> Self {
        Self { text, line: line.into() }
    }

    /// From the point of a better move.
    fn missed(self, board: &Board) -> Self {
        let mv = board.respelled(&self.line[..1]).concat();
        Self { text: format!("misses {mv}, which {}", self.text), ..self }
    }
}

/// Why `played` is worse than `best`. Both are moves on `board`.
pub fn why_worse(board: &Board, played: &Assessment, best: &Assessment) -> Option<Reason> {
    let mate = |longest| {
        let allowed = result::allowed_win(board, played, longest).filter(|_| !best.score.is_loss());
        allowed
            .or_else(|| result::missed_win(board, best, longest).filter(|_| !played.score.is_win()))
    };
    let changes_result = best.score.0.signum() != played.score.0.signum();
    mate(PLAIN_MATE)
        .or_else(|| result::allowed_draw(board, played))
        .or_else(|| result::change(board, played, best).filter(|_| changes_result))
        .or_else(|| material_difference(board, played, best))
        .or_else(|| position::prize_given_up(board, played, best))
        .or_else(|| position::prize_missed(board, played, best))
        .or_else(|| mate(u32::MAX))
        .or_else(|| result::change(board, played, best))
        .or_else(|| position::moves_lost(board, played, best))
}

/// What the side to move gains by this move, if that can be put in words.
pub fn point_of(board: &Board, found: &Assessment) -> Option<Reason> {
    result::forced_win(board, found)
        .or_else(|| Skirmish::in_line(board, &found.line).filter(|it| it.gain > 0)?.reason())
        .or_else(|| position::prize_taken(board, found))
}

fn material_difference(board: &Board, played: &Assessment, best: &Assessment) -> Option<Reason> {
    /// A score beyond this says only that the game is decided.
    const DECIDED: i32 = 700;
    /// Material explains a fall of the score by up to this many times its worth.
    const MOST_LEVERAGE: i32 = 5;
    let [own, better] = [played, best].map(|it| Skirmish::in_line(board, &it.line));
    let [gained, possible] = [&own, &better].map(|it| it.as_ref().map_or(0, |it| it.gain));
    let fall = best.score.0.clamp(-DECIDED, DECIDED) - played.score.0.clamp(-DECIDED, DECIDED);
    if possible <= gained || (possible - gained) * MOST_LEVERAGE < fall {
        None
    } else if gained < 0 && -gained >= possible {
        own?.reason()
    } else {
        Some(better.filter(|_| possible > 0 && 3 * gained <= possible)?.reason()?.missed(board))
    }
}

#[cfg(test)]
mod tests;
