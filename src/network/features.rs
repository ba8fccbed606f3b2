//! What a game tells a network about a position.

use super::Shape;
use crate::game::{Game, Score, Side};

/// A game that lists its features has a network, and learns.
pub trait Features: Game {
    /// How many features there are, up to 65,536.
    const INPUTS: usize;
    /// How many kinds of position, such as the stages of a game, have output weights of their own.
    const OUTPUT_BUCKETS: usize = 1;
    /// The file of weights to play with. Without one, the hand-written evaluation plays.
    const BUILT_IN: Option<&'static [u8]> = None;

    /// Adds the features that hold to an empty set, once as each side sees them. A position that
    /// looks to one side as another does to the other should give them the same features.
    fn list_features(&self, set: &mut FeatureSet);

    /// The score for the side to move, without learning.
    fn handwritten_score(&self) -> Score {
        Score::DRAW
    }

    fn shape(hidden: usize) -> Shape {
        Shape { inputs: Self::INPUTS, hidden, output_buckets: Self::OUTPUT_BUCKETS, terms: 0 }
    }
}

/// As bits, so that what a move changed can be found without the game's help.
pub struct FeatureSet {
    views: [Vec<u64>; 2],
    pub output_bucket: usize,
    /// Those that go straight to the output, each as often as it holds.
    pub terms: Vec<u16>,
}

impl FeatureSet {
    pub fn new(inputs: usize) -> Self {
        // One word more lets `add_bits` spill over without a test.
        let view = vec![0; inputs.div_ceil(64) + 1];
        Self { views: [view.clone(), view], output_bucket: 0, terms: Vec::new() }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.views[0].fill(0);
        self.views[1].fill(0);
        self.terms.clear();
        self.output_bucket = 0;
    }

    /// Adds the feature `first + N` for each bit N that is set.
    #[inline(always)]
    pub fn add_bits(&mut self, viewer: Side, first: usize, bits: u64) {
        let (view, shifted) = (&mut self.views[viewer.index()], u128::from(bits) << (first % 64));
        view[first / 64] |= shifted as u64;
        view[first / 64 + 1] |= (shifted >> 64) as u64;
    }

    #[inline(always)]
    pub fn view(&self, viewer: Side) -> &[u64] {
        &self.views[viewer.index()]
    }
}

/// Follows one side's view from position to position.
pub struct Changes {
    shown: Vec<u64>,
    /// How many features `shown` has.
    count: usize,
    pub added: Vec<u16>,
    pub removed: Vec<u16>,
}

impl Changes {
    /// It starts from a view with no features.
    pub fn new(inputs: usize) -> Self {
        let [shown, _] = FeatureSet::new(inputs).views;
        Self { shown, count: 0, added: Vec::new(), removed: Vec::new() }
    }

    /// Whether the last view takes fewer rows to make from nothing than from the one before.
    #[inline(always)]
    pub fn is_far(&self) -> bool {
        self.added.len() + self.removed.len() > self.count + 2
    }

    #[inline(always)]
    pub fn forget(&mut self) {
        self.shown.fill(0);
        self.count = 0;
    }

    /// Lists how `view` differs from the last one.
    #[inline(always)]
    pub fn show(&mut self, view: &[u64]) {
        self.added.clear();
        self.removed.clear();
        let mut start = 0;
        while start < view.len() {
            let end = view.len().min(start + 64);
            let (shown, view) = (&mut self.shown[start..end], &view[start..end]);
            let (mut gaining, mut losing) = (0, 0);
            for word in 0..view.len() {
                gaining |= u64::from(view[word] & !shown[word] != 0) << word;
                losing |= u64::from(shown[word] & !view[word] != 0) << word;
            }
            adopt::<true>(shown, view, gaining, start, &mut self.added);
            adopt::<false>(shown, view, losing, start, &mut self.removed);
            start = end;
        }
        self.count = self.count + self.added.len() - self.removed.len();
    }
}

/// Lists the features that are `ON` in `view` and not in `shown`, and makes them alike. It is one
/// loop over the bits of all `words`, since the end of a loop for each would be mispredicted.
#[inline(always)]
fn adopt<const ON: bool>(
    shown: &mut [u64],
    view: &[u64],
    mut words: u64,
    first_word: usize,
    list: &mut Vec<u16>,
) {
    while words != 0 {
        let word = words.trailing_zeros() as usize;
        let bits = if ON { view[word] & !shown[word] } else { shown[word] & !view[word] };
        let rest = bits & bits.wrapping_sub(1);
        list.push(((first_word + word) * 64) as u16 + bits.trailing_zeros() as u16);
        shown[word] ^= bits ^ rest;
        words &= words - u64::from(rest == 0);
    }
}
