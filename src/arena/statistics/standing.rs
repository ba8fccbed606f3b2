//! How an engine stands against one opponent.

use std::collections::HashMap;

use super::pentanomial::Pentanomial;
use super::sprt::{Decision, Sprt};

#[derive(Default)]
pub struct Standing {
    sprt: Option<Sprt>,
    /// Losses, draws and wins: the index is the score in half points.
    pub results: [u64; 3],
    /// By the engine, and by the opponent.
    pub forfeits: [u64; 2],
    pub pentanomial: Pentanomial,
    /// The number of games that ended with a count, and the sum of the engine's leads.
    counted: (u64, i64),
    /// By round, the half points of games whose twin is still to come.
    unpaired: HashMap<u64, usize>,
    /// A sample of the counts so far, at evenly spaced pairs. Its length is bounded.
    history: Vec<Pentanomial>,
}

impl Standing {
    pub fn new(sprt: Option<Sprt>) -> Self {
        Self { sprt, ..Self::default() }
    }

    pub fn add(&mut self, round: u64, half_points: usize) {
        self.results[half_points] += 1;
        if let Some(twin) = self.unpaired.remove(&round) {
            self.pentanomial.0[twin + half_points] += 1;
            self.sample();
        } else {
            self.unpaired.insert(round, half_points);
        }
    }

    pub fn add_lead(&mut self, lead: i32) {
        self.counted = (self.counted.0 + 1, self.counted.1 + i64::from(lead));
    }

    /// In the game's unit, such as discs.
    pub fn mean_margin(&self) -> Option<f64> {
        let (games, sum) = self.counted;
        (games > 0).then(|| sum as f64 / (100 * games) as f64)
    }

    fn sample(&mut self) {
        const MOST_SAMPLES: u64 = 512;
        let pairs = self.pentanomial.pairs();
        let spacing = pairs.div_ceil(MOST_SAMPLES).next_power_of_two();
        self.history.push(self.pentanomial);
        self.history.retain(|sample| sample.pairs() == pairs || sample.pairs() % spacing == 0);
    }

    /// It ends with the present counts.
    pub fn history(&self) -> &[Pentanomial] {
        &self.history
    }

    pub fn games(&self) -> u64 {
        self.results.iter().sum()
    }

    pub fn score_percent(&self) -> f64 {
        let [_, draws, wins] = self.results;
        50.0 * (2 * wins + draws) as f64 / self.games().max(1) as f64
    }

    pub fn sprt(&self) -> Option<&Sprt> {
        self.sprt.as_ref()
    }

    pub fn llr(&self) -> Option<f64> {
        self.sprt.filter(|_| self.pentanomial.pairs() > 0).map(|sprt| sprt.llr(self.pentanomial))
    }

    /// Without an SPRT nothing is ever decided.
    pub fn decision(&self) -> Decision {
        self.sprt.zip(self.llr()).map_or(Decision::Undecided, |(sprt, llr)| sprt.decide(llr))
    }

    /// The games that the match will last: its limit, or fewer if an SPRT looks like ending it.
    pub fn expected_games(&self, limit: Option<u64>) -> u64 {
        let by_sprt = self.sprt.map(|sprt| self.games() + sprt.games_left(self.pentanomial));
        by_sprt.into_iter().chain(limit).min().unwrap_or(0).max(self.games())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_pair_up_by_round_in_any_order() {
        let mut standing = Standing::new(None);
        for (round, half_points) in [(1, 2), (2, 0), (3, 1), (2, 0), (1, 1)] {
            standing.add(round, half_points);
        }
        assert_eq!(standing.results, [2, 2, 1]);
        assert_eq!(standing.pentanomial.0, [1, 0, 0, 1, 0]);
    }

    #[test]
    fn the_history_stays_short_and_spans_the_match() {
        let mut standing = Standing::new(None);
        (0..20_002).for_each(|game| standing.add(game / 2, 1));
        let pairs: Vec<_> = standing.history().iter().map(|sample| sample.pairs()).collect();
        assert_eq!((pairs.len(), pairs[0], pairs[pairs.len() - 1]), (313, 32, 10_001));
    }
}
