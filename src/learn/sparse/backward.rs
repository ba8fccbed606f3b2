//! The gradient of one side's hidden layer along a run of similar positions.
//!
//! A feature's row is due the slopes of all positions from when it came on until it went off, which
//! is the difference of a running total at those two moments. So only changes cost a row.

use super::ONE;
use crate::network::{Block, Changes, HIDDEN_ONE, Network, Shape};
use crate::support::cpu::prefetch;

pub struct Backward {
    shape: Shape,
    output_unit: f32,
    changes: Changes,
    /// The running total of the slopes by the hidden sums.
    total: Vec<f32>,
    has_learned: bool,
}

impl Backward {
    pub fn new(shape: Shape, output_unit: f32) -> Self {
        let (changes, total) = (Changes::new(shape.inputs), vec![0.0; shape.hidden]);
        Self { shape, output_unit, changes, total, has_learned: false }
    }

    #[inline(always)]
    pub fn show(&mut self, view: &[u64], gradient: &mut [f32]) {
        self.changes.show(view);
        let Changes { added, removed, .. } = &self.changes;
        for rows in [added, removed] {
            for &row in rows {
                let row = &gradient[usize::from(row) * self.shape.hidden..][..self.shape.hidden];
                for line in row.as_chunks::<16>().0 {
                    prefetch(line);
                }
            }
        }
        for &row in added {
            self.add_total(row.into(), -1.0, gradient);
        }
        for &row in removed {
            self.add_total(row.into(), 1.0, gradient);
        }
    }

    /// Takes in the slope of the loss by the output, which weighed `sums` by `row`.
    #[inline(always)]
    pub fn learn(
        &mut self,
        sums: &[Block],
        network: &Network,
        row: usize,
        slope: f32,
        gradient: &mut [f32],
    ) {
        let (by_square, by_product) = (slope / (ONE * ONE), 2.0 * slope * self.output_unit / ONE);
        let sums: &[i16] = bytemuck::must_cast_slice(sums);
        let weights: &[i16] = bytemuck::must_cast_slice(network.row(row));
        // Apart and without a branch, the loops are vectorised.
        let unit = |sum: i16| f32::from(sum.clamp(0, HIDDEN_ONE));
        for (gradient, &sum) in gradient[row * sums.len()..].iter_mut().zip(sums) {
            *gradient += by_square * unit(sum) * unit(sum);
        }
        for (total, (&sum, &weight)) in self.total.iter_mut().zip(sums.iter().zip(weights)) {
            let unclipped = sum.max(0) & -i16::from(sum < HIDDEN_ONE);
            *total += by_product * f32::from(unclipped.wrapping_mul(weight));
        }
        self.has_learned = true;
    }

    /// Gives the features that are still on their slopes. The gradient is whole only after this.
    #[inline(always)]
    pub fn finish(&mut self, gradient: &mut [f32]) {
        if self.has_learned {
            self.show(&vec![0; self.shape.inputs.div_ceil(64)], gradient);
            self.add_total(self.shape.bias_row(), 1.0, gradient);
        }
    }

    #[inline(always)]
    fn add_total(&self, row: usize, sign: f32, gradient: &mut [f32]) {
        for (sum, term) in gradient[row * self.shape.hidden..].iter_mut().zip(&self.total) {
            *sum += sign * term;
        }
    }
}
