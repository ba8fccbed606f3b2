//! The learned numbers behind an evaluation, and what their files have in common.
//! `docs/formats.md` gives the layout.

use std::path::Path;

use nom::Parser;
use nom::number::complete::{le_f32, le_u64};

use super::Chances;
use crate::support::stored::{self, Format};

pub const FORMAT: Format =
    Format { magic: b"PLYWEVAL", version: 2, description: "a file of weights" };

/// What `EvalFile` loads. The default is built in, and a clone is cheap.
pub trait Weights: Clone + Default + Send + Sync + 'static {
    /// What a search keeps from one evaluation to make the next one cheaper.
    type Cache: Default + Send;

    /// The file behind the default, if that is learned.
    const BUILT_IN: Option<&'static [u8]> = None;

    /// Says what is wrong with a file that it cannot use.
    fn from_file(bytes: &[u8]) -> Result<Self, String>;

    /// The evaluation that needs no learning, if `name` stands for it.
    fn named(_name: &str) -> Option<Self> {
        None
    }

    /// Loads what a user names.
    fn load(name: &str) -> Result<Self, String> {
        Self::named(name).map_or_else(|| Self::from_file(&WeightsFile::read(Path::new(name))?), Ok)
    }

    fn chances(&self) -> Option<Chances> {
        None
    }
}

/// Whether `name` is that of a game's evaluation without learning.
pub fn is_handwritten(name: &str) -> bool {
    name.eq_ignore_ascii_case("handwritten")
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeightsFile<'a> {
    /// How many games they were learned from. Version 1 does not say.
    pub games: Option<u64>,
    pub chances: Option<Chances>,
    /// Laid out by the game's kind of evaluation.
    pub body: &'a [u8],
}

impl<'a> WeightsFile<'a> {
    pub fn unlearned(body: &'a [u8]) -> Self {
        Self { games: Some(0), chances: None, body }
    }

    pub fn read(path: &Path) -> Result<Vec<u8>, String> {
        /// Above the size of the largest network.
        const READ_LIMIT: u64 = 160 << 20;
        stored::read_start(path, READ_LIMIT).map_err(|why| why.to_string())
    }

    pub fn parse(bytes: &'a [u8], game: &'static str) -> Result<Self, String> {
        let (version, body) = FORMAT.unseal(bytes, game).map_err(|error| error.to_string())?;
        if version == 1 {
            return Ok(Self { games: None, chances: None, body });
        }
        let pair = || (le_f32::<_, ()>, le_f32).map(<[f32; 2]>::from);
        let parsed = (le_u64, pair(), pair()).parse(body);
        let (body, (games, middle, width)) = parsed.map_err(|_| "it is cut short")?;
        let chances = (width != [0.0; 2]).then_some(Chances { middle, width });
        if chances.is_some_and(|chances| !chances.is_valid()) {
            return Err("its curve of chances is out of range".into());
        }
        Ok(Self { games: (games != u64::MAX).then_some(games), chances, body })
    }

    pub fn to_bytes(self, game: &str) -> Vec<u8> {
        let curve = self.chances.map_or([[0.0; 2]; 2], |it| [it.middle, it.width]);
        let mut content = self.games.unwrap_or(u64::MAX).to_le_bytes().to_vec();
        content.extend(curve.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
        content.extend(self.body);
        FORMAT.seal(game, &content)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHANCES: Chances = Chances { middle: [90.0, 70.0], width: [20.0, 40.0] };
    const FILE: WeightsFile = WeightsFile { games: Some(7), chances: Some(CHANCES), body: b"body" };

    #[test]
    fn a_file_comes_back_whole() {
        for file in [FILE, WeightsFile { games: None, chances: None, ..FILE }] {
            assert_eq!(WeightsFile::parse(&file.to_bytes("chess"), "chess"), Ok(file));
        }
    }

    #[test]
    fn a_bad_file_is_refused_with_its_cause() {
        let good = FILE.to_bytes("chess");
        let mut flipped = good.clone();
        flipped[40] ^= 1;
        let chances = Some(Chances { middle: [f32::NAN, 1.0], ..CHANCES });
        for (bytes, cause) in [
            (&[][..], "not a file of weights"),
            (&good[..33], "cut short"),
            (&good[..good.len() - 1], "cut short"),
            (&flipped, "damaged"),
            (&FILE.to_bytes("othello"), "for the game 'othello'"),
            (&Format { version: 3, ..FORMAT }.seal("chess", &[]), "version is 3"),
            (&FORMAT.seal("chess", &[0; 23]), "cut short"),
            (&WeightsFile { chances, ..FILE }.to_bytes("chess"), "out of range"),
        ] {
            let error = WeightsFile::parse(bytes, "chess").unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}
