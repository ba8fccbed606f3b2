//! Counting the leaves of the move tree, to check and time move generation.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Game, GameHistory};
use crate::support::cpu::Cpu;

/// The number of move sequences of `depth` plies. Once `stop` is set the count is incomplete.
pub fn perft<G: Game>(
    history: &mut GameHistory<G>,
    depth: u32,
    cpu: Cpu,
    stop: &AtomicBool,
) -> u64 {
    match depth {
        0 => 1,
        _ if G::LEGALITY_DEPENDS_ON_PATH => along_path(history, depth, cpu, stop),
        1 => leaves::<G>(history.position().count_moves() as u64),
        _ => interior(history.position(), depth, cpu, stop),
    }
}

fn along_path<G: Game>(
    history: &mut GameHistory<G>,
    depth: u32,
    cpu: Cpu,
    stop: &AtomicBool,
) -> u64 {
    let (plies, moves) = (history.moves().len(), history.legal_moves());
    if depth == 1 {
        return moves.len() as u64;
    }
    let below = |mv| {
        history.play(mv);
        let count = perft(history, depth - 1, cpu, stop);
        history.truncate(plies);
        count
    };
    moves.into_iter().take_while(|_| !stop.load(Ordering::Relaxed)).map(below).sum()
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
