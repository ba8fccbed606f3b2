//! The squares that pieces attack, from tables made at compile time.
//!
//! Sliders use one small table for each line through a square ("kindergarten" bitboards): a
//! multiplication gathers the line's six inner squares into an index. That needs no set-up at
//! launch, leaves the cache to the network, and avoids PEXT, which is slow on older AMD chips.

use super::{Bitboard, Role, Square, WHITE};
use crate::game::Side;

/// A step in files and ranks.
type Step = (i8, i8);

const RANK: usize = 0;
const FILE: usize = 1;
const DIAGONAL: usize = 2;
const ANTIDIAGONAL: usize = 3;
const LINE_STEPS: [Step; 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

static KNIGHT: [u64; 64] = leaps([(1, 2), (2, 1), (2, -1), (1, -2)]);
static KING: [u64; 64] = leaps(LINE_STEPS);
/// By line and square: the whole line, less the square.
static LINES: [[u64; 64]; 4] = lines();
/// By line, square and index of the blockers.
static SLIDES: [[[u64; 64]; 64]; 4] = [slides(0), slides(1), slides(2), slides(3)];
static BETWEEN: [[u64; 64]; 64] = squares_between();

#[inline(always)]
pub fn knight(square: Square) -> Bitboard {
    Bitboard(KNIGHT[square.index()])
}

#[inline(always)]
pub fn king(square: Square) -> Bitboard {
    Bitboard(KING[square.index()])
}

#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    slide(DIAGONAL, square, occupied) | slide(ANTIDIAGONAL, square, occupied)
}

#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    along_rank(square, occupied) | slide(FILE, square, occupied)
}

#[inline(always)]
pub fn along_rank(square: Square, occupied: Bitboard) -> Bitboard {
    slide(RANK, square, occupied)
}

/// The step of a pawn's push.
#[inline(always)]
pub fn forward(side: Side) -> i8 {
    if side == WHITE { 8 } else { -8 }
}

/// Everything that these pawns of `side` attack.
#[inline(always)]
pub fn pawns(side: Side, pawns: Bitboard) -> Bitboard {
    let ahead = if side == WHITE { pawns.0 << 8 } else { pawns.0 >> 8 };
    Bitboard((ahead & !Bitboard::file(0).0) >> 1 | (ahead & !Bitboard::file(7).0) << 1)
}

#[inline(always)]
pub fn of(side: Side, role: Role, square: Square, occupied: Bitboard) -> Bitboard {
    match role {
        Role::Pawn => pawns(side, square.bit()),
        Role::Knight => knight(square),
        Role::Bishop => bishop(square, occupied),
        Role::Rook => rook(square, occupied),
        Role::Queen => bishop(square, occupied) | rook(square, occupied),
        Role::King => king(square),
    }
}

/// The rising and the falling diagonal through a square.
#[inline(always)]
pub fn diagonals(square: Square) -> [Bitboard; 2] {
    [Bitboard(LINES[DIAGONAL][square.index()]), Bitboard(LINES[ANTIDIAGONAL][square.index()])]
}

/// The rank and the file through a square.
#[inline(always)]
pub fn straights(square: Square) -> [Bitboard; 2] {
    [Bitboard(LINES[RANK][square.index()]), Bitboard(LINES[FILE][square.index()])]
}

/// The squares strictly between two on one line; empty if they share none.
#[inline(always)]
pub fn between(a: Square, b: Square) -> Bitboard {
    Bitboard(BETWEEN[a.index()][b.index()])
}

/// The line through `a` that holds `b`; empty if there is none.
#[inline(always)]
pub fn line_through(a: Square, b: Square) -> Bitboard {
    let mut found = Bitboard::EMPTY;
    for lines in &LINES {
        let line = Bitboard(lines[a.index()]);
        if line.contains(b) {
            found = line;
        }
    }
    found
}

#[inline(always)]
fn slide(line: usize, square: Square, occupied: Bitboard) -> Bitboard {
    let square = square.index();
    Bitboard(SLIDES[line][square][blocker_index(line, square, occupied.0)])
}

#[inline(always)]
const fn blocker_index(line: usize, square: usize, occupied: u64) -> usize {
    /// The diagonal from h2 to c7, which turns the a-file into the top six bits.
    const FILE_TO_TOP: u64 = 0x0004_0810_2040_8000;
    let index = match line {
        RANK => occupied >> ((square & 56) + 1) & 63,
        FILE => (occupied >> (square & 7) & Bitboard::file(0).0).wrapping_mul(FILE_TO_TOP) >> 58,
        _ => (occupied & LINES[line][square]).wrapping_mul(Bitboard::file(1).0) >> 58,
    };
    index as usize
}

/// The squares reached by repeating a step, up to and including the first blocker.
const fn ray(square: usize, (files, ranks): Step, blockers: u64) -> u64 {
    let (mut file, mut rank) = (square as i8 % 8 + files, square as i8 / 8 + ranks);
    let mut reached = 0;
    while 0 <= file && file < 8 && 0 <= rank && rank < 8 && reached & blockers == 0 {
        reached |= 1 << (rank * 8 + file);
        (file, rank) = (file + files, rank + ranks);
    }
    reached
}

const fn both_rays(square: usize, (files, ranks): Step, blockers: u64) -> u64 {
    ray(square, (files, ranks), blockers) | ray(square, (-files, -ranks), blockers)
}

const fn leaps(steps: [Step; 4]) -> [u64; 64] {
    let mut table = [0; 64];
    let mut item = 0;
    while item < 4 * 64 {
        table[item % 64] |= both_rays(item % 64, steps[item / 64], !0);
        item += 1;
    }
    table
}

const fn lines() -> [[u64; 64]; 4] {
    let mut table = [[0; 64]; 4];
    let mut item = 0;
    while item < 4 * 64 {
        table[item / 64][item % 64] = both_rays(item % 64, LINE_STEPS[item / 64], 0);
        item += 1;
    }
    table
}

const fn slides(line: usize) -> [[u64; 64]; 64] {
    let mut table = [[0; 64]; 64];
    let mut square = 0;
    while square < 64 {
        // A rank's or a file's index also sees the slider itself.
        let relevant = LINES[line][square] | 1 << square;
        let mut blockers: u64 = 0;
        loop {
            let index = blocker_index(line, square, blockers);
            table[square][index] = both_rays(square, LINE_STEPS[line], blockers);
            blockers = blockers.wrapping_sub(relevant) & relevant;
            if blockers == 0 {
                break;
            }
        }
        square += 1;
    }
    table
}

const fn squares_between() -> [[u64; 64]; 64] {
    let mut table = [[0; 64]; 64];
    let mut item = 0;
    while item < 4 * 64 * 64 {
        let (line, a, b) = (item / 4096, item / 64 % 64, item % 64);
        if LINES[line][a] >> b & 1 != 0 {
            let step = LINE_STEPS[line];
            table[a][b] = both_rays(a, step, 1 << b) & both_rays(b, step, 1 << a);
        }
        item += 1;
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sliders_agree_with_another_library() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let occupied = random.u64(..) & random.u64(..);
            for (square, other) in Bitboard::ALL.into_iter().zip(cozy_chess::Square::ALL) {
                let (ours, theirs) = (Bitboard(occupied), cozy_chess::BitBoard(occupied));
                assert_eq!(rook(square, ours).0, cozy_chess::get_rook_moves(other, theirs).0);
                assert_eq!(bishop(square, ours).0, cozy_chess::get_bishop_moves(other, theirs).0);
            }
        }
    }
}
