//! The result of each pair of games. The perturbations follow from the seed, so replaying the
//! results gives the values again.

use std::collections::HashSet;
use std::io::BufReader;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::arena::Error;
use crate::arena::storage::journal::{FILE, Terms, check_terms, lines};
use crate::arena::storage::log::{Log, failure};
use crate::support::stored;
use crate::support::text::{content_lines, decode};

const FORMAT: &str = "plyward-tune";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct PairLine {
    pub pair: u64,
    /// The first engine's wins less its losses.
    pub lead: i8,
}

/// Begins the journal of a run of so many `pairs`, or continues it after the results that it holds.
pub fn open(folder: &Path, terms: &Terms, pairs: u64) -> Result<(Log, Vec<PairLine>), Error> {
    let (mut log, mut bytes) = (Log::open_anywhere(&folder.join(FILE), true)?, Vec::new());
    stored::check_alone(&log.file, "another run is using it")
        .map_err(|it| log.refusal(it.to_string()))?;
    for line in lines(BufReader::new(&log.file)) {
        bytes.extend(line.map_err(failure("read", &log.path))?);
    }
    let header = format!("{}\n", json!({"format": FORMAT, "version": VERSION, "settings": terms}));
    if header.as_bytes().starts_with(&bytes) {
        log.append(&header[bytes.len()..])?;
        return Ok((log, Vec::new()));
    }
    // A kill may have cut the last line short.
    let whole = bytes.iter().rposition(|&byte| byte == b'}').map_or(0, |last| last + 1);
    let results = parse(&decode(&bytes[..whole]), terms, pairs).map_err(|it| log.refusal(it))?;
    log.cut(whole as u64)?;
    log.append("\n")?;
    Ok((log, results))
}

fn parse(text: &str, terms: &Terms, pairs: u64) -> Result<Vec<PairLine>, String> {
    let mut lines = content_lines(text);
    let first: Value =
        lines.next().and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
    let is_ours = first["format"] == FORMAT && first["version"] == VERSION;
    let stored = first["settings"].as_object().filter(|_| is_ours);
    check_terms(stored.ok_or(format!("it is no tuning journal of version {VERSION}"))?, terms)?;
    let mut seen = HashSet::new();
    let mut is_sound = |it: &PairLine| {
        (1..=pairs).contains(&it.pair) && (-2..=2).contains(&it.lead) && seen.insert(it.pair)
    };
    let read = |(line, count): (&str, u64)| {
        let result = serde_json::from_str(line).ok().filter(&mut is_sound);
        result.ok_or_else(|| format!("result {count} is damaged"))
    };
    lines.zip(1..).map(read).collect()
}
