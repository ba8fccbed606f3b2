//! The rules: area scoring, positional superko and no suicide. Two passes in a row end the game.

mod amendment;
mod board;
mod geometry;
mod life;
mod points;
#[cfg(test)]
pub mod tests;

use std::fmt;
use std::hash::{Hash, Hasher};

pub use amendment::Amendment;
pub use board::{Board, Content};
pub use geometry::{Geometry, MOST_POINTS, OFF_BOARD, Point, SIZES};
pub use life::Life;
pub use points::{Frame, Points};

use super::notation::{komi_text, parse_komi};
use crate::game::{Game, Notation, Outcome, Setting, Side, mix};

/// A point of area, in score units.
pub const POINT: i32 = 100;
pub const BLACK: Side = Side::First;
/// The low bits of a key tell apart positions with the same stones, and superko ignores them.
const STATE_BITS: u32 = 12;

/// A point, a pass or an [`Amendment`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(pub u16);

impl Move {
    pub const PASS: Self = Self(OFF_BOARD as u16);

    #[inline(always)]
    pub fn at(point: Point) -> Self {
        Self(point as u16)
    }

    #[inline(always)]
    pub fn point(self) -> Option<Point> {
        (self.0 < Self::PASS.0).then_some(self.0.into())
    }
}

#[derive(Clone)]
pub struct Go {
    pub board: Board,
    pub to_move: Side,
    /// What White gets for moving second, in score units.
    pub komi: i32,
    /// How many of the last moves were passes, up to two.
    pub passes: u8,
    /// Where the side to move would retake a ko at once.
    pub ko: Option<Point>,
}

impl Go {
    pub fn new(board: Board, to_move: Side) -> Self {
        Self { board, to_move, komi: 15 * POINT / 2, passes: 0, ko: None }
    }

    pub fn size(&self) -> usize {
        self.board.geometry.size
    }

    pub fn is_over(&self) -> bool {
        self.passes == 2
    }

    /// Those of the side to move, and then its opponent's.
    #[inline(always)]
    pub fn stones_by_turn(&self) -> [Points; 2] {
        [self.to_move, !self.to_move].map(|side| self.board.stones()[side.index()])
    }

    /// The lead of the side to move if the game ended now, with every stone alive.
    pub fn count(&self) -> i32 {
        let [own, other] = self.board.geometry.frame.areas(self.stones_by_turn());
        POINT * (own.count() - other.count()) + self.own_komi()
    }

    pub fn own_komi(&self) -> i32 {
        if self.to_move == BLACK { -self.komi } else { self.komi }
    }

    /// The points where a stone may go, unless superko forbids it.
    #[inline(always)]
    pub fn playable_points(&self) -> impl Iterator<Item = Point> {
        let is_playable =
            |&it: &Point| self.ko != Some(it) && !self.board.is_suicide(it, self.to_move);
        self.board.empties().iter().filter(is_playable)
    }

    /// The part of the key that superko compares.
    #[inline(always)]
    fn stones_key(&self, hash: u64) -> u64 {
        (hash ^ mix(!((self.komi as u64) << 8 | self.size() as u64))) >> STATE_BITS
    }
}

impl Game for Go {
    const NAME: &'static str = "go";
    const CAN_BE_SOLVED: bool = true;
    const LEGALITY_DEPENDS_ON_PATH: bool = true;
    const SETTINGS: &'static [Setting<Self>] = &[
        Setting::number(
            "BoardSize",
            *SIZES.start() as i32..=*SIZES.end() as i32,
            |go| go.size() as i32,
            |go, size| match size as usize {
                size if size == go.size() => go.clone(),
                size => Self { komi: go.komi, ..Self::new(Board::empty(size), BLACK) },
            },
        ),
        Setting::text(
            "Komi",
            |go| komi_text(go.komi),
            |go, text| Ok(Self { komi: parse_komi(text)?, ..go.clone() }),
        ),
    ];

    type Move = Move;
    type Moves = Vec<Move>;

    fn start() -> Self {
        Self::new(Board::empty(9), BLACK)
    }

    #[inline(always)]
    fn side_to_move(&self) -> Side {
        self.to_move
    }

    fn legal_moves(&self) -> Vec<Move> {
        match self.is_over() {
            true => Vec::new(),
            false => self.playable_points().map(Move::at).chain([Move::PASS]).collect(),
        }
    }

    #[inline(always)]
    fn play(&self, mv: Move) -> Self {
        if let Some(amendment) = Amendment::of(mv) {
            return amendment.apply(self);
        }
        let mut next = self.clone();
        (next.passes, next.ko) = match mv.point() {
            Some(point) => (0, next.board.place(point, self.to_move)),
            None => (2.min(self.passes + 1), None),
        };
        next.to_move = !self.to_move;
        next
    }

    fn final_outcome(&self) -> Outcome {
        Outcome::by_margin(self.to_move, self.count(), "area")
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        let ko = self.ko.unwrap_or(OFF_BOARD);
        let state = ko << 3 | usize::from(self.passes) << 1 | self.to_move.index();
        self.stones_key(self.board.hash()) << STATE_BITS | state as u64
    }

    #[inline(always)]
    fn after_null_move(&self, mv: Move) -> Option<Self> {
        Amendment::of(mv).map(|amendment| amendment.apply(self))
    }

    fn handed_over(&self) -> Option<Self> {
        Some(Amendment::Skip.apply(self))
    }

    fn why_unsolvable(&self) -> Option<String> {
        let (size, most) = (self.size(), super::solver::LARGEST_SIZE);
        (size > most && !self.is_over()).then(|| {
            format!("a {size}x{size} board is too large to solve; the largest is {most}x{most}")
        })
    }

    #[inline(always)]
    fn is_allowed(&self, mv: Move, path: &[u64]) -> bool {
        mv.point().is_none_or(|point| {
            let stones = self.stones_key(self.board.hash_after(point, self.to_move));
            !path.iter().any(|key| key >> STATE_BITS == stones)
        })
    }
}

impl Hash for Go {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Debug for Go {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.position_text())
    }
}
