//! Lines are done one after another. While one of them waits for a search, the next ones queue.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::Instant;

use console::style;
use crossbeam_channel::{Receiver, RecvError, at, never, select_biased};

use super::action::{Action, begins_with, interpret, is_quit};
use super::completion::Vocabulary;
use super::editor::{Editor, Handover, Typed};
use super::paste::Paste;
use super::words;
use crate::analysis::{Runner, wording};
use crate::engine::{Board, Conclusion, Engine, Event, Options, Order, Summary};
use crate::protocol::uci::{Change, Command, Fault, Parsed, Question};
use crate::search::Control;
use crate::session::{Clocks, Collection, Session};

const GREETING: &str = "Type a move, 'play' for a game, or 'help'. Ctrl-D leaves.";

pub struct Conversation<'a> {
    pub engine: &'a mut Engine,
    pub session: Session,
    /// What was last loaded or listed.
    pub collection: Option<Collection>,
    /// Whether each move's score is drawn on its cell.
    pub shows_scores: bool,
    paste: Paste,
    /// Whether a search of the current line was stopped, so that any others should be too.
    is_interrupted: bool,
    editor: Editor,
    is_prompt_due: bool,
    queue: VecDeque<String>,
    handover: Option<Handover>,
}

impl<'a> Conversation<'a> {
    pub fn new(engine: &'a mut Engine, board: &Board) -> io::Result<Self> {
        Ok(Self {
            engine,
            session: Session::new(board),
            collection: None,
            shows_scores: false,
            paste: Paste::default(),
            is_interrupted: false,
            editor: Editor::new()?,
            is_prompt_due: true,
            queue: VecDeque::new(),
            handover: None,
        })
    }

    pub fn run(&mut self, first_line: &str) -> Handover {
        if is_quit(first_line) {
            return Ok(None);
        }
        let identity = self.engine.identity;
        let name = style(format!("{} {}", identity.name, identity.version)).bold();
        self.say(format!("{name}. {GREETING}"));
        self.show();
        self.receive(Ok(Typed::Text(first_line.trim_end().into())));
        loop {
            if let Some(line) = self.queue.pop_front() {
                self.is_interrupted = false;
                let action = interpret(&line, self.session.board());
                action
                    .and_then(|action| self.perform(action))
                    .unwrap_or_else(|why| self.refuse(why));
            } else if let Some(handover) = self.handover.take() {
                return handover;
            } else {
                self.editor.teach(self.vocabulary());
                self.prompt();
                let deadline = self.session.clocks().and_then(Clocks::deadline);
                let flag = deadline.map_or_else(never, |(_, time)| at(time));
                let typed = select_biased! {
                    recv(self.editor.typed) -> typed => typed.map_err(io::Error::other)?,
                    recv(flag) -> _ => {
                        self.session.check_flag().then(|| self.show());
                        continue;
                    }
                };
                if matches!(typed, Typed::Interrupt) {
                    self.say("No search is running. Ctrl-D leaves.");
                }
                self.receive(Ok(typed));
            }
        }
    }

    pub fn say(&mut self, text: impl AsRef<str>) {
        self.editor.print(text.as_ref());
    }

    fn refuse(&mut self, why: String) {
        self.report([Fault::Error(why)]);
    }

    pub fn report(&mut self, faults: impl IntoIterator<Item = Fault>) {
        for fault in faults {
            let (kind, message) = match fault {
                Fault::Error(message) => (style("error:").red(), message),
                Fault::Warning(message) => (style("warning:").yellow(), message),
            };
            self.say(format!("{} {}", kind.bold(), message.replace(char::is_control, " ")));
        }
    }

    /// Runs a job to its end. Any line that needs the engine stops one that `is_endless`.
    pub fn run_job(
        &mut self,
        start: impl FnOnce(&mut Engine, Arc<Control>),
        is_endless: bool,
        mut on_event: impl FnMut(&mut Self, Event),
    ) -> Conclusion {
        let control = Arc::new(Control::timed_from(Instant::now()));
        start(self.engine, Arc::clone(&control));
        let (events, typed) = (self.engine.events().clone(), self.typed());
        self.editor.teach(self.vocabulary());
        loop {
            if !self.keeps_waiting(is_endless) {
                control.stop();
            }
            select_biased! {
                recv(events) -> event => match event {
                    Ok(Event::Finished(conclusion)) => return conclusion,
                    Ok(event) => {
                        if let Event::Failed(failure) = &event {
                            self.refuse(failure.to_string());
                        }
                        on_event(self, event);
                    }
                    Err(_) => return Conclusion::NoMove,
                },
                recv(typed) -> typed => self.receive(typed),
            }
        }
    }

    /// What a command that waits has to hand to [`Self::receive`].
    pub fn typed(&self) -> Receiver<Typed> {
        self.editor.typed.clone()
    }

    pub fn receive(&mut self, typed: Result<Typed, RecvError>) {
        self.is_prompt_due = true;
        match typed {
            Ok(Typed::Text(text)) => {
                self.queue.extend(self.paste.pieces(&text));
                if self.paste.has_just_begun() {
                    self.say(
                        "Reading a game; its result or an empty line after its moves ends it.",
                    );
                }
            }
            Ok(Typed::End) => self.handover = Some(self.editor.close()),
            Ok(Typed::Interrupt) | Err(_) => {
                (self.queue, self.paste) = Default::default();
                self.is_interrupted = true;
            }
        }
    }

    /// Looks at what has been typed meanwhile, and returns whether the work is still wanted.
    pub fn keeps_waiting(&mut self, is_endless: bool) -> bool {
        while let Some(line) = self.queue.pop_front_if(|_| is_endless && !self.is_interrupted) {
            if !self.answer_at_once(&line) {
                self.queue.push_front(line);
                self.is_interrupted = true;
            }
        }
        self.is_interrupted |=
            self.handover.is_some() || self.queue.iter().any(|line| begins_with(line, &["stop"]));
        if !self.is_interrupted {
            self.prompt();
        }
        !self.is_interrupted
    }

    /// Deals with a line that leaves the engine alone, and returns whether it was one.
    fn answer_at_once(&mut self, line: &str) -> bool {
        let done = match interpret(line, self.session.board()) {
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
            Action::Moves(words) => {
                self.session.play(&words).map_err(|why| why.0)?;
                self.go_on();
            }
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
        let (mut board, mut warnings) = (self.session.board().clone(), Vec::new());
        let is_new_game = match change {
            Change::NewGame => return self.engine.forget(),
            Change::RefusedPosition => return,
            Change::SetOption { name, value } => {
                let done = self.engine.set_option((&name, &value), &mut board, &mut warnings);
                done.map(|()| !self.session.follow(&board))
            }
            Change::Position { text, moves } => {
                let board = self.engine.games.start(board.game()).at(
                    text.as_deref(),
                    &moves,
                    &mut warnings,
                );
                board.map(|board| self.session.begin(&board)).map(|()| true)
            }
        };
        self.report(Fault::list(warnings, is_new_game.clone().map(drop)));
        if is_new_game == Ok(true) {
            self.session.leave_side();
            self.show();
        }
    }

    fn answer(&mut self, question: Question) {
        let board = self.session.board();
        let text = match question {
            Question::Handshake(_) => return,
            Question::Help => include_str!("help.txt").trim_end().into(),
            Question::Diagram => {
                self.show();
                format!("Fen: {}", self.session.board().position_text())
            }
            Question::LegalMoves => words::paragraph(&board.legal_moves_for_people()),
            Question::Evaluation => {
                let score =
                    wording::score(self.engine.of(board.game()).evaluate(board), &board.game());
                format!("{score} for {}, without a search", board.name_of_mover())
            }
            Question::Query(query) => format!("response {}", query.response(board)),
        };
        self.say(text);
    }

    fn vocabulary(&self) -> Vocabulary {
        let (board, games) = (self.session.board(), &self.engine.games);
        let options = games.options(board.game());
        Vocabulary {
            game: board.game().name,
            games: games.names(),
            sides: board.game().side_names.map(str::to_lowercase).into(),
            moves: board.legal_moves_for_people(),
            options: options.iter().map(|it| (it.name, it.domain.choices().to_vec())).collect(),
        }
    }
}

impl Runner for Conversation<'_> {
    fn options(&self) -> Options {
        self.engine.options
    }

    fn search(&mut self, board: &Board, order: Order) -> Summary {
        let mut summary = Summary::default();
        let start = |engine: &mut Engine, control| engine.start_search(board, order, control);
        let conclusion = self.run_job(start, false, |_, event| summary.add(event));
        summary.add(Event::Finished(conclusion));
        summary
    }

    fn is_interrupted(&self) -> bool {
        self.is_interrupted
    }
}
