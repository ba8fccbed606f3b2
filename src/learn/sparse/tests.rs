use super::*;
use crate::game::{Evaluation, Game, Weights, WeightsFile};
use crate::games::checkers::Checkers;
use crate::games::chess::{ChessWeights, Position, endings};
use crate::learn::chess::{ChessEncoding, ChessModel};

fn size(hidden: usize, king_buckets: usize) -> Size {
    Size { hidden: Some(hidden), king_buckets: Some(king_buckets) }
}

/// Parameters wide enough for some units to be clipped at each end, and a game of random moves.
fn model_and_positions<E: Encoding>(size: Size) -> (SparseModel<E>, Vec<f32>, Vec<E::Game>) {
    let mut random = Rng::with_seed(5);
    let model = SparseModel::<E>::start(None, size, &mut random).unwrap().model;
    let parameters = (0..model.parameter_count()).map(|_| 0.3 * random.f32() - 0.145).collect();
    let play = |it: &E::Game| random.choice(it.legal_moves().to_vec()).map(|mv| it.play(mv));
    let positions: Vec<_> = std::iter::successors(Some(E::Game::start()), play).take(200).collect();
    assert!(positions.len() > 40);
    (model, parameters, positions)
}

/// The predictions, and the gradient of the sum of those that `counts`.
fn run<E: Encoding>(
    model: &SparseModel<E>,
    parameters: &[f32],
    positions: &[E::Game],
    counts: fn(usize) -> bool,
) -> (Vec<f32>, Vec<f32>) {
    let (mut predictions, mut gradient) = (Vec::new(), vec![0.0; parameters.len()]);
    let (inputs, network) =
        (Vec::from_iter(positions.iter().map(E::encode)), model.derive(parameters));
    model.backpropagate(parameters, &network, inputs.iter(), &mut gradient, |place, prediction| {
        predictions.push(prediction);
        counts(place).into()
    });
    model.complete_gradient(&mut gradient);
    (predictions, gradient)
}

/// The prediction in plain floating point, with no rounding and no updates.
fn formula<E: Encoding>(model: &SparseModel<E>, parameters: &[f32], position: &E::Game) -> f64 {
    let (shape, mut set) = (model.shape, FeatureSet::new(model.shape.inputs));
    let mover = model.encoding.list_features(&E::encode(position), &mut set);
    let weight = |row: usize, unit: usize| -> f64 {
        let starts = model.shared_by(row).chain([row * shape.hidden]);
        starts.map(|start| f64::from(parameters[start + unit])).sum()
    };
    let own_terms = model.first_term() + set.output_bucket * shape.terms;
    let terms = set.terms.iter().flat_map(|&term| {
        [own_terms, model.first_shared_term()].map(|first| parameters[first + usize::from(term)])
    });
    let mut prediction = terms.map(f64::from).sum();
    for (side, output) in [mover, !mover].into_iter().zip(shape.output_rows(set.output_bucket)) {
        let is_on = |&row: &usize| set.view(side)[row / 64] >> (row % 64) & 1 != 0;
        let rows: Vec<_> = (0..shape.inputs).filter(is_on).chain([shape.bias_row()]).collect();
        for unit in 0..shape.hidden {
            let sum: f64 = rows.iter().map(|&row| weight(row, unit)).sum();
            prediction += sum.clamp(0.0, 1.0).powi(2) * weight(output, unit);
        }
    }
    prediction
}

fn check_gradient<E: Encoding>(size: Size) {
    const STEP: f32 = 1e-3;
    let (model, mut parameters, positions) = model_and_positions::<E>(size);
    // With hidden parameters that rounding leaves alone, no unit lies on the other side of a clip.
    let outputs = model.shape.output_rows(0)[0] * model.shape.hidden..model.first_shared();
    for (index, parameter) in parameters.iter_mut().enumerate() {
        *parameter =
            if outputs.contains(&index) { *parameter } else { (*parameter * ONE).round() / ONE };
    }
    let (predictions, gradient) = run(&model, &parameters, &positions[30..31], |_| true);
    assert!(
        (f64::from(predictions[0]) - formula(&model, &parameters, &positions[30])).abs() < 0.02
    );
    let (used, unused): (Vec<_>, Vec<_>) = (0..gradient.len()).partition(|&it| gradient[it] != 0.0);
    assert!(used.len() > 300, "{}", used.len());
    for &index in used.iter().step_by(7).chain(unused.iter().step_by(997)) {
        let original = parameters[index];
        let [here, above] = [0.0, STEP].map(|step| {
            parameters[index] = original + step;
            formula(&model, &parameters, &positions[30])
        });
        parameters[index] = original;
        let (measured, expected) = ((above - here) as f32 / STEP, gradient[index]);
        assert!((measured - expected).abs() < 0.03, "{index}: {measured} {expected}");
    }
}

#[test]
fn gradients_equal_the_finite_differences_of_the_formula() {
    check_gradient::<ChessEncoding>(size(32, 4));
    check_gradient::<Listed<Checkers>>(Size { hidden: Some(64), king_buckets: None });
}

#[test]
fn a_run_of_positions_teaches_what_they_do_one_at_a_time() {
    let (model, parameters, positions) = model_and_positions::<ChessEncoding>(size(32, 1));
    let mut one_at_a_time = vec![0.0; parameters.len()];
    for position in positions.chunks(1).step_by(3) {
        add(&mut one_at_a_time, &run(&model, &parameters, position, |_| true).1);
    }
    let (_, together) = run(&model, &parameters, &positions, |place| place % 3 == 0);
    for (together, single) in together.into_iter().zip(one_at_a_time) {
        assert!((together - single).abs() < 1e-3, "{together} {single}");
    }
}

#[test]
fn the_engine_scores_a_network_as_the_trainer_does_however_it_grows() {
    let (model, parameters, positions) = model_and_positions::<ChessEncoding>(size(32, 4));
    let body = model.export(&parameters);
    let file = WeightsFile { games: None, chances: None, body: &body }.to_bytes(Position::NAME);
    let weights = ChessWeights::from_file(&file).unwrap();
    let larger = ChessModel::start(Some(&body), size(96, 8), &mut Rng::with_seed(1)).unwrap();
    let (other, mut replaced, _) = model_and_positions::<ChessEncoding>(size(64, 8));
    other.adopt(&body, &mut replaced).unwrap();
    let all = [(model, parameters), (larger.model, larger.parameters), (other, replaced)];
    for (model, parameters) in all {
        let (predictions, _) = run(&model, &parameters, &positions, |_| false);
        let is_plain =
            |it: &Position| it.reversible_plies() == 0 && endings::scaled(999, it) == 999;
        let plain = positions.iter().zip(predictions).filter(|(it, _)| is_plain(it)).take(40);
        for (position, prediction) in plain {
            let score = position.static_eval(&weights).0 as f32;
            assert!((prediction * ChessEncoding::SCORE_PER_LOG_ODDS - score).abs() < 2.5);
        }
    }
}
