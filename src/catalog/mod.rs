//! The one list of games, which ties each to its searcher.

#[cfg(test)]
mod conformance;
#[cfg(test)]
mod exactness;

use crate::engine::GameKind;
use crate::game::Game;
use crate::games::checkers::Checkers;
use crate::games::chess::ChessSearcher;
use crate::games::othello::OthelloSearcher;
use crate::games::tictactoe::TicTacToe;
use crate::games::tree::TreeGame;
use crate::search::{Negamax, Searcher};

/// The first is the default.
fn list(games: &mut impl Visitor) {
    games.visit::<ChessSearcher>();
    games.visit::<Negamax<TicTacToe>>();
    games.visit::<OthelloSearcher>();
    games.visit::<Negamax<Checkers>>();
    games.visit::<Negamax<TreeGame>>();
}

trait Visitor {
    fn visit<S: Searcher>(&mut self);
}

impl Visitor for Vec<GameKind> {
    fn visit<S: Searcher>(&mut self) {
        self.push(GameKind::of::<S>());
    }
}

pub fn games() -> Vec<GameKind> {
    let mut games = Vec::new();
    list(&mut games);
    games
}

/// Work that is generic over the game, which a closure cannot be.
pub trait GameTask {
    type Output;

    fn run<S: Searcher>(self) -> Self::Output;
}

/// Runs `task` with the types of `game`.
pub fn run_for<T: GameTask>(game: GameKind, task: T) -> T::Output {
    struct Select<T: GameTask> {
        name: &'static str,
        task: Option<T>,
        output: Option<T::Output>,
    }
    impl<T: GameTask> Visitor for Select<T> {
        fn visit<S: Searcher>(&mut self) {
            if let Some(task) = self.task.take_if(|_| S::Game::NAME == self.name) {
                self.output = Some(task.run::<S>());
            }
        }
    }
    let mut select = Select { name: game.name, task: Some(task), output: None };
    list(&mut select);
    select.output.expect("every GameKind comes from the list")
}
