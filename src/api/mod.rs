//! The library's face: thin wrappers, so that what lies behind them is free to change.

mod board;
mod document;
mod engine;
mod progress;

pub use board::Board;
pub use document::{Document, Node};
pub use engine::{Engine, Limits, Search, Stop};
pub use progress::{Line, Progress, Score};

use crate::game::{Notation, NotationError};
use crate::network::Evaluate;
use crate::support::text::quoted;

/// Why something could not be done. It prints as one line that names the cause and the place.
///
/// ```
/// use plyward::{Board, Document, Error};
///
/// let error = Document::read("1. e4 e5\n2. Ke3", &Board::new("chess")?).next().unwrap().unwrap_err();
/// assert!(matches!(error, Error::Record { line: 2, .. }));
/// assert_eq!(error.to_string(), "line 2: 'Ke3' is not a legal move for White");
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No game that is built in has this name.
    #[error("{problem}")]
    #[non_exhaustive]
    UnknownGame {
        /// As it was given.
        name: String,
        /// The refusal, with the names that there are.
        problem: String,
    },
    /// A position, a move or a setting was refused.
    #[error(transparent)]
    Notation(#[from] NotationError),
    /// An option or its value was refused.
    #[error("{problem}")]
    #[non_exhaustive]
    Option {
        /// As it was given.
        name: String,
        /// Why it was refused.
        problem: String,
    },
    /// A tag or its value was refused.
    #[error("the tag {} {problem}", quoted(name))]
    #[non_exhaustive]
    Tag {
        /// As it was given.
        name: String,
        /// Why it was refused.
        problem: String,
    },
    /// A game of a file cannot be read. The ones after it still may.
    #[error("line {line}: {problem}")]
    #[non_exhaustive]
    Record {
        /// Counted from 1.
        line: usize,
        /// What is wrong there.
        problem: String,
    },
    /// There is nothing to search, since no move is legal.
    #[error("there is no legal move")]
    NoMove,
    /// A search panicked with this message, in Plyward or in the game's own code.
    #[error("the search failed, which is a bug: {0}")]
    Search(String),
    /// A game does not keep a promise of its traits.
    #[error("{problem}, at: position {position}")]
    #[non_exhaustive]
    Conformance {
        /// Which promise, and how it is broken.
        problem: String,
        /// Where it shows, as UCI's `position` takes it.
        position: String,
    },
    /// The system gave no memory or no thread.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Puts a game through the tests that Plyward's own games pass, on seeded random games: its moves,
/// its keys, its texts, damaged texts, its settings, its features, and searches of it. It takes a
/// second or so, and returns the first promise that it finds broken.
///
/// ```
/// # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/api/nim.txt"));
/// # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/api/nim_notation.txt"));
/// # impl plyward::Evaluate for Nim {}
/// # fn main() -> Result<(), plyward::Error> {
/// plyward::check_game::<Nim>()
/// # }
/// ```
pub fn check_game<G: Evaluate + Notation>() -> Result<(), Error> {
    crate::conformance::check_own_game::<G>()
        .map_err(|breach| Error::Conformance { problem: breach.problem, position: breach.position })
}
