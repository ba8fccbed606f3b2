//! The evaluation of a game that lists its features.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Accumulator, Evaluate, FeatureSet, Network, Shape};
use crate::game::{CacheOf, Chances, Evaluation, Score, Weights, WeightsFile, is_handwritten};
use crate::support::cpu::Cpu;

#[derive(Clone)]
pub struct NetworkWeights<G> {
    /// Without one, the evaluation is the hand-written one.
    network: Option<Arc<Network>>,
    chances: Option<Chances>,
    cpu: Cpu,
    game: PhantomData<G>,
}

impl<G: Evaluate> NetworkWeights<G> {
    fn handwritten() -> Self {
        Self { network: None, chances: None, cpu: Cpu::detect(), game: PhantomData }
    }
}

impl<G: Evaluate> Evaluation for G {
    type Weights = NetworkWeights<G>;

    const DECISIVE_LEAD: Option<i32> = <G as Evaluate>::DECISIVE_LEAD;
    const IS_SELECTIVE: bool = G::ALLOWS_PRUNING;

    #[inline(always)]
    fn static_eval_with(&self, weights: &Self::Weights, cache: &mut CacheOf<Self>) -> Score {
        let Some(network) = weights.network.as_ref().filter(|_| G::FEATURES > 0) else {
            return Score(self.evaluate().clamp(-Score::LARGEST_ESTIMATE, Score::LARGEST_ESTIMATE));
        };
        let (set, accumulator) =
            cache.get_or_insert_with(|| (FeatureSet::new(G::FEATURES), Accumulator::new(network)));
        weights.cpu.specialise(
            #[inline(always)]
            |cpu| {
                set.clear();
                set.list(self);
                Score(network.score(accumulator.output(network, set, self.side_to_move(), cpu)))
            },
        )
    }

    #[inline(always)]
    fn needs_quiescence(&self) -> bool {
        self.is_in_exchange()
    }

    fn plain_lead(&self) -> i32 {
        self.material_lead()
    }

    fn display_factor(&self, weights: &Self::Weights) -> f32 {
        if weights.network.is_some() { G::DISPLAY_FACTOR } else { 1.0 }
    }

    fn phase(&self) -> f32 {
        self.material_left().clamp(0.0, 1.0)
    }
}

impl<G: Evaluate> Default for NetworkWeights<G> {
    fn default() -> Self {
        let built_in = |file| Self::from_file(file).expect("the game's WEIGHTS fit its features");
        G::WEIGHTS.map_or_else(Self::handwritten, built_in)
    }
}

impl<G: Evaluate> Weights for NetworkWeights<G> {
    type Cache = Option<(FeatureSet, Accumulator)>;

    const BUILT_IN: Option<&'static [u8]> = G::WEIGHTS;

    fn from_file(bytes: &[u8]) -> Result<Self, String> {
        if G::FEATURES == 0 {
            return Err("this game's evaluation has no weights".into());
        }
        let WeightsFile { chances, body, .. } = WeightsFile::parse(bytes, G::NAME)?;
        let network = Network::from_body(body, |hidden| [Shape::of::<G>(hidden)])?;
        Ok(Self { network: Some(Arc::new(network)), chances, ..Self::handwritten() })
    }

    fn named(name: &str) -> Option<Self> {
        is_handwritten(name).then(Self::handwritten)
    }

    fn chances(&self) -> Option<Chances> {
        self.chances
    }
}
