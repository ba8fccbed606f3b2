//! The controller's side of GTP.

use std::time::Instant;

use super::entrant::Entrant;
use super::process::{Fault, Process};
use super::{Player, Reply, Started, Turn, failed_greeting, unsent_settings};
use crate::engine::Board;
use crate::game::{Notation, Side};
use crate::games::go::Go;
use crate::games::go::notation::{komi_text, point_text};
use crate::records::MoveNote;
use crate::support::text::quoted;

const CLEANUP: &str = "kgs-genmove_cleanup";

pub struct GtpPlayer<'a> {
    process: Process<'a>,
    entrant: &'a Entrant,
    /// How many moves of the game the engine knows, once it has the first position.
    plies: Option<usize>,
    /// The command that asks for a move.
    genmove: &'static str,
    /// In Go, that of the engine's board.
    size: Option<usize>,
}

impl<'a> GtpPlayer<'a> {
    pub fn start(
        process: Process<'a>,
        entrant: &'a Entrant,
        start: &Board,
    ) -> Result<Started<'a>, String> {
        let (mut player, limits) = (
            Self { process, entrant, plies: None, genmove: "genmove", size: None },
            entrant.limits,
        );
        let unsendable = [
            limits.nodes.map(|_| "nodes"),
            limits.depth.map(|_| "depth"),
            limits
                .move_time
                .filter(|time| time.subsec_nanos() > 0)
                .map(|_| "st in part of a second"),
        ];
        let warnings = unsent_settings(entrant, unsendable)?;
        let timeout = limits.greeting_timeout();
        let deadline = Instant::now() + timeout;
        let greeted = match start.is::<Go>() {
            true => player.greet_for_go(start.history().position(), deadline),
            false => player
                .ask("set_game Othello", deadline)
                .and_then(|_| player.order("boardsize 8", deadline))
                .map(drop),
        };
        greeted.map_err(|fault| failed_greeting(fault, "=", timeout, entrant))?;
        Ok((Box::new(player), warnings))
    }

    fn greet_for_go(&mut self, start: &Go, deadline: Instant) -> Result<(), Fault> {
        drop(self.ask("set_game Go", deadline)?);
        self.set_up(start, deadline)?;
        self.order(&format!("komi {}", komi_text(start.komi)), deadline)?;
        // The referee counts every stone as alive, so an engine should capture before it passes.
        if self.ask(&format!("known_command {CLEANUP}"), deadline)?.is_ok_and(|it| it == "true") {
            self.genmove = CLEANUP;
        }
        Ok(())
    }

    /// The stones of a legal position can be played in any order without a capture.
    fn set_up(&mut self, position: &Go, deadline: Instant) -> Result<(), Fault> {
        let size = position.size();
        if self.size.replace(size) != Some(size) {
            self.order(&format!("boardsize {size}"), deadline)?;
            self.order("clear_board", deadline)?;
        }
        for side in Side::BOTH {
            for point in position.board.stones()[side.index()].iter() {
                self.order(
                    &format!("play {} {}", colour(side), point_text(point, size)),
                    deadline,
                )?;
            }
        }
        Ok(())
    }

    /// The first line of the answer, or of the refusal. Not every engine knows every command.
    fn ask(&mut self, command: &str, deadline: Instant) -> Result<Result<String, String>, Fault> {
        self.process.send(&format!("{command}\n"), deadline)?;
        let response = loop {
            let line = self.process.receive(deadline)?;
            match line.split_at_checked(1) {
                Some(("=", answer)) => break Ok(answer.trim().into()),
                Some(("?", refusal)) => break Err(refusal.trim().into()),
                _ => {}
            }
        };
        while !self.process.receive(deadline)?.is_empty() {}
        Ok(response)
    }

    /// A command without which the game cannot go on.
    fn order(&mut self, command: &str, deadline: Instant) -> Result<String, Fault> {
        let refused = |why: String| Fault::Refused(format!("'{command}' with {}", quoted(&why)));
        self.ask(command, deadline)?.map_err(refused)
    }
}

/// The only way is to play the stones, which in Othello would turn others over.
pub fn can_set_up(start: &Board) -> bool {
    start.is::<Go>()
}

fn colour(side: Side) -> &'static str {
    ["black", "white"][side.index()]
}

impl Player for GtpPlayer<'_> {
    fn new_game(&mut self, deadline: Instant) -> Result<(), Fault> {
        self.plies = None;
        self.order("clear_board", deadline)?;
        let limits = self.entrant.limits;
        let settings = match (limits.control, limits.move_time) {
            (Some(control), _) => format!("{} 0 0", control.time.as_secs().max(1)),
            (None, Some(time)) => format!("0 {} 1", time.as_secs().max(1)),
            (None, None) => return Ok(()),
        };
        self.ask(&format!("time_settings {settings}"), deadline).map(drop)
    }

    fn choose_move(&mut self, turn: &Turn, deadline: Instant) -> Result<Reply, Fault> {
        let moves: Vec<_> = turn.moves.split_whitespace().collect();
        if let Some(start) =
            turn.start.filter(|_| self.plies.is_none()).and_then(|it| Go::parse_position(it).ok())
        {
            self.set_up(&start, deadline)?;
        }
        for (ply, &mv) in moves.iter().enumerate().skip(self.plies.unwrap_or(0)) {
            let side = if (moves.len() - ply).is_multiple_of(2) { turn.side } else { !turn.side };
            let command = format!("play {} {mv}", colour(side));
            // Some engines need to hear of a pass, and others refuse it and infer it.
            match mv {
                "pass" => drop(self.ask(&command, deadline)?),
                _ => drop(self.order(&command, deadline)?),
            }
        }
        self.plies = Some(moves.len() + 1);
        let colour = colour(turn.side);
        if let Some(clock) = turn.clocks[turn.side.index()] {
            let (seconds, moves) = (clock.remaining.as_secs(), clock.moves_to_go.unwrap_or(0));
            drop(self.ask(&format!("time_left {colour} {seconds} {moves}"), deadline)?);
        }
        Ok(Reply::new(
            self.order(&format!("{} {colour}", self.genmove), deadline)?,
            MoveNote::default(),
        ))
    }

    fn resigns_by(&self, answer: &str) -> bool {
        answer.eq_ignore_ascii_case("resign")
    }

    fn quit(&mut self) {
        self.process.quit();
    }
}
