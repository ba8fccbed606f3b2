//! Everything above the root of a search, written once, and a searcher that plays any game.

mod amateur;
mod bench;
mod clock;
mod control;
mod deepening;
mod iteration;
mod limits;
mod mate;
mod negamax;
mod opening;
mod pv_table;
mod skill_level;
mod table;
mod tablebase_folders;
mod tablebases;
mod thread_pool;
mod traps;
mod tunable;
mod window;

pub use amateur::{AMATEUR_LEVELS, Amateur};
pub use bench::{Bench, BenchResult, nodes_per_second};
pub use clock::Pacing;
pub use control::{Control, Stopped, Watch};
pub use deepening::{Line, Report};
pub use iteration::Iteration;
pub use limits::{Clock, Limits};
pub use negamax::parameters::ALL as NEGAMAX_TUNABLES;
pub use negamax::{FullWidth, Negamax};
pub use opening::{random_moves, random_opening};
pub use pv_table::PvTable;
pub use skill_level::{ELO_RANGE, Flaws, SkillLevel};
pub use table::{Bucket, Table};
pub use tablebase_folders::open_folders;
pub use tablebases::{
    MaybeTablebases, OpenTablebases, ProgressRule, Rating, Ratings, TABLEBASE_WIN, Tablebases,
    is_drawn_by_rule, is_proven,
};
pub use thread_pool::{Briefing, Request, ThreadPool, too_many_threads};
pub use traps::best_traps;
pub use tunable::Tunable;
pub(crate) use tunable::tunables;
pub use window::{Aspiration, Bound, Window};

use crate::game::{Evaluation, Game, GameHistory, Notation, Score};

/// The deepest iteration.
pub const MAX_DEPTH: u32 = 200;
/// The longest line, extensions and quiescence included.
pub const MAX_PLY: usize = 240;
/// The stack that a thread needs to search `MAX_PLY` deep, whatever `ulimit -s` says.
pub const STACK_BYTES: usize = 16 << 20;

pub type MoveOf<S> = <<S as Searcher>::Game as Game>::Move;
pub type WeightsOf<S> = <<S as Searcher>::Game as Evaluation>::Weights;

/// One thread's search below the root. The driver decides which move to search, how deep and in
/// which window.
pub trait Searcher: Send + Sized + 'static {
    type Game: Evaluation + Notation;

    /// Whether it prunes so much that a search for a mate needs an exhaustive one beside it.
    const MAY_MISS_MATES: bool = false;

    /// A searcher that has learned nothing from earlier searches.
    fn new(weights: WeightsOf<Self>) -> Self;

    /// `None` searches wide open.
    fn aspiration() -> Option<Aspiration> {
        None
    }

    /// How to share out the clock, with this position to move in.
    fn pacing(_position: &Self::Game) -> Pacing {
        Pacing::USUAL
    }

    /// Gives each search its tablebases and flaws. Each is set only if the game's profile offers it.
    fn brief(&mut self, _briefing: &Briefing<Self::Game>) {}

    /// Makes the end of `history` the root of the calls that follow.
    fn set_root(&mut self, history: &GameHistory<Self::Game>);

    /// Sorts the moves at the root before any is searched.
    fn order_root(&self, _moves: &mut [MoveOf<Self>]) {}

    /// The iteration that follows `done`, which is at first the default, if any is left.
    fn next_iteration(&self, done: Iteration, limits: &Limits) -> Option<Iteration> {
        done.deeper(limits)
    }

    /// The Elo to play this position at: more than `elo` in endings that even beginners have practised.
    fn level_in(_position: &Self::Game, elo: u32) -> u32 {
        elo
    }

    /// The move that earlier searches favour at the root. It need not be legal.
    fn expected_move(&self, _table: &Table) -> Option<MoveOf<Self>> {
        None
    }

    /// The fail-soft value of a root move, for the side that plays it.
    fn search_move(
        &mut self,
        task: RootTask<MoveOf<Self>>,
        table: &Table,
        watch: &mut Watch,
    ) -> Result<Score, Stopped>;

    /// Comes between iterations, for a searcher that has a second search for mates. `score` is that of
    /// the last iteration. Returns the quickest mate that it has proven for either side, with its line.
    fn hunt_mate(
        &mut self,
        _history: &GameHistory<Self::Game>,
        _score: Score,
        _watch: &mut Watch,
    ) -> Option<(Score, Vec<MoveOf<Self>>)> {
        None
    }

    /// The best play after the move just searched, if its value fell inside the window.
    fn continuation(&self) -> &[MoveOf<Self>];

    /// What the last search left in the table about a position.
    fn probe(_position: &Self::Game, _table: &Table) -> Option<HashHit<MoveOf<Self>>> {
        None
    }

    /// The share of a bucket that the current search has filled, from 0 to 1.
    fn bucket_use(bucket: &Bucket, generation: u8) -> f32;
}

#[derive(Clone, Copy, Debug)]
pub struct RootTask<M> {
    pub mv: M,
    /// How many moves were tried before it.
    pub rank: usize,
    /// Its depth includes the move itself.
    pub iteration: Iteration,
    pub window: Window,
    /// How often in a row the root has just beaten its window in this iteration.
    pub fail_highs: u32,
    /// Whether other threads search the same root.
    pub is_shared: bool,
    /// Unset where the search is asked for a proof.
    pub may_prune: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct HashHit<M> {
    pub score: Score,
    pub bound: Bound,
    pub depth: u32,
    pub best: Option<M>,
}
