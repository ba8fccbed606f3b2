//! Shallow side searches that settle a node early, or show that one move needs more depth.

use super::entry::{self, Entry};
use super::history::PieceTo;
use super::node::{Node, NodeType};
use super::parameters as tuned;
use super::picker::Picker;
use super::selectivity::{self, Outlook, PLY};
use super::{ChessSearcher, Shared};
use crate::game::{Game, Score};
use crate::games::chess::rules::Position;
use crate::search::{Bound, Stopped, Window, is_proven};

pub enum SingularExtension {
    /// Plies to add to the hash move's depth.
    Extension(i32),
    /// Other moves beat beta too, so the node fails high.
    MultiCut(Score),
}

impl ChessSearcher {
    /// A score for the node, if it can be trusted without searching the moves in full.
    #[inline(always)]
    pub(super) fn prune_before_moves(
        &mut self,
        shared: &mut Shared,
        position: &Position,
        node: Node,
        window: Window,
        outlook: &Outlook,
    ) -> Result<Option<Score>, Stopped> {
        // An evaluation says nothing about how far off a mate is.
        if node.is_pv() || node.excluded.is_some() || is_proven(window.beta) {
            return Ok(None);
        }
        if let Some(score) = selectivity::hash_probcut(node, window, outlook) {
            return Ok(Some(score));
        }
        let Some(eval) = outlook.eval else { return Ok(None) };
        let estimate = outlook.known.map_or(eval, |entry| entry.refine(eval));
        if selectivity::reverse_futility_prunes(estimate, node, window, outlook) {
            let blend = tuned::reverse_futility_blend();
            return Ok(Some(selectivity::drawn_to_beta(estimate, window, blend)));
        }
        if selectivity::razoring_applies(estimate, node, window) {
            let score = self.quiesce(shared, position, node.ply, false, window)?;
            if score <= window.alpha {
                return Ok(Some(score));
            }
        }
        let margin = tuned::null_move_margin() - tuned::null_move_margin_slope() * node.depth;
        if estimate >= window.beta
            && eval - margin >= window.beta
            && let Some(score) = self.null_move(shared, position, node, window, estimate)?
        {
            return Ok(Some(score));
        }
        self.probcut(shared, position, node, window, outlook)
    }

    /// If even passing keeps the score above beta, some real move will, except in zugzwang.
    #[inline(always)]
    fn null_move(
        &mut self,
        shared: &mut Shared,
        position: &Position,
        node: Node,
        window: Window,
        estimate: Score,
    ) -> Result<Option<Score>, Stopped> {
        let just_passed = self.path.frame(node.ply).recent.ago(1) == PieceTo::NONE;
        let allowed = !just_passed && node.ply >= self.first_null_move_ply;
        if node.depth < 3 || !allowed || !selectivity::has_non_pawn_material(position) {
            return Ok(None);
        }
        let by_lead = (estimate.0 - window.beta.0) * PLY / tuned::null_move_lead();
        let by_lead = by_lead.min(tuned::null_move_most_by_lead());
        let by_depth = tuned::null_move_reduction_slope() * node.depth;
        let depth = node.depth - (tuned::null_move_reduction() + by_depth + by_lead) / PLY;
        let child = self.descend(shared, position, node.ply, None)?;
        let score = -self.search(shared, &child, node.probed_child(depth), -window)?;
        if score < window.beta {
            return Ok(None);
        }
        if node.depth >= tuned::null_move_verification_depth() && self.first_null_move_ply == 0 {
            self.first_null_move_ply = node.ply + 1 + depth.max(0) as usize * 3 / 4;
            let verified = self.search(shared, position, Node { depth, ..node }, window);
            self.first_null_move_ply = 0;
            if verified? < window.beta {
                return Ok(None);
            }
        }
        // A mate after a pass proves nothing.
        Ok(Some(if is_proven(score) { window.beta } else { score }))
    }

    /// A capture that beats beta by a wide margin at a lower depth will beat it at this one.
    #[inline(always)]
    fn probcut(
        &mut self,
        shared: &mut Shared,
        position: &Position,
        node: Node,
        window: Window,
        outlook: &Outlook,
    ) -> Result<Option<Score>, Stopped> {
        let margin =
            tuned::probcut_margin() - i32::from(outlook.improving) * tuned::probcut_improving();
        let (raised, depth) =
            (Window::above(window.alpha + margin), node.depth - tuned::probcut_reduction());
        let refuted = |entry: Entry| entry.depth > depth && entry.score < raised.beta;
        let Some(eval) = outlook.eval.filter(|_| depth >= 1 && !outlook.known.is_some_and(refuted))
        else {
            return Ok(None);
        };
        let context = self.path.frame(node.ply).context(position.side_to_move());
        let mut picker = Picker::new(None, None);
        picker.skip_quiet_moves();
        while let Some(mv) = picker.next(position, &self.history, &context) {
            if !position.static_exchange_reaches(mv, raised.beta.0 - eval.0) {
                continue;
            }
            let child = self.descend(shared, position, node.ply, Some(mv))?;
            if -self.quiesce(shared, &child, node.ply + 1, false, -raised)? < raised.beta {
                continue;
            }
            let score = -self.search(shared, &child, node.probed_child(depth), -raised)?;
            if score >= raised.beta {
                let entry = Entry::evaluation(outlook.raw_eval, outlook.was_pv);
                let bound = Some(Bound::Lower);
                let entry = Entry { mv: Some(mv), score, bound, depth: depth + 1, ..entry };
                entry::store(shared.table, position.key(), node.ply, entry);
                return Ok(Some(if is_proven(score) { score } else { score - margin }));
            }
        }
        Ok(None)
    }

    /// Singular extension: if all other moves fall well short of the hash move's score, the node
    /// rests on that move alone, and an error there would be costly.
    #[inline(always)]
    pub(super) fn singular_extension(
        &mut self,
        shared: &mut Shared,
        position: &Position,
        node: Node,
        window: Window,
        outlook: &Outlook,
    ) -> Result<SingularExtension, Stopped> {
        let worth_testing =
            node.excluded.is_none() && outlook.hash_move.is_some() && self.may_extend(node);
        let is_trusted = |entry: &Entry| {
            entry.is_at_least_score()
                && entry.depth >= node.depth - tuned::singular_entry_slack()
                && !is_proven(entry.score)
        };
        let Some(entry) = outlook.known.filter(|entry| worth_testing && is_trusted(entry)) else {
            return Ok(SingularExtension::Extension(0));
        };
        if node.depth < tuned::singular_depth() {
            let plies = selectivity::looks_singular(&entry, node, window, outlook).into();
            return Ok(SingularExtension::Extension(plies));
        }
        let is_former_pv = outlook.was_pv && !node.is_pv();
        let margin =
            tuned::singular_margin() + i32::from(is_former_pv) * tuned::singular_former_pv_margin();
        let bar = entry.score - node.depth * margin / 16;
        let expected = if node.expected == NodeType::Cut { NodeType::Cut } else { NodeType::All };
        let others =
            Node { depth: (node.depth - 1) / 2, expected, excluded: outlook.hash_move, ..node };
        let score = self.search(shared, position, others, Window::above(bar - 1))?;
        Ok(if score < bar {
            let gap = bar.0 - score.0 - i32::from(node.is_pv()) * tuned::pv_extension_margin();
            let by_far = gap > tuned::double_extension_margin();
            let is_quiet = outlook.hash_move.is_some_and(|mv| !position.is_noisy(mv));
            let is_forced = by_far && is_quiet && gap > tuned::triple_extension_margin();
            SingularExtension::Extension(1 + i32::from(by_far) + i32::from(is_forced))
        } else if score >= window.beta && !node.is_pv() && !is_proven(score) {
            SingularExtension::MultiCut(score)
        } else if entry.score >= window.beta || node.expected == NodeType::Cut {
            SingularExtension::Extension(-tuned::singular_negative_plies())
        } else {
            SingularExtension::Extension(0)
        })
    }
}
