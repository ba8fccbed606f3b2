//! The network's arithmetic in 16 bits, which gives the same numbers on every processor.
#![allow(unsafe_code)]

use std::array::from_fn;

use super::network::{Matrix, Number, Row, WIDTH, lanes};
use crate::support::cpu::Cpu;

/// The bits behind the binary point.
pub const WEIGHT_BITS: i32 = 12;
const ACTIVATION_BITS: i32 = 8;
const ROUNDING: i32 = 1 << (WEIGHT_BITS - 1);

/// An arranged matrix has the weights of two inputs side by side. This is the output that such a
/// pair is for: AVX2 packs the halves of two vectors in turn, and so puts them back in order.
const fn output_of(pair: usize) -> usize {
    pair & 0b10011 | (pair & 4) << 1 | (pair & 8) >> 1
}

impl Number for i16 {
    const LEAST: Self = Self::MIN;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.saturating_add(other)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        self.max(other)
    }

    #[inline(always)]
    fn quarter(self) -> Self {
        self.saturating_add(2) >> 2
    }

    #[inline(always)]
    fn mean(rows: &[Row<Self>]) -> Row<Self> {
        let mut sums = [0; WIDTH];
        for row in rows {
            sums = lanes(|lane| sums[lane] + i32::from(row[lane]));
        }
        lanes(|lane| (sums[lane] as f32 / rows.len() as f32) as i16)
    }

    #[inline(always)]
    fn dot(row: &Row<Self>, weights: &Row<Self>) -> f32 {
        let products = row.iter().zip(weights).map(|(&a, &b)| i32::from(a) * i32::from(b));
        products.fold(0, i32::wrapping_add) as f32 / (1 << (WEIGHT_BITS + ACTIVATION_BITS)) as f32
    }

    fn as_activation(self) -> Self {
        const SHIFT: i32 = WEIGHT_BITS - ACTIVATION_BITS;
        self.saturating_add(1 << (SHIFT - 1)) >> SHIFT
    }

    fn arranged(matrix: &Matrix<Self>) -> Matrix<Self> {
        from_fn(|row| {
            from_fn(|it| matrix[row / 2 * 2 + it % 2][output_of((row % 2 * WIDTH + it) / 2)])
        })
    }

    #[inline(always)]
    fn add_products<const N: usize>(
        cpu: Cpu,
        sums: &mut [Row<Self>],
        inputs: [&[Row<Self>]; N],
        matrices: &[Matrix<Self>],
    ) {
        #[cfg(target_arch = "x86_64")]
        if cpu.has_avx2() {
            // SAFETY: the processor has AVX2.
            return unsafe { avx2::add_products(sums, inputs, matrices) };
        }
        let _ = cpu;
        for (point, sums) in sums.iter_mut().enumerate() {
            let mut totals = [ROUNDING; WIDTH];
            for (rows, matrix) in inputs.iter().zip(matrices) {
                let weights = matrix.as_flattened().as_chunks::<2>().0.as_chunks::<WIDTH>().0;
                for (&[a, b], weights) in rows[point].as_chunks().0.iter().zip(weights) {
                    for (total, &[of_a, of_b]) in totals.iter_mut().zip(weights) {
                        let term = (i32::from(a) * i32::from(of_a))
                            .wrapping_add(i32::from(b) * i32::from(of_b));
                        *total = total.wrapping_add(term);
                    }
                }
            }
            for (pair, total) in totals.into_iter().enumerate() {
                let term = (total >> WEIGHT_BITS).clamp(Self::MIN.into(), Self::MAX.into());
                sums[output_of(pair)] = sums[output_of(pair)].plus(term as i16);
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{Matrix, ROUNDING, Row, WEIGHT_BITS};

    #[target_feature(enable = "avx2")]
    pub fn add_products<const N: usize>(
        sums: &mut [Row<i16>],
        inputs: [&[Row<i16>]; N],
        matrices: &[Matrix<i16>],
    ) {
        // Two rows at a time fill the registers.
        let (pairs, odd) = sums.as_chunks_mut::<2>();
        for (index, pair) in pairs.iter_mut().enumerate() {
            add_to_rows(pair, 2 * index, &inputs, matrices);
        }
        for row in odd {
            add_to_rows(std::array::from_mut(row), 2 * pairs.len(), &inputs, matrices);
        }
    }

    #[target_feature(enable = "avx2")]
    #[inline]
    fn add_to_rows<const ROWS: usize>(
        sums: &mut [Row<i16>; ROWS],
        first: usize,
        inputs: &[&[Row<i16>]],
        matrices: &[Matrix<i16>],
    ) {
        let mut totals = [[_mm256_set1_epi32(ROUNDING); 4]; ROWS];
        for (rows, matrix) in inputs.iter().zip(matrices) {
            let rows = &rows[first..][..ROWS];
            for (pair, &weights) in matrix.as_chunks::<2>().0.iter().enumerate() {
                let weights: [__m256i; 4] = cast(weights);
                for row in 0..ROWS {
                    let both = _mm256_set1_epi32(cast(rows[row].as_chunks::<2>().0[pair]));
                    let add = |it: usize| {
                        _mm256_add_epi32(totals[row][it], _mm256_madd_epi16(both, weights[it]))
                    };
                    totals[row] = [add(0), add(1), add(2), add(3)];
                }
            }
        }
        for row in 0..ROWS {
            let (halves, part): ([__m256i; 2], _) =
                (cast(sums[row]), |it: usize| _mm256_srai_epi32::<WEIGHT_BITS>(totals[row][it]));
            let add = |it: usize| {
                _mm256_adds_epi16(halves[it], _mm256_packs_epi32(part(2 * it), part(2 * it + 1)))
            };
            sums[row] = cast([add(0), add(1)]);
        }
    }
}
