//! The lines of `journal.jsonl`, from which a match is resumed.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::arena::tournament::schedule::{Fixture, GameResult, Round};
use crate::game::Side;
use crate::support::text::decode;

const FORMAT: &str = "plyward-match";
const VERSION: u64 = 1;

/// All that decides the games of a match, by name.
pub type Terms = Map<String, Value>;

pub fn header(terms: &Terms) -> String {
    format!("{{\"format\":\"{FORMAT}\",\"version\":{VERSION},\"settings\":{}}}\n", json!(terms))
}

/// Refuses the header of anything but a match on these terms.
pub fn check_header(line: &[u8], terms: &Terms) -> Result<(), String> {
    let header: Value = serde_json::from_str(&decode(line)).unwrap_or_default();
    let stored = header["settings"].as_object().filter(|_| header["format"] == FORMAT);
    let stored = stored.ok_or("it is not the journal of a match, in UTF-8")?;
    if header["version"] != VERSION {
        return Err(format!(
            "it has version {}, and this release reads {VERSION}",
            header["version"]
        ));
    }
    let added = terms.keys().filter(|name| !stored.contains_key(*name));
    let show = |value: Option<&Value>| value.map_or("not set".into(), Value::to_string);
    let differences: Vec<_> = (stored.keys().chain(added))
        .filter(|name| stored.get(*name) != terms.get(*name))
        .map(|name| format!("{name} was {}, now {}", show(stored.get(name)), show(terms.get(name))))
        .collect();
    match differences.is_empty() {
        true => Ok(()),
        false => {
            Err(format!("it belongs to a match with other settings ({})", differences.join("; ")))
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Line {
    Round(Round),
    Game(GameLine),
}

#[derive(Serialize, Deserialize)]
pub struct GameLine {
    /// The length and the checksum of its record in the games file.
    pub bytes: u64,
    pub crc32: u32,
    forfeit: bool,
    lead: Option<i32>,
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
        let GameResult { fixture, half_points, is_forfeit: forfeit, lead } = result;
        let Fixture { round, opponent, side } = fixture;
        let (bytes, crc32) = (record.len() as u64, crc32fast::hash(record.as_bytes()));
        let result = [Points::Loss, Points::Draw, Points::Win][half_points];
        Self { bytes, crc32, forfeit, lead, opponent, result, round, side }
    }

    pub fn result(&self) -> GameResult {
        let Self { forfeit: is_forfeit, lead, opponent, result, round, side, .. } = *self;
        let fixture = Fixture { round, opponent, side };
        GameResult { fixture, half_points: result as usize, is_forfeit, lead }
    }
}
