//! The sequential probability ratio test, in the generalised form that engine testers use.
//!
//! A hypothesis fixes only the Elo difference, so each is represented by the distribution of pair
//! scores that fits the results best among those with that difference.

use std::f64::consts::{LN_10, SQRT_2};
use std::fmt;

use super::pentanomial::{PAIR_SCORES, Pentanomial, moments, score_of};
use crate::arena::keys::{self, Key};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of passing when the difference is `elo0`.
    alpha: f64,
    /// The chance of failing when the difference is `elo1`.
    beta: f64,
    model: Model,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Model {
    /// The lead in standard deviations, so that a test's length does not depend on the draw rate.
    Normalized,
    Logistic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Passed,
    Failed,
    Undecided,
}

impl Sprt {
    pub fn from_keys(keys: &[Key]) -> Result<Self, String> {
        let mut test =
            Self { elo0: 0.0, elo1: 5.0, alpha: 0.05, beta: 0.05, model: Model::Normalized };
        for key in keys {
            match key.name.as_str() {
                "elo0" => test.elo0 = key.number(-200.0..=200.0)?,
                "elo1" => test.elo1 = key.number(-200.0..=200.0)?,
                "alpha" => test.alpha = key.number(0.000_001..=0.49)?,
                "beta" => test.beta = key.number(0.000_001..=0.49)?,
                "model" => {
                    test.model = key.choice(&[
                        ("normalized", Model::Normalized),
                        ("logistic", Model::Logistic),
                    ])?;
                }
                _ => return Err(keys::unknown(key, &["elo0", "elo1", "alpha", "beta", "model"])),
            }
        }
        if test.elo0 >= test.elo1 {
            return Err(format!("elo0={} must be below elo1={}", test.elo0, test.elo1));
        }
        Ok(test)
    }

    /// The test fails at the first and passes at the second.
    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    pub fn decide(&self, llr: f64) -> Decision {
        match self.bounds() {
            [lower, _] if llr <= lower => Decision::Failed,
            [_, upper] if llr >= upper => Decision::Passed,
            _ => Decision::Undecided,
        }
    }

    /// A rough guess: until the LLR drifts to a bound, or wanders to one, whichever is sooner.
    pub fn games_left(&self, results: Pentanomial) -> u64 {
        const MOST: f64 = 1e12;
        let (llr, [lower, upper]) = (self.llr(results), self.bounds());
        let distance = if llr > 0.0 { upper - llr } else { llr - lower };
        let drifting = distance * 2.0 * results.pairs() as f64 / llr.abs();
        let variance_per_game = ((self.elo1 - self.elo0) * LN_10 / 800.0).powi(2);
        let wandering = (upper - llr) * (llr - lower) / variance_per_game;
        let games = if results.pairs() > 0 { drifting.min(wandering) } else { wandering };
        games.min(MOST).ceil() as u64
    }

    /// The log-likelihood ratio of `elo1` over `elo0`.
    pub fn llr(&self, results: Pentanomial) -> f64 {
        // A score that has not been seen must stay possible.
        const UNSEEN: f64 = 0.001;
        let counts = results.0.map(|count| (count as f64).max(UNSEEN));
        let total: f64 = counts.iter().sum();
        let seen = counts.map(|count| count / total);
        let [under0, under1] = [self.elo0, self.elo1].map(|elo| match self.model {
            Model::Logistic => fit(seen, PAIR_SCORES.map(|score| score - score_of(elo))),
            Model::Normalized => fit_lead(seen, elo * SQRT_2 * LN_10 / 800.0),
        });
        (0..5).map(|kind| counts[kind] * (under1[kind] / under0[kind]).ln()).sum()
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { elo0, elo1, alpha, beta, model } = self;
        let model = if *model == Model::Logistic { "logistic" } else { "normalized" };
        write!(out, "elo0={elo0} elo1={elo1} alpha={alpha} beta={beta} model={model}")
    }
}

/// The likeliest distribution whose mean lies `lead` standard deviations above one half. That
/// constraint is not linear, so it is linearised at the latest fit until the fit settles.
fn fit_lead(seen: [f64; 5], lead: f64) -> [f64; 5] {
    let mut chances = [0.2; 5];
    for _ in 0..30 {
        let (mean, deviation) = moments(chances);
        let spread = |score: f64| (deviation + (score - mean).powi(2) / deviation) / 2.0;
        let next = fit(seen, PAIR_SCORES.map(|score| score - 0.5 - lead * spread(score)));
        let has_settled = (0..5).all(|kind| (next[kind] / chances[kind] - 1.0).abs() < 1e-6);
        chances = next;
        if has_settled {
            break;
        }
    }
    chances
}

/// The likeliest distribution under which `excess` averages zero. It is `seen / (1 + λ excess)`
/// for one Lagrange multiplier λ, found by Newton's method inside a shrinking bracket.
fn fit(seen: [f64; 5], excess: [f64; 5]) -> [f64; 5] {
    let mut low = -1.0 / excess.into_iter().fold(f64::MIN_POSITIVE, f64::max);
    let mut high = -1.0 / excess.into_iter().fold(-f64::MIN_POSITIVE, f64::min);
    let mut multiplier = 0.0;
    for _ in 0..200 {
        let scaled = excess.map(|excess| excess / (1.0 + multiplier * excess));
        let average: f64 = (0..5).map(|kind| seen[kind] * scaled[kind]).sum();
        let slope: f64 = (0..5).map(|kind| seen[kind] * scaled[kind].powi(2)).sum();
        if average.abs() < 1e-12 {
            break;
        }
        *(if average > 0.0 { &mut low } else { &mut high }) = multiplier;
        let step = multiplier + average / slope;
        multiplier = if low < step && step < high { step } else { low.midpoint(high) };
    }
    std::array::from_fn(|kind| seen[kind] / (1.0 + multiplier * excess[kind]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::keys::parse_all;

    fn sprt(keys: &str) -> Sprt {
        Sprt::from_keys(&parse_all(keys)).unwrap()
    }

    /// The expected figures, normalized and logistic, were computed by fastchess 1.8.2.
    #[test]
    fn the_llr_agrees_with_fastchess() {
        for (counts, bounds, expected) in [
            ([12, 340, 801, 395, 17], "elo0=0 elo1=5", [1.4705, 2.2516]),
            ([3, 20, 41, 30, 9], "elo0=0 elo1=10", [0.8390, 1.1729]),
            ([250, 4100, 9000, 4000, 230], "elo0=-3 elo1=1", [-1.8543, -1.5676]),
            ([0, 0, 500, 0, 0], "elo0=0 elo1=5", [-0.2025, -7.2367]),
            ([0, 2, 5, 40, 153], "elo0=0 elo1=5", [3.7340, 2.8573]),
            ([1, 0, 3, 0, 2], "elo0=0 elo1=50", [0.1656, 0.1663]),
        ] {
            for (model, expected) in ["normalized", "logistic"].into_iter().zip(expected) {
                let llr = sprt(&format!("{bounds} model={model}")).llr(Pentanomial(counts));
                assert!((llr - expected).abs() < 0.005, "{counts:?} {model}: {llr}");
            }
        }
    }

    #[test]
    fn the_llr_is_finite_however_lopsided_the_results() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let counts = [(); 5].map(|()| [0, 0, 1, 7, 100_000][random.usize(..5)]);
            let (elo0, model) =
                (random.i32(-200..200), ["normalized", "logistic"][random.usize(..2)]);
            let test =
                sprt(&format!("elo0={elo0} elo1={} model={model}", random.i32(elo0 + 1..=200)));
            assert!(test.llr(Pentanomial(counts)).is_finite(), "{counts:?} {test}");
        }
    }

    /// The chances of each kind of pair for an engine that is exactly `elo` ahead.
    fn chances(model: Model, elo: f64) -> [f64; 5] {
        let tilted = |tilt: f64| [0.05 - tilt, 0.25 - tilt, 0.4, 0.25 + tilt, 0.05 + tilt];
        let lead = |tilt| match (model, moments(tilted(tilt))) {
            (Model::Logistic, (mean, _)) => -400.0 * (1.0 / mean - 1.0).log10(),
            (Model::Normalized, (mean, deviation)) => (mean - 0.5) / deviation * 245.67,
        };
        let tilts = (0..5000).map(|step| f64::from(step) / 100_000.0);
        tilted(tilts.into_iter().find(|&tilt| lead(tilt) >= elo - 1e-9).unwrap())
    }

    fn simulate(test: &Sprt, chances: [f64; 5], random: &mut fastrand::Rng) -> Decision {
        let mut results = Pentanomial::default();
        loop {
            let mut roll = random.f64();
            let is_rolled = |chance: &f64| {
                roll -= chance;
                roll < 0.0
            };
            results.0[chances.iter().position(is_rolled).unwrap_or(4)] += 1;
            match test.decide(test.llr(results)) {
                Decision::Undecided => {}
                decision => return decision,
            }
        }
    }

    #[test]
    fn simulated_tests_keep_their_error_rates() {
        const RUNS: usize = 1000;
        let mut random = fastrand::Rng::with_seed(2);
        for keys in ["elo1=50 beta=0.1", "elo1=40 beta=0.1 model=logistic"] {
            let test = sprt(keys);
            for (elo, mistake, promised) in [
                (test.elo0, Decision::Passed, test.alpha),
                (test.elo1, Decision::Failed, test.beta),
            ] {
                let chances = chances(test.model, elo);
                let mistakes =
                    (0..RUNS).filter(|_| simulate(&test, chances, &mut random) == mistake);
                let rate = mistakes.count() as f64 / RUNS as f64;
                let noise = 2.5 * (promised * (1.0 - promised) / RUNS as f64).sqrt();
                assert!(
                    (promised / 2.0..promised + noise).contains(&rate),
                    "{keys}: {rate} at {elo}"
                );
            }
        }
    }
}
