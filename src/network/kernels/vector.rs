//! The kernel for any processor's vectors.

use bytemuck::{Pod, must_cast_slice, must_cast_slice_mut};

use super::{Block, Network, Update};

/// A register of 16-bit numbers.
///
/// # Safety
///
/// Each function needs a processor that has the type's instructions.
pub trait Vector: Pod {
    /// A register of 32-bit sums. At the greatest width and weights, they just fit.
    type Totals: Pod;

    unsafe fn add(self, row: Self) -> Self;

    unsafe fn subtract(self, row: Self) -> Self;

    /// Adds to `totals` each clipped sum squared, times its weight.
    unsafe fn weigh(self, weights: Self, totals: Self::Totals) -> Self::Totals;

    unsafe fn total(totals: Self::Totals) -> i64;
}

/// Works on `WIDE` vectors at a time, which stay in the registers. `BLOCK` of them make a block.
///
/// # Safety
///
/// The processor must have the instructions of `V`.
#[inline(always)]
pub unsafe fn apply<V: Vector, const WIDE: usize, const BLOCK: usize>(
    network: &Network,
    sums: &mut [Block],
    update: Update,
) -> i64 {
    const { assert!(BLOCK * size_of::<V>() == size_of::<Block>()) };
    let (sums, width) = (must_cast_slice_mut(sums), network.shape().blocks() * BLOCK);
    let (mut totals, mut done) = (bytemuck::Zeroable::zeroed(), 0);
    // SAFETY: the caller vouches for the instructions.
    unsafe {
        while done + WIDE <= width {
            totals = part::<V, WIDE>(network, sums, update, done, totals);
            done += WIDE;
        }
        if done + 4 <= width {
            totals = part::<V, 4>(network, sums, update, done, totals);
            done += 4;
        }
        while done < width {
            totals = part::<V, BLOCK>(network, sums, update, done, totals);
            done += BLOCK;
        }
        V::total(totals)
    }
}

/// Does the `N` vectors from `start`.
///
/// # Safety
///
/// The processor must have the instructions of `V`.
#[inline(always)]
unsafe fn part<V: Vector, const N: usize>(
    network: &Network,
    sums: &mut [V],
    update: Update,
    start: usize,
    mut totals: V::Totals,
) -> V::Totals {
    let per_block = size_of::<Block>() / size_of::<V>();
    let (rows, width) =
        (&must_cast_slice(&network.rows)[start..], network.shape().blocks() * per_block);
    let mut part: [V; N] = *vectors_at(sums, update.from * per_block + start);
    // SAFETY: the caller vouches for the instructions.
    unsafe {
        for &input in update.added {
            let row = vectors_at::<V, N>(rows, update.view.row(input) * width);
            for index in 0..N {
                part[index] = part[index].add(row[index]);
            }
        }
        for &input in update.removed {
            let row = vectors_at::<V, N>(rows, update.view.row(input) * width);
            for index in 0..N {
                part[index] = part[index].subtract(row[index]);
            }
        }
        let stored = &mut sums[update.to * per_block + start..][..N];
        let weights = vectors_at::<V, N>(rows, update.output_row * width);
        for index in 0..N {
            stored[index] = part[index];
            totals = part[index].weigh(weights[index], totals);
        }
    }
    totals
}

#[inline(always)]
fn vectors_at<V, const N: usize>(vectors: &[V], start: usize) -> &[V; N] {
    vectors[start..start + N].try_into().expect("the range has N items")
}
