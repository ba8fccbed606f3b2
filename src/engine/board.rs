//! A game in progress, in any game, with positions and moves as text.

use std::any::Any;
use std::fmt;
use std::ops::{Deref, DerefMut};

use super::{AnyHistory, GameKind, Spelling};
use crate::game::{Game, GameHistory, NotationError, Side, bare_move};

pub struct Board {
    game: GameKind,
    history: Box<dyn AnyHistory>,
}

impl Board {
    /// The history has to be one of `game`.
    pub fn new(game: GameKind, history: Box<dyn AnyHistory>) -> Self {
        Self { game, history }
    }

    pub fn game(&self) -> GameKind {
        self.game
    }

    /// A name cannot tell this, since another crate's game may have taken it.
    pub fn is<G: Game>(&self) -> bool {
        (&*self.history as &dyn Any).is::<GameHistory<G>>()
    }

    /// For code that knows the game.
    pub fn history<G: Game>(&self) -> &GameHistory<G> {
        (&*self.history as &dyn Any).downcast_ref().expect("the caller knows the game")
    }

    pub fn name_of_mover(&self) -> &'static str {
        self.game.side_names[self.side_to_move().index()]
    }

    /// The pass, if there is no other move.
    pub fn forced_pass(&self) -> Option<String> {
        self.pass().filter(|pass| self.legal_moves(Spelling::Protocol) == [pass.as_str()])
    }

    /// How many pieces each side has, in a game whose players keep count.
    pub fn piece_counts(&self) -> Option<[usize; 2]> {
        let picture = self.picture(self.plies()).filter(|_| self.game.lore.counts_pieces)?;
        let tokens = picture.cells.iter().filter_map(|cell| cell.token);
        Some(Side::BOTH.map(|side| tokens.clone().filter(|token| token.side == side).count()))
    }

    /// As records write them, in alphabetical order.
    pub fn legal_moves_for_people(&self) -> Vec<String> {
        let mut moves = self.legal_moves(Spelling::Record);
        moves.sort();
        moves
    }

    /// Plays exactly one legal move, and returns it as the protocols spell it.
    pub fn play_move(&mut self, text: &str) -> Result<String, NotationError> {
        self.read_move(text).and_then(|mv| self.play_word(&mv).map(|()| mv))
    }

    /// The game after the words of a move list.
    pub fn after(&self, words: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, NotationError> {
        let mut board = self.clone();
        words.into_iter().try_for_each(|word| board.play_word(word.as_ref()))?;
        Ok(board)
    }

    /// The game after only its first `plies` moves.
    pub fn up_to(&self, plies: usize) -> Self {
        let mut board = self.clone();
        board.truncate(plies);
        board
    }

    /// Another game with the same settings, from a position's text or the start, and a list of moves.
    pub fn at(
        mut self,
        text: Option<&str>,
        moves: &str,
        repairs: &mut Vec<String>,
    ) -> Result<Self, String> {
        self.set_up(text, repairs).map_err(|why| format!("position refused: {why}"))?;
        let moves = moves.split_whitespace().filter(|word| bare_move(word).is_some());
        let (mut result, mut passed_result) = (None, None);
        for (number, word) in (1..).zip(moves) {
            let refusal = |why| format!("position refused at move {number} of the list: {why}");
            let plies = self.plies();
            self.play_word(word).map_err(refusal)?;
            match self.plies() == plies {
                true => result = Some(word),
                false => passed_result = passed_result.or(result),
            }
        }
        repairs
            .extend(passed_result.map(|word| format!("the moves go on after the result {word}")));
        Ok(self)
    }

    /// Changes several settings.
    pub fn configure_all(&mut self, settings: &[(&str, String)]) -> Result<(), NotationError> {
        settings.iter().try_for_each(|(name, value)| self.configure(name, value))
    }

    /// A line from here as records write its moves; empty if it is not legal.
    pub fn respelled(&self, line: &[impl AsRef<str>]) -> Vec<String> {
        self.after(line).map_or(Vec::new(), |it| it.moves_from(self.plies(), Spelling::Record))
    }

    /// A line from here as people write it, with the numbers that they use.
    pub fn written(&self, line: &[String]) -> Vec<String> {
        self.after(line).map_or_else(|_| line.to_vec(), |longer| longer.written_from(self.plies()))
    }

    /// A line from here on one line of text, likewise.
    pub fn line_text(&self, line: &[String]) -> String {
        self.written(line).join(" ")
    }

    /// The move at `ply` with its number, even in a game whose lines go without. Those count plies.
    pub fn numbered(&self, ply: usize, mv: &str) -> String {
        match self.turn(ply) {
            _ if !self.game.numbers_moves => format!("{}. {mv}", ply + 1),
            (number, Side::First) => format!("{number}. {mv}"),
            (number, Side::Second) => format!("{number}... {mv}"),
        }
    }

    /// The moves from the ply `first` on, written likewise.
    pub fn written_from(&self, first: usize) -> Vec<String> {
        let write = |(ply, mv)| match self.turn(ply) {
            (number, Side::First) if self.game.numbers_moves => format!("{number}. {mv}"),
            (number, _) if self.game.numbers_moves && ply == first => format!("{number}... {mv}"),
            _ => mv,
        };
        (first..).zip(self.moves_from(first, Spelling::Record)).map(write).collect()
    }

    /// What would follow UCI's `position`.
    pub fn position_command(&self) -> String {
        let start = self.start_text().map_or("startpos".into(), |text| format!("fen {text}"));
        match self.plies() {
            0 => start,
            _ => format!("{start} moves {}", self.moves_from(0, Spelling::Protocol).join(" ")),
        }
    }
}

impl Clone for Board {
    fn clone(&self) -> Self {
        Self { game: self.game, history: self.history.boxed() }
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.game.name, self.position_command())
    }
}

impl Deref for Board {
    type Target = dyn AnyHistory;

    fn deref(&self) -> &Self::Target {
        &*self.history
    }
}

impl DerefMut for Board {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut *self.history
    }
}
