//! The exact solver for the last ten or so empty squares. It needs no evaluation and no shared
//! table, and is over too soon to watch the clock.

use bytemuck::Zeroable;

use super::last_squares::{Ending, UNPLAYED, several};
use super::ordering::quick_rank;
use super::parameters as p;
use crate::games::othello::discs::{Discs, squares};
use crate::support::cpu::{Cpu, prefetch};

/// The fewest empty squares that it takes.
pub const LEAST_EMPTIES: u32 = 4;
const MOST_EMPTIES: usize = 16;
/// Small enough to stay in the processor's cache.
const MEMORY_BITS: u32 = 13;

#[derive(Clone, Copy, Zeroable)]
#[repr(align(32))]
struct Known {
    discs: Discs,
    lower: i8,
    upper: i8,
    best: u8,
}

/// The moves of a node, to be taken best first without a branch to mispredict.
struct Candidates {
    flips: [u64; MOST_EMPTIES],
    replies: [u64; MOST_EMPTIES],
    /// The rank, the square and the index of each move, from the high bits down.
    keys: [i32; MOST_EMPTIES],
}

pub struct Solver {
    /// Exact results, which never go stale.
    memory: Box<[Known; 1 << MEMORY_BITS]>,
    pub nodes: u64,
}

impl Solver {
    pub fn new() -> Self {
        Self { memory: bytemuck::zeroed_box(), nodes: 0 }
    }

    /// `moves` are the player's.
    #[inline(always)]
    pub fn solve(&mut self, ending: Ending, moves: u64, cpu: Cpu) -> i32 {
        if (ending.discs.empties().count_ones() as i32) < p::solver_ordering_empties() {
            return several(ending, moves, cpu, &mut self.nodes);
        }
        cpu.specialise(
            #[inline(always)]
            move |cpu| self.search(ending, moves, cpu),
        )
    }

    #[inline(always)]
    fn search(&mut self, ending: Ending, moves: u64, cpu: Cpu) -> i32 {
        let (discs, target) = (ending.discs, ending.target);
        if moves == 0 {
            return ending.pass(
                cpu,
                #[inline(always)]
                |passed, replies| self.solve(passed, replies, cpu),
            );
        }
        let empties = discs.empties().count_ones();
        let index = (discs.hash() >> (64 - MEMORY_BITS)) as usize;
        prefetch(&self.memory[index]);
        if let Some(most) = ending.stability_cut(empties) {
            return most;
        }

        let mut candidates = Candidates { flips: [0; _], replies: [0; _], keys: [i32::MIN; _] };
        let (mut count, mut next) = (0, i32::MIN);
        for square in squares(moves) {
            let flips = discs.flips(square, cpu);
            let replies = discs.after(square, flips).moves(cpu);
            let is_odd = (ending.odd >> square & 1) as i32;
            let rank = quick_rank(square, replies) + p::parity_weight() * is_odd;
            let (key, place) =
                (rank << 10 | i32::from(square) << 4 | count as i32, count % MOST_EMPTIES);
            (candidates.flips[place], candidates.replies[place], candidates.keys[place]) =
                (flips, replies, key);
            (count, next) = (count + 1, next.max(key));
        }
        let mut known = Known { discs, lower: -64, upper: 64, best: 64 };
        if self.memory[index].discs == discs {
            known = self.memory[index];
            if i32::from(known.lower) > target {
                return known.lower.into();
            } else if i32::from(known.upper) < target {
                return known.upper.into();
            } else if known.best < 64 {
                next = candidates.keys
                    [(moves & !(!0 << known.best)).count_ones() as usize % MOST_EMPTIES];
            }
        }
        let mut best = UNPLAYED;
        while next != i32::MIN {
            let (square, place) = ((next >> 4 & 63) as u8, next as usize % MOST_EMPTIES);
            candidates.keys[place] = i32::MIN;
            self.nodes += 1;
            best = best.max(-self.solve(
                ending.after(square, candidates.flips[place]),
                candidates.replies[place],
                cpu,
            ));
            if best > target {
                known.best = square;
                break;
            }
            next = i32::MIN;
            for &key in &candidates.keys {
                next = next.max(key);
            }
        }
        *(if best > target { &mut known.lower } else { &mut known.upper }) = best as i8;
        self.memory[index] = known;
        best
    }
}
