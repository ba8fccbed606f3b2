//! What a game tells a network about a position.

use crate::game::{Game, Side};

/// How a game's positions are judged: by hand, by a network that it learns, or both.
///
/// Everything has a default, and with none of it the search goes only by the ends of games that it
/// sees. To learn, a game lists its features: the facts that hold in a position, such as "my stone
/// is on point 17".
///
/// ```
/// # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/api/nim.txt"));
/// use plyward::{Evaluate, Features};
///
/// impl Evaluate for Nim {
///     const FEATURES: usize = 256;
///
///     fn list_features(&self, _viewer: Side, features: &mut Features) {
///         features.add(self.stones.into());
///     }
///
///     fn evaluate(&self) -> i32 {
///         if self.stones % 4 == 0 { -100 } else { 100 }
///     }
/// }
/// # fn main() {
/// assert_eq!(Nim::start().play(2).evaluate(), -100);
/// # }
/// ```
pub trait Evaluate: Game {
    /// How many different features there are, up to 65,536. With none, the game does not learn.
    const FEATURES: usize = 0;
    /// How many kinds of position, such as the stages of a game, have output weights of their own.
    const OUTPUT_BUCKETS: usize = 1;
    /// In a game that is won by a margin, a lead that is large, such as 2000 for twenty discs. The
    /// network then learns to predict the margin, instead of the winner.
    const LARGE_MARGIN: Option<u16> = None;
    /// Whether the search may skip or shorten lines that look bad, to see further along the others.
    /// Without it, a search of some depth sees every line of that length.
    const ALLOWS_PRUNING: bool = true;
    /// A score at which self-play may take the game as won.
    #[doc(hidden)]
    const DECISIVE_LEAD: Option<i32> = None;
    /// What the network's scores are multiplied by before anyone sees them.
    #[doc(hidden)]
    const DISPLAY_FACTOR: f32 = 1.0;
    /// The file that `learn` made, from `include_bytes!`. Without one, [`Self::evaluate`] plays until
    /// the `EvalFile` option names one.
    const WEIGHTS: Option<&'static [u8]> = None;

    /// Adds the features that hold as `viewer` sees the position, whether or not it is to move. Number
    /// them by "mine" and "theirs", and from the viewer's end of the board, so that what is learned
    /// for one side holds for the other. The network is told whose turn it is.
    #[inline(always)]
    fn list_features(&self, viewer: Side, features: &mut Features) {
        let _ = (viewer, features);
    }

    /// From 0, and below [`Self::OUTPUT_BUCKETS`].
    #[inline(always)]
    fn output_bucket(&self) -> usize {
        0
    }

    /// The hand-written estimate for the side to move, in hundredths of a unit of your choice, up to
    /// a million either way. It may be asked of a game that is over.
    #[inline(always)]
    fn evaluate(&self) -> i32 {
        0
    }

    /// Whether every legal move is part of a forced exchange, in which an estimate would mislead.
    /// The search then plays on until that is over, and nothing is learned from the position.
    #[inline(always)]
    fn is_in_exchange(&self) -> bool {
        false
    }

    /// The lead of the side to move in pieces, for `tree --evaluation count`.
    fn material_lead(&self) -> i32 {
        0
    }

    /// From 1 at the start down to 0, in a game whose chances of a draw depend on it.
    fn material_left(&self) -> f32 {
        1.0
    }
}

/// The features that hold for one side. Plyward finds what a move changed, and updates the network
/// by that alone.
///
/// ```
/// use plyward::Features;
///
/// let (mine, theirs) = (0b101, 0b010);
/// let mut features = Features::new(7);
/// features.add_bits(0, mine);
/// features.add_bits(3, theirs);
/// features.add(6);
/// assert_eq!(features.iter().collect::<Vec<_>>(), [0, 2, 4, 6]);
/// ```
#[derive(Clone, Debug)]
pub struct Features {
    /// One more than is needed, which lets `add_bits` spill over without a test.
    words: Vec<u64>,
    count: usize,
}

impl Features {
    /// An empty set with room for the features below `count`, as for a test of your own.
    pub fn new(count: usize) -> Self {
        Self { words: vec![0; count.div_ceil(64) + 1], count }
    }

    /// Adds one feature.
    ///
    /// # Panics
    /// If it is not below [`Evaluate::FEATURES`].
    #[inline(always)]
    pub fn add(&mut self, feature: usize) {
        self.add_bits(feature, 1);
    }

    /// Adds the feature `first + N` for each bit N of a bitboard.
    ///
    /// # Panics
    /// If one is not below [`Evaluate::FEATURES`].
    #[inline(always)]
    pub fn add_bits(&mut self, first: usize, bits: u64) {
        let end = first + (u64::BITS - bits.leading_zeros()) as usize;
        assert!(end <= self.count, "feature {} is not below FEATURES", end - 1);
        let shifted = u128::from(bits) << (first % 64);
        self.words[first / 64] |= shifted as u64;
        self.words[first / 64 + 1] |= (shifted >> 64) as u64;
    }

    /// Those that were added, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        (0..self.count).filter(|feature| self.words[feature / 64] >> (feature % 64) & 1 == 1)
    }
}

/// All that a network is told of a position.
pub struct FeatureSet {
    pub views: [Features; 2],
    pub output_bucket: usize,
    /// Those that go straight to the output, each as often as it holds.
    pub terms: Vec<u16>,
}

impl FeatureSet {
    pub fn new(inputs: usize) -> Self {
        let views = Side::BOTH.map(|_| Features::new(inputs));
        Self { views, output_bucket: 0, terms: Vec::new() }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.views[0].words.fill(0);
        self.views[1].words.fill(0);
        self.terms.clear();
        self.output_bucket = 0;
    }

    /// Fills an empty set.
    #[inline(always)]
    pub fn list<G: Evaluate>(&mut self, position: &G) {
        position.list_features(Side::First, &mut self.views[0]);
        position.list_features(Side::Second, &mut self.views[1]);
        self.output_bucket = position.output_bucket();
        assert!(self.output_bucket < G::OUTPUT_BUCKETS, "the bucket is not below OUTPUT_BUCKETS");
    }

    #[inline(always)]
    pub fn view(&self, viewer: Side) -> &[u64] {
        &self.views[viewer.index()].words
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
        let shown = Features::new(inputs).words;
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
