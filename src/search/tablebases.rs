//! Exact knowledge of a game's endings, and what the root makes of it.

use std::cmp::{Ordering, Reverse};
use std::sync::Arc;

use super::{Bound, Report};
use crate::game::{Game, GameHistory, Score};

/// The score of a root that the tablebases call won: above any evaluation, and below any mate.
pub const TABLEBASE_WIN: Score = Score(25_000);

pub type MaybeTablebases<G> = Option<Arc<dyn Tablebases<G>>>;

/// Opens the tablebases that a user names, and warns of whatever it has to leave out.
pub type OpenTablebases<G> = fn(&str, &mut Vec<String>) -> MaybeTablebases<G>;

/// Each answer is `None` for a position that they do not cover.
pub trait Tablebases<G: Game>: Send + Sync {
    /// How the game compares with a draw for the side to move, just after an irreversible move.
    fn value(&self, position: &G) -> Option<Ordering>;

    /// The same as if no rule drew a game for its length.
    fn value_without_move_rule(&self, position: &G) -> Option<Ordering>;

    /// Leaves positions with more pieces uncovered, in tables that have an option for that.
    fn limit_pieces(&self, _most: usize) {}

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

/// A rule that draws a game in which, for too long, no move is made that cannot be undone.
#[derive(Clone, Copy)]
pub struct ProgressRule {
    pub plies: i32,
    /// Moves that zero the count before it comes to this are all alike, and the search chooses. That
    /// finds natural moves and short mates, where the least DTZ would give pieces away.
    pub unhurried: i32,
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

    /// Ranks moves so that they keep the result under `rule`, and without going in circles.
    /// `dtz_by_move_to` gives the distance to zeroing of the side that moves to a position, that move
    /// included; it is negative for a loss.
    pub fn by_dtz<G: Game<Move = M>>(
        history: &GameHistory<G>,
        moves: &[M],
        rule: ProgressRule,
        dtz_by_move_to: impl Fn(&G) -> Option<i32>,
    ) -> Option<Self> {
        /// Above any count of plies.
        const FAR: i32 = 1 << 20;
        let (root, keys) = (history.position(), history.repeatable_keys());
        let has_repeated =
            (0..keys.len()).any(|nth| keys[nth] == root.key() || keys[..nth].contains(&keys[nth]));
        let unhurried = if has_repeated { 0 } else { rule.unhurried };
        let rate = |&mv: &M| {
            let child = root.play(mv);
            let dtz = if is_drawn_by_rule(history, mv) { 0 } else { dtz_by_move_to(&child)? };
            let is_final = child.reversible_plies() == 0 || child.count_moves() == 0;
            let count = dtz.abs() + if is_final { 0 } else { root.reversible_plies() as i32 };
            let result = if count > rule.plies { Ordering::Equal } else { dtz.cmp(&0) };
            Some(Rating { mv, result, rank: dtz.signum() * (FAR - count.max(unhurried)) })
        };
        Some(Self::new(moves.iter().map(rate).collect::<Option<_>>()?, true))
    }

    /// Lets the search choose among all moves that keep the result, as the quickest mate may need.
    pub fn ignoring_distances(mut self) -> Self {
        self.moves.iter_mut().for_each(|rating| rating.rank = rating.result as i32);
        self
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

/// Whether `mv` ends the game although moves remain.
pub fn is_drawn_by_rule<G: Game>(history: &GameHistory<G>, mv: G::Move) -> bool {
    history.ends_within(&[mv]) && history.position().play(mv).count_moves() > 0
}
