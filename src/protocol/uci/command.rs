//! What a line of input means.

use super::Dialect;
use super::go::Go;
use crate::engine::Board;
use crate::game::Side;

/// A line's command, and what was wrong with the line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parsed {
    pub command: Option<Command>,
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Something was refused.
    Error(String),
    /// Something was repaired.
    Warning(String),
}

impl Fault {
    /// What there is to say about a change.
    pub fn list(warnings: Vec<String>, done: Result<(), String>) -> impl Iterator<Item = Self> {
        warnings.into_iter().map(Self::Warning).chain(done.err().map(Self::Error))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Stop,
    PonderHit,
    Quit,
    IsReady,
    Go(Box<Go>),
    Perft(u32),
    Change(Change),
    Question(Question),
}

/// Alters what the next search sees, so it cannot be done during one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    /// With no text, the game's start.
    Position {
        text: Option<String>,
        moves: String,
    },
    /// A `position` line that could not be read.
    RefusedPosition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Handshake(Dialect),
    Help,
    Diagram,
    LegalMoves,
    Evaluation,
    Query(Query),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    FirstPlayersTurn,
    GameOver,
    Result,
}

impl Query {
    pub fn response(self, board: &Board) -> &'static str {
        let truth = |holds| if holds { "true" } else { "false" };
        match self {
            Self::FirstPlayersTurn => truth(board.side_to_move() == Side::First),
            Self::GameOver => truth(board.outcome().is_some()),
            Self::Result => match board.outcome().map(|outcome| outcome.winner) {
                None => "none",
                Some(None) => "draw",
                Some(Some(Side::First)) => "p1win",
                Some(Some(Side::Second)) => "p2win",
            },
        }
    }
}
