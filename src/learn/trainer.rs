//! Gradient descent over a dataset, an epoch at a time.

use std::panic::resume_unwind;
use std::thread;

use fastrand::Rng;

use super::Model;
use super::checkpoint::Checkpoint;
use super::dataset::{Dataset, Sample};
use super::model::sigmoid;
use super::optimiser::Adam;
use crate::game::{Game, mix};
use crate::search::Bound;

/// The rate falls along a cosine to this share of its first value.
const FINAL_RATE_SHARE: f32 = 0.02;

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub epochs: usize,
    pub rate: f32,
    pub weight_decay: f32,
    pub seed: u64,
    /// Stands for the weights that the run starts from, if any.
    pub origin: u64,
}

/// Mean squared errors of the expected result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Losses {
    pub training: f32,
    /// Against the targets of the held-out games; not a number if there are none.
    pub validation: f32,
    /// Against the real results of the held-out games, so it compares runs with other targets.
    pub result: f32,
}

pub struct Trainer<M: Model> {
    model: M,
    data: Dataset<M>,
    schedule: Schedule,
    threads: usize,
    state: Checkpoint,
}

impl<M: Model> Trainer<M> {
    /// Without `parameters`, it starts from random ones.
    pub fn new(
        model: M,
        parameters: Option<Vec<f32>>,
        data: Dataset<M>,
        schedule: Schedule,
        threads: usize,
    ) -> Self {
        let mut random = Rng::with_seed(schedule.seed);
        let parameters = parameters.unwrap_or_else(|| model.random_parameters(&mut random));
        let Schedule { epochs, rate, weight_decay, seed, origin } = schedule;
        let settings =
            [epochs as u64, rate.to_bits().into(), weight_decay.to_bits().into(), seed, origin];
        let run = settings.into_iter().fold(data.checksum, |sum, setting| mix(sum ^ setting));
        let state = Checkpoint { run, losses: Vec::new(), optimiser: Adam::new(parameters) };
        Self { model, data, schedule, threads, state }
    }

    pub fn checkpoint(&self) -> Vec<u8> {
        self.state.to_bytes(M::Game::NAME)
    }

    /// Goes on from a checkpoint of this very run.
    pub fn resume(&mut self, bytes: &[u8]) -> Result<(), String> {
        let saved = Checkpoint::from_bytes(bytes, M::Game::NAME)?;
        let sizes = [&saved, &self.state].map(|state| state.optimiser.parameters.len());
        if saved.run != self.state.run || sizes[0] != sizes[1] {
            return Err("it belongs to a run with other games or settings".into());
        }
        self.state = saved;
        Ok(())
    }

    /// One for each finished epoch.
    pub fn losses(&self) -> &[Losses] {
        &self.state.losses
    }

    pub fn export(&self) -> Vec<u8> {
        self.model.export(&self.model.weights(&self.state.optimiser.parameters))
    }

    /// Tells `on_batch` how many positions each batch had.
    pub fn train_epoch(&mut self, mut on_batch: impl FnMut(usize)) -> Losses {
        let (epoch, Schedule { epochs, rate, weight_decay, seed, .. }) =
            (self.losses().len(), self.schedule);
        let mut groups: Vec<_> = (0..self.data.training.len().div_ceil(M::GROUP)).collect();
        Rng::with_seed(mix(seed).wrapping_add(epoch as u64)).shuffle(&mut groups);
        let (batches, mut error) = (groups.len().div_ceil(M::BATCH / M::GROUP), 0.0);
        for (step, batch) in (epoch * batches..).zip(groups.chunks(M::BATCH / M::GROUP)) {
            let weights = self.model.weights(&self.state.optimiser.parameters);
            let (batch_error, gradient) = self.batch_gradient(&weights, batch);
            let done = step as f32 / (epochs as f32 * batches as f32);
            let cosine = (1.0 + (done * std::f32::consts::PI).cos()) / 2.0;
            let rate = rate * (FINAL_RATE_SHARE + (1.0 - FINAL_RATE_SHARE) * cosine);
            let gradient = self.model.parameter_gradient(gradient);
            self.state.optimiser.step(&gradient, step + 1, rate, weight_decay, M::DAMPING);
            error += f64::from(batch_error);
            on_batch(batch.iter().map(|&number| self.group(number).len()).sum());
        }
        let losses = self.validate((error / self.data.training.len() as f64) as f32);
        self.state.losses.push(losses);
        losses
    }

    fn group(&self, number: usize) -> &[Sample<M::Input>] {
        let rest = &self.data.training[number * M::GROUP..];
        &rest[..rest.len().min(M::GROUP)]
    }

    /// The sum of the squared errors of these groups, and its gradient by the weights.
    fn batch_gradient(&self, weights: &[f32], batch: &[usize]) -> (f32, Vec<f32>) {
        let work = |numbers: &[usize]| {
            // Gathered first, so that their cache misses overlap.
            let samples: Vec<_> = numbers.iter().flat_map(|&it| self.group(it)).copied().collect();
            let (mut squared_error, mut gradient) = (0.0, vec![0.0; weights.len()]);
            let inputs = samples.iter().map(|sample| sample.input);
            self.model.backpropagate(weights, inputs, &mut gradient, |place, log_odds| {
                let sample = &samples[place];
                let (loss, slope) = loss_and_slope(log_odds, sample.target(), sample.bound);
                squared_error += loss;
                slope
            });
            (squared_error, gradient)
        };
        let mut shares = batch.chunks(batch.len().div_ceil(self.threads));
        let own_share = shares.next().unwrap_or_default();
        thread::scope(|scope| {
            let start = |share| {
                thread::Builder::new().spawn_scoped(scope, move || work(share)).or(Err(share))
            };
            let others: Vec<_> = shares.map(start).collect();
            let (mut error, mut gradient) = work(own_share);
            for other in others {
                // A share whose thread could not start is done here.
                let (more_error, more) = other.map_or_else(work, |thread| {
                    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
                });
                error += more_error;
                gradient.iter_mut().zip(more).for_each(|(sum, term)| *sum += term);
            }
            (error, gradient)
        })
    }

    fn validate(&self, training: f32) -> Losses {
        let weights = self.model.weights(&self.state.optimiser.parameters);
        let (mut by_target, mut by_result) = (0.0, 0.0);
        for sample in &self.data.validation {
            let log_odds = self.model.predict(&weights, &sample.input);
            by_target += f64::from(loss_and_slope(log_odds, sample.target(), sample.bound).0);
            by_result += f64::from(loss_and_slope(log_odds, sample.result(), Bound::Exact).0);
        }
        let mean = |sum: f64| (sum / self.data.validation.len() as f64) as f32;
        Losses { training, validation: mean(by_target), result: mean(by_result) }
    }
}

/// The squared error of the expected result, and its derivative by the log-odds. A bound is
/// only wrong to cross.
#[inline(always)]
fn loss_and_slope(log_odds: f32, target: f32, bound: Bound) -> (f32, f32) {
    let expected = sigmoid(log_odds);
    let error = match bound {
        Bound::Exact => expected - target,
        Bound::Lower => (expected - target).min(0.0),
        Bound::Upper => (expected - target).max(0.0),
    };
    (error * error, 2.0 * error * expected * (1.0 - expected))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_pulls_only_from_its_wrong_side() {
        let slopes =
            |target| [Bound::Lower, Bound::Upper].map(|bound| loss_and_slope(0.0, target, bound).1);
        assert_eq!((slopes(0.75), slopes(0.25)), ([-0.125, 0.0], [0.0, 0.125]));
    }

    #[test]
    fn the_slope_of_the_loss_equals_its_finite_difference() {
        for (log_odds, target) in [(-2.0, 0.9), (0.3, 0.1), (1.5, 1.0)] {
            let [below, above] =
                [-0.01, 0.01].map(|step| loss_and_slope(log_odds + step, target, Bound::Exact).0);
            assert!(
                ((above - below) / 0.02 - loss_and_slope(log_odds, target, Bound::Exact).1).abs()
                    < 1e-4
            );
        }
    }
}
