//! A game with all that the subcommands need of it.

use std::process::ExitCode;

use super::{chances, learn, selfplay, train};
use crate::engine::{Board, GameKind};
use crate::games::Profile;
use crate::learn::Model;
use crate::learn::data::MoveCode;
use crate::search::Searcher;

/// A subcommand that is compiled for each game. It gets the game's start.
type Typed<Arguments> = fn(Arguments, &Board) -> anyhow::Result<ExitCode>;

#[derive(Clone, Copy, Debug)]
pub struct Registration {
    pub game: GameKind,
    pub(super) selfplay: Typed<selfplay::Arguments>,
    pub(super) learner: Option<Learner>,
    /// Puts the game's own searcher through the tests that every one has to pass.
    #[cfg(test)]
    pub examine: fn(),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Learner {
    pub learn: Typed<learn::Arguments>,
    pub train: Typed<train::Arguments>,
    pub chances: Typed<chances::Arguments>,
}

impl Registration {
    pub fn new<S: Searcher<Game: MoveCode>>(profile: &'static Profile<S>) -> Self {
        Self {
            game: GameKind::new(profile),
            selfplay: selfplay::Arguments::run::<S>,
            learner: None,
            #[cfg(test)]
            examine: crate::conformance::examine::<S>,
        }
    }

    pub fn learning<S: Searcher<Game: MoveCode>, M: Model<Game = S::Game>>(
        profile: &'static Profile<S>,
    ) -> Self {
        let learner = Learner {
            learn: learn::Arguments::run::<S, M>,
            train: train::Arguments::run::<M>,
            chances: chances::Arguments::run::<M>,
        };
        Self { learner: Some(learner), ..Self::new(profile) }
    }
}
