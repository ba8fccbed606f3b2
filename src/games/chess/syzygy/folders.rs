//! HashHit the tables that `SyzygyPath` names.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memmap2::Mmap;

use super::Syzygy;
use super::material::Material;
use super::table::{Metric, Table};
use crate::games::chess::rules::Position;
use crate::search::Tablebases;
use crate::support::text::quoted;

/// The usable tables in a list of folders, if there are any. Whatever is left out gets a warning.
pub fn open(folders: &str, warnings: &mut Vec<String>) -> Option<Arc<dyn Tablebases<Position>>> {
    const MOST_WARNINGS: usize = 10;
    let (mut syzygy, mut problems) = (Syzygy::default(), Vec::new());
    for folder in split(folders) {
        let shown = quoted(&folder.to_string_lossy());
        match table_files(&folder) {
            Err(error) => problems.push(format!("cannot read the folder {shown}: {error}")),
            Ok(files) if files.is_empty() => {
                problems.push(format!("the folder {shown} has no .rtbw or .rtbz files"));
            }
            Ok(files) => problems.extend(files.iter().filter_map(|(path, metric)| {
                let why = syzygy.add(path, *metric).err()?;
                let name = quoted(&path.file_name()?.to_string_lossy());
                Some(format!("left out {name} in {shown}, which {why}"))
            })),
        }
    }
    if problems.is_empty() && !syzygy.tables.is_empty() && syzygy.most_pieces == 0 {
        problems.push("the .rtbz files are of no use without the .rtbw files".into());
    }
    let unlisted = problems.len().saturating_sub(MOST_WARNINGS);
    problems.truncate(MOST_WARNINGS);
    problems.extend((unlisted > 0).then(|| format!("and {unlisted} more like these")));
    warnings.extend(problems.iter().map(|problem| format!("tablebases: {problem}")));
    (syzygy.most_pieces > 0).then(|| Arc::new(syzygy) as _)
}

/// Folders are separated as in `PATH`. A configuration from Windows has `;` and quotes anywhere.
fn split(folders: &str) -> Vec<PathBuf> {
    let split_unless_found = |text: &str| match text.trim().trim_matches('"') {
        folder if Path::new(folder).is_dir() => vec![folder.into()],
        folders => std::env::split_paths(folders).collect(),
    };
    let folders = folders.split(';').flat_map(split_unless_found);
    folders.filter(|folder| !folder.as_os_str().is_empty()).collect()
}

fn table_files(folder: &Path) -> io::Result<Vec<(PathBuf, Metric)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        // macOS leaves a hidden companion beside each file that it copies.
        let is_hidden = path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
        match extension.to_str().filter(|_| !is_hidden) {
            Some("rtbw") => files.push((path, Metric::Wdl)),
            Some("rtbz") => files.push((path, Metric::Dtz)),
            _ => {}
        }
    }
    files.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(files)
}

impl Syzygy {
    fn add(&mut self, path: &Path, metric: Metric) -> Result<(), String> {
        let name = path.file_stem().and_then(|name| Material::from_name(name.to_str()?));
        let material = name.ok_or("is not named like KRPvKR")?;
        let content = map(path).map_err(|error| format!("cannot be read: {error}"))?;
        let table = Table::new(Box::new(content), material, metric)?;
        self.tables.entry((material.either_way(), metric)).or_insert(table);
        if metric == Metric::Wdl {
            self.most_pieces = self.most_pieces.max(material.pieces());
        }
        Ok(())
    }
}

fn map(path: &Path) -> io::Result<Mmap> {
    // Opening a pipe would block for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    // SAFETY: the mapping is only read, and no offset is trusted. As with any mapped file, it
    // must not be shortened while in use, which the manual says.
    let content = unsafe { Mmap::map(&File::open(path)?)? };
    // A probe needs one block, so reading ahead would only crowd the cache.
    #[cfg(unix)]
    let _ = content.advise(memmap2::Advice::Random);
    Ok(content)
}
