//! Counting the leaves of the move tree, to check and time move generation.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Game;
use crate::support::cpu::Cpu;

/// The number of move sequences of `depth` plies. Once `stop` is set the count is incomplete.
pub fn perft<G: Game>(position: &G, depth: u32, cpu: Cpu, stop: &AtomicBool) -> u64 {
    match depth {
        0 => 1,
        1 => leaves::<G>(position.count_moves() as u64),
        _ => interior(position, depth, cpu, stop),
    }
}

#[inline(always)]
fn interior<G: Game>(position: &G, depth: u32, cpu: Cpu, stop: &AtomicBool) -> u64 {
    cpu.run(
        #[inline(always)]
        || {
            let mut count = 0;
            if depth == 2 {
                position.for_each_child(
                    #[inline(always)]
                    |child| count += leaves::<G>(child.count_moves() as u64),
                );
            } else if !stop.load(Ordering::Relaxed) {
                for &mv in position.legal_moves().iter() {
                    count += interior(&position.play(mv), depth - 1, cpu, stop);
                }
            }
            leaves::<G>(count)
        },
    )
}

#[inline(always)]
fn leaves<G: Game>(below: u64) -> u64 {
    below.max(G::PERFT_COUNTS_ENDED_GAMES.into())
}
