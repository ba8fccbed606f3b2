//! One node of the principal variation search.

use super::correction::Estimate;
use super::entry::{self, Entry};
use super::move_loop::Verdict;
use super::parameters as tuned;
use super::selectivity::{self, Outlook};
use super::side_searches::SingularExtension;
use super::{ChessSearcher, Shared};
use crate::game::{Game, Score};
use crate::games::chess::rules::{Move, Position};
use crate::search::{MAX_PLY, Stopped, Table, Window};

/// How a node will probably turn out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeType {
    /// On the principal variation, with an open window.
    Pv,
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
        self.expected == NodeType::Pv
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
        self.pv.clear(ply);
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
        node.depth += selectivity::hindsight(node, self.path.frame(ply).reduction, &outlook);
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
        let blend = tuned::fail_high_blend() / (node.depth + 1);
        let score = selectivity::drawn_to_beta(score, window, blend);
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
        let mut outlook = Outlook {
            known,
            hash_move: None,
            raw_eval: 0,
            eval: None,
            doubt: 0,
            swing: None,
            improving: false,
            was_pv,
        };
        if let Some(Entry { mv: Some(mv), .. }) = known
            && position.is_legal(mv)
        {
            outlook.hash_move = Some(mv);
        }
        if !position.in_check() {
            let Estimate { raw, corrected: eval, doubt } = self.evaluate(position, node.ply, known);
            if known.is_none() {
                let entry = Entry::evaluation(raw, was_pv);
                entry::store(table, position.key(), node.ply, entry);
            }
            (outlook.raw_eval, outlook.eval, outlook.doubt) = (raw, Some(eval), doubt);
            outlook.swing = self.path.frame(node.ply - 1).eval.map(|before| before.0 + eval.0);
            outlook.improving = self.path.is_improving(node.ply, eval);
        }
        self.path.frame(node.ply).eval = outlook.eval;
        self.path.frame(node.ply + 1).killer = None;
        self.path.frame(node.ply + 2).cutoffs = 0;
        outlook
    }
}
