//! Plyward plays, learns and explains games for two players. The `plyward` program speaks UCI and is
//! described in the README. This library gives that whole program to a game of your own, and gives
//! the engine and its records to programs of your own.
//!
//! ```
//! use plyward::{Board, Document, Engine, Limits};
//!
//! let pgn = "[White \"Légal\"]\n\n1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 *";
//! let mut game = Document::read(pgn, &Board::new("chess")?).next().unwrap()?;
//! let board = game.board(game.last());
//!
//! let mut engine = Engine::new(&board)?;
//! let found = engine.search(&board, Limits::new().depth(6)).finish()?;
//! assert_eq!(found.lines[0].score.mate(), Some(2));
//!
//! let mut node = game.last();
//! for mv in &found.lines[0].moves {
//!     node = game.play(node, mv)?;
//! }
//! game.add_comment(node, "Found by Plyward");
//! assert!(game.to_string().contains("6. Bxf7+"));
//! # Ok::<(), plyward::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | write a game | [`Game`], [`Notation`] and [`Evaluate`], with [`Side`], [`Outcome`], [`NotationError`], [`Features`], and perhaps [`Picture`] and [`Setting`] |
//! | test it | [`check_game`] |
//! | run all of Plyward with it | [`App`] |
//! | search | [`Board`], [`Engine`], [`Limits`], [`Search`], [`Stop`], [`Progress`], [`Line`], [`Score`] |
//! | read and write records | [`Document`], [`Node`] |
//!
//! `docs/adding-a-game.md` goes from an empty crate to an engine that has learned.

#![warn(missing_docs)]

// A module imports only from those above it.
mod support;

mod game;

mod network;

mod search;

mod tree;

mod games;

mod engine;

mod records;

mod analysis;

mod session;

mod protocol;

mod terminal;

mod board;

mod arena;

mod learn;

mod conformance;

mod cli;

mod app;

mod api;

#[doc(hidden)]
pub mod internals;

pub use api::{
    Board, Document, Engine, Error, Limits, Line, Node, Progress, Score, Search, Stop, check_game,
};
pub use app::{App, run};
pub use game::{Game, Notation, NotationError, Outcome, Picture, Setting, Side};
pub use network::{Evaluate, Features};
