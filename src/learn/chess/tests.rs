use std::sync::Arc;

use super::*;
use crate::game::{Evaluate, Game};
use crate::games::chess::ChessWeights;

/// Parameters wide enough for some units to be clipped at each end, and a game of random moves.
fn model_and_positions() -> (ChessModel, Vec<f32>, Vec<Position>) {
    let (model, mut random) = (ChessModel::new(32), Rng::with_seed(5));
    let parameters = (0..model.parameter_count()).map(|_| 0.3 * random.f32() - 0.14).collect();
    let play = |it: &Position| random.choice(it.legal_moves()).map(|mv| it.play(mv));
    let positions: Vec<_> =
        std::iter::successors(Some(Position::start()), play).take(300).collect();
    assert!(positions.len() > 100);
    (model, parameters, positions)
}

fn gradient_of(model: &ChessModel, weights: &[f32], positions: &[Position]) -> Vec<f32> {
    let mut gradient = vec![0.0; weights.len()];
    model.backpropagate(weights, positions.iter().map(PackedBoard::new), &mut gradient, |_, _| 1.0);
    gradient
}

#[test]
fn gradients_equal_finite_differences() {
    const STEP: f32 = 2e-3;
    let (model, mut parameters, positions) = model_and_positions();
    let gradient = gradient_of(&model, &model.weights(&parameters), &positions[60..61]);
    let (gradient, board) = (model.parameter_gradient(gradient), PackedBoard::new(&positions[60]));
    let (used, unused): (Vec<_>, Vec<_>) = (0..gradient.len()).partition(|&it| gradient[it] != 0.0);
    assert!(used.len() > 1000, "{}", used.len());
    for &index in used.iter().step_by(7).chain(unused.iter().step_by(997)) {
        let original = parameters[index];
        let [below, above] = [-STEP, STEP].map(|step| {
            parameters[index] = original + step;
            model.predict(&model.weights(&parameters), &board)
        });
        parameters[index] = original;
        let (measured, expected) = ((above - below) / (2.0 * STEP), gradient[index]);
        assert!((measured - expected).abs() < 2e-3, "{index}: {measured} {expected}");
    }
}

#[test]
fn a_run_of_positions_teaches_what_they_do_one_at_a_time() {
    let (model, parameters, positions) = model_and_positions();
    let weights = model.weights(&parameters);
    let mut one_at_a_time = vec![0.0; weights.len()];
    for position in positions.chunks(1) {
        add(&mut one_at_a_time, &gradient_of(&model, &weights, position));
    }
    for (run, single) in gradient_of(&model, &weights, &positions).into_iter().zip(one_at_a_time) {
        assert!((run - single).abs() < 1e-3, "{run} {single}");
    }
}

#[test]
fn the_engine_scores_an_exported_network_as_the_trainer_does_at_any_greater_width() {
    let (model, parameters, positions) = model_and_positions();
    let weights = model.weights(&parameters);
    let network = Network::from_bytes(&model.export(&weights)).unwrap();
    let wider = ChessModel::new(96);
    let imported = wider.parameters_of(&network, &mut Rng::with_seed(1));
    let (imported, network) = (wider.weights(&imported), ChessWeights::Network(Arc::new(network)));
    for position in positions.iter().filter(|position| position.reversible_plies() == 0) {
        let (score, board) = (position.evaluate(&network).0 as f32, PackedBoard::new(position));
        assert!((model.predict(&weights, &board) * SCORE_PER_LOG_ODDS - score).abs() < 6.0);
        assert!((wider.predict(&imported, &board) * SCORE_PER_LOG_ODDS - score).abs() < 2.5);
    }
}
