//! Random openings, for code that does not know the game.

use super::Board;
use crate::game::{Game, GameHistory};
use crate::search::{Searcher, Table, ThreadPool, random_opening};

/// Plays varied, balanced moves from a position text, or from the start. The seed alone decides
/// which.
pub type Maker = fn(Option<&str>, u64) -> Result<Box<dyn Board>, String>;

pub fn make<S: Searcher>(position: Option<&str>, seed: u64) -> Result<Box<dyn Board>, String> {
    let mut start = GameHistory::new(S::Game::start());
    start.set_up(position).map_err(|error| error.0)?;
    let mut table = Table::new(1).map_err(|error| format!("no memory for a search: {error}"))?;
    let (mut pool, mut random) =
        (ThreadPool::<S>::new(Default::default()), fastrand::Rng::with_seed(seed));
    Ok(Box::new(random_opening(start.position(), &mut pool, &mut table, &mut random)))
}
