//! What may end a search. The first limit reached wins.

use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// No further iteration starts after this many nodes.
    pub soft_nodes: Option<u64>,
    /// A mate in at most this many moves ends the search.
    pub mate: Option<u32>,
    /// With it, reaching `depth` ends the search only once it is certain that there is no such mate.
    pub settles_mate: bool,
    /// The search is to solve the game, and so has no use for pruning that can be wrong.
    pub is_exact: bool,
    pub move_time: Option<Duration>,
    pub clock: Option<Clock>,
    /// Time that a move loses outside the engine.
    pub overhead: Duration,
}

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
    /// Moves until more time is added; `None` is sudden death.
    pub moves_to_go: Option<u32>,
}

impl Limits {
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    pub fn time(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    /// Whether the search is sure to end by itself. A mate may never be found.
    pub fn is_bounded(&self) -> bool {
        let counted = self.depth.is_some() || self.nodes.is_some() || self.soft_nodes.is_some();
        counted || self.move_time.is_some() || self.clock.is_some()
    }
}
