//! One node of the generic search: the table, the tablebases, the move loop and its re-searches.

use super::entry::Entry;
use super::ordering::Picker;
use super::parameters::probcut_margin;
use super::selectivity::{Outlook, faded};
use super::{Negamax, Shared};
use crate::game::{Evaluation, Score, repetitions};
use crate::search::{Bound, MAX_PLY, Stopped, TABLEBASE_WIN, Window, is_proven};
use crate::support::cpu::prefetch;

/// About as many reads as a processor can have under way.
const MOST_PREFETCHED: usize = 24;

#[derive(Clone, Copy)]
pub struct Node {
    /// Plies left to search.
    pub depth: u32,
    /// Plies from the root.
    pub ply: usize,
}

impl<G: Evaluation, const EXACT: bool> Negamax<G, EXACT> {
    /// The fail-soft value of any position but the root.
    #[inline(always)]
    pub(super) fn value(
        &mut self,
        shared: &mut Shared,
        position: &G,
        node: Node,
        window: Window,
    ) -> Result<Score, Stopped> {
        self.pv.clear(node.ply);
        let is_drawn = position.draw_rule().is_some() || self.is_repeated(position, node);
        let is_leaf = Self::is_leaf(position, node);
        if (is_drawn || is_leaf) && position.count_moves() == 0 {
            Ok(final_score(position, node))
        } else if is_drawn {
            Ok(Score::DRAW)
        } else if let Some(known) = self.probe_tablebases(shared, position, node) {
            self.search_past_tablebase(shared, position, node, window, known)
        } else if is_leaf {
            Ok(self.evaluate(position))
        } else {
            self.search(shared, position, node, window)
        }
    }

    #[inline(always)]
    fn is_leaf(position: &G, node: Node) -> bool {
        node.ply >= MAX_PLY || node.depth == 0 && (EXACT || !position.needs_quiescence())
    }

    #[inline(always)]
    fn evaluate(&mut self, position: &G) -> Score {
        let eval = position.static_eval_with(&self.weights, &mut self.cache);
        if self.is_selective() { faded(eval, position.reversible_plies()) } else { eval }
    }

    /// Players who chose to come back to a position below the root can do so again.
    #[inline(always)]
    fn is_repeated(&self, position: &G, node: Node) -> bool {
        if position.reversible_plies() < 2 {
            return false;
        }
        let below_root = &self.path[self.path.len() - (node.ply - 1)..];
        match repetitions(position, &self.path) {
            0 => false,
            1 => !EXACT && repetitions(position, below_root) == 1,
            _ => true,
        }
    }

    /// The tables assume that the count of the drawing rule is fresh.
    #[inline(always)]
    fn probe_tablebases(&self, shared: &mut Shared, position: &G, node: Node) -> Option<Score> {
        let tablebases = self.tablebases.as_ref().filter(|_| position.reversible_plies() == 0)?;
        let result = tablebases.value(position)?;
        shared.watch.count_tablebase_hit();
        Some(Score(result as i32 * (TABLEBASE_WIN.0 - node.ply as i32)))
    }

    /// The value of a position that the tablebases give as `known`, which a mate improves on.
    fn search_past_tablebase(
        &mut self,
        shared: &mut Shared,
        position: &G,
        node: Node,
        window: Window,
        known: Score,
    ) -> Result<Score, Stopped> {
        let beyond = match known.0.signum() {
            1 => Window { alpha: window.alpha.max(known), ..window },
            -1 => Window { beta: window.beta.min(known), ..window },
            _ => return Ok(known),
        };
        if beyond.alpha >= beyond.beta || Self::is_leaf(position, node) {
            return Ok(known);
        }
        let score = self.search(shared, position, node, beyond)?;
        Ok(if known > Score::DRAW { score.max(known) } else { score.min(known) })
    }

    /// The value of a position whose moves have to be looked at.
    #[inline(always)]
    fn search(
        &mut self,
        shared: &mut Shared,
        position: &G,
        node: Node,
        window: Window,
    ) -> Result<Score, Stopped> {
        self.cpu.run(
            #[inline(always)]
            || {
                if let Some(bound) = mate_distance_bound(window, node.ply) {
                    return Ok(bound);
                }
                let (mut node, mut hash_move, mut outlook, mut key) = (node, None, None, 0);
                // An exchange beyond the depth is over sooner than the table could answer.
                if node.depth > 0 {
                    key = Self::table_key(position, &self.path);
                    let known = self.load(shared, key, node);
                    if let Some(entry) = known.filter(|it| self.settles(it, node, window)) {
                        return Ok(entry.score);
                    }
                    hash_move = known.and_then(|entry| entry.best_index);
                    if self.is_selective() {
                        let first = self.outlook(position, node, window);
                        if let Some(score) = self.prune(shared, position, node, window, first)? {
                            return Ok(score);
                        }
                        let depth = first.depth_after_iterative_reduction(known.is_some());
                        (node.depth, outlook) = (depth as u32, Some(Outlook { depth, ..first }));
                    }
                }
                let guides = (hash_move, outlook);
                let (score, best_index) =
                    self.search_moves(shared, position, node, window, guides)?;
                if node.depth > 0 {
                    let entry = Entry {
                        score: self.adjust_mate_distance(score, node.ply as i32),
                        bound: window.bound_of(score),
                        depth: node.depth,
                        best_index: best_index.or(hash_move),
                        is_selective: self.is_selective(),
                    };
                    entry.store(shared.table, key);
                }
                Ok(score)
            },
        )
    }

    #[inline(always)]
    fn load(&self, shared: &Shared, key: u64, node: Node) -> Option<Entry> {
        let entry = Entry::load(shared.table, key)?;
        Some(Entry { score: self.adjust_mate_distance(entry.score, -(node.ply as i32)), ..entry })
    }

    /// Counts a proven result from so many plies further down, as the table has it.
    #[inline(always)]
    fn adjust_mate_distance(&self, score: Score, plies: i32) -> Score {
        let counts_plies = score.is_mate() || self.tablebases.is_some() && is_proven(score);
        if counts_plies { score + score.0.signum() * plies } else { score }
    }

    /// Whether an entry makes a search needless. An open window is always searched, since an entry
    /// holds no line.
    #[inline(always)]
    fn settles(&self, entry: &Entry, node: Node, window: Window) -> bool {
        let depth_fits = if EXACT { entry.depth == node.depth } else { entry.depth >= node.depth };
        depth_fits
            && window.is_null()
            && window.is_settled_by(entry.score, entry.bound)
            && (self.is_selective() || !entry.is_selective)
    }

    #[inline(always)]
    fn outlook(&mut self, position: &G, node: Node, window: Window) -> Outlook {
        let eval = (!position.needs_quiescence()).then(
            #[inline(always)]
            || self.evaluate(position),
        );
        self.evals[node.ply] = eval;
        let earlier = node.ply.checked_sub(2).and_then(|ply| self.evals[ply]);
        let is_improving = eval.zip(earlier).is_none_or(|(now, earlier)| now >= earlier);
        Outlook { depth: node.depth as i32, is_pv_node: !window.is_null(), eval, is_improving }
    }

    /// The score of a node that is so likely to fail high that it gets no full search.
    #[inline(always)]
    fn prune(
        &mut self,
        shared: &mut Shared,
        position: &G,
        node: Node,
        window: Window,
        outlook: Outlook,
    ) -> Result<Option<Score>, Stopped> {
        if let Some(score) = outlook.reverse_futility(window.beta) {
            return Ok((position.count_moves() > 0).then_some(score));
        }
        let Some((depth, raised)) = outlook.probcut(window.beta) else { return Ok(None) };
        let score = self.search(shared, position, Node { depth, ..node }, raised)?;
        let lowered = if is_proven(score) { score } else { score - probcut_margin() };
        Ok((score >= raised.beta).then_some(lowered))
    }

    /// The best score, and the index of its move if that beat alpha. With an outlook it is selective.
    #[inline(always)]
    fn search_moves(
        &mut self,
        shared: &mut Shared,
        position: &G,
        node: Node,
        mut window: Window,
        (hash_move, outlook): (Option<usize>, Option<Outlook>),
    ) -> Result<(Score, Option<usize>), Stopped> {
        let (Node { depth, ply }, moves) = (node, position.legal_moves());
        if moves.is_empty() {
            return Ok((final_score(position, node), None));
        }
        let mut picker = Picker::new(&moves, hash_move, position.side_to_move(), ply);
        let (mut best, mut best_index, mut rank) = (Window::FULL.alpha, None, 0);
        self.path.push(position.key());
        while let Some(index) = picker.next(&self.histories) {
            let mv = moves[index];
            if G::LEGALITY_DEPENDS_ON_PATH && !position.is_allowed(mv, &self.path) {
                continue;
            }
            rank += 1;
            if rank == 2 && depth > 1 {
                self.prefetch_children(shared, position, &moves);
            }
            let (next, full_depth, mut reduction) = (position.play(mv), depth.saturating_sub(1), 0);
            if let Some(outlook) = outlook.filter(|_| rank > 1) {
                if outlook.is_futile(window.alpha, best) && !next.needs_quiescence() {
                    continue;
                }
                reduction = outlook.reduction(rank, picker.history_of_last(), window.alpha);
            }
            shared.watch.enter(ply + 1)?;
            self.histories.note_played(mv, ply);
            if rank == 1 && full_depth > 0 {
                prefetch(shared.table.bucket(Self::table_key(&next, &self.path)));
            }
            // Any move but the first is expected to be no better than alpha, which a null window
            // proves more cheaply. A leaf's value is the same in any window.
            let is_probe = rank > 1 && (full_depth > 0 || next.needs_quiescence());
            let mut asked = if is_probe { Window::above(window.alpha) } else { window };
            let score = loop {
                let child = Node { depth: full_depth - reduction, ply: ply + 1 };
                let score = -self.value(shared, &next, child, -asked)?;
                if score > window.alpha && reduction > 0 {
                    reduction = 0;
                } else if asked != window && window.bound_of(score) == Bound::Exact {
                    asked = window;
                } else {
                    break score;
                }
            };
            best = best.max(score);
            if score <= window.alpha {
                continue;
            }
            (window.alpha, best_index) = (score, Some(index));
            if score >= window.beta {
                picker.credit_cut_off(index, depth, &mut self.histories);
                break;
            }
            self.pv.extend(ply, mv);
        }
        self.path.pop();
        Ok((best, best_index))
    }

    /// Once the first move has failed, all the others are likely to be searched. Waiting for
    /// their entries one by one would take as long as the rest of the search.
    #[inline(always)]
    fn prefetch_children(&self, shared: &Shared, position: &G, moves: &[G::Move]) {
        for &mv in moves.iter().take(MOST_PREFETCHED) {
            prefetch(shared.table.bucket(Self::table_key(&position.play(mv), &self.path)));
        }
    }
}

fn final_score<G: Evaluation>(position: &G, node: Node) -> Score {
    position.final_outcome().score(position.side_to_move(), node.ply)
}

/// No game ends sooner than now, so a window beyond that needs no search.
#[inline(always)]
fn mate_distance_bound(window: Window, ply: usize) -> Option<Score> {
    let (worst, best) = (Score::loss_in(ply), Score::win_in(ply));
    if best <= window.alpha { Some(best) } else { (worst >= window.beta).then_some(worst) }
}
