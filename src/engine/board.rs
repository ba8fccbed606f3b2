//! A game in progress, with positions and moves as text.

use crate::game::{GameHistory, Notation, NotationError, Outcome, Picture, Side, Variant};

#[derive(Clone, Copy, Debug)]
pub enum Spelling {
    /// As the protocols write moves in this variant, or else in that of the game's first position.
    Protocol(Option<Variant>),
    /// As game records write them.
    Record,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transcript {
    /// The first position, unless it is the game's usual start.
    pub start: Option<String>,
    pub variant: Variant,
    pub first_to_move: Side,
    pub first_move_number: u32,
    pub moves: Vec<String>,
}

impl Transcript {
    /// Makes `board` this game.
    pub fn replay(&self, board: &mut dyn Board) -> Result<(), NotationError> {
        board.set_up(self.start.as_deref())?;
        self.moves.iter().try_for_each(|mv| board.play_word(mv))
    }

    /// The number of the move at `ply`, counted from 0, and who makes it.
    pub fn turn(&self, ply: usize) -> (usize, Side) {
        let half_moves = ply + self.first_to_move.index();
        (self.first_move_number as usize + half_moves / 2, Side::BOTH[half_moves % 2])
    }
}

pub trait Board: Send {
    /// Starts again from a position text, or from the game's start. Returns the repairs made.
    fn set_up(&mut self, position: Option<&str>) -> Result<Vec<String>, NotationError>;

    /// Plays one word of a move list, with the liberties that the game's notation allows.
    fn play_word(&mut self, word: &str) -> Result<(), NotationError>;

    /// Plays exactly one legal move, and returns it as the protocols spell it.
    fn play_move(&mut self, text: &str, variant: Variant) -> Result<String, NotationError>;

    /// The game so far.
    fn transcript(&self, spelling: Spelling) -> Transcript;

    /// Equal for positions that count as repetitions of each other.
    fn key(&self) -> u64;

    fn side_to_move(&self) -> Side;

    fn legal_moves(&self, variant: Variant) -> Vec<String>;

    /// As game records write them, in alphabetical order.
    fn legal_moves_for_people(&self) -> Vec<String>;

    fn outcome(&self) -> Option<Outcome>;

    fn position_text(&self) -> String;

    fn diagram(&self) -> String;

    fn picture(&self) -> Option<Picture>;
}

impl<G: Notation> Board for GameHistory<G> {
    fn set_up(&mut self, position: Option<&str>) -> Result<Vec<String>, NotationError> {
        let mut warnings = Vec::new();
        *self = GameHistory::new(match position {
            Some(text) => G::parse_position(text, &mut warnings)?,
            None => G::start(),
        });
        Ok(warnings)
    }

    fn play_word(&mut self, word: &str) -> Result<(), NotationError> {
        GameHistory::play_word(self, word)
    }

    fn play_move(&mut self, text: &str, variant: Variant) -> Result<String, NotationError> {
        let mv = self.position().parse_move(text)?;
        self.check_room(1)?;
        let spelled = self.position().move_text(mv, variant);
        self.play(mv);
        Ok(spelled)
    }

    fn transcript(&self, spelling: Spelling) -> Transcript {
        let (start, variant) = (self.start(), self.start().variant());
        let mut position = start.clone();
        let moves = self.moves().iter().map(|&mv| {
            let text = match spelling {
                Spelling::Protocol(asked) => position.move_text(mv, asked.unwrap_or(variant)),
                Spelling::Record => position.record_move_text(mv),
            };
            position = position.play(mv);
            text
        });
        Transcript {
            start: Some(start.position_text()).filter(|text| *text != G::start().position_text()),
            variant,
            first_to_move: start.side_to_move(),
            first_move_number: start.move_number(),
            moves: moves.collect(),
        }
    }

    fn key(&self) -> u64 {
        self.position().key()
    }

    fn side_to_move(&self) -> Side {
        self.position().side_to_move()
    }

    fn legal_moves(&self, variant: Variant) -> Vec<String> {
        let position = self.position();
        position.legal_moves().iter().map(|&mv| position.move_text(mv, variant)).collect()
    }

    fn legal_moves_for_people(&self) -> Vec<String> {
        let position = self.position();
        let mut moves: Vec<_> =
            position.legal_moves().iter().map(|&mv| position.record_move_text(mv)).collect();
        moves.sort();
        moves
    }

    fn outcome(&self) -> Option<Outcome> {
        GameHistory::outcome(self)
    }

    fn position_text(&self) -> String {
        self.position().position_text()
    }

    fn diagram(&self) -> String {
        self.position().diagram()
    }

    fn picture(&self) -> Option<Picture> {
        self.position().picture()
    }
}
