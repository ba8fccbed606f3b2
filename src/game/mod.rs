//! What a game must provide, and what follows from its rules alone.

mod chances;
mod evaluation;
mod history;
mod key;
mod notation;
mod outcome;
mod perft;
mod picture;
mod score;
pub mod setting;
mod side;
pub mod weights;

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::DerefMut;

pub use chances::Chances;
pub use evaluation::{CacheOf, Evaluation};
pub use history::{GameHistory, LONGEST_GAME, allowed_moves, outcome, repetitions};
pub use key::mix;
pub use notation::{Notation, NotationError, bare_move, find_move, illegal_move, illegal_move_in};
pub use outcome::Outcome;
pub use perft::perft;
pub use picture::{Cell, Picture, Surface, Token};
pub use score::Score;
pub use setting::Setting;
pub use side::Side;
pub use weights::{Weights, WeightsFile, is_handwritten};

/// The rules of a game for two players, with no chance and nothing hidden.
///
/// The type that implements it is a position. Moves are never taken back: the search makes a new
/// position for each one, so keep it small. The players always alternate, so a forced pass is a
/// move, and so is a whole multi-jump.
///
/// ```
#[doc = include_str!("../api/nim.txt")]
///
/// assert_eq!(Nim::start().play(3).play(3).play(2).legal_moves(), [1, 2]);
/// ```
pub trait Game: Clone + Debug + Hash + Send + Sync + 'static {
    /// What `--game` and the `Game` option take: up to 22 lower-case letters and digits.
    const NAME: &'static str;
    /// Whether every move brings the end nearer, which allows `analyse --exact`.
    const CAN_BE_SOLVED: bool = false;
    /// The game's own options, such as the size of its board.
    const SETTINGS: &'static [Setting<Self>] = &[];
    /// Whether [`Self::is_allowed`] is asked.
    const LEGALITY_DEPENDS_ON_PATH: bool = false;
    /// Othello's published tables count a game that ends before the last ply as a leaf.
    #[doc(hidden)]
    const PERFT_COUNTS_ENDED_GAMES: bool = false;

    /// The search learns which moves tend to be good by their hash, so the same idea should be
    /// the same value in every position.
    type Move: Copy + Eq + Hash + Debug + Send + Sync + 'static;
    /// A list of moves: `Vec`, or a list on the stack, which is faster.
    type Moves: DerefMut<Target = [Self::Move]>;

    /// The first position, with every setting at its default.
    fn start() -> Self;

    /// Whose turn it is.
    fn side_to_move(&self) -> Side;

    /// In the same order every time, with the likely ones first. The list is empty exactly when the
    /// game is over, unless that is by repetition or [`Self::draw_rule`].
    fn legal_moves(&self) -> Self::Moves;

    /// The position after a legal move, with the other side to move.
    fn play(&self, mv: Self::Move) -> Self;

    /// The result of a position that has no legal moves.
    fn final_outcome(&self) -> Outcome;

    /// A well-mixed hash, equal for positions that count as repetitions of each other. It comes from
    /// [`Hash`], so a position that counts its moves has to leave the count out of one or the other.
    #[inline(always)]
    fn key(&self) -> u64 {
        key::key_of(self)
    }

    /// Plies since the last move that cannot be undone. A game that counts them is drawn when a
    /// position stands for the third time.
    #[inline(always)]
    fn reversible_plies(&self) -> usize {
        0
    }

    /// Any other rule that draws this position although moves remain, to follow "draw by". It may
    /// depend only on the key and the reversible plies.
    #[inline(always)]
    fn draw_rule(&self) -> Option<&'static str> {
        None
    }

    /// Whether a rule such as superko lets one of the legal moves be played. `path` holds the key of
    /// each position of the game, this one last. At least one move must be allowed.
    #[inline(always)]
    fn is_allowed(&self, mv: Self::Move, path: &[u64]) -> bool {
        let _ = (mv, path);
        true
    }

    /// The number of legal moves. Every leaf of a search asks, so a quicker way is worth having.
    #[inline(always)]
    fn count_moves(&self) -> usize {
        self.legal_moves().len()
    }

    /// Visits the position after each legal move. Perft spends its time here.
    #[doc(hidden)]
    #[inline(always)]
    fn for_each_child(&self, mut visit: impl FnMut(&Self)) {
        for &mv in self.legal_moves().iter() {
            visit(&self.play(mv));
        }
    }

    /// What keeps `analyse --exact` from this position of a game that can be solved.
    #[doc(hidden)]
    fn why_unsolvable(&self) -> Option<String> {
        None
    }

    /// Whether any moves at all could let `side` win. If not, the other's flag costs only a draw.
    #[doc(hidden)]
    fn has_means_to_win(&self, _side: Side) -> bool {
        true
    }

    /// The same with the other side to move, in which a search finds what that side threatens.
    #[doc(hidden)]
    fn handed_over(&self) -> Option<Self> {
        None
    }

    /// The position after `mv`, if that is a null move: one that analysis allows and the rules do not.
    #[doc(hidden)]
    #[inline(always)]
    fn after_null_move(&self, _mv: Self::Move) -> Option<Self> {
        None
    }
}
