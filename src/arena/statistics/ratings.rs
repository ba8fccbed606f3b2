//! One rating for each engine of a tournament, fitted to all its games.
//!
//! The model is Bradley and Terry's, in which the expected score depends only on the difference in
//! Elo. The errors come from how the pairs of games really varied, so they allow for draws and for
//! openings that decide both games of a pair.

use std::f64::consts::LN_10;
use std::fmt;

use nalgebra::{DMatrix, DVector};

use super::pentanomial::{PAIR_SCORES, Pentanomial, Z_95};

/// Each pairing is given this much of a level pair, which keeps a clean sweep finite.
const PRIOR_PAIRS: f64 = 0.25;

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    /// Above the mean of all.
    pub elo: f64,
    /// Half its 95% interval.
    pub error: f64,
}

impl fmt::Display for Rating {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // An error of zero means only that the pairs have not yet varied.
        let error = if self.error < 1e-3 { "?".into() } else { format!("{:.0}", self.error) };
        write!(out, "{:+.0} ± {error}", self.elo)
    }
}

/// Takes two engines' numbers with the first one's results. `None` unless games link all engines.
pub fn fit(engines: usize, results: &[([usize; 2], Pentanomial)]) -> Option<Vec<Rating>> {
    let mut strengths = DVector::<f64>::zeros(engines);
    for _ in 0..200 {
        // A constant in each entry fixes the mean, about which the games say nothing.
        let mut information = DMatrix::from_element(engines, engines, 1.0);
        let (mut variance, mut surplus) =
            (DMatrix::zeros(engines, engines), DVector::zeros(engines));
        for &([first, second], pairs) in results.iter().filter(|result| result.1.pairs() > 0) {
            let expected = 1.0 / (1.0 + (strengths[second] - strengths[first]).exp());
            let seen = PAIR_SCORES.into_iter().zip(pairs.0.map(|count| count as f64));
            let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
                seen.clone()
                    .chain([(0.5, PRIOR_PAIRS)])
                    .map(|(score, count)| count * term(score))
                    .sum()
            };
            let surprise = sum(&|score| score - expected);
            (surplus[first], surplus[second]) =
                (surplus[first] + surprise, surplus[second] - surprise);
            link(&mut information, first, second, sum(&|_| expected * (1.0 - expected)));
            link(&mut variance, first, second, sum(&|score| (score - expected).powi(2)));
        }
        let inverse = information.cholesky().filter(|it| it.l().diagonal().min() > 1e-5)?.inverse();
        let step = &inverse * surplus;
        strengths += &step / step.amax().max(1.0);
        if step.amax() < 1e-9 {
            let (covariance, scale) = (&inverse * variance * &inverse, 400.0 / LN_10);
            let error =
                |engine| Z_95 * scale * f64::sqrt(f64::max(covariance[(engine, engine)], 0.0));
            return Some(
                (0..engines)
                    .map(|it| Rating { elo: scale * strengths[it], error: error(it) })
                    .collect(),
            );
        }
    }
    None
}

/// Adds what depends on the difference between two engines.
fn link(matrix: &mut DMatrix<f64>, first: usize, second: usize, weight: f64) {
    for (one, other) in [(first, second), (second, first)] {
        matrix[(one, one)] += weight;
        matrix[(one, other)] -= weight;
    }
}

#[cfg(test)]
mod tests {
    use super::super::pentanomial::score_of;
    use super::*;

    #[test]
    fn the_intervals_cover_the_true_ratings_of_six_engines_19_times_in_20() {
        const TRUTH: [f64; 6] = [180.0, 60.0, 20.0, -10.0, -90.0, -160.0];
        let (mut random, mut covered) = (fastrand::Rng::with_seed(1), 0);
        let pairings = (0..6).flat_map(|first| (first + 1..6).map(move |second| [first, second]));
        for _ in 0..500 {
            let mut play = |[first, second]: [usize; 2]| {
                let (score, mut pairs) =
                    (score_of(TRUTH[first] - TRUTH[second]), Pentanomial::default());
                for _ in 0..25 {
                    // The opening favours one colour, and half of what could be a draw is one.
                    let bias = (random.f64() - 0.5) * 1.6 * score.min(1.0 - score);
                    let half_points = [score + bias, score - bias].map(|score| {
                        let (roll, half_draws) = (random.f64(), score.min(1.0 - score) / 2.0);
                        usize::from(roll < score - half_draws)
                            + usize::from(roll < score + half_draws)
                    });
                    pairs.0[half_points[0] + half_points[1]] += 1;
                }
                ([first, second], pairs)
            };
            let ratings = fit(6, &Vec::from_iter(pairings.clone().map(&mut play))).unwrap();
            covered += ratings
                .iter()
                .zip(TRUTH)
                .filter(|(it, elo)| (it.elo - elo).abs() < it.error)
                .count();
        }
        println!("{covered} of 3000");
        assert!((2805..2895).contains(&covered), "{covered} of 3000");
    }

    #[test]
    fn a_sweep_is_finite_and_an_engine_without_games_has_no_rating() {
        let sweep = ([0, 1], Pentanomial([0, 0, 0, 0, 15]));
        let ratings = fit(2, &[sweep]).unwrap();
        assert!((300.0..600.0).contains(&ratings[0].elo) && ratings[0].error > 50.0, "{ratings:?}");
        assert!(fit(3, &[sweep]).is_none());
    }
}
