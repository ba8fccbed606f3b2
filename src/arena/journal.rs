//! The lines of `journal.jsonl`, from which a match is resumed.

use serde_json::{Map, Value, json};

use super::schedule::{Fixture, GameResult, Round};
use crate::game::Side;
use crate::text::{decode, utf16_of};

const FORMAT: &str = "plyward-match";
const VERSION: u64 = 1;
const SIDES: [&str; 2] = ["first", "second"];
const RESULTS: [&str; 3] = ["loss", "draw", "win"];

/// All that decides the games of a match, by name.
pub type Terms = Map<String, Value>;

pub fn header(terms: &Terms) -> String {
    format!("{{\"format\":\"{FORMAT}\",\"version\":{VERSION},\"settings\":{}}}\n", json!(terms))
}

/// Refuses the header of anything but a match on these terms.
pub fn check_header(line: &[u8], terms: &Terms) -> Result<(), String> {
    if utf16_of(line).is_some() {
        return Err("it has been saved as UTF-16 instead of UTF-8".into());
    }
    let header: Value = serde_json::from_str(&decode(line)).unwrap_or_default();
    let stored = header["settings"].as_object().filter(|_| header["format"] == FORMAT);
    let stored = stored.ok_or("it is not the journal of a match")?;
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    Round(Round),
    /// With the length and checksum of its record in the games file.
    Game {
        result: GameResult,
        bytes: u64,
        checksum: u32,
    },
}

impl Line {
    pub fn text(&self) -> String {
        let value = match self {
            Self::Round(round) => json!({"opening": round.opening, "opponents": round.opponents}),
            Self::Game { result, bytes, checksum } => json!({
                "round": result.fixture.round,
                "opponent": result.fixture.opponent,
                "side": SIDES[result.fixture.side.index()],
                "result": RESULTS[result.half_points],
                "forfeit": result.is_forfeit,
                "lead": result.lead,
                "bytes": bytes,
                "crc32": checksum,
            }),
        };
        format!("{value}\n")
    }

    pub fn parse(line: &[u8], opponents: usize) -> Option<Self> {
        let line: Value = serde_json::from_slice(line).ok()?;
        let opponent = |value: &Value| (1..=opponents).find(|&opponent| *value == opponent);
        if let Some(opening) = line["opening"].as_str() {
            let opponents =
                line["opponents"].as_array()?.iter().map(opponent).collect::<Option<_>>()?;
            return Some(Self::Round(Round { opening: opening.into(), opponents }));
        }
        let fixture = Fixture {
            round: line["round"].as_u64()?,
            opponent: opponent(&line["opponent"])?,
            side: Side::BOTH[SIDES.iter().position(|side| line["side"] == *side)?],
        };
        let half_points = RESULTS.iter().position(|result| line["result"] == *result)?;
        let lead = line["lead"].as_i64().and_then(|lead| lead.try_into().ok());
        Some(Self::Game {
            result: GameResult {
                fixture,
                half_points,
                is_forfeit: line["forfeit"].as_bool()?,
                lead,
            },
            bytes: line["bytes"].as_u64()?,
            checksum: line["crc32"].as_u64()?.try_into().ok()?,
        })
    }
}
