//! The sparse network, for training.
//!
//! The optimiser moves parameters in floating point, but predictions come from the integer network
//! that they round to. That is twice as fast, and trains the very network that will play.

mod backward;
mod encoding;
#[cfg(test)]
mod tests;

pub use encoding::{Encoding, Listed};
use fastrand::Rng;
use rayon::prelude::*;

use self::backward::Backward;
use super::{Model, Recipe, Size, Start};
use crate::game::Side;
use crate::network::{
    Accumulator, FeatureSet, HIDDEN_ONE, MAX_OUTPUT_WEIGHT, MULTIPLIER_BITS, Network, Shape,
    TERM_ONE,
};
use crate::support::cpu::Cpu;

const USUAL_HIDDEN: usize = 128;
/// With 33 rows in a sum, this keeps it within 16 bits. Trained sums of far more stay there too.
const MAX_HIDDEN_WEIGHT: f32 = 3.8;
const ONE: f32 = HIDDEN_ONE as f32;
const MULTIPLIER_ONE: f32 = (1_u64 << MULTIPLIER_BITS) as f32;

/// The parameters are a network's rows and its terms, and then those that several weights share
/// (a factoriser), so that what is learned about one carries over to the others: the encoding's
/// rows, two rows for the output weights of all buckets, and the terms of all buckets.
pub struct SparseModel<E> {
    encoding: E,
    shape: Shape,
    cpu: Cpu,
}

impl<E: Encoding> SparseModel<E> {
    fn first_term(&self) -> usize {
        self.shape.rows() * self.shape.hidden
    }

    fn first_shared(&self) -> usize {
        self.first_term() + self.shape.output_buckets * self.shape.terms
    }

    fn first_shared_term(&self) -> usize {
        self.first_shared() + (self.encoding.shared_rows() + 2) * self.shape.hidden
    }

    fn parameter_count(&self) -> usize {
        self.first_shared_term() + self.shape.terms
    }

    /// Where each row that `row` shares begins among the parameters.
    #[inline(always)]
    fn shared_by(&self, row: usize) -> impl Iterator<Item = usize> {
        let rows = match row.checked_sub(self.shape.bias_row()) {
            None => self.encoding.shared_by(row),
            Some(0) => Default::default(),
            Some(after) => [self.encoding.shared_rows() + (after - 1) % 2].into_iter().collect(),
        };
        rows.into_iter().map(|shared| self.first_shared() + shared * self.shape.hidden)
    }

    /// The weights of a row: its own parameters and those that it shares.
    #[inline(always)]
    fn sum_row(&self, parameters: &[f32], row: usize, weights: &mut [f32]) {
        weights.copy_from_slice(&parameters[row * weights.len()..][..weights.len()]);
        for start in self.shared_by(row) {
            add(weights, &parameters[start..]);
        }
    }

    fn random_parameters(&self, random: &mut Rng) -> Vec<f32> {
        let (mut parameters, hidden) = (vec![0.0; self.parameter_count()], self.shape.hidden);
        let mut scatter = |start: usize, spread: f32| {
            parameters[start..][..hidden].fill_with(|| spread * (2.0 * random.f32() - 1.0));
        };
        for row in 0..self.shape.inputs {
            scatter(self.shared_by(row).next().unwrap_or(row * hidden), 0.04);
        }
        for row in self.shape.output_rows(0) {
            self.shared_by(row).for_each(|start| scatter(start, (hidden as f32).sqrt().recip()));
        }
        // The biases start every unit inside its active range.
        parameters[self.shape.bias_row() * hidden..][..hidden].fill(0.3);
        parameters
    }

    /// Makes `parameters` score as `network` does, which may be smaller than this model. The units
    /// that it lacks keep their inputs, and have no say in the output.
    fn adopt_network(&self, network: &Network, parameters: &mut [f32]) {
        let (old, hidden) = (network.shape(), self.shape.hidden);
        let (own, shared) = parameters.split_at_mut(self.first_shared());
        let (shared_inputs, rest) = shared.split_at_mut(self.encoding.shared_rows() * hidden);
        shared_inputs.chunks_mut(hidden).for_each(|row| row[..old.hidden].fill(0.0));
        rest.fill(0.0);
        let (rows, terms) = own.split_at_mut(self.first_term());
        rows[self.shape.output_rows(0)[0] * hidden..].fill(0.0);
        for (row, parameters) in rows.chunks_mut(hidden).enumerate() {
            let (old_row, unit) = match row.checked_sub(self.shape.bias_row()) {
                None => (self.encoding.former_input(row, old), 1.0 / ONE),
                Some(0) => (old.bias_row(), 1.0 / ONE),
                Some(after) => (old.bias_row() + after, Self::output_unit(network)),
            };
            let values = &network.values()[old_row * old.hidden..][..old.hidden];
            parameters
                .iter_mut()
                .zip(values)
                .for_each(|(it, &value)| *it = f32::from(value) * unit);
        }
        for (parameter, &term) in terms.iter_mut().zip(&network.terms) {
            *parameter = f32::from(term) / (TERM_ONE as f32 * E::SCORE_PER_LOG_ODDS);
        }
    }

    /// The log-odds that an output weight of 1 gives a unit that is fully on.
    fn output_unit(network: &Network) -> f32 {
        network.multiplier as f32 / MULTIPLIER_ONE * ONE * ONE / E::SCORE_PER_LOG_ODDS
    }

    fn round_hidden_rows(&self, parameters: &[f32], values: &mut [i16]) {
        const ROWS_AT_A_TIME: usize = 64;
        let hidden = self.shape.hidden;
        values.par_chunks_mut(ROWS_AT_A_TIME * hidden).enumerate().for_each(|(part, rows)| {
            let mut weights = vec![0.0; hidden];
            self.cpu.run(
                #[inline(always)]
                || {
                    for (row, values) in (part * ROWS_AT_A_TIME..).zip(rows.chunks_mut(hidden)) {
                        self.sum_row(parameters, row, &mut weights);
                        for (value, weight) in values.iter_mut().zip(&weights) {
                            *value =
                                round(weight.clamp(-MAX_HIDDEN_WEIGHT, MAX_HIDDEN_WEIGHT) * ONE);
                        }
                    }
                },
            );
        });
    }
}

impl<E: Encoding> Model for SparseModel<E> {
    type Game = E::Game;
    type Input = E::Input;
    type Derived = Network;

    const RECIPE: Recipe = E::RECIPE;
    const MARGIN_SCALE: Option<f32> =
        if E::LEARNS_MARGIN { Some(E::SCORE_PER_LOG_ODDS) } else { None };
    const GROUP: usize = E::GROUP;
    const THINS_SLOPES: bool = true;
    const PLAYED_WEIGHT: f32 = E::PLAYED_WEIGHT;

    fn start(body: Option<&[u8]>, size: Size, random: &mut Rng) -> Result<Start<Self>, String> {
        let network = body.map(E::read).transpose()?;
        let former = network.as_ref().map(Network::shape);
        let hidden = size.hidden.or(former.map(|it| it.hidden)).unwrap_or(USUAL_HIDDEN);
        if let Some(former) = former.filter(|former| former.hidden > hidden) {
            return Err(format!("--hidden cannot narrow the {} units that it has", former.hidden));
        }
        let encoding = E::new(size, former)?;
        let model = Self { shape: encoding.shape(hidden), encoding, cpu: Cpu::detect() };
        let mut parameters = model.random_parameters(random);
        network.iter().for_each(|network| model.adopt_network(network, &mut parameters));
        let origin = network.map_or(0, |network| Start::<Self>::origin_of(network.values()));
        Ok(Start { model, parameters, origin })
    }

    fn adopt(&self, body: &[u8], parameters: &mut [f32]) -> Result<(), String> {
        let network = E::read(body)?;
        if network.shape().hidden > self.shape.hidden || network.shape().inputs > self.shape.inputs
        {
            return Err("it is larger than the network in training".into());
        }
        self.adopt_network(&network, parameters);
        Ok(())
    }

    fn encode(position: &E::Game) -> E::Input {
        E::encode(position)
    }

    fn batch(&self) -> usize {
        (self.parameter_count() / 32).next_power_of_two().clamp(1 << 10, 1 << 15)
    }

    fn derive(&self, parameters: &[f32]) -> Network {
        let mut network = Network::zeroed(self.shape);
        self.derive_again(parameters, &mut network);
        network
    }

    fn derive_again(&self, parameters: &[f32], network: &mut Network) {
        let (hidden, first_output) = (self.shape.hidden, self.shape.output_rows(0)[0]);
        let (hidden_rows, output_rows) = network.values_mut().split_at_mut(first_output * hidden);
        self.round_hidden_rows(parameters, hidden_rows);

        let mut outputs = vec![0.0; output_rows.len()];
        for (row, weights) in (first_output..).zip(outputs.chunks_mut(hidden)) {
            self.sum_row(parameters, row, weights);
        }
        // The largest output weight takes the largest integer, for the finest steps.
        let largest = outputs.iter().fold(1e-3, |largest, weight| weight.abs().max(largest));
        let step = largest / f32::from(MAX_OUTPUT_WEIGHT);
        output_rows
            .iter_mut()
            .zip(outputs)
            .for_each(|(it, weight)| *it = (weight / step).round() as i16);
        network.multiplier = (step * E::SCORE_PER_LOG_ODDS / (ONE * ONE) * MULTIPLIER_ONE) as i32;

        let shared = parameters[self.first_shared_term()..].iter().cycle();
        let terms = parameters[self.first_term()..].iter().zip(shared);
        for (value, (own, shared)) in network.terms.iter_mut().zip(terms) {
            *value = ((own + shared) * E::SCORE_PER_LOG_ODDS * TERM_ONE as f32).round() as i16;
        }
    }

    fn backpropagate<'a>(
        &self,
        _parameters: &[f32],
        network: &Network,
        inputs: impl Iterator<Item = &'a E::Input>,
        gradient: &mut [f32],
        mut slope: impl FnMut(usize, f32) -> f32,
    ) where
        E::Input: 'a,
    {
        let (shape, output_unit) = (self.shape, Self::output_unit(network));
        let (mut set, mut accumulator) = (FeatureSet::new(shape.inputs), Accumulator::new(network));
        let mut sides = Side::BOTH.map(|_| Backward::new(shape, output_unit));
        self.cpu.specialise_wide(
            #[inline(always)]
            move |cpu| {
                for (place, input) in inputs.enumerate() {
                    set.clear();
                    let mover = self.encoding.list_features(input, &mut set);
                    let output = accumulator.output(network, &set, mover, cpu);
                    let prediction = output.of_units as f32 * output_unit / (ONE * ONE)
                        + output.of_terms as f32 / (TERM_ONE as f32 * E::SCORE_PER_LOG_ODDS);
                    let slope = slope(place, prediction);
                    // Most bounds are kept, and teach nothing.
                    if slope == 0.0 {
                        continue;
                    }
                    let first_term = self.first_term() + set.output_bucket * shape.terms;
                    for &term in &set.terms {
                        gradient[first_term + usize::from(term)] += slope;
                    }
                    for side in Side::BOTH {
                        let row = shape.output_rows(set.output_bucket)[usize::from(side != mover)];
                        let backward = &mut sides[side.index()];
                        backward.show(set.view(side), gradient);
                        backward.learn(accumulator.sums(side), network, row, slope, gradient);
                    }
                }
                for backward in &mut sides {
                    backward.finish(gradient);
                }
            },
        );
    }

    fn complete_gradient(&self, gradient: &mut [f32]) {
        let first_shared = self.first_shared();
        let (own, shared) = gradient.split_at_mut(first_shared);
        let (rows, terms) = own.split_at(self.first_term());
        self.cpu.run(
            #[inline(always)]
            || {
                for (row, gradient) in rows.chunks(self.shape.hidden).enumerate() {
                    for start in self.shared_by(row) {
                        add(&mut shared[start - first_shared..], gradient);
                    }
                }
            },
        );
        for bucket in terms.chunks(self.shape.terms.max(1)) {
            add(&mut shared[self.first_shared_term() - first_shared..], bucket);
        }
    }

    fn export(&self, parameters: &[f32]) -> Vec<u8> {
        self.derive(parameters).to_body()
    }
}

/// As far as the shorter one goes.
#[inline(always)]
fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

/// The nearest integer, read from the low bits of a sum too large to keep a fraction. Unlike a
/// cast, which has to saturate, this is vectorised.
#[inline(always)]
fn round(number: f32) -> i16 {
    (number + (3 << 22) as f32).to_bits() as i16
}
