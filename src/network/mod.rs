//! One sparse, incrementally updated network (NNUE) for any game that lists its features.
//!
//! Each side sees the position from its own end through the same hidden layer. The output weighs
//! the squared, clipped sums of the side to move and then those of the other, with the weights of
//! the position's output bucket. `docs/formats.md` gives the layout of its file.

mod accumulator;
mod features;
pub mod kernels;
mod weights;

pub use accumulator::Accumulator;
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
pub use features::{Changes, Evaluate, FeatureSet, Features};

/// The hidden layer is a whole number of blocks wide.
pub const BLOCK: usize = 32;
pub const MAX_HIDDEN: usize = 1024;
/// The hidden sum that stands for 1.
pub const HIDDEN_ONE: i16 = 255;
/// Keeps the product of a hidden unit and its weight within 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;
/// The weight of a term that adds 1 to the score.
pub const TERM_ONE: i32 = 16;
/// The output's multiplier is in units of 2 to the minus this.
pub const MULTIPLIER_BITS: u32 = 32;
/// No evaluation goes beyond this, which leaves room for mates in a 16-bit score.
pub const SCORE_LIMIT: i32 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; BLOCK]);

/// The rows are one for each input, the biases, and two of output weights for each bucket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub inputs: usize,
    /// The units for each side, and so the length of a row.
    pub hidden: usize,
    pub output_buckets: usize,
    /// How many features of each bucket go straight to the output.
    pub terms: usize,
}

impl Shape {
    pub const fn of<G: Evaluate>(hidden: usize) -> Self {
        Self { inputs: G::FEATURES, hidden, output_buckets: G::OUTPUT_BUCKETS, terms: 0 }
    }

    #[inline(always)]
    pub const fn bias_row(self) -> usize {
        self.inputs
    }

    /// The rows that weigh the units of the side to move and of the other.
    #[inline(always)]
    pub const fn output_rows(self, bucket: usize) -> [usize; 2] {
        [self.inputs + 1 + 2 * bucket, self.inputs + 2 + 2 * bucket]
    }

    pub const fn rows(self) -> usize {
        self.inputs + 1 + 2 * self.output_buckets
    }

    #[inline(always)]
    pub const fn blocks(self) -> usize {
        self.hidden / BLOCK
    }

    pub fn is_width(hidden: usize) -> bool {
        (1..=MAX_HIDDEN).contains(&hidden) && hidden.is_multiple_of(BLOCK)
    }
}

/// A score before its two parts are brought to one unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Output {
    pub of_units: i64,
    pub of_terms: i32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    shape: Shape,
    rows: Vec<Block>,
    pub multiplier: i32,
    /// Bucket after bucket.
    pub terms: Vec<i16>,
}

impl Network {
    pub fn zeroed(shape: Shape) -> Self {
        let rows = vec![Block::zeroed(); shape.rows() * shape.blocks()];
        Self { shape, rows, multiplier: 0, terms: vec![0; shape.output_buckets * shape.terms] }
    }

    #[inline(always)]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[Block] {
        &self.rows[index * self.shape.blocks()..][..self.shape.blocks()]
    }

    /// Row after row.
    pub fn values(&self) -> &[i16] {
        cast_slice(&self.rows)
    }

    /// The output weights have to stay within [`MAX_OUTPUT_WEIGHT`].
    pub fn values_mut(&mut self) -> &mut [i16] {
        cast_slice_mut(&mut self.rows)
    }

    #[inline(always)]
    pub fn terms_of(&self, bucket: usize) -> &[i16] {
        &self.terms[bucket * self.shape.terms..][..self.shape.terms]
    }

    #[inline(always)]
    pub fn score(&self, output: Output) -> i32 {
        let units = (i128::from(output.of_units) * i128::from(self.multiplier)) >> MULTIPLIER_BITS;
        let score = units as i64 + i64::from(output.of_terms / TERM_ONE);
        score.clamp((-SCORE_LIMIT).into(), SCORE_LIMIT.into()) as i32
    }

    /// What a file of weights holds of it.
    pub fn to_body(&self) -> Vec<u8> {
        let mut body = (self.shape.hidden as u16).to_le_bytes().to_vec();
        body.extend(self.multiplier.to_le_bytes());
        body.extend(self.terms.iter().chain(self.values()).flat_map(|value| value.to_le_bytes()));
        body
    }

    /// Reads a network that has one of the `shapes` that its width allows.
    pub fn from_body<I: IntoIterator<Item = Shape>>(
        body: &[u8],
        shapes: impl FnOnce(usize) -> I,
    ) -> Result<Self, String> {
        let (hidden, body) = body.split_first_chunk().ok_or("it is cut short")?;
        let (multiplier, numbers) = body.split_first_chunk().ok_or("it is cut short")?;
        let hidden = usize::from(u16::from_le_bytes(*hidden));
        let length = |it: &Shape| 2 * (it.rows() * hidden + it.output_buckets * it.terms);
        let fits = |shape: &Shape| Shape::is_width(hidden) && length(shape) == numbers.len();
        let shape = shapes(hidden).into_iter().find(fits);
        let mut network = Self::zeroed(shape.ok_or("its size does not fit this game's features")?);
        let mut numbers = numbers.as_chunks().0.iter().copied().map(i16::from_le_bytes);
        network.multiplier = i32::from_le_bytes(*multiplier);
        network.terms.fill_with(|| numbers.next().unwrap_or(0));
        network.values_mut().iter_mut().zip(numbers).for_each(|(value, number)| *value = number);
        let outputs = &network.values()[network.shape.output_rows(0)[0] * hidden..];
        if outputs.iter().any(|weight| weight.unsigned_abs() > MAX_OUTPUT_WEIGHT as u16) {
            return Err("its output weights are out of range".into());
        }
        Ok(network)
    }
}

#[cfg(test)]
impl Network {
    pub fn random(shape: Shape, seed: u64) -> Self {
        let (mut random, mut network) = (fastrand::Rng::with_seed(seed), Self::zeroed(shape));
        network.values_mut().fill_with(|| random.i16(-127..=127));
        network.terms.fill_with(|| random.i16(-127..=127));
        Self { multiplier: 1 << 18, ..network }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shapes(hidden: usize) -> [Shape; 2] {
        [10, 20].map(|inputs| Shape { inputs, hidden, output_buckets: 3, terms: 5 })
    }

    #[test]
    fn a_file_holds_the_whole_network() {
        for network in shapes(64).map(|shape| Network::random(shape, 1)) {
            assert_eq!(Network::from_body(&network.to_body(), shapes), Ok(network));
        }
    }

    #[test]
    fn a_bad_body_is_refused_with_its_cause() {
        let mut network = Network::random(shapes(32)[0], 1);
        let good = network.to_body();
        *network.values_mut().last_mut().unwrap() = -128;
        for (body, cause) in [
            (&good[..3], "cut short"),
            (&good[..good.len() - 1], "does not fit"),
            (&[0; 36], "does not fit"),
            (&network.to_body(), "out of range"),
        ] {
            let error = Network::from_body(body, shapes).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}
