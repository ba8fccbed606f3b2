//! The shape of the chess network. `docs/formats.md` gives the meaning of each row.

use super::activity::TERMS;
use super::inputs::{INPUTS, KingBuckets};
use crate::games::chess::rules::Bitboard;
use crate::network::{Network, Shape};

const OUTPUT_BUCKETS: usize = 8;

/// From 0 for up to four pieces, kings included, in steps of four.
#[inline(always)]
pub fn output_bucket(occupied: Bitboard) -> usize {
    (occupied.len().wrapping_sub(1) / 4).min(OUTPUT_BUCKETS - 1)
}

/// Each output bucket has the terms of the side to move, and then those of the other.
pub fn shape(hidden: usize, king_buckets: KingBuckets) -> Shape {
    let inputs = king_buckets.count() * INPUTS;
    Shape { inputs, hidden, output_buckets: OUTPUT_BUCKETS, terms: 2 * TERMS }
}

pub fn from_body(body: &[u8]) -> Result<Network, String> {
    Network::from_body(body, |hidden| KingBuckets::ALL.map(|buckets| shape(hidden, buckets)))
}

pub fn king_buckets(shape: Shape) -> KingBuckets {
    KingBuckets::new(shape.inputs / INPUTS).expect("a chess network has one of the chess shapes")
}
