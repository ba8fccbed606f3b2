//! Moves and flips with one vector lane for each of the four lines through a square.

use std::arch::x86_64::{
    __m256i as Lanes, _mm_cvtsi128_si64, _mm_or_si128, _mm_unpackhi_epi64, _mm256_add_epi64 as add,
    _mm256_and_si256 as and, _mm256_andnot_si256, _mm256_castsi256_si128,
    _mm256_cmpeq_epi64 as equal, _mm256_extracti128_si256, _mm256_or_si256 as or,
    _mm256_set1_epi64x, _mm256_sllv_epi64 as shift_up, _mm256_srlv_epi64 as shift_down,
};

use bytemuck::cast;

use super::{Discs, FLIPPABLE, Rays, STEPS};

#[inline]
#[target_feature(enable = "avx2")]
pub fn moves(discs: Discs) -> u64 {
    let player = splat(discs.player);
    let flippable = and(splat(discs.opponent), cast(FLIPPABLE));
    let rising = beyond_run(player, flippable, |bits, steps| shift_up(bits, steps));
    let falling = beyond_run(player, flippable, |bits, steps| shift_down(bits, steps));
    merge(or(rising, falling)) & discs.empties()
}

/// The twin of the portable function of this name.
#[inline]
#[target_feature(enable = "avx2")]
fn beyond_run(player: Lanes, flippable: Lanes, shift: impl Fn(Lanes, Lanes) -> Lanes) -> Lanes {
    let pairs = and(flippable, shift(flippable, steps(1)));
    let mut run = and(flippable, shift(player, steps(1)));
    run = or(run, and(flippable, shift(run, steps(1))));
    run = or(run, and(pairs, shift(run, steps(2))));
    run = or(run, and(pairs, shift(run, steps(2))));
    shift(run, steps(1))
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn flips(discs: Discs, rays: &Rays) -> u64 {
    let (player, opponent) = (splat(discs.player), splat(discs.opponent));
    let if_flanked = |run, end| without(run, equal(and(end, player), splat(0)));

    // Subtracting one borrows through the run, and stops at the square that ends it.
    let ray = cast(rays.rising);
    let ends = without(ray, opponent);
    let borrowed = add(ends, splat(!0));
    let rising = if_flanked(and(and(ray, opponent), borrowed), without(ends, borrowed));

    // No borrow runs the other way, so each end hides the squares beyond it instead.
    let ray = cast(rays.falling);
    let mut hidden = without(ray, opponent);
    for distance in [1, 2, 4] {
        hidden = or(hidden, shift_down(hidden, steps(distance)));
    }
    let run = without(ray, hidden);
    let falling = if_flanked(run, and(shift_down(run, steps(1)), ray));

    merge(or(rising, falling))
}

#[inline(always)]
fn steps(count: u64) -> Lanes {
    cast([count * STEPS[0], count * STEPS[1], count * STEPS[2], count * STEPS[3]])
}

#[inline]
#[target_feature(enable = "avx2")]
fn splat(bits: u64) -> Lanes {
    _mm256_set1_epi64x(bits as i64)
}

#[inline]
#[target_feature(enable = "avx2")]
fn without(bits: Lanes, removed: Lanes) -> Lanes {
    _mm256_andnot_si256(removed, bits)
}

/// The union of the four lanes.
#[inline]
#[target_feature(enable = "avx2")]
fn merge(lanes: Lanes) -> u64 {
    let halves = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
}
