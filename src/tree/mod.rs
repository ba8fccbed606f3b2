//! Explicit game trees: read, unfolded or made at random, solved by the textbook algorithms, and drawn.
//!
//! Reading needs no stack. Unfolding, solving and drawing recurse as the textbook does, so they
//! belong on a thread with [`STACK_BYTES`].

mod model;
mod number;
mod random;
mod read;
mod show;
mod solve;
mod unfold;

pub use model::{Kind, NodeId, ROOT, Tree};
pub use random::{Exercise, MoveOrder, Size};
pub use read::{is_tree_text, read};
pub use show::{Extras, Format, Report};
pub use solve::{Algorithm, Opponent, Solution};
pub use unfold::{Frontier, Unfolding, unfold};

/// Room for the deepest tree allowed. Only the pages that a tree needs are ever touched.
pub const STACK_BYTES: usize = model::MAX_DEPTH * (8 << 10);

/// Why a tree was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TreeError(pub String);
