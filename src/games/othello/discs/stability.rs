//! Discs that can never be flipped again.

use super::{Discs, INNER_COLUMNS};

const LEFT: u64 = 0x0101_0101_0101_0101;
const RIGHT: u64 = LEFT << 7;
const INNER_ROWS: u64 = 0x00ff_ffff_ffff_ff00;

/// The squares on a line with one of `squares`. A step up the bits wraps round into the column
/// `wrapped[0]`, and one down into `wrapped[1]`.
#[inline(always)]
fn lines_through(squares: u64, step: u32, wrapped: [u64; 2]) -> u64 {
    let (mut rising, mut falling) = (squares, squares);
    let (mut may_rise, mut may_fall) = (!wrapped[0], !wrapped[1]);
    for distance in [step, 2 * step, 4 * step] {
        rising |= may_rise & rising << distance;
        falling |= may_fall & falling >> distance;
        may_rise &= may_rise << distance;
        may_fall &= may_fall >> distance;
    }
    rising | falling
}

impl Discs {
    /// Most of the player's stable discs: those that, on each line through them, are at its end,
    /// in a full line, or next to another stable disc.
    #[inline(always)]
    pub fn stable(self) -> u64 {
        let (empties, inner) = (self.empties(), INNER_COLUMNS & INNER_ROWS);
        let safe_in_row = !(lines_through(empties, 1, [LEFT, RIGHT]) & INNER_COLUMNS);
        let safe_in_column = !(lines_through(empties, 8, [0, 0]) & INNER_ROWS);
        let safe_downhill = !(lines_through(empties, 9, [LEFT, RIGHT]) & inner);
        let safe_uphill = !(lines_through(empties, 7, [RIGHT, LEFT]) & inner);
        let mut stable = self.player & safe_in_row & safe_in_column & safe_downhill & safe_uphill;
        let mut before = 0;
        while stable != before {
            before = stable;
            // A shift that wraps lands on the edge, which is safe on that line anyway.
            let beside = |step: u32| before << step | before >> step;
            stable = self.player
                & (safe_in_row | beside(1))
                & (safe_in_column | beside(8))
                & (safe_downhill | beside(9))
                & (safe_uphill | beside(7));
        }
        stable
    }
}

#[cfg(test)]
mod tests {
    use crate::game::Game;
    use crate::games::othello::Othello;

    #[test]
    fn no_stable_disc_is_ever_flipped_and_a_full_board_is_all_stable() {
        let (mut random, mut found_early) = (fastrand::Rng::with_seed(3), 0);
        for _ in 0..500 {
            let (mut position, mut ours, mut theirs) = (Othello::start(), 0, 0);
            while let Some(mv) = random.choice(position.legal_moves()) {
                position = position.play(mv);
                let discs = position.discs;
                (ours, theirs) = (theirs | discs.stable(), ours | discs.passed().stable());
                assert_eq!((ours & !discs.player, theirs & !discs.opponent), (0, 0));
                assert!(discs.empties() != 0 || ours | theirs == !0);
                found_early +=
                    if discs.empties().count_ones() == 10 { ours.count_ones() } else { 0 };
            }
        }
        assert!(found_early > 2000, "{found_early}");
    }
}
