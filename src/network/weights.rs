//! The evaluation of a game that lists its features.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Accumulator, FeatureSet, Features, Network};
use crate::game::{Chances, Score, Weights, WeightsFile, is_handwritten};
use crate::support::cpu::Cpu;

#[derive(Clone)]
pub struct NetworkWeights<G> {
    /// Without one, the evaluation is the hand-written one.
    network: Option<Arc<Network>>,
    chances: Option<Chances>,
    cpu: Cpu,
    game: PhantomData<G>,
}

impl<G: Features> NetworkWeights<G> {
    fn handwritten() -> Self {
        Self { network: None, chances: None, cpu: Cpu::detect(), game: PhantomData }
    }

    #[inline(always)]
    pub fn evaluate(&self, position: &G, cache: &mut <Self as Weights>::Cache) -> Score {
        let Some(network) = &self.network else { return position.handwritten_score() };
        let (set, accumulator) =
            cache.get_or_insert_with(|| (FeatureSet::new(G::INPUTS), Accumulator::new(network)));
        self.cpu.specialise(
            #[inline(always)]
            |cpu| {
                set.clear();
                position.list_features(set);
                Score(network.score(accumulator.output(network, set, position.side_to_move(), cpu)))
            },
        )
    }
}

impl<G: Features> Default for NetworkWeights<G> {
    fn default() -> Self {
        let built_in = |file| Self::from_file(file).expect("the built-in network is whole");
        G::BUILT_IN.map_or_else(Self::handwritten, built_in)
    }
}

impl<G: Features> Weights for NetworkWeights<G> {
    type Cache = Option<(FeatureSet, Accumulator)>;

    const BUILT_IN: Option<&'static [u8]> = G::BUILT_IN;

    fn from_file(bytes: &[u8]) -> Result<Self, String> {
        let WeightsFile { chances, body, .. } = WeightsFile::parse(bytes, G::NAME)?;
        let network = Network::from_body(body, |hidden| [G::shape(hidden)])?;
        Ok(Self { network: Some(Arc::new(network)), chances, ..Self::handwritten() })
    }

    fn named(name: &str) -> Option<Self> {
        is_handwritten(name).then(Self::handwritten)
    }

    fn chances(&self) -> Option<Chances> {
        self.chances
    }
}
