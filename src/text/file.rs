//! Text files as people save them.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::allocator;

const LARGEST_FILE_MEBIBYTES: u64 = 512;

/// The whole of a file. One that is too large is refused unread.
pub fn read_file(file: File) -> io::Result<String> {
    // On Windows a device has no metadata.
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    read(file, length)
}

/// The whole of a stream, whose length is only known at its end.
pub fn read_stream(source: impl Read) -> io::Result<String> {
    read(source, 0)
}

fn read(source: impl Read, known_length: u64) -> io::Result<String> {
    const LIMIT: u64 = LARGEST_FILE_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    if known_length <= LIMIT {
        allocator::fallibly(|| {
            bytes.try_reserve_exact(known_length as usize)?;
            source.take(LIMIT + 1).read_to_end(&mut bytes)
        })?;
    }
    if known_length.max(bytes.len() as u64) > LIMIT {
        return Err(io::Error::other(format!("it is larger than {LARGEST_FILE_MEBIBYTES} MiB")));
    }
    let mut text = match decode(&bytes) {
        // Most files are UTF-8 already, and large ones are not worth copying.
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes).map_err(io::Error::other)?
        }
        text => text.into_owned(),
    };
    if text.bytes().take(100).any(|byte| byte == 0) {
        return Err(io::Error::other("it is not text in UTF-8, UTF-16 or Latin-1"));
    }
    // Old programs end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1a').len());
    Ok(text)
}

/// Text without its byte-order mark: UTF-16 if it looks so, or else UTF-8, in which each stray
/// byte is taken for Latin-1.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Some(encoding) = utf16_of(bytes) {
        return encoding.decode(bytes).0;
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    str::from_utf8(bytes).map(Cow::from).unwrap_or_else(|_| {
        let latin = |stray| WINDOWS_1252.decode_without_bom_handling(stray).0;
        let parts = bytes.utf8_chunks().flat_map(|it| [it.valid().into(), latin(it.invalid())]);
        parts.collect::<String>().into()
    })
}

/// The UTF-16 that text begins in: by its mark, or by the zero in each of two plain letters.
pub fn utf16_of(beginning: &[u8]) -> Option<&'static Encoding> {
    match beginning {
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// The lines that are neither blank nor comments, trimmed.
pub fn content_lines(text: &str) -> impl Iterator<Item = &str> {
    // Files that were joined keep their byte-order marks.
    let lines = text.split(['\n', '\r']).map(|line| line.trim_start_matches('\u{feff}').trim());
    lines.filter(|line| !line.is_empty() && !line.starts_with(['#', ';', '%']))
}

/// How many lines end in `text`, whether with LF, CRLF or a lone CR.
pub fn line_ends(text: &str) -> usize {
    text.matches(['\n', '\r']).count() - text.matches("\r\n").count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        for saved in ["Grünfeld", "\u{feff}Grünfeld"] {
            let utf16 = |bytes_of: fn(u16) -> _| saved.encode_utf16().flat_map(bytes_of).collect();
            for bytes in [Vec::from(saved), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                assert_eq!(read_stream(&bytes[..]).unwrap(), "Grünfeld");
            }
        }
        let mixed = ["♘ Gr".as_bytes(), b"\xfcnfeld\x1a"].concat();
        assert_eq!(read_stream(&mixed[..]).unwrap(), "♘ Grünfeld");
    }

    #[test]
    fn what_is_no_text_is_refused_as_such() {
        let utf32: Vec<u8> = "e4".chars().flat_map(|it| u32::from(it).to_le_bytes()).collect();
        assert!(read_stream(&utf32[..]).unwrap_err().to_string().contains("not text"));
    }

    #[test]
    fn each_kind_of_line_end_counts_once() {
        assert_eq!(line_ends("a\nb\r\nc\rd\n\re"), 5);
    }
}
