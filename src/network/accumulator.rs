//! The hidden sums of the last position, from which a few rows make those of the next.

use super::kernels::{self, Update, View};
use super::{Block, Changes, FeatureSet, Network, Output};
use crate::game::Side;
use crate::support::cpu::{Cpu, prefetch};

/// A smaller network stays in the processor's nearer caches.
const CACHED_BYTES: usize = 256 << 10;

/// Valid only for the network that it was made for.
pub struct Accumulator {
    changes: [Changes; 2],
    /// The first side's, the second side's, and the biases.
    sums: Vec<Block>,
}

impl Accumulator {
    pub fn new(network: &Network) -> Self {
        let shape = network.shape();
        let changes = Side::BOTH.map(|_| Changes::new(shape.inputs));
        Self { changes, sums: network.row(shape.bias_row()).repeat(3) }
    }

    #[inline(always)]
    pub fn output(&mut self, network: &Network, set: &FeatureSet, mover: Side, cpu: Cpu) -> Output {
        let (shape, mut output) = (network.shape(), Output::default());
        let mut starts = [0, shape.blocks()];
        for side in Side::BOTH {
            let changes = &mut self.changes[side.index()];
            changes.show(set.view(side));
            if changes.is_far() {
                changes.forget();
                changes.show(set.view(side));
                starts[side.index()] = 2 * shape.blocks();
            }
            // The kernel would wait for each part of a row in turn.
            if size_of_val(network.values()) > CACHED_BYTES {
                for &row in &changes.added {
                    for block in network.row(row.into()) {
                        prefetch(block);
                    }
                }
            }
        }
        for side in Side::BOTH {
            let (from, to) = (starts[side.index()], side.index() * shape.blocks());
            let Changes { added, removed, .. } = &self.changes[side.index()];
            let output_row = shape.output_rows(set.output_bucket)[usize::from(side != mover)];
            let update = Update { view: View::PLAIN, from, to, added, removed, output_row };
            output.of_units += kernels::apply(cpu, network, &mut self.sums, update);
        }
        let terms = network.terms_of(set.output_bucket);
        for &term in &set.terms {
            output.of_terms += i32::from(terms[usize::from(term)]);
        }
        output
    }

    /// Those behind the last output.
    #[inline(always)]
    pub fn sums(&self, side: Side) -> &[Block] {
        let blocks = self.sums.len() / 3;
        &self.sums[side.index() * blocks..][..blocks]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::network::Shape;

    #[test]
    fn the_output_is_that_of_the_formula_whatever_came_before() {
        const INPUTS: usize = 5000;
        let shape = Shape { inputs: INPUTS, hidden: 480, output_buckets: 3, terms: 0 };
        let (network, mut random) = (Network::random(shape, 1), fastrand::Rng::with_seed(2));
        let (mut accumulator, mut set) = (Accumulator::new(&network), FeatureSet::new(INPUTS));
        let mut views = [BTreeSet::new(), BTreeSet::new()];
        for step in 0..120 {
            set.clear();
            set.output_bucket = step % 3;
            let (mover, mut expected) = (Side::BOTH[step % 2], 0);
            for (side, view) in Side::BOTH.into_iter().zip(&mut views) {
                let keeps = random.f32();
                view.retain(|_| random.f32() < keeps);
                view.extend((0..8).map(|_| random.usize(5..INPUTS)));
                view.iter()
                    .for_each(|&feature| set.views[side.index()].add_bits(feature - 5, 1 << 5));
                let output_row = shape.output_rows(step % 3)[usize::from(side != mover)];
                for unit in 0..shape.hidden {
                    let weight =
                        |row: usize| i64::from(network.values()[row * shape.hidden + unit]);
                    let sum: i64 = view.iter().chain([&INPUTS]).copied().map(weight).sum();
                    expected += sum.clamp(0, 255).pow(2) * weight(output_row);
                }
            }
            let cpu = random.choice(Vec::from_iter(Cpu::all_available())).unwrap();
            assert_eq!(accumulator.output(&network, &set, mover, cpu).of_units, expected);
        }
    }
}
