//! The number that a table gives to a position.
//!
//! The pieces form groups, and the placing of each group is one digit of the number. The leading
//! group is first mirrored into a part of the board, so that mirror images share a number.

use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::MOST_PIECES;
use super::material::Material;
use crate::games::chess::rules::{Piece, Role, Square, attacks};

/// The placings of three different pieces, where mirror images count once.
const SINGLES_PLACINGS: u64 = 31_332;
/// Likewise of two kings that do not touch.
const KINGS_PLACINGS: u64 = 462;

pub type Squares = ArrayVec<Square, MOST_PIECES>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Leaders {
    /// One side's pawns.
    Pawns,
    /// Three pieces of which there is only one each.
    Singles,
    Kings,
}

struct Group {
    pieces: usize,
    /// What its digit is multiplied by.
    weight: u64,
}

pub struct Numbering {
    /// In the order in which [`Self::number`] wants their squares.
    pub pieces: ArrayVec<Piece, MOST_PIECES>,
    /// How many numbers there are.
    pub size: u64,
    leaders: Leaders,
    groups: ArrayVec<Group, MOST_PIECES>,
}

impl Numbering {
    /// `places` says which digits belong to the leaders and to the other side's pawns, and `file`
    /// is that of the leading pawn. `None` if these make no sense together.
    pub fn new(pieces: ArrayVec<Piece, MOST_PIECES>, places: [u8; 2], file: u8) -> Option<Self> {
        let material = Material::of_pieces(&pieces);
        let pawn_sides = material.counts(Role::Pawn).iter().filter(|&&pawns| pawns > 0).count();
        let (leaders, leader_count) = match pawn_sides {
            0 if material.has_single_piece() => (Leaders::Singles, 3),
            0 => (Leaders::Kings, 2),
            _ => (Leaders::Pawns, pieces.iter().take_while(|&&piece| piece == pieces[0]).count()),
        };
        let pawns = pieces.iter().filter(|piece| piece.role == Role::Pawn).count();
        if pieces[..pawns].iter().any(|piece| piece.role != Role::Pawn) {
            return None;
        }
        let others = pieces.get(leader_count..)?.chunk_by(|a, b| a == b).map(<[_]>::len);
        let counts = std::iter::once(leader_count).chain(others);
        let mut groups: ArrayVec<_, _> = counts.map(|pieces| Group { pieces, weight: 0 }).collect();

        let placed = pawn_sides.max(1);
        let (mut unplaced, mut size) = (placed..groups.len(), 1_u64);
        for digit in 0..groups.len() as u8 {
            let named = places[..placed].iter().position(|&place| place == digit);
            let group = named.or_else(|| unplaced.next())?;
            let before: usize = groups[..group].iter().map(|group| group.pieces).sum();
            groups[group].weight = size;
            size = size.checked_mul(match (group, leaders) {
                (0, Leaders::Singles) => SINGLES_PLACINGS,
                (0, Leaders::Kings) => KINGS_PLACINGS,
                (0, Leaders::Pawns) => pawn_placings_below(Square::at(file, 7), leader_count),
                _ => choose(if before < pawns { 48 } else { 64 } - before, groups[group].pieces),
            })?;
        }
        Some(Self { pieces, size, leaders, groups })
    }

    /// `None` if the squares do not suit the pieces, which takes a damaged table.
    pub fn number(&self, mut squares: Squares) -> Option<u64> {
        let leader_count = self.groups[0].pieces;
        let digit = match self.leaders {
            Leaders::Pawns => number_pawns(&mut squares, leader_count),
            Leaders::Singles => number_singles(mirror_leaders(&mut squares, leader_count)),
            Leaders::Kings => number_kings(mirror_leaders(&mut squares, leader_count))?,
        };
        let (mut number, mut start) = (digit * self.groups[0].weight, leader_count);
        for group in &self.groups[1..] {
            let (earlier, own) = squares[..start + group.pieces].split_at_mut(start);
            let first_square = if self.pieces[start].role == Role::Pawn { 8 } else { 0 };
            own.sort_unstable();
            for (square, count) in own.iter().zip(1..) {
                let taken = earlier.iter().filter(|&other| other < square).count();
                let free_below = square.index().checked_sub(taken + first_square)?;
                number += choose(free_below, count) * group.weight;
            }
            start += group.pieces;
        }
        (number < self.size).then_some(number)
    }
}

fn choose(items: usize, chosen: usize) -> u64 {
    (0..chosen as u64).fold(1, |ways, done| ways * (items as u64).saturating_sub(done) / (done + 1))
}

fn transform(squares: &mut [Square], image: impl Fn(Square) -> Square) {
    squares.iter_mut().for_each(|square| *square = image(*square));
}

fn mirror_to_queenside(squares: &mut [Square]) {
    if squares[0].file() > 3 {
        transform(squares, |square| square.with_file(7 - square.file()));
    }
}

/// How far a square is from the nearer side of the board.
pub fn folded_file(square: Square) -> u8 {
    square.file().min(7 - square.file())
}

/// Counts down from 47 along a2, h2, a3, h3 and on, so the pawn with the most leads the others.
pub fn pawn_precedence(square: Square) -> usize {
    let steps = 12 * folded_file(square) + 2 * (square.rank() - 1) + u8::from(square.file() > 3);
    47 - usize::from(steps)
}

/// The placings of `count` pawns whose leader is on the file of `square`, on a lower rank.
fn pawn_placings_below(square: Square, count: usize) -> u64 {
    let leaders = (1..square.rank()).map(|rank| Square::at(square.file(), rank));
    leaders.map(|leader| choose(pawn_precedence(leader), count - 1)).sum()
}

fn number_pawns(squares: &mut [Square], count: usize) -> u64 {
    squares[..count].sort_unstable_by_key(|&square| std::cmp::Reverse(pawn_precedence(square)));
    mirror_to_queenside(squares);
    let followers = &mut squares[1..count];
    followers.sort_unstable_by_key(|&square| pawn_precedence(square));
    let ways = followers.iter().zip(1..).map(|(&square, nth)| choose(pawn_precedence(square), nth));
    ways.sum::<u64>() + pawn_placings_below(squares[0], count)
}

fn is_on_diagonal(square: Square) -> bool {
    square.rank() == square.file()
}

/// Brings the first leader into a1-d1-d4, and the first one off the diagonal a1-h8 below it.
fn mirror_leaders(squares: &mut [Square], count: usize) -> &[Square] {
    mirror_to_queenside(squares);
    if squares[0].rank() > 3 {
        transform(squares, |square| Square::at(square.file(), 7 - square.rank()));
    }
    let decider = squares[..count].iter().find(|&&square| !is_on_diagonal(square));
    if decider.is_some_and(|square| square.rank() > square.file()) {
        transform(squares, |square| Square::at(square.rank(), square.file()));
    }
    &squares[..count]
}

/// Counts the squares below the diagonal of a board of this width, rank by rank.
fn number_below_diagonal(square: Square, width: u8) -> u64 {
    let lower_ranks: u8 = (0..square.rank()).map(|rank| width - 1 - rank).sum();
    (lower_ranks + square.file() - square.rank() - 1).into()
}

fn number_singles(leaders: &[Square]) -> u64 {
    // Each square counted among those that the leaders before it have left free.
    let free = |nth: usize, coordinate: fn(Square) -> u8| {
        let taken = leaders[..nth].iter().filter(|&&other| other < leaders[nth]).count();
        u64::from(coordinate(leaders[nth])) - taken as u64
    };
    let anywhere = |nth| free(nth, |square| square.index() as u8);
    let on_diagonal = |nth| free(nth, Square::rank);
    let below = |nth: usize| number_below_diagonal(leaders[nth], if nth == 0 { 4 } else { 8 });
    // The placings are ordered by which leader is the first off the diagonal.
    const SECOND_OFF: u64 = 6 * 63 * 62;
    const THIRD_OFF: u64 = SECOND_OFF + 4 * 28 * 62;
    const NONE_OFF: u64 = THIRD_OFF + 4 * 7 * 28;
    match leaders.iter().position(|&square| !is_on_diagonal(square)) {
        Some(0) => (below(0) * 63 + anywhere(1)) * 62 + anywhere(2),
        Some(1) => SECOND_OFF + (on_diagonal(0) * 28 + below(1)) * 62 + anywhere(2),
        Some(_) => THIRD_OFF + (on_diagonal(0) * 7 + on_diagonal(1)) * 28 + below(2),
        None => NONE_OFF + (on_diagonal(0) * 7 + on_diagonal(1)) * 6 + on_diagonal(2),
    }
}

fn number_kings(kings: &[Square]) -> Option<u64> {
    static NUMBERS: LazyLock<[[Option<u16>; 64]; 32]> = LazyLock::new(|| {
        let pairs = (0..32).flat_map(|a| (0..64).map(move |b| [a, b].map(Square::new)));
        let is_mirrored = |pair: &[Square; 2]| mirror_leaders(&mut pair.clone(), 2) == pair;
        let is_legal = |&[a, b]: &[Square; 2]| a != b && !attacks::king(a).contains(b);
        let mut pairs: Vec<_> = pairs.filter(is_mirrored).filter(is_legal).collect();
        pairs.sort_by_key(|&[a, b]| (is_on_diagonal(a), is_on_diagonal(a) && is_on_diagonal(b)));
        let mut numbers = [[None; 64]; 32];
        for ([a, b], number) in pairs.into_iter().zip(0..) {
            numbers[a.index()][b.index()] = Some(number);
        }
        numbers
    });
    NUMBERS[kings[0].index()][kings[1].index()].map(u64::from)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// How many numbers the placings of the first pieces get, and how many are provided for.
    fn numbers_used(letters: &str, places: [u8; 2], file: u8) -> (u64, u64) {
        let pieces = letters.chars().map(|letter| Piece::from_letter(letter).unwrap()).collect();
        let numbering = Numbering::new(pieces, places, file).unwrap();
        let (count, mut numbers) = (numbering.groups[0].pieces, HashSet::new());
        for code in 0..1_u32 << (6 * count) {
            let leaders = (0..count).map(|nth| Square::new((code >> (6 * nth)) as u8));
            let mut squares: Vec<_> = leaders.collect();
            let are_apart =
                squares.iter().map(|it| it.index()).collect::<HashSet<_>>().len() == count;
            let suit_pawns = squares.iter().all(|it| (1..7).contains(&it.rank()))
                && squares.iter().map(|&it| folded_file(it)).min() == Some(file);
            numbers.extend(match numbering.leaders {
                _ if !are_apart => None,
                Leaders::Pawns => suit_pawns.then(|| number_pawns(&mut squares, count)),
                Leaders::Singles => Some(number_singles(mirror_leaders(&mut squares, count))),
                Leaders::Kings => number_kings(mirror_leaders(&mut squares, count)),
            });
        }
        assert!(numbers.iter().all(|&number| number < numbering.groups[1].weight));
        (numbers.len() as u64, numbering.groups[1].weight)
    }

    #[test]
    fn the_leaders_use_each_of_their_numbers() {
        assert_eq!(numbers_used("KQkr", [0, 15], 0), (31_332, 31_332));
        assert_eq!(numbers_used("KkBB", [0, 15], 0), (462, 462));
        for (letters, file) in [("PKk", 0), ("PPKk", 1), ("PPPKk", 3)] {
            let (used, provided) = numbers_used(letters, [0, 15], file);
            assert_eq!(used, provided, "{letters}");
        }
    }
}
