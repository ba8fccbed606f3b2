//! What the trainer and the learning loop need from a game's evaluation.

use std::path::Path;

use fastrand::Rng;

use super::data::games_file::StoredGame;
use super::data::samples::Targets;
use super::opening::Openings;
use crate::game::{Evaluation, Game, Weights, WeightsFile, mix};
use crate::learn::data::MoveCode;

/// A function from a position to the log-odds of the result for the side to move.
pub trait Model: Send + Sync + Sized {
    type Game: Evaluation + MoveCode;
    /// A position in as few bytes as will do, so that many can be shuffled.
    type Input: Send + Sync;
    /// What the function reads beside the parameters, and is made from them after each step.
    type Derived: Send + Sync;

    const RECIPE: Recipe;
    /// In a game that is won by a margin, the score that stands for log-odds of 1. The margin then
    /// takes the place of the result.
    const MARGIN_SCALE: Option<f32> = None;
    /// This many positions that follow each other in the data stay together in a batch, for a
    /// model that works faster on similar ones.
    const GROUP: usize = 1;
    /// Whether following a slope costs so much more than a prediction that most small ones are skipped.
    const THINS_SLOPES: bool = false;
    /// A played position counts this many times as much as an interior one. Its target looks far
    /// enough ahead to teach what a shallow search cannot, and no bound tilts it.
    const PLAYED_WEIGHT: f32 = 1.0;
    /// Whether [`Self::add_sequel`] is asked.
    const LEARNS_FROM_SEQUEL: bool = false;
    /// A parameter whose gradients are smaller than this moves more slowly than the rate.
    const ADAM_EPSILON: f32 = 1e-8;

    /// A model that scores as the `body` of a file of weights does, or else knows nothing.
    fn start(body: Option<&[u8]>, size: Size, random: &mut Rng) -> Result<Start<Self>, String>;

    /// Replaces `parameters` by those that score as `body` does, changing no more than it must.
    fn adopt(&self, body: &[u8], parameters: &mut [f32]) -> Result<(), String> {
        let start = Self::start(Some(body), Size::default(), &mut Rng::with_seed(0))?;
        parameters.copy_from_slice(&start.parameters);
        Ok(())
    }

    /// The body that `name` stands for, if an evaluation without learning can be trained on.
    fn named(_name: &str) -> Option<Vec<u8>> {
        None
    }

    /// The file of weights that a user names to start from.
    fn file_named(name: &str) -> Result<Vec<u8>, String> {
        match (Self::named(name), <Self::Game as Evaluation>::Weights::named(name)) {
            (Some(body), _) => Ok(WeightsFile::unlearned(&body).to_bytes(Self::Game::NAME)),
            (None, Some(_)) => Err("it is not a network".into()),
            (None, None) => WeightsFile::read(Path::new(name)),
        }
    }

    fn encode(position: &Self::Game) -> Self::Input;

    /// Adds to an input the move that was played there, and how its game ended.
    fn add_sequel(
        _input: &mut Self::Input,
        _played: <Self::Game as Game>::Move,
        _end: &Self::Game,
    ) {
    }

    /// The positions behind one step, which visits every parameter.
    fn batch(&self) -> usize;

    fn derive(&self, parameters: &[f32]) -> Self::Derived;

    /// As [`Self::derive`], without new memory.
    fn derive_again(&self, _parameters: &[f32], _derived: &mut Self::Derived) {}

    /// Predicts for each input, and adds the prediction's gradient to `gradient`, times
    /// `slope(its place, prediction)`. Where every slope is zero, `gradient` may be empty.
    fn backpropagate<'a>(
        &self,
        parameters: &[f32],
        derived: &Self::Derived,
        inputs: impl Iterator<Item = &'a Self::Input>,
        gradient: &mut [f32],
        slope: impl FnMut(usize, f32) -> f32,
    ) where
        Self::Input: 'a;

    /// Gives a parameter that several weights share the gradient of them all, once a batch.
    fn complete_gradient(&self, _gradient: &mut [f32]) {}

    /// The body of a file of weights.
    fn export(&self, parameters: &[f32]) -> Vec<u8>;

    /// Fits to some `games` whatever else in `body` the search relies on.
    fn calibrate(body: Vec<u8>, _games: impl Iterator<Item = StoredGame>) -> Vec<u8> {
        body
    }
}

pub struct Start<M> {
    pub model: M,
    pub parameters: Vec<f32>,
    /// Stands for the weights that it starts from; 0 for none.
    pub origin: u64,
}

impl<M> Start<M> {
    pub fn origin_of(weights: &[i16]) -> u64 {
        weights.iter().fold(0, |sum, &value| mix(sum ^ value as u64))
    }
}

/// What is left out stays as it is in the weights that a model starts from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub hidden: Option<usize>,
    pub king_buckets: Option<usize>,
}

/// How `learn` treats a game, unless it is told otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// For each move of self-play.
    pub nodes: u64,
    pub keeps_interior: bool,
    pub openings: Openings,
    pub targets: Targets,
    /// The score that counts as log-odds of 1 once the weights have had `usual_games`. Without it
    /// the scale is fitted to the results, and the evaluation outgrows the search's margins as the
    /// play improves.
    pub held_scale: Option<f32>,
    /// The learning rate at the start of a generation.
    pub rate: f32,
    pub weight_decay: f32,
    /// A generation trains on this many times as many positions as it added.
    pub reuse: f32,
    /// About how many games stand behind trained weights whose file does not say.
    pub usual_games: u64,
    pub cadence: Cadence,
}

/// How large the steps of `learn` are.
#[derive(Clone, Copy, Debug)]
pub struct Cadence {
    /// A generation plays this share of all the games before it.
    pub growth: f64,
    /// Training takes this share of all the games, the latest ones.
    pub window: f64,
    /// A generation's match has this many times the nodes a move of self-play.
    pub trial_factor: u64,
    pub trial_openings: Openings,
}

impl Cadence {
    /// For an evaluation that learns far sooner than it can be given new games.
    pub const USUAL: Self =
        Self { growth: 0.25, window: 0.6, trial_factor: 3, trial_openings: Openings::Even };

    /// The share of the training window that falls on the `first` of `all` games.
    pub fn share_of_window(self, first: u64, all: u64) -> f64 {
        (1.0 - all.saturating_sub(first) as f64 / (all as f64 * self.window)).max(0.0)
    }
}

/// From log-odds to the expected result, between 0 and 1.
#[inline(always)]
pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
