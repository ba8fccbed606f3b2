//! The one list of games, which ties each to its searcher and to what it learns.

#[cfg(test)]
mod conformance;
#[cfg(test)]
mod exactness;

use std::process::ExitCode;

use crate::engine::GameKind;
use crate::game::Game;
use crate::games::checkers::Checkers;
use crate::games::chess::ChessSearcher;
use crate::games::othello::OthelloSearcher;
use crate::games::tictactoe::TicTacToe;
use crate::games::tree::TreeGame;
use crate::learn::Model;
use crate::learn::chess::ChessModel;
use crate::learn::othello::OthelloModel;
use crate::learn::sparse::{Listed, SparseModel};
use crate::search::{Negamax, Searcher};

/// The first is the default.
fn list(games: &mut impl Visitor) {
    games.visit_learner::<ChessSearcher, ChessModel>();
    games.visit::<Negamax<TicTacToe>>();
    games.visit_learner::<OthelloSearcher, OthelloModel>();
    games.visit_learner::<Negamax<Checkers>, SparseModel<Listed<Checkers>>>();
    games.visit::<Negamax<TreeGame>>();
}

trait Visitor {
    fn visit<S: Searcher>(&mut self);

    fn visit_learner<S: Searcher, M: Model<Game = S::Game>>(&mut self) {
        self.visit::<S>();
    }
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

/// As [`GameTask`], for a game that learns.
pub trait LearningTask {
    fn run<S: Searcher, M: Model<Game = S::Game>>(self) -> anyhow::Result<ExitCode>;
}

pub fn learn_for<T: LearningTask>(game: GameKind, task: T) -> anyhow::Result<ExitCode> {
    struct Select<T> {
        name: &'static str,
        task: Option<T>,
        output: Option<anyhow::Result<ExitCode>>,
        learners: Vec<&'static str>,
    }
    impl<T: LearningTask> Visitor for Select<T> {
        fn visit<S: Searcher>(&mut self) {}

        fn visit_learner<S: Searcher, M: Model<Game = S::Game>>(&mut self) {
            self.learners.push(S::Game::NAME);
            if let Some(task) = self.task.take_if(|_| S::Game::NAME == self.name) {
                self.output = Some(task.run::<S, M>());
            }
        }
    }
    let mut select = Select { name: game.name, task: Some(task), output: None, learners: vec![] };
    list(&mut select);
    let (name, learners) = (game.name, select.learners.join(", "));
    select
        .output
        .unwrap_or_else(|| anyhow::bail!("{name} has no evaluation to train; {learners} have"))
}
