//! Correction history: how far searches have found the evaluation off in similar positions.

use bytemuck::Zeroable;

use super::history::{HistoryEntry, PieceTo, Recent};
use super::parameters as tuned;
use crate::game::{Game, Score, mix};
use crate::games::chess::eval::{self, inputs::Board};
use crate::games::chess::rules::{BLACK, Bitboard, Position, Role, WHITE};

const INDEX_BITS: u32 = 13;
/// One for each way in which positions can be similar; see [`keys`].
const TABLES: usize = 7;

/// By table, key and side to move.
#[derive(Zeroable)]
pub struct Correction([[[HistoryEntry; 2]; 1 << INDEX_BITS]; TABLES]);

/// The evaluation of a position that is not in check.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub raw: i32,
    pub corrected: Score,
    /// The size of the correction. Where it is large, the evaluation is hard to trust.
    pub doubt: i32,
}

impl Correction {
    /// What to add to the raw evaluation.
    #[inline(always)]
    pub fn of(&self, position: &Position, recent: &Recent) -> i32 {
        let weights = [
            tuned::correction_pawns(),
            tuned::correction_pieces(),
            tuned::correction_pieces(),
            tuned::correction_minors(),
            tuned::correction_material(),
            tuned::correction_moves(),
            tuned::correction_own_moves(),
        ];
        let (keys, side, mut sum) = (keys(position, recent), position.side_to_move().index(), 0);
        for table in 0..TABLES {
            sum += self.0[table][index(keys[table])][side].get() * weights[table];
        }
        sum / HistoryEntry::LIMIT
    }

    /// Learns that a search of `depth` found the corrected evaluation too low by `error`.
    #[inline(always)]
    pub fn learn(&mut self, position: &Position, recent: &Recent, depth: i32, error: i32) {
        let most = HistoryEntry::LIMIT / 4;
        let bonus =
            (error.clamp(-most, most) * depth * tuned::correction_rate() / 16).clamp(-most, most);
        for (table, key) in self.0.iter_mut().zip(keys(position, recent)) {
            table[index(key)][position.side_to_move().index()].add(bonus);
        }
    }
}

impl Estimate {
    #[inline(always)]
    pub fn new(position: &Position, raw: i32, correction: i32) -> Self {
        // The fine steps of a mating technique would drown in the corrections and the fading.
        if eval::endings::is_elementary(position) {
            return Self { raw, corrected: Score(raw), doubt: 0 };
        }
        Self { raw, corrected: eval::faded(raw + correction, position), doubt: correction.abs() }
    }
}

/// The pawns, White's pieces, Black's pieces, the minor pieces with the kings, the material, the
/// last two moves, and the last two of the side to move.
#[inline(always)]
fn keys(position: &Position, recent: &Recent) -> [u64; TABLES] {
    let (pawns, white, black) =
        (position.role(Role::Pawn), position.side(WHITE), position.side(BLACK));
    let [low, middle, high] = Board::of(position).roles;
    let pieces = |side: Bitboard| {
        scatter::<0>(low & side & !pawns) ^ scatter::<1>(middle & side) ^ scatter::<2>(high & side)
    };
    let mut material = 0;
    for role in [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
        let counts = (position.role(role) & white).len() << 4 | position.role(role).len();
        material = material << 8 ^ counts as u64;
    }
    let moves = |later: PieceTo, earlier: PieceTo| {
        scatter::<0>(Bitboard((later.index() * PieceTo::COUNT + earlier.index()) as u64))
    };
    [
        scatter::<0>(pawns & white) ^ scatter::<1>(pawns),
        pieces(white),
        pieces(black),
        scatter::<0>(middle & white) ^ scatter::<1>(middle & !low) ^ scatter::<2>(middle & !high),
        scatter::<0>(Bitboard(material)),
        moves(recent.ago(1), recent.ago(2)),
        moves(recent.ago(2), recent.ago(4)),
    ]
}

/// Makes the high bits depend on all of `squares` with one multiplication, in another way for each `N`.
#[inline(always)]
fn scatter<const N: u64>(squares: Bitboard) -> u64 {
    let product = u128::from(squares.0) * const { (mix(N + 1) | 1) as u128 };
    product as u64 ^ ((product >> 64) as u64) << INDEX_BITS
}

#[inline(always)]
fn index(key: u64) -> usize {
    (key >> (64 - INDEX_BITS)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Notation;

    /// The tables in which two positions do not share an entry.
    fn told_apart(fens: [&str; 2]) -> Vec<usize> {
        let [a, b] = fens.map(|fen| keys(&Position::parse_position(fen).unwrap(), &Recent::NONE));
        (0..TABLES).filter(|&table| index(a[table]) != index(b[table])).collect()
    }

    #[test]
    fn each_table_sees_its_own_part_of_the_position() {
        let with = |other| told_apart(["r3k2n/p7/8/8/8/8/P7/N3K2R w", other]);
        assert_eq!(with("r3k2n/p7/8/8/8/P7/8/N3K2R w"), [0]);
        assert_eq!(with("r3k2n/p7/8/8/8/8/P7/N3K1R1 w"), [1]);
        assert_eq!(with("r3k1n1/p7/8/8/8/8/P7/N3K2R w"), [2, 3]);
        assert_eq!(with("r3k2n/p7/8/8/8/8/P7/B3K2R w"), [1, 3, 4]);
        assert_eq!(with("r3k2b/p7/8/8/8/8/P7/N3K2R w"), [2, 3, 4]);
        assert_eq!(with("q3k2n/p7/8/8/8/8/P7/N3K2R w"), [2, 4]);
    }
}
