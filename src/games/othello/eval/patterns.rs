//! What the evaluation looks at. Each feature picks one entry of a table, and the score is the
//! sum of those entries. `docs/formats.md` gives the layout, which files of weights depend on.

use super::lanes::{LANES, Lanes};
use crate::games::othello::discs::{Discs, squares};
use crate::support::cpu::Cpu;

/// Groups of squares, each of which also stands for its mirror images.
const SHAPES: [&str; 11] = [
    "a1 b1 c1 d1 e1 f1 g1 h1 b2 g2",
    "a1 b1 c1 d1 e1 a2 b2 c2 d2 e2",
    "a1 b1 c1 d1 a2 b2 c2 a3 b3 a4",
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "b1 c2 d3 e4 f5 g6 h7",
    "c1 d2 e3 f4 g5 h6",
    "d1 e2 f3 g4 h5",
];
const SYMMETRIES: usize = 8;
/// A lane for each of the 46 placements of a shape, one for the lead in discs and one that is
/// always 0; then the number of moves of each side.
pub const FEATURES: usize = LANES + 2;

/// After the shapes come the leads from -64 to 64, a constant, and the numbers of moves.
const LEAD_ZERO: usize = first_entry(SHAPES.len()) + 64;
const CONSTANT: usize = LEAD_ZERO + 65;
const MOVE_COUNTS: usize = 32;
const ENTRIES: usize = CONSTANT + 1 + 4 * MOVE_COUNTS;
/// A mask then keeps an entry in range, for less than a check would cost.
pub const TABLE_LENGTH: usize = ENTRIES.next_power_of_two();

const fn cells(shape: usize) -> usize {
    SHAPES[shape].len().div_ceil(3)
}

const fn first_entry(shape: usize) -> usize {
    if shape == 0 { 0 } else { first_entry(shape - 1) + 3_usize.pow(cells(shape - 1) as u32) }
}

const fn square_of(shape: usize, cell: usize, symmetry: usize) -> usize {
    let name = SHAPES[shape].as_bytes();
    let (column, row) = ((name[3 * cell] - b'a') as usize, (name[3 * cell + 1] - b'1') as usize);
    let square = if symmetry & 4 == 0 { 8 * row + column } else { 8 * column + row };
    square ^ [0, 7, 56, 63][symmetry & 3]
}

const fn covered(shape: usize, symmetry: usize) -> u64 {
    let (mut squares, mut cell) = (0, 0);
    while cell < cells(shape) {
        squares |= 1 << square_of(shape, cell, symmetry);
        cell += 1;
    }
    squares
}

#[repr(align(64))]
struct Layout {
    /// What a disc of the player on each square adds to each lane.
    steps: [Lanes; 64],
    /// Each lane's entry on an empty board.
    zeros: [i32; LANES],
}

static LAYOUT: Layout = {
    let mut layout = Layout { steps: [Lanes::ZERO; 64], zeros: [CONSTANT as i32; LANES] };
    let (mut lane, mut image) = (0, 0);
    while image < SHAPES.len() * SYMMETRIES {
        let (shape, symmetry) = (image / SYMMETRIES, image % SYMMETRIES);
        let mut first_alike = 0;
        while covered(shape, first_alike) != covered(shape, symmetry) {
            first_alike += 1;
        }
        if first_alike == symmetry {
            layout.zeros[lane] = ((first_entry(shape) + first_entry(shape + 1)) / 2) as i32;
            let mut cell = 0;
            while cell < cells(shape) {
                layout.steps[square_of(shape, cell, symmetry)].0[lane] = 3_i16.pow(cell as u32);
                cell += 1;
            }
            lane += 1;
        }
        image += 1;
    }
    assert!(lane == LANES - 2);
    layout.zeros[lane] = LEAD_ZERO as i32;
    let mut square = 0;
    while square < 64 {
        layout.steps[square].0[lane] = 1;
        square += 1;
    }
    layout
};

/// Each placement as a number in base 3, whose digits are 1 for the player, 0 for an empty square
/// and -1 for the opponent. The other side's view of it is then its negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patterns(Lanes);

impl Patterns {
    #[inline(always)]
    pub fn of(discs: Discs, cpu: Cpu) -> Self {
        Self(Lanes::ZERO).less(discs.player, cpu).passed(cpu).less(discs.opponent, cpu)
    }

    /// With the digits of these squares lower by one.
    #[inline(always)]
    fn less(mut self, discs: u64, cpu: Cpu) -> Self {
        for square in squares(discs) {
            self.0 = self.0.minus(&LAYOUT.steps[usize::from(square % 64)], cpu);
        }
        self
    }

    /// After a move, as the opponent sees them.
    #[inline(always)]
    pub fn after(self, square: u8, flips: u64, cpu: Cpu) -> Self {
        let flipped = Self(Lanes::ZERO).less(flips, cpu).0;
        let turned = self.0.minus(&flipped, cpu).minus(&flipped, cpu);
        Self(turned).passed(cpu).less(1 << square, cpu)
    }

    #[inline(always)]
    pub fn passed(self, cpu: Cpu) -> Self {
        Self(Lanes::ZERO.minus(&self.0, cpu))
    }

    /// The entries of a board with these patterns, and these moves for the player and the opponent.
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "`zip` is not always inlined")]
    pub fn entries(&self, discs: Discs, moves: [u64; 2]) -> [u32; FEATURES] {
        let mut entries = [0; FEATURES];
        for lane in 0..LANES {
            entries[lane] = (LAYOUT.zeros[lane] + i32::from(self.0.0[lane])) as u32;
        }
        // A move is worth something else to the side that will have the last one.
        let parity = discs.empties().count_ones() as usize % 2;
        for side in 0..2 {
            let count = (moves[side].count_ones() as usize).min(MOVE_COUNTS - 1);
            entries[LANES + side] =
                (CONSTANT + 1 + (2 * side + parity) * MOVE_COUNTS + count) as u32;
        }
        entries
    }
}

#[inline(always)]
pub fn entries(discs: Discs, cpu: Cpu) -> [u32; FEATURES] {
    Patterns::of(discs, cpu).entries(discs, [discs.moves(cpu), discs.passed().moves(cpu)])
}

/// The entry for a lead of this many discs.
pub fn lead_entry(lead: i32) -> usize {
    (LEAD_ZERO as i32 + lead) as usize
}

/// The number of each entry's weight. Where a shape is its own mirror image, two entries share one.
pub fn weight_numbers() -> Vec<u32> {
    let mut twins: Vec<usize> = Vec::new();
    for shape in 0..SHAPES.len() {
        let mirrored_cells = |symmetry| {
            let cell_at = |square| (0..cells(shape)).find(|&it| square_of(shape, it, 0) == square);
            (0..cells(shape)).map(|cell| cell_at(square_of(shape, cell, symmetry))).collect()
        };
        // Only the order of the cells as they stand is sorted, and it is the least.
        let orders: Vec<Option<Vec<_>>> = (0..SYMMETRIES).map(mirrored_cells).collect();
        let mut mirrored = vec![first_entry(shape)];
        for cell in orders.into_iter().flatten().max().unwrap_or_default() {
            let step = 3_usize.pow(cell as u32);
            let with_digit = |digit| mirrored.iter().map(move |entry| entry + digit * step);
            mirrored = (0..3).flat_map(with_digit).collect();
        }
        twins.extend(mirrored);
    }
    twins.extend(twins.len()..ENTRIES);
    let (mut numbers, mut count) = (Vec::with_capacity(ENTRIES), 0);
    for (entry, twin) in twins.into_iter().enumerate() {
        numbers.push(if twin < entry { numbers[twin] } else { count });
        count += u32::from(twin >= entry);
    }
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::games::othello::Othello;

    fn random_game() -> Vec<Discs> {
        let mut random = fastrand::Rng::with_seed(4);
        let play = |it: &Othello| random.choice(it.legal_moves()).map(|mv| it.play(mv));
        std::iter::successors(Some(Othello::start()), play).map(|it| it.discs).collect()
    }

    #[test]
    fn a_move_updates_the_patterns_to_those_of_the_new_board() {
        let of = |discs| Patterns::of(discs, Cpu::PORTABLE);
        for (discs, cpu) in random_game().into_iter().zip([Cpu::detect(), Cpu::PORTABLE].repeat(64))
        {
            assert_eq!(Patterns::of(discs, cpu).passed(cpu), of(discs.passed()));
            for square in squares(discs.moves(cpu)) {
                let flips = discs.flips(square, cpu);
                assert_eq!(of(discs).after(square, flips, cpu), of(discs.after(square, flips)));
            }
        }
    }

    #[test]
    fn mirror_images_of_a_board_use_the_same_weights() {
        let numbers = weight_numbers();
        let weights_of = |discs: Discs, mirror: fn(u8) -> u8| {
            let image = |bits| squares(bits).map(|square| 1 << mirror(square)).sum();
            let discs = Discs { player: image(discs.player), opponent: image(discs.opponent) };
            let mut weights = entries(discs, Cpu::PORTABLE).map(|entry| numbers[entry as usize]);
            weights.sort_unstable();
            weights
        };
        let mut seen = std::collections::HashSet::new();
        for discs in random_game() {
            let weights = weights_of(discs, |square| square);
            assert!(seen.insert(weights));
            assert_eq!(weights_of(discs, |square| square ^ 7), weights);
            assert_eq!(weights_of(discs, |square| square % 8 * 8 + square / 8), weights);
        }
    }
}
