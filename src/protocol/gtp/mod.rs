//! The Go Text Protocol, version 2, for Go and Othello. It has no way to stop the search for a move,
//! so each command is answered before the next is read.

mod analysis;
mod clock;
mod command;
mod go;
mod turn;

use std::io::{self, Write};

use crossbeam_channel::Receiver;

use self::clock::Clock;
use self::command::{Command, Request, parse};
use super::Client;
use super::input::InputLine;
use super::output::Output;
use crate::engine::{Board, Engine, GameKind, Spelling};
use crate::game::{Cell, Game, Side};
use crate::games::go::Go;
use crate::games::go::notation::result_text;
use crate::games::othello::Othello;

const PASS: &str = "pass";

pub fn is_distinctive(line: &str) -> bool {
    parse(line).is_some_and(|request| request.is_distinctive)
}

/// Unless `is_game_named`, a size of board that Othello lacks means Go.
pub fn serve(
    Client { engine, board, output, lines }: Client,
    mut waiting: Option<InputLine>,
    is_game_named: bool,
) -> io::Result<()> {
    let (clocks, plies_before, hopeless_moves) = Default::default();
    let mut connection =
        Connection { engine, board, output, is_game_named, clocks, plies_before, hopeless_moves };
    while let Some(line) = waiting.take().or_else(|| lines.recv().ok()) {
        let Some(Request { id, mut command, .. }) = parse(&line.text) else { continue };
        if line.is_too_long {
            command = Err(format!("syntax error: {}", InputLine::too_long()));
        }
        let is_last = command == Ok(Command::Quit);
        waiting = connection.respond(&id, command, &lines)?;
        if is_last {
            break;
        }
    }
    Ok(())
}

/// Controllers compare the errors that the standard names, so their causes go to stderr.
fn standard_part(refusal: &str) -> &str {
    const NAMED: [&str; 6] = [
        "illegal move",
        "cannot undo",
        "cannot score",
        "cannot load file",
        "syntax error",
        "unknown command",
    ];
    let Some(named) = NAMED.into_iter().find(|named| refusal.starts_with(named)) else {
        return refusal;
    };
    explain(refusal);
    named
}

fn explain(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// A move as controllers write it.
fn vertex(mv: &str) -> String {
    if mv == PASS { mv.into() } else { mv.to_uppercase() }
}

struct Connection {
    engine: Engine,
    board: Board,
    output: Output,
    is_game_named: bool,
    clocks: [Clock; 2],
    /// For `undo`: the length of the game before each move, and before the pass that it implied.
    plies_before: Vec<usize>,
    /// By side, how many of its last moves were made without hope.
    hopeless_moves: [u32; 2],
}

impl Connection {
    fn is_go(&self) -> bool {
        self.board.is::<Go>()
    }

    /// Returns the line that ended an analysis.
    fn respond(
        &mut self,
        id: &str,
        command: Result<Command, String>,
        lines: &Receiver<InputLine>,
    ) -> io::Result<Option<InputLine>> {
        let (mut interruption, is_go) = (None, self.is_go());
        let for_go = |command: Command| match command.is_for_go() && !is_go {
            true => Err("this command is for Go; send 'set_game Go' or another boardsize".into()),
            false => Ok(command),
        };
        match command.and_then(for_go) {
            Ok(Command::Analyse { side, interval, is_played }) => {
                self.output.line(format_args!("={id} "));
                self.output.flush()?;
                interruption = self.analyse(side, interval, Some(lines).filter(|_| !is_played))?;
                self.output.line("");
            }
            command => match command.and_then(|command| self.execute(command)) {
                Ok(answer) => self.output.line(format_args!("={id} {answer}\n")),
                Err(refusal) => {
                    self.output.line(format_args!("?{id} {}\n", standard_part(&refusal)))
                }
            },
        }
        self.output.flush().map(|()| interruption)
    }

    fn execute(&mut self, command: Command) -> Result<String, String> {
        let may_be_go = self.is_go() || !self.is_game_named;
        Ok(match command {
            Command::Answer(answer) => answer,
            Command::Name => self.engine.identity.name.into(),
            Command::Version => self.engine.identity.version.into(),
            Command::IsKnown(name) => command::names(may_be_go).any(|it| it == name).to_string(),
            Command::ListCommands => Vec::from_iter(command::names(may_be_go)).join("\n"),
            Command::CpuTime => {
                format!("{:.3}", cpu_time::ProcessTime::now().as_duration().as_secs_f64())
            }
            Command::GameName => self.board.game().record_names[0].into(),
            Command::Size => self.rows().len().to_string(),
            Command::GenerateMove { side, purpose } => self.generate_move(side, purpose)?,
            Command::ShowBoard => format!("\n{}", self.board.diagram().trim_end()),
            Command::FinalScore if self.is_go() => self.score_of_go(),
            Command::FinalScore => self.result().ok_or("cannot score: the game is not over")?,
            Command::FinalResult => self.result().unwrap_or("The game is not over".into()),
            Command::Rows => self.rows().join("\n"),
            Command::LegalMoves => self.board.legal_moves(Spelling::Protocol).join(" "),
            Command::SideToMove => self.board.name_of_mover().to_lowercase(),
            Command::Go(command) => self.execute_for_go(command)?,
            change => self.change(change).map(|()| String::new())?,
        })
    }

    /// Carries out a command that has no answer.
    fn change(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::SetGame(name) => {
                let game = self
                    .engine
                    .games
                    .find(&name)
                    .ok()
                    .filter(|it| it.start().is::<Go>() || it.start().is::<Othello>());
                self.switch_to(game.ok_or("unsupported game")?);
                self.is_game_named = true;
            }
            Command::BoardSize(size) => self.resize(size)?,
            Command::ClearBoard => self.clear(),
            Command::Komi(komi) => {
                let set = self.engine.games.configure("Komi", &komi, &mut self.board);
                // Othello has none, and takes any.
                set.or_else(|why| {
                    if self.is_go() { Err(format!("syntax error: {why}")) } else { Ok(()) }
                })?;
            }
            Command::Play(side, mv) => {
                self.play(side, &mv).map_err(|why| format!("illegal move: {why}"))?
            }
            Command::Undo => self.undo()?,
            Command::TimeSettings(settings) => self.clocks = [Clock::new(settings); 2],
            Command::TimeLeft { side, time, moves } => self.clocks[side.index()].set(time, moves),
            _ => {}
        }
        Ok(())
    }

    fn switch_to(&mut self, game: GameKind) {
        if game != self.board.game() {
            self.board = self.engine.games.start(game);
            self.engine.prepare_for(game);
            self.clear();
        }
    }

    fn resize(&mut self, size: Option<usize>) -> Result<(), String> {
        if self.is_go() || size != Some(8) {
            let size =
                size.filter(|_| self.is_go() || !self.is_game_named).ok_or("unacceptable size")?;
            let go = self.engine.games.find(Go::NAME)?;
            let mut board =
                if self.is_go() { self.board.clone() } else { self.engine.games.start(go) };
            board.configure("BoardSize", &size.to_string()).map_err(|_| "unacceptable size")?;
            self.engine.prepare_for(go);
            self.board = board;
        }
        self.clear();
        Ok(())
    }

    fn clear(&mut self) {
        self.clocks = self.clocks.map(Clock::restarted);
        (self.plies_before, self.hopeless_moves) = Default::default();
        self.board.set_up(None, &mut Vec::new()).expect("a game has its start");
        self.engine.forget();
    }

    /// By the rules alone, once the game is over.
    fn result(&self) -> Option<String> {
        self.board.outcome().map(result_text)
    }

    /// The board as GoGui wants it, with the highest row first.
    fn rows(&self) -> Vec<String> {
        let picture = self.board.picture(self.board.plies()).expect("both games have pictures");
        let letter = |cell: &Cell| {
            cell.token.map_or(".", |it| if it.side == Side::First { "X" } else { "O" })
        };
        let mut rows: Vec<_> = picture
            .cells
            .chunks(picture.width)
            .map(|row| Vec::from_iter(row.iter().map(letter)).join(" "))
            .collect();
        if !self.is_go() {
            rows.reverse();
        }
        rows
    }
}
