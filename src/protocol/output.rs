//! The one way to stdout: whole lines, written together when the daemon next waits.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use std::{process, thread};

/// Counts the beginnings and ends of writes, so it is odd during one.
static WRITES: AtomicU64 = AtomicU64::new(0);

/// From now on, a write that nobody takes ends the process. A client that has said `quit` may wait
/// for the exit without reading.
pub fn exit_if_unread() {
    const PATIENCE: Duration = Duration::from_secs(2);
    static WATCHING: Once = Once::new();
    let watch = || {
        loop {
            let before = WRITES.load(Relaxed);
            thread::sleep(PATIENCE);
            if before % 2 == 1 && WRITES.load(Relaxed) == before {
                process::exit(0);
            }
        }
    };
    WATCHING.call_once(|| drop(thread::Builder::new().spawn(watch)));
}

pub struct Output {
    sink: Box<dyn Write + Send>,
    unwritten: String,
}

impl Output {
    pub fn new(sink: Box<dyn Write + Send>) -> Self {
        Self { sink, unwritten: String::new() }
    }

    pub fn line(&mut self, line: impl Display) {
        log::debug!("< {line}");
        writeln!(self.unwritten, "{line}").expect("a String takes any text");
    }

    pub fn flush(&mut self) -> io::Result<()> {
        // In pieces, so that a slow reader is not taken for one that has stopped.
        for piece in self.unwritten.as_bytes().chunks(16 << 10) {
            WRITES.fetch_add(1, Relaxed);
            let written = self.sink.write_all(piece).and_then(|()| self.sink.flush());
            WRITES.fetch_add(1, Relaxed);
            written?;
        }
        self.unwritten.clear();
        Ok(())
    }
}
