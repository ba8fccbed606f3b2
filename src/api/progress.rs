//! What a search has found.

use std::fmt;
use std::time::Duration;

use crate::engine::Progress as EngineProgress;
use crate::game::Score as GameScore;

/// The state of a search after an iteration, or at its end.
///
/// ```
/// use plyward::{Board, Engine, Limits};
///
/// let board = Board::new("tictactoe")?;
/// let progress = Engine::new(&board)?.search(&board, Limits::new().depth(9)).finish()?;
/// assert!(progress.depth == 9 && progress.nodes > 0 && progress.lines.len() == 1);
/// println!("{} after {:?}", progress.best_move(), progress.time);
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// In plies.
    pub depth: u32,
    /// On all threads together.
    pub nodes: u64,
    /// Since the search began.
    pub time: Duration,
    /// The best first. There is at least one, and as many as the `MultiPV` option asks for.
    pub lines: Vec<Line>,
}

impl Progress {
    /// The first move of the best line.
    pub fn best_move(&self) -> &str {
        &self.lines[0].moves[0]
    }

    pub(super) fn new(progress: &EngineProgress) -> Self {
        let lines = progress
            .lines
            .iter()
            .map(|it| Line { score: Score(it.score), moves: it.moves.clone() });
        Self {
            depth: progress.depth,
            nodes: progress.nodes,
            time: progress.time,
            lines: lines.collect(),
        }
    }
}

/// A move, and the best play after it.
///
/// ```
/// use plyward::{Board, Engine, Limits};
///
/// let mut board = Board::new("tictactoe")?;
/// board.play("b2 a2")?;
/// let line = Engine::new(&board)?.search(&board, Limits::new()).finish()?.lines.remove(0);
/// board.play(&line.moves.join(" "))?;
/// assert_eq!((line.score.mate(), board.outcome().unwrap().reason), (Some(3), "three in a row"));
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// For the side to move.
    pub score: Score,
    /// At least one, as UCI writes them.
    pub moves: Vec<String>,
}

/// The value of a position, as UCI's `score` gives it. A better one is greater, and it prints as
/// `+0.35` or `-M4`.
///
/// ```
/// use plyward::{Board, Engine, Limits};
///
/// let mut board = Board::new("tree")?;
/// board.set_up("[[300, 1200], [200, 400]]")?;
/// let score = Engine::new(&board)?.search(&board, Limits::new()).finish()?.lines[0].score;
/// assert_eq!((score.hundredths(), score.mate()), (Some(300), None));
/// assert_eq!(score.to_string(), "+3.00");
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(GameScore);

impl Score {
    /// In hundredths of the game's unit, such as a pawn or a disc, unless it is a mate.
    pub fn hundredths(self) -> Option<i32> {
        (!self.0.is_mate()).then_some(self.0.0)
    }

    /// In how many moves a forced win comes; negative for a forced loss.
    pub fn mate(self) -> Option<i32> {
        self.0.mate_moves()
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}
