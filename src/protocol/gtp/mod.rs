//! The Go Text Protocol, version 2, as Othello programs speak it.

use std::io;

use super::Client;

pub fn is_distinctive(_line: &str) -> bool {
    false
}

pub fn serve(_client: Client) -> io::Result<()> {
    Err(io::Error::other("GTP is not available"))
}
