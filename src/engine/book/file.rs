//! A book's file.

use std::path::Path;

use nom::combinator::{all_consuming, verify};
use nom::multi::{length_count, many0};
use nom::number::complete::{le_i32, le_u8, le_u32, le_u64};
use nom::{IResult, Parser};

use super::{Book, Entry};
use crate::game::Score;
use crate::games::Facts;
use crate::support::stored::{self, Format};

pub const FORMAT: Format =
    Format { magic: b"PLYWBOOK", version: 1, description: "a book from 'plyward book'" };
const NO_SCORE: i32 = i32::MIN;
const LARGEST_MEBIBYTES: u64 = 256;

impl Book {
    /// Empty for a game that has none.
    pub fn built_in(game: &Facts) -> Self {
        Some(game.book).filter(|bytes| !bytes.is_empty()).map_or_else(Self::default, |bytes| {
            Self::from_bytes(bytes, game.name).expect("the embedded book is whole")
        })
    }

    pub fn load(path: &Path, game: &'static str) -> Result<Self, String> {
        let start =
            stored::read_start(path, stored::HEADER_BYTES as u64).map_err(|why| why.to_string())?;
        FORMAT.check_header(&start, game).map_err(|why| why.to_string())?;
        match stored::read_start(path, (LARGEST_MEBIBYTES << 20) + 1)
            .map_err(|why| why.to_string())?
        {
            bytes if bytes.len() as u64 > LARGEST_MEBIBYTES << 20 => Err(too_large()),
            bytes => Self::from_bytes(&bytes, game),
        }
    }

    pub fn save(&self, path: &Path, game: &str) -> Result<(), String> {
        match self.to_bytes(game) {
            bytes if bytes.len() as u64 > LARGEST_MEBIBYTES << 20 => Err(too_large()),
            bytes => stored::replace(path, &bytes).map_err(|why| why.to_string()),
        }
    }

    pub fn from_bytes(bytes: &[u8], game: &'static str) -> Result<Self, String> {
        let (_, body) = FORMAT.unseal(bytes, game).map_err(|why| why.to_string())?;
        let parsed = all_consuming((length_count(le_u32, le_u64), many0(entry))).parse(body);
        let (_, (imported, entries)) =
            parsed.map_err(|_| "it is damaged: an entry makes no sense")?;
        Ok(Self { entries: entries.into_iter().collect(), imported })
    }

    pub fn to_bytes(&self, game: &str) -> Vec<u8> {
        let mut body = Vec::from((self.imported.len() as u32).to_le_bytes());
        body.extend(self.imported.iter().flat_map(|it| it.to_le_bytes()));
        for (key, Entry { score, games, depth }) in &self.entries {
            body.extend(key.to_le_bytes());
            body.extend(score.map_or(NO_SCORE, |it| it.0).to_le_bytes());
            body.extend(games.to_le_bytes());
            body.push(*depth);
        }
        FORMAT.seal(game, &body)
    }
}

fn too_large() -> String {
    format!("a book may have only {LARGEST_MEBIBYTES} MiB")
}

fn entry(bytes: &[u8]) -> IResult<&[u8], (u64, Entry)> {
    let is_score = |&it: &i32| it == NO_SCORE || it.abs() < Score::INFINITE.0;
    let score = verify(le_i32, is_score).map(|it| (it != NO_SCORE).then_some(Score(it)));
    (le_u64, score, le_u32, le_u8)
        .map(|(key, score, games, depth)| (key, Entry { score, games, depth }))
        .parse(bytes)
}
