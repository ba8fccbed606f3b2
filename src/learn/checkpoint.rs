//! A training run between two epochs, as a file.

use nom::combinator::all_consuming;
use nom::multi::{count, length_count};
use nom::number::complete::{le_f32, le_u32, le_u64};
use nom::{IResult, Parser};

use super::optimiser::Adam;
use super::trainer::Losses;
use crate::support::stored::Format;

pub const FORMAT: Format =
    Format { magic: b"PLYWCKPT", version: 1, description: "a training checkpoint" };

#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    /// Stands for the games, the settings and the first parameters.
    pub run: u64,
    /// One for each finished epoch.
    pub losses: Vec<Losses>,
    pub optimiser: Adam,
}

impl Checkpoint {
    pub fn to_bytes(&self, game: &str) -> Vec<u8> {
        let Adam { parameters, means, squares } = &self.optimiser;
        let mut body = self.run.to_le_bytes().to_vec();
        body.extend((self.losses.len() as u32).to_le_bytes());
        let losses = self.losses.iter().flat_map(|it| [it.training, it.validation, it.result]);
        body.extend(losses.flat_map(f32::to_le_bytes));
        body.extend((parameters.len() as u32).to_le_bytes());
        body.extend(
            [parameters, means, squares].into_iter().flatten().flat_map(|it| it.to_le_bytes()),
        );
        FORMAT.seal(game, &body)
    }

    pub fn from_bytes(bytes: &[u8], game: &'static str) -> Result<Self, String> {
        let (_, body) = FORMAT.unseal(bytes, game).map_err(|error| error.to_string())?;
        Ok(all_consuming(Self::parse).parse(body).map_err(|_| "its sizes do not agree")?.1)
    }

    fn parse(body: &[u8]) -> IResult<&[u8], Self> {
        let losses = (le_f32, le_f32, le_f32);
        let losses =
            losses.map(|(training, validation, result)| Losses { training, validation, result });
        let (body, (run, losses, length)) =
            (le_u64, length_count(le_u32, losses), le_u32).parse(body)?;
        let values = || count(le_f32, length as usize);
        let (body, (parameters, means, squares)) = (values(), values(), values()).parse(body)?;
        Ok((body, Self { run, losses, optimiser: Adam { parameters, means, squares } }))
    }
}
