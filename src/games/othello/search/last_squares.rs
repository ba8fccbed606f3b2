//! The last few empty squares, where most nodes are. Nothing is sorted and nothing is stored.
//!
//! Here and in the solver, scores are final leads in discs, and so even. An odd `target` is the
//! whole window: a score above it is a lower bound, and one below it an upper bound.

use super::parameters as p;
use crate::games::othello::discs::{CORNERS, Discs, X_SQUARES};
use crate::support::cpu::Cpu;

const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];
pub const UNPLAYED: i32 = -65;

static QUADRANT_OF: [u64; 64] = {
    let (mut table, mut square) = ([0; 64], 0);
    while square < 64 {
        table[square] = QUADRANTS[square / 32 * 2 + square / 4 % 2];
        square += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub struct Ending {
    pub discs: Discs,
    /// The quadrants with an odd number of empty squares. Whoever plays in one tends to get its
    /// last move too.
    pub odd: u64,
    pub target: i32,
}

impl Ending {
    #[inline(always)]
    pub fn new(discs: Discs, target: i32) -> Self {
        let is_odd = |quadrant: &u64| (quadrant & discs.empties()).count_ones() % 2 == 1;
        Self { discs, odd: QUADRANTS.into_iter().filter(is_odd).sum(), target }
    }

    #[inline(always)]
    pub fn after(self, square: u8, flips: u64) -> Self {
        let odd = self.odd ^ QUADRANT_OF[usize::from(square % 64)];
        Self { discs: self.discs.after(square, flips), odd, target: -self.target }
    }

    #[inline(always)]
    fn passed(self) -> Self {
        Self { discs: self.discs.passed(), odd: self.odd, target: -self.target }
    }

    /// The value where the player has no move. `solve` gets the opponent's view and moves.
    #[inline(always)]
    pub fn pass(self, cpu: Cpu, solve: impl FnOnce(Self, u64) -> i32) -> i32 {
        match self.discs.passed().moves(cpu) {
            0 => self.discs.final_lead(),
            replies => -solve(self.passed(), replies),
        }
    }

    /// The most that the opponent's stable discs leave to win, if that is below the target.
    #[inline(always)]
    pub fn stability_cut(self, empties: u32) -> Option<i32> {
        let most_without = |discs: u64| 64 - 2 * discs.count_ones() as i32;
        let is_promising = self.target > 2 * empties as i32 + p::stability_offset()
            && most_without(self.discs.opponent) < self.target;
        if !is_promising {
            return None;
        }
        Some(most_without(self.discs.passed().stable())).filter(|&most| most < self.target)
    }
}

/// Those of `squares` that are `preferred`, or all if none is.
#[inline(always)]
fn prefer(squares: u64, preferred: u64) -> u64 {
    std::hint::select_unpredictable(squares & preferred != 0, squares & preferred, squares)
}

/// Solves four or more empty squares, where the player has `moves`. It tries odd quadrants first,
/// and there the corners.
#[inline(always)]
pub fn several(ending: Ending, mut moves: u64, cpu: Cpu, nodes: &mut u64) -> i32 {
    cpu.specialise(
        #[inline(always)]
        move |cpu| {
            if moves == 0 {
                return ending.pass(
                    cpu,
                    #[inline(always)]
                    |passed, replies| several(passed, replies, cpu, nodes),
                );
            }
            let (empties, mut best) = (ending.discs.empties().count_ones(), UNPLAYED);
            if let Some(most) = ending.stability_cut(empties) {
                return most;
            }
            while moves != 0 && best < ending.target {
                let first = prefer(prefer(prefer(moves, ending.odd), CORNERS), !X_SQUARES);
                let square = first.trailing_zeros() as u8;
                moves ^= 1 << square;
                let child = ending.after(square, ending.discs.flips(square, cpu));
                *nodes += 1;
                let reply = match empties {
                    4 => three(child, cpu, nodes),
                    _ => several(child, child.discs.moves(cpu), cpu, nodes),
                };
                best = best.max(-reply);
            }
            best
        },
    )
}

/// The best of the player's moves, or else of the opponent's, or else the final count.
#[inline(always)]
fn either_side(ending: Ending, mut best_move: impl FnMut(Ending) -> i32) -> i32 {
    let best = best_move(ending);
    if best != UNPLAYED {
        return best;
    }
    let reply = best_move(ending.passed());
    if reply == UNPLAYED { ending.discs.final_lead() } else { -reply }
}

/// Here and in [`two`], all flips are found first: that overlaps, and costs less than the
/// mispredicted branches that would avoid some.
#[inline(always)]
fn three(ending: Ending, cpu: Cpu, nodes: &mut u64) -> i32 {
    let empties = ending.discs.empties();
    let a = prefer(empties, ending.odd).trailing_zeros() as u8;
    let others = empties ^ 1 << a;
    let (b, c) = (others.trailing_zeros() as u8, (others & (others - 1)).trailing_zeros() as u8);
    either_side(
        ending,
        #[inline(always)]
        |ending| {
            let discs = ending.discs;
            let flips = (discs.flips(a, cpu), discs.flips(b, cpu), discs.flips(c, cpu));
            let mut best = UNPLAYED;
            if flips.0 != 0 {
                best = -two(ending.after(a, flips.0), b, c, cpu, nodes);
            }
            if best < ending.target && flips.1 != 0 {
                best = best.max(-two(ending.after(b, flips.1), a, c, cpu, nodes));
            }
            if best < ending.target && flips.2 != 0 {
                best = best.max(-two(ending.after(c, flips.2), a, b, cpu, nodes));
            }
            best
        },
    )
}

#[inline(always)]
fn two(ending: Ending, a: u8, b: u8, cpu: Cpu, nodes: &mut u64) -> i32 {
    *nodes += 1;
    either_side(
        ending,
        #[inline(always)]
        |Ending { discs, target, .. }| {
            let (flips, mut best) = ((discs.flips(a, cpu), discs.flips(b, cpu)), UNPLAYED);
            if flips.0 != 0 {
                *nodes += 1;
                best = -discs.after(a, flips.0).lead_after_last(b, -target);
            }
            if best < target && flips.1 != 0 {
                *nodes += 1;
                best = best.max(-discs.after(b, flips.1).lead_after_last(a, -target));
            }
            best
        },
    )
}
