//! The network's weights and its file. `docs/training.md` gives the layout.
//!
//! Each side sees the pieces from its own end of the board through the same hidden layer. The
//! output weighs the squared, clipped sums of the side to move and then those of the other, with
//! weights that depend on how many pieces are left.

use bytemuck::{Pod, Zeroable};
use nom::combinator::{all_consuming, verify};
use nom::multi::count;
use nom::number::complete::{le_i16, le_i32, le_u16};
use nom::{IResult, Parser};

use super::activity::TERMS;
use super::inputs::INPUTS;
use crate::game::Game;
use crate::games::chess::rules::{Bitboard, Position};
use crate::stored::Format;

pub const FORMAT: Format =
    Format { magic: b"PLYWEVAL", version: 1, description: "a file of weights" };
/// The hidden layer is a whole number of blocks wide.
pub const BLOCK: usize = 32;
pub const MAX_HIDDEN: usize = 1024;
/// Each stage of the game has its own output weights.
pub const STAGES: usize = 8;
/// The hidden sum that stands for 1.
pub const HIDDEN_ONE: i16 = 255;
/// Keeps the product of a hidden unit and its weight within 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;
/// The weight of a term that adds 1 to the score.
pub const TERM_ONE: i32 = 16;
/// The output's multiplier is in units of 2 to the minus this.
pub const MULTIPLIER_BITS: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; BLOCK]);

/// From 0 for up to four pieces, kings included, in steps of four.
#[inline(always)]
pub fn stage(occupied: Bitboard) -> usize {
    (occupied.len().wrapping_sub(1) / 4).min(STAGES - 1)
}

/// The weights of one stage's terms, for the side to move and for the other.
pub type Terms = [[i16; TERMS]; 2];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    /// A row for each input, the row of biases, and two rows of output weights for each stage.
    rows: Vec<Block>,
    blocks: usize,
    pub multiplier: i32,
    terms: Vec<Terms>,
}

impl Network {
    pub const BIAS_ROW: usize = INPUTS;
    pub const FIRST_OUTPUT_ROW: usize = INPUTS + 1;
    pub const ROWS: usize = Self::FIRST_OUTPUT_ROW + 2 * STAGES;

    /// The rows that weigh the units of the side to move and of the other.
    #[inline(always)]
    pub fn output_rows(stage: usize) -> [usize; 2] {
        [Self::FIRST_OUTPUT_ROW + 2 * stage, Self::FIRST_OUTPUT_ROW + 2 * stage + 1]
    }

    /// `values` holds [`Self::ROWS`] rows of whole blocks, and `terms` the [`Terms`] of each stage.
    pub fn new(values: &[i16], multiplier: i32, terms: &[i16]) -> Self {
        let terms = terms.as_chunks().0.as_chunks().0.to_vec();
        let rows: Vec<_> = values.as_chunks().0.iter().copied().map(Block).collect();
        Self { blocks: rows.len() / Self::ROWS, rows, multiplier, terms }
    }

    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.blocks
    }

    #[inline(always)]
    #[cfg(target_arch = "x86_64")]
    pub fn rows(&self) -> &[Block] {
        &self.rows
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[Block] {
        &self.rows[index * self.blocks..][..self.blocks]
    }

    #[inline(always)]
    pub fn terms(&self) -> &[Terms] {
        &self.terms
    }

    pub fn values(&self) -> impl Iterator<Item = i16> {
        self.rows.iter().flat_map(|block| block.0)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = ((self.blocks * BLOCK) as u16).to_le_bytes().to_vec();
        body.extend(self.multiplier.to_le_bytes());
        body.extend(self.terms.iter().flatten().flatten().flat_map(|term| term.to_le_bytes()));
        body.extend(self.values().flat_map(i16::to_le_bytes));
        FORMAT.seal(Position::NAME, &body)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let body = FORMAT.unseal(bytes, Position::NAME).map_err(|error| error.to_string())?;
        let parsed = all_consuming(Self::parse).parse(body);
        Ok(parsed.map_err(|_| "its sizes or its output weights are out of range")?.1)
    }

    fn parse(body: &[u8]) -> IResult<&[u8], Self> {
        let is_width = |&hidden: &usize| (1..=MAX_HIDDEN).contains(&hidden) && hidden % BLOCK == 0;
        let (body, (hidden, multiplier, terms)) =
            (verify(le_u16.map(usize::from), is_width), le_i32, count(le_i16, STAGES * 2 * TERMS))
                .parse(body)?;
        let output_weight =
            verify(le_i16, |weight| weight.unsigned_abs() <= MAX_OUTPUT_WEIGHT as u16);
        (count(le_i16, (INPUTS + 1) * hidden), count(output_weight, 2 * STAGES * hidden))
            .map(|(hidden, output)| Self::new(&[hidden, output].concat(), multiplier, &terms))
            .parse(body)
    }
}

#[cfg(test)]
impl Network {
    pub fn random(hidden: usize, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let values: Vec<_> = (0..Self::ROWS * hidden).map(|_| random.i16(-127..=127)).collect();
        Self::new(&values, 1 << 18, &values[..STAGES * 2 * TERMS])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_holds_the_whole_network() {
        let network = Network::random(64, 1);
        assert_eq!(Network::from_bytes(&network.to_bytes()), Ok(network));
    }

    #[test]
    fn a_bad_file_is_refused_with_its_cause() {
        let good = Network::random(32, 1).to_bytes();
        let mut flipped = good.clone();
        flipped[5000] ^= 1;
        let newer = Format { version: 2, ..FORMAT };
        for (bytes, cause) in [
            (&[][..], "not a file of weights"),
            (&good[..33], "cut short"),
            (&good[..good.len() - 1], "cut short"),
            (&flipped, "damaged"),
            (&FORMAT.seal("othello", &[]), "for the game 'othello'"),
            (&newer.seal("chess", &[]), "version is 2"),
            (&FORMAT.seal("chess", &[0; 38]), "out of range"),
        ] {
            let error = Network::from_bytes(bytes).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}
