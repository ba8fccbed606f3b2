//! Reading the files that arguments name. `-` stands for stdin.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Context;

use crate::records::{Source, Stream};
use crate::support::text;

pub fn open(path: &Path) -> anyhow::Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| failure(path))?))
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let text = match path == Path::new("-") {
        true => text::read_stream(io::stdin()),
        false => File::open(path).and_then(text::read_file),
    };
    text.with_context(|| failure(path))
}

/// For a reader that takes the games one by one.
pub fn open_records(path: &Path) -> anyhow::Result<Stream> {
    source(path).and_then(Stream::new).with_context(|| failure(path))
}

pub fn read_records(path: &Path) -> anyhow::Result<String> {
    source(path).and_then(Source::text).with_context(|| failure(path))
}

fn source(path: &Path) -> io::Result<Source> {
    if path == Path::new("-") { Source::new(io::stdin()) } else { Source::open(path) }
}

fn failure(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
