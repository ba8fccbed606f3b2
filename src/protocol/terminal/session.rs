//! Lines are done one after another. While one of them waits for a search, the next ones queue.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::Instant;

use console::style;
use crossbeam_channel::select_biased;

use super::action::{Action, begins_with, interpret, is_quit};
use super::completion::Vocabulary;
use super::editor::{Editor, Ending, Typed};
use super::game::Game;
use super::words;
use crate::engine::{Conclusion, Engine, Event};
use crate::game::Side;
use crate::protocol::uci::{self, Change, Command, Fault, Handler, Parsed, Question};
use crate::search::Control;

const GREETING: &str = "Type a move, 'play' for a game, or 'help'. Ctrl-D leaves.";

pub struct Session<'a> {
    pub handler: &'a mut Handler,
    /// The person's side, in a game against the engine.
    pub person: Option<Side>,
    /// The level that `play` was given, which overrides the options.
    pub elo: Option<u32>,
    /// Whether a search of the current line was stopped, so that any others should be too.
    pub is_interrupted: bool,
    editor: Editor,
    is_prompt_due: bool,
    queue: VecDeque<String>,
    ending: Option<Ending>,
}

impl<'a> Session<'a> {
    pub fn new(handler: &'a mut Handler) -> io::Result<Self> {
        Ok(Self {
            handler,
            person: None,
            elo: None,
            is_interrupted: false,
            editor: Editor::new()?,
            is_prompt_due: true,
            queue: VecDeque::new(),
            ending: None,
        })
    }

    pub fn run(mut self, first_line: &str) -> Ending {
        if is_quit(first_line) {
            return Ok(None);
        }
        let name = style(concat!("Plyward ", env!("CARGO_PKG_VERSION"))).bold();
        self.say(format!("{name}. {GREETING}"));
        self.show();
        self.queue.push_back(first_line.into());
        loop {
            if let Some(line) = self.queue.pop_front() {
                self.is_interrupted = false;
                let action = interpret(&line, &self.game());
                action
                    .and_then(|action| self.perform(action))
                    .unwrap_or_else(|why| self.refuse(why));
            } else if let Some(ending) = self.ending.take() {
                return ending;
            } else {
                self.editor.teach(self.vocabulary());
                self.prompt();
                match self.editor.typed.recv().map_err(io::Error::other)? {
                    Typed::Interrupt => self.say("No search is running. Ctrl-D leaves."),
                    Typed::Text(text) => self.queue.extend(text.lines().map(String::from)),
                    Typed::End => self.ending = Some(self.editor.close()),
                }
                self.is_prompt_due = true;
            }
        }
    }

    pub fn say(&mut self, text: impl AsRef<str>) {
        self.editor.print(text.as_ref());
    }

    fn refuse(&mut self, why: String) {
        self.report(vec![Fault::Error(why)]);
    }

    pub fn report(&mut self, faults: Vec<Fault>) {
        for fault in faults {
            let (kind, message) = match fault {
                Fault::Error(message) => (style("error:").red(), message),
                Fault::Warning(message) => (style("warning:").yellow(), message),
            };
            self.say(format!("{} {}", kind.bold(), message.replace(char::is_control, " ")));
        }
    }

    pub fn game(&self) -> Game {
        Game::on(self.handler.engine.board(), self.handler.engine.game())
    }

    pub fn set_game(&mut self, game: &Game) {
        self.handler.engine.select_game(game.kind);
        game.put_on(self.handler.engine.board_mut());
    }

    /// Runs a job to its end. Any line that needs the engine stops one that `is_endless`.
    pub fn run_job(
        &mut self,
        start: impl FnOnce(&Engine, Arc<Control>),
        is_endless: bool,
        mut on_event: impl FnMut(&mut Self, Event),
    ) -> Conclusion {
        let control = Arc::new(Control::timed_from(Instant::now()));
        start(&self.handler.engine, Arc::clone(&control));
        let (events, typed) = (self.handler.engine.events().clone(), self.editor.typed.clone());
        self.editor.teach(self.vocabulary());
        loop {
            while let Some(line) = self.queue.pop_front_if(|_| is_endless && !self.is_interrupted) {
                if !self.answer_at_once(&line) {
                    self.queue.push_front(line);
                    self.is_interrupted = true;
                }
            }
            self.is_interrupted |=
                self.ending.is_some() || self.queue.iter().any(|line| begins_with(line, &["stop"]));
            if self.is_interrupted {
                control.stop();
            } else {
                self.prompt();
            }
            select_biased! {
                recv(events) -> event => match event {
                    Ok(Event::Finished(conclusion)) => return conclusion,
                    Ok(Event::Failed(failure)) => self.refuse(failure.to_string()),
                    Ok(event) => on_event(self, event),
                    Err(_) => return Conclusion::NoMove,
                },
                recv(typed) -> typed => {
                    self.is_prompt_due = true;
                    match typed {
                        Ok(Typed::Text(text)) => self.queue.extend(text.lines().map(String::from)),
                        Ok(Typed::End) => self.ending = Some(self.editor.close()),
                        Ok(Typed::Interrupt) | Err(_) => {
                            self.queue.clear();
                            self.is_interrupted = true;
                        }
                    }
                }
            }
        }
    }

    /// Deals with a line that leaves the engine alone, and returns whether it was one.
    fn answer_at_once(&mut self, line: &str) -> bool {
        let done = match interpret(line, &self.game()) {
            Ok(Action::Nothing) => Ok(()),
            Ok(
                action @ Action::Uci(Parsed {
                    command: None | Some(Command::IsReady | Command::Question(_)),
                    ..
                }),
            ) => self.perform(action),
            Ok(_) => return false,
            Err(why) => Err(why),
        };
        done.unwrap_or_else(|why| self.refuse(why));
        true
    }

    fn prompt(&mut self) {
        if std::mem::take(&mut self.is_prompt_due) && self.editor.typed.is_empty() {
            self.editor.prompt();
        }
    }

    fn perform(&mut self, action: Action) -> Result<(), String> {
        match action {
            Action::Nothing => {}
            Action::Command(deed, rest) => deed(self, rest)?,
            Action::Moves(game) => self.go_on_from(&game),
            Action::Position(text) => {
                self.change(Change::Position { text: Some(text.into()), moves: String::new() });
            }
            Action::Uci(Parsed { command, faults }) => {
                self.report(faults);
                match command {
                    None | Some(Command::Stop | Command::PonderHit | Command::Quit) => {}
                    Some(Command::IsReady) => self.say("readyok"),
                    Some(Command::Go(go)) => self.analyse(*go)?,
                    Some(Command::Perft(depth)) => self.perft(depth),
                    Some(Command::Change(change)) => self.change(change),
                    Some(Command::Question(question)) => self.answer(question),
                }
            }
        }
        Ok(())
    }

    /// Unlike a GUI, a person still wants the old game after a refused position.
    fn change(&mut self, change: Change) {
        let (before, is_position) = (self.game(), matches!(change, Change::Position { .. }));
        let faults = self.handler.apply(change);
        self.report(faults);
        if !std::mem::replace(&mut self.handler.has_position, true) {
            self.set_game(&before);
        } else if is_position || self.handler.engine.game().name != before.kind.name {
            self.person = None;
            self.show();
        }
    }

    fn answer(&mut self, question: Question) {
        let (player, game) = (self.handler.engine.player(), self.handler.engine.game());
        let text = match question {
            Question::Handshake(_) => return,
            Question::Help => include_str!("help.txt").trim_end().into(),
            Question::Diagram => {
                let position = player.board().position_text();
                self.show();
                format!("Fen: {position}")
            }
            Question::LegalMoves => words::paragraph(&player.board().legal_moves_for_people()),
            Question::Evaluation => {
                let side = game.side_names[player.board().side_to_move().index()];
                format!("{} for {side}, without a search", words::score(player.evaluate(), game))
            }
            Question::Query(query) => format!("response {}", uci::respond(player.board(), query)),
        };
        self.say(text);
    }

    fn vocabulary(&self) -> Vocabulary {
        let (engine, games) = (&self.handler.engine, &self.handler.games);
        Vocabulary {
            game: engine.game().name,
            games: games.iter().map(|game| game.name).collect(),
            sides: engine.game().side_names.map(str::to_lowercase).into(),
            moves: engine.board().legal_moves_for_people(),
            options: uci::option_choices(games, engine.game()),
        }
    }
}
