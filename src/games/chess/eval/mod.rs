//! Judging chess positions.

mod accumulators;
pub mod activity;
mod handwritten;
pub mod inputs;
mod kernels;
pub mod network;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use self::accumulators::Accumulators;
use self::network::Network;
use super::rules::{Move, Position, Role};
use crate::cpu::Cpu;
use crate::game::{Evaluate, Game, Score, Weights};
use crate::stored;

/// No evaluation goes beyond this, which leaves room for mates in a 16-bit score.
const LIMIT: i32 = 20_000;

/// The chance of winning is a logistic curve of the score, with its middle here and this width.
/// `docs/training.md` compares it with the engine's games.
const EVEN_CHANCE: i32 = 100;
const CHANCE_SPREAD: f64 = 45.0;

#[derive(Clone)]
pub enum ChessWeights {
    Handwritten,
    Network(Arc<Network>),
}

impl Default for ChessWeights {
    fn default() -> Self {
        static EMBEDDED: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let network = Network::from_bytes(include_bytes!(env!("CHESS_WEIGHTS")));
            Arc::new(network.expect("the embedded network is whole"))
        });
        Self::Network(Arc::clone(&EMBEDDED))
    }
}

impl Weights for ChessWeights {
    fn load(path: &str) -> Result<Self, String> {
        /// Above the size of the widest network.
        const READ_LIMIT: u64 = 8 << 20;
        if path.eq_ignore_ascii_case("handwritten") {
            return Ok(Self::Handwritten);
        }
        let bytes =
            stored::read_start(Path::new(path), READ_LIMIT).map_err(|why| why.to_string())?;
        Ok(Self::Network(Arc::new(Network::from_bytes(&bytes)?)))
    }
}

impl Evaluate for Position {
    type Weights = ChessWeights;

    const DECISIVE_LEAD: Option<i32> = Some(450);

    fn evaluate(&self, weights: &ChessWeights) -> Score {
        let mut evaluator = Evaluator::new(weights.clone(), Cpu::detect(), 0);
        faded(evaluator.evaluate(0, self), self)
    }

    fn material_lead(&self) -> i32 {
        let us = self.side_to_move();
        let lead = |role| self.pieces(us, role).len() as i32 - self.pieces(!us, role).len() as i32;
        Role::ALL.into_iter().map(|role| lead(role) * role.worth()).sum::<i32>() / 100
    }

    fn is_calm(&self, best: Option<Move>) -> bool {
        !self.in_check() && !best.is_some_and(|mv| self.is_noisy(mv))
    }

    fn win_draw_loss(&self, score: Score) -> Option<[u32; 3]> {
        let chance =
            |lead: i32| 1000.0 / (1.0 + (f64::from(EVEN_CHANCE - lead) / CHANCE_SPREAD).exp());
        let (win, loss) = (chance(score.0).round() as u32, chance(-score.0).round() as u32);
        Some([win, 1000 - win - loss, loss])
    }
}

/// A lead counts for less as the 50-move rule comes closer.
#[inline(always)]
pub fn faded(raw: i32, position: &Position) -> Score {
    let plies = position.reversible_plies().min(100) as i32;
    Score((raw * (256 - plies) / 256).clamp(-LIMIT, LIMIT))
}

/// Evaluates the positions of a search.
pub struct Evaluator(Option<Accumulators>);

impl Evaluator {
    pub fn new(weights: ChessWeights, cpu: Cpu, deepest_ply: usize) -> Self {
        Self(match weights {
            ChessWeights::Handwritten => None,
            ChessWeights::Network(network) => Some(Accumulators::new(network, cpu, deepest_ply)),
        })
    }

    /// The raw score of `position`, which the search has reached at `ply`.
    #[inline(always)]
    pub fn evaluate(&mut self, ply: usize, position: &Position) -> i32 {
        match &mut self.0 {
            Some(accumulators) => {
                accumulators.evaluate(ply, position).clamp((-LIMIT).into(), LIMIT.into()) as i32
            }
            None => Cpu::detect().run(
                #[inline(always)]
                || handwritten::evaluate(position),
            ),
        }
    }
}
