//! What the trainer needs from a game's evaluation.

use std::borrow::Cow;

use fastrand::Rng;

use crate::game::{Evaluate, Notation};

/// A function from a position to the log-odds of the result for the side to move.
///
/// The optimiser moves *parameters*; the function reads *weights*. They differ where a model lets
/// several weights share a parameter, so that what is learned about one carries over to the others.
pub trait Model: Sync {
    type Game: Evaluate + Notation;
    /// A position in as few bytes as will do, since all of them are in memory at once.
    type Input: Copy + Send + Sync;

    /// In a game that is won by a margin, the score that stands for log-odds of 1. The margin then
    /// takes the place of the result.
    const MARGIN_SCALE: Option<f32> = None;
    /// The positions behind one step, which visits every parameter.
    const BATCH: usize = 1 << 12;
    /// This many positions that follow each other in the data stay together in a batch, for a
    /// model that works faster on similar ones.
    const GROUP: usize = 1;
    /// A parameter whose gradients are smaller than this moves more slowly than the rate.
    const DAMPING: f32 = 1e-8;

    fn encode(position: &Self::Game) -> Self::Input;

    fn random_parameters(&self, random: &mut Rng) -> Vec<f32>;

    fn weights<'a>(&self, parameters: &'a [f32]) -> Cow<'a, [f32]> {
        parameters.into()
    }

    /// Turns a gradient by the weights into the gradient by the parameters.
    fn parameter_gradient(&self, weight_gradient: Vec<f32>) -> Vec<f32> {
        weight_gradient
    }

    fn predict(&self, weights: &[f32], input: &Self::Input) -> f32;

    /// Predicts for each input, and adds the prediction's gradient to `gradient`, times
    /// `slope(its place, prediction)`.
    fn backpropagate(
        &self,
        weights: &[f32],
        inputs: impl Iterator<Item = Self::Input>,
        gradient: &mut [f32],
        slope: impl FnMut(usize, f32) -> f32,
    );

    /// The file that `EvalFile` loads.
    fn export(&self, weights: &[f32]) -> Vec<u8>;
}

/// From log-odds to the expected result, between 0 and 1.
#[inline(always)]
pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
