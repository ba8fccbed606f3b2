//! Asking for searches, without knowing who else wants the engine's attention.

use super::Assessment;
use crate::engine::{Board, Failure, Options, Order, Spelling, Summary};
use crate::search::Limits;

/// Runs searches for a front end, which may have a user to listen to meanwhile.
pub trait Runner {
    fn options(&self) -> Options;

    fn search(&mut self, board: &Board, order: Order) -> Summary;

    /// Whether the user wants no more searches for this question.
    fn is_interrupted(&self) -> bool;
}

/// Why a question got no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Halt {
    #[error("stopped")]
    Interrupted,
    #[error(transparent)]
    Failed(#[from] Failure),
}

impl dyn Runner + '_ {
    /// The best `lines` moves at full strength. An interruption only makes the answer shallow.
    pub fn best_lines(
        &mut self,
        board: &Board,
        lines: usize,
        limits: Limits,
    ) -> Result<Vec<Assessment>, Failure> {
        let order = Order::new(limits, self.options().for_analysis(lines));
        Assessment::all(board, self.search(board, order))
    }

    /// The best move at full strength, but for any that is `left_out`.
    pub fn assess(
        &mut self,
        board: &Board,
        limits: Limits,
        left_out: Option<&str>,
    ) -> Result<Assessment, Halt> {
        let others = |left_out| {
            board.legal_moves(Spelling::Protocol).into_iter().filter(|mv| mv != left_out).collect()
        };
        let options = self.options().for_analysis(1);
        let order = Order { limits, options, only_moves: left_out.map(others) };
        let best = Assessment::all(board, self.search(board, order))?.swap_remove(0);
        if self.is_interrupted() { Err(Halt::Interrupted) } else { Ok(best) }
    }

    /// Makes the line of a forced or solved game go on to its end, where the hash table cut it short.
    pub fn finish_line(&mut self, board: &Board, found: &mut Assessment) -> Result<(), Halt> {
        const LONGEST: usize = 80;
        let limits = match found.score.is_mate() {
            true => Limits { nodes: Some(20_000), ..Limits::depth(40) },
            false if found.is_exact => Limits { is_exact: true, ..Limits::default() },
            false => return Ok(()),
        };
        let length = found.score.mate_plies().map_or(LONGEST, |it| it.unsigned_abs() as usize);
        while found.line.len() < length.min(LONGEST)
            && let Some(end) = board.after(&found.line).ok().filter(|end| end.outcome().is_none())
        {
            found.line.extend(self.assess(&end, limits, None)?.line);
        }
        Ok(())
    }
}
