//! The learned numbers, and their file. `docs/formats.md` gives the layout.

use nom::combinator::{all_consuming, verify};
use nom::multi::fill;
use nom::number::complete::le_f32;
use nom::{IResult, Parser};

use super::patterns::{lead_entry, weight_numbers};
use super::spread::{Spread, TERMS};
use crate::game::is_handwritten;
use crate::games::othello::DISC;

/// A weight is learned for every second phase, and the phases between take the mean of two: few
/// games have to go a long way.
pub const ANCHORS: usize = 8;
pub const PHASES: usize = 2 * ANCHORS - 1;
/// As many as [`weight_numbers`] gives out.
pub const WEIGHTS: usize = 143_979;

/// Three plies a phase, counted from the end of the game.
#[inline(always)]
pub fn phase(empties: u32) -> usize {
    (empties.saturating_sub(6) as usize / 3).min(PHASES - 1)
}

/// The two anchors whose mean a phase takes, which may be the same.
#[inline(always)]
pub fn anchors(phase: usize) -> [usize; 2] {
    [phase / 2, phase.div_ceil(2)]
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredWeights {
    /// Without it, the search prunes nothing by ProbCut.
    pub spread: Option<Spread>,
    /// In score units.
    pub values: Vec<[i16; ANCHORS]>,
}

impl StoredWeights {
    /// The evaluation that knows nothing but the lead in discs.
    fn disc_count() -> Self {
        let (numbers, mut values) = (weight_numbers(), vec![[0; ANCHORS]; WEIGHTS]);
        for lead in -64..=64 {
            values[numbers[lead_entry(lead)] as usize] = [(lead * DISC) as i16; ANCHORS];
        }
        Self { spread: None, values }
    }

    /// Those that need no learning, if `name` stands for them.
    pub fn named(name: &str) -> Option<Self> {
        (name.eq_ignore_ascii_case("discs") || is_handwritten(name)).then(Self::disc_count)
    }

    /// What a file of weights holds of them.
    pub fn to_body(&self) -> Vec<u8> {
        let spread = self.spread.map_or([0.0; TERMS], |spread| spread.0);
        let mut body: Vec<_> = spread.into_iter().flat_map(f32::to_le_bytes).collect();
        body.extend(self.values.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
        body
    }

    pub fn from_body(body: &[u8]) -> Result<Self, String> {
        let parsed = all_consuming(Self::parse).parse(body);
        Ok(parsed.map_err(|_| "its size or its ProbCut parameters are out of range")?.1)
    }

    fn parse(body: &[u8]) -> IResult<&[u8], Self> {
        let mut spread = [0.0; TERMS];
        let term = |bytes| verify(le_f32, |term: &f32| term.abs() < 1e6).parse(bytes);
        let (body, ()) = fill(term, &mut spread).parse(body)?;
        let (rest, body) = nom::bytes::complete::take(2 * ANCHORS * WEIGHTS)(body)?;
        let rows = body.as_chunks().0.as_chunks().0.iter();
        let values = rows.map(|row: &[_; ANCHORS]| row.map(i16::from_le_bytes)).collect();
        Ok((rest, Self { spread: (spread != [0.0; TERMS]).then_some(Spread(spread)), values }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_has_a_row_for_each_weight() {
        assert_eq!(weight_numbers().into_iter().max(), Some(WEIGHTS as u32 - 1));
    }

    #[test]
    fn weights_survive_their_file() {
        let mut stored = StoredWeights::disc_count();
        assert!(StoredWeights::from_body(&stored.to_body()) == Ok(stored.clone()));
        (stored.spread, stored.values[7][3]) = (Some(Spread([1.5; TERMS])), -77);
        assert!(StoredWeights::from_body(&stored.to_body()) == Ok(stored.clone()));
        stored.spread = Some(Spread([f32::NAN; TERMS]));
        assert!(StoredWeights::from_body(&stored.to_body()).is_err());
    }
}
