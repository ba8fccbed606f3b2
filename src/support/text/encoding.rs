//! Text files as people save them.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

pub const LARGEST_FILE_MEBIBYTES: u64 = 512;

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
        bytes.try_reserve_exact(known_length as usize)?;
        without_utf16(source)?.take(LIMIT + 1).read_to_end(&mut bytes)?;
    }
    if known_length.max(bytes.len() as u64) > LIMIT {
        return Err(io::Error::other(format!("it is larger than {LARGEST_FILE_MEBIBYTES} MiB")));
    }
    // Most files are UTF-8 already, and large ones are not worth copying.
    let mut text = String::from_utf8(bytes).unwrap_or_else(|it| decode(it.as_bytes()).into());
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    // Old programs end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1a').len());
    Ok(text)
}

// Plyward has always read UTF-16 that has no mark, and UTF-8 with stray bytes of Latin-1. No library
// call does either, so these two functions are the only place that does.

/// The bytes for [`decode`].
pub fn without_utf16<'a>(source: impl Read + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    let mut source = BufReader::new(source);
    let encoding = match source.fill_buf()? {
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => UTF_16BE,
        // A decoder would wait for three bytes, which a first line such as `d` lacks.
        _ => return Ok(Box::new(source)),
    };
    let decoded = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(source);
    Ok(Box::new(BufReader::new(decoded)))
}

/// Text without its byte-order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    str::from_utf8(bytes).map(Cow::from).unwrap_or_else(|_| {
        let latin = |stray| WINDOWS_1252.decode_without_bom_handling(stray).0;
        let parts = bytes.utf8_chunks().flat_map(|it| [it.valid().into(), latin(it.invalid())]);
        parts.collect::<String>().into()
    })
}

/// Files that were joined keep their byte-order marks, and old ones are padded.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\x1a' | '\0')
}

/// The lines that are neither blank nor comments, trimmed.
pub fn content_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.split(['\n', '\r']).map(|line| line.trim_matches(is_blank));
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
    fn each_kind_of_line_end_counts_once() {
        assert_eq!(line_ends("a\nb\r\nc\rd\n\re"), 5);
    }
}
