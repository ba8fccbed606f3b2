//! Where a position stands among the tables.
//!
//! Each side's pieces are numbered from its own end of the board, so one table serves either colour
//! to move. Men and kings are ranked with no regard to each other. That wastes the places at which
//! two would share a square, and in return a move changes one rank alone.

use std::fmt;

use crate::game::{Game, Side};
use crate::games::checkers::rules::{
    Checkers, bit_index, bit_indices, count, square_number, turned,
};

pub const MOST_PIECES: u8 = 6;
/// A man never stands on the last row.
const MAN_SQUARES: usize = 28;
const KING_SQUARES: usize = 32;

/// `BINOMIALS[k][n]` is the number of ways to choose k of n.
const BINOMIALS: [[usize; KING_SQUARES + 1]; MOST_PIECES as usize] = {
    let mut table = [[0; _]; _];
    table[0] = [1; _];
    let mut cell = KING_SQUARES + 1;
    while cell < table.len() * (KING_SQUARES + 1) {
        let (k, n) = (cell / (KING_SQUARES + 1), cell % (KING_SQUARES + 1));
        table[k][n] = if n == 0 { 0 } else { table[k][n - 1] + table[k - 1][n - 1] };
        cell += 1;
    }
    table
};

/// The place of a set of squares among all sets of its size.
#[inline(always)]
pub fn rank(pieces: u64) -> usize {
    let mut rank = 0;
    for (index, choices) in bit_indices(pieces).zip(&BINOMIALS[1..]) {
        rank += choices[square_number(index) as usize - 1];
    }
    rank
}

/// The sets of `size` among the first `squares`, by their rank.
fn sets(squares: usize, size: u8) -> Vec<u64> {
    let Some(others) = size.checked_sub(1) else { return vec![0] };
    let with_last = |last: usize| {
        sets(last - 1, others).into_iter().map(move |rest| rest | 1 << bit_index(last as u32))
    };
    (1..=squares).flat_map(with_last).collect()
}

/// One side's pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Army {
    pub men: u8,
    pub kings: u8,
}

impl Army {
    pub fn pieces(self) -> u8 {
        self.men + self.kings
    }

    pub fn sets_of_men(self) -> Vec<u64> {
        sets(MAN_SQUARES, self.men)
    }

    pub fn sets_of_kings(self) -> Vec<u64> {
        sets(KING_SQUARES, self.kings)
    }

    /// How many sets of men there are, and of kings.
    #[inline(always)]
    fn choices(self) -> [usize; 2] {
        [BINOMIALS[self.men as usize][MAN_SQUARES], BINOMIALS[self.kings as usize][KING_SQUARES]]
    }
}

/// What one table holds: the army of the side to move, and the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Material(pub [Army; 2]);

impl Material {
    /// Above every [`Self::slot`].
    pub const SLOTS: usize = (MOST_PIECES as usize).pow(4);

    /// Every table of this many pieces a side, each after those that a crowning leads to.
    pub fn all(own: u8, enemy: u8) -> Vec<Self> {
        let armies = |pieces: u8| (0..=pieces).map(move |men| Army { men, kings: pieces - men });
        let mut all: Vec<_> = armies(own)
            .flat_map(|own| armies(enemy).map(move |enemy| Self([own, enemy])))
            .collect();
        all.sort_by_key(|Self([own, enemy])| own.men + enemy.men);
        all
    }

    /// Every table of up to this many pieces.
    pub fn up_to(pieces: u8) -> impl Iterator<Item = Self> {
        (1..pieces).flat_map(move |own| (1..=pieces - own).flat_map(move |it| Self::all(own, it)))
    }

    /// With the other side to move.
    pub fn swapped(self) -> Self {
        Self([self.0[1], self.0[0]])
    }

    pub fn pieces(self) -> u8 {
        self.0[0].pieces() + self.0[1].pieces()
    }

    /// A small number that no other table has.
    #[inline(always)]
    pub fn slot(self) -> usize {
        let [own, enemy] = self.0;
        let digits = [own.men, own.kings, enemy.men, enemy.kings];
        digits.into_iter().fold(0, |slot, digit| slot * MOST_PIECES as usize + digit as usize)
    }

    pub fn places(self) -> usize {
        self.0.map(Army::choices).as_flattened().iter().product()
    }

    /// From the ranks of each side's men and of each side's kings. Positions that differ only in
    /// their kings stand together.
    #[inline(always)]
    pub fn place(self, men: [usize; 2], kings: [usize; 2]) -> usize {
        let ([_, own_kings], [enemy_men, enemy_kings]) = (self.0[0].choices(), self.0[1].choices());
        ((men[0] * enemy_men + men[1]) * own_kings + kings[0]) * enemy_kings + kings[1]
    }

    /// The table and the place of a position with few enough pieces, and some on each side.
    #[inline(always)]
    pub fn locate(position: &Checkers) -> (Self, usize) {
        let (black, white) = (position.pieces(Side::First), position.pieces(Side::Second));
        let mut men = [black & !position.kings, turned(white & !position.kings)];
        let mut kings = [black & position.kings, turned(white & position.kings)];
        if position.side_to_move() == Side::Second {
            (men, kings) = ([men[1], men[0]], [kings[1], kings[0]]);
        }
        let material = Self([
            Army { men: count(men[0]) as u8, kings: count(kings[0]) as u8 },
            Army { men: count(men[1]) as u8, kings: count(kings[1]) as u8 },
        ]);
        (material, material.place([rank(men[0]), rank(men[1])], [rank(kings[0]), rank(kings[1])]))
    }
}

impl fmt::Display for Material {
    /// As in `KKMvKM`.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [own, enemy] =
            self.0.map(|it| "K".repeat(it.kings.into()) + &"M".repeat(it.men.into()));
        write!(out, "{own}v{enemy}")
    }
}
