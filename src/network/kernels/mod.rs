//! The network's inner loops. Integer arithmetic makes every path give the same numbers.
#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::{BLOCK, Block, HIDDEN_ONE, Network};
use crate::support::cpu::Cpu;

/// Turns features into rows, so that one list of changes can serve both sides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct View {
    /// The bits of a feature's number to invert.
    pub flip: u16,
    pub first_row: u16,
}

impl View {
    pub const PLAIN: Self = Self { flip: 0, first_row: 0 };

    #[inline(always)]
    pub fn row(self, feature: u16) -> usize {
        usize::from(feature ^ self.flip) + usize::from(self.first_row)
    }
}

/// How one side's sums follow from earlier ones, and what weighs them.
#[derive(Clone, Copy)]
pub struct Update<'a> {
    pub view: View,
    /// Where the earlier sums start, in blocks.
    pub from: usize,
    /// Where the new ones go, which may be the same place.
    pub to: usize,
    pub added: &'a [u16],
    pub removed: &'a [u16],
    pub output_row: usize,
}

/// Makes the new sums. Returns the sum over the units of the clipped value squared, times its weight.
#[inline(always)]
pub fn apply(cpu: Cpu, network: &Network, sums: &mut [Block], update: Update) -> i64 {
    #[cfg(target_arch = "x86_64")]
    if cpu.has_avx512() {
        // SAFETY: the processor has AVX-512.
        return unsafe { vector::apply::<x86::Avx512, 8, 1>(network, sums, update) };
    } else if cpu.has_avx2() {
        // SAFETY: the processor has AVX2.
        return unsafe { vector::apply::<x86::Avx2, 8, 2>(network, sums, update) };
    }
    #[cfg(target_arch = "aarch64")]
    if cpu != Cpu::PORTABLE {
        // SAFETY: every 64-bit ARM processor has NEON.
        return unsafe { vector::apply::<neon::Neon, 16, 4>(network, sums, update) };
    }
    let _ = cpu;
    apply_portable(network, sums, update)
}

fn apply_portable(network: &Network, sums: &mut [Block], update: Update) -> i64 {
    sums.copy_within(update.from..update.from + network.shape().blocks(), update.to);
    let sums: &mut [i16] =
        bytemuck::cast_slice_mut(&mut sums[update.to..][..network.shape().blocks()]);
    let row = |index| bytemuck::cast_slice::<_, i16>(network.row(index));
    for &input in update.added {
        for (sum, &weight) in sums.iter_mut().zip(row(update.view.row(input))) {
            *sum = sum.wrapping_add(weight);
        }
    }
    for &input in update.removed {
        for (sum, &weight) in sums.iter_mut().zip(row(update.view.row(input))) {
            *sum = sum.wrapping_sub(weight);
        }
    }
    let mut total = 0;
    for (sums, weights) in sums.chunks(4 * BLOCK).zip(row(update.output_row).chunks(4 * BLOCK)) {
        let terms = sums.iter().zip(weights).map(|(&sum, weight)| {
            let unit = sum.clamp(0, HIDDEN_ONE);
            i32::from(unit * weight) * i32::from(unit)
        });
        total += i64::from(terms.sum::<i32>());
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::{MAX_HIDDEN, MAX_OUTPUT_WEIGHT, Shape};

    #[test]
    fn all_paths_are_exact_even_at_the_extremes() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut row = |low: i16, high: i16| -> Vec<_> {
            (0..MAX_HIDDEN).map(|_| random.i16(low..=high)).collect()
        };
        let limit = MAX_OUTPUT_WEIGHT;
        for (sums, weights) in [
            (row(-300, 600), row(-limit, limit)),
            (row(i16::MIN, i16::MAX), row(-limit, limit)),
            (row(255, 999), row(limit, limit)),
        ] {
            let terms = sums
                .iter()
                .zip(&weights)
                .map(|(&sum, &weight)| i64::from(sum).clamp(0, 255).pow(2) * i64::from(weight));
            let expected = terms.sum::<i64>();
            let shape = Shape { inputs: 0, hidden: MAX_HIDDEN, output_buckets: 0, terms: 0 };
            let mut network = Network::zeroed(shape);
            network.values_mut().copy_from_slice(&weights);
            let mut sums: Vec<_> = sums.as_chunks().0.iter().copied().map(Block).collect();
            let view = View::PLAIN;
            let update = Update { view, from: 0, to: 0, added: &[], removed: &[], output_row: 0 };
            for cpu in Cpu::all_available() {
                assert_eq!(apply(cpu, &network, &mut sums, update), expected);
            }
        }
    }
}
