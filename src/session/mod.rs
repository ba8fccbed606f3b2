//! A person's game in progress, alone or against the engine. It prints nothing and waits for nothing.

mod clock;
mod collection;
mod contest;
mod gesture;
mod navigation;
#[cfg(test)]
mod tests;

pub use clock::{Clocks, TimeControl};
pub use collection::{Collection, Listing};
pub use contest::{Due, Start};
pub use gesture::{Gesture, cells_of_move, gestures};
pub use navigation::Place;

use crate::analysis::review::{Review, ReviewedMove};
use crate::engine::Board;
use crate::game::{NotationError, Picture, Score, Side};
use crate::records::{Cursor, Document, Ending, NodeId, Scoresheet};

#[derive(Clone)]
pub struct Session {
    /// The person's side, in a game against the engine.
    pub person: Option<Side>,
    /// The opponent's level, which overrides the options.
    pub elo: Option<u32>,
    /// For the next game against the engine.
    pub time_control: Option<TimeControl>,
    clocks: Option<Clocks>,
    /// What the engine thought of its last move.
    opponents_score: Option<Score>,
    /// A resignation, an agreement or a flag, and where it came.
    early_ending: Option<(NodeId, Ending)>,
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

impl Session {
    pub fn new(board: &Board) -> Self {
        let document = Document::new(board);
        Self {
            person: None,
            elo: None,
            time_control: None,
            clocks: None,
            opponents_score: None,
            early_ending: None,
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

    /// Whether the picture is drawn upside down. A board that has no near side turns only by `flip`.
    pub fn is_turned(&self, picture: &Picture) -> bool {
        self.is_flipped != picture.nearest.zip(self.person).is_some_and(|(near, own)| near != own)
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

    /// Takes the game of `board` in place of this one. The players stay.
    pub fn begin(&mut self, board: &Board) {
        let Self { person, elo, time_control, .. } = *self;
        *self = Self { elo, time_control, ..Self::new(board) };
        person.into_iter().for_each(|side| self.take_side(side));
    }

    /// Takes a game from a record, at its end, with the person moving for both sides.
    pub fn open(&mut self, document: Document) {
        self.leave_side();
        self.begin(document.start());
        (self.cursor, self.document, self.is_from_file) =
            (Cursor::at_end(&document), document, true);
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
        self.check_flag();
        if let Some((_, ending)) =
            self.early_ending.as_ref().filter(|it| it.0 == self.cursor.node())
        {
            return Err(format!("the game is over: {}", ending.description).into());
        }
        self.has_just_moved = true;
        self.edit(|document, cursor| {
            words.iter().try_for_each(|word| cursor.play(document, word))
        })?;
        if self.person.is_some() {
            self.go_on_here();
        }
        self.clocks.iter_mut().for_each(Clocks::add_increment);
        self.switch_clocks();
        Ok(())
    }

    /// Takes back a move, and against the engine all since the person's last choice. Returns whether
    /// there was one. Moves that anything else hangs on are only stepped back over. A game that was
    /// given up goes on instead.
    pub fn undo(&mut self) -> bool {
        if self.early_ending.take_if(|(node, _)| *node == self.cursor.node()).is_some() {
            self.clocks
                .take_if(|clocks| Side::BOTH.iter().any(|&side| clocks.remaining(side).is_zero()));
            self.switch_clocks();
            return true;
        }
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
                self.switch_clocks();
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

    /// The game as it is to be saved, with its review.
    pub fn record(&self, engine_name: &str) -> Document {
        let (mut document, mut at_end) = (self.document.clone(), self.clone());
        at_end.go_to(Place::End);
        let ending = at_end.ending();
        if !self.is_from_file {
            let level = self.elo.map(|elo| format!(" {elo}")).unwrap_or_default();
            let name = |side: Side| match self.person == Some(!side) {
                true => format!("{engine_name}{level}"),
                false => "?".into(),
            };
            let (names, control) =
                (Side::BOTH.map(name), self.clocks.map(|it| it.control.to_string()));
            let (players, time_controls) =
                (names.each_ref().map(String::as_str), [control.as_deref().unwrap_or("-"); 2]);
            let date = jiff::Timestamp::now();
            Scoresheet { event: "Casual game", round: "-", date, players, time_controls }
                .fill_in(&mut document);
        }
        if !self.is_from_file || ending.is_some() && document.known_tag("Result").is_none() {
            document.conclude(ending.as_ref());
        }
        self.review.iter().for_each(|review| review.annotate(&mut document, engine_name));
        document
    }
}
