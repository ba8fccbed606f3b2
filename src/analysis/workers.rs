//! Engines that work side by side, each on one search at a time.

use std::sync::Arc;
use std::time::Instant;
use std::{io, thread};

use crossbeam_channel::{Receiver, Sender, TryRecvError, never, select, unbounded};

use super::Runner;
use crate::engine::{Board, Engine, Options, Order, Summary};
use crate::search::Control;

type Task = Box<dyn FnOnce(&mut dyn Runner) + Send>;

/// Their threads end when this is dropped and no task is left.
pub struct Workers {
    tasks: Sender<(Task, Receiver<()>)>,
    pub count: usize,
}

impl Workers {
    /// Each is a twin of `engine`, with a table of this size if that is not the usual one.
    pub fn new(engine: &Engine, count: usize, table_mebibytes: Option<usize>) -> io::Result<Self> {
        let (tasks, inbox) = unbounded::<(Task, Receiver<()>)>();
        for _ in 0..count {
            let (mut engine, inbox) = (engine.twin()?, inbox.clone());
            engine.options.threads = 1;
            table_mebibytes.map_or(Ok(()), |size| engine.resize_table(size))?;
            thread::Builder::new().name("analysis".into()).spawn(move || {
                for (task, wanted) in inbox {
                    let mut runner = Background { engine: &mut engine, wanted };
                    if !runner.is_interrupted() {
                        // So that no result depends on which worker had which task before.
                        runner.engine.forget();
                        task(&mut runner);
                    }
                }
            })?;
        }
        Ok(Self { tasks, count })
    }

    /// One for each core.
    pub fn on_all_cores(engine: &Engine) -> io::Result<Self> {
        Self::new(engine, thread::available_parallelism().map_or(1, usize::from), None)
    }

    /// The task is interrupted when the sender of `wanted` is dropped.
    pub fn add(&self, wanted: &Receiver<()>, task: impl FnOnce(&mut dyn Runner) + Send + 'static) {
        // If every worker has died, whoever waits for the task finds out by its being dropped.
        let _ = self.tasks.send((Box::new(task), wanted.clone()));
    }
}

struct Background<'a> {
    engine: &'a mut Engine,
    wanted: Receiver<()>,
}

impl Runner for Background<'_> {
    fn options(&self) -> Options {
        self.engine.options
    }

    fn search(&mut self, board: &Board, order: Order) -> Summary {
        let control = Arc::new(Control::timed_from(Instant::now()));
        self.engine.start_search(board, order, Arc::clone(&control));
        let (mut summary, mut wanted) = (Summary::default(), self.wanted.clone());
        while !summary.is_finished {
            select! {
                recv(self.engine.events()) -> event => {
                    summary.add(event.expect("the search thread survives its jobs"));
                }
                recv(wanted) -> _ => {
                    control.stop();
                    wanted = never();
                }
            }
        }
        summary
    }

    fn is_interrupted(&self) -> bool {
        self.wanted.try_recv() == Err(TryRecvError::Disconnected)
    }
}
