//! Moves and flips for any processor, one line of the board at a time.

use super::{Discs, FLIPPABLE, Rays, STEPS};

#[inline]
pub fn moves(discs: Discs) -> u64 {
    let mut beyond_runs = 0;
    for (step, flippable) in STEPS.into_iter().zip(FLIPPABLE) {
        let flippable = discs.opponent & flippable;
        beyond_runs |= beyond_run(discs.player, flippable, |bits, steps| bits << (steps * step));
        beyond_runs |= beyond_run(discs.player, flippable, |bits, steps| bits >> (steps * step));
    }
    beyond_runs & discs.empties()
}

/// The squares just past the runs of flippable discs that start next to the player's. A run has
/// at most six discs: two are found singly and the others in pairs.
#[inline(always)]
fn beyond_run(player: u64, flippable: u64, shift: impl Fn(u64, u64) -> u64) -> u64 {
    let pairs = flippable & shift(flippable, 1);
    let mut run = flippable & shift(player, 1);
    run |= flippable & shift(run, 1);
    run |= pairs & shift(run, 2);
    run |= pairs & shift(run, 2);
    shift(run, 1)
}

/// Along each ray, the run ends at the nearest square that is not the opponent's, and is flipped
/// if that square is the player's.
#[inline]
pub fn flips(discs: Discs, rays: &Rays) -> u64 {
    let if_flanked = |run: u64, end: u64| if end & discs.player == 0 { 0 } else { run };
    let mut flips = 0;
    for ray in rays.rising {
        let ends = ray & !discs.opponent;
        let nearest = ends & ends.wrapping_neg();
        flips |= if_flanked(ray & nearest.wrapping_sub(1), nearest);
    }
    for ray in rays.falling {
        let ends = ray & !discs.opponent;
        let nearest = ends & 1 << (ends | 1).ilog2();
        flips |= if_flanked(ray & nearest.wrapping_neg() << 1, nearest);
    }
    flips
}
