//! What the network sees: each piece on its square, and how safe it stands there.

use crate::game::Side;
use crate::games::chess::rules::{Bitboard, Piece, Position, Role, Square};
use crate::network::FeatureSet;
use crate::network::kernels::View;

/// A piece is left alone, attacked but covered, or liable to be won.
const THREAT_STATES: usize = 3;
/// The inputs for one threat state.
pub const PLACINGS: usize = Piece::COUNT * 64;
/// The inputs for one king bucket.
pub const INPUTS: usize = THREAT_STATES * PLACINGS;

/// The regions of the board in which a side's king selects a set of inputs of its own. Each layout
/// divides the regions of the smaller ones, so a network can grow into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KingBuckets([[u8; 4]; 8]);

impl KingBuckets {
    pub const ALL: [Self; 3] = [
        Self([[0; 4]; 8]),
        Self([[0, 0, 1, 1], [2; 4], [3; 4], [3; 4], [3; 4], [3; 4], [3; 4], [3; 4]]),
        Self([[0, 1, 2, 3], [4, 4, 5, 5], [6; 4], [6; 4], [7; 4], [7; 4], [7; 4], [7; 4]]),
    ];

    pub fn new(count: usize) -> Option<Self> {
        Self::ALL.into_iter().find(|buckets| buckets.count() == count)
    }

    pub fn count(self) -> usize {
        usize::from(self.0[7][3]) + 1
    }

    /// The bucket of a smaller layout that holds `bucket` of this one.
    pub fn parent(self, bucket: usize, smaller: Self) -> usize {
        let mut pairs = self.0.as_flattened().iter().zip(smaller.0.as_flattened());
        pairs.find(|&(&own, _)| usize::from(own) == bucket).map_or(0, |(_, &it)| it.into())
    }
}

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

/// A board with the threat state of each piece, in a form that shows at once where two of them differ.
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

    /// How `side` sees the board: from its back rank, and mirrored so that its king is on the left.
    #[inline(always)]
    pub fn view(&self, side: Side, buckets: &KingBuckets) -> View {
        let king = self.board.king(side);
        let flip = Square::new(if king.file() >= 4 { 7 } else { 0 }).seen_by(side).index();
        let seen = king.index() ^ flip;
        let first_row = u16::from(buckets.0[seen / 8][seen % 4]) * INPUTS as u16;
        View { flip: (side.index() << 6 | flip) as u16, first_row }
    }

    /// Adds the rows that [`Self::input`] and [`Self::view`] give for all the pieces.
    #[inline(always)]
    pub fn list_features(&self, viewer: Side, buckets: &KingBuckets, set: &mut FeatureSet) {
        let view = self.view(viewer, buckets);
        let [low, middle, high] = self.board.roles;
        let board = Board {
            roles: [flipped(low, view), flipped(middle, view), flipped(high, view)],
            black: flipped(self.board.side(!viewer), view),
        };
        let (attacked, endangered) = (flipped(self.attacked, view), flipped(self.endangered, view));
        for role in Role::ALL {
            for side in Side::BOTH {
                let pieces = board.pieces(side, role);
                let states = [!attacked, attacked & !endangered, endangered];
                for (state, squares) in states.into_iter().enumerate() {
                    let plane = (state * 6 + role.index()) * 2 + side.index();
                    let first = usize::from(view.first_row) / 64 + plane;
                    set.views[viewer.index()].add_bits(first * 64, (pieces & squares).0);
                }
            }
        }
    }

    /// The threat state, role, side and square of the piece on `square`, as White would see them without
    /// a mirror.
    #[inline(always)]
    pub fn input(&self, square: Square) -> u16 {
        let bit = |plane: Bitboard| usize::from(plane.contains(square));
        let [low, middle, high] = self.board.roles;
        let role = bit(low) + 2 * bit(middle) + 4 * bit(high) - 1;
        let state = bit(self.attacked) + bit(self.endangered);
        (((state * 6 + role) * 2 + bit(self.board.black)) * 64 + square.index()) as u16
    }
}

#[inline(always)]
fn flipped(Bitboard(mut squares): Bitboard, view: View) -> Bitboard {
    if view.flip & 7 != 0 {
        squares = squares.reverse_bits().swap_bytes();
    }
    Bitboard(if view.flip & 56 != 0 { squares.swap_bytes() } else { squares })
}
