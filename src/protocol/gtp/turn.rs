//! Playing and finding moves, for whichever colour the controller names.

use std::io;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

use super::super::input::InputLine;
use super::analysis::FEWEST_LINES;
use super::command::Purpose;
use super::go::{HOPELESS_MOVES, is_hopeless};
use super::{Connection, PASS, explain, vertex};
use crate::engine::{Order, Summary};
use crate::game::Side;
use crate::games::go::notation::SKIP;
use crate::search::Limits;

impl Connection {
    /// Gives `side` the turn, so that `undo` takes that back. In Othello only a forced pass may have
    /// been left out. In Go anyone may move at any time, even after two passes.
    fn begin_turn(&mut self, side: Side) -> Result<(), String> {
        let (plies, is_over) = (self.board.plies(), self.board.outcome().is_some());
        let (mover, is_turn) = (self.board.name_of_mover(), side == self.board.side_to_move());
        let implied: &[_] = match (self.is_go(), is_turn, is_over) {
            (true, false, _) => &[SKIP],
            (true, true, true) => &[SKIP, SKIP],
            (false, false, false) => &[PASS],
            _ => &[],
        };
        if implied.iter().any(|word| self.board.play_word(word).is_err()) {
            self.board.truncate(plies);
            return Err(format!("it is {mover}'s turn"));
        }
        self.plies_before.push(plies);
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Result<(), String> {
        self.board.truncate(self.plies_before.pop().ok_or("cannot undo: no move has been played")?);
        Ok(())
    }

    /// A refusal changes nothing.
    pub(super) fn play(&mut self, side: Side, mv: &str) -> Result<(), String> {
        // Controllers that come from Go end any game with two passes, or more.
        if self.board.outcome().is_some() && mv.eq_ignore_ascii_case(PASS) {
            self.plies_before.push(self.board.plies());
            return Ok(());
        }
        self.begin_turn(side)?;
        self.board.play_move(mv).map(drop).or_else(|why| self.undo().and(Err(why.0)))
    }

    fn order_for(&self, side: Side) -> Order {
        Order::new(self.clocks[side.index()].limits(), self.engine.options)
    }

    pub(super) fn generate_move(&mut self, side: Side, purpose: Purpose) -> Result<String, String> {
        let started = Instant::now();
        self.begin_turn(side)?;
        let mut summary = self.engine.search(&self.board, self.order_for(side));
        if purpose == Purpose::Cleanup && summary.best.as_deref() == Some(PASS) {
            let order = Order::new(Limits::depth(4), self.engine.options);
            let order = Order { only_moves: Some(self.cleanup_moves()), ..order };
            summary = self.engine.search(&self.board, order);
        }
        self.end_turn(side, summary, purpose, started)
    }

    /// Plays what a search has found, unless it was only asked for or the game is given up.
    fn end_turn(
        &mut self,
        side: Side,
        summary: Summary,
        purpose: Purpose,
        started: Instant,
    ) -> Result<String, String> {
        if let Some(failure) = &summary.failure {
            explain(&failure.to_string());
        }
        let mv = summary.best.unwrap_or_else(|| PASS.into());
        if purpose == Purpose::Advice {
            return self.undo().map(|()| vertex(&mv));
        }
        self.clocks[side.index()].press(started.elapsed());
        let may_resign = purpose == Purpose::Play && self.is_go() && mv != PASS;
        let is_lost = may_resign && is_hopeless(self.position(), summary.score);
        let streak = &mut self.hopeless_moves[side.index()];
        *streak = if is_lost { *streak + 1 } else { 0 };
        if *streak >= HOPELESS_MOVES {
            return self.undo().map(|()| "resign".into());
        } else if self.board.outcome().is_none() {
            self.board.play_move(&mv).or_else(|why| self.undo().and(Err(why.0)))?;
        }
        Ok(vertex(&mv))
    }

    /// Searches aloud until a line comes from `input`, which it returns. Without any input it finds a
    /// move on the clock, and plays it.
    pub(super) fn analyse(
        &mut self,
        side: Option<Side>,
        interval: Duration,
        input: Option<&Receiver<InputLine>>,
    ) -> io::Result<Option<InputLine>> {
        let (started, side) = (Instant::now(), side.unwrap_or(self.board.side_to_move()));
        let mut options = self.engine.options;
        options.lines = options.lines.max(FEWEST_LINES);
        let order = if input.is_some() {
            Order::new(Limits::default(), options)
        } else {
            self.order_for(side)
        };
        if let Err(why) = self.begin_turn(side) {
            super::explain(&why);
            return Ok(None);
        }
        let (summary, interruption) = self.search_aloud(order, interval, input)?;
        let purpose = if input.is_some() { Purpose::Advice } else { Purpose::Play };
        if let (Ok(mv), None) = (self.end_turn(side, summary, purpose, started), input) {
            self.output.line(format_args!("play {mv}"));
        }
        Ok(interruption)
    }
}
