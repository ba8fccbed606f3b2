//! The discs on the board, and the two operations that all play rests on: finding the moves and
//! finding what a move flips. Bit 0 is a1 (top left) and bit 63 is h8.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod last_move;
mod portable;
mod stability;

use std::num::NonZero;

use bytemuck::Zeroable;

use crate::support::cpu::Cpu;

pub const CORNERS: u64 = 0x8100_0000_0000_0081;
/// The diagonal neighbours of the corners, which tend to give them away.
pub const X_SQUARES: u64 = 0x0042_0000_0000_4200;

/// The distance in bits between neighbours along a row, a column and the two diagonals.
const STEPS: [u64; 4] = [1, 8, 9, 7];
/// For each step, the squares that can be flipped without a line wrapping round the edge.
const FLIPPABLE: [u64; 4] = [INNER_COLUMNS, !0, INNER_COLUMNS, INNER_COLUMNS];
const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// The squares from one square to the edge, for each of the `STEPS`. One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Rays {
    /// Towards h8.
    rising: [u64; 4],
    /// Towards a1.
    falling: [u64; 4],
}

static RAYS: [Rays; 64] = {
    let mut rays = [Rays { rising: [0; 4], falling: [0; 4] }; 64];
    let mut at = 0;
    while at < 64 {
        rays[at as usize] = Rays {
            rising: [ray(at, 1, 0), ray(at, 0, 1), ray(at, 1, 1), ray(at, -1, 1)],
            falling: [ray(at, -1, 0), ray(at, 0, -1), ray(at, -1, -1), ray(at, 1, -1)],
        };
        at += 1;
    }
    rays
};

const fn ray(square: i32, right: i32, down: i32) -> u64 {
    let (column, row) = (square % 8 + right, square / 8 + down);
    if column < 0 || column > 7 || row < 0 || row > 7 {
        return 0;
    }
    let next = row * 8 + column;
    1 << next | ray(next, right, down)
}

/// The squares of a set, from a1 on.
#[inline(always)]
pub fn squares(mut set: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let square = NonZero::new(set)?.trailing_zeros();
            set &= set - 1;
            Some(square as u8)
        },
    )
}

/// A board as the player to move sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
pub struct Discs {
    pub player: u64,
    pub opponent: u64,
}

impl Discs {
    #[inline(always)]
    pub fn empties(self) -> u64 {
        !(self.player | self.opponent)
    }

    /// A quick hash, whose high bits are well mixed.
    #[inline(always)]
    pub fn hash(self) -> u64 {
        let player = self.player.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let both = player.swap_bytes().wrapping_add(self.opponent);
        (both ^ both >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    }

    /// The squares on which the player may put a disc.
    #[inline(always)]
    pub fn moves(self, cpu: Cpu) -> u64 {
        match cpu.has_avx2() {
            // SAFETY: `cpu` says so only after detecting AVX2.
            #[cfg(target_arch = "x86_64")]
            true => unsafe { avx2::moves(self) },
            _ => portable::moves(self),
        }
    }

    /// The discs that a disc on the empty `square` would turn over: none if the move is illegal.
    #[inline(always)]
    pub fn flips(self, square: u8, cpu: Cpu) -> u64 {
        let rays = &RAYS[usize::from(square % 64)];
        match cpu.has_avx2() {
            // SAFETY: `cpu` says so only after detecting AVX2.
            #[cfg(target_arch = "x86_64")]
            true => unsafe { avx2::flips(self, rays) },
            _ => portable::flips(self, rays),
        }
    }

    /// The board after a move, as the opponent sees it.
    #[inline(always)]
    pub fn after(self, square: u8, flips: u64) -> Self {
        Self { player: self.opponent ^ flips, opponent: self.player ^ flips | 1 << square }
    }

    /// The same board as the opponent sees it.
    #[inline(always)]
    pub fn passed(self) -> Self {
        Self { player: self.opponent, opponent: self.player }
    }

    /// How many more discs the player has.
    #[inline(always)]
    pub fn lead(self) -> i32 {
        self.player.count_ones() as i32 - self.opponent.count_ones() as i32
    }

    /// The player's lead if the game ends here: empty squares go to the winner.
    #[inline(always)]
    pub fn final_lead(self) -> i32 {
        self.lead() + self.lead().signum() * self.empties().count_ones() as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Walks the board by coordinates, as the rule book does.
    fn naive_flips(discs: Discs, square: u8) -> u64 {
        let directions = (-1..=1).flat_map(|right| (-1..=1).map(move |down| (right, down)));
        let flips_along = |(right, down): (i32, i32)| {
            let cells = (1..8)
                .map(|n| (i32::from(square % 8) + n * right, i32::from(square / 8) + n * down))
                .take_while(|(column, row)| (0..8).contains(column) && (0..8).contains(row))
                .map(|(column, row)| 1 << (row * 8 + column));
            let mut run = 0;
            for cell in cells {
                if discs.opponent & cell == 0 {
                    return if discs.player & cell == 0 { 0 } else { run };
                }
                run |= cell;
            }
            0
        };
        directions.map(flips_along).fold(0, |all, run| all | run)
    }

    #[test]
    fn both_kernels_agree_with_the_rule_book() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..6000 {
            // Lopsided boards have the long runs that reach the edges.
            let mut dense = |draws| (0..draws).fold(0, |bits, _| bits | random.u64(..));
            let (taken, theirs) = (dense(1 + round % 4), dense(1 + round % 3));
            let discs = Discs { player: taken & !theirs, opponent: taken & theirs };
            for cpu in [Cpu::PORTABLE, Cpu::detect()] {
                let mut moves = 0;
                for square in (0..64).filter(|square| taken >> square & 1 == 0) {
                    let flips = naive_flips(discs, square);
                    assert_eq!(discs.flips(square, cpu), flips, "{discs:x?} {square} {cpu:?}");
                    moves |= u64::from(flips != 0) << square;
                }
                assert_eq!(discs.moves(cpu), moves, "{discs:x?} {cpu:?}");
            }
        }
    }
}
