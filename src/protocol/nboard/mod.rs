//! The protocol of the NBoard GUI, version 2.

use std::io;

use super::Client;

pub fn is_handshake(_line: &str) -> bool {
    false
}

pub fn serve(_client: Client) -> io::Result<()> {
    Err(io::Error::other("NBoard is not available"))
}
