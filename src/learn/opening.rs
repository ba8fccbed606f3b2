//! Where a game of self-play begins.

use fastrand::Rng;

use super::selfplay::{Conditions, Seat};
use crate::game::{Evaluation, GameHistory, Notation, setting};
use crate::search::{Limits, Searcher, random_moves, random_opening};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Openings {
    /// Eight or nine random plies that leave the game about even.
    Even,
    /// Some random plies from any of the game's starts, which leave it undecided.
    Varied,
    /// From a quarter of this many random plies to all of them, however uneven they leave it.
    Random(u16),
}

impl<G: Evaluation + Notation> Conditions<G> {
    /// The one that `id` stands for.
    pub fn opening<S: Searcher<Game = G>>(&self, id: u64, seat: &mut Seat<S>) -> GameHistory<G> {
        let random = &mut Rng::with_seed(id);
        match self.openings {
            Openings::Even => random_opening(&self.start, &mut seat.pool, seat.table, random),
            Openings::Varied => self.varied(seat, random),
            Openings::Random(most) => {
                // Whoever chose a size of board wants games on that size.
                let varied = self.varied_start.filter(|_| setting::changed(&self.start).is_empty());
                let mut history = GameHistory::new(
                    varied.map_or_else(|| self.start.clone(), |make| make(random)),
                );
                history.play_at_random(random.u16(most / 4..=most).into(), random);
                history
            }
        }
    }

    fn varied<S: Searcher<Game = G>>(
        &self,
        seat: &mut Seat<S>,
        random: &mut Rng,
    ) -> GameHistory<G> {
        const ATTEMPTS: usize = 20;
        let limits = Limits { soft_nodes: Some(200), nodes: Some(2000), ..Limits::depth(12) };
        let bar = G::DECISIVE_LEAD.unwrap_or(i32::MAX);
        let attempt = |_| {
            let start = self.varied_start.map_or_else(|| self.start.clone(), |make| make(random));
            let history = random_moves(&start, random.u8(4..=10).into(), random);
            let score = seat.pool.best_move(&history, limits, seat.table)?.lines[0].score;
            let is_open = !score.is_mate() && score.0.abs() < bar && history.outcome().is_none();
            is_open.then_some(history)
        };
        (0..ATTEMPTS).find_map(attempt).unwrap_or_else(|| GameHistory::new(self.start.clone()))
    }
}
