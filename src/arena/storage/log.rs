//! A file that is appended to, and names itself in every error.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::arena::Error;
use crate::support::stored;

pub struct Log {
    pub path: PathBuf,
    pub file: File,
}

impl Log {
    pub fn open(path: PathBuf) -> Result<Self, Error> {
        let file = File::options().read(true).append(true).create(true).open(&path);
        Ok(Self { file: file.map_err(failure("open", &path))?, path })
    }

    /// Makes its folder if need be, and empties it unless it `keeps` what it holds.
    pub fn open_anywhere(path: &Path, keeps: bool) -> Result<Self, Error> {
        let folder = stored::folder_of(path);
        fs::create_dir_all(folder).map_err(failure("make the folder", folder))?;
        let log = Self::open(path.into())?;
        if !keeps && path.is_file() {
            log.cut(0)?;
        }
        Ok(log)
    }

    pub fn append(&mut self, text: &str) -> Result<(), Error> {
        self.file.write_all(text.as_bytes()).map_err(failure("write", &self.path))
    }

    /// Through a second handle, since on Windows one that appends may not truncate.
    pub fn cut(&self, length: u64) -> Result<(), Error> {
        let file = File::options().write(true).open(&self.path);
        file.and_then(|file| file.set_len(length)).map_err(failure("write", &self.path))
    }

    pub fn refusal(&self, cause: impl AsRef<str>) -> Error {
        let (path, cause) = (self.path.display(), cause.as_ref());
        Error(format!("cannot continue {path}: {cause}; give --out another folder"))
    }
}

pub fn failure(action: &str, path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error(format!("cannot {action} {}: {error}", path.display()))
}
