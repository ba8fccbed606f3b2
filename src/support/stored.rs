//! What the binary files have in common: a header that says what they are, and safe writing.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use tempfile::{NamedTempFile, TempPath};

use crate::support::text::quoted;

pub const HEADER_BYTES: usize = 32;
const NAME_OFFSET: usize = 10;
/// Begins the name of a file that is being written, which only a kill leaves behind.
const DRAFT_PREFIX: &str = ".plyward-draft-";

pub struct Format {
    pub magic: &'static [u8; 8],
    /// The one that is written. All from 1 up to it are read.
    pub version: u16,
    /// Completes "it is not ...".
    pub description: &'static str,
}

#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    #[error("it is not {0}")]
    Foreign(&'static str),
    #[error("its format version is {found}, and this release reads only up to version {known}")]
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

    /// The version of a file that begins with `bytes`.
    pub fn check_header(&self, bytes: &[u8], game: &'static str) -> Result<u16, FormatError> {
        let header = bytes.get(..HEADER_BYTES).filter(|header| header.starts_with(self.magic));
        let header = header.ok_or(FormatError::Foreign(self.description))?;
        let version = u16::from_le_bytes([header[8], header[9]]);
        if !(1..=self.version).contains(&version) {
            Err(FormatError::Version { found: version, known: self.version })
        } else if header[NAME_OFFSET..] != self.header(game)[NAME_OFFSET..] {
            let found = String::from_utf8_lossy(&header[NAME_OFFSET..]);
            Err(FormatError::OtherGame { found: found.trim_end_matches('\0').into(), wanted: game })
        } else {
            Ok(version)
        }
    }

    /// A whole file: the header, `body`, and the CRC-32 of both.
    pub fn seal(&self, game: &str, body: &[u8]) -> Vec<u8> {
        let mut bytes = [&self.header(game), body].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The version and the body of a file made by [`Self::seal`].
    pub fn unseal<'a>(
        &self,
        bytes: &'a [u8],
        game: &'static str,
    ) -> Result<(u16, &'a [u8]), FormatError> {
        let version = self.check_header(bytes, game)?;
        let (sealed, checksum) = bytes.split_last_chunk().ok_or(FormatError::Checksum)?;
        let is_whole = crc32fast::hash(sealed) == u32::from_le_bytes(*checksum);
        let body = sealed.get(HEADER_BYTES..).filter(|_| is_whole);
        Ok((version, body.ok_or(FormatError::Checksum)?))
    }
}

/// Opens a file for reading, unless it is a pipe or a device, which could block for ever.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    File::open(path)
}

/// A regular file, of which only the parts that are looked at are read.
pub fn map(path: &Path) -> io::Result<Mmap> {
    // SAFETY: the mapping is only read, and its readers trust no offset. As with any mapped file,
    // it must not be shortened while in use, which the manual says.
    unsafe { Mmap::map(&open_regular(path)?) }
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

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A new file beside `path`, which is deleted unless it is made to take its place.
pub fn draft_for(path: &Path) -> io::Result<NamedTempFile> {
    // The library's own way to create it would hide the finished file from other users.
    tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder_of(path), |it| File::create_new(it))
}

/// Deletes what a kill left in a folder that no other run is writing to.
pub fn remove_drafts(folder: &Path) -> io::Result<()> {
    fs::read_dir(folder)?.try_for_each(|entry| {
        let entry = entry?;
        let is_draft = entry.file_name().as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes());
        if is_draft { fs::remove_file(entry.path()) } else { Ok(()) }
    })
}

/// Fails now where [`replace`] would fail after long work for want of a folder or a permission.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    draft_for(path).map(drop)
}

/// Replaces a file so that a kill or a full disk leaves either the old one or the new one.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    finished_draft(path, bytes)?.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Writes a file that does not exist yet, whole or not at all.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    finished_draft(path, bytes)?.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}

fn finished_draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut draft = draft_for(path)?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all().map(|()| draft)
}

/// Keeps other runs from writing the same file, for as long as it lives.
pub struct Claim {
    _path: TempPath,
    _lock: File,
}

impl Claim {
    pub fn new(path: &Path) -> io::Result<Self> {
        let mut name = std::ffi::OsString::from(".");
        name.push(path.file_name().unwrap_or_default());
        let path = with_suffix(&path.with_file_name(name), ".plyward-lock");
        let lock = File::options().append(true).create(true).open(&path)?;
        check_alone(&lock, "another run is writing it")?;
        Ok(Self { _path: TempPath::try_from_path(path)?, _lock: lock })
    }
}

/// Locks `file` until it is closed, or fails with `refusal`. A file system without locks is no reason
/// to fail.
pub fn check_alone(file: &File, refusal: &str) -> io::Result<()> {
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(io::Error::other(refusal)),
        _ => Ok(()),
    }
}
