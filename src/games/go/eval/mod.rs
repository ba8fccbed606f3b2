//! Judging Go positions: who will own each point, and how likely each move is to be the best.

mod handwritten;
pub mod inputs;
mod integers;
mod ladder;
pub mod network;
#[cfg(test)]
mod tests;
pub mod weights;

use std::sync::{Arc, LazyLock};

use self::inputs::Inputs;
use self::network::{Network, Number, Plane, Workings};
use super::rules::{Go, Move, POINT, Point, Points};
use crate::game::{Evaluation, Game, Score, Weights, WeightsFile, is_handwritten};
use crate::support::cpu::Cpu;

const EMBEDDED: &[u8] = include_bytes!("../../../../weights/go.weights");
const SURE_OWNERSHIP: f32 = 0.8;

/// Without a network, the evaluation is the hand-written one.
#[derive(Clone)]
pub struct GoWeights(Option<Arc<Network<i16>>>);

/// For the side to move.
#[derive(Default)]
pub struct Judgement {
    /// The final lead to expect: the sum of the ownership, and komi.
    pub score: Score,
    /// For each point, from 1 if it is sure to be this side's to -1 if it is the opponent's.
    pub ownership: Vec<f32>,
    /// Those that may be of some use, with the pass last.
    pub moves: Vec<Move>,
    /// For each of them, the logarithm of its chance to be the best, but for a constant.
    pub logits: Vec<f32>,
}

impl Judgement {
    /// The points next to stones of the opponent's that are surely dead.
    pub fn cleanup(&self, position: &Go) -> Points {
        let is_dead = |&stone: &Point| self.ownership[stone] > SURE_OWNERSHIP;
        position
            .board
            .geometry
            .frame
            .around(position.stones_by_turn()[1].iter().filter(is_dead).collect())
    }

    /// Each move with the negative logarithm of its chance.
    pub fn surprises(&self) -> impl Iterator<Item = (Move, f32)> {
        let top = self.logits.iter().copied().fold(f32::MIN, f32::max);
        let total = libm::logf(self.logits.iter().map(|logit| libm::expf(logit - top)).sum());
        self.moves.iter().zip(&self.logits).map(move |(&mv, logit)| (mv, total + top - logit))
    }
}

/// The memory that evaluations work in.
pub struct Judge {
    cpu: Cpu,
    inputs: Inputs,
    trunk: Box<Plane<i16>>,
    workings: [Workings<i16>; 1],
    judgement: Judgement,
}

impl Default for Judge {
    fn default() -> Self {
        Self::on(Cpu::detect())
    }
}

impl Judge {
    pub fn on(cpu: Cpu) -> Self {
        let (inputs, judgement) = (Inputs::new(), Judgement::default());
        Self { cpu, inputs, trunk: Plane::new(), workings: [Workings::new()], judgement }
    }

    pub fn judge(&mut self, position: &Go, weights: &GoWeights) -> &Judgement {
        self.judgement.ownership.clear();
        self.judgement.logits.clear();
        self.cpu.specialise(
            #[inline(always)]
            |cpu| {
                self.inputs.describe(position);
                match &weights.0 {
                    Some(network) => self.ask(network, cpu),
                    None => handwritten::judge(position, &self.inputs, &mut self.judgement),
                }
            },
        );
        let Self { inputs, judgement, .. } = self;
        for (safe, owner) in inputs.safe.into_iter().zip([1.0, -1.0]) {
            safe.iter().for_each(|point| judgement.ownership[point] = owner);
        }
        let lead = POINT as f32 * judgement.ownership.iter().sum::<f32>();
        judgement.score = Score(lead.round() as i32 + position.own_komi());
        judgement.moves.clear();
        judgement.moves.extend(inputs.candidates.iter().map(Move::at).chain([Move::PASS]));
        judgement
    }

    #[inline(always)]
    fn ask(&mut self, network: &Network<i16>, cpu: Cpu) {
        network.forward(cpu, &self.inputs, &mut self.trunk, &mut self.workings);
        let (rows, [owner, play, pass]) =
            (&self.trunk.0[..self.inputs.geometry.area()], &network.heads);
        let Judgement { ownership, logits, .. } = &mut self.judgement;
        for row in rows {
            ownership.push(libm::tanhf(i16::dot(row, owner)));
        }
        for point in self.inputs.candidates.iter() {
            logits.push(i16::dot(&rows[point], play));
        }
        logits.push(i16::dot(&i16::mean(rows), pass));
    }
}

impl Default for GoWeights {
    fn default() -> Self {
        static WEIGHTS: LazyLock<GoWeights> = LazyLock::new(|| {
            GoWeights::from_file(EMBEDDED).expect("the embedded weights are whole")
        });
        WEIGHTS.clone()
    }
}

impl Weights for GoWeights {
    type Cache = Judge;

    const BUILT_IN: Option<&'static [u8]> = Some(EMBEDDED);

    fn from_file(bytes: &[u8]) -> Result<Self, String> {
        let rows = weights::from_body(WeightsFile::parse(bytes, Go::NAME)?.body)?;
        Ok(Self(Some(Arc::new(Network::new(&rows)))))
    }

    fn named(name: &str) -> Option<Self> {
        is_handwritten(name).then_some(Self(None))
    }
}

impl Evaluation for Go {
    type Weights = GoWeights;

    fn static_eval_with(&self, weights: &GoWeights, judge: &mut Judge) -> Score {
        judge.judge(self, weights).score
    }

    fn plain_lead(&self) -> i32 {
        let [own, other] = self.stones_by_turn();
        own.count() - other.count()
    }
}
