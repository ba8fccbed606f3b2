//! The daemon as a person meets it: a prompt, boards and tables. `docs/terminal.md` is its manual.

mod action;
mod advice;
mod analysis;
mod browse;
mod completion;
mod conversation;
mod editor;
mod files;
mod paint;
mod paste;
mod play;
pub mod summary;
mod view;
mod words;

use std::io::{self, BufRead, IsTerminal};

use self::action::is_handshake;
use self::conversation::Conversation;
use crate::engine::{Board, Engine};

pub fn is_attached() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Serves a person until they leave, or until a handshake arrives. Then it returns the input from
/// the handshake on, as far as it has been read, and leaves their game on `board`.
pub fn converse(engine: &mut Engine, board: &mut Board) -> io::Result<Option<String>> {
    let mut early = Vec::new();
    if is_line_waiting() && io::stdin().lock().read_until(b'\n', &mut early)? == 0 {
        return Ok(None);
    }
    let early = crate::support::text::decode(&early).into_owned();
    if is_handshake(&early, true) {
        return Ok(Some(early));
    }
    let mut conversation = Conversation::new(engine, board)?;
    let ending = conversation.run(&early);
    *board = conversation.session.board().clone();
    ending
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
