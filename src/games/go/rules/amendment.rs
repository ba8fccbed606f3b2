//! What records and GTP controllers do to a game beside playing it by our rules. These are moves too,
//! so that a game stays one list, but no search makes them.

use super::{Board, Go, Move, Point, Points};
use crate::game::Side;

const KIND_SHIFT: u32 = 9;

/// Each hands the turn over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amendment {
    /// Unlike a pass it brings the end no nearer, and it resumes a game that is over.
    Skip,
    /// A move that other rules allow: suicide, or one that repeats a position.
    Force(Point),
    /// Puts a stone on a point, or empties it. Nothing is captured.
    Set(Point, Option<Side>),
}

impl Amendment {
    pub fn of(mv: Move) -> Option<Self> {
        let point = usize::from(mv.0) % (1 << KIND_SHIFT);
        match mv.0 >> KIND_SHIFT {
            0 => None,
            1 => Some(Self::Skip),
            2 => Some(Self::Force(point)),
            kind => Some(Self::Set(point, Side::BOTH.get(usize::from(kind) - 3).copied())),
        }
    }

    pub fn as_move(self) -> Move {
        let (kind, point) = match self {
            Self::Skip => (1, 0),
            Self::Force(point) => (2, point),
            Self::Set(point, side) => (3 + side.map_or(2, Side::index), point),
        };
        Move((kind << KIND_SHIFT | point) as u16)
    }

    pub fn apply(self, position: &Go) -> Go {
        let mut next = Go { to_move: !position.to_move, passes: 0, ko: None, ..position.clone() };
        match self {
            Self::Skip => {}
            Self::Force(point) => next.ko = next.board.place(point, position.to_move),
            Self::Set(point, owner) => {
                let mut stones = position.board.stones().map(|stones| stones - Points::only(point));
                owner.into_iter().for_each(|side| stones[side.index()].toggle(point));
                next.board = Board::with_stones(position.size(), stones);
            }
        }
        next
    }
}
