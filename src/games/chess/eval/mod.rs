//! Judging chess positions.

mod accumulators;
pub mod activity;
pub mod endings;
mod handwritten;
pub mod inputs;
pub mod network;

use std::sync::{Arc, LazyLock};

use self::accumulators::Accumulators;
use super::rules::{Move, Position, Role};
use crate::game::{Chances, Evaluation, Game, Score, Side, Weights, WeightsFile, is_handwritten};
use crate::network::{Network, SCORE_LIMIT};
use crate::support::cpu::Cpu;

const EMBEDDED: &[u8] = include_bytes!(env!("CHESS_WEIGHTS"));
/// For weights that have no curve of their own. It leaves their scores as they are.
const USUAL_CHANCES: Chances = Chances { middle: [100.0; 2], width: [45.0; 2] };

#[derive(Clone)]
pub struct ChessWeights {
    /// Without one, the evaluation is the hand-written one.
    network: Option<Arc<Network>>,
    chances: Chances,
}

impl Default for ChessWeights {
    fn default() -> Self {
        static WEIGHTS: LazyLock<ChessWeights> = LazyLock::new(|| {
            ChessWeights::from_file(EMBEDDED).expect("the embedded network is whole")
        });
        WEIGHTS.clone()
    }
}

impl Weights for ChessWeights {
    type Cache = Option<Evaluator>;

    const BUILT_IN: Option<&'static [u8]> = Some(EMBEDDED);

    fn from_file(bytes: &[u8]) -> Result<Self, String> {
        let WeightsFile { chances, body, .. } = WeightsFile::parse(bytes, Position::NAME)?;
        let network = Some(Arc::new(network::from_body(body)?));
        Ok(Self { network, chances: chances.unwrap_or(USUAL_CHANCES) })
    }

    fn named(name: &str) -> Option<Self> {
        is_handwritten(name).then_some(Self { network: None, chances: USUAL_CHANCES })
    }

    fn chances(&self) -> Option<Chances> {
        Some(self.chances)
    }
}

impl Evaluation for Position {
    type Weights = ChessWeights;

    const DECISIVE_LEAD: Option<i32> = Some(450);

    fn static_eval_with(&self, weights: &ChessWeights, cache: &mut Option<Evaluator>) -> Score {
        let new = || Evaluator::new(weights.clone(), Cpu::detect(), 0);
        let raw = cache.get_or_insert_with(new).evaluate(0, self);
        if endings::is_elementary(self) { Score(raw) } else { faded(raw, self) }
    }

    fn plain_lead(&self) -> i32 {
        let us = self.side_to_move();
        (self.material(us) - self.material(!us)) / Role::Pawn.worth()
    }

    fn phase(&self) -> f32 {
        const AT_THE_START: f32 = 7800.0;
        let material: i32 = Side::BOTH.map(|side| self.material(side)).iter().sum();
        (material as f32 / AT_THE_START).min(1.0)
    }

    fn is_calm(&self, best: Option<Move>) -> bool {
        let is_known = endings::is_elementary(self) && endings::value(self).is_some();
        !is_known && !self.in_check() && !best.is_some_and(|mv| self.is_noisy(mv))
    }

    /// Makes +1.00 an even chance of winning, whatever the network and the material.
    fn display_factor(&self, weights: &ChessWeights) -> f32 {
        100.0 / weights.chances.middle_at(self.phase()).clamp(40.0, 250.0)
    }

    fn may_win(&self, side: Side, score: Score) -> bool {
        self.side(side).has_several() && !(score == Score::DRAW && endings::is_dead_draw(self))
    }
}

/// A lead counts for less as the 50-move rule comes closer.
#[inline(always)]
pub fn faded(raw: i32, position: &Position) -> Score {
    let plies = position.reversible_plies().min(100) as i32;
    Score((raw * (256 - plies) / 256).clamp(-SCORE_LIMIT, SCORE_LIMIT))
}

/// Evaluates the positions of a search.
pub struct Evaluator(Option<Accumulators>);

impl Evaluator {
    pub fn new(weights: ChessWeights, cpu: Cpu, deepest_ply: usize) -> Self {
        Self(weights.network.map(|network| Accumulators::new(network, cpu, deepest_ply)))
    }

    /// The raw score of `position`, which the search has reached at `ply`.
    #[inline(always)]
    pub fn evaluate(&mut self, ply: usize, position: &Position) -> i32 {
        if endings::is_elementary(position)
            && let Some(known) = endings::value(position)
        {
            return known;
        }
        let score = match &mut self.0 {
            Some(accumulators) => accumulators.evaluate(ply, position),
            None => Cpu::detect().run(
                #[inline(always)]
                || handwritten::evaluate(position),
            ),
        };
        // Only a deeper search can tell whether the checks run out.
        if score < 0 && endings::has_desperado(position) {
            return 0;
        }
        endings::scaled(score, position)
    }
}
