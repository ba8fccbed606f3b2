//! How a game's positions become the inputs of the sparse network.

use std::marker::PhantomData;

use arrayvec::ArrayVec;

use crate::game::{Evaluation, Side};
use crate::learn::data::MoveCode;
use crate::learn::data::samples::Targets;
use crate::learn::opening::Openings;
use crate::learn::{Cadence, Recipe, Size};
use crate::network::{Evaluate, FeatureSet, Network, Shape};

pub trait Encoding: Send + Sync + Sized {
    type Game: Evaluation + MoveCode;
    type Input: Send + Sync;

    const RECIPE: Recipe;
    const SCORE_PER_LOG_ODDS: f32;
    /// Whether it learns the margin of a win, at that scale.
    const LEARNS_MARGIN: bool = false;
    /// See [`crate::learn::Model::GROUP`].
    const GROUP: usize;
    /// See [`crate::learn::Model::PLAYED_WEIGHT`].
    const PLAYED_WEIGHT: f32 = 1.0;

    /// `former` is the shape of the network that training starts from.
    fn new(size: Size, former: Option<Shape>) -> Result<Self, String>;

    fn read(body: &[u8]) -> Result<Network, String>;

    fn shape(&self, hidden: usize) -> Shape;

    fn encode(position: &Self::Game) -> Self::Input;

    /// Fills an empty set, and returns the side to move.
    fn list_features(&self, input: &Self::Input, set: &mut FeatureSet) -> Side;

    /// The input of a `former` network that stood for this one.
    fn former_input(&self, input: usize, _former: Shape) -> usize {
        input
    }

    /// How many rows there are that several inputs share while they are trained.
    fn shared_rows(&self) -> usize {
        0
    }

    /// Those of one input, the most telling first.
    fn shared_by(&self, _input: usize) -> ArrayVec<usize, 3> {
        ArrayVec::new()
    }
}

/// That of any game that lists its features.
pub struct Listed<G>(PhantomData<G>);

impl<G: Evaluate + MoveCode> Encoding for Listed<G> {
    type Game = G;
    type Input = G;

    const RECIPE: Recipe = Recipe {
        nodes: 100,
        keeps_interior: false,
        openings: Openings::Varied,
        targets: Targets { result_weight: 0.1, lookahead: 0.8 },
        held_scale: None,
        rate: 0.003,
        weight_decay: 0.01,
        reuse: 3.0,
        usual_games: 40_000,
        cadence: Cadence::USUAL,
    };
    const SCORE_PER_LOG_ODDS: f32 = match G::LARGE_MARGIN {
        Some(margin) => margin as f32,
        None => 100.0,
    };
    const LEARNS_MARGIN: bool = G::LARGE_MARGIN.is_some();
    const GROUP: usize = 4;

    fn new(size: Size, _former: Option<Shape>) -> Result<Self, String> {
        match size.king_buckets {
            Some(_) => Err("--king-buckets is for chess".into()),
            None => Ok(Self(PhantomData)),
        }
    }

    fn read(body: &[u8]) -> Result<Network, String> {
        Network::from_body(body, |hidden| [Shape::of::<G>(hidden)])
    }

    fn shape(&self, hidden: usize) -> Shape {
        Shape::of::<G>(hidden)
    }

    fn encode(position: &G) -> G {
        position.clone()
    }

    #[inline(always)]
    fn list_features(&self, position: &G, set: &mut FeatureSet) -> Side {
        set.list(position);
        position.side_to_move()
    }
}
