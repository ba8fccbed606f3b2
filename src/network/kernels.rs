//! The network's inner loops. Integer arithmetic makes every path give the same numbers.
#![allow(unsafe_code)]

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
    if cpu.has_avx2() {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2::apply(network, sums, update) };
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

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, must_cast_slice, must_cast_slice_mut};

    use super::{Block, HIDDEN_ONE, Network, Update};

    /// Vectors in a block.
    const PER_BLOCK: usize = size_of::<Block>() / size_of::<__m256i>();
    /// As many vectors as stay in the registers.
    const WIDE: usize = 8;

    /// At the greatest width and weights, each of the eight totals fits 32 bits.
    ///
    /// # Safety
    ///
    /// The processor must have AVX2.
    #[inline(always)]
    pub unsafe fn apply(network: &Network, sums: &mut [Block], update: Update) -> i64 {
        let (sums, width) = (must_cast_slice_mut(sums), network.shape().blocks() * PER_BLOCK);
        // SAFETY: the caller vouches for AVX2.
        unsafe {
            let (mut totals, mut done) = (_mm256_setzero_si256(), 0);
            while done + WIDE <= width {
                totals = _mm256_add_epi32(totals, part::<WIDE>(network, sums, update, done));
                done += WIDE;
            }
            while done < width {
                totals = _mm256_add_epi32(totals, part::<PER_BLOCK>(network, sums, update, done));
                done += PER_BLOCK;
            }
            let low = _mm256_cvtepi32_epi64(_mm256_castsi256_si128(totals));
            let high = _mm256_cvtepi32_epi64(_mm256_extracti128_si256::<1>(totals));
            let [a, b, c, d]: [i64; 4] = cast(_mm256_add_epi64(low, high));
            a + b + c + d
        }
    }

    /// Does the `N` vectors from `start`.
    ///
    /// # Safety
    ///
    /// The processor must have AVX2.
    #[inline(always)]
    unsafe fn part<const N: usize>(
        network: &Network,
        sums: &mut [__m256i],
        update: Update,
        start: usize,
    ) -> __m256i {
        let (rows, width) =
            (&must_cast_slice(&network.rows)[start..], network.shape().blocks() * PER_BLOCK);
        let mut part: [__m256i; N] = *vectors_at(sums, update.from * PER_BLOCK + start);
        // SAFETY: the caller vouches for AVX2.
        unsafe {
            for &input in update.added {
                let row = vectors_at::<N>(rows, update.view.row(input) * width);
                for index in 0..N {
                    part[index] = _mm256_add_epi16(part[index], row[index]);
                }
            }
            for &input in update.removed {
                let row = vectors_at::<N>(rows, update.view.row(input) * width);
                for index in 0..N {
                    part[index] = _mm256_sub_epi16(part[index], row[index]);
                }
            }
            let stored = &mut sums[update.to * PER_BLOCK + start..][..N];
            let weights = vectors_at::<N>(rows, update.output_row * width);
            let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(HIDDEN_ONE));
            let mut totals = zero;
            for index in 0..N {
                stored[index] = part[index];
                let unit = _mm256_min_epi16(_mm256_max_epi16(part[index], zero), one);
                let terms = _mm256_madd_epi16(_mm256_mullo_epi16(unit, weights[index]), unit);
                totals = _mm256_add_epi32(totals, terms);
            }
            totals
        }
    }

    #[inline(always)]
    fn vectors_at<const N: usize>(vectors: &[__m256i], start: usize) -> &[__m256i; N] {
        vectors[start..start + N].try_into().expect("the range has N items")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::{MAX_HIDDEN, MAX_OUTPUT_WEIGHT, Shape};

    #[test]
    fn both_paths_are_exact_even_at_the_extremes() {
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
            for cpu in [Cpu::PORTABLE, Cpu::detect()] {
                assert_eq!(apply(cpu, &network, &mut sums, update), expected);
            }
        }
    }
}
