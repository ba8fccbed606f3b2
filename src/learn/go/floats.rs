//! The network's arithmetic in floating point.

use crate::games::go::eval::network::{Matrix, Number, Row, WIDTH, lanes, sum};
use crate::support::cpu::Cpu;

/// `total + factor * row`. Without the instruction for it, fusing the two would be slow.
#[inline(always)]
pub fn add_scaled(cpu: Cpu, total: &Row<f32>, factor: f32, row: &Row<f32>) -> Row<f32> {
    lanes(|lane| match cpu.has_avx2() {
        true => factor.mul_add(row[lane], total[lane]),
        false => factor * row[lane] + total[lane],
    })
}

impl Number for f32 {
    const LEAST: Self = Self::MIN;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        self.max(other)
    }

    #[inline(always)]
    fn quarter(self) -> Self {
        self * 0.25
    }

    #[inline(always)]
    fn mean(rows: &[Row<Self>]) -> Row<Self> {
        total(rows).map(|it| it / rows.len() as f32)
    }

    #[inline(always)]
    fn dot(row: &Row<Self>, weights: &Row<Self>) -> f32 {
        let products: Row<f32> = lanes(|lane| row[lane] * weights[lane]);
        products.as_chunks::<8>().0.iter().fold([0.0; 8], |all, it| sum(&all, it)).iter().sum()
    }

    #[inline(always)]
    fn add_products<const N: usize>(
        cpu: Cpu,
        sums: &mut [Row<Self>],
        inputs: [&[Row<Self>]; N],
        matrices: &[Matrix<Self>],
    ) {
        for (rows, matrix) in inputs.into_iter().zip(matrices) {
            cpu.specialise(
                #[inline(always)]
                |cpu| add_product(cpu, sums, rows, matrix),
            );
        }
    }
}

#[inline(always)]
pub fn total(rows: &[Row<f32>]) -> Row<f32> {
    let mut total = [0.0; WIDTH];
    for row in rows {
        total = sum(&total, row);
    }
    total
}

/// Two rows at a time keep the processor's multipliers busy.
#[inline(always)]
fn add_product(cpu: Cpu, sums: &mut [Row<f32>], rows: &[Row<f32>], matrix: &Matrix<f32>) {
    let rows = &rows[..sums.len()];
    for (sums, rows) in sums.chunks_mut(2).zip(rows.chunks(2)) {
        let last = sums.len() - 1;
        let (mut first_sum, mut last_sum) = (sums[0], sums[last]);
        for ((weights, &of_first), &of_last) in matrix.iter().zip(&rows[0]).zip(&rows[last]) {
            first_sum = add_scaled(cpu, &first_sum, of_first, weights);
            last_sum = add_scaled(cpu, &last_sum, of_last, weights);
        }
        (sums[0], sums[last]) = (first_sum, last_sum);
    }
}

/// Adds the gradient of a matrix, given what it multiplied and the slopes of the products.
pub fn add_gradient(
    cpu: Cpu,
    gradient: &mut Matrix<f32>,
    inputs: &[Row<f32>],
    slopes: &[Row<f32>],
) {
    cpu.specialise(
        #[inline(always)]
        |cpu| {
            for (pair, sums) in gradient.as_chunks_mut::<2>().0.iter_mut().enumerate() {
                let [mut even, mut odd] = *sums;
                for (input, slopes) in inputs.iter().zip(slopes) {
                    even = add_scaled(cpu, &even, input[2 * pair], slopes);
                    odd = add_scaled(cpu, &odd, input[2 * pair + 1], slopes);
                }
                *sums = [even, odd];
            }
        },
    );
}
