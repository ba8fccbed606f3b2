//! What the search thread tells the rest of the program, with moves as text.

use std::time::Duration;

use super::book::BookMove;
use crate::game::Score;
use crate::search::Bound;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Progress(Progress),
    /// The game is over at the root, with this value.
    NothingToSearch(Score),
    /// The leaves below one root move.
    Counted {
        mv: String,
        leaves: u64,
    },
    /// The job broke down. It still finishes.
    Failed(Failure),
    /// The last event of every job.
    Finished(Conclusion),
}

/// The message of a panic.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search failed, which is a bug: {0}")]
pub struct Failure(pub String);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    pub depth: u32,
    /// Set once the search reads to the end of the game; at 100 percent the scores are exact.
    pub confidence: Option<u8>,
    pub seldepth: usize,
    pub nodes: u64,
    pub time: Duration,
    /// Per thousand.
    pub hashfull: u32,
    /// `None` without tablebases.
    pub tablebase_hits: Option<u64>,
    /// The best first.
    pub lines: Vec<PvLine>,
}

impl Progress {
    /// Clients expect a line before each move. `depth` is that of the book's own search.
    pub(super) fn of_book_move(chosen: &BookMove, depth: u8) -> Self {
        let line = PvLine {
            score: chosen.score.unwrap_or_default(),
            bound: Bound::Exact,
            is_proven_draw: false,
            win_draw_loss: None,
            moves: vec![chosen.mv.clone()],
            nodes: 0,
        };
        Self {
            depth: depth.max(1).into(),
            confidence: None,
            seldepth: 1,
            nodes: 0,
            time: Duration::ZERO,
            hashfull: 0,
            tablebase_hits: None,
            lines: vec![line],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PvLine {
    pub score: Score,
    /// Not exact if the search was stopped while it was finding the score anew.
    pub bound: Bound,
    /// Whether tablebases vouch for a score of zero.
    pub is_proven_draw: bool,
    pub win_draw_loss: Option<[u32; 3]>,
    /// At least one move, and none after the end of the game.
    pub moves: Vec<String>,
    /// Those that the leading thread has spent on its first move.
    pub nodes: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Move {
        best: String,
        expected_reply: Option<String>,
    },
    NoMove,
    /// `None` if the count was stopped.
    Leaves(Option<u64>),
}

/// What the events of one search add up to.
#[derive(Debug, Default)]
pub struct Summary {
    /// That of the best line, or of the game if it is over.
    pub score: Score,
    /// The latest.
    pub progress: Option<Progress>,
    /// `None` until the search has finished, and where there is no move.
    pub best: Option<String>,
    pub failure: Option<Failure>,
    pub is_finished: bool,
}

impl Summary {
    pub fn add(&mut self, event: Event) {
        match event {
            Event::Progress(progress) => {
                self.score = progress.lines[0].score;
                self.progress = Some(progress);
            }
            Event::NothingToSearch(score) => self.score = score,
            Event::Counted { .. } => {}
            Event::Failed(failure) => self.failure = Some(failure),
            Event::Finished(conclusion) => {
                self.is_finished = true;
                if let Conclusion::Move { best, .. } = conclusion {
                    self.best = Some(best);
                }
            }
        }
    }
}
