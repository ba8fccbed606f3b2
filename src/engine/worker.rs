//! The search thread: jobs in, events out. Every job finishes exactly once, even if it panics.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::{io, thread};

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::event::{Conclusion, Event, Failure};
use crate::search::{Control, STACK_BYTES};

type Work = dyn FnOnce(&Control, &mut dyn FnMut(Event)) -> Conclusion + Send;

pub struct Job {
    pub work: Box<Work>,
    /// The conclusion if the work panics before it has found a move.
    pub fallback: Conclusion,
}

pub struct Worker {
    jobs: Sender<(Job, Arc<Control>)>,
    pub events: Receiver<Event>,
}

impl Worker {
    /// The thread ends when the worker is dropped and its job is done.
    pub fn spawn() -> io::Result<Self> {
        let (jobs, inbox) = unbounded::<(Job, Arc<Control>)>();
        let (outbox, events) = unbounded();
        thread::Builder::new().name("search".into()).stack_size(STACK_BYTES).spawn(move || {
            for (job, control) in inbox {
                // Once nobody listens, there is no reason to go on.
                run(job, &control, &|event| outbox.send(event).unwrap_or_else(|_| control.stop()));
            }
        })?;
        Ok(Self { jobs, events })
    }

    pub fn start(&self, job: Job, control: Arc<Control>) {
        self.jobs.send((job, control)).expect("the search thread survives its jobs");
    }
}

fn run(Job { work, mut fallback }: Job, control: &Control, send: &dyn Fn(Event)) {
    let result = catch_unwind(AssertUnwindSafe(|| {
        work(control, &mut |event| {
            if let Event::Progress(progress) = &event {
                let best = progress.lines[0].moves[0].clone();
                fallback = Conclusion::Move { best, expected_reply: None };
            }
            send(event);
        })
    }));
    send(Event::Finished(result.unwrap_or_else(|panic| {
        send(Event::Failed(Failure(panic_message(&*panic).into())));
        fallback
    })));
}

pub fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
