//! A review in the making. Its game is cut into stretches, which workers take side by side.

use std::sync::Arc;

use crossbeam_channel::{Receiver, RecvError, Sender, bounded, unbounded};

use super::{Review, ReviewedMove, stretch};
use crate::analysis::{Halt, Workers};
use crate::engine::{Board, Failure, Spelling};
use crate::game::Side;
use crate::search::Limits;

/// In plies. The cuts do not depend on the number of workers, and so neither does the review.
const LONGEST_STRETCH: usize = 16;

/// Dropping it stops the work.
pub struct Pending {
    pub steps: Receiver<Step>,
    /// The plies that have had a first look, and all that need one.
    pub progress: [usize; 2],
    review: Review,
    _wanted: Sender<()>,
}

pub enum Step {
    Move,
    Stretch(Result<Vec<ReviewedMove>, Halt>),
}

impl Pending {
    /// Without `limits`, each position gets the game's usual time.
    pub fn start(workers: &Workers, board: &Board, limits: Option<Limits>) -> Self {
        let limits = limits.unwrap_or(Limits::time(board.game().lore.review_time));
        let ((_wanted, wanted), (sender, steps)) = (bounded(0), unbounded());
        let game = Arc::new(without_closing_passes(board));
        let (plies, count) = (game.plies(), game.plies().div_ceil(LONGEST_STRETCH));
        for nth in (0..count).rev() {
            let (game, sender) = (Arc::clone(&game), sender.clone());
            workers.add(&wanted, move |runner| {
                let (plies, tell) =
                    (nth * plies / count..(nth + 1) * plies / count, |it| drop(sender.send(it)));
                tell(Step::Stretch(stretch::review(runner, &game, plies, limits, &mut || {
                    tell(Step::Move)
                })));
            });
        }
        Self {
            steps,
            progress: [0, plies],
            review: Review { board: board.clone(), moves: Vec::new() },
            _wanted,
        }
    }

    /// Takes in what [`Self::steps`] gave. Returns the review once they have ended.
    pub fn take(&mut self, step: Result<Step, RecvError>) -> Result<Option<Review>, Halt> {
        match step {
            Ok(Step::Move) => self.progress[0] += 1,
            Ok(Step::Stretch(moves)) => self.review.moves.extend(moves?),
            Err(RecvError) if self.review.moves.len() < self.progress[1] => {
                return Err(Failure("a part of the review was lost".into()).into());
            }
            Err(RecvError) => return Ok(Some(self.finish())),
        }
        Ok(None)
    }

    fn finish(&mut self) -> Review {
        let (board, mut moves) =
            (self.review.board.clone(), std::mem::take(&mut self.review.moves));
        moves.sort_by_key(|it| it.ply);
        let estimate = moves.last().map(|last| last.scores[1]).unwrap_or_default();
        let yardstick = board.game().lore.yardstick;
        let is_near = |&it: &_| {
            (yardstick.worth(it) - yardstick.worth(estimate)).abs() < yardstick.thresholds()[0]
        };
        let counted = board.outcome().map(|outcome| outcome.score(Side::First, 0));
        let scores = [estimate, counted.filter(is_near).unwrap_or(estimate)];
        for (ply, mv) in (moves.len()..).zip(board.moves_from(moves.len(), Spelling::Protocol)) {
            let (side, verdict) = (board.turn(ply).1, None);
            moves.push(ReviewedMove {
                ply,
                side,
                mv,
                scores,
                verdict,
                is_forced: false,
                is_only_move: false,
            });
        }
        Review { board, moves }
    }
}

/// People end a game of Go with dead stones on the board, which the rules here would count as alive.
fn without_closing_passes(board: &Board) -> Board {
    let (mut board, pass) = (board.clone(), board.pass());
    while board.plies() > 1 && board.moves_from(board.plies() - 1, Spelling::Protocol).pop() == pass
    {
        let earlier = board.up_to(board.plies() - 1);
        if earlier.forced_pass().is_some() {
            break;
        }
        board = earlier;
    }
    board
}
