//! The searcher that plays any game: principal variation search with a hash table, killers and
//! history. It skips only what cannot change the result.

mod entry;
mod ordering;

use self::entry::Entry;
use self::ordering::{Experience, Picker};
use super::{
    Bound, Bucket, HashHit, Lines, MAX_PLY, RootTask, Searcher, Stopped, Table, Watch, Window,
};
use crate::game::{CacheOf, Evaluation, GameHistory, Notation, Score, mix, repetitions};
use crate::support::cpu::{Cpu, prefetch};

/// After this many reversible plies a drawing rule may be in sight, so their number matters.
const LONG_STANDSTILL: usize = 40;
/// About as many reads as a processor can have under way.
const MOST_PREFETCHED: usize = 24;

/// Gives exactly the minimax value at the depth asked for, drawing rules included.
pub type FullWidth<G> = Negamax<G, true>;

/// With `EXACT` unset it looks further than the depth asked for in three ways: it plays out
/// forced exchanges, uses what deeper searches of a position found, and takes a line that comes
/// back to a position for a draw.
pub struct Negamax<G: Evaluation, const EXACT: bool = false> {
    weights: G::Weights,
    cache: CacheOf<G>,
    cpu: Cpu,
    root: G,
    /// The keys of the game and of the current line, down to the parent of the node.
    path: Vec<u64>,
    lines: Lines<G::Move>,
    experience: Experience<G::Move>,
}

/// A position in the tree.
struct Node<G> {
    position: G,
    /// Plies left to search.
    depth: u32,
    /// Plies from the root.
    ply: usize,
}

impl<G: Evaluation + Notation, const EXACT: bool> Searcher for Negamax<G, EXACT> {
    type Game = G;

    fn new(weights: G::Weights) -> Self {
        Self {
            weights,
            cache: Default::default(),
            cpu: Cpu::detect(),
            root: G::start(),
            path: Vec::new(),
            lines: Lines::new(),
            experience: Experience::new(),
        }
    }

    fn set_root(&mut self, history: &GameHistory<G>) {
        (self.root, self.path) = (history.position().clone(), history.path().to_vec());
        self.experience.fade();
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
        let position = self.root.play(task.mv);
        let child = Node { position, depth: task.iteration.depth - 1, ply: 1 };
        self.lines.clear(child.ply);
        Ok(-match self.leaf_score(&child) {
            Some(score) => score,
            None => self.search(&child, -task.window, table, watch)?,
        })
    }

    fn continuation(&self) -> &[G::Move] {
        self.lines.at(1)
    }

    fn probe(position: &G, table: &Table) -> Option<HashHit<G::Move>> {
        let Entry { score, bound, depth, best_index } = Entry::load_current(table, position.key())?;
        let best = best_index.and_then(|index| position.legal_moves().get(index).copied());
        Some(HashHit { score, bound, depth, best })
    }

    fn bucket_use(bucket: &Bucket, generation: u8) -> f32 {
        entry::bucket_use(bucket, generation)
    }
}

impl<G: Evaluation, const EXACT: bool> Negamax<G, EXACT> {
    /// The fail-soft value of a node that has no `leaf_score`.
    #[inline(always)]
    fn search(
        &mut self,
        node: &Node<G>,
        window: Window,
        table: &Table,
        watch: &mut Watch,
    ) -> Result<Score, Stopped> {
        self.cpu.run(
            #[inline(always)]
            || {
                if let Some(bound) = mate_distance_bound(window, node.ply) {
                    return Ok(bound);
                }
                // An exchange beyond the depth is over sooner than the table could answer.
                if node.depth == 0 {
                    return Ok(self.search_moves(node, window, None, table, watch)?.0);
                }
                let key = Self::table_key(&node.position, &self.path);
                let known = Entry::load(table, key);
                if let Some(score) = known.and_then(|entry| Self::cut_off(entry, node, window)) {
                    return Ok(score);
                }
                let hint = known.and_then(|entry| entry.best_index);
                let (score, best_index) = self.search_moves(node, window, hint, table, watch)?;
                let entry = Entry {
                    score: score.seen_from_node(node.ply),
                    bound: window.bound_of(score),
                    depth: node.depth,
                    best_index: best_index.or(hint),
                };
                entry.store(table, key);
                Ok(score)
            },
        )
    }

    /// The best score, and the index of its move if that beat alpha. Move `hint` goes first.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: &Node<G>,
        mut window: Window,
        hint: Option<usize>,
        table: &Table,
        watch: &mut Watch,
    ) -> Result<(Score, Option<usize>), Stopped> {
        let Node { ref position, depth, ply } = *node;
        let moves = position.legal_moves();
        if moves.is_empty() {
            return Ok((node.final_score(), None));
        }
        let mut picker = Picker::new(&moves, hint, position.side_to_move(), ply);
        let (mut best, mut best_index, mut tried) = (Window::FULL.alpha, None, 0);
        self.path.push(position.key());
        while let Some(index) = picker.next(&self.experience) {
            if G::LEGALITY_DEPENDS_ON_PATH && !position.is_allowed(moves[index], &self.path) {
                continue;
            }
            watch.enter(ply + 1)?;
            tried += 1;
            if tried == 2 && depth > 1 {
                self.prefetch_children(position, &moves, table);
            }
            let position = position.play(moves[index]);
            let child = Node { position, depth: depth.saturating_sub(1), ply: ply + 1 };
            let score = self.move_score(&child, window, tried == 1, table, watch)?;
            best = best.max(score);
            if score <= window.alpha {
                continue;
            }
            (window.alpha, best_index) = (score, Some(index));
            if score >= window.beta {
                picker.credit_cut_off(index, depth, &mut self.experience);
                break;
            }
            self.lines.extend(ply, moves[index]);
        }
        self.path.pop();
        Ok((best, best_index))
    }

    /// Once the first move has failed, all the others are likely to be searched. Waiting for
    /// their entries one by one would take as long as the rest of the search.
    #[inline(always)]
    fn prefetch_children(&self, position: &G, moves: &[G::Move], table: &Table) {
        for &mv in moves.iter().take(MOST_PREFETCHED) {
            prefetch(table.bucket(Self::table_key(&position.play(mv), &self.path)));
        }
    }

    /// The value of the move that leads to `child`. Any but the first is expected to be no
    /// better than alpha, which a null window proves more cheaply.
    #[inline(always)]
    fn move_score(
        &mut self,
        child: &Node<G>,
        window: Window,
        is_first: bool,
        table: &Table,
        watch: &mut Watch,
    ) -> Result<Score, Stopped> {
        self.lines.clear(child.ply);
        if let Some(score) = self.leaf_score(child) {
            return Ok(-score);
        }
        if !is_first && !window.is_null() {
            let score = -self.search(child, -Window::above(window.alpha), table, watch)?;
            if window.bound_of(score) != Bound::Exact {
                return Ok(score);
            }
        }
        Ok(-self.search(child, -window, table, watch)?)
    }

    /// The value of a node that is drawn by rule or lies on the horizon.
    #[inline(always)]
    fn leaf_score(&mut self, node: &Node<G>) -> Option<Score> {
        let position = &node.position;
        let is_drawn = position.draw_rule().is_some() || self.is_repeated(node);
        let goes_on = node.depth > 0 || !EXACT && node.ply < MAX_PLY && position.needs_quiescence();
        if goes_on && !is_drawn {
            None
        } else if position.count_moves() == 0 {
            Some(node.final_score())
        } else if is_drawn {
            Some(Score::DRAW)
        } else {
            Some(position.static_eval_with(&self.weights, &mut self.cache))
        }
    }

    /// Players who chose to come back to a position below the root can do so again.
    #[inline(always)]
    fn is_repeated(&self, node: &Node<G>) -> bool {
        if node.position.reversible_plies() < 2 {
            return false;
        }
        let below_root = &self.path[self.path.len() - (node.ply - 1)..];
        match repetitions(&node.position, &self.path) {
            0 => false,
            1 => !EXACT && repetitions(&node.position, below_root) == 1,
            _ => true,
        }
    }

    /// The score of an entry that makes a search needless. An open window is always searched,
    /// since an entry holds no line.
    #[inline(always)]
    fn cut_off(entry: Entry, node: &Node<G>, window: Window) -> Option<Score> {
        let depth_fits = if EXACT { entry.depth == node.depth } else { entry.depth >= node.depth };
        let score = entry.score.seen_from_root(node.ply);
        (depth_fits && window.is_null() && window.is_settled_by(score, entry.bound))
            .then_some(score)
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

impl<G: Evaluation> Node<G> {
    fn final_score(&self) -> Score {
        self.position.final_outcome().score(self.position.side_to_move(), self.ply)
    }
}

/// No game ends sooner than now, so a window beyond that needs no search.
#[inline(always)]
fn mate_distance_bound(window: Window, ply: usize) -> Option<Score> {
    let (worst, best) = (Score::loss_in(ply), Score::win_in(ply));
    if best <= window.alpha { Some(best) } else { (worst >= window.beta).then_some(worst) }
}
