//! One node of the principal variation search.

use arrayvec::ArrayVec;

use super::entry::{self, Entry};
use super::picker::Picker;
use super::selectivity::{self, Candidate, Outlook};
use super::side_searches::SingularExtension;
use super::{ChessSearcher, Shared};
use crate::game::{Game, Score};
use crate::games::chess::eval::endings;
use crate::games::chess::rules::{Move, Position};
use crate::search::{MAX_PLY, Stopped, Table, Window};

/// How a node will probably turn out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeType {
    /// On the principal variation, with an open window.
    Exact,
    /// One move will refute the line.
    Cut,
    /// All moves will fail low.
    All,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub ply: usize,
    pub depth: i32,
    pub expected: NodeType,
    /// Left out, to learn how the other moves compare with it.
    pub excluded: Option<Move>,
}

impl Node {
    #[inline(always)]
    pub fn is_pv(self) -> bool {
        self.expected == NodeType::Exact
    }

    #[inline(always)]
    pub fn child(self, depth: i32, expected: NodeType) -> Self {
        Self { ply: self.ply + 1, depth, expected, excluded: None }
    }

    /// A child that is searched with a null window.
    #[inline(always)]
    pub fn probed_child(self, depth: i32) -> Self {
        self.child(
            depth,
            if self.expected == NodeType::Cut { NodeType::All } else { NodeType::Cut },
        )
    }
}

/// What the move loop found.
struct Verdict {
    score: Score,
    /// The move that raised alpha last.
    best: Option<Move>,
}

/// How deep to search a move that is not expected to be the best.
struct Plan {
    depth: i32,
    reduction: i32,
    best_so_far: Score,
}

impl ChessSearcher {
    #[inline(always)]
    pub(super) fn search(
        &mut self,
        shared: &mut Shared,
        position: &Position,
        node: Node,
        window: Window,
    ) -> Result<Score, Stopped> {
        if node.depth <= 0 {
            return self.quiesce(shared, position, node.ply, node.is_pv(), window);
        }
        self.cpu.run(
            #[inline(always)]
            move || self.search_node(shared, position, node, window),
        )
    }

    #[inline(always)]
    fn search_node(
        &mut self,
        shared: &mut Shared,
        position: &Position,
        mut node: Node,
        window: Window,
    ) -> Result<Score, Stopped> {
        let ply = node.ply;
        self.lines.clear(ply);
        if self.is_settled_by_draw(position, ply, window) {
            return Ok(Score::DRAW);
        }
        let window = selectivity::within_mate_distance(window, ply);
        if window.alpha >= window.beta {
            return Ok(window.alpha);
        }

        let known = entry::probe(shared.table, position.key(), ply);
        if let Some(entry) = known
            && selectivity::hash_cutoff_applies(&entry, position, node, window)
        {
            self.update_histories_on_hash_cutoff(position, node, window, &entry);
            return Ok(entry.score);
        }

        let outlook = self.survey(shared.table, position, node, known);
        let mut possible = Window::FULL;
        if self.briefing.tablebases.is_some()
            && let Some(range) = self.probe_tablebases(shared, position, node, &outlook)
        {
            if range.beta <= window.alpha || range.beta == range.alpha {
                return Ok(range.beta);
            } else if range.alpha >= window.beta {
                return Ok(range.alpha);
            }
            possible = range;
        }
        self.update_history_on_evaluation(position, node, &outlook);
        if let Some(score) = self.prune_before_moves(shared, position, node, window, &outlook)? {
            return Ok(score);
        }
        node.depth -= i32::from(selectivity::internal_iterative_reduction_applies(node, &outlook));

        let hash_move_extension =
            match self.singular_extension(shared, position, node, window, &outlook)? {
                SingularExtension::Extension(plies) => plies,
                SingularExtension::MultiCut(score) => return Ok(score),
            };
        let Verdict { score, best } =
            self.search_moves(shared, position, node, window, &outlook, hash_move_extension)?;
        let score = score.max(possible.alpha).min(possible.beta);

        if node.excluded.is_none() {
            let bound = window.bound_of(score);
            let entry = Entry::evaluation(outlook.raw_eval, outlook.was_pv);
            let entry = Entry { mv: best, score, bound: Some(bound), depth: node.depth, ..entry };
            entry::store(shared.table, position.key(), ply, entry);
            self.update_histories_on_result(position, node, &outlook, &entry);
        }
        Ok(score)
    }

    /// A side that can draw by repeating needs no search to reach a beta of zero or less.
    #[inline(always)]
    pub(super) fn is_settled_by_draw(
        &self,
        position: &Position,
        ply: usize,
        window: Window,
    ) -> bool {
        ply >= MAX_PLY
            || self.path.is_draw(position, ply)
            || (window.beta <= Score::DRAW && self.path.can_repeat(position, ply))
    }

    /// The limit on the ply keeps extensions from feeding each other without end.
    #[inline(always)]
    pub(super) fn may_extend(&self, node: Node) -> bool {
        (node.ply as i32) < 2 * self.root_depth
    }

    /// Gathers what is known about a node before any move is tried.
    #[inline(always)]
    fn survey(
        &mut self,
        table: &Table,
        position: &Position,
        node: Node,
        known: Option<Entry>,
    ) -> Outlook {
        let was_pv = node.is_pv() || known.is_some_and(|entry| entry.was_pv);
        let mut outlook =
            Outlook { known, hash_move: None, raw_eval: 0, eval: None, improving: false, was_pv };
        if let Some(Entry { mv: Some(mv), .. }) = known
            && position.is_legal(mv)
        {
            outlook.hash_move = Some(mv);
        }
        if !position.in_check() {
            let (raw_eval, eval) = self.evaluate(position, node.ply, known);
            if known.is_none() {
                let entry = Entry::evaluation(raw_eval, was_pv);
                entry::store(table, position.key(), node.ply, entry);
            }
            (outlook.raw_eval, outlook.eval) = (raw_eval, Some(eval));
            outlook.improving = self.path.is_improving(node.ply, eval);
        }
        self.path.frame(node.ply).eval = outlook.eval;
        self.path.frame(node.ply + 1).killer = None;
        self.path.frame(node.ply + 2).cutoffs = 0;
        outlook
    }

    #[inline(always)]
    fn search_moves(
        &mut self,
        shared: &mut Shared,
        position: &Position,
        node: Node,
        mut window: Window,
        outlook: &Outlook,
        hash_move_extension: i32,
    ) -> Result<Verdict, Stopped> {
        let frame = self.path.frame(node.ply);
        frame.threats = position.threats();
        let context = frame.context(position.side_to_move());
        let mut picker = Picker::new(outlook.hash_move, frame.killer);
        let mut verdict = Verdict { score: Window::FULL.alpha, best: None };
        let mut failures = ArrayVec::<Move, 32>::new();
        let mut rank = 0;
        // Material is no guide where giving it up may be the point.
        let is_ordinary = selectivity::has_non_pawn_material(position)
            && !(outlook.raw_eval == 0 && endings::has_desperado(position));
        loop {
            // Nothing is pruned until some move escapes being mated.
            let may_prune = !verdict.score.is_loss() && is_ordinary;
            let base_reduction = self.reductions.of(node.depth, rank);
            if may_prune
                && selectivity::late_move_or_futility_prunes(
                    node,
                    rank,
                    base_reduction,
                    window,
                    outlook,
                )
            {
                picker.skip_quiet_moves();
            }
            let Some(mv) = picker.next(position, &self.history, &context) else { break };
            if Some(mv) == node.excluded {
                continue;
            }
            shared.prefetch(position, mv);
            let (history, is_noisy) =
                (self.history.of(position, &context, mv), position.is_noisy(mv));
            let candidate = Candidate { mv, rank, is_noisy, history, base_reduction };
            rank += 1;
            if may_prune
                && picker.is_past_good_captures()
                && candidate.history_or_exchange_prunes(position, context.threats, node)
            {
                continue;
            }

            let child = self.descend(shared, position, node.ply, Some(mv))?;
            self.path.frame(node.ply + 1).quiet_move = (!is_noisy).then_some(mv);
            let singular = if Some(mv) == outlook.hash_move { hash_move_extension } else { 0 };
            let earns_check_extension = self.may_extend(node)
                && selectivity::earns_check_extension(position, mv, &child, window);
            let depth = node.depth - 1
                + if singular == 0 { earns_check_extension.into() } else { singular };
            let score = if candidate.rank == 0 && node.is_pv() {
                -self.search(shared, &child, node.child(depth, NodeType::Exact), -window)?
            } else {
                let refutations = self.path.frame(node.ply + 1).cutoffs;
                let reduction = candidate.reduction(position, &child, node, outlook, refutations);
                let plan = Plan { depth, reduction, best_so_far: verdict.score };
                self.search_later_move(shared, &child, node, window, plan)?
            };

            verdict.score = verdict.score.max(score);
            if score > window.alpha {
                (window.alpha, verdict.best) = (score, Some(mv));
                if node.is_pv() {
                    self.lines.extend(node.ply, mv);
                }
                if score >= window.beta {
                    self.update_histories_on_cutoff(position, &context, node, mv, &failures);
                    break;
                }
            } else {
                let _ = failures.try_push(mv);
            }
        }
        if rank == 0 {
            verdict.score = match node.excluded {
                Some(_) => window.alpha,
                None => position.final_outcome().score(position.side_to_move(), node.ply),
            };
        }
        Ok(verdict)
    }

    /// Tries to refute a move cheaply: reduced, then with a null window, and only then in full.
    #[inline(always)]
    fn search_later_move(
        &mut self,
        shared: &mut Shared,
        child: &Position,
        node: Node,
        window: Window,
        Plan { mut depth, reduction, best_so_far }: Plan,
    ) -> Result<Score, Stopped> {
        let probe = -Window::above(window.alpha);
        let reduced = (depth - reduction).max(1);
        if reduced < depth {
            let score = -self.search(shared, child, node.child(reduced, NodeType::Cut), probe)?;
            if score <= window.alpha {
                return Ok(score);
            }
            depth += selectivity::research_depth_change(score, best_so_far, depth);
        }
        let score = -self.search(shared, child, node.probed_child(depth), probe)?;
        if node.is_pv() && score > window.alpha {
            return Ok(-self.search(shared, child, node.child(depth, NodeType::Exact), -window)?);
        }
        Ok(score)
    }
}
