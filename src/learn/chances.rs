//! Fitting the curve of chances to the scores and results of games, by maximum likelihood.

use std::collections::BTreeMap;

use super::data::games_file::StoredGame;
use super::data::samples::replay;
use crate::game::{Chances, Evaluation, Score, Side};
use crate::learn::data::MoveCode;

const SCORE_STEP: i32 = 4;
const MATERIAL_STEPS: f32 = 20.0;
/// Games are decided long before this, and what little goes wrong there would bend the curve.
const GREATEST_SCORE: i32 = 600;
/// Fewer say little, since the moves of one game share its result.
pub const FEWEST_GAMES: usize = 40;

#[derive(Default)]
pub struct ChancesFit {
    /// Wins, draws and losses, by step of material and of score.
    counts: BTreeMap<(u8, i32), [u64; 3]>,
    pub games: usize,
}

/// What was said of the moves in a range of scores, and what came of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Calibration {
    pub moves: u64,
    /// The shares of wins, draws and losses.
    pub stated: [f64; 3],
    pub happened: [f64; 3],
}

impl ChancesFit {
    /// Counts the moves of `sides`, with their scores divided by `factor`. `None` if one is illegal.
    pub fn add<G: Evaluation + MoveCode>(
        &mut self,
        game: &StoredGame,
        sides: &[Side],
        factor: impl Fn(&G) -> f32,
    ) -> Option<()> {
        self.games += 1;
        replay(game, |number, position: &G, _| {
            let (side, score) = (position.side_to_move(), game.turns[number].score);
            let score = score.map(|score| (f32::from(score) / factor(position)).round() as i32);
            // Where one result is impossible, the curve is not asked.
            let is_open = |&it: &i32| Side::BOTH.iter().all(|&by| position.may_win(by, Score(it)));
            if let Some(score) = score.filter(|it| it.abs() <= GREATEST_SCORE).filter(is_open)
                && sides.contains(&side)
            {
                let material = (position.phase() * MATERIAL_STEPS).round() as u8;
                let step = (score as f32 / SCORE_STEP as f32).round() as i32;
                let result = game.winner.map_or(1, |winner| if winner == side { 0 } else { 2 });
                self.counts.entry((material, step)).or_default()[result] += 1;
            }
            Some(())
        })
    }

    /// Material, score and counts.
    fn cells(&self) -> impl Iterator<Item = (f32, f32, [u64; 3])> {
        self.counts.iter().map(|(&(material, step), &counts)| {
            (f32::from(material) / MATERIAL_STEPS, (step * SCORE_STEP) as f32, counts)
        })
    }

    fn log_likelihood(&self, chances: &Chances) -> f64 {
        let of_cell = |(material, score, counts): (f32, f32, [u64; 3])| -> f64 {
            let terms = shares(chances, score, material).into_iter().zip(counts);
            terms.map(|(share, count)| count as f64 * (share + 1e-4).ln()).sum()
        };
        self.cells().map(of_cell).sum()
    }

    /// By a pattern search, which four numbers allow. `None` if there are too few games.
    pub fn solve(&self) -> Option<Chances> {
        let curve = |[a, b, c, d]: [f32; 4]| Chances { middle: [a, b], width: [c, d] };
        let (mut best, mut step) = ([100.0, 100.0, 50.0, 50.0], 32.0);
        let mut most = self.log_likelihood(&curve(best));
        while step > 0.1 {
            let before = best;
            for (index, change) in (0..4).flat_map(|index| [(index, step), (index, -step)]) {
                let mut next = best;
                next[index] += change;
                if curve(next).is_valid() && next[index] < 10.0 * GREATEST_SCORE as f32 {
                    let likelihood = self.log_likelihood(&curve(next));
                    (best, most) =
                        if likelihood > most { (next, likelihood) } else { (best, most) };
                }
            }
            step /= if best == before { 2.0 } else { 1.0 };
        }
        (self.games >= FEWEST_GAMES && !self.counts.is_empty()).then_some(curve(best))
    }

    /// For the side that is ahead, in five ranges of the chance of winning that `chances` states.
    pub fn calibration(&self, chances: &Chances) -> [Calibration; 5] {
        let mut rows = [Calibration::default(); 5];
        for (material, score, mut counts) in self.cells() {
            if score < 0.0 {
                counts.reverse();
            }
            let (stated, moves) =
                (shares(chances, score.abs(), material), counts.iter().sum::<u64>());
            let row = &mut rows[((stated[0] * 5.0) as usize).min(4)];
            row.moves += moves;
            for result in 0..3 {
                row.stated[result] += stated[result] * moves as f64;
                row.happened[result] += counts[result] as f64;
            }
        }
        rows.map(|Calibration { moves, stated, happened }| {
            let [stated, happened] =
                [stated, happened].map(|sums| sums.map(|sum| sum / moves as f64));
            Calibration { moves, stated, happened }
        })
    }
}

fn shares(chances: &Chances, score: f32, material: f32) -> [f64; 3] {
    let [win, loss] = [score, -score].map(|lead| chances.of_winning(lead, material));
    [win, (1.0 - win - loss).max(0.0), loss]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_that_made_the_results_is_found() {
        let truth = Chances { middle: [150.0, 70.0], width: [25.0, 45.0] };
        let mut fit = ChancesFit::default();
        for (material, step) in (0..=20).flat_map(|it| (-80..=80).map(move |step| (it, step))) {
            let shares = shares(&truth, (step * SCORE_STEP) as f32, f32::from(material) / 20.0);
            fit.counts.insert((material, step), shares.map(|share| (share * 1e4).round() as u64));
        }
        assert_eq!(fit.solve(), None);
        fit.games = FEWEST_GAMES;
        let found = fit.solve().unwrap();
        let numbers = |it: Chances| [it.middle, it.width].concat();
        assert!(
            numbers(found).iter().zip(numbers(truth)).all(|(a, b)| (a - b).abs() < 1.0),
            "{found:?}"
        );

        let worst = |chances| {
            let misses =
                fit.calibration(chances).map(|row| (row.stated[0] - row.happened[0]).abs());
            misses.into_iter().fold(0.0, f64::max)
        };
        assert!(worst(&found) < 0.005 && worst(&Chances { middle: [60.0; 2], ..truth }) > 0.1);
    }
}
