//! Spall's simultaneous perturbation: two copies of an engine, with every parameter moved a step in
//! opposite directions, play a pair of games, and the parameters move towards the winner's.

use super::Parameter;
use crate::game::mix;
use crate::support::plot::{self, Axis, Panel, Series};

/// Spall's exponents, by which the rate and the step shrink.
const RATE_DECAY: f64 = 0.602;
const STEP_DECAY: f64 = 0.101;
const MOST_SAMPLES: u64 = 400;

pub struct Spsa {
    pub parameters: Vec<Parameter>,
    seed: u64,
    /// In the whole run, and so far.
    pub pairs: u64,
    pub pairs_played: u64,
    /// The values after some numbers of pairs, from none on.
    history: Vec<(u64, Vec<f64>)>,
}

impl Spsa {
    pub fn new(parameters: Vec<Parameter>, pairs: u64, seed: u64) -> Self {
        let history = vec![(0, parameters.iter().map(|it| it.value).collect())];
        Self { parameters, seed, pairs, pairs_played: 0, history }
    }

    /// The direction of a parameter in a pair, from 1, and a fraction that rounds it at random.
    fn lot(&self, pair: u64, parameter: usize) -> (f64, f64) {
        let bits = mix(mix(mix(self.seed) ^ pair).wrapping_add(parameter as u64));
        (if bits & 1 == 0 { 1.0 } else { -1.0 }, (bits >> 11) as f64 / (1_u64 << 53) as f64)
    }

    fn step_factor(&self, pair: u64) -> f64 {
        (self.pairs as f64 / pair as f64).powf(STEP_DECAY)
    }

    /// The values of the two engines in a pair.
    pub fn rivals(&self, pair: u64) -> [Vec<f64>; 2] {
        [1.0, -1.0].map(|sign| {
            let value = |(place, it): (usize, &Parameter)| {
                let (direction, fraction) = self.lot(pair, place);
                let value = it.value + sign * direction * it.step * self.step_factor(pair);
                if it.is_whole { (value + fraction).floor() } else { value }.clamp(it.min, it.max)
            };
            self.parameters.iter().enumerate().map(value).collect()
        })
    }

    /// Takes the first engine's wins less its losses.
    pub fn learn(&mut self, pair: u64, lead: i8) {
        // The rate starts as if a tenth of the run were over, which keeps the first moves small.
        let (pairs, start) = (self.pairs as f64, self.pairs as f64 / 10.0);
        let gain =
            ((start + pairs) / (start + pair as f64)).powf(RATE_DECAY) / self.step_factor(pair);
        for place in 0..self.parameters.len() {
            let (direction, it) = (self.lot(pair, place).0, &mut self.parameters[place]);
            it.value = (it.value + gain * it.rate * it.step * f64::from(lead) * direction)
                .clamp(it.min, it.max);
        }
        self.pairs_played += 1;
        if self.pairs_played.is_multiple_of(self.pairs.div_ceil(MOST_SAMPLES)) {
            self.history
                .push((self.pairs_played, self.parameters.iter().map(|it| it.value).collect()));
        }
    }

    pub fn svg(&self) -> String {
        /// As many as the plot has colours.
        const PER_PANEL: usize = 6;
        let series = |(place, it): (usize, &Parameter)| {
            let samples = self.history.iter().map(|(pairs, values)| (*pairs, values[place]));
            let first = self.history[0].1[place];
            let point =
                |(pairs, value): (u64, f64)| (2.0 * pairs as f64, (value - first) / it.step);
            let points = samples.chain([(self.pairs_played, it.value)]).map(point).collect();
            Series { label: it.name.clone(), points, band: Vec::new() }
        };
        let mut all = self.parameters.iter().enumerate().map(series);
        let panels = std::iter::from_fn(|| {
            let series = Vec::from_iter(all.by_ref().take(PER_PANEL));
            let title = "How far each parameter has moved, in its own steps".into();
            (!series.is_empty()).then(|| Panel { title, series, reference_lines: vec![0.0] })
        });
        plot::svg(Axis::Count("games"), &Vec::from_iter(panels))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noisy_games_lead_to_the_best_values_and_leave_an_idle_one_nearly_alone() {
        let start = ["low", "high", "idle"].map(|name| Parameter::whole(name, 50, 0, 100));
        let (mut spsa, mut random) =
            (Spsa::new(start.into(), 60_000, 1), fastrand::Rng::with_seed(1));
        let strength =
            |values: &Vec<f64>| -((values[0] - 30.0).powi(2) + (values[1] - 65.0).powi(2)) / 4000.0;
        for pair in 1..=spsa.pairs {
            let [first, second] = spsa.rivals(pair).each_ref().map(strength);
            let mut game = || if random.f64() < 0.5 + first - second { 1 } else { -1 };
            spsa.learn(pair, game() + game());
        }
        let misses = spsa
            .parameters
            .iter()
            .zip([30.0, 65.0, 50.0])
            .map(|(it, best)| (it.value - best).abs());
        assert!(
            misses.zip([4.0, 4.0, 12.0]).all(|(miss, most)| miss < most),
            "{:?}",
            spsa.parameters
        );
    }
}
