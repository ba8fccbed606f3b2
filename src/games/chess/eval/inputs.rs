//! What the network sees: each piece on its square, and how safe it stands there.

use crate::game::Side;
use crate::games::chess::rules::{Bitboard, Piece, Position, Role, Square};

/// A piece is left alone, attacked but covered, or liable to be won.
const PLIGHTS: usize = 3;
/// The inputs for one plight.
pub const PLACINGS: usize = Piece::COUNT * 64;
pub const INPUTS: usize = PLIGHTS * PLACINGS;

/// Where the pieces stand, as the bits of each square's piece.
#[derive(Clone, Copy, Default)]
pub struct Board {
    /// The three bits of the role's number, counted from 1.
    pub roles: [Bitboard; 3],
    pub black: Bitboard,
}

impl Board {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let kings = position.role(Role::King);
        let low = position.role(Role::Pawn) | position.diagonal_sliders();
        let middle = position.role(Role::Knight) | position.role(Role::Bishop) | kings;
        Self {
            roles: [low, middle, position.straight_sliders() | kings],
            black: position.side(Side::Second),
        }
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.roles[0] | self.roles[1] | self.roles[2]
    }

    #[inline(always)]
    pub fn side(&self, side: Side) -> Bitboard {
        if side == Side::Second { self.black } else { self.occupied() ^ self.black }
    }

    #[inline(always)]
    pub fn pieces(&self, side: Side, role: Role) -> Bitboard {
        let mut pieces = self.side(side);
        for bit in 0..3 {
            let is_set = (role.index() + 1) >> bit & 1 != 0;
            pieces &= if is_set { self.roles[bit] } else { !self.roles[bit] };
        }
        pieces
    }

    #[inline(always)]
    pub fn king(&self, side: Side) -> Square {
        self.pieces(side, Role::King).first()
    }
}

/// A board with the plight of each piece, in a form that shows at once where two of them differ.
#[derive(Clone, Copy, Default)]
pub struct Scene {
    pub board: Board,
    /// The pieces, other than kings, that are attacked.
    pub attacked: Bitboard,
    /// Those of them that are undefended, or attacked by a cheaper piece.
    pub endangered: Bitboard,
}

impl Scene {
    #[inline(always)]
    pub fn differences(&self, other: &Self) -> Bitboard {
        let (ours, theirs) = (&self.board.roles, &other.board.roles);
        (ours[0] ^ theirs[0] | ours[1] ^ theirs[1] | ours[2] ^ theirs[2])
            | self.board.black ^ other.board.black
            | self.attacked ^ other.attacked
            | self.endangered ^ other.endangered
    }

    #[inline(always)]
    pub fn view(&self, side: Side) -> View {
        let mirror = if self.board.king(side).file() >= 4 { 7 } else { 0 };
        View(side.index() << 6 | Square::new(mirror).seen_by(side).index())
    }

    /// The input of the piece on `square`, which is occupied.
    #[inline(always)]
    pub fn input(&self, square: Square) -> Input {
        let bit = |plane: Bitboard| usize::from(plane.contains(square));
        let [low, middle, high] = self.board.roles;
        let role = bit(low) + 2 * bit(middle) + 4 * bit(high) - 1;
        let plight = bit(self.attacked) + bit(self.endangered);
        Input((((plight * 6 + role) * 2 + bit(self.board.black)) * 64 + square.index()) as u16)
    }
}

/// A plight, a role, a side and a square, as White would see them without a mirror.
#[derive(Clone, Copy)]
pub struct Input(u16);

/// How one side sees the board: from its back rank, and mirrored so that its king is on the left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct View(usize);

impl View {
    /// The input's row of weights.
    #[inline(always)]
    pub fn row(self, input: Input) -> usize {
        usize::from(input.0) ^ self.0
    }
}
