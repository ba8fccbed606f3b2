//! The Go Text Protocol, version 2, as Othello programs speak it. It has no way to stop a search,
//! so each command is answered before the next is read.

mod clock;
mod command;

use std::io::{self, Write};
use std::time::Instant;

use self::clock::Clock;
use self::command::{Command, Request, parse};
use super::Client;
use super::input::InputLine;
use crate::engine::{Board, Engine, Order, Spelling};
use crate::game::Side;
use crate::games::othello::DISC;

const PASS: &str = "pass";

pub fn is_distinctive(line: &str) -> bool {
    parse(line).is_some_and(|request| request.is_distinctive)
}

pub fn serve(
    Client { engine, board, mut output, lines }: Client,
    opening: Option<InputLine>,
) -> io::Result<()> {
    let mut connection =
        Connection { engine, board, clocks: Default::default(), plies_before: Vec::new() };
    for line in opening.into_iter().chain(lines) {
        let Some(Request { id, mut command, .. }) = parse(&line.text) else { continue };
        if line.is_too_long {
            command = Err(format!("syntax error: {}", InputLine::too_long()));
        }
        let is_last = command == Ok(Command::Quit);
        match command.and_then(|command| connection.execute(command)) {
            Ok(answer) => output.line(format_args!("={id} {answer}\n")),
            Err(refusal) => output.line(format_args!("?{id} {}\n", standard_part(&refusal))),
        }
        output.flush()?;
        if is_last {
            break;
        }
    }
    Ok(())
}

/// Controllers compare the errors that the standard names, so their causes go to stderr.
fn standard_part(refusal: &str) -> &str {
    const NAMED: [&str; 5] =
        ["illegal move", "cannot undo", "cannot score", "syntax error", "unknown command"];
    let Some(named) = NAMED.into_iter().find(|named| refusal.starts_with(named)) else {
        return refusal;
    };
    let _ = writeln!(io::stderr(), "{refusal}");
    named
}

struct Connection {
    engine: Engine,
    board: Board,
    clocks: [Clock; 2],
    /// For `undo`: the length of the game before each move, and before the pass that it implied.
    plies_before: Vec<usize>,
}

impl Connection {
    fn execute(&mut self, command: Command) -> Result<String, String> {
        match command {
            Command::Answer(answer) => return Ok(answer),
            Command::Name => return Ok(self.engine.identity.name.into()),
            Command::Version => return Ok(self.engine.identity.version.into()),
            Command::GenerateMove { side, is_played } => {
                return self.generate_move(side, is_played);
            }
            Command::ShowBoard => return Ok(format!("\n{}", self.board.diagram().trim_end())),
            Command::FinalScore => {
                return self.score().ok_or("cannot score: the game is not over".into());
            }
            Command::FinalResult => {
                return Ok(self.score().unwrap_or("The game is not over".into()));
            }
            Command::Rows => return Ok(self.rows()),
            Command::LegalMoves => {
                return Ok(self.board.legal_moves(Spelling::Protocol).join(" "));
            }
            Command::SideToMove => return Ok(self.board.name_of_mover().to_lowercase()),
            Command::Quit => {}
            Command::ClearBoard => {
                (self.clocks, self.plies_before) = (self.clocks.map(Clock::restarted), Vec::new());
                self.board.truncate(0);
                self.engine.forget();
            }
            Command::Play(side, square) => {
                let played = self.take_turn(side, |_| square);
                played.map_err(|why| format!("illegal move: {why}"))?;
            }
            Command::Undo => self.undo()?,
            Command::TimeSettings(settings) => self.clocks = [Clock::new(settings); 2],
            Command::TimeLeft { side, time, moves } => self.clocks[side.index()].set(time, moves),
        }
        Ok(String::new())
    }

    /// Plays the move that `choose` gives for `side`, after the pass that the controller may have
    /// left out. A refusal changes nothing.
    fn take_turn(
        &mut self,
        side: Side,
        choose: impl FnOnce(&mut Self) -> String,
    ) -> Result<String, String> {
        let (plies, is_over) = (self.board.plies(), self.board.outcome().is_some());
        if side != self.board.side_to_move() && !is_over {
            let mover = self.board.name_of_mover();
            self.board.play_word(PASS).map_err(|_| format!("it is {mover}'s turn"))?;
        }
        self.plies_before.push(plies);
        let mv = choose(self);
        // Controllers that come from Go end a game with two passes.
        if is_over && mv.eq_ignore_ascii_case(PASS) {
            return Ok(PASS.into());
        }
        self.board.play_move(&mv).or_else(|why| self.undo().and(Err(why.0)))
    }

    fn undo(&mut self) -> Result<(), String> {
        self.board.truncate(self.plies_before.pop().ok_or("cannot undo: no move has been played")?);
        Ok(())
    }

    fn generate_move(&mut self, side: Side, is_played: bool) -> Result<String, String> {
        let started = Instant::now();
        let mv = self.take_turn(side, |connection| connection.choose_move(side))?;
        if is_played {
            self.clocks[side.index()].press(started.elapsed());
        } else {
            self.undo()?;
        }
        Ok(if mv == PASS { mv } else { mv.to_uppercase() })
    }

    fn choose_move(&mut self, side: Side) -> String {
        let order = Order::new(self.clocks[side.index()].limits(), self.engine.options);
        let summary = self.engine.search(&self.board, order);
        if let Some(failure) = summary.failure {
            log::error!("{failure}");
        }
        summary.best.unwrap_or_else(|| PASS.into())
    }

    fn score(&self) -> Option<String> {
        let outcome = self.board.outcome()?;
        let lead = outcome.margin.unwrap_or(0) / DISC;
        Some(
            outcome
                .winner
                .map_or("0".into(), |side| format!("{}+{lead}", ["B", "W"][side.index()])),
        )
    }

    /// The board as GoGui wants it, from row 8.
    fn rows(&self) -> String {
        let cells: Vec<_> = self.board.position_text().replace('-', ".").chars().take(64).collect();
        let row = |cells: &[char]| cells.iter().map(char::to_string).collect::<Vec<_>>().join(" ");
        cells.chunks(8).rev().map(row).collect::<Vec<_>>().join("\n")
    }
}
