use super::*;
use crate::game::{Game, Weights, WeightsFile};
use crate::games::go::eval::{GoWeights, Judge};
use crate::games::go::rules::tests::busy_game;

/// With no block left at zero.
fn model_and_parameters() -> (GoModel, Vec<f32>) {
    let mut random = Rng::with_seed(1);
    let Start { model, parameters, .. } =
        GoModel::start(None, Size::default(), &mut random).unwrap();
    (model, parameters.into_iter().map(|it| it + 0.06 * (random.f32() - 0.5)).collect())
}

#[test]
fn gradients_equal_finite_differences() {
    let ((model, parameters), mut random) = (model_and_parameters(), Rng::with_seed(2));
    let game = busy_game(5, 20, &mut random);
    let (position, end) = (game.position(), game.position().play(Move::PASS).play(Move::PASS));
    let mut inputs = Inputs::new();
    inputs.describe(position);
    for played in [Move::at(inputs.candidates.first().unwrap()), Move::PASS] {
        let mut example = GoModel::encode(position);
        GoModel::add_sequel(&mut example, played, &end);
        let loss = |parameters: &[f32]| {
            let network = model.derive(parameters);
            let mut pass = Pass::new(&network);
            let score = f64::from(SCORE_WEIGHT * pass.forward(Cpu::PORTABLE, &example));
            let chance = 1.0 + pass.move_slopes(Some(played))[played.point().unwrap_or(25)];
            let [own, other] = example.sequel.unwrap().1;
            let of_owner = |(point, &owner): (usize, &f32)| {
                let (truth, logit) = (
                    f64::from(own.contains(point)) - f64::from(other.contains(point)),
                    f64::from(owner).atanh(),
                );
                f64::from(OWNER_WEIGHT) * (logit.cosh().ln() - truth * logit)
            };
            0.01 * score - f64::from(chance).ln()
                + pass.ownership.iter().enumerate().map(of_owner).sum::<f64>()
        };
        let mut gradient = vec![0.0; parameters.len()];
        model.backpropagate(
            &parameters,
            &model.derive(&parameters),
            [&example].into_iter(),
            &mut gradient,
            |_, _| 0.01,
        );
        // The inputs, each matrix and the bias of a middle block, and the heads.
        let block = INPUTS + 3 * BLOCK_ROWS;
        let parts = (0..=OUTPUT + 1)
            .map(|it| block + it * WIDTH..(block + (it + 1) * WIDTH).min(block + BLOCK_ROWS));
        for rows in parts.chain([0..INPUTS, row_count(BLOCKS) - HEADS..row_count(BLOCKS)]) {
            let along =
                |index: usize| if rows.contains(&(index / WIDTH)) { gradient[index] } else { 0.0 };
            let length = (0..gradient.len()).map(|it| along(it).powi(2)).sum::<f32>().sqrt();
            let moved = |step: f32| {
                Vec::from_iter(
                    parameters
                        .iter()
                        .enumerate()
                        .map(|(it, value)| value + step * along(it) / length),
                )
            };
            let measured = (loss(&moved(0.004)) - loss(&moved(-0.004))) / 0.008;
            assert!(
                (measured / f64::from(length) - 1.0).abs() < 0.03,
                "{rows:?}: {measured}, not {length}"
            );
        }
    }
}

#[test]
fn the_engine_scores_exported_weights_as_the_trainer_does() {
    let built_in = WeightsFile::parse(GoWeights::BUILT_IN.unwrap(), Go::NAME).unwrap().body;
    let Start { model, parameters, .. } =
        GoModel::start(Some(built_in), Size::default(), &mut Rng::new()).unwrap();
    assert!(model.export(&parameters) == built_in);
    let (network, mut judge) = (model.derive(&parameters), Judge::default());
    let mut pass = Pass::new(&network);
    for position in busy_game(9, 90, &mut Rng::with_seed(3)).positions().iter().step_by(9) {
        let predicted = SCORE_PER_LOG_ODDS * pass.forward(model.cpu, &GoModel::encode(position));
        let score = judge.judge(position, &GoWeights::default()).score.0 as f32;
        assert!((predicted - score).abs() < POINT as f32, "{predicted} and {score}");
    }
}
