//! Exact knowledge of a game's endings, and what the root makes of it.

use std::cmp::{Ordering, Reverse};
use std::sync::Arc;

use super::{Bound, Report};
use crate::game::{Game, GameHistory, Score};

/// The score of a root that the tablebases call won: above any evaluation, and below any mate.
pub const TABLEBASE_WIN: Score = Score(25_000);

/// Opens the tablebases that a user names, and warns of whatever it has to leave out.
pub type OpenTablebases<G> = fn(&str, &mut Vec<String>) -> Option<Arc<dyn Tablebases<G>>>;

/// Each answer is `None` for a position that they do not cover.
pub trait Tablebases<G: Game>: Send + Sync {
    /// How the game compares with a draw for the side to move, just after an irreversible move.
    fn value(&self, position: &G) -> Option<Ordering>;

    /// What each of `moves` is worth at the end of `history`.
    fn rate(&self, history: &GameHistory<G>, moves: &[G::Move]) -> Option<Ratings<G::Move>>;

    /// The value in words.
    fn describe(&self, position: &G) -> Option<String>;
}

/// Whether a score in a game with tablebases is a proven result rather than an estimate.
#[inline(always)]
pub fn is_proven(score: Score) -> bool {
    score.0.abs() > TABLEBASE_WIN.0 - Score::MAX_MATE_PLIES
}

#[derive(Clone, Copy, Debug)]
pub struct Rating<M> {
    pub mv: M,
    /// How the game then compares with a draw.
    pub result: Ordering,
    /// Higher is better, and between equals the search decides.
    pub rank: i32,
}

pub struct Ratings<M> {
    /// The best first.
    moves: Vec<Rating<M>>,
    /// Whether the best moves are sure to get on with a win, so that the search need not probe.
    pub ensure_progress: bool,
}

impl<M: Copy + Eq> Ratings<M> {
    pub fn new(mut moves: Vec<Rating<M>>, ensure_progress: bool) -> Self {
        moves.sort_by_key(|rating| Reverse(rating.rank));
        Self { moves, ensure_progress }
    }

    pub fn of(&self, mv: M) -> Option<&Rating<M>> {
        self.moves.iter().find(|rating| rating.mv == mv)
    }

    /// The moves of the best rank. If they are fewer than `lines`, just enough others follow that
    /// every candidate gets a line, so that the search cannot drop a better one.
    pub fn candidates(&self, lines: usize) -> Vec<M> {
        let best = self.moves.iter().take_while(|it| it.rank == self.moves[0].rank).count();
        self.moves.iter().take(best.max(lines)).map(|rating| rating.mv).collect()
    }

    /// The report with the tablebases' order and results in place of the search's estimates.
    pub fn overrule(&self, report: &Report<M>) -> Report<M> {
        let mut report = report.clone();
        report.lines.sort_by_key(|line| Reverse(self.of(line.moves[0]).map(|it| it.rank)));
        for line in &mut report.lines {
            let Some(rating) = self.of(line.moves[0]) else { continue };
            if !line.score.is_mate() || line.score.cmp(&Score::DRAW) != rating.result {
                line.score = Score(rating.result as i32 * TABLEBASE_WIN.0);
                (line.bound, line.is_proven_draw) = (Bound::Exact, rating.result.is_eq());
            }
        }
        report
    }
}
