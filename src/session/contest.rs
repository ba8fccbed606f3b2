//! A game against the engine: its start, the engine's moves, and the ways to end it early.

use std::time::{Duration, Instant};

use super::{Clocks, Session};
use crate::engine::{Board, Options, Order, Spelling};
use crate::game::{NotationError, Outcome, Score, Side};
use crate::records::{Ending, Termination};
use crate::search::{Clock, Limits};

/// For each of the engine's moves in a game without a clock.
const THINKING_TIME: Duration = Duration::from_secs(1);

/// A move that the person has no say in.
pub enum Due {
    /// The person's only move is this pass.
    Pass(String),
    /// The engine is to play what this search finds.
    Search(Order),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Start {
    Usual,
    /// A few random moves that leave the game even.
    RandomOpening,
    /// A random start of the game's variant, such as Chess960.
    Variant,
}

impl Start {
    /// `usual` is the game's start under the user's settings.
    pub fn board(self, mut usual: Board) -> Result<Board, String> {
        let game = usual.game();
        match self {
            Self::Usual => Ok(usual),
            Self::RandomOpening => {
                usual.random_opening(fastrand::u64(..)).map_err(|why| why.to_string())
            }
            Self::Variant => {
                let variant = game.variant.zip(game.variant_start);
                let ((switch, _), start) =
                    variant.ok_or_else(|| format!("{} has no random starts", game.name))?;
                usual.configure(switch, "true").map_err(|why| why.0)?;
                usual.at(Some(&start(&mut fastrand::Rng::new())), "", &mut Vec::new())
            }
        }
    }
}

impl Session {
    /// Starts to play against the engine from here, with full clocks.
    pub fn take_side(&mut self, side: Side) {
        (self.person, self.has_just_moved, self.is_flipped) = (Some(side), true, false);
        (self.clocks, self.early_ending) = (self.time_control.map(Clocks::new), None);
    }

    /// From now on the person moves for both sides.
    pub fn leave_side(&mut self) {
        (self.person, self.clocks) = (None, None);
    }

    pub fn clocks(&self) -> Option<&Clocks> {
        self.clocks.as_ref()
    }

    /// How the opponent plays, given the engine's `options`.
    pub fn opponents_options(&self, mut options: Options) -> Options {
        (options.lines, options.own_book) = (1, options.own_book.or(Some(true)));
        if let Some(elo) = self.elo {
            (options.limits_strength, options.elo) = (true, elo);
        }
        options
    }

    pub fn due(&self, options: Options) -> Option<Due> {
        let (person, board) = (self.person?, self.board());
        let is_browsing =
            !self.has_just_moved && !self.document[self.cursor.node()].children.is_empty();
        if is_browsing || self.early_ending.is_some() || board.outcome().is_some() {
            return None;
        } else if board.side_to_move() == person {
            return board.forced_pass().map(Due::Pass);
        }
        let depth = (board.legal_moves(Spelling::Protocol).len() == 1).then_some(1);
        let clock = self.clocks.map(|it| Clock {
            remaining: it.remaining(!person),
            increment: it.control.increment,
            moves_to_go: None,
        });
        let limits = Limits {
            depth,
            clock,
            move_time: clock.is_none().then_some(THINKING_TIME),
            ..Limits::default()
        };
        Some(Due::Search(Order::new(limits, self.opponents_options(options))))
    }

    /// Plays what the engine has found. It goes by that score when it is offered a draw.
    pub fn play_reply(&mut self, mv: &str, score: Score) -> Result<(), NotationError> {
        self.opponents_score = Some(score);
        self.play(&[mv])
    }

    /// How the game ended, if it did so at the cursor.
    pub fn ending(&self) -> Option<Ending> {
        let early = self.early_ending.as_ref().filter(|(node, _)| *node == self.cursor.node());
        let by_the_rules = || Some(Ending::new(self.board().outcome()?, &self.board().game()));
        early.map(|(_, ending)| ending.clone()).or_else(by_the_rules)
    }

    /// Whether a game against the engine is going on.
    pub fn is_playing(&self) -> bool {
        let end = self.document.board_at(self.end_of_line());
        self.person.is_some() && self.early_ending.is_none() && end.outcome().is_none()
    }

    /// For the person, or without an opponent for the side to move.
    pub fn resign(&mut self) -> Result<(), String> {
        self.check_open()?;
        let loser = self.person.unwrap_or(self.board().side_to_move());
        self.end(Outcome::win(!loser, "resignation"), Termination::Normal);
        Ok(())
    }

    /// Returns whether the offer is taken. The engine plays on unless it stands worse, or no better
    /// in a game that has gone on for long.
    pub fn offer_draw(&mut self) -> Result<bool, String> {
        const LONG_GAME: usize = 40;
        self.check_open()?;
        let (board, score) = (self.board(), self.opponents_score.unwrap_or_default());
        let enough = if board.plies() < LONG_GAME { 0.4 } else { 0.53 };
        let is_taken =
            self.person.is_none() || board.game().lore.yardstick.expectation(score) < enough;
        if is_taken {
            self.end(Outcome::draw("agreement"), Termination::Normal);
        }
        Ok(is_taken)
    }

    /// Ends the game if a clock has run out, and returns whether that has just happened.
    pub fn check_flag(&mut self) -> bool {
        let deadline = self.clocks.and_then(|clocks| clocks.deadline());
        let Some((loser, _)) = deadline.filter(|&(_, time)| time <= Instant::now()) else {
            return false;
        };
        self.go_to_node(self.end_of_line());
        let outcome = match self.board().has_means_to_win(!loser) {
            true => Outcome::win(!loser, "time"),
            false => Outcome::draw("time, with no means to win"),
        };
        self.end(outcome, Termination::TimeForfeit);
        true
    }

    /// Goes to the end of the line, since only there can a game end.
    fn check_open(&mut self) -> Result<(), String> {
        let end = self.end_of_line();
        if self.early_ending.is_some() || self.document.board_at(end).outcome().is_some() {
            return Err("the game is over".into());
        }
        self.go_to_node(end);
        Ok(())
    }

    /// A game that goes on in a variation is the one to review and to save. One that has ended, or
    /// that came from a record, stays as it was.
    pub(super) fn go_on_here(&mut self) {
        let is_open = !self.is_from_file && self.early_ending.is_none();
        if is_open && self.fork().is_some() && self.main_line().outcome().is_none() {
            self.edit(|document, cursor| document.promote(cursor.node()));
        }
    }

    fn end(&mut self, outcome: Outcome, termination: Termination) {
        self.go_on_here();
        let ending = Ending { termination, ..Ending::new(outcome, &self.board().game()) };
        self.early_ending = Some((self.cursor.node(), ending));
        self.clocks.iter_mut().for_each(|clocks| clocks.switch_to(None));
    }

    /// After a move, or one that was taken back.
    pub(super) fn switch_clocks(&mut self) {
        let goes_on = self.early_ending.is_none() && self.board().outcome().is_none();
        let side = goes_on.then(|| self.board().side_to_move());
        self.clocks.iter_mut().for_each(|clocks| clocks.switch_to(side));
    }
}
