//! From files of games to positions with targets.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;

use super::games_file::{GamesError, GamesReader, StoredGame};
use super::model::sigmoid;
use super::{Model, interior};
use crate::allocator;
use crate::game::{Evaluate, Game, Notation, Side, mix};
use crate::search::Bound;

/// One game in this many is held out.
const VALIDATION_EVERY: u64 = 32;

/// How a position's target is made from its game.
#[derive(Clone, Copy, Debug)]
pub struct Targets {
    /// The weight of the game's result; the rest goes to the search scores.
    pub result_weight: f32,
    /// The weight that a position's score cedes to the scores after it, as in TD(lambda).
    pub lookahead: f32,
}

#[derive(Clone, Copy)]
pub struct Sample<I> {
    pub input: I,
    /// The expected result for the side to move, in 65535ths.
    target: u16,
    /// What the target says about the true value.
    pub bound: Bound,
    /// The real result for the side to move, in 254ths.
    result: u8,
}

impl<I> Sample<I> {
    fn new(input: I, target: f32, bound: Bound, result: f32) -> Self {
        let target = (target * f32::from(u16::MAX)).round() as u16;
        Self { input, target, bound, result: (254.0 * result).round() as u8 }
    }

    pub fn target(&self) -> f32 {
        f32::from(self.target) / f32::from(u16::MAX)
    }

    pub fn result(&self) -> f32 {
        f32::from(self.result) / 254.0
    }
}

pub struct Dataset<M: Model> {
    pub training: Vec<Sample<M::Input>>,
    /// From other games, since the positions of one game give each other away.
    pub validation: Vec<Sample<M::Input>>,
    /// Of the targets, and of the games taken, in order.
    pub checksum: u64,
    targets: Targets,
    seen: HashSet<u64>,
}

/// What one file held.
#[derive(Debug, Default)]
pub struct FileSummary {
    pub games: usize,
    pub positions: usize,
    /// Games that had been read before, and were left out.
    pub repeated_games: usize,
    /// The score that multiplies the odds of the result by e.
    pub score_scale: f32,
    pub is_cut: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum DatasetError {
    #[error(transparent)]
    File(#[from] GamesError),
    #[error("move {ply} of game {game} is illegal, or one in its search is")]
    IllegalMove { game: usize, ply: usize },
    #[error("its positions do not fit in memory")]
    OutOfMemory,
}

impl<M: Model> Dataset<M> {
    pub fn new(targets: Targets) -> Self {
        Self {
            training: Vec::new(),
            validation: Vec::new(),
            checksum: mix(u64::from(targets.result_weight.to_bits()) << 32
                | u64::from(targets.lookahead.to_bits())),
            targets,
            seen: HashSet::new(),
        }
    }

    pub fn add_file(&mut self, source: impl Read) -> Result<FileSummary, DatasetError> {
        /// Enough to fit the scale of the scores, without holding a whole large file.
        const FITTED_BYTES: u64 = 32 << 20;
        let (mut reader, mut first) = (GamesReader::new(source, M::Game::NAME)?, Vec::new());
        let mut is_at_end = false;
        while !is_at_end && reader.offset() < FITTED_BYTES {
            let game = reader.next_game()?;
            is_at_end = game.is_none();
            first.extend(game);
        }
        let games =
            std::iter::from_fn(|| if is_at_end { None } else { reader.next_game().transpose() });
        let score_scale = M::MARGIN_SCALE.unwrap_or_else(|| fit_score_scale::<M>(&first));
        let mut summary = FileSummary { score_scale, ..Default::default() };
        for game in first.into_iter().map(Ok).chain(games) {
            let game = game?;
            summary.games += 1;
            summary.positions += game.turns.len() + game.interior_positions();
            let mut hasher = DefaultHasher::new();
            game.hash(&mut hasher);
            if self.seen.insert(hasher.finish()) {
                self.checksum = mix(self.checksum ^ game.id).wrapping_add(game.turns.len() as u64);
                self.add_game(&game, &summary)?;
            } else {
                summary.repeated_games += 1;
            }
        }
        Ok(FileSummary { is_cut: reader.is_cut(), ..summary })
    }

    fn add_game(&mut self, game: &StoredGame, file: &FileSummary) -> Result<(), DatasetError> {
        let is_held_out = mix(game.id).is_multiple_of(VALIDATION_EVERY);
        let samples = if is_held_out { &mut self.validation } else { &mut self.training };
        let most = game.turns.len() + game.interior_positions();
        if samples.capacity() - samples.len() < most {
            // Doubling could ask for twice the memory that is needed.
            allocator::fallibly(|| samples.try_reserve_exact(samples.len() / 8 + most))
                .map_err(|_| DatasetError::OutOfMemory)?;
        }
        let illegal = |ply: usize| DatasetError::IllegalMove { game: file.games, ply: ply + 1 };
        let mut position = M::Game::start();
        for (ply, &code) in game.opening.iter().enumerate() {
            position = position.play(position.move_from_code(code).ok_or(illegal(ply))?);
        }
        let turns = game.turns.iter().zip(targets::<M>(game, file.score_scale, self.targets));
        for (ply, (turn, target)) in (game.opening.len()..).zip(turns) {
            let mv = position.move_from_code(turn.move_code).ok_or(illegal(ply))?;
            let mut add = |position: &M::Game, target, bound| {
                let result = result_for::<M>(game, position.side_to_move());
                samples.push(Sample::new(M::encode(position), target, bound, result));
            };
            if position.is_calm(Some(mv)) {
                add(&position, target, Bound::Exact);
            }
            // Validation keeps to positions that were played, to mean the same for all data.
            if !is_held_out {
                let replayed = interior::replay(&position, &turn.interior, |position, node| {
                    if let Some(bound) = node.bound {
                        add(position, sigmoid(f32::from(node.score) / file.score_scale), bound);
                    }
                });
                replayed.ok_or(illegal(ply))?;
            }
            position = position.play(mv);
        }
        Ok(())
    }
}

fn result_for<M: Model>(game: &StoredGame, side: Side) -> f32 {
    let win = M::MARGIN_SCALE.map_or(1.0, |scale| sigmoid(f32::from(game.margin) / scale));
    game.winner.map_or(0.5, |winner| if winner == side { win } else { 1.0 - win })
}

/// Each turn's score and the game's result, both for the side that moves.
fn scores_and_results<M: Model>(game: &StoredGame) -> Vec<(f32, f32)> {
    let first = M::Game::start().side_to_move();
    let sides = [first, !first].into_iter().cycle().skip(game.opening.len());
    game.turns
        .iter()
        .zip(sides)
        .map(|(turn, side)| (turn.score.into(), result_for::<M>(game, side)))
        .collect()
}

/// Later scores know more than the search did at the time, and are less noisy than the result.
fn targets<M: Model>(game: &StoredGame, score_scale: f32, blend: Targets) -> Vec<f32> {
    let mut later: Option<f32> = None;
    let target_of = |&(score, result): &(f32, f32)| {
        let future = later.map_or(result, |opponents| 1.0 - opponents);
        let expected = between(sigmoid(score / score_scale), future, blend.lookahead);
        later = Some(expected);
        between(expected, result, blend.result_weight)
    };
    let mut targets: Vec<_> = scores_and_results::<M>(game).iter().rev().map(target_of).collect();
    targets.reverse();
    targets
}

fn between(a: f32, b: f32, share_of_b: f32) -> f32 {
    a + (b - a) * share_of_b
}

/// The scale at which these games' scores best predict their results. Fitting it for each file
/// lets games from different evaluations train together.
fn fit_score_scale<M: Model>(games: &[StoredGame]) -> f32 {
    let pairs: Vec<_> = games.iter().flat_map(scores_and_results::<M>).step_by(5).collect();
    let error = |scale: f32| -> f64 {
        pairs.iter().map(|(score, result)| f64::from(sigmoid(score / scale) - result).powi(2)).sum()
    };
    let (mut low, mut high) = (25.0, 1500.0);
    while high - low > 1.0 {
        let (left, right) = (between(low, high, 0.45), between(low, high, 0.55));
        if error(left) < error(right) { high = right } else { low = left }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::super::games_file::Turn;
    use super::*;
    use crate::learn::chess::ChessModel;
    use crate::learn::othello_model::OthelloModel;

    fn game(winner: Option<Side>, scores: &[i16]) -> StoredGame {
        let turns =
            scores.iter().map(|&score| Turn { move_code: 0, score, interior: vec![] }).collect();
        StoredGame { id: 0, winner, margin: 0, opening: vec![0], turns }
    }

    #[test]
    fn targets_blend_score_future_and_result_for_the_side_to_move() {
        // After one opening move, the second player moves first, and wins.
        let game = game(Some(Side::Second), &[0, 0]);
        let blend = |result_weight, lookahead| {
            targets::<ChessModel>(&game, 100.0, Targets { result_weight, lookahead })
        };
        assert_eq!(blend(0.0, 0.0), [0.5, 0.5]);
        assert_eq!(blend(0.5, 0.0), [0.75, 0.25]);
        assert_eq!(blend(0.0, 0.5), [0.625, 0.25]);
    }

    #[test]
    fn a_margin_stands_for_the_result_as_a_score_of_its_size_would() {
        let game = StoredGame { margin: 1200, ..game(Some(Side::First), &[-1200, 1200]) };
        let scale = OthelloModel::MARGIN_SCALE.unwrap();
        let [by_score, by_result] = [0.0, 1.0].map(|result_weight| {
            targets::<OthelloModel>(&game, scale, Targets { result_weight, lookahead: 0.0 })
        });
        assert!(by_score.iter().zip(by_result).all(|(a, b)| (a - b).abs() < 1e-6 && b != 0.5));
    }

    #[test]
    fn the_scale_that_made_the_results_is_found() {
        let mut random = fastrand::Rng::with_seed(1);
        let play = |_| {
            let score = random.i16(-600..600);
            let wins = random.f32() < sigmoid(f32::from(score) / 300.0);
            game(Some(if wins { Side::Second } else { Side::First }), &[score])
        };
        let scale = fit_score_scale::<ChessModel>(&(0..100_000).map(play).collect::<Vec<_>>());
        assert!((285.0..315.0).contains(&scale), "{scale}");
    }
}
