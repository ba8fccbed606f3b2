//! Varied openings, so that deterministic engines do not play the same game twice.

use fastrand::Rng;

use super::{Limits, Searcher, Table, ThreadPool};
use crate::game::{Game, GameHistory};

/// Random moves from `start` that leave the game open and roughly even.
pub fn random_opening<S: Searcher>(
    start: &S::Game,
    pool: &mut ThreadPool<S>,
    table: &mut Table,
    random: &mut Rng,
) -> GameHistory<S::Game> {
    const ATTEMPTS: i32 = 200;
    const TOLERANCE: i32 = 100;
    let limits = Limits { soft_nodes: Some(2000), nodes: Some(20_000), ..Limits::depth(12) };
    for attempt in 0..ATTEMPTS {
        let history = random_moves(start, random.u8(8..=9).into(), random);
        // In a game whose scores run higher, the standard relaxes until something passes.
        let tolerance = TOLERANCE * (1 + attempt / 20);
        let report = pool.best_move(&history, limits, table);
        if report.is_some_and(|report| report.lines[0].score.0.abs() <= tolerance) {
            return history;
        }
    }
    GameHistory::new(start.clone())
}

/// This many random plies, but in a short game no more than a third of it.
pub fn random_moves<G: Game>(start: &G, plies: usize, random: &mut Rng) -> GameHistory<G> {
    let mut playout = GameHistory::new(start.clone());
    playout.play_at_random(3 * plies, random);
    let mut opening = GameHistory::new(start.clone());
    playout.moves()[..playout.moves().len() / 3].iter().for_each(|&mv| opening.play(mv));
    opening
}
