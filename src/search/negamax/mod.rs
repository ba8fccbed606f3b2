//! The searcher that plays any game: principal variation search with a hash table, killers and
//! histories. Where the game allows it, it also prunes and reduces.

mod entry;
mod node;
mod ordering;
pub mod parameters;
mod selectivity;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::entry::Entry;
use self::node::Node;
use self::ordering::Histories;
use super::{
    Aspiration, Briefing, Bucket, HashHit, MAX_DEPTH, MAX_PLY, PvTable, RootTask, Searcher,
    Stopped, Table, Tablebases, Watch,
};
use crate::game::{CacheOf, Evaluation, GameHistory, Notation, Score, mix};
use crate::support::cpu::Cpu;

/// After this many reversible plies a drawing rule may be in sight, so their number matters.
const LONG_STANDSTILL: usize = 40;

/// Gives exactly the minimax value at the depth asked for, drawing rules included.
pub type FullWidth<G> = Negamax<G, true>;

/// With `EXACT` unset it plays out forced exchanges, uses what deeper searches of a position found,
/// takes a line that comes back to a position for a draw, and may be selective.
pub struct Negamax<G: Evaluation, const EXACT: bool = false> {
    weights: G::Weights,
    cache: CacheOf<G>,
    cpu: Cpu,
    root: G,
    /// The keys of the game and of the current line, down to the parent of the node.
    path: Vec<u64>,
    pv: PvTable<G::Move>,
    histories: Histories<G::Move>,
    /// The evaluation at each ply of the current line.
    evals: Box<[Option<Score>; MAX_PLY + 1]>,
    tablebases: Option<Arc<dyn Tablebases<G>>>,
    /// Whether this iteration may prune, if the game and the mode allow it.
    may_prune: bool,
}

/// What all nodes of a search use.
struct Shared<'a, 'b> {
    table: &'a Table,
    watch: &'a mut Watch<'b>,
}

impl<G: Evaluation + Notation, const EXACT: bool> Searcher for Negamax<G, EXACT> {
    type Game = G;

    fn aspiration() -> Option<Aspiration> {
        (!EXACT && G::IS_SELECTIVE).then_some(Aspiration::doubling(15))
    }

    fn new(weights: G::Weights) -> Self {
        Self {
            weights,
            cache: Default::default(),
            cpu: Cpu::detect(),
            root: G::start(),
            path: Vec::new(),
            pv: PvTable::new(),
            histories: Histories::new(),
            evals: Box::new([None; _]),
            tablebases: None,
            may_prune: false,
        }
    }

    fn brief(&mut self, briefing: &Briefing<G>) {
        self.tablebases.clone_from(&briefing.tablebases);
    }

    fn set_root(&mut self, history: &GameHistory<G>) {
        (self.root, self.path) = (history.position().clone(), history.path().to_vec());
        self.histories.forget_killers();
    }

    fn expected_move(&self, table: &Table) -> Option<G::Move> {
        let entry = Entry::load(table, Self::table_key(&self.root, self.path.split_last()?.1))?;
        self.root.legal_moves().get(entry.best_index?).copied()
    }

    fn search_move(
        &mut self,
        task: RootTask<G::Move>,
        table: &Table,
        watch: &mut Watch,
    ) -> Result<Score, Stopped> {
        watch.enter(1)?;
        let depth = task.iteration.depth;
        // A game counts as solved once the deepest iteration has seen the end of every line.
        self.may_prune = task.may_prune && !(G::CAN_BE_SOLVED && depth == MAX_DEPTH);
        self.histories.note_played(task.mv, 0);
        let (position, node) = (self.root.play(task.mv), Node { depth: depth - 1, ply: 1 });
        Ok(-self.value(&mut Shared { table, watch }, &position, node, -task.window)?)
    }

    fn continuation(&self) -> &[G::Move] {
        self.pv.at(1)
    }

    fn probe(position: &G, table: &Table) -> Option<HashHit<G::Move>> {
        let Entry { score, bound, depth, best_index, .. } =
            Entry::load_current(table, position.key())?;
        let best = best_index.and_then(|index| position.legal_moves().get(index).copied());
        Some(HashHit { score, bound, depth, best })
    }

    fn bucket_use(bucket: &Bucket, generation: u8) -> f32 {
        entry::bucket_use(bucket, generation)
    }
}

impl<G: Evaluation, const EXACT: bool> Negamax<G, EXACT> {
    #[inline(always)]
    fn is_selective(&self) -> bool {
        !EXACT && G::IS_SELECTIVE && self.may_prune
    }

    /// Draws and forbidden moves depend on how a position was reached. A search that may prove its
    /// result therefore files it under the positions that still matter, in any order.
    #[inline(always)]
    fn table_key(position: &G, earlier: &[u64]) -> u64 {
        let plies = position.reversible_plies();
        if G::LEGALITY_DEPENDS_ON_PATH && (EXACT || G::CAN_BE_SOLVED) {
            position.key()
                ^ mix(earlier.iter().fold(!plies as u64, |sum, &key| sum.wrapping_add(mix(key))))
        } else if EXACT {
            let repeatable = earlier.iter().rev().take(plies);
            position.key() ^ mix(repeatable.fold(!plies as u64, |sum, &key| sum.wrapping_add(key)))
        } else if plies >= LONG_STANDSTILL {
            position.key() ^ mix(plies as u64)
        } else {
            position.key()
        }
    }
}
