//! A person's game in progress, alone or against the engine. It prints nothing and waits for nothing.

mod navigation;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use navigation::Place;

use crate::analysis::review::{Review, ReviewedMove};
use crate::engine::{Board, Options, Order, Spelling};
use crate::game::{NotationError, Side};
use crate::records::{Cursor, Document, Ending, Scoresheet};
use crate::search::Limits;

const THINKING_TIME: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Session {
    /// The person's side, in a game against the engine.
    pub person: Option<Side>,
    /// The opponent's level, which overrides the options.
    pub elo: Option<u32>,
    /// Whether the board is shown from the other side than usual.
    pub is_flipped: bool,
    document: Document,
    cursor: Cursor,
    /// Of the main line, or of its beginning.
    review: Option<Review>,
    /// Whether the cursor got where it is by a move, which the engine answers even inside a line.
    has_just_moved: bool,
    /// Whether the game came from a record, which has its own tags.
    is_from_file: bool,
}

/// A move that the person has no say in.
pub enum Due {
    /// The person's only move is this pass.
    Pass(String),
    /// The engine is to play what this search finds.
    Search(Order),
}

impl Session {
    pub fn new(board: &Board) -> Self {
        let document = Document::new(board);
        Self {
            person: None,
            elo: None,
            is_flipped: false,
            review: None,
            has_just_moved: false,
            cursor: Cursor::at_end(&document),
            document,
            is_from_file: false,
        }
    }

    pub fn board(&self) -> &Board {
        self.cursor.board()
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn cursor(&self) -> &Cursor {
        &self.cursor
    }

    /// The side at the bottom of the board.
    pub fn viewer(&self, usual: Side) -> Side {
        let side = self.person.unwrap_or(usual);
        if self.is_flipped { !side } else { side }
    }

    /// The whole game, wherever the cursor is.
    pub fn main_line(&self) -> Board {
        self.document.board_at(self.document.last())
    }

    pub fn review(&self) -> Option<&Review> {
        self.review.as_ref()
    }

    /// It is dropped unless the main line still begins with its moves.
    pub fn keep_review(&mut self, review: Option<Review>) {
        let is_current = |review: &Review| {
            let mut nodes = self.document.main_line().skip(1);
            review
                .moves
                .iter()
                .all(|it| nodes.next().is_some_and(|node| self.document[node].mv == it.mv))
        };
        self.review = review.filter(is_current);
    }

    /// What the review says of the move that was made last.
    pub fn reviewed_move(&self) -> Option<&ReviewedMove> {
        self.review()?
            .moves
            .get(self.board().plies().checked_sub(1)?)
            .filter(|_| self.fork().is_none())
    }

    /// Starts to play against the engine from here.
    pub fn take_side(&mut self, side: Side) {
        (self.person, self.has_just_moved, self.is_flipped) = (Some(side), true, false);
    }

    /// Takes the game of `board` in place of this one. The players stay.
    pub fn begin(&mut self, board: &Board) {
        *self = Self { person: self.person, elo: self.elo, ..Self::new(board) };
    }

    /// Takes a game from a record, at its end, with the person moving for both sides.
    pub fn open(&mut self, document: Document) {
        let (cursor, blank) = (Cursor::at_end(&document), Self::new(document.start()));
        *self = Self { elo: self.elo, is_from_file: true, cursor, document, ..blank };
    }

    /// Takes `board`, which is the present one after a change of options. Returns whether it is
    /// still the same game.
    pub fn follow(&mut self, board: &Board) -> bool {
        let Some(document) = self.document.with_settings_of(board) else {
            self.begin(board);
            return false;
        };
        let node = self.cursor.node();
        (self.cursor, self.document) = (Cursor::new(&document), document);
        self.cursor.go_to(&self.document, node);
        true
    }

    /// Plays the words of a move list: all of them, or none.
    pub fn play(&mut self, words: &[&str]) -> Result<(), NotationError> {
        self.board().after(words)?;
        self.has_just_moved = true;
        self.edit(|document, cursor| words.iter().try_for_each(|word| cursor.play(document, word)))
    }

    /// Takes back a move, and against the engine all since the person's last choice. Returns whether
    /// there was one. Moves that anything else hangs on are only stepped back over.
    pub fn undo(&mut self) -> bool {
        let mut earlier = self.cursor.clone();
        let mut is_loose = self.document[earlier.node()].children.is_empty();
        while let node @ 1.. = earlier.node() {
            let parent = self.document[node].parent;
            earlier.go_to(&self.document, parent);
            let siblings = &self.document[parent].children;
            let board = earlier.board();
            let is_choice = |side| board.side_to_move() == side && board.forced_pass().is_none();
            if self.person.is_none_or(is_choice) {
                if is_loose && (siblings.len() == 1 || siblings[0] != node) {
                    self.edit(|document, _| document.remove(node));
                }
                (self.cursor, self.has_just_moved) = (earlier, false);
                return true;
            }
            is_loose &= siblings.len() == 1;
        }
        false
    }

    fn edit<T>(&mut self, change: impl FnOnce(&mut Document, &mut Cursor) -> T) -> T {
        let last = self.document.last();
        let result = change(&mut self.document, &mut self.cursor);
        if self.document.last() != last {
            self.document.forget_ending();
            let review = self.review.take();
            self.keep_review(review);
        }
        result
    }

    /// How the opponent plays, given the engine's `options`.
    pub fn opponents_options(&self, mut options: Options) -> Options {
        options.lines = 1;
        if let Some(elo) = self.elo {
            (options.limits_strength, options.elo) = (true, elo);
        }
        options
    }

    pub fn due(&self, options: Options) -> Option<Due> {
        let (person, board) = (self.person?, self.board());
        let is_browsing =
            !self.has_just_moved && !self.document[self.cursor.node()].children.is_empty();
        if is_browsing || board.outcome().is_some() {
            return None;
        } else if board.side_to_move() == person {
            return board.forced_pass().map(Due::Pass);
        }
        let depth = (board.legal_moves(Spelling::Protocol).len() == 1).then_some(1);
        let limits = Limits { depth, move_time: Some(THINKING_TIME), ..Limits::default() };
        Some(Due::Search(Order::new(limits, self.opponents_options(options))))
    }

    /// The game as it is to be saved, with its review.
    pub fn record(&self, engine_name: &str) -> Document {
        let mut document = self.document.clone();
        let end = document.board_at(document.last());
        let ending = end.outcome().map(|outcome| Ending::new(outcome, &end.game()));
        if !self.is_from_file {
            let name = |side: Side| if self.person == Some(!side) { engine_name } else { "?" };
            let (date, players) = (jiff::Timestamp::now(), Side::BOTH.map(name));
            Scoresheet { event: "Casual game", round: "-", date, players, time_controls: ["-"; 2] }
                .fill_in(&mut document);
        }
        if !self.is_from_file || ending.is_some() && document.tag("Result").is_none() {
            document.conclude(ending.as_ref());
        }
        self.review.iter().for_each(|review| review.annotate(&mut document, engine_name, true));
        document
    }
}
