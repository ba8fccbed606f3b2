//! What a game must provide, and what follows from its rules alone.

mod chances;
mod evaluate;
mod history;
mod notation;
mod outcome;
mod perft;
mod picture;
mod score;
pub mod weights;

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{DerefMut, Not};

pub use chances::Chances;
pub use evaluate::{CacheOf, Evaluation};
pub use history::{GameHistory, LONGEST_GAME, outcome};
pub use notation::{
    Notation, NotationError, RecordFormat, Thumbnail, Variant, bare_move, find_move, illegal_move,
};
pub use outcome::Outcome;
pub use perft::perft;
pub use picture::{Cell, Picture, Surface, Token};
pub use score::Score;
pub use weights::{Weights, WeightsFile, is_handwritten};

/// A player. `First` moves first from the start: White in chess, Black in Othello.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    First,
    Second,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Side {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// The rules of a two-player game, implemented by its position.
///
/// The players always alternate: a forced pass is a move, and so is a whole multi-jump.
pub trait Game: Clone + Debug + Send + Sync + 'static {
    /// The name that `--game` and the `Game` option take: one lower-case word.
    const NAME: &'static str;
    const ALIASES: &'static [&'static str] = &[];
    /// Whether perft counts a game that ends before the last ply as a leaf, as Othello's
    /// published tables do.
    const PERFT_COUNTS_ENDED_GAMES: bool = false;
    /// Whether every move brings the end nearer, so that a search can read to it.
    const CAN_BE_SOLVED: bool = false;

    type Move: Copy + Eq + Hash + Debug + Send + Sync + 'static;
    type Moves: DerefMut<Target = [Self::Move]>;

    fn start() -> Self;

    /// A start for self-play, in a game that has more to teach than its usual one leads to.
    fn random_start(_random: &mut fastrand::Rng) -> Self {
        Self::start()
    }

    fn side_to_move(&self) -> Side;

    /// Empty exactly when play cannot go on. A draw by rule leaves the moves legal.
    fn legal_moves(&self) -> Self::Moves;

    /// The position after a legal move.
    fn play(&self, mv: Self::Move) -> Self;

    /// A well-mixed hash, equal for positions that count as repetitions of each other.
    fn key(&self) -> u64;

    /// The result of a position that has no legal moves.
    fn final_outcome(&self) -> Outcome;

    /// The rule, other than repetition, that draws this position although moves remain.
    fn draw_rule(&self) -> Option<&'static str> {
        None
    }

    /// Plies since the last move that cannot be undone. A game that counts them is drawn by
    /// threefold repetition.
    fn reversible_plies(&self) -> usize {
        0
    }

    /// Visits the position after each legal move. Perft spends its time here.
    #[inline(always)]
    fn for_each_child(&self, mut visit: impl FnMut(&Self)) {
        for &mv in self.legal_moves().iter() {
            visit(&self.play(mv));
        }
    }

    /// Worth overriding where counting moves is cheaper than listing them.
    #[inline(always)]
    fn count_moves(&self) -> usize {
        self.legal_moves().len()
    }
}

/// Scrambles bits so that any part of the result can index a table (the SplitMix64 finaliser).
#[inline(always)]
pub const fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// How often `position` stood among the `earlier` keys, whose last is that of its parent.
#[inline(always)]
pub fn repetitions<G: Game>(position: &G, earlier: &[u64]) -> usize {
    let key = position.key();
    let recent = earlier.iter().rev().take(position.reversible_plies());
    recent.skip(1).step_by(2).filter(|&&other| other == key).count()
}
