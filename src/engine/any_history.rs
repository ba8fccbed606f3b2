//! A game's history behind a trait that names none of its types.

use std::any::Any;

use crate::game::setting::{self, Domain};
use crate::game::{GameHistory, Notation, NotationError, Outcome, Picture, Side};

#[derive(Clone, Copy, Debug)]
pub enum Spelling {
    /// As the protocols write moves.
    Protocol,
    /// As people and their records do.
    Record,
}

impl Spelling {
    fn of<G: Notation>(self, position: &G, mv: G::Move) -> String {
        match self {
            Self::Protocol => position.move_text(mv),
            Self::Record => position.record_move_text(mv),
        }
    }
}

pub trait AnyHistory: Any + Send + Sync {
    fn boxed(&self) -> Box<dyn AnyHistory>;

    /// Starts again, with the same settings, from a position's text or from the game's start. What
    /// had to be mended goes to `repairs`. A refusal changes nothing.
    fn set_up(
        &mut self,
        text: Option<&str>,
        repairs: &mut Vec<String>,
    ) -> Result<(), NotationError>;

    /// The name, the possible values and the present value of each of the game's settings.
    fn settings(&self) -> Vec<(&'static str, Domain, String)>;

    /// The names and values of those that are not at their defaults.
    fn changed_settings(&self) -> Vec<(&'static str, String)>;

    /// Changes a setting. The moves stay, unless it changes the first position.
    fn configure(&mut self, name: &str, value: &str) -> Result<(), NotationError>;

    /// Plays one word of a move list, with the liberties that the game's notation allows.
    fn play_word(&mut self, word: &str) -> Result<(), NotationError>;

    /// Reads exactly one legal move, and spells it as the protocols do.
    fn read_move(&self, text: &str) -> Result<String, NotationError>;

    /// The legal moves that an ambiguous text may mean, as records write them.
    fn meanings(&self, text: &str) -> Vec<String>;

    /// Takes back all but the first `plies` moves.
    fn truncate(&mut self, plies: usize);

    /// Starts from the position after the last null move, since other programs may know none.
    fn drop_null_moves(&mut self);

    /// Starts from the present position with the other side to move. Returns whether the game and the
    /// position allow that.
    fn hand_over(&mut self) -> bool;

    fn plies(&self) -> usize;

    /// The moves that were played from the ply `first` on, counted from 0.
    fn moves_from(&self, first: usize, spelling: Spelling) -> Vec<String>;

    /// The number of the move at `ply`, counted from 0, and who makes it.
    fn turn(&self, ply: usize) -> (usize, Side);

    /// The first position, unless it is the game's usual start under these settings.
    fn start_text(&self) -> Option<String>;

    /// Equal for positions that count as repetitions of each other.
    fn key(&self) -> u64;

    fn side_to_move(&self) -> Side;

    fn legal_moves(&self, spelling: Spelling) -> Vec<String>;

    /// The move that passes the turn, in a game that has one. It need not be legal now.
    fn pass(&self) -> Option<String>;

    fn outcome(&self) -> Option<Outcome>;

    /// What keeps this position from being solved, in a game that can be.
    fn why_unsolvable(&self) -> Option<String>;

    fn position_text(&self) -> String;

    /// The [`Notation::book_text`] of the position after this many plies.
    fn book_text(&self, plies: usize) -> String;

    fn has_means_to_win(&self, side: Side) -> bool;

    fn reversible_plies(&self) -> usize;

    fn diagram(&self) -> String;

    /// That of the position after this many plies.
    fn picture(&self, plies: usize) -> Option<Picture>;
}

impl<G: Notation> AnyHistory for GameHistory<G> {
    fn boxed(&self) -> Box<dyn AnyHistory> {
        Box::new(self.clone())
    }

    fn set_up(
        &mut self,
        text: Option<&str>,
        repairs: &mut Vec<String>,
    ) -> Result<(), NotationError> {
        setting::set_up_like(self.start(), text, repairs).map(|start| *self = Self::new(start))
    }

    fn settings(&self) -> Vec<(&'static str, Domain, String)> {
        G::SETTINGS.iter().map(|it| (it.name(), it.domain(), it.get(self.start()))).collect()
    }

    fn changed_settings(&self) -> Vec<(&'static str, String)> {
        setting::changed(self.start())
    }

    fn configure(&mut self, name: &str, value: &str) -> Result<(), NotationError> {
        let mut changed = Self::new(setting::apply(self.start(), name, value)?);
        if changed.start().position_text() == self.start().position_text() {
            for mv in self.moves_from(0, Spelling::Protocol) {
                changed.play_word(&mv)?;
            }
        }
        *self = changed;
        Ok(())
    }

    fn play_word(&mut self, word: &str) -> Result<(), NotationError> {
        GameHistory::play_word(self, word)
    }

    fn read_move(&self, text: &str) -> Result<String, NotationError> {
        self.parse_move(text).map(|mv| self.position().move_text(mv))
    }

    fn meanings(&self, text: &str) -> Vec<String> {
        let position = self.position();
        position.meanings(text).into_iter().map(|mv| position.record_move_text(mv)).collect()
    }

    fn truncate(&mut self, plies: usize) {
        GameHistory::truncate(self, plies);
    }

    fn drop_null_moves(&mut self) {
        let first = self.first_regular_ply();
        let whole = std::mem::replace(self, Self::new(self.positions()[first].clone()));
        whole.moves()[first..].iter().for_each(|&mv| self.play(mv));
    }

    fn hand_over(&mut self) -> bool {
        let other = self.position().handed_over().filter(|_| self.position().count_moves() > 0);
        other.map(|position| *self = Self::new(position)).is_some()
    }

    fn plies(&self) -> usize {
        self.moves().len()
    }

    fn moves_from(&self, first: usize, spelling: Spelling) -> Vec<String> {
        let played = self.positions().iter().zip(self.moves()).skip(first);
        played.map(|(position, &mv)| spelling.of(position, mv)).collect()
    }

    fn turn(&self, ply: usize) -> (usize, Side) {
        let half_moves = ply + self.start().side_to_move().index();
        (self.start().move_number() as usize + half_moves / 2, Side::BOTH[half_moves % 2])
    }

    fn start_text(&self) -> Option<String> {
        let usual = setting::set_up_like(self.start(), None, &mut Vec::new());
        let text = self.start().position_text();
        (!usual.is_ok_and(|usual| usual.position_text() == text)).then_some(text)
    }

    fn key(&self) -> u64 {
        self.position().key()
    }

    fn side_to_move(&self) -> Side {
        self.position().side_to_move()
    }

    fn legal_moves(&self, spelling: Spelling) -> Vec<String> {
        let moves = GameHistory::legal_moves(self).into_iter();
        moves.map(|mv| spelling.of(self.position(), mv)).collect()
    }

    fn pass(&self) -> Option<String> {
        G::PASS.map(|pass| self.position().move_text(pass))
    }

    fn outcome(&self) -> Option<Outcome> {
        GameHistory::outcome(self)
    }

    fn why_unsolvable(&self) -> Option<String> {
        self.position().why_unsolvable()
    }

    fn position_text(&self) -> String {
        self.position().position_text()
    }

    fn book_text(&self, plies: usize) -> String {
        self.positions()[plies].book_text()
    }

    fn has_means_to_win(&self, side: Side) -> bool {
        self.position().has_means_to_win(side)
    }

    fn reversible_plies(&self) -> usize {
        self.position().reversible_plies()
    }

    fn diagram(&self) -> String {
        self.position().diagram()
    }

    fn picture(&self, plies: usize) -> Option<Picture> {
        self.positions().get(plies)?.picture()
    }
}
