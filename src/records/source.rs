//! From the bytes of a file of records to its text, a part at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::Encoding;

use super::{sgf, wthor};
use crate::support::packing::Packing;
use crate::support::stored::{folder_of, open_regular};
use crate::support::text::{LARGEST_FILE_MEBIBYTES, decode, without_utf16};

const MOST_HELD: usize = (LARGEST_FILE_MEBIBYTES << 20) as usize;

/// A file of text or of WTHOR, which may be packed.
pub struct Source {
    bytes: Box<dyn BufRead>,
    /// The last that an SGF game has named.
    encoding: Option<&'static Encoding>,
    /// Of the text in bytes, where that is known beforehand.
    pub(super) length: Option<u64>,
}

impl Source {
    /// For a file that may be a pipe.
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::of_file(File::open(path)?, path)
    }

    /// For a program that must not wait for ever, as it might for a pipe or a device.
    pub fn open_regular(path: &Path) -> io::Result<Self> {
        Self::of_file(open_regular(path)?, path)
    }

    pub fn new(bytes: impl Read + 'static) -> io::Result<Self> {
        Self::unpack(bytes, None, None)
    }

    fn of_file(file: File, path: &Path) -> io::Result<Self> {
        let length = file.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
        Self::unpack(file, Some(folder_of(path)), length)
    }

    fn unpack(
        bytes: impl Read + 'static,
        folder: Option<&Path>,
        mut length: Option<u64>,
    ) -> io::Result<Self> {
        let mut bytes: Box<dyn BufRead> = Box::new(BufReader::new(bytes));
        if let Some(packing) = Packing::of(bytes.fill_buf()?) {
            (bytes, length) = (Box::new(BufReader::new(packing.unpack(bytes))), None);
        }
        if wthor::is_format_of(bytes.fill_buf()?) {
            (bytes, length) = (Box::new(BufReader::new(wthor::AsPgn::new(bytes, folder)?)), None);
        }
        Ok(Self { bytes: without_utf16(bytes)?, encoding: None, length })
    }

    /// Adds at least `amount` bytes to `text`, up to the end of a line, and returns whether any may
    /// be left. What came before an error is added too.
    pub(super) fn read_more(&mut self, text: &mut String, amount: usize) -> io::Result<bool> {
        let (room, mut bytes) = (MOST_HELD.saturating_sub(text.len()), Vec::new());
        let mut source = (&mut self.bytes).take(room as u64 + 1);
        let read = source.by_ref().take(amount as u64).read_to_end(&mut bytes);
        let read = read.and_then(|_| source.read_until(b'\n', &mut bytes));
        if bytes.len() > room {
            let why = format!("it is larger than {LARGEST_FILE_MEBIBYTES} MiB");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, why));
        }
        let part = match str::from_utf8(&bytes) {
            Ok(_) => decode(&bytes),
            Err(_) => sgf::decode(&bytes, &mut self.encoding).into(),
        };
        text.try_reserve_exact(part.len())?;
        *text += &part;
        read.map(|count| count > 0)
    }

    /// All of it, for a reader that needs that.
    pub fn text(mut self) -> io::Result<String> {
        let mut text = String::new();
        self.read_more(&mut text, usize::MAX).map(|_| text)
    }
}
