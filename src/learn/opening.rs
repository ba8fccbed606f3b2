//! Where a game of self-play begins.

use fastrand::Rng;

use crate::game::{Evaluation, Game, GameHistory};
use crate::search::{Limits, Searcher, Table, ThreadPool, random_moves, random_opening};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Openings {
    /// Eight or nine random plies that leave the game about even.
    Even,
    /// Some random plies from any of the game's starts, which leave it undecided.
    Varied,
    /// From a quarter of this many random plies to all of them, however uneven they leave it.
    Random(u16),
}

impl Openings {
    pub fn make<S: Searcher>(
        self,
        pool: &mut ThreadPool<S>,
        table: &mut Table,
        random: &mut Rng,
    ) -> GameHistory<S::Game> {
        match self {
            Self::Even => random_opening(&Game::start(), pool, table, random),
            Self::Varied => varied(pool, table, random),
            Self::Random(most) => playout(random.u16(most / 4..=most), random),
        }
    }
}

fn varied<S: Searcher>(
    pool: &mut ThreadPool<S>,
    table: &mut Table,
    random: &mut Rng,
) -> GameHistory<S::Game> {
    const ATTEMPTS: usize = 20;
    let limits = Limits { soft_nodes: Some(200), nodes: Some(2000), ..Limits::depth(12) };
    let bar = S::Game::DECISIVE_LEAD.unwrap_or(i32::MAX);
    let attempt = |_| {
        let start = S::Game::random_start(random);
        let history = random_moves(&start, random.u8(4..=10).into(), random);
        let score = pool.best_move(&history, limits, table)?.lines[0].score;
        (!score.is_mate() && score.0.abs() < bar && history.outcome().is_none()).then_some(history)
    };
    (0..ATTEMPTS).find_map(attempt).unwrap_or_else(|| GameHistory::new(Game::start()))
}

fn playout<G: Game>(plies: u16, random: &mut Rng) -> GameHistory<G> {
    let mut history = GameHistory::new(G::start());
    history.play_at_random(plies.into(), random);
    history
}
