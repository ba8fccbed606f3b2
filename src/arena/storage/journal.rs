//! The lines of `journal.jsonl`, from which a match is resumed.

use std::io::{self, BufRead, Read};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::arena::tournament::schedule::{Fixture, GameResult, Round};
use crate::game::Side;
use crate::support::text::decode;

pub const FILE: &str = "journal.jsonl";
const FORMAT: &str = "plyward-match";
const VERSION: u64 = 2;
/// Room for an opening that fills the longest line that an engine reads.
const LONGEST_LINE_MEBIBYTES: u64 = 64;

/// All that decides the games of a match, by name.
pub type Terms = Map<String, Value>;

/// How a match was started, so that its folder alone can continue it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invocation {
    pub directory: String,
    pub arguments: Vec<String>,
}

/// The first line has them, and a later one replaces them. Version 1 has only the terms.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    #[serde(rename = "settings")]
    pub terms: Terms,
    /// For each pairing.
    pub games: Option<u64>,
    pub invocation: Option<Invocation>,
}

/// The first line of a journal.
#[derive(Serialize)]
struct Header<'a> {
    format: &'a str,
    version: u64,
    #[serde(flatten)]
    settings: &'a Settings,
}

pub fn header(settings: &Settings) -> String {
    let header = Header { format: FORMAT, version: VERSION, settings };
    serde_json::to_string(&header).expect("it has only plain fields") + "\n"
}

/// The lines of a journal, each with its line end if it has one.
pub fn lines(mut journal: impl BufRead) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let mut read_line = move || {
        let mut line = Vec::new();
        let mut limited = journal.by_ref().take(LONGEST_LINE_MEBIBYTES << 20);
        limited.read_until(b'\n', &mut line)?;
        if limited.limit() == 0 {
            let why = format!("a line is longer than {LONGEST_LINE_MEBIBYTES} MiB");
            return Err(io::Error::other(why));
        }
        Ok((!line.is_empty()).then_some(line))
    };
    std::iter::from_fn(move || read_line().transpose())
}

pub fn latest_settings(journal: impl BufRead) -> Result<Settings, String> {
    let mut lines = lines(journal).map(|line| line.map_err(|why| why.to_string()));
    let header = lines.next().transpose()?.unwrap_or_default();
    let header: Value = serde_json::from_str(&decode(&header)).unwrap_or_default();
    let first = Settings::deserialize(&header).ok().filter(|_| header["format"] == FORMAT);
    let first = first.ok_or("it is not the journal of a match, in UTF-8")?;
    if !header["version"].as_u64().is_some_and(|version| (1..=VERSION).contains(&version)) {
        return Err(format!(
            "it has version {}, and this release reads up to {VERSION}",
            header["version"]
        ));
    }
    lines.try_fold(first, |latest, line| Ok(serde_json::from_slice(&line?).unwrap_or(latest)))
}

/// The names of the engines, in their order.
pub fn names(terms: &Terms) -> impl Iterator<Item = &str> {
    (1..).map_while(|number| terms.get(&format!("engine {number} name"))?.as_str())
}

/// Refuses any terms but the stored ones, with or without further engines.
pub fn check_terms(stored: &Terms, terms: &Terms) -> Result<(), String> {
    let engines = names(stored).count();
    let is_of_newcomer = |name: &str| {
        let number = name.strip_prefix("engine ").and_then(|rest| rest.split(' ').next());
        number.and_then(|number| number.parse().ok()) > Some(engines)
    };
    let added = terms.keys().filter(|name| !stored.contains_key(*name) && !is_of_newcomer(name));
    let show = |value: Option<&Value>| value.map_or("not set".into(), Value::to_string);
    let differences: Vec<_> = (stored.keys().chain(added))
        .filter(|name| stored.get(*name) != terms.get(*name))
        .map(|name| format!("{name} was {}, now {}", show(stored.get(name)), show(terms.get(name))))
        .collect();
    match differences.is_empty() {
        true => Ok(()),
        false => Err(format!("it was begun with other settings ({})", differences.join("; "))),
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Line {
    Round(Round),
    Game(GameLine),
    Settings(Settings),
}

#[derive(Serialize, Deserialize)]
pub struct GameLine {
    /// The length and the checksum of its record in the games file.
    pub bytes: u64,
    pub crc32: u32,
    forfeit: bool,
    /// Only for a forfeit that is drawn, whose result does not tell who it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    by_opponent: Option<bool>,
    lead: Option<i32>,
    #[serde(default)]
    engine: usize,
    opponent: usize,
    result: Points,
    round: u64,
    #[serde(with = "SideName")]
    side: Side,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Points {
    Loss,
    Draw,
    Win,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Side", rename_all = "lowercase")]
enum SideName {
    First,
    Second,
}

impl GameLine {
    pub fn new(result: GameResult, record: &str) -> Self {
        let GameResult { fixture, half_points, culprit, lead } = result;
        let Fixture { round, engines: [engine, opponent], side } = fixture;
        let (bytes, crc32) = (record.len() as u64, crc32fast::hash(record.as_bytes()));
        let (result, forfeit) =
            ([Points::Loss, Points::Draw, Points::Win][half_points], culprit.is_some());
        let by_opponent = culprit.filter(|_| half_points == 1).map(|culprit| culprit == 1);
        Self { bytes, crc32, forfeit, by_opponent, lead, engine, opponent, result, round, side }
    }

    pub fn result(&self) -> GameResult {
        let Self { forfeit, by_opponent, lead, engine, opponent, result, round, side, .. } = *self;
        let (fixture, half_points) =
            (Fixture { round, engines: [engine, opponent], side }, result as usize);
        let culprit = forfeit.then(|| by_opponent.unwrap_or(half_points > 0).into());
        GameResult { fixture, half_points, culprit, lead }
    }
}
