//! The thread that reads lines, whatever bytes they hold.

use std::io::{self, BufRead, BufReader, Read};
use std::thread;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, bounded};
use encoding_rs_io::DecodeReaderBytes;

/// The longest chess game takes 0.1 MiB; only a game tree as a position comes near this.
pub const LONGEST_LINE_MEBIBYTES: usize = 32;

pub struct InputLine {
    /// Only its beginning, if the line is too long.
    pub text: String,
    pub is_too_long: bool,
    pub received: Instant,
}

/// The channel closes at the end of input.
pub fn read_in_background(source: impl Read + Send + 'static) -> io::Result<Receiver<InputLine>> {
    let (sender, receiver) = bounded(64);
    thread::Builder::new().name("input".into()).spawn(move || {
        if let Err(error) = read_lines(BufReader::new(source), &sender) {
            log::warn!("input ended: {error}");
        }
    })?;
    Ok(receiver)
}

fn read_lines(mut source: impl BufRead, lines: &Sender<InputLine>) -> io::Result<()> {
    // A decoder would wait for three bytes, which a first line such as `d` does not have.
    let is_utf16 = matches!(source.fill_buf()?.first(), Some(0xfe | 0xff));
    let mut source: Box<dyn BufRead> = if is_utf16 {
        Box::new(BufReader::new(DecodeReaderBytes::new(source)))
    } else {
        Box::new(source)
    };
    loop {
        let (limit, mut bytes) = (LONGEST_LINE_MEBIBYTES << 20, Vec::new());
        if source.by_ref().take(limit as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(());
        }
        let is_too_long = bytes.pop_if(|last| *last == b'\n').is_none() && bytes.len() > limit;
        if is_too_long {
            source.skip_until(b'\n')?;
            bytes.truncate(100);
        }
        let text = crate::text::decode(&bytes).trim().to_owned();
        log::debug!("> {text}");
        if lines.send(InputLine { text, is_too_long, received: Instant::now() }).is_err() {
            return Ok(());
        }
    }
}
