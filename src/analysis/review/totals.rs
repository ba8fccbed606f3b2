//! How well a player did, in one game and over many.

use std::collections::HashMap;

use super::{Review, ReviewedMove};
use crate::game::Side;
use crate::records::Document;

/// What is left of a move's accuracy for each inaccuracy's worth of loss.
const ACCURACY_KEPT: f64 = 0.8;
/// Without a floor, one move would decide the harmonic mean.
const LEAST_ACCURACY: f64 = 5.0;
/// A move's weight is how much the score swings within so many plies of it.
const NEIGHBOURS: usize = 3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Performance {
    /// Those in which the player had a choice to make.
    pub games: usize,
    /// The moves that were not forced.
    pub choices: usize,
    /// By their judgement.
    pub faults: [usize; 3],
    pub loss: f64,
    summed_accuracy: f64,
}

impl Performance {
    /// From 0 to 100: the mean over the games.
    pub fn accuracy(&self) -> Option<f64> {
        (self.games > 0).then(|| self.summed_accuracy / self.games as f64)
    }

    fn add(&mut self, other: Self) {
        (self.games, self.choices) = (self.games + other.games, self.choices + other.choices);
        self.faults = [0, 1, 2].map(|it| self.faults[it] + other.faults[it]);
        self.loss += other.loss;
        self.summed_accuracy += other.summed_accuracy;
    }
}

impl Review {
    /// The accuracy lies halfway between the harmonic mean of the moves, in which the worst count
    /// most, and their mean weighted by how sharp the game was at the time.
    pub fn performance(&self, side: Side) -> Performance {
        let yardstick = self.board.game().lore.yardstick;
        let [inaccuracy, ..] = yardstick.thresholds();
        let worths = Vec::from_iter(self.scores().map(|it| yardstick.worth(it) / inaccuracy));
        let is_choice =
            |it: &&ReviewedMove| it.side == side && it.verdict.is_some() && !it.is_forced;
        let mut total = Performance::default();
        let [mut reciprocals, mut weighted, mut weights] = [0.0; 3];
        for reviewed in self.moves.iter().filter(is_choice) {
            let accuracy =
                (100.0 * ACCURACY_KEPT.powf(reviewed.loss() / inaccuracy)).max(LEAST_ACCURACY);
            let near = reviewed.ply.saturating_sub(NEIGHBOURS)
                ..worths.len().min(reviewed.ply + NEIGHBOURS + 1);
            let weight = standard_deviation(&worths[near]).clamp(0.2, 2.0);
            (reciprocals, weighted, weights) =
                (reciprocals + 1.0 / accuracy, weighted + weight * accuracy, weights + weight);
            (total.choices, total.loss) = (total.choices + 1, total.loss + reviewed.loss());
            reviewed.judgement().into_iter().for_each(|it| total.faults[it as usize] += 1);
        }
        if total.choices > 0 {
            let accuracy = (total.choices as f64 / reciprocals + weighted / weights) / 2.0;
            (total.games, total.summed_accuracy) = (1, accuracy.min(100.0));
        }
        total
    }
}

fn standard_deviation(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt()
}

/// By the players' names.
#[derive(Default)]
pub struct Totals(HashMap<String, Performance>);

impl Totals {
    pub fn add(&mut self, document: &Document, review: &Review) {
        for side in Side::BOTH {
            self.0.entry(document.player(side).into()).or_default().add(review.performance(side));
        }
    }

    /// Those with the most games first.
    pub fn rows(&self) -> Vec<(String, Performance)> {
        let mut rows = Vec::from_iter(self.0.iter().map(|(name, &it)| (name.clone(), it)));
        rows.sort_by(|a, b| b.1.games.cmp(&a.1.games).then_with(|| a.0.cmp(&b.0)));
        rows
    }
}
