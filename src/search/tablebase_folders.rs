//! Finding the files of tablebases in the folders that an option names.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::support::text::quoted;

/// Gives `add` each file that has one of the `extensions`, with the index of that. A folder that has
/// none gets a warning, and so does a file that `add` refuses, in words that follow "which".
/// Returns whether there was nothing to warn of.
pub fn open_folders(
    folders: &str,
    extensions: &[&str],
    mut add: impl FnMut(&Path, usize) -> Result<(), String>,
    warnings: &mut Vec<String>,
) -> bool {
    const MOST_WARNINGS: usize = 10;
    let mut problems = Vec::new();
    for folder in split(folders) {
        let shown = quoted(&folder.to_string_lossy());
        match files_in(&folder, extensions) {
            Err(error) => problems.push(format!("cannot read the folder {shown}: {error}")),
            Ok(files) if files.is_empty() => {
                problems
                    .push(format!("the folder {shown} has no .{} files", extensions.join(" or .")));
            }
            Ok(files) => problems.extend(files.iter().filter_map(|(path, kind)| {
                let why = add(path, *kind).err()?;
                let name = quoted(&path.file_name()?.to_string_lossy());
                Some(format!("left out {name} in {shown}, which {why}"))
            })),
        }
    }
    let unlisted = problems.len().saturating_sub(MOST_WARNINGS);
    problems.truncate(MOST_WARNINGS);
    problems.extend((unlisted > 0).then(|| format!("and {unlisted} more like these")));
    warnings.extend(problems.iter().map(|problem| format!("tablebases: {problem}")));
    problems.is_empty()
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

fn files_in(folder: &Path, extensions: &[&str]) -> io::Result<Vec<(PathBuf, usize)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let extension = path.extension().unwrap_or_default();
        let kind = extensions.iter().position(|it| extension.eq_ignore_ascii_case(it));
        // macOS leaves a hidden companion beside each file that it copies.
        let is_hidden = path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
        files.extend(kind.filter(|_| !is_hidden).map(|kind| (path, kind)));
    }
    files.sort();
    Ok(files)
}
