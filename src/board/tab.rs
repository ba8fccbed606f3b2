//! One tab of the browser. It does the page's commands in their order, and between them whatever
//! search is due. Any command stops a search.

use std::collections::VecDeque;
use std::net::TcpStream;
use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::{Receiver, RecvError, at, never, select_biased};
use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use super::server::Shared;
use super::{Command, view};
use crate::analysis::Runner;
use crate::analysis::review::{Pending, Step};
use crate::engine::{Board, Engine, Event, Options, Order, Progress, Summary};
use crate::search::Control;
use crate::session::{Clocks, Collection, Due, Session};

/// All that a tab finds again after a reload.
#[derive(Clone)]
pub struct Desk {
    pub session: Session,
    pub collection: Option<Collection>,
    pub(super) is_analysing: bool,
    pub(super) is_reviewing: bool,
}

impl Desk {
    pub fn new(board: &Board) -> Self {
        Self {
            session: Session::new(board),
            collection: None,
            is_analysing: true,
            is_reviewing: false,
        }
    }
}

type Commands = Receiver<Result<Command, String>>;

pub struct Tab<'a> {
    pub engine: Engine,
    pub desk: Desk,
    pub review: Option<Pending>,
    /// Whether the position has had all the analysis that it gets unasked.
    pub is_analysed: bool,
    socket: WebSocket<TcpStream>,
    commands: Commands,
    queue: VecDeque<Result<Command, String>>,
    is_closed: bool,
    /// Where its desk is kept, and under which name.
    home: (&'a Shared, &'a str),
}

impl<'a> Tab<'a> {
    pub fn new(
        engine: Engine,
        desk: Desk,
        (socket, commands): (WebSocket<TcpStream>, Commands),
        home: (&'a Shared, &'a str),
    ) -> Self {
        Self {
            engine,
            desk,
            review: None,
            is_analysed: false,
            socket,
            commands,
            queue: VecDeque::new(),
            is_closed: false,
            home,
        }
    }

    pub fn run(mut self) {
        self.send(view::greeting(&self.engine, self.home.1));
        if self.desk.is_reviewing {
            self.queue.push_back(Ok(Command::Review));
        }
        self.show();
        while !self.is_closed || !self.queue.is_empty() {
            if let Some(command) = self.queue.pop_front() {
                command
                    .and_then(|command| self.execute(command))
                    .unwrap_or_else(|why| self.refuse(&why));
            } else if let Some(due) = self.desk.session.due(self.engine.options) {
                self.reply(due);
            } else if self.desk.is_analysing && !self.is_analysed && self.review.is_none() {
                self.analyse();
            } else {
                self.wait();
            }
        }
    }

    pub fn send(&mut self, message: Value) {
        self.is_closed |= self.socket.send(Message::text(message.to_string())).is_err();
    }

    pub fn refuse(&mut self, why: &str) {
        self.send(json!({"type": "error", "text": why}));
    }

    pub fn tell(&mut self, news: &str) {
        self.send(json!({"type": "notice", "text": news}));
    }

    /// After any change. The desk is kept first, so that a reload finds all that the page has seen.
    pub fn show(&mut self) {
        self.home.0.keep(self.home.1, self.desk.clone());
        self.is_analysed = false;
        let state = view::state(&self.desk, &mut self.engine);
        self.send(state);
    }

    fn reply(&mut self, due: Due) {
        let played = match due {
            Due::Pass(pass) => self.desk.session.play(&[&pass]),
            Due::Search(order) => {
                let found = self.search(&self.desk.session.board().clone(), order);
                let Some(best) = found.best.filter(|_| !self.is_interrupted()) else { return };
                self.desk.session.play_reply(&best, found.score)
            }
        };
        played.unwrap_or_else(|why| self.refuse(&why.0));
        self.show();
    }

    fn flag(&self) -> Receiver<Instant> {
        self.desk
            .session
            .clocks()
            .and_then(Clocks::deadline)
            .map_or_else(never, |(_, time)| at(time))
    }

    fn wait(&mut self) {
        let steps = self.review.as_ref().map_or_else(never, |review| review.steps.clone());
        select_biased! {
            recv(self.commands) -> command => self.receive(command),
            recv(self.flag()) -> _ => self.queue.push_back(Ok(Command::CheckFlag)),
            recv(steps) -> step => self.advance_review(step),
        }
    }

    fn receive(&mut self, command: Result<Result<Command, String>, RecvError>) {
        self.is_closed |= command.is_err();
        self.queue.extend(command);
    }

    fn advance_review(&mut self, step: Result<Step, RecvError>) {
        let Some(pending) = &mut self.review else { return };
        match pending.take(step) {
            Ok(None) => {
                let [done, total] = pending.progress;
                return self.send(json!({"type": "progress", "done": done, "total": total}));
            }
            Ok(review) => self.desk.session.keep_review(review),
            Err(why) => self.refuse(&why.to_string()),
        }
        (self.review, self.desk.is_reviewing) = (None, false);
        self.show();
    }

    pub fn search_aloud(
        &mut self,
        board: &Board,
        order: Order,
        mut on_progress: impl FnMut(&mut Self, &Progress),
    ) -> Summary {
        let (control, events) =
            (Arc::new(Control::timed_from(Instant::now())), self.engine.events().clone());
        self.engine.start_search(board, order, Arc::clone(&control));
        let mut summary = Summary::default();
        while !summary.is_finished {
            let (commands, flag) = if self.is_interrupted() {
                control.stop();
                (never(), never())
            } else {
                (self.commands.clone(), self.flag())
            };
            select_biased! {
                recv(commands) -> command => self.receive(command),
                recv(flag) -> _ => self.queue.push_back(Ok(Command::CheckFlag)),
                recv(events) -> event => {
                    let event = event.expect("the search thread survives its jobs");
                    match &event {
                        Event::Progress(progress) if !self.is_interrupted() => on_progress(self, progress),
                        Event::Failed(failure) => self.refuse(&failure.to_string()),
                        _ => {}
                    }
                    summary.add(event);
                }
            }
        }
        summary
    }
}

impl Runner for Tab<'_> {
    fn options(&self) -> Options {
        self.engine.options
    }

    fn search(&mut self, board: &Board, order: Order) -> Summary {
        self.search_aloud(board, order, |_, _| ())
    }

    fn is_interrupted(&self) -> bool {
        self.is_closed || !self.queue.is_empty()
    }
}
