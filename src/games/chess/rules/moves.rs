//! A move in 16 bits.

use std::fmt;
use std::num::NonZeroU16;

use super::{Role, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    Plain,
    DoublePush,
    /// Goes from the king to its rook, which is unambiguous in Chess960 too.
    Castle,
    EnPassant,
    Promotion(Role),
}

/// From the low bits: six for the origin, six for the target, three for the kind, and a one.
/// Self-play files store these bits, so the layout is fixed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

impl Move {
    /// Passes the turn. Only a list of moves can hold it, and it is never legal.
    pub const NULL: Self = Self(Self::MARK);
    const MARK: NonZeroU16 = NonZeroU16::new(1 << 15).unwrap();

    #[inline(always)]
    pub fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        let kind = match kind {
            MoveKind::Plain => 0,
            MoveKind::DoublePush => 1,
            MoveKind::Castle => 2,
            MoveKind::EnPassant => 3,
            MoveKind::Promotion(role) => 3 + role.index(),
        };
        Self(Self::MARK | (from.index() | to.index() << 6 | kind << 12) as u16)
    }

    #[inline(always)]
    pub fn from(self) -> Square {
        Square::new(self.bits() as u8)
    }

    #[inline(always)]
    pub fn to(self) -> Square {
        Square::new((self.bits() >> 6) as u8)
    }

    #[inline(always)]
    pub fn kind(self) -> MoveKind {
        match self.bits() >> 12 & 7 {
            0 => MoveKind::Plain,
            1 => MoveKind::DoublePush,
            2 => MoveKind::Castle,
            3 => MoveKind::EnPassant,
            4 => MoveKind::Promotion(Role::Knight),
            5 => MoveKind::Promotion(Role::Bishop),
            6 => MoveKind::Promotion(Role::Rook),
            _ => MoveKind::Promotion(Role::Queen),
        }
    }

    /// For a constant `kind` this is one comparison, where [`Self::kind`] would decode it first.
    #[inline(always)]
    pub fn is(self, kind: MoveKind) -> bool {
        self.bits() >> 12 == Self::new(self.from(), self.to(), kind).bits() >> 12
    }

    #[inline(always)]
    pub fn promotion(self) -> Option<Role> {
        // Matching on the kind would cost a jump through a table.
        let code = usize::from(self.bits() >> 12 & 7);
        if code >= 4 { Some(Role::ALL[code - 3]) } else { None }
    }

    /// Origin and target as one number below 4096.
    #[inline(always)]
    pub fn route(self) -> usize {
        usize::from(self.bits() & 0xfff)
    }

    #[inline(always)]
    pub fn bits(self) -> u16 {
        self.0.get()
    }

    /// The result need not be legal anywhere.
    #[inline(always)]
    pub fn from_bits(bits: u16) -> Option<Self> {
        (bits >= Self::MARK.get()).then_some(Self(Self::MARK | bits))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{} {:?}", self.from(), self.to(), self.kind())
    }
}
