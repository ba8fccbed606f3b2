//! The network's inner loops. Integer arithmetic makes every path give the same numbers.
#![allow(unsafe_code)]

use super::network::{BLOCK, Block, HIDDEN_ONE};
use crate::cpu::Cpu;

/// Sets `sums` to `base`, plus the `added` rows, less the `removed` ones. The compiler vectorises
/// this for whichever processor it is inlined for.
#[inline(always)]
pub fn combine<const ADDED: usize, const REMOVED: usize>(
    sums: &mut [Block],
    base: &[Block],
    added: [&[Block]; ADDED],
    removed: [&[Block]; REMOVED],
) {
    for (index, sum) in sums.iter_mut().enumerate() {
        let mut block = base[index];
        for row in added {
            add(&mut block, &row[index]);
        }
        for row in removed {
            let row = &row[index];
            for lane in 0..BLOCK {
                block.0[lane] = block.0[lane].wrapping_sub(row.0[lane]);
            }
        }
        *sum = block;
    }
}

#[inline(always)]
pub fn add(sum: &mut Block, row: &Block) {
    for lane in 0..BLOCK {
        sum.0[lane] = sum.0[lane].wrapping_add(row.0[lane]);
    }
}

/// The sum over both sides' hidden units of the clipped value squared, times its weight.
#[inline(always)]
pub fn output(cpu: Cpu, sums: [&[Block]; 2], weights: [&[Block]; 2]) -> i64 {
    #[cfg(target_arch = "x86_64")]
    if cpu.has_avx2() {
        // SAFETY: the processor has AVX2.
        return unsafe { output_avx2(sums, weights) };
    }
    let _ = cpu;
    output_portable(sums, weights)
}

fn output_portable(sums: [&[Block]; 2], weights: [&[Block]; 2]) -> i64 {
    let mut total = 0;
    for (sums, weights) in sums.into_iter().zip(weights) {
        for (sum, weight) in sums.iter().zip(weights) {
            let terms = sum.0.iter().zip(weight.0).map(|(&sum, weight)| {
                let unit = sum.clamp(0, HIDDEN_ONE);
                i32::from(unit * weight) * i32::from(unit)
            });
            total += i64::from(terms.sum::<i32>());
        }
    }
    total
}

/// At the greatest width and weights, each of the eight totals just fits 32 bits.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn output_avx2(sums: [&[Block]; 2], weights: [&[Block]; 2]) -> i64 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(HIDDEN_ONE));
    let mut totals = zero;
    for side in 0..2 {
        for (sum, weight) in sums[side].iter().zip(weights[side]) {
            let (sum, weight): ([__m256i; 2], [__m256i; 2]) = (cast(sum.0), cast(weight.0));
            for half in 0..2 {
                let unit = _mm256_min_epi16(_mm256_max_epi16(sum[half], zero), one);
                let terms = _mm256_madd_epi16(_mm256_mullo_epi16(unit, weight[half]), unit);
                totals = _mm256_add_epi32(totals, terms);
            }
        }
    }
    cast::<_, [i32; 8]>(totals).into_iter().map(i64::from).sum()
}

#[cfg(test)]
mod tests {
    use super::super::network::{MAX_HIDDEN, MAX_OUTPUT_WEIGHT};
    use super::*;

    #[test]
    fn both_paths_are_exact_even_at_the_extremes() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut row = |low: i16, high: i16| -> Vec<_> {
            (0..MAX_HIDDEN / BLOCK)
                .map(|_| Block([0; BLOCK].map(|_| random.i16(low..=high))))
                .collect()
        };
        let limit = MAX_OUTPUT_WEIGHT;
        for (sums, weights) in [
            (row(-300, 600), row(-limit, limit)),
            (row(i16::MIN, i16::MAX), row(-limit, limit)),
            (row(255, 999), row(limit, limit)),
        ] {
            let pairs = sums.iter().flat_map(|it| it.0).zip(weights.iter().flat_map(|it| it.0));
            let terms =
                pairs.map(|(sum, weight)| i64::from(sum).clamp(0, 255).pow(2) * i64::from(weight));
            let expected = 2 * terms.sum::<i64>();
            for cpu in [Cpu::PORTABLE, Cpu::detect()] {
                assert_eq!(output(cpu, [&sums; 2], [&weights; 2]), expected);
            }
        }
    }
}
