//! Othello's pattern weights in floating point, for training.

use fastrand::Rng;

use super::data::MoveCode;
use super::data::games_file::StoredGame;
use super::data::samples::Targets;
use super::opening::Openings;
use super::probcut::{SpreadFit, sample};
use super::{Cadence, Model, Recipe, Size, Start};
use crate::game::Game;
use crate::games::othello::Move;
use crate::games::othello::patterns::{FEATURES, entries, weight_numbers};
use crate::games::othello::spread::Spread;
use crate::games::othello::weights::{ANCHORS, StoredWeights, WEIGHTS, anchors, phase};
use crate::games::othello::{DISC, Discs, Othello, OthelloWeights};
use crate::support::cpu::Cpu;

/// So wide that the loss is nearly the squared error in discs, and only a rout counts for less.
const SCORE_PER_LOG_ODDS: f32 = 40.0 * DISC as f32;
/// Makes the learning rates that suit chess suit these parameters.
const SCORE_PER_PARAMETER: f32 = 10.0 * DISC as f32;
const LOG_ODDS_PER_PARAMETER: f32 = SCORE_PER_PARAMETER / SCORE_PER_LOG_ODDS;

/// The parameters are the rows of [`StoredWeights`].
pub struct OthelloModel {
    weight_numbers: Vec<u32>,
    /// Passed on from the weights that a run starts from.
    spread: Option<Spread>,
    cpu: Cpu,
}

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct PackedDiscs(Discs);

impl OthelloModel {
    /// The prediction, and the rows and the two columns whose sum it is.
    #[inline(always)]
    fn forward(
        &self,
        weights: &[f32],
        discs: Discs,
        cpu: Cpu,
    ) -> (f32, [u32; FEATURES], [usize; 2]) {
        let [earlier, later] = anchors(phase(discs.empties().count_ones()));
        let (mut rows, mut sum) = (entries(discs, cpu), 0.0);
        for row in &mut rows {
            *row = self.weight_numbers[*row as usize];
        }
        for row in rows {
            let row = &weights.as_chunks::<ANCHORS>().0[row as usize];
            sum += row[earlier] + row[later];
        }
        (sum * LOG_ODDS_PER_PARAMETER / 2.0, rows, [earlier, later])
    }
}

impl MoveCode for Othello {
    fn move_code(&self, mv: Move) -> u16 {
        mv.0.into()
    }

    fn move_from_code(&self, code: u16) -> Option<Move> {
        u8::try_from(code).ok().map(Move).filter(|mv| self.legal_moves().contains(mv))
    }
}

impl Model for OthelloModel {
    type Game = Othello;
    type Input = PackedDiscs;
    type Derived = ();

    const RECIPE: Recipe = Recipe {
        nodes: 1000,
        keeps_interior: false,
        openings: Openings::Random(32),
        targets: Targets { result_weight: 0.0, lookahead: 0.7 },
        held_scale: None,
        rate: 0.003,
        weight_decay: 0.1,
        reuse: 8.0,
        usual_games: 400_000,
        cadence: Cadence::USUAL,
    };
    const MARGIN_SCALE: Option<f32> = Some(SCORE_PER_LOG_ODDS);
    const ADAM_EPSILON: f32 = 1e-3;

    /// A linear model has no symmetry to break, so from nothing it starts at zero.
    fn start(body: Option<&[u8]>, size: Size, _: &mut Rng) -> Result<Start<Self>, String> {
        if size.hidden.or(size.king_buckets).is_some() {
            let flag = if size.hidden.is_some() { "--hidden" } else { "--king-buckets" };
            return Err(format!("{flag} is for a network, and Othello has patterns instead"));
        }
        let stored = body.map(StoredWeights::from_body).transpose()?;
        let values = stored.as_ref().map_or(&[][..], |stored| stored.values.as_flattened());
        let mut parameters: Vec<_> =
            values.iter().map(|&value| f32::from(value) / SCORE_PER_PARAMETER).collect();
        parameters.resize(WEIGHTS * ANCHORS, 0.0);
        let spread = stored.as_ref().and_then(|stored| stored.spread);
        let model = Self { weight_numbers: weight_numbers(), spread, cpu: Cpu::detect() };
        Ok(Start { model, parameters, origin: Start::<Self>::origin_of(values) })
    }

    fn named(name: &str) -> Option<Vec<u8>> {
        StoredWeights::named(name).map(|stored| stored.to_body())
    }

    fn encode(position: &Othello) -> PackedDiscs {
        PackedDiscs(position.discs)
    }

    fn batch(&self) -> usize {
        1 << 15
    }

    fn derive(&self, _: &[f32]) {}

    fn backpropagate<'a>(
        &self,
        weights: &[f32],
        _: &(),
        inputs: impl Iterator<Item = &'a PackedDiscs>,
        gradient: &mut [f32],
        mut slope: impl FnMut(usize, f32) -> f32,
    ) {
        for (place, input) in inputs.enumerate() {
            let (prediction, rows, columns) = self.cpu.specialise(
                #[inline(always)]
                |cpu| self.forward(weights, input.0, cpu),
            );
            let step = slope(place, prediction) * LOG_ODDS_PER_PARAMETER / 2.0;
            // Most bounds are kept, and teach nothing.
            for row in rows.into_iter().take_while(|_| step != 0.0) {
                let row = &mut gradient.as_chunks_mut::<ANCHORS>().0[row as usize];
                columns.into_iter().for_each(|column| row[column] += step);
            }
        }
    }

    fn export(&self, weights: &[f32]) -> Vec<u8> {
        let rows = weights.as_chunks::<ANCHORS>().0.iter();
        let values =
            rows.map(|row| row.map(|weight| (weight * SCORE_PER_PARAMETER).round() as i16));
        StoredWeights { spread: self.spread, values: values.collect() }.to_body()
    }

    /// Fits ProbCut anew. With too few games, the fit that the weights had stays.
    fn calibrate(body: Vec<u8>, games: impl Iterator<Item = StoredGame>) -> Vec<u8> {
        const POSITIONS: usize = 400;
        let fitted = || {
            let stored = StoredWeights::from_body(&body).ok()?;
            let mut fit = SpreadFit::new(OthelloWeights::new(&stored)).ok()?;
            let samples =
                games.take(POSITIONS).enumerate().filter_map(|(nth, it)| sample(&it, nth));
            samples.for_each(|position| fit.measure(position));
            Some(StoredWeights { spread: Some(fit.solve()?), ..stored }.to_body())
        };
        fitted().unwrap_or(body)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Evaluation, Game};

    fn model(body: Option<&[u8]>) -> Start<OthelloModel> {
        OthelloModel::start(body, Size::default(), &mut Rng::with_seed(1)).unwrap()
    }

    fn predict(model: &OthelloModel, parameters: &[f32], input: &PackedDiscs) -> f32 {
        model.forward(parameters, input.0, model.cpu).0
    }

    fn parameters_and_positions() -> (Vec<f32>, Vec<Othello>) {
        let mut random = Rng::with_seed(5);
        let parameters = (0..WEIGHTS * ANCHORS).map(|_| 0.3 * random.f32() - 0.15).collect();
        let play = |it: &Othello| random.choice(it.legal_moves()).map(|mv| it.play(mv));
        (parameters, std::iter::successors(Some(Othello::start()), play).take(58).collect())
    }

    #[test]
    fn gradients_equal_finite_differences() {
        let (model, (parameters, positions)) = (model(None).model, parameters_and_positions());
        let mut random = Rng::with_seed(6);
        let direction: Vec<_> = parameters.iter().map(|_| random.f32() - 0.5).collect();
        let moved: Vec<_> = parameters.iter().zip(&direction).map(|(a, b)| a + b).collect();
        for input in positions.iter().step_by(7).map(OthelloModel::encode) {
            let mut gradient = vec![0.0; parameters.len()];
            model.backpropagate(&parameters, &(), [&input].into_iter(), &mut gradient, |_, _| 1.0);
            let expected: f32 = gradient.iter().zip(&direction).map(|(a, b)| a * b).sum();
            let measured = predict(&model, &moved, &input) - predict(&model, &parameters, &input);
            assert!((measured - expected).abs() < 1e-4 && measured != 0.0, "{measured} {expected}");
        }
    }

    #[test]
    fn the_engine_scores_exported_weights_as_the_trainer_does() {
        let (parameters, positions) = parameters_and_positions();
        let body = model(None).model.export(&parameters);
        let Start { model, parameters: imported, .. } = model(Some(&body));
        let weights = OthelloWeights::new(&StoredWeights::from_body(&body).unwrap());
        for position in positions {
            for parameters in [&parameters, &imported] {
                let predicted = predict(&model, parameters, &OthelloModel::encode(&position));
                let score = position.static_eval(&weights).0 as f32;
                assert!((predicted * SCORE_PER_LOG_ODDS - score).abs() < 15.0);
            }
        }
    }
}
