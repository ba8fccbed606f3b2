//! The thread that reads lines, whatever bytes they hold.

use std::io::{self, BufRead, Read, Write};
use std::thread;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, bounded};

use super::output;
use crate::support::text;

/// The longest chess game takes 0.1 MiB; only a game tree as a position comes near this.
const LONGEST_LINE_MEBIBYTES: usize = 32;

/// While this many commands wait for a search, no more are read, so endless input takes no more
/// memory.
pub const MOST_WAITING: usize = 100_000;

pub struct InputLine {
    /// Only its beginning, if the line is too long.
    pub text: String,
    pub is_too_long: bool,
    pub received: Instant,
}

impl InputLine {
    pub fn too_long() -> String {
        format!("the line is longer than {LONGEST_LINE_MEBIBYTES} MiB")
    }
}

/// The channel closes at the end of input.
pub fn read_in_background(source: impl Read + Send + 'static) -> io::Result<Receiver<InputLine>> {
    let (sender, receiver) = bounded(1024);
    thread::Builder::new().name("input".into()).spawn(move || {
        if let Err(error) = read_lines(source, &sender) {
            let _ = writeln!(io::stderr(), "warning: cannot read stdin any further: {error}");
        }
    })?;
    Ok(receiver)
}

fn read_lines(source: impl Read, lines: &Sender<InputLine>) -> io::Result<()> {
    let mut source = text::without_utf16(source)?;
    while let Some(mut bytes) = next_line(&mut source)? {
        let is_too_long = bytes.len() > LONGEST_LINE_MEBIBYTES << 20;
        if is_too_long {
            bytes.truncate(100);
        }
        let text = text::decode(&bytes).trim().to_owned();
        log::debug!("> {text}");
        if text.trim_start_matches(char::is_numeric).trim_start().eq_ignore_ascii_case("quit") {
            output::exit_if_unread();
        }
        if lines.send(InputLine { text, is_too_long, received: Instant::now() }).is_err() {
            break;
        }
    }
    Ok(())
}

/// The next line that is not empty, up to an LF or a CR. One that is too long is cut, though not
/// to within the limit.
fn next_line(source: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    loop {
        let buffer = match source.fill_buf() {
            Ok([]) => return Ok((!line.is_empty()).then_some(line)),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            buffer => buffer?,
        };
        let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        if line.len() <= LONGEST_LINE_MEBIBYTES << 20 {
            line.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
        }
        let used = end.map_or(buffer.len(), |end| end + 1);
        source.consume(used);
        if end.is_some() && !line.is_empty() {
            return Ok(Some(line));
        }
    }
}
