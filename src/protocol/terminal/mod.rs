//! The daemon as a person meets it: a prompt, boards and tables. `docs/terminal.md` is its manual.

mod action;
mod analysis;
mod completion;
mod editor;
mod files;
mod game;
mod paint;
mod play;
mod session;
mod words;

use std::io::{self, BufRead, IsTerminal};

use self::action::is_handshake;
use self::session::Session;
use super::uci::Handler;

pub fn is_attached() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Serves a person until they leave, or until a handshake arrives. Then it returns the input from
/// the handshake on, as far as it has been read.
pub fn converse(handler: &mut Handler) -> io::Result<Option<String>> {
    let mut early = Vec::new();
    if is_line_waiting() && io::stdin().lock().read_until(b'\n', &mut early)? == 0 {
        return Ok(None);
    }
    let early = crate::support::text::decode(&early).into_owned();
    if is_handshake(&early, true) {
        return Ok(Some(early));
    }
    Session::new(handler)?.run(&early)
}

/// A program that drives a terminal speaks at once, and should see no greeting.
#[cfg(unix)]
fn is_line_waiting() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };
    poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Some(&PATIENCE)) == Ok(1)
}

#[cfg(not(unix))]
fn is_line_waiting() -> bool {
    false
}
