//! Which pieces are on the board, which is what a table is named after.

use super::MOST_PIECES;
use crate::game::Side;
use crate::games::chess::rules::{Piece, Position, Role};

/// Counts by side and role.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Material([[u8; 6]; 2]);

impl Material {
    pub fn on_board(position: &Position) -> Self {
        Self(Side::BOTH.map(|side| Role::ALL.map(|role| position.pieces(side, role).len() as u8)))
    }

    pub fn of_pieces(pieces: &[Piece]) -> Self {
        let mut material = Self::default();
        pieces.iter().for_each(|piece| material.0[piece.side.index()][piece.role.index()] += 1);
        material
    }

    /// Reads `KRPvKR`, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        let (white, black) = name.split_once(['v', 'V'])?;
        let mut pieces = Vec::new();
        for (side, letters) in Side::BOTH.into_iter().zip([white, black]) {
            for letter in letters.chars() {
                pieces.push(Piece { side, role: Role::from_letter(letter)? });
            }
        }
        let material =
            (3..=MOST_PIECES).contains(&pieces.len()).then(|| Self::of_pieces(&pieces))?;
        (material.counts(Role::King) == [1, 1]).then_some(material)
    }

    /// The same with the colours exchanged.
    fn swapped(self) -> Self {
        Self([self.0[1], self.0[0]])
    }

    /// Equal for a material and its swapped twin, which share a table.
    pub fn either_way(self) -> Self {
        Self(self.0.max(self.swapped().0))
    }

    pub fn is_symmetric(self) -> bool {
        self == self.swapped()
    }

    pub fn pieces(self) -> usize {
        self.0.as_flattened().iter().copied().map(usize::from).sum()
    }

    /// White's and Black's.
    pub fn counts(self, role: Role) -> [u8; 2] {
        self.0.map(|counts| counts[role.index()])
    }

    /// Whether a piece other than the kings has no twin of its colour.
    pub fn has_single_piece(self) -> bool {
        Role::ALL.into_iter().any(|role| role != Role::King && self.counts(role).contains(&1))
    }
}
