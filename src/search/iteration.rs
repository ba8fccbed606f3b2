//! How thorough one iteration of a search is.

use super::{Limits, MAX_DEPTH};

/// A later iteration compares greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Iteration {
    /// Set once a search reads to the end of the game: how sure, in percent, it has to be that a
    /// move fails before it skips it.
    pub confidence: Option<u8>,
    /// Plies from the root.
    pub depth: u32,
}

impl Iteration {
    /// The confidence of a search that skips nothing, so that its score is the game's value.
    pub const CERTAIN: u8 = 100;

    /// One ply deeper, if the limits allow it.
    pub fn deeper(self, limits: &Limits) -> Option<Self> {
        let deepest = limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
        (self.depth < deepest).then_some(Self { depth: self.depth + 1, ..self })
    }
}
