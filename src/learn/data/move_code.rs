//! How a file of games stores a move.

use crate::game::Notation;
use crate::network::Evaluate;

/// Files hold these codes, so a game's never change.
pub trait MoveCode: Notation {
    fn move_code(&self, mv: Self::Move) -> u16;

    /// `None` unless the code is that of a legal move.
    fn move_from_code(&self, code: u16) -> Option<Self::Move>;
}

/// A move's place in alphabetical order, which outlasts a change in how the moves are generated.
impl<G: Evaluate + Notation> MoveCode for G {
    fn move_code(&self, mv: G::Move) -> u16 {
        alphabetical_moves(self).iter().take_while(|&&other| other != mv).count() as u16
    }

    fn move_from_code(&self, code: u16) -> Option<G::Move> {
        alphabetical_moves(self).get(usize::from(code)).copied()
    }
}

fn alphabetical_moves<G: Notation>(position: &G) -> G::Moves {
    let mut moves = position.legal_moves();
    position.sort_alphabetically(&mut moves);
    moves
}
