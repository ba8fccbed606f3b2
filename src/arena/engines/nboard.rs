//! The GUI's side of the NBoard protocol.

use std::time::Instant;

use super::entrant::Entrant;
use super::process::{Fault, Process};
use super::{Player, Reply, Started, Turn, failed_greeting, unsent_settings};
use crate::engine::Board;
use crate::records::{MoveNote, ggf};

/// No cap, for an engine that plays by the clock.
const WHOLE_GAME: u32 = 60;

pub struct NBoardPlayer<'a> {
    process: Process<'a>,
    /// The game's usual first position.
    start: String,
    pings: u64,
}

impl<'a> NBoardPlayer<'a> {
    pub fn start(
        process: Process<'a>,
        entrant: &Entrant,
        start: &Board,
    ) -> Result<Started<'a>, String> {
        let limits = entrant.limits;
        let warnings = unsent_settings(
            entrant,
            [limits.nodes.map(|_| "nodes"), limits.move_time.map(|_| "st")],
        )?;
        let mut player = Self { process, start: start.position_text(), pings: 0 };
        let greeting = format!("nboard 2\nset depth {}\n", limits.depth.unwrap_or(WHOLE_GAME));
        let timeout = limits.greeting_timeout();
        let greeted = player.synchronise(&greeting, Instant::now() + timeout);
        greeted.map_err(|fault| failed_greeting(fault, "pong 1", timeout, entrant))?;
        Ok((Box::new(player), warnings))
    }

    /// Returns when the engine has dealt with `commands`.
    fn synchronise(&mut self, commands: &str, deadline: Instant) -> Result<(), Fault> {
        self.pings += 1;
        self.process.send(&format!("{commands}ping {}\n", self.pings), deadline)?;
        let pong = format!("pong {}", self.pings);
        while self.process.receive(deadline)? != pong {}
        Ok(())
    }
}

impl Player for NBoardPlayer<'_> {
    fn new_game(&mut self, deadline: Instant) -> Result<(), Fault> {
        self.synchronise("", deadline)
    }

    fn choose_move(&mut self, turn: &Turn, deadline: Instant) -> Result<Reply, Fault> {
        let time_left = turn.clocks[turn.side.index()].map(|clock| clock.remaining);
        let moves: Vec<_> = turn.moves.split_whitespace().collect();
        let game = ggf::game(turn.start.unwrap_or(&self.start), &moves, time_left);
        self.process.send(&format!("set game {game}\ngo\n"), deadline)?;
        loop {
            if let Some(answer) = self.process.receive(deadline)?.strip_prefix("===") {
                let (mv, note) = read_answer(answer);
                return Ok(Reply::new(mv, note));
            }
        }
    }

    fn quit(&mut self) {
        self.process.quit();
    }
}

/// `F5/-0.51/1.2`, in which the slashes may be spaces and the score may be blank.
pub fn read_answer(answer: &str) -> (String, MoveNote) {
    let mut parts = answer.trim().split(['/', ' ']);
    let mv = parts.next().unwrap_or_default().into();
    (mv, MoveNote { score: parts.next().and_then(ggf::score), ..MoveNote::default() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Score;

    #[test]
    fn an_answer_reads_as_each_engine_spells_it() {
        for (answer, mv, score) in [
            (" C4/-0.51/0.00", "C4", Some(-51)),
            (" c6 12.00 0.0", "c6", Some(1200)),
            (" H4//1.34", "H4", None),
            (" PA", "PA", None),
            (" A1/nan", "A1", None),
        ] {
            let (found, note) = read_answer(answer);
            assert_eq!((found.as_str(), note.score), (mv, score.map(Score)));
        }
    }
}
