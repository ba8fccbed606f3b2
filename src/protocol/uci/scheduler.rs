//! When each command takes effect. This loop waits only for input or events, never for a search.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, at, never, select_biased};

use super::command::{Command, Parsed};
use super::go::Go;
use super::handler::Handler;
use super::parse::{parse, refuse};
use super::reply::write_fault;
use crate::engine::{Conclusion, Event};
use crate::protocol::Protocol;
use crate::protocol::input::{InputLine, MOST_WAITING};
use crate::search::Control;

/// A stopped perft has no result, and scripts put `quit` straight after one.
const PERFT_GRACE: Duration = Duration::from_secs(2);

pub struct Scheduler<'a> {
    handler: Handler<'a>,
    running: Option<Running>,
    /// Commands that wait for the running job, in order.
    waiting: VecDeque<Waiting>,
    /// When `quit` came, or the input ended.
    closing: Option<Closing>,
    last_job_end: Instant,
    has_had_line: bool,
    /// Another protocol that the client has opened, and the line that did so.
    successor: Option<(Protocol, InputLine)>,
}

struct Running {
    control: Arc<Control>,
    is_perft: bool,
    is_pondering: bool,
    is_infinite: bool,
    is_stopping: bool,
    /// The result of a search that ran out of work before the client wanted it.
    held: Option<Conclusion>,
}

impl Running {
    /// Whether only the client can end it.
    fn is_open_ended(&self) -> bool {
        (self.is_pondering || self.is_infinite) && !self.is_stopping
    }

    fn stop(&mut self) {
        self.is_stopping = true;
        self.control.stop();
    }
}

struct Waiting {
    line: Parsed,
    received: Instant,
    /// A `stop` came after it.
    is_stopped: bool,
}

#[derive(Clone, Copy)]
enum Closing {
    EndOfInput,
    Quit { perft_deadline: Instant },
}

impl<'a> Scheduler<'a> {
    pub fn new(handler: Handler<'a>) -> Self {
        Self {
            handler,
            running: None,
            waiting: VecDeque::new(),
            closing: None,
            last_job_end: Instant::now(),
            has_had_line: false,
            successor: None,
        }
    }

    /// Returns once the input is over, or opens another protocol, and every `go` has its answer.
    pub fn run(
        &mut self,
        lines: &Receiver<InputLine>,
    ) -> io::Result<Option<(Protocol, InputLine)>> {
        let events = self.handler.engine.events().clone();
        let (no_lines, no_deadline) = (never(), never());
        loop {
            self.advance()?;
            if events.is_empty() {
                self.handler.output.flush()?;
            }
            let deadline = match (self.closing, &self.running) {
                (Some(_), None) => {
                    return self.handler.output.flush().map(|()| self.successor.take());
                }
                (Some(Closing::Quit { perft_deadline }), Some(job)) if !job.is_stopping => {
                    Some(at(perft_deadline))
                }
                _ => None,
            };
            let is_listening = self.closing.is_none() && self.waiting.len() < MOST_WAITING;
            select_biased! {
                recv(events) -> event => self.on_event(event.map_err(io::Error::other)?),
                recv(if is_listening { lines } else { &no_lines }) -> line => match line {
                    Ok(line) => self.on_line(line),
                    Err(_) => self.closing = Some(Closing::EndOfInput),
                },
                recv(deadline.as_ref().unwrap_or(&no_deadline)) -> _ => self.stop_all(),
            }
        }
    }

    fn on_event(&mut self, event: Event) {
        match (event, &mut self.running) {
            (Event::Finished(conclusion), Some(job)) => job.held = Some(conclusion),
            (event, _) => self.handler.style().write_event(self.handler.output, &event),
        }
    }

    fn on_line(&mut self, line: InputLine) {
        if !self.handler.is_dialect_fixed
            && let Some(protocol) = Protocol::opened_by(&line.text, !self.has_had_line)
        {
            (self.successor, self.closing) = (Some((protocol, line)), Some(Closing::EndOfInput));
            return;
        }
        let InputLine { text, is_too_long, received } = line;
        self.has_had_line |= !text.is_empty() && !text.starts_with('#');
        let line = if is_too_long { refuse(&text, InputLine::too_long()) } else { parse(&text) };
        match line.command {
            Some(Command::Stop) => self.stop_all(),
            Some(Command::PonderHit) => self.ponder_hit(received),
            Some(Command::Quit) => {
                self.closing = Some(Closing::Quit { perft_deadline: received + PERFT_GRACE });
            }
            _ => {}
        }
        let line = Waiting { line, received, is_stopped: false };
        if self.may_overtake(&line.line) {
            self.execute(line);
        } else {
            self.waiting.push_back(line);
        }
    }

    /// Whether a line is dealt with at once although a job is running.
    fn may_overtake(&self, line: &Parsed) -> bool {
        let Some(job) = &self.running else { return false };
        match line.command {
            Some(Command::Stop | Command::PonderHit | Command::Quit) => true,
            // After `stop`, the move comes first.
            Some(Command::IsReady) => !job.is_stopping,
            None => self.waiting.is_empty() && !job.is_stopping,
            Some(Command::Question(_)) => job.is_open_ended(),
            Some(Command::Go(_) | Command::Perft(_) | Command::Change(_)) => false,
        }
    }

    fn stop_all(&mut self) {
        self.running.iter_mut().for_each(Running::stop);
        let unmarked = self.waiting.iter_mut().rev().take_while(|waiting| !waiting.is_stopped);
        unmarked.for_each(|waiting| waiting.is_stopped = true);
    }

    /// Belongs to the latest `go`, which may still be waiting.
    fn ponder_hit(&mut self, received: Instant) {
        for waiting in self.waiting.iter_mut().rev() {
            if let Some(Command::Go(go)) = &mut waiting.line.command {
                if std::mem::take(&mut go.ponder) {
                    waiting.received = received;
                }
                return;
            }
        }
        if let Some(job) = &mut self.running {
            job.is_pondering = false;
            job.control.start_clock(received);
        }
    }

    /// Does all that can be done without waiting.
    fn advance(&mut self) -> io::Result<()> {
        loop {
            self.settle_job();
            let Some(next) = self.waiting.pop_front_if(|_| self.running.is_none()) else {
                return Ok(());
            };
            // Clearing a large table takes a while, and a move must not wait for that.
            self.handler.output.flush()?;
            self.execute(next);
        }
    }

    /// Stops a job that nobody is left to stop, and gives the result of one that is over.
    fn settle_job(&mut self) {
        let Some(job) = &mut self.running else { return };
        let needs_engine = |waiting: &Waiting| {
            matches!(
                waiting.line.command,
                Some(Command::Go(_) | Command::Perft(_) | Command::Change(_))
            )
        };
        let is_abandoned = || self.closing.is_some() || self.waiting.iter().any(needs_engine);
        let is_quitting = matches!(self.closing, Some(Closing::Quit { .. }));
        if (job.is_open_ended() && is_abandoned()) || (is_quitting && !job.is_perft) {
            job.stop();
        }
        if job.is_open_ended() {
            // Questions and `isready` that were queued behind this search's `go` are due now.
            for line in std::mem::take(&mut self.waiting) {
                self.execute(line);
            }
        } else if let Some(conclusion) = job.held.take() {
            self.handler.style().write_conclusion(self.handler.output, &conclusion);
            (self.running, self.last_job_end) = (None, Instant::now());
        }
    }

    fn execute(&mut self, Waiting { line, received, is_stopped }: Waiting) {
        line.faults.iter().for_each(|fault| write_fault(self.handler.output, fault));
        match line.command {
            None | Some(Command::Stop | Command::PonderHit | Command::Quit) => {}
            Some(Command::IsReady) => self.handler.output.line("readyok"),
            Some(Command::Change(change)) => self.handler.change(change),
            Some(Command::Question(question)) => self.handler.answer(question),
            Some(Command::Go(go)) => self.start_search(*go, received, is_stopped),
            Some(Command::Perft(depth)) => {
                let job = Running { is_perft: true, ..Self::new_job(is_stopped) };
                if self.handler.start_perft(depth, Arc::clone(&job.control)) {
                    self.running = Some(job);
                }
            }
        }
    }

    fn start_search(&mut self, go: Go, received: Instant, is_stopped: bool) {
        let is_infinite = go.infinite || !self.handler.limits(&go).is_bounded();
        let mut job = Running { is_pondering: go.ponder, is_infinite, ..Self::new_job(is_stopped) };
        if !go.ponder {
            // The client's clock has run since it sent the line, unless it queued searches.
            job.control.start_clock(received.max(self.last_job_end));
        }
        if !self.handler.start_search(go, Arc::clone(&job.control)) {
            job.held = Some(Conclusion::NoMove);
        }
        self.running = Some(job);
    }

    fn new_job(is_stopped: bool) -> Running {
        let mut job = Running {
            control: Arc::default(),
            is_perft: false,
            is_pondering: false,
            is_infinite: false,
            is_stopping: false,
            held: None,
        };
        if is_stopped {
            job.stop();
        }
        job
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::io;
    use crate::engine::{Engine, GameKind, Games};
    use crate::game::{GameHistory, Score};
    use crate::games::Profile;
    use crate::games::tictactoe::TicTacToe;
    use crate::protocol::input::read_in_background;
    use crate::protocol::output::Output;
    use crate::protocol::{Client, uci};
    use crate::search::{Bucket, MoveOf, RootTask, Searcher, Stopped, Table, Watch};

    /// Prefers later moves, and panics at depth 2.
    struct Fragile;

    impl Searcher for Fragile {
        type Game = TicTacToe;

        fn new(_: crate::search::WeightsOf<Self>) -> Self {
            Self
        }

        fn set_root(&mut self, _: &GameHistory<TicTacToe>) {}

        fn search_move(
            &mut self,
            task: RootTask<MoveOf<Self>>,
            _: &Table,
            _: &mut Watch,
        ) -> Result<Score, Stopped> {
            assert!(task.iteration.depth < 2, "too deep");
            Ok(Score(task.rank as i32))
        }

        fn continuation(&self) -> &[MoveOf<Self>] {
            &[]
        }

        fn bucket_use(_: &Bucket, _: u8) -> f32 {
            0.0
        }
    }

    #[test]
    fn a_search_that_panics_still_gives_its_best_move_and_the_next_one_runs() {
        let script =
            "go depth 5\nsetoption name Threads value 2\ngo depth 5\nucinewgame\ngo depth 1\n";
        let (game, (mut reader, writer)) =
            (GameKind::new(&Profile::<Fragile>::PLAIN), io::pipe().unwrap());
        let (engine, output) =
            (Engine::new(Games::new([game]), game).unwrap(), Output::new(Box::new(writer)));
        let lines = read_in_background(script.as_bytes()).unwrap();
        uci::serve(&mut Client { engine, board: game.start(), output, lines }, None).unwrap();
        let mut replies = String::new();
        reader.read_to_string(&mut replies).unwrap();
        let failure = "info string error: the search failed, which is a bug: too deep";
        let replies: Vec<_> =
            replies.lines().filter(|line| !line.starts_with("info depth")).collect();
        assert_eq!(replies[..4], [failure, "bestmove c3", failure, "bestmove c3"]);
        assert_eq!(replies.last(), Some(&"bestmove c3"));
    }
}
