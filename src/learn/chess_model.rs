//! The chess network in floating point, for training.

use std::borrow::Cow;

use arrayvec::ArrayVec;
use fastrand::Rng;

use super::Model;
use crate::cpu::Cpu;
use crate::game::Game;
use crate::games::chess::network::{
    BLOCK, HIDDEN_ONE, INPUTS, MAX_HIDDEN, MAX_OUTPUT_WEIGHT, MULTIPLIER_BITS, Network, View,
};
use crate::games::chess::{Bitboard, Position};

/// Makes +100 about an even chance of winning; `docs/training.md` has the fit.
const SCORE_PER_LOG_ODDS: f32 = 108.0;
/// With 33 rows in a sum, this keeps it within 16 bits.
const MAX_HIDDEN_WEIGHT: f32 = 3.8;
/// For each kind of piece, a row that its squares share on each file and on each rank.
const SHARED_ROWS: usize = INPUTS / 64 * 16;

type Lanes = [f32; BLOCK];

/// The weights are the rows of a [`Network`] and the output bias. The parameters add the shared rows.
pub struct ChessModel {
    hidden: usize,
    cpu: Cpu,
}

/// The board in the view of the side to move.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct PackedBoard {
    occupied: u64,
    /// The kind of piece on each occupied square, four bits each.
    kinds: u128,
}

impl PackedBoard {
    /// The inputs that are on, for the side to move and for the other.
    #[inline(always)]
    fn inputs(self) -> [ArrayVec<usize, 32>; 2] {
        const THEIR_KING: usize = 11;
        let (mut ours, mut kinds, mut mirror) = (ArrayVec::new(), self.kinds, 0);
        for square in Bitboard(self.occupied) {
            let kind = (kinds & 15) as usize;
            kinds >>= 4;
            ours.push(kind * 64 + square.index());
            mirror |= if kind == THEIR_KING && square.file() >= 4 { 7 } else { 0 };
        }
        let mut theirs = ours.clone();
        for input in &mut theirs {
            *input = ((*input + INPUTS / 2) % INPUTS) ^ 56 ^ mirror;
        }
        [ours, theirs]
    }
}

impl ChessModel {
    /// `hidden` is a multiple of [`BLOCK`], up to [`MAX_HIDDEN`].
    pub fn new(hidden: usize) -> Self {
        Self { hidden, cpu: Cpu::detect() }
    }

    /// The model of a network, and the parameters that make it that network.
    pub fn starting_from(network: &Network) -> (Self, Vec<f32>) {
        let model = Self::new(network.blocks() * BLOCK);
        let one = f32::from(HIDDEN_ONE);
        let output_unit =
            network.multiplier as f32 / 2_f32.powi(MULTIPLIER_BITS as i32) * one * one;
        let scaled = network.values().enumerate().map(|(index, value)| {
            let is_output = index / model.hidden >= Network::OUTPUT_ROWS[0];
            f32::from(value) * if is_output { output_unit / SCORE_PER_LOG_ODDS } else { 1.0 / one }
        });
        let mut parameters: Vec<_> = scaled.collect();
        parameters.push(network.output_bias as f32 / SCORE_PER_LOG_ODDS);
        parameters.resize(model.parameter_count(), 0.0);
        (model, parameters)
    }

    fn output_bias_index(&self) -> usize {
        Network::ROWS * self.hidden
    }

    fn parameter_count(&self) -> usize {
        self.output_bias_index() + 1 + SHARED_ROWS * self.hidden
    }

    /// Each input's row with each of its shared rows, which are counted from the first of them.
    fn sharing(&self) -> impl Iterator<Item = (usize, usize)> {
        let rows = (0..INPUTS).flat_map(|input| {
            let (kind, rank, file) = (input / 64, input / 8 % 8, input % 8);
            [(input, kind * 16 + file), (input, kind * 16 + 8 + rank)]
        });
        rows.map(|(input, shared)| (input * self.hidden, shared * self.hidden))
    }

    /// Returns the prediction, and leaves each side's clipped hidden units in `units`.
    #[inline(always)]
    fn forward(
        &self,
        weights: &[f32],
        inputs: &[ArrayVec<usize, 32>; 2],
        units: &mut Units,
    ) -> f32 {
        let (rows, blocks) = (weights.as_chunks::<BLOCK>().0, self.hidden / BLOCK);
        let mut products: Lanes = [0.0; BLOCK];
        for (inputs, output_row) in inputs.iter().zip(Network::OUTPUT_ROWS) {
            for block in 0..blocks {
                let mut sums = rows[Network::BIAS_ROW * blocks + block];
                for input in inputs {
                    sums = sum(sums, rows[input * blocks + block]);
                }
                let output = &rows[output_row * blocks + block];
                for lane in 0..BLOCK {
                    sums[lane] = sums[lane].clamp(0.0, 1.0);
                    products[lane] += sums[lane] * sums[lane] * output[lane];
                }
                units.push(sums);
            }
        }
        products.iter().sum::<f32>() + weights[self.output_bias_index()]
    }
}

type Units = ArrayVec<Lanes, { 2 * MAX_HIDDEN / BLOCK }>;

/// By value, so that the lanes stay in registers.
#[inline(always)]
fn sum(mut a: Lanes, b: Lanes) -> Lanes {
    for lane in 0..BLOCK {
        a[lane] += b[lane];
    }
    a
}

fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

impl Model for ChessModel {
    type Game = Position;
    type Input = PackedBoard;

    fn encode(position: &Position) -> PackedBoard {
        let (view, mut kind_at, mut occupied) =
            (View::of(position, position.side_to_move()), [0; 64], 0);
        for square in position.occupied() {
            let Some(piece) = position.piece_at(square) else { continue };
            let input = view.input(piece, square);
            kind_at[input % 64] = (input / 64) as u8;
            occupied |= 1 << (input % 64);
        }
        let squares = Bitboard(occupied).into_iter().enumerate();
        let kinds =
            squares.map(|(place, square)| u128::from(kind_at[square.index()]) << (4 * place));
        PackedBoard { occupied, kinds: kinds.sum() }
    }

    fn random_parameters(&self, random: &mut Rng) -> Vec<f32> {
        let mut parameters = vec![0.0; self.parameter_count()];
        for (row, values) in parameters.chunks_mut(self.hidden).enumerate().take(Network::ROWS) {
            // The biases start every unit inside its active range.
            let (centre, spread) = match row {
                Network::BIAS_ROW => (0.3, 0.0),
                ..INPUTS => (0.0, 0.03),
                _ => (0.0, (self.hidden as f32).sqrt().recip()),
            };
            values.fill_with(|| centre + spread * (2.0 * random.f32() - 1.0));
        }
        parameters
    }

    fn weights<'a>(&self, parameters: &'a [f32]) -> Cow<'a, [f32]> {
        let (own, shared) = parameters.split_at(self.output_bias_index() + 1);
        let mut weights = own.to_vec();
        for (row, shared_row) in self.sharing() {
            add(&mut weights[row..][..self.hidden], &shared[shared_row..]);
        }
        weights.into()
    }

    fn parameter_gradient(&self, mut gradient: Vec<f32>) -> Vec<f32> {
        gradient.resize(self.parameter_count(), 0.0);
        let (own, shared) = gradient.split_at_mut(self.output_bias_index() + 1);
        for (row, shared_row) in self.sharing() {
            add(&mut shared[shared_row..][..self.hidden], &own[row..]);
        }
        gradient
    }

    fn predict(&self, weights: &[f32], board: &PackedBoard) -> f32 {
        self.cpu.run(
            #[inline(always)]
            || self.forward(weights, &board.inputs(), &mut Units::new()),
        )
    }

    #[inline(always)]
    fn backpropagate(
        &self,
        weights: &[f32],
        board: &PackedBoard,
        gradient: &mut [f32],
        slope: impl FnOnce(f32) -> f32,
    ) {
        self.cpu.run(
            #[inline(always)]
            move || {
                let (inputs, mut units, blocks) =
                    (board.inputs(), Units::new(), self.hidden / BLOCK);
                let slope = slope(self.forward(weights, &inputs, &mut units));
                if slope == 0.0 {
                    return;
                }
                gradient[self.output_bias_index()] += slope;
                let (rows, gradient) =
                    (weights.as_chunks::<BLOCK>().0, gradient.as_chunks_mut::<BLOCK>().0);
                for (side, output_row) in Network::OUTPUT_ROWS.into_iter().enumerate() {
                    for block in 0..blocks {
                        let (units, output) =
                            (units[side * blocks + block], output_row * blocks + block);
                        let (output_weights, output_gradient) =
                            (rows[output], &mut gradient[output]);
                        let mut by_sum: Lanes = [0.0; BLOCK];
                        for lane in 0..BLOCK {
                            let unit = units[lane];
                            output_gradient[lane] += slope * unit * unit;
                            let unclipped = if unit < 1.0 { unit } else { 0.0 };
                            by_sum[lane] = 2.0 * slope * unclipped * output_weights[lane];
                        }
                        let bias = &mut gradient[Network::BIAS_ROW * blocks + block];
                        *bias = sum(*bias, by_sum);
                        for input in &inputs[side] {
                            let row = &mut gradient[input * blocks + block];
                            *row = sum(*row, by_sum);
                        }
                    }
                }
            },
        );
    }

    fn export(&self, weights: &[f32]) -> Vec<u8> {
        let (rows, bias) = weights.split_at(self.output_bias_index());
        let (hidden, output) = rows.split_at(Network::OUTPUT_ROWS[0] * self.hidden);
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
        Network::new(&values, multiplier as i32, (bias[0] * SCORE_PER_LOG_ODDS).round() as i32)
            .to_bytes()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::game::Evaluate;
    use crate::games::chess::ChessWeights;

    /// Parameters wide enough for some units to be clipped at each end.
    fn model_and_positions() -> (ChessModel, Vec<f32>, Vec<(Position, PackedBoard)>) {
        let (model, mut random) = (ChessModel::new(64), Rng::with_seed(5));
        let parameters = (0..model.parameter_count()).map(|_| 0.3 * random.f32() - 0.14).collect();
        let (mut position, mut positions) = (Position::start(), Vec::new());
        while let Some(mv) = random.choice(position.legal_moves()).filter(|_| positions.len() < 150)
        {
            positions.push((position, ChessModel::encode(&position)));
            position = position.play(mv);
        }
        assert!(positions.len() > 50);
        (model, parameters, positions)
    }

    #[test]
    fn gradients_equal_finite_differences() {
        let (model, mut parameters, positions) = model_and_positions();
        let (board, weights) = (positions[30].1, model.weights(&parameters));
        let mut gradient = vec![0.0; weights.len()];
        model.backpropagate(&weights, &board, &mut gradient, |_| 1.0);
        let gradient = model.parameter_gradient(gradient);
        let (mut nonzero, bias) = (0, model.output_bias_index());
        for index in (0..parameters.len()).step_by(97).chain(bias - 3 * 64..=bias) {
            const STEP: f32 = 2e-3;
            let original = parameters[index];
            let [below, above] = [-STEP, STEP].map(|step| {
                parameters[index] = original + step;
                model.predict(&model.weights(&parameters), &board)
            });
            parameters[index] = original;
            let measured = (above - below) / (2.0 * STEP);
            assert!(
                (measured - gradient[index]).abs() < 1e-3,
                "{index}: {measured} {}",
                gradient[index]
            );
            nonzero += usize::from(measured.abs() > 1e-2);
        }
        assert!(nonzero > 100, "{nonzero}");
    }

    #[test]
    fn the_engine_scores_an_exported_network_as_the_trainer_does() {
        let (model, parameters, positions) = model_and_positions();
        let weights = model.weights(&parameters);
        let network = Network::from_bytes(&model.export(&weights)).unwrap();
        let (imported, parameters) = ChessModel::starting_from(&network);
        let (imported_weights, network) =
            (imported.weights(&parameters), ChessWeights::Network(Arc::new(network)));
        let fresh = positions.iter().filter(|(position, _)| position.reversible_plies() == 0);
        for (position, board) in fresh {
            let score = position.evaluate(&network).0 as f32;
            assert!((model.predict(&weights, board) * SCORE_PER_LOG_ODDS - score).abs() < 5.0);
            assert!(
                (imported.predict(&imported_weights, board) * SCORE_PER_LOG_ODDS - score).abs()
                    < 1.5
            );
        }
    }
}
