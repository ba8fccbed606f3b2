//! One game between two players, under our own rules and clocks.

use std::time::{Duration, Instant};

use super::adjudication::Adjudicator;
use super::plan::Plan;
use crate::arena::clock::Clock;
use crate::arena::engines::entrant::Limits;
use crate::arena::engines::process::{FLOOD_MIB, Fault};
use crate::arena::engines::{Player, Reply, Turn};
use crate::engine::{Board, Spelling};
use crate::game::{Outcome, Side};
use crate::records::{Ending, MoveNote, Termination};
use crate::support::text::quoted;

pub struct Seat<'a> {
    pub player: &'a mut dyn Player,
    pub limits: Limits,
    /// The commands that set its options for this game only.
    pub options: &'a str,
}

impl Seat<'_> {
    /// For what no clock limits.
    fn attend(
        &mut self,
        side: Side,
        action: impl FnOnce(&mut dyn Player, Instant) -> Result<(), Fault>,
    ) -> Result<(), Stop> {
        let timeout = self.limits.timeout();
        action(self.player, Instant::now() + timeout)
            .map_err(|fault| stop(side, fault, Allowance::Timeout(timeout)))
    }
}

pub struct Refereed {
    pub ending: Ending,
    /// Who forfeited.
    pub culprit: Option<Side>,
    /// For each move after the opening, with what the plan wants said besides.
    pub notes: Vec<(MoveNote, String)>,
}

/// What cuts a game short.
enum Stop {
    Forfeit(Side, Termination, String),
    Cancelled,
}

/// Plays on from the opening on `board`. Returns nothing if the match was cancelled.
pub fn play(plan: &Plan, board: &mut Board, mut seats: [Seat; 2]) -> Option<Refereed> {
    let mut notes = Vec::new();
    let (ending, culprit) = match play_out(plan, board, &mut seats, &mut notes) {
        Ok(ending) => (ending, None),
        Err(Stop::Cancelled) => return None,
        Err(Stop::Forfeit(loser, termination, reason)) => {
            let names = board.game().side_names;
            let mut description = format!("{} forfeits: {reason}", names[loser.index()]);
            let is_lost = termination != Termination::TimeForfeit || board.has_means_to_win(!loser);
            if !is_lost {
                description += &format!(", but {} has no means to win", names[(!loser).index()]);
            }
            let winner = is_lost.then_some(!loser);
            (Ending { winner, margin: None, termination, description }, Some(loser))
        }
    };
    for (side, seat) in Side::BOTH.into_iter().zip(&mut seats).filter(|it| Some(it.0) != culprit) {
        // This game is decided. An engine that fails here fails again when its next one begins.
        let _ = seat.attend(side, |player, deadline| player.stop_pondering(None, deadline));
    }
    Some(Refereed { ending, culprit, notes })
}

fn play_out(
    plan: &Plan,
    board: &mut Board,
    seats: &mut [Seat; 2],
    notes: &mut Vec<(MoveNote, String)>,
) -> Result<Ending, Stop> {
    for (side, seat) in Side::BOTH.into_iter().zip(&mut *seats) {
        let options = seat.options;
        if !options.is_empty() {
            seat.attend(side, |player, deadline| player.configure(options, deadline))?;
        }
        seat.attend(side, |player, deadline| player.new_game(deadline))?;
    }
    let (game, start, wants_lines) =
        (board.game(), board.start_text(), plan.recording.wants_lines());
    let mut moves: String =
        board.moves_from(0, Spelling::Protocol).iter().flat_map(|mv| [" ", mv]).collect();
    let mut clocks = seats.each_ref().map(|seat| seat.limits.control.map(Clock::new));
    let (mut adjudicator, mut ruling) = (Adjudicator::new(plan.adjudication), None);
    loop {
        if let Some(outcome) = board.outcome() {
            return Ok(Ending::new(outcome, &game));
        }
        if let Some(outcome) = plan.tablebases.as_ref().and_then(|it| it.ruling(board)).or(ruling) {
            return Ok(Ending {
                termination: Termination::Adjudication,
                ..Ending::new(outcome, &game)
            });
        }
        let side = board.turn(board.plies()).1;
        let seat = &mut seats[side.index()];
        seat.attend(side, |player, deadline| player.stop_pondering(Some(&moves), deadline))?;
        let turn = Turn { start: start.as_deref(), moves: &moves, side, clocks, wants_lines };
        let reply = ask(seat, &turn)?;
        if seat.player.resigns_by(&reply.mv) {
            return Ok(Ending::new(Outcome::win(!side, "resignation"), &game));
        }
        let illegal = |_| format!("illegal move {}", quoted(&reply.mv));
        let played = board.play_move(&reply.mv).map_err(illegal);
        let mv = played.map_err(|reason| Stop::Forfeit(side, Termination::IllegalMove, reason))?;
        moves.extend([" ", &mv]);
        if let Some(clock) = &mut clocks[side.index()] {
            clock.press(reply.note.time);
        }
        let time_left = clocks[side.index()].map(|clock| clock.remaining);
        notes.push((reply.note, plan.recording.remarks(&reply, time_left)));
        ruling = adjudicator.observe(board, reply.note.score);
        if let Some(expected) = reply.expected.and_then(|it| worth_pondering(board, &it)) {
            let moves = format!("{moves} {expected}");
            let turn = Turn { start: start.as_deref(), moves: &moves, side, clocks, wants_lines };
            seat.attend(side, |player, deadline| player.ponder(&turn, deadline))?;
        }
    }
}

/// The move as the protocols spell it, if it is legal and the game goes on after it.
fn worth_pondering(board: &Board, expected: &str) -> Option<String> {
    let mut after = board.clone();
    after.play_move(expected).ok().filter(|_| after.outcome().is_none())
}

/// How long an answer may take.
#[derive(Clone, Copy)]
enum Allowance {
    Clock(Duration),
    Timeout(Duration),
}

/// Asks for a move, and times it.
fn ask(seat: &mut Seat, turn: &Turn) -> Result<Reply, Stop> {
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
        Ok(reply) if time <= allowed => {
            Ok(Reply { note: MoveNote { time, ..reply.note }, ..reply })
        }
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
