//! The protocol of the NBoard GUI, version 2. Commands take effect in order, and only `ping` and
//! `quit` interrupt a search.

mod command;
mod reply;

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, never, select_biased};

use self::command::{Command, parse};
use super::Client;
use super::input::{InputLine, MOST_WAITING};
use super::output::Output;
use crate::engine::{Board, Engine, Event, Options, Order, Summary};
use crate::game::Side;
use crate::records::{self, ggf};
use crate::search::{Clock, Control, Limits};

const USUAL_DEPTH: u32 = 12;

pub fn is_handshake(line: &str) -> bool {
    parse(line) == Some(Ok(Command::Greet))
}

pub fn serve(
    Client { engine, board, output, lines }: Client,
    opening: Option<InputLine>,
) -> io::Result<()> {
    let mut connection = Connection {
        engine,
        board,
        output,
        lines: Some(lines),
        waiting: VecDeque::new(),
        interrupts: 0,
        depth: USUAL_DEPTH,
        time_left: [None; 2],
        has_position: true,
    };
    if let Some(line) = opening {
        connection.receive(Some(line));
    }
    while let Some(command) = connection.next_command()? {
        match command {
            Ok(Command::Quit) => break,
            Ok(command) => connection.execute(command)?,
            Err(refusal) => connection.refuse(&refusal),
        }
    }
    connection.output.flush()
}

struct Connection {
    engine: Engine,
    board: Board,
    output: Output,
    /// `None` once the input has ended.
    lines: Option<Receiver<InputLine>>,
    waiting: VecDeque<Result<Command, String>>,
    /// How many of the waiting commands stop a search.
    interrupts: usize,
    depth: u32,
    time_left: [Option<Duration>; 2],
    /// False from a refused game or move to the next good game, so that no other is searched.
    has_position: bool,
}

fn is_interrupt(command: &Result<Command, String>) -> bool {
    matches!(command, Ok(Command::Ping(_) | Command::Quit))
}

impl Connection {
    fn receive(&mut self, line: Option<InputLine>) {
        let Some(line) = line else { return self.lines = None };
        if line.is_too_long {
            self.waiting.push_back(Err(InputLine::too_long()));
            // What is left of a game or a move must not be searched as if it were whole.
            let is_position = |it| matches!(it, Ok(Command::SetGame(_) | Command::Move { .. }));
            if parse(&line.text).is_some_and(is_position) {
                self.waiting.push_back(Ok(Command::SetGame(String::new())));
            }
            return;
        }
        match parse(&line.text) {
            Some(command) => {
                self.interrupts += usize::from(is_interrupt(&command));
                self.waiting.push_back(command);
            }
            None => log::info!("ignored, as NBoard asks: {}", line.text),
        }
    }

    fn next_command(&mut self) -> io::Result<Option<Result<Command, String>>> {
        self.output.flush()?;
        while self.waiting.is_empty()
            && let Some(lines) = &self.lines
        {
            self.receive(lines.recv().ok());
        }
        let command = self.waiting.pop_front();
        self.interrupts -= usize::from(command.as_ref().is_some_and(is_interrupt));
        Ok(command)
    }

    /// The protocol has no errors, but the GUI shows a status.
    fn refuse(&mut self, why: &str) {
        self.output.line(format_args!("status error: {}", why.replace(char::is_control, " ")));
    }

    fn execute(&mut self, command: Command) -> io::Result<()> {
        match command {
            Command::Greet => {
                self.output.line(format_args!("set myname {}", self.engine.identity.name))
            }
            Command::SetDepth(depth) => self.depth = depth,
            Command::SetGame(record) => {
                let result = self.set_game(&record);
                self.has_position = result.is_ok();
                result.unwrap_or_else(|why| self.refuse(&format!("game refused: {why}")));
            }
            Command::Move { .. } | Command::Go | Command::Hint(_) | Command::Analyze
                if !self.has_position =>
            {
                self.refuse("there is no position, since a game or a move was refused");
                if command == Command::Go {
                    self.output.line("=== PA");
                }
            }
            Command::Move { square, time } => self.play(&square, time),
            Command::Go => self.go()?,
            Command::Hint(lines) => self.hint(lines)?,
            Command::Analyze => self.analyze()?,
            Command::Ping(number) => self.output.line(format_args!("pong {number}")),
            Command::Learn => self.output.line("learned"),
            Command::Quit => {}
        }
        Ok(())
    }

    fn set_game(&mut self, record: &str) -> Result<(), String> {
        let loaded = records::read(record, &self.board).next().ok_or("it is empty")?;
        self.board = loaded.map_err(|error| error.problem)?.board;
        self.time_left = ggf::time_left(record);
        Ok(())
    }

    fn play(&mut self, square: &str, time: Duration) {
        if let Err(why) = self.board.play_word(square) {
            self.has_position = false;
            return self.refuse(&format!("move refused: {why}"));
        }
        let mover = !self.board.side_to_move();
        if let Some(left) = &mut self.time_left[mover.index()] {
            *left = left.saturating_sub(time);
        }
    }

    /// The depth is for the midgame. An ending is solved once that takes about as long.
    fn depth_limit(&self) -> Limits {
        let empties = self.board.position_text().matches('-').count() as u32;
        let is_solved = empties <= self.depth.saturating_add(self.depth.min(8));
        if is_solved { Limits::default() } else { Limits::depth(self.depth) }
    }

    fn without_book(&self, lines: usize) -> Options {
        let mut options = self.engine.options;
        (options.lines, options.own_book) = (lines, Some(false));
        options
    }

    fn hint(&mut self, lines: usize) -> io::Result<()> {
        let book = self.engine.book(self.board.game());
        let depth = book.entry(&self.board).map_or(0, |entry| entry.depth);
        for line in
            book.moves(&self.board).iter().take(lines).filter_map(|it| reply::book(it, depth))
        {
            self.output.line(line);
        }
        self.search(self.depth_limit(), self.without_book(lines), true).map(drop)
    }

    fn go(&mut self) -> io::Result<()> {
        self.engine.options.lines = 1;
        let time_left = self.time_left[self.board.side_to_move().index()];
        let clock = time_left.map(|remaining| Clock { remaining, ..Clock::default() });
        let started = Instant::now();
        let Summary { best, score, progress, .. } =
            self.search(Limits { clock, ..self.depth_limit() }, self.engine.options, true)?;
        let nodes = progress.map_or(0, |progress| progress.nodes);
        let (mv, seconds) =
            (ggf::square(best.as_deref().unwrap_or("pass")), started.elapsed().as_secs_f64());
        self.output.line(format_args!("nodestats {nodes} {seconds:.3}"));
        self.output.line(format_args!("=== {mv}/{}/{seconds:.3}", reply::discs(score)));
        Ok(())
    }

    /// Goes backwards, so that each search finds the later ones in the table. The GUI plots the values
    /// as Black's.
    fn analyze(&mut self) -> io::Result<()> {
        let game = self.board.clone();
        for plies in (0..=game.plies()).rev() {
            self.board.truncate(plies);
            let score = self.search(self.depth_limit(), self.without_book(1), false)?.score;
            if self.interrupts > 0 {
                break;
            }
            let blacks = if self.board.side_to_move() == Side::First { score } else { -score };
            self.output.line(format_args!("analysis {plies} {}", reply::discs(blacks)));
        }
        self.board = game;
        Ok(())
    }

    /// Searches while it takes in the lines that arrive.
    fn search(&mut self, limits: Limits, options: Options, is_shown: bool) -> io::Result<Summary> {
        let control = Arc::new(Control::timed_from(Instant::now()));
        self.engine.start_search(&self.board, Order::new(limits, options), Arc::clone(&control));
        let (events, no_lines) = (self.engine.events().clone(), never());
        let mut summary = Summary::default();
        while !summary.is_finished {
            if self.interrupts > 0 {
                control.stop();
            }
            self.output.flush()?;
            let lines = self.lines.as_ref().filter(|_| self.waiting.len() < MOST_WAITING);
            let event = select_biased! {
                recv(events) -> event => event.map_err(io::Error::other)?,
                recv(lines.unwrap_or(&no_lines)) -> line => {
                    self.receive(line.ok());
                    continue;
                }
            };
            match &event {
                Event::Progress(progress) if is_shown => {
                    for line in &progress.lines {
                        self.output.line(reply::search(progress, line));
                    }
                }
                Event::Failed(failure) => self.refuse(&failure.to_string()),
                _ => {}
            }
            summary.add(event);
        }
        Ok(summary)
    }
}
