//! The network's weights, its inputs, and its file. `docs/training.md` gives the layout.
//!
//! Each side sees the pieces from its own end of the board through the same hidden layer. The
//! output weighs the squared, clipped sums of the side to move and then those of the other.

use bytemuck::Zeroable;
use nom::combinator::{all_consuming, verify};
use nom::multi::count;
use nom::number::complete::{le_i16, le_i32, le_u16};
use nom::{IResult, Parser};

use crate::game::{Game, Side};
use crate::games::chess::rules::{Piece, Position, Square};
use crate::stored::Format;

pub const FORMAT: Format =
    Format { magic: b"PLYWEVAL", version: 1, description: "a file of weights" };
pub const INPUTS: usize = Piece::COUNT * 64;
/// The hidden layer is a whole number of blocks wide.
pub const BLOCK: usize = 32;
pub const MAX_HIDDEN: usize = 1024;
/// The hidden sum that stands for 1.
pub const HIDDEN_ONE: i16 = 255;
/// Keeps the product of a hidden unit and its weight within 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;
/// The output's multiplier is in units of 2 to the minus this.
pub const MULTIPLIER_BITS: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; BLOCK]);

/// How one side sees the board: from its back rank, and mirrored so that its king is on the left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct View {
    side: Side,
    flip: usize,
}

impl View {
    #[inline(always)]
    pub fn of(position: &Position, side: Side) -> Self {
        let mirror = if position.king(side).file() >= 4 { 7 } else { 0 };
        Self { side, flip: Square::new(mirror).seen_by(side).index() }
    }

    /// The viewer's own pieces come first.
    #[inline(always)]
    pub fn input(self, piece: Piece, square: Square) -> usize {
        let kind = usize::from(piece.side != self.side) * 6 + piece.role.index();
        kind * 64 + (square.index() ^ self.flip)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    /// A row for each input, the row of biases, and the two rows of output weights.
    rows: Vec<Block>,
    blocks: usize,
    pub multiplier: i32,
    /// In score units.
    pub output_bias: i32,
}

impl Network {
    pub const BIAS_ROW: usize = INPUTS;
    pub const OUTPUT_ROWS: [usize; 2] = [INPUTS + 1, INPUTS + 2];
    pub const ROWS: usize = INPUTS + 3;

    /// `values` holds [`Self::ROWS`] rows of whole blocks.
    pub fn new(values: &[i16], multiplier: i32, output_bias: i32) -> Self {
        let rows: Vec<_> = values.as_chunks().0.iter().copied().map(Block).collect();
        Self { blocks: rows.len() / Self::ROWS, rows, multiplier, output_bias }
    }

    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.blocks
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[Block] {
        &self.rows[index * self.blocks..][..self.blocks]
    }

    pub fn values(&self) -> impl Iterator<Item = i16> {
        self.rows.iter().flat_map(|block| block.0)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = ((self.blocks * BLOCK) as u16).to_le_bytes().to_vec();
        body.extend([self.multiplier, self.output_bias].iter().flat_map(|it| it.to_le_bytes()));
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
        let (body, (hidden, multiplier, bias)) =
            (verify(le_u16.map(usize::from), is_width), le_i32, le_i32).parse(body)?;
        let output_weight =
            verify(le_i16, |weight| weight.unsigned_abs() <= MAX_OUTPUT_WEIGHT as u16);
        (count(le_i16, (INPUTS + 1) * hidden), count(output_weight, 2 * hidden))
            .map(|(hidden, output)| Self::new(&[hidden, output].concat(), multiplier, bias))
            .parse(body)
    }
}

#[cfg(test)]
impl Network {
    pub fn random(hidden: usize, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let values: Vec<_> = (0..Self::ROWS * hidden).map(|_| random.i16(-127..=127)).collect();
        Self::new(&values, 1 << 18, 7)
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
            (&FORMAT.seal("chess", &[0; 10]), "out of range"),
        ] {
            let error = Network::from_bytes(bytes).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}
