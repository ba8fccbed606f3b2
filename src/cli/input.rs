//! Reading the files that arguments name.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};

/// A file, or stdin for `-`.
pub fn open(path: &Path) -> anyhow::Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| format!("cannot read {}", path.display()))?))
}

/// The text of a file, or of stdin for `-`, unless it is larger than `limit_mib`.
pub fn read_text(path: &Path, limit_mib: u64) -> anyhow::Result<String> {
    let failure = || format!("cannot read {}", path.display());
    let source = open(path)?;
    let (limit, mut bytes) = (limit_mib << 20, Vec::new());
    source.take(limit + 1).read_to_end(&mut bytes).with_context(failure)?;
    ensure!(bytes.len() as u64 <= limit, "{} is larger than {limit_mib} MiB", path.display());
    // Most files are UTF-8 already, and large ones are not worth copying.
    Ok(match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') => text,
        Ok(text) => crate::text::decode(text.as_bytes()).into_owned(),
        Err(other) => crate::text::decode(other.as_bytes()).into_owned(),
    })
}
