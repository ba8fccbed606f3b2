//! The one way to stdout: whole lines, written together when the daemon next waits.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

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
        if !self.unwritten.is_empty() {
            self.sink.write_all(self.unwritten.as_bytes())?;
            self.unwritten.clear();
            self.sink.flush()?;
        }
        Ok(())
    }
}
