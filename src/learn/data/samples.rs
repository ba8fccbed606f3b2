//! The positions of a game, each with the value that it is to be taught.

use super::games_file::StoredGame;
use crate::game::{Evaluation, Game, Side};
use crate::learn::data::MoveCode;
use crate::learn::model::sigmoid;
use crate::learn::{Model, interior};
use crate::search::Bound;

/// How a position's target is made from its game.
#[derive(Clone, Copy, Debug)]
pub struct Targets {
    /// The weight of the game's result; the rest goes to the search scores.
    pub result_weight: f32,
    /// The weight that a position's score cedes to the scores after it, as in TD(lambda).
    pub lookahead: f32,
}

pub struct Sample<I> {
    pub input: I,
    /// The expected result for the side to move, in 65535ths.
    target: u16,
    /// What the target says about the true value.
    pub bound: Bound,
    /// The real result for the side to move, in 254ths, or `INTERIOR`.
    result: u8,
}

/// Stands for the result of a position that was not played.
const INTERIOR: u8 = u8::MAX;

impl<I> Sample<I> {
    fn new(input: I, target: f32, bound: Bound, result: Option<f32>) -> Self {
        let target = (target * f32::from(u16::MAX) + 0.5) as u16;
        Self {
            input,
            target,
            bound,
            result: result.map_or(INTERIOR, |result| (254.0 * result + 0.5) as u8),
        }
    }

    pub fn was_played(&self) -> bool {
        self.result != INTERIOR
    }

    pub fn target(&self) -> f32 {
        f32::from(self.target) / f32::from(u16::MAX)
    }

    /// Of a position that was played.
    pub fn result(&self) -> f32 {
        f32::from(self.result) / 254.0
    }
}

/// Which of a game's samples to take.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    pub first_turn: usize,
    pub turn_step: usize,
    pub has_interior: bool,
}

/// Calls `visit` with the position and the move of each turn. `None` if a move is illegal.
pub fn replay<G: MoveCode>(
    game: &StoredGame,
    mut visit: impl FnMut(usize, &G, G::Move) -> Option<()>,
) -> Option<()> {
    let mut position: G = game.after_opening()?;
    for (number, turn) in game.turns.iter().enumerate() {
        let mv = position.move_from_code(turn.move_code)?;
        visit(number, &position, mv)?;
        position = position.play(mv);
    }
    Some(())
}

/// Adds the selected samples of a game whose scores have this scale. `None` if a move is illegal.
pub fn extract<M: Model>(
    game: &StoredGame,
    (score_scale, blend): (f32, Targets),
    selection: Selection,
    samples: &mut Vec<Sample<M::Input>>,
) -> Option<()> {
    let results = Side::BOTH.map(|side| result_for::<M>(game, side));
    let (mut all_targets, mut end) = (None, None);
    if M::LEARNS_FROM_SEQUEL {
        replay(game, |_, position: &M::Game, mv| {
            end = Some(position.play(mv));
            Some(())
        })?;
    }
    replay(game, |number, position: &M::Game, mv| {
        let first_result = results[position.side_to_move().index()];
        let targets =
            all_targets.get_or_insert_with(|| targets(game, first_result, score_scale, blend));
        if number % selection.turn_step != selection.first_turn {
            return Some(());
        }
        let turn = &game.turns[number];
        if turn.score.is_some() && position.is_calm(Some(mv)) {
            let (mut input, result) =
                (M::encode(position), results[position.side_to_move().index()]);
            end.iter().for_each(|end| M::add_sequel(&mut input, mv, end));
            samples.push(Sample::new(input, targets[number], Bound::Exact, Some(result)));
        }
        let nodes = if selection.has_interior { &turn.interior[..] } else { &[] };
        interior::replay(position, nodes, |position, node| {
            if let Some(bound) = node.bound() {
                let target = sigmoid(f32::from(node.score()) / score_scale);
                samples.push(Sample::new(M::encode(position), target, bound, None));
            }
        })
    })
}

pub fn result_for<M: Model>(game: &StoredGame, side: Side) -> f32 {
    let win = M::MARGIN_SCALE.map_or(1.0, |scale| sigmoid(f32::from(game.margin) / scale));
    game.winner.map_or(0.5, |winner| if winner == side { win } else { 1.0 - win })
}

/// For the side that moves in each turn. Later scores know more than the search did at the time,
/// and are less noisy than the result.
fn targets(game: &StoredGame, first_result: f32, score_scale: f32, blend: Targets) -> Vec<f32> {
    let (mut targets, mut later) = (vec![0.0; game.turns.len()], None::<f32>);
    for (number, turn) in game.turns.iter().enumerate().rev() {
        let result = if number % 2 == 0 { first_result } else { 1.0 - first_result };
        let future = later.map_or(result, |opponents| 1.0 - opponents);
        let now = turn.score.map_or(future, |score| sigmoid(f32::from(score) / score_scale));
        let expected = between(now, future, blend.lookahead);
        (targets[number], later) = (between(expected, result, blend.result_weight), Some(expected));
    }
    targets
}

fn between(a: f32, b: f32, share_of_b: f32) -> f32 {
    a + (b - a) * share_of_b
}

/// Finds the scale at which a file's scores best predict its results. Fitting it for each file
/// lets games from different evaluations train together.
pub struct ScaleFit {
    /// For each score from the least: how often it was given, and the sum of the results.
    bins: Vec<(f64, f64)>,
}

impl ScaleFit {
    const REACH: i16 = 4000;

    pub fn new() -> Self {
        Self { bins: vec![(0.0, 0.0); 2 * Self::REACH as usize + 1] }
    }

    pub fn add(&mut self, score: i16, result: f32) {
        let bin = &mut self.bins[(score.clamp(-Self::REACH, Self::REACH) + Self::REACH) as usize];
        *bin = (bin.0 + 1.0, bin.1 + f64::from(result));
    }

    /// The score that multiplies the odds of the result by e.
    pub fn scale(&self) -> f32 {
        // The squared error, less the part that no scale changes.
        let error = |scale: f32| -> f64 {
            let bins = (-Self::REACH..).zip(&self.bins).filter(|(_, bin)| bin.0 > 0.0);
            let of_bin = |(score, (count, results)): (i16, &(f64, f64))| {
                let expected = f64::from(sigmoid(f32::from(score) / scale));
                expected * (expected * count - 2.0 * results)
            };
            bins.map(of_bin).sum()
        };
        let (mut low, mut high) = (25.0, 1500.0);
        while high - low > 0.5 {
            let (left, right) = (between(low, high, 0.45), between(low, high, 0.55));
            if error(left) < error(right) { high = right } else { low = left }
        }
        low
    }
}

#[cfg(test)]
mod tests {
    use super::super::games_file::Turn;
    use super::*;
    use crate::learn::othello::OthelloModel;

    fn game(scores: &[Option<i16>]) -> StoredGame {
        let turns = scores.iter().map(|&score| Turn { move_code: 0, score, interior: vec![] });
        let turns = turns.collect();
        StoredGame { id: 0, winner: None, margin: 0, start: None, opening: vec![], turns }
    }

    #[test]
    fn targets_blend_score_future_and_result_for_the_side_to_move() {
        let blend = |scores, result_weight, lookahead| {
            targets(&game(scores), 1.0, 100.0, Targets { result_weight, lookahead })
        };
        assert_eq!(blend(&[Some(0); 2], 0.0, 0.0), [0.5, 0.5]);
        assert_eq!(blend(&[Some(0); 2], 0.5, 0.0), [0.75, 0.25]);
        assert_eq!(blend(&[Some(0); 2], 0.0, 0.5), [0.625, 0.25]);
        assert_eq!(blend(&[Some(0), None], 0.0, 0.5), [0.75, 0.0]);
    }

    #[test]
    fn a_margin_stands_for_the_result_as_a_score_of_its_size_would() {
        let scores = game(&[Some(-1200), Some(1200)]);
        let game = StoredGame { margin: 1200, winner: Some(Side::First), ..scores };
        let result = result_for::<OthelloModel>(&game, Side::Second);
        let scale = OthelloModel::MARGIN_SCALE.unwrap();
        let [by_score, by_result] = [0.0, 1.0].map(|result_weight| {
            targets(&game, result, scale, Targets { result_weight, lookahead: 0.0 })
        });
        assert!(by_score.iter().zip(by_result).all(|(a, b)| (a - b).abs() < 1e-6 && b != 0.5));
    }

    #[test]
    fn the_scale_that_made_the_results_is_found() {
        let (mut random, mut fit) = (fastrand::Rng::with_seed(1), ScaleFit::new());
        for _ in 0..100_000 {
            let score = random.i16(-600..600);
            fit.add(score, (random.f32() < sigmoid(f32::from(score) / 300.0)).into());
        }
        assert!((290.0..310.0).contains(&fit.scale()), "{}", fit.scale());
    }
}
