//! The GUI's side of UCI, and of UGI, which is UCI with neutral names.

use std::time::{Duration, Instant};

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::{i64, space0, space1};
use nom::combinator::value;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::entrant::Entrant;
use super::options::Declared;
use super::process::{Fault, Process};
use super::{Player, Reply, Started, Turn, failed_greeting};
use crate::engine::Board;
use crate::game::{Score, Side};
use crate::protocol::Protocol;
use crate::records::MoveNote;
use crate::support::text::quoted;

pub struct UciPlayer<'a> {
    process: Process<'a>,
    entrant: &'a Entrant,
    /// Whose clock `wtime` is.
    white: Side,
    declared: Declared,
    /// The moves of the position that it is pondering.
    pondered: Option<String>,
}

impl<'a> UciPlayer<'a> {
    pub fn start(
        process: Process<'a>,
        entrant: &'a Entrant,
        start: &Board,
    ) -> Result<Started<'a>, String> {
        let (declared, pondered) = Default::default();
        let mut player = Self { process, entrant, white: start.game().white, declared, pondered };
        player.greet("")?;
        // The other options may depend on the game, so it is asked for them again.
        if let Some(command) = player.declared.game_command(entrant, start.game())? {
            player.greet(&command)?;
        }
        let (commands, warnings) = player.declared.commands(entrant, start)?;
        player.converse(&commands, ["isready", "readyok"], entrant.limits.timeout(), |_| ())?;
        Ok((Box::new(player), warnings))
    }

    /// Sends `settings`, and then learns the engine's options.
    fn greet(&mut self, settings: &str) -> Result<(), String> {
        let (greeting, mut declared) = (self.entrant.protocol.name(), Declared::default());
        let (answer, timeout) = (format!("{greeting}ok"), self.entrant.limits.greeting_timeout());
        self.converse(settings, [greeting, &answer], timeout, |line| declared.read(line))?;
        self.declared = declared;
        Ok(())
    }

    fn await_move(&mut self, wants_lines: bool, deadline: Instant) -> Result<Reply, Fault> {
        let (mut reply, mut has_exact_score) = (Reply::default(), false);
        loop {
            let line = self.process.receive(deadline)?;
            match word(&line) {
                // As in fastchess, a bound stands only for want of an exact score.
                Ok((rest, "info")) if !(has_exact_score && is_bound(rest)) => {
                    let is_noted = read_info(rest, self.entrant.protocol, &mut reply.note);
                    has_exact_score |= is_noted && !is_bound(rest);
                }
                Ok((rest, "bestmove")) => {
                    let mut words = rest.split_ascii_whitespace();
                    let mv = words.next().unwrap_or_default().into();
                    let names_reply = self.entrant.ponders && words.next() == Some("ponder");
                    let expected = words.next().filter(|_| names_reply).map(String::from);
                    return Ok(Reply { mv, expected, ..reply });
                }
                _ => {}
            }
            reply.lines.extend(wants_lines.then_some(line));
        }
    }

    /// An exchange before the first game, whose failure is put in words.
    fn converse(
        &mut self,
        settings: &str,
        [question, answer]: [&str; 2],
        timeout: Duration,
        mut on_line: impl FnMut(&str),
    ) -> Result<(), String> {
        let (commands, mut complaint) = (format!("{settings}{question}\n"), None);
        let result = self.exchange(&commands, answer, Instant::now() + timeout, &mut |line| {
            let remark = line.strip_prefix("info string ").unwrap_or_default();
            if complaint.is_none() && remark.to_lowercase().starts_with("error") {
                complaint = Some(format!("it refuses its options: {}", quoted(remark)));
            }
            on_line(line);
        });
        result.map_err(|fault| failed_greeting(fault, answer, timeout, self.entrant))?;
        let is_first_greeting = settings.is_empty() && question != "isready";
        complaint.filter(|_| !is_first_greeting).map_or(Ok(()), Err)
    }

    fn exchange(
        &mut self,
        commands: &str,
        answer: &str,
        deadline: Instant,
        on_line: &mut dyn FnMut(&str),
    ) -> Result<(), Fault> {
        self.process.send(commands, deadline)?;
        loop {
            match self.process.receive(deadline)? {
                line if line == answer => return Ok(()),
                line => on_line(&line),
            }
        }
    }
}

impl Player for UciPlayer<'_> {
    fn new_game(&mut self, deadline: Instant) -> Result<(), Fault> {
        let commands = format!("{}newgame\nisready\n", self.entrant.protocol.name());
        self.exchange(&commands, "readyok", deadline, &mut |_| ())
    }

    fn choose_move(&mut self, turn: &Turn, deadline: Instant) -> Result<Reply, Fault> {
        let commands = match self.pondered.take() {
            Some(_) => "ponderhit\n".into(),
            None => request(self.entrant, self.white, turn, "go"),
        };
        self.process.send(&commands, deadline)?;
        self.await_move(turn.wants_lines, deadline)
    }

    fn declared(&self) -> Option<&Declared> {
        Some(&self.declared)
    }

    fn configure(&mut self, commands: &str, deadline: Instant) -> Result<(), Fault> {
        self.process.send(commands, deadline)
    }

    fn ponder(&mut self, expected: &Turn, deadline: Instant) -> Result<(), Fault> {
        self.pondered = Some(expected.moves.into());
        self.process.send(&request(self.entrant, self.white, expected, "go ponder"), deadline)
    }

    fn stop_pondering(&mut self, moves: Option<&str>, deadline: Instant) -> Result<(), Fault> {
        if self.pondered.take_if(|pondered| Some(pondered.as_str()) != moves).is_some() {
            self.process.send("stop\n", deadline)?;
            self.await_move(false, deadline)?;
        }
        Ok(())
    }

    fn quit(&mut self) {
        self.process.quit();
    }
}

/// The `position` and `go` of one move.
fn request(entrant: &Entrant, white: Side, turn: &Turn, go: &str) -> String {
    let mut text =
        turn.start.map_or("position startpos".into(), |fen| format!("position fen {fen}"));
    if !turn.moves.is_empty() {
        text.extend([" moves", turn.moves]);
    }
    text.extend(["\n", go]);
    let mut add = |name: &str, amount: Option<u128>| {
        if let Some(amount) = amount {
            text.extend([" ", name, " ", &amount.to_string()]);
        }
    };
    if let Some(own) = turn.clocks[turn.side.index()] {
        let names = match entrant.protocol {
            Protocol::Ugi => [(Side::First, "p1time", "p1inc"), (Side::Second, "p2time", "p2inc")],
            _ => [(white, "wtime", "winc"), (!white, "btime", "binc")],
        };
        // Some engines need both clocks, and some take a time of 0 for no limit.
        for (side, time, increment) in names {
            let clock = turn.clocks[side.index()].unwrap_or(own);
            add(time, Some(clock.remaining.as_millis().max(1)));
            add(increment, Some(clock.control.increment.as_millis()));
        }
        add("movestogo", own.moves_to_go.map(u128::from));
    }
    add("movetime", entrant.limits.move_time.map(|time| time.as_millis()));
    add("nodes", entrant.limits.nodes.map(u128::from));
    add("depth", entrant.limits.depth.map(u128::from));
    text + "\n"
}

fn word(text: &str) -> IResult<&str, &str> {
    preceded(space0, take_till1(|c: char| c.is_ascii_whitespace())).parse(text)
}

#[derive(Clone, Copy)]
enum Field {
    Depth,
    Rank,
    Centipawns,
    Mate,
}

fn field(text: &str) -> IResult<&str, (Field, i64)> {
    let name = alt((
        value(Field::Depth, tag("depth")),
        value(Field::Rank, tag("multipv")),
        value(Field::Centipawns, tag("cp")),
        value(Field::Mate, tag("mate")),
    ));
    (preceded(space0, name), preceded(space1, i64)).parse(text)
}

pub fn is_bound(info: &str) -> bool {
    info.contains("lowerbound") || info.contains("upperbound")
}

/// Notes the score and depth of an `info` line, and says so, if it has a score for the best move.
pub fn read_info(mut rest: &str, protocol: Protocol, note: &mut MoveNote) -> bool {
    const LARGEST: i64 = 10_000_000;
    let (mut depth, mut score) = (note.depth, None);
    loop {
        if let Ok((after, (field, number))) = field(rest) {
            let number = number.clamp(-LARGEST, LARGEST) as i32;
            match field {
                Field::Depth => depth = number.max(0).unsigned_abs(),
                Field::Rank if number > 1 => return false,
                Field::Rank => {}
                Field::Centipawns => score = Some(Score(number)),
                Field::Mate => score = Some(mate_score(number, protocol)),
            }
            rest = after;
        } else {
            match word(rest) {
                Ok((_, "pv" | "string")) | Err(_) => break,
                Ok((after, _)) => rest = after,
            }
        }
    }
    if score.is_some() {
        (note.depth, note.score) = (depth, score);
    }
    score.is_some()
}

/// UCI counts a mate in moves, and UGI in plies.
fn mate_score(distance: i32, protocol: Protocol) -> Score {
    let plies = match protocol {
        Protocol::Ugi => distance.abs(),
        _ => 2 * distance.abs() - i32::from(distance > 0),
    };
    let plies = plies.min(Score::MAX_MATE_PLIES) as usize;
    if distance > 0 { Score::win_in(plies) } else { Score::loss_in(plies) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::clock::{Clock, TimeControl};
    use crate::arena::keys::parse_all;

    #[test]
    fn a_request_holds_the_game_and_every_limit() {
        let request = |keys, start, moves| {
            let entrant = Entrant::from_keys(&parse_all("cmd=x"), &parse_all(keys)).unwrap();
            let clocks = [None, entrant.limits.control.map(Clock::new)];
            request(
                &entrant,
                Side::First,
                &Turn { start, moves, side: Side::Second, clocks, wants_lines: false },
                "go",
            )
        };
        assert_eq!(
            request("tc=40/2+0.1", None, " e2e4"),
            "position startpos moves e2e4\n\
             go wtime 2000 winc 100 btime 2000 binc 100 movestogo 40\n"
        );
        assert_eq!(
            request("proto=ugi tc=1 nodes=7", Some("F"), ""),
            "position fen F\ngo p1time 1000 p1inc 0 p2time 1000 p2inc 0 nodes 7\n"
        );
        assert_eq!(
            request("st=0.25 depth=3", None, ""),
            "position startpos\ngo movetime 250 depth 3\n"
        );
    }

    #[test]
    fn where_black_moves_first_its_clock_is_btime_and_p1time() {
        let clocks = ["1", "2"].map(|time| TimeControl::parse(time).map(Clock::new));
        let turn = Turn { start: None, moves: "", side: Side::First, clocks, wants_lines: false };
        for (keys, expected) in [
            ("cmd=x proto=uci", "go wtime 2000 winc 0 btime 1000 binc 0\n"),
            ("cmd=x proto=ugi", "go p1time 1000 p1inc 0 p2time 2000 p2inc 0\n"),
        ] {
            let entrant = Entrant::from_keys(&[], &parse_all(keys)).unwrap();
            assert!(request(&entrant, Side::Second, &turn, "go").ends_with(expected), "{keys}");
        }
    }

    #[test]
    fn only_scores_of_the_best_line_are_noted() {
        let noted = |lines: &[&str], protocol| {
            let mut note = MoveNote::default();
            lines.iter().for_each(|line| _ = read_info(line, protocol, &mut note));
            format!("{}/{}", note.score.unwrap(), note.depth)
        };
        let lines = [
            "depth 7 seldepth 9 multipv 1 score cp -35 upperbound nodes 1 pv e2e4",
            "depth 7 score cp -90 multipv 2 pv a2a3",
            "depth 8 currmove e2e4",
            "string score cp 5",
            "score cp many",
        ];
        assert_eq!(noted(&lines, Protocol::Uci), "-0.35/7");
        assert_eq!(noted(&["depth\t3  score mate 3"], Protocol::Uci), "+M3/3");
        assert_eq!(noted(&["depth 3 score mate 3"], Protocol::Ugi), "+M2/3");
        assert_eq!(noted(&["score mate -9999999999 depth -1"], Protocol::Uci), "-M500/0");
    }
}
