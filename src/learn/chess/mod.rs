//! The chess network in floating point, for training.

mod board;
mod perspective;

use std::borrow::Cow;
use std::ops::Range;

use arrayvec::ArrayVec;
use fastrand::Rng;

use self::board::PackedBoard;
use self::perspective::{Perspective, Rows};
use super::Model;
use crate::cpu::Cpu;
use crate::game::Side;
use crate::games::chess::Position;
use crate::games::chess::activity::{MOST_TERMS, TERMS, survey};
use crate::games::chess::inputs::{INPUTS, PLACINGS};
use crate::games::chess::network::{
    BLOCK, HIDDEN_ONE, MAX_OUTPUT_WEIGHT, MULTIPLIER_BITS, Network, STAGES, TERM_ONE, stage,
};

/// Makes +100 about an even chance of winning; `docs/training.md` has the fit.
const SCORE_PER_LOG_ODDS: f32 = 108.0;
/// With 33 rows in a sum, this keeps it within 16 bits.
const MAX_HIDDEN_WEIGHT: f32 = 3.8;
/// The terms of one stage.
const STAGE_TERMS: usize = 2 * TERMS;
/// Rows that the inputs share: one for each piece and square in any plight, and one for each piece
/// and plight on any square.
const SHARED_INPUT_ROWS: usize = PLACINGS + INPUTS / 64;
/// Two more are shared by the output weights of all stages.
const SHARED_ROWS: usize = SHARED_INPUT_ROWS + 2;

/// The weights are the rows of a [`Network`] and then its terms. The parameters add the shared
/// rows, and terms that all stages share.
pub struct ChessModel {
    hidden: usize,
    cpu: Cpu,
}

impl ChessModel {
    /// `hidden` is a width that a [`Network`] can have.
    pub fn new(hidden: usize) -> Self {
        Self { hidden, cpu: Cpu::detect() }
    }

    /// The parameters that score as `network` does, which may be narrower than this model. The
    /// units that it lacks start at random, with no say in the output.
    pub fn parameters_of(&self, network: &Network, random: &mut Rng) -> Vec<f32> {
        let (width, one) = (network.blocks() * BLOCK, f32::from(HIDDEN_ONE));
        let output_unit =
            network.multiplier as f32 / 2_f32.powi(MULTIPLIER_BITS as i32) * one * one;
        let mut parameters = self.random_parameters(random);
        parameters[Network::FIRST_OUTPUT_ROW * self.hidden..].fill(0.0);
        for (index, value) in network.values().enumerate() {
            let is_output = index / width >= Network::FIRST_OUTPUT_ROW;
            parameters[index / width * self.hidden + index % width] = f32::from(value)
                * if is_output { output_unit / SCORE_PER_LOG_ODDS } else { 1.0 / one };
        }
        let terms = network.terms().iter().flatten().flatten();
        for (parameter, &term) in parameters[self.row_weights()..].iter_mut().zip(terms) {
            *parameter = f32::from(term) / (TERM_ONE as f32 * SCORE_PER_LOG_ODDS);
        }
        parameters
    }

    /// How many weights the rows hold. The terms follow them.
    fn row_weights(&self) -> usize {
        Network::ROWS * self.hidden
    }

    fn weight_count(&self) -> usize {
        self.row_weights() + STAGES * STAGE_TERMS
    }

    fn parameter_count(&self) -> usize {
        self.weight_count() + SHARED_ROWS * self.hidden + STAGE_TERMS
    }

    /// Each stretch of weights with each stretch that it shares, which is counted from the first
    /// shared parameter.
    fn sharing(&self) -> impl Iterator<Item = (Range<usize>, usize)> {
        let inputs = (0..INPUTS)
            .flat_map(|input| [(input, input % PLACINGS), (input, PLACINGS + input / 64)]);
        let outputs = (0..STAGES)
            .flat_map(|stage| Network::output_rows(stage).into_iter().zip(SHARED_INPUT_ROWS..));
        let rows = inputs.chain(outputs).map(|(row, shared)| {
            (row * self.hidden..(row + 1) * self.hidden, shared * self.hidden)
        });
        let stages = (self.row_weights()..self.weight_count()).step_by(STAGE_TERMS);
        rows.chain(stages.map(|start| (start..start + STAGE_TERMS, SHARED_ROWS * self.hidden)))
    }

    /// As [`Model::backpropagate`], which only predicts if `gradient` is empty.
    #[inline(always)]
    fn follow(
        &self,
        weights: &[f32],
        boards: impl Iterator<Item = PackedBoard>,
        gradient: &mut [f32],
        mut slope: impl FnMut(usize, f32) -> f32,
    ) {
        let (weights, term_weights) = weights.split_at(self.row_weights());
        let (gradient, term_gradient) = gradient.split_at_mut_checked(self.row_weights()).unzip();
        let gradient = gradient.map(|gradient| gradient.as_chunks_mut().0);
        let mut rows = Rows { weights: weights.as_chunks().0, gradient };
        let term_gradient = term_gradient.unwrap_or_default();
        let mut sides = Side::BOTH.map(|side| Perspective::new(side, self.hidden / BLOCK));
        for (place, board) in boards.enumerate() {
            let (board, mover) = board.unpack();
            let (stage, mut terms) =
                (stage(board.occupied()), ArrayVec::<usize, MOST_TERMS>::new());
            let scene = survey(
                board,
                #[inline(always)]
                |side, term| {
                    terms.push(stage * STAGE_TERMS + usize::from(side != mover) * TERMS + term)
                },
            );
            let mut output_rows = Network::output_rows(stage);
            output_rows.swap(0, mover.index());
            let mut prediction: f32 = terms.iter().map(|&term| term_weights[term]).sum();
            for (side, row) in sides.iter_mut().zip(output_rows) {
                side.show(&scene, &mut rows);
                prediction += side.output(row, &rows);
            }
            let slope = slope(place, prediction);
            // Most bounds are kept, and teach nothing.
            if slope != 0.0 {
                terms.iter().for_each(|&term| term_gradient[term] += slope);
                for (side, row) in sides.iter_mut().zip(output_rows) {
                    side.learn(row, slope, &mut rows);
                }
            }
        }
        for side in &mut sides {
            side.finish(&mut rows);
        }
    }
}

fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

impl Model for ChessModel {
    type Game = Position;
    type Input = PackedBoard;

    const BATCH: usize = 1 << 14;
    const GROUP: usize = 16;

    fn encode(position: &Position) -> PackedBoard {
        PackedBoard::new(position)
    }

    fn random_parameters(&self, random: &mut Rng) -> Vec<f32> {
        let mut parameters = vec![0.0; self.parameter_count()];
        let mut around = |centre: f32, spread: f32| centre + spread * (2.0 * random.f32() - 1.0);
        parameters[..PLACINGS * self.hidden].fill_with(|| around(0.0, 0.03));
        for plight in 1..INPUTS / PLACINGS {
            parameters.copy_within(..PLACINGS * self.hidden, plight * PLACINGS * self.hidden);
        }
        // The biases start every unit inside its active range.
        parameters[Network::BIAS_ROW * self.hidden..][..self.hidden].fill(0.3);
        let shared_outputs = self.weight_count() + SHARED_INPUT_ROWS * self.hidden;
        parameters[shared_outputs..][..2 * self.hidden]
            .fill_with(|| around(0.0, (self.hidden as f32).sqrt().recip()));
        parameters
    }

    fn weights<'a>(&self, parameters: &'a [f32]) -> Cow<'a, [f32]> {
        let (own, shared) = parameters.split_at(self.weight_count());
        let mut weights = own.to_vec();
        for (stretch, start) in self.sharing() {
            add(&mut weights[stretch], &shared[start..]);
        }
        weights.into()
    }

    fn parameter_gradient(&self, mut gradient: Vec<f32>) -> Vec<f32> {
        gradient.resize(self.parameter_count(), 0.0);
        let (own, shared) = gradient.split_at_mut(self.weight_count());
        for (stretch, start) in self.sharing() {
            add(&mut shared[start..], &own[stretch]);
        }
        gradient
    }

    fn predict(&self, weights: &[f32], board: &PackedBoard) -> f32 {
        let mut predicted = 0.0;
        self.backpropagate(weights, [*board].into_iter(), &mut [], |_, prediction| {
            predicted = prediction;
            0.0
        });
        predicted
    }

    fn backpropagate(
        &self,
        weights: &[f32],
        boards: impl Iterator<Item = PackedBoard>,
        gradient: &mut [f32],
        slope: impl FnMut(usize, f32) -> f32,
    ) {
        self.cpu.run(
            #[inline(always)]
            move || self.follow(weights, boards, gradient, slope),
        );
    }

    fn export(&self, weights: &[f32]) -> Vec<u8> {
        let (rows, terms) = weights.split_at(self.row_weights());
        let (hidden, output) = rows.split_at(Network::FIRST_OUTPUT_ROW * self.hidden);
        let one = f32::from(HIDDEN_ONE);
        // The largest output weight takes the largest integer, for the finest steps.
        let largest = output.iter().fold(1e-6, |largest, weight| weight.abs().max(largest));
        let step = largest / f32::from(MAX_OUTPUT_WEIGHT);
        let hidden =
            hidden.iter().map(|weight| weight.clamp(-MAX_HIDDEN_WEIGHT, MAX_HIDDEN_WEIGHT) * one);
        let values = hidden.chain(output.iter().map(|weight| weight / step));
        let values: Vec<_> = values.map(|value| value.round() as i16).collect();
        let multiplier =
            step * SCORE_PER_LOG_ODDS / (one * one) * 2_f32.powi(MULTIPLIER_BITS as i32);
        let terms = terms.iter().map(|term| term * SCORE_PER_LOG_ODDS * TERM_ONE as f32);
        let terms: Vec<_> = terms.map(|term| term.round() as i16).collect();
        Network::new(&values, multiplier as i32, &terms).to_bytes()
    }
}

#[cfg(test)]
mod tests;
