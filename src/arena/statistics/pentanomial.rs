//! What the results of game pairs say about strength.
//!
//! The two games of a pair share an opening, so they are not independent: the pair is the sample.

use std::f64::consts::{LN_10, SQRT_2};

/// The score of each kind of pair, from two losses to two wins.
pub const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// 95% of a normal distribution lies within this many standard deviations.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// How many pairs had each of the `PAIR_SCORES`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    pub fn pairs(self) -> u64 {
        self.0.iter().sum()
    }

    /// The mean score and its standard error.
    fn estimate(self) -> (f64, f64) {
        let pairs = self.pairs() as f64;
        let (mean, deviation) = moments(self.0.map(|count| count as f64 / pairs));
        (mean, deviation / pairs.sqrt())
    }

    /// Undefined before the first pair, and while one side has every point.
    pub fn elo(self) -> Option<f64> {
        finite(elo_of(self.estimate().0))
    }

    /// The 95% interval, unless it is open at one end.
    pub fn elo_interval(self) -> Option<[f64; 2]> {
        let (score, error) = self.estimate();
        Some([finite(elo_of(score - Z_95 * error))?, finite(elo_of(score + Z_95 * error))?])
    }

    pub fn elo_error(self) -> Option<f64> {
        self.elo_interval().map(|[low, high]| (high - low) / 2.0)
    }

    /// The likelihood of superiority, from 0 to 1.
    pub fn los(self) -> Option<f64> {
        let (score, error) = self.estimate();
        finite(normal_cdf((score - 0.5) / error))
    }

    /// Whether an even score lies outside the 95% interval.
    pub fn is_significant(self) -> bool {
        let (score, error) = self.estimate();
        (score - 0.5).abs() > Z_95 * error
    }
}

/// The mean and standard deviation of the score of a pair, given the chance of each.
pub fn moments(chances: [f64; 5]) -> (f64, f64) {
    let expectation = |of: &dyn Fn(f64) -> f64| -> f64 {
        chances.iter().zip(PAIR_SCORES).map(|(chance, score)| chance * of(score)).sum()
    };
    let mean = expectation(&|score| score);
    (mean, expectation(&|score| (score - mean).powi(2)).sqrt())
}

fn elo_of(score: f64) -> f64 {
    400.0 / LN_10 * (score / (1.0 - score)).ln()
}

pub fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo * LN_10 / 400.0).exp())
}

fn finite(number: f64) -> Option<f64> {
    number.is_finite().then_some(number)
}

fn normal_cdf(z: f64) -> f64 {
    libm::erfc(-z / SQRT_2) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected figures were computed by fastchess 1.8.2.
    #[test]
    fn the_estimates_agree_with_fastchess() {
        for (counts, expected) in [
            ([12, 340, 801, 395, 17], "7.2162 6.3400 0.9872"),
            ([3, 20, 41, 30, 9], "37.2468 32.3951 0.9886"),
            ([250, 4100, 9000, 4000, 230], "-1.3834 1.9386 0.0810"),
            ([0, 2, 5, 40, 153], "449.3540 52.8912 1.0000"),
            ([1, 0, 3, 0, 2], "58.4512 226.5699 0.7238"),
        ] {
            let pairs = Pentanomial(counts);
            let figures = [pairs.elo(), pairs.elo_error(), pairs.los()];
            assert_eq!(figures.map(|figure| format!("{:.4}", figure.unwrap())).join(" "), expected);
        }
    }

    #[test]
    fn what_the_games_cannot_tell_is_undefined() {
        let figures = |pairs: Pentanomial| [pairs.elo(), pairs.elo_error(), pairs.los()];
        assert_eq!(figures(Pentanomial::default()), [None; 3]);
        assert_eq!(figures(Pentanomial([0, 0, 9, 0, 0])), [Some(0.0), Some(0.0), None]);
        assert_eq!(figures(Pentanomial([0, 0, 0, 0, 9]))[..2], [None; 2]);
    }
}
