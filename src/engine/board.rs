//! A game in progress, with positions and moves as text.

use crate::game::{Notation, NotationError, Outcome, Record, Side, Variant};

pub trait Board: Send {
    /// Starts again from a position text, or from the game's start. Returns the repairs made.
    fn set_up(&mut self, position: Option<&str>) -> Result<Vec<String>, NotationError>;

    /// Plays one word of a move list, with the liberties that the game's notation allows.
    fn play_word(&mut self, word: &str) -> Result<(), NotationError>;

    fn side_to_move(&self) -> Side;

    fn legal_moves(&self, variant: Variant) -> Vec<String>;

    fn outcome(&self) -> Option<Outcome>;

    fn position_text(&self) -> String;

    fn diagram(&self) -> String;
}

impl<G: Notation> Board for Record<G> {
    fn set_up(&mut self, position: Option<&str>) -> Result<Vec<String>, NotationError> {
        let mut warnings = Vec::new();
        *self = Record::new(match position {
            Some(text) => G::parse_position(text, &mut warnings)?,
            None => G::start(),
        });
        Ok(warnings)
    }

    fn play_word(&mut self, word: &str) -> Result<(), NotationError> {
        Record::play_word(self, word)
    }

    fn side_to_move(&self) -> Side {
        self.position().side_to_move()
    }

    fn legal_moves(&self, variant: Variant) -> Vec<String> {
        let position = self.position();
        position.legal_moves().iter().map(|&mv| position.move_text(mv, variant)).collect()
    }

    fn outcome(&self) -> Option<Outcome> {
        Record::outcome(self)
    }

    fn position_text(&self) -> String {
        self.position().position_text()
    }

    fn diagram(&self) -> String {
        self.position().diagram()
    }
}
