//! A game as a value, and the list of those that a program plays.

use std::any::Any;
use std::ops::Deref;
use std::{fmt, io};

use super::Board;
use super::game_engine::{EngineFor, GameEngine};
use crate::game::{Game, GameHistory, NotationError};
use crate::games::{Facts, Profile};
use crate::search::{Searcher, Table, ThreadPool, random_opening};
use crate::support::text::{quoted, suggestion};

/// One of the games, for code that does not know which.
#[derive(Clone, Copy)]
pub struct GameKind(&'static dyn AnyProfile);

trait AnyProfile: Any + Sync {
    fn facts(&self) -> &Facts;

    fn start(&'static self) -> Board;

    fn engine(&'static self) -> Box<dyn GameEngine>;

    fn random_opening(&self, from: &Board, seed: u64) -> io::Result<Board>;
}

impl<S: Searcher> AnyProfile for Profile<S> {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&'static self) -> Board {
        Board::new(GameKind(self), Box::new(GameHistory::new(S::Game::start())))
    }

    fn engine(&'static self) -> Box<dyn GameEngine> {
        Box::new(EngineFor::new(self))
    }

    fn random_opening(&self, from: &Board, seed: u64) -> io::Result<Board> {
        let (pool, random) =
            (&mut ThreadPool::<S>::new(Default::default()), &mut fastrand::Rng::with_seed(seed));
        let opening = random_opening(from.history().position(), pool, &mut Table::new(1)?, random);
        Ok(Board::new(from.game(), Box::new(opening)))
    }
}

impl GameKind {
    pub fn new<S: Searcher>(profile: &'static Profile<S>) -> Self {
        Self(profile)
    }

    /// For code that knows the searcher.
    pub fn profile<S: Searcher>(self) -> &'static Profile<S> {
        (self.0 as &dyn Any).downcast_ref().expect("the caller knows the searcher")
    }

    /// With every setting at its default.
    pub fn start(self) -> Board {
        self.0.start()
    }

    pub(super) fn engine(self) -> Box<dyn GameEngine> {
        self.0.engine()
    }

    pub fn is_called(self, name: &str) -> bool {
        self.aliases.iter().chain([&self.name]).any(|known| known.eq_ignore_ascii_case(name))
    }
}

impl Board {
    /// Varied, balanced moves from this position. The seed alone decides which.
    pub fn random_opening(&self, seed: u64) -> io::Result<Self> {
        self.game().0.random_opening(self, seed)
    }
}

impl Deref for GameKind {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        self.0.facts()
    }
}

impl PartialEq for GameKind {
    fn eq(&self, other: &Self) -> bool {
        (self.0 as &dyn Any).type_id() == (other.0 as &dyn Any).type_id()
    }
}

impl fmt::Debug for GameKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)
    }
}

/// Each game's start, under the settings that the user has chosen.
#[derive(Clone, Debug)]
pub struct Games(Vec<Board>);

impl Games {
    pub fn new(games: impl IntoIterator<Item = GameKind>) -> Self {
        Self(games.into_iter().map(GameKind::start).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = GameKind> {
        self.0.iter().map(Board::game)
    }

    /// Their starts, in the order in which a file is tried while `game` is played.
    pub fn likeliest(&self, game: GameKind) -> Vec<Board> {
        std::iter::once(self.start(game)).chain(self.0.iter().cloned()).collect()
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.iter().map(|game| game.name).collect()
    }

    /// The game of this name or alias, in any letter case.
    pub fn find(&self, name: &str) -> Result<GameKind, String> {
        self.iter().find(|game| game.is_called(name)).ok_or_else(|| {
            let (shown, hint) = (quoted(name), suggestion(name, self.names()));
            format!("{shown} is not one of the games ({}){hint}", self.names().join(", "))
        })
    }

    pub fn start(&self, game: GameKind) -> Board {
        self.0.iter().find(|start| start.game() == game).map_or_else(|| game.start(), Board::clone)
    }

    /// Changes a setting in each game that has it, and on `board`.
    pub fn configure(
        &mut self,
        name: &str,
        value: &str,
        board: &mut Board,
    ) -> Result<(), NotationError> {
        let has_it = |board: &&mut Board| board.settings().iter().any(|setting| setting.0 == name);
        let mut boards = std::iter::once(board).chain(&mut self.0).filter(has_it);
        boards.try_for_each(|board| board.configure(name, value))
    }
}
