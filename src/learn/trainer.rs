//! Gradient descent over a stream of positions.

use std::io;

use bytemuck::cast_slice_mut;
use fastrand::Rng;
use memmap2::MmapMut;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::checkpoint::Checkpoint;
use super::data::dataset::{Dataset, DatasetError};
use super::data::samples::Sample;
use super::model::sigmoid;
use super::optimiser::{Adam, Step};
use super::{Model, Start};
use crate::game::{Game, mix};
use crate::search::Bound;
use crate::support::cpu::{prefetch, scattered_memory};

/// The rate falls along a cosine to this share of its first value.
const FINAL_RATE_SHARE: f32 = 0.02;
/// Adam's first steps move every parameter by the whole rate, so it rises over this many.
const WARM_UP_STEPS: f32 = 100.0;

/// Groups of samples that followed each other in the data.
type Batch<'a, M> = [&'a [Sample<<M as Model>::Input>]];

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// How many to train on in all. An epoch is over when each has been seen once.
    pub positions: u64,
    pub rate: f32,
    pub weight_decay: f32,
    pub seed: u64,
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
    data: Dataset<M>,
    schedule: Schedule,
    pool: ThreadPool,
    descent: Descent<M>,
    /// Stands for the games, the settings and the first parameters.
    run: u64,
    losses: Vec<Losses>,
    /// The share of the schedule that lies behind.
    progress: f64,
}

/// What a step changes.
struct Descent<M: Model> {
    model: M,
    optimiser: Adam,
    derived: M::Derived,
    /// One for each thread, all zeros between steps.
    gradients: Vec<MmapMut>,
}

impl<M: Model> Trainer<M> {
    pub fn new(
        Start { model, parameters, origin }: Start<M>,
        data: Dataset<M>,
        schedule: Schedule,
        threads: usize,
    ) -> io::Result<Self> {
        /// Each has a gradient of its own, and beyond this, adding them up would take the time.
        const MOST_THREADS: usize = 32;
        let Schedule { positions, rate, weight_decay, seed } = schedule;
        let epochs = positions / data.training.max(1);
        let settings = [epochs, rate.to_bits().into(), weight_decay.to_bits().into(), seed, origin];
        let run = settings.into_iter().fold(data.checksum, |sum, setting| mix(sum ^ setting));
        let pool = ThreadPoolBuilder::new().num_threads(threads.min(MOST_THREADS)).build();
        let pool = pool.map_err(io::Error::other)?;
        let gradient = |_| scattered_memory(size_of_val(&parameters[..]).next_multiple_of(2 << 20));
        let gradients = (0..pool.current_num_threads()).map(gradient).collect::<io::Result<_>>()?;
        let derived = pool.install(|| model.derive(&parameters));
        let descent = Descent { model, optimiser: Adam::new(parameters), derived, gradients };
        Ok(Self { data, schedule, pool, descent, run, losses: Vec::new(), progress: 0.0 })
    }

    pub fn checkpoint(&self) -> Vec<u8> {
        let (losses, optimiser) = (self.losses.clone(), self.descent.optimiser.clone());
        Checkpoint { run: self.run, losses, optimiser }.to_bytes(M::Game::NAME)
    }

    /// Goes on from a checkpoint of this very run.
    pub fn resume(&mut self, bytes: &[u8]) -> Result<(), String> {
        let Checkpoint { run, losses, optimiser } = Checkpoint::from_bytes(bytes, M::Game::NAME)?;
        let descent = &mut self.descent;
        if run != self.run || optimiser.parameters.len() != descent.optimiser.parameters.len() {
            return Err("it belongs to a run with other games or settings".into());
        }
        descent.derived = self.pool.install(|| descent.model.derive(&optimiser.parameters));
        (descent.optimiser, self.losses) = (optimiser, losses);
        self.progress = self.positions_done() as f64 / self.schedule.positions as f64;
        Ok(())
    }

    /// One for each finished epoch.
    pub fn losses(&self) -> &[Losses] {
        &self.losses
    }

    pub fn is_finished(&self) -> bool {
        self.progress >= 1.0
    }

    /// The body of a file of weights.
    pub fn export(&self) -> Vec<u8> {
        self.pool.install(|| self.descent.model.export(&self.descent.optimiser.parameters))
    }

    /// As [`Self::export`], for the average of the trained weights and those of `body`, which
    /// have the given `share` in it.
    pub fn export_averaged(&self, body: &[u8], share: f32) -> Result<Vec<u8>, String> {
        let Descent { model, optimiser, .. } = &self.descent;
        let mut average = optimiser.parameters.clone();
        model.adopt(body, &mut average)?;
        for (average, trained) in average.iter_mut().zip(&optimiser.parameters) {
            *average = trained + (*average - trained) * share;
        }
        Ok(self.pool.install(|| model.export(&average)))
    }

    fn positions_done(&self) -> u64 {
        self.data.training.saturating_mul(self.losses.len() as u64)
    }

    /// Tells `on_batch` how many positions each batch had. It answers with the share of the schedule
    /// that should be over by now, and the rate falls sooner if that is more than the positions make.
    pub fn train_epoch(
        &mut self,
        mut on_batch: impl FnMut(usize) -> f64 + Send,
    ) -> Result<Losses, DatasetError> {
        let Schedule { positions, rate, weight_decay, seed } = self.schedule;
        let (before, batch) = (self.positions_done(), self.descent.model.batch());
        let mut random = Rng::with_seed(mix(seed).wrapping_add(self.losses.len() as u64));
        let (mut done, mut error) = (0, 0.0);
        let mut number = self.losses.len() * (self.data.training as usize).div_ceil(batch);
        let warm_up = WARM_UP_STEPS.min(positions as f32 / batch as f32 / 10.0);
        let train = |groups: &Batch<M>| {
            number += 1;
            let cosine = (1.0 + (self.progress as f32 * std::f32::consts::PI).cos()) / 2.0;
            let share = FINAL_RATE_SHARE + (1.0 - FINAL_RATE_SHARE) * cosine;
            let rate = rate * share * (number as f32 / warm_up).min(1.0);
            let step = Step { number, rate, weight_decay, epsilon: M::ADAM_EPSILON };
            error += f64::from(self.descent.step(groups, step));
            let count = groups.iter().map(|group| group.len()).sum();
            done += count as u64;
            self.progress = on_batch(count).max((before + done) as f64 / positions as f64);
            self.progress < 1.0
        };
        let most = positions.saturating_sub(before);
        self.pool.install(|| self.data.for_each_batch((batch, most), &mut random, train))?;
        let [validation, result] = self.validate()?;
        let losses = Losses { training: (error / done as f64) as f32, validation, result };
        self.losses.push(losses);
        Ok(losses)
    }

    fn validate(&self) -> Result<[f32; 2], DatasetError> {
        if self.data.validation == 0 {
            return Ok([f32::NAN; 2]);
        }
        let Descent { model, optimiser, derived, .. } = &self.descent;
        let measure = |samples: &[Sample<M::Input>]| {
            let (inputs, mut sums) = (samples.iter().map(|sample| &sample.input), [0.0; 2]);
            model.backpropagate(
                &optimiser.parameters,
                derived,
                inputs,
                &mut [],
                |place, log_odds| {
                    let targets = [samples[place].target(), samples[place].result()];
                    for (sum, target) in sums.iter_mut().zip(targets) {
                        *sum += f64::from(loss_and_slope(log_odds, target, Bound::Exact).0);
                    }
                    0.0
                },
            );
            sums
        };
        let sums = self.pool.install(|| self.data.sum_over_held_out(measure))?;
        Ok(sums.map(|sum| (sum / self.data.validation as f64) as f32))
    }
}

impl<M: Model> Descent<M> {
    /// Learns from one batch, and returns the sum of its squared errors.
    fn step(&mut self, groups: &Batch<M>, step: Step) -> f32 {
        let Self { model, optimiser, derived, gradients } = self;
        let count = optimiser.parameters.len();
        let mut gradients: Vec<&mut [f32]> =
            gradients.iter_mut().map(|memory| &mut cast_slice_mut(memory)[..count]).collect();
        let shares = groups.par_chunks(groups.len().div_ceil(gradients.len()));
        let work = |(groups, gradient): (&Batch<M>, &mut &mut [f32])| {
            let samples: Vec<_> = groups.iter().copied().flatten().collect();
            let (inputs, mut squared_error) = (samples.iter().map(|it| &it.input), 0.0);
            let mut thinning = Thinning::default();
            model.backpropagate(
                &optimiser.parameters,
                derived,
                inputs,
                gradient,
                |place, log_odds| {
                    samples.get(place + 8).into_iter().for_each(|&later| prefetch(later));
                    let sample = samples[place];
                    let (loss, slope) = loss_and_slope(log_odds, sample.target(), sample.bound);
                    let slope = if sample.was_played() { M::PLAYED_WEIGHT * slope } else { slope };
                    squared_error += loss;
                    if M::THINS_SLOPES { thinning.apply(slope) } else { slope }
                },
            );
            model.complete_gradient(gradient);
            squared_error
        };
        let errors: Vec<f32> = shares.zip(&mut gradients).map(work).collect();
        optimiser.step(gradients, step);
        model.derive_again(&optimiser.parameters, derived);
        errors.iter().sum()
    }
}

/// Importance sampling: of the slopes below a threshold only some are followed, each as if it were
/// that large. The gradient stays the same on average, for half of the backward passes.
#[derive(Default)]
struct Thinning {
    /// Twice the running mean of the sizes of the slopes that are not zero.
    threshold: f32,
    /// The small slopes that no followed one has stood in for yet, in thresholds.
    owed: f32,
}

impl Thinning {
    #[inline(always)]
    fn apply(&mut self, slope: f32) -> f32 {
        let (size, threshold) = (slope.abs(), self.threshold);
        if size == 0.0 {
            return 0.0;
        }
        self.threshold += (2.0 * size - threshold) / 256.0;
        if size >= threshold {
            return slope;
        }
        self.owed += size / threshold;
        if self.owed < 1.0 {
            return 0.0;
        }
        self.owed -= 1.0;
        threshold.copysign(slope)
    }
}

/// The squared error of the expected result, and its derivative by the log-odds. A prediction on
/// the right side of a bound has no error.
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
    use crate::games::chess::network;
    use crate::learn::Size;
    use crate::learn::chess::ChessModel;

    #[test]
    fn an_average_lies_between_its_networks_and_keeps_the_new_units() {
        let start = |hidden, seed| {
            let size = Size { hidden: Some(hidden), king_buckets: None };
            ChessModel::start(None, size, &mut Rng::with_seed(seed)).unwrap()
        };
        let [narrow, too_wide] =
            [start(32, 1), start(96, 2)].map(|it| it.model.export(&it.parameters));
        let data = Dataset::new(ChessModel::RECIPE.targets, false);
        let schedule = Schedule { positions: 1, rate: 0.0, weight_decay: 0.0, seed: 0 };
        let trainer = Trainer::new(start(64, 3), data, schedule, 1).unwrap();
        assert!(trainer.export_averaged(&too_wide, 0.25).is_err());

        let average = trainer.export_averaged(&narrow, 0.25).unwrap();
        let [narrow, trained, average] =
            [narrow, trainer.export(), average].map(|body| network::from_body(&body).unwrap());
        for row in 0..narrow.shape().inputs {
            for unit in 0..64 {
                let own = f32::from(trained.values()[row * 64 + unit]);
                let other = if unit < 32 { narrow.values()[row * 32 + unit].into() } else { own };
                let found = f32::from(average.values()[row * 64 + unit]);
                assert!((found - (0.75 * own + 0.25 * other)).abs() <= 1.0, "{row} {unit}");
            }
        }
    }

    #[test]
    fn a_bound_pulls_only_from_its_wrong_side() {
        let slopes =
            |target| [Bound::Lower, Bound::Upper].map(|bound| loss_and_slope(0.0, target, bound).1);
        assert_eq!((slopes(0.75), slopes(0.25)), ([-0.125, 0.0], [0.0, 0.125]));
    }

    #[test]
    fn thinning_keeps_the_sum_of_the_slopes_with_fewer_of_them() {
        let (mut random, mut thinning) = (Rng::with_seed(1), Thinning::default());
        let slopes: Vec<_> = (0..100_000).map(|_| (random.f32() - 0.4).powi(3)).collect();
        let thinned: Vec<_> = slopes.iter().map(|&slope| thinning.apply(slope)).collect();
        let ratio = thinned.iter().sum::<f32>() / slopes.iter().sum::<f32>();
        assert!((0.98..1.02).contains(&ratio), "{ratio}");
        assert!(thinned.iter().filter(|&&slope| slope != 0.0).count() < 50_000);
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
