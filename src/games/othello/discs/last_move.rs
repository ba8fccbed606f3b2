//! The end of a game with one empty square, where only the number of flips matters.

use super::{Discs, RAYS};

const COLUMN: u64 = 0x0101_0101_0101_0101;

/// For the place of the new disc in a line, and the mover's discs in it, how many turn over if
/// all the others are the opponent's.
static FLIPS_IN_LINE: [[u8; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut entry = 0;
    while entry < 8 * 256 {
        let (place, own) = (entry / 256, entry % 256);
        let (above, below) = (own >> (place + 1), own & ((1 << place) - 1));
        let rising = if above == 0 { 0 } else { usize::trailing_zeros(above) };
        let falling = if below == 0 { 0 } else { place as u32 - 1 - usize::ilog2(below) };
        table[place][own] = (rising + falling) as u8;
        entry += 1;
    }
    table
};

static DIAGONALS: [[u64; 2]; 64] = {
    let mut diagonals = [[0; 2]; 64];
    let mut square = 0;
    while square < 64 {
        let (up, down) = (RAYS[square].rising, RAYS[square].falling);
        diagonals[square] = [up[2] | down[2], up[3] | down[3]];
        square += 1;
    }
    diagonals
};

#[inline(always)]
fn count_flips(own: u64, square: usize) -> i32 {
    let (column, row) = (square % 8, square / 8);
    // Each product gathers a line into its top byte.
    let diagonal = |mask: u64| (own & mask).wrapping_mul(COLUMN) >> 56;
    let in_column = (own >> column & COLUMN).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let count = |place: usize, line: u64| i32::from(FLIPS_IN_LINE[place][usize::from(line as u8)]);
    count(column, own >> (8 * row))
        + count(row, in_column)
        + count(column, diagonal(DIAGONALS[square][0]))
        + count(column, diagonal(DIAGONALS[square][1]))
}

impl Discs {
    /// The player's final lead when only `square` is empty. Below `target`, it may be too high.
    #[inline(always)]
    pub fn lead_after_last(self, square: u8, target: i32) -> i32 {
        let square = usize::from(square % 64);
        let lead = 2 * self.player.count_ones() as i32 - 63;
        let flips = count_flips(self.player, square);
        if flips > 0 {
            return lead + 2 * flips + 1;
        }
        let if_left_empty = lead + lead.signum();
        if if_left_empty < target {
            return if_left_empty;
        }
        match count_flips(self.opponent, square) {
            0 => if_left_empty,
            flips => lead - 2 * flips - 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::cpu::Cpu;

    #[test]
    fn counting_gives_the_result_of_playing() {
        let mut random = fastrand::Rng::with_seed(2);
        for round in 0..20_000 {
            let square = random.u8(..64);
            let dense = (0..=round % 5).fold(0, |bits, _| bits | random.u64(..));
            let own = if round % 2 == 0 { dense } else { !dense };
            let discs = Discs { player: own & !(1 << square), opponent: !own & !(1 << square) };
            let after = |discs: Discs| {
                let flips = discs.flips(square, Cpu::PORTABLE);
                (flips != 0).then(|| discs.after(square, flips))
            };
            let end = after(discs).map(Discs::passed).or(after(discs.passed())).unwrap_or(discs);
            assert_eq!(discs.lead_after_last(square, -65), end.final_lead(), "{discs:x?}");
        }
    }
}
