//! One game between two players, under our own rules and clocks.

use std::time::{Duration, Instant};

use super::adjudication::{Adjudication, Adjudicator, Ruling};
use crate::arena::clock::Clock;
use crate::arena::engines::entrant::Limits;
use crate::arena::engines::process::{FLOOD_MIB, Fault};
use crate::arena::engines::{Player, Turn};
use crate::engine::{Board, Spelling};
use crate::game::{Outcome, Side};
use crate::records::{Ending, MoveNote, Termination};
use crate::support::text::quoted;

#[derive(Clone)]
pub struct Referee {
    /// The game's start, with the match's settings.
    pub start: Board,
    pub adjudication: Adjudication,
}

pub struct Seat<'a> {
    pub player: &'a mut dyn Player,
    pub limits: Limits,
}

/// What cuts a game short.
enum Stop {
    Forfeit(Side, Termination, String),
    Cancelled,
}

impl Referee {
    /// Plays on from the opening on `board`. Returns nothing if the match was cancelled.
    pub fn play(&self, board: &mut Board, seats: [Seat; 2]) -> Option<(Ending, Vec<MoveNote>)> {
        let mut notes = Vec::new();
        let ending = match self.play_out(board, seats, &mut notes) {
            Ok(ending) => ending,
            Err(Stop::Cancelled) => return None,
            Err(Stop::Forfeit(loser, termination, reason)) => Ending {
                winner: Some(!loser),
                margin: None,
                termination,
                description: format!(
                    "{} forfeits: {reason}",
                    board.game().side_names[loser.index()]
                ),
            },
        };
        Some((ending, notes))
    }

    fn play_out(
        &self,
        board: &mut Board,
        mut seats: [Seat; 2],
        notes: &mut Vec<MoveNote>,
    ) -> Result<Ending, Stop> {
        for (side, seat) in Side::BOTH.into_iter().zip(&mut seats) {
            let timeout = seat.limits.timeout();
            let ready = seat.player.new_game(Instant::now() + timeout);
            ready.map_err(|fault| stop(side, fault, Allowance::Timeout(timeout)))?;
        }
        let (game, start) = (board.game(), board.start_text());
        let mut moves: String =
            board.moves_from(0, Spelling::Protocol).iter().flat_map(|mv| [" ", mv]).collect();
        let mut clocks = seats.each_ref().map(|seat| seat.limits.control.map(Clock::new));
        let mut adjudicator = Adjudicator::new(self.adjudication);
        let mut ruling = None;
        loop {
            if let Some(outcome) = board.outcome() {
                return Ok(Ending::new(outcome, &game));
            }
            if let Some(ruling) = ruling {
                let outcome = match ruling {
                    Ruling::Win(winner) => Outcome::win(winner, "adjudication"),
                    Ruling::Draw => Outcome::draw("adjudication"),
                };
                return Ok(Ending {
                    termination: Termination::Adjudication,
                    ..Ending::new(outcome, &game)
                });
            }
            let (number, side) = board.turn(board.plies());
            let turn = Turn { start: start.as_deref(), moves: &moves, side, clocks };
            let (text, note) = ask(&mut seats[side.index()], &turn)?;
            if seats[side.index()].player.resigns_by(&text) {
                return Ok(Ending::new(Outcome::win(!side, "resignation"), &game));
            }
            let mv = board.play_move(&text).map_err(|_| {
                Stop::Forfeit(
                    side,
                    Termination::IllegalMove,
                    format!("illegal move {}", quoted(&text)),
                )
            })?;
            moves.extend([" ", &mv]);
            notes.push(note);
            if let Some(clock) = &mut clocks[side.index()] {
                clock.press(note.time);
            }
            ruling = adjudicator.observe(number, side, note.score);
        }
    }
}

/// How long an answer may take.
#[derive(Clone, Copy)]
enum Allowance {
    Clock(Duration),
    Timeout(Duration),
}

/// Asks for a move, and times it.
fn ask(seat: &mut Seat, turn: &Turn) -> Result<(String, MoveNote), Stop> {
    let on_clock = turn.clocks[turn.side.index()].map(|clock| clock.remaining);
    let allowance = match on_clock.or(seat.limits.move_time) {
        Some(time) => Allowance::Clock(time + seat.limits.margin()),
        None => Allowance::Timeout(seat.limits.timeout()),
    };
    let (Allowance::Clock(allowed) | Allowance::Timeout(allowed)) = allowance;
    let asked = Instant::now();
    let answer = seat.player.choose_move(turn, asked + allowed);
    let time = asked.elapsed();
    match answer {
        Ok((text, note)) if time <= allowed => Ok((text, MoveNote { time, ..note })),
        Ok(_) => Err(stop(turn.side, Fault::Late, allowance)),
        Err(fault) => Err(stop(turn.side, fault, allowance)),
    }
}

fn stop(side: Side, fault: Fault, allowance: Allowance) -> Stop {
    let abandoned = |reason| Stop::Forfeit(side, Termination::Abandoned, reason);
    match (fault, allowance) {
        (Fault::Cancelled, _) => Stop::Cancelled,
        (Fault::Ended(how), _) => abandoned(format!("crashed ({how})")),
        (Fault::Refused(what), _) => abandoned(format!("refused {what}")),
        (Fault::Flooded, _) => abandoned(format!("flooded its output (over {FLOOD_MIB} MiB)")),
        (Fault::Late, Allowance::Timeout(time)) => {
            abandoned(format!("hung (no answer in {time:?})"))
        }
        (Fault::Late, Allowance::Clock(time)) => {
            let reason = format!("ran out of time (no move in {} ms)", time.as_millis());
            Stop::Forfeit(side, Termination::TimeForfeit, reason)
        }
    }
}
