//! What the binary files have in common: a header that says what they are, and safe writing.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::text::quoted;

pub const HEADER_BYTES: usize = 32;
const DRAFT: &str = ".part";

pub struct Format {
    pub magic: &'static [u8; 8],
    pub version: u16,
    /// Completes "it is not ...".
    pub description: &'static str,
}

#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    #[error("it is not {0}")]
    Foreign(&'static str),
    #[error("its format version is {found}, and this release reads only version {known}")]
    Version { found: u16, known: u16 },
    #[error("it is for the game {}, not for '{wanted}'", quoted(found))]
    OtherGame { found: String, wanted: &'static str },
    #[error("it is cut short or damaged: its checksum does not match")]
    Checksum,
}

impl Format {
    /// The magic, the version, and the game's name padded with zeros.
    pub fn header(&self, game: &str) -> Vec<u8> {
        let mut header = [&self.magic[..], &self.version.to_le_bytes(), game.as_bytes()].concat();
        header.resize(HEADER_BYTES, 0);
        header
    }

    pub fn check_header(&self, bytes: &[u8], game: &'static str) -> Result<(), FormatError> {
        let header = bytes.get(..HEADER_BYTES).filter(|header| header.starts_with(self.magic));
        let header = header.ok_or(FormatError::Foreign(self.description))?;
        let version = u16::from_le_bytes([header[8], header[9]]);
        if version != self.version {
            Err(FormatError::Version { found: version, known: self.version })
        } else if header != self.header(game) {
            let found = String::from_utf8_lossy(&header[10..]).trim_end_matches('\0').into();
            Err(FormatError::OtherGame { found, wanted: game })
        } else {
            Ok(())
        }
    }

    /// A whole file: the header, `body`, and the CRC-32 of both.
    pub fn seal(&self, game: &str, body: &[u8]) -> Vec<u8> {
        let mut bytes = [&self.header(game), body].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The body of a file made by [`Self::seal`].
    pub fn unseal<'a>(&self, bytes: &'a [u8], game: &'static str) -> Result<&'a [u8], FormatError> {
        self.check_header(bytes, game)?;
        let (sealed, checksum) = bytes.split_last_chunk().ok_or(FormatError::Checksum)?;
        let is_whole = crc32fast::hash(sealed) == u32::from_le_bytes(*checksum);
        sealed.get(HEADER_BYTES..).filter(|_| is_whole).ok_or(FormatError::Checksum)
    }
}

/// Opens a file for reading, unless it is a pipe or a device, which could block for ever.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    File::open(path)
}

/// At most the first `limit` bytes of a regular file.
pub fn read_start(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_regular(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// `path` with `suffix` after its whole name.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Fails now where [`replace`] would fail after long work for want of a folder or a permission.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    let draft = with_suffix(path, DRAFT);
    File::create(&draft).map(drop).and_then(|()| fs::remove_file(&draft))
}

/// Replaces a file so that a kill or a full disk leaves either the old one or the new one.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = with_suffix(path, DRAFT);
    let written = File::create(&draft).and_then(|mut file| {
        file.write_all(bytes)?;
        file.sync_all()
    });
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
