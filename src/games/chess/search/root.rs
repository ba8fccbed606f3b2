//! One move at the root, which the driver has chosen.

use std::cmp::Reverse;

use super::history::{History, PieceTo};
use super::late_moves::Candidate;
use super::node::{Node, NodeType};
use super::{ChessSearcher, Shared, selectivity};
use crate::game::{Game, Score};
use crate::games::chess::rules::Move;
use crate::search::{RootTask, Stopped};

impl ChessSearcher {
    /// Captures that keep their material, and then the other moves by their history. A weakened
    /// searcher keeps the driver's order, which is random.
    pub(super) fn sort_root_moves(&self, moves: &mut [Move]) {
        if self.briefing.flaws.is_some() {
            return;
        }
        let (root, context) = (&self.root, self.path.root().context(self.root.side_to_move()));
        moves.sort_by_cached_key(|&mv| {
            let gain =
                if root.static_exchange_reaches(mv, 0) { root.immediate_gain(mv) } else { -1 };
            Reverse((gain, self.history.of(root, &context, mv)))
        });
    }

    #[inline(always)]
    pub(super) fn search_root_move(
        &mut self,
        shared: &mut Shared,
        RootTask { mv, rank, iteration, window, fail_highs, .. }: RootTask<Move>,
    ) -> Result<Score, Stopped> {
        let root = self.root;
        self.root_depth = selectivity::depth_after_fail_highs(iteration.depth, fail_highs, window);
        let node = Node { ply: 0, depth: self.root_depth, expected: NodeType::Pv, excluded: None };
        let (context, is_noisy) =
            (self.path.root().context(root.side_to_move()), root.is_noisy(mv));
        let (child, depth) = (self.descend(shared, &root, 0, Some(mv))?, node.depth - 1);
        let below = self.path.frame(1);
        (below.quiet_move, below.rank) = ((!is_noisy).then_some(mv), rank);
        if !window.is_null() || rank == 0 {
            let score = -self.search(shared, &child, node.child(depth, NodeType::Pv), -window)?;
            if score > window.alpha && !is_noisy {
                let arrival = PieceTo::of(&root, mv);
                self.history.reward_quiet(&context, mv, arrival, History::bonus(node.depth));
            }
            return Ok(score);
        }
        let (history, base_reduction) =
            (self.history.of(&root, &context, mv), self.reductions.of(node.depth, rank));
        let candidate = Candidate { mv, rank, is_noisy, history, base_reduction };
        let reduction = candidate.root_reduction(node.depth, child.in_check());
        if reduction > 0 {
            self.path.frame(1).reduction = reduction;
            let score =
                -self.search(shared, &child, node.probed_child(depth - reduction), -window)?;
            self.path.frame(1).reduction = 0;
            if score <= window.alpha {
                return Ok(score);
            }
        }
        Ok(-self.search(shared, &child, node.probed_child(depth), -window)?)
    }
}
