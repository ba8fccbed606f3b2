//! The board and the moves.
//!
//! A bitboard holds the squares 1 to 32 in order, with one unused bit after every eight. Diagonal
//! neighbours are then always 4 or 5 bits apart, and a step off the side lands on an unused bit.

use arrayvec::ArrayVec;

use crate::game::{Game, Outcome, Side, mix};

pub(super) const BOARD: u64 = span(1, 32);
/// Where Black's men and White's are crowned.
pub(super) const CROWNING_ROWS: [u64; 2] = [span(29, 32), span(1, 4)];
/// The diagonal steps, as rotations of a bitboard: two forward for Black, then two for White.
pub(super) const STEPS: [u32; 4] = [4, 5, 64 - 4, 64 - 5];
pub(super) const MOST_PIECES: i32 = 12;
/// Forty moves each.
pub(super) const MOST_QUIET_PLIES: u32 = 80;

pub(super) const fn bit_index(square: u32) -> u32 {
    (square - 1) + (square - 1) / 8
}

pub(super) const fn square_number(bit_index: u32) -> u32 {
    bit_index - bit_index / 9 + 1
}

/// The squares from `first` to `last`.
pub(super) const fn span(first: u32, last: u32) -> u64 {
    if first > last { 0 } else { 1 << bit_index(first) | span(first + 1, last) }
}

/// The same squares as the other player sees them.
#[inline(always)]
pub(super) fn turned(bits: u64) -> u64 {
    bits.reverse_bits() >> BOARD.leading_zeros()
}

#[inline(always)]
pub(super) fn count(bits: u64) -> i32 {
    bits.count_ones() as i32
}

#[inline(always)]
pub(super) fn bit_indices(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then_some(bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(index)
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Checkers {
    /// The pieces of the side to move.
    pub(super) own: u64,
    pub(super) enemy: u64,
    pub(super) kings: u64,
    pub(super) to_move: Side,
    /// Plies since a capture or a man's move.
    pub(super) quiet_plies: u32,
}

/// A step or a whole jump. From the low end: the bit indices of its first and last square, six
/// bits each, and its route. The route is a 1 followed by two bits for the direction of each
/// jump, so two ways round a ring of pieces are two moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(u32);

impl Move {
    const NO_JUMPS: u32 = 1;

    #[inline(always)]
    fn new(from: u32, to: u32, route: u32) -> Self {
        Self(from | to << 6 | route << 12)
    }

    #[inline(always)]
    pub(super) fn from(self) -> u64 {
        1 << (self.0 % 64)
    }

    #[inline(always)]
    pub(super) fn to(self) -> u64 {
        1 << ((self.0 >> 6) % 64)
    }

    /// For each jump, the last first: the square that it starts from and the piece that it takes.
    #[inline(always)]
    pub(super) fn jumps(self) -> impl Iterator<Item = (u64, u64)> {
        let (mut route, mut at) = (self.0 >> 12, self.to());
        std::iter::from_fn(move || {
            let step = (route != Self::NO_JUMPS).then_some(STEPS[route as usize % 4])?;
            let taken = at.rotate_right(step);
            (route, at) = (route / 4, taken.rotate_right(step));
            Some((at, taken))
        })
    }

    /// The numbers of the squares on which the piece stands, in order.
    pub(super) fn squares(self) -> Vec<u32> {
        let landings = self.jumps().map(|(start, _)| start).collect::<Vec<_>>();
        let between = landings.into_iter().rev().skip(1);
        let path = [self.from()].into_iter().chain(between).chain([self.to()]);
        path.map(|bit| square_number(bit.trailing_zeros())).collect()
    }
}

/// What stays the same while one piece jumps on.
struct Jumper {
    from: u32,
    /// Indices of `STEPS`. A man keeps its own to the end, so crowning ends the move.
    directions: std::ops::Range<u32>,
    /// The empty squares and the one that the piece left.
    free: u64,
}

impl Jumper {
    /// Adds every way to go on from `at` over the `prey` that is left.
    fn explore(&self, at: u64, prey: u64, route: u32, moves: &mut <Checkers as Game>::Moves) {
        let found = moves.len();
        for direction in self.directions.clone() {
            let step = STEPS[direction as usize % 4];
            let taken = at.rotate_left(step) & prey;
            let landing = taken.rotate_left(step) & self.free;
            if landing != 0 {
                self.explore(landing, prey ^ taken, route * 4 + direction, moves);
            }
        }
        if moves.len() == found {
            moves.push(Move::new(self.from, at.trailing_zeros(), route));
        }
    }
}

impl Checkers {
    pub(super) fn new(colours: [u64; 2], kings: u64, to_move: Side) -> Self {
        let (own, enemy) = (colours[to_move.index()], colours[(!to_move).index()]);
        Self { own, enemy, kings, to_move, quiet_plies: 0 }
    }

    #[inline(always)]
    pub(super) fn pieces(&self, side: Side) -> u64 {
        if side == self.to_move { self.own } else { self.enemy }
    }

    #[inline(always)]
    pub(super) fn empty(&self) -> u64 {
        BOARD & !(self.own | self.enemy)
    }

    /// For each of the `STEPS`, the pieces of the side to move that may go that way onto `targets`.
    #[inline(always)]
    fn movers(&self, targets: impl Fn(u32) -> u64) -> [u64; 4] {
        let (all, kings) = (self.own, self.own & self.kings);
        let (down, up) = if self.to_move == Side::First { (all, kings) } else { (kings, all) };
        let towards = |step| targets(step).rotate_right(step);
        let [a, b, c, d] = STEPS;
        [down & towards(a), down & towards(b), up & towards(c), up & towards(d)]
    }

    #[inline(always)]
    fn steppers(&self) -> [u64; 4] {
        self.movers(|_| self.empty())
    }

    /// The pieces of the side to move that can capture.
    #[inline(always)]
    pub(super) fn jumpers(&self) -> u64 {
        let exposed = |step| self.enemy & self.empty().rotate_right(step);
        self.movers(exposed).iter().fold(0, |all, pieces| all | pieces)
    }
}

impl Game for Checkers {
    const NAME: &'static str = "checkers";

    type Move = Move;
    /// There are at most 49 steps, one for each pair of neighbours, and a test bounds the jumps.
    type Moves = ArrayVec<Move, 68>;

    fn start() -> Self {
        Self::new([span(1, 12), span(21, 32)], 0, Side::First)
    }

    #[inline(always)]
    fn side_to_move(&self) -> Side {
        self.to_move
    }

    #[inline(always)]
    fn legal_moves(&self) -> Self::Moves {
        let mut moves = ArrayVec::new();
        let jumpers = self.jumpers();
        for from in bit_indices(jumpers) {
            let (piece, forward) = (1 << from, 2 * self.to_move.index() as u32);
            let directions = if piece & self.kings == 0 { forward..forward + 2 } else { 0..4 };
            let jumper = Jumper { from, directions, free: self.empty() | piece };
            jumper.explore(piece, self.enemy, Move::NO_JUMPS, &mut moves);
        }
        if jumpers == 0 {
            for (step, pieces) in STEPS.into_iter().zip(self.steppers()) {
                for from in bit_indices(pieces) {
                    moves.push(Move::new(from, (from + step) % 64, Move::NO_JUMPS));
                }
            }
        }
        moves
    }

    #[inline(always)]
    fn play(&self, mv: Move) -> Self {
        let taken = mv.jumps().fold(0, |all, (_, piece)| all | piece);
        let is_king = self.kings & mv.from() != 0;
        let crowned = mv.to() & if is_king { BOARD } else { CROWNING_ROWS[self.to_move.index()] };
        Self {
            own: self.enemy ^ taken,
            enemy: self.own ^ mv.from() ^ mv.to(),
            kings: self.kings & !(taken | mv.from()) | crowned,
            to_move: !self.to_move,
            quiet_plies: if is_king && taken == 0 { self.quiet_plies.saturating_add(1) } else { 0 },
        }
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        // The 35 bits of the kings are shared out over the space that the other two leave.
        let first = self.own | self.kings << 35;
        let second = self.enemy | (self.kings >> 29) << 35 | (self.to_move.index() as u64) << 63;
        mix(mix(first) ^ second)
    }

    fn handed_over(&self) -> Option<Self> {
        let (own, enemy, to_move) = (self.enemy, self.own, !self.to_move);
        (self.jumpers() == 0).then_some(Self { own, enemy, to_move, ..*self })
    }

    fn final_outcome(&self) -> Outcome {
        let reason = if self.own == 0 { "taking every piece" } else { "blocking every piece" };
        Outcome::win(!self.to_move, reason)
    }

    #[inline(always)]
    fn draw_rule(&self) -> Option<&'static str> {
        (self.quiet_plies >= MOST_QUIET_PLIES).then_some("the forty-move rule")
    }

    #[inline(always)]
    fn reversible_plies(&self) -> usize {
        self.quiet_plies as usize
    }

    #[inline(always)]
    fn count_moves(&self) -> usize {
        match self.jumpers() {
            0 => self.steppers().into_iter().map(count).sum::<i32>() as usize,
            _ => self.legal_moves().len(),
        }
    }
}
