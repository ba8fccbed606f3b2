//! What a node teaches the histories, and what it learns about the move that led to it.

use super::entry::Entry;
use super::history::{Context, History, PieceTo};
use super::node::Node;
use super::path::Frame;
use super::selectivity::Outlook;
use super::{ChessSearcher, parameters as tuned};
use crate::game::Game;
use crate::games::chess::rules::{Move, Position};
use crate::search::{Bound, Window, is_proven};

impl ChessSearcher {
    /// Rewards the best move, and penalises those that were tried in vain. `surplus` is by how much
    /// it beat beta.
    #[inline(always)]
    pub(super) fn update_histories_on_best_move(
        &mut self,
        position: &Position,
        context: &Context,
        node: Node,
        (best, surplus): (Move, i32),
        failures: &[Move],
    ) {
        let bonus = History::bonus(node.depth + i32::from(surplus > tuned::history_surplus()));
        let best_is_quiet = !position.is_noisy(best);
        self.path.frame(node.ply).cutoffs += u32::from(surplus >= 0);
        self.penalise_early_move(node);
        if best_is_quiet {
            self.path.frame(node.ply).killer = Some(best);
            self.history.reward_quiet(context, best, PieceTo::of(position, best), bonus);
        } else {
            self.history.reward_noisy(position, best, bonus);
        }
        let penalty = bonus * tuned::history_penalty() / 64;
        for &mv in failures {
            if position.is_noisy(mv) {
                self.history.reward_noisy(position, mv, -penalty);
            } else if best_is_quiet {
                self.history.reward_quiet(context, mv, PieceTo::of(position, mv), -penalty);
            }
        }
    }

    /// A quiet move that was expected to be the best, and has been answered, was rated too high.
    #[inline(always)]
    fn penalise_early_move(&mut self, node: Node) {
        let Frame { quiet_move, rank, recent, .. } = *self.path.frame(node.ply);
        if quiet_move.is_some() && rank < 2 {
            let penalty = History::bonus(node.depth) * tuned::early_move_penalty() / 64;
            let earlier = &self.path.frame(node.ply - 1).recent;
            self.history.reward_continuation(earlier, recent.ago(1), -penalty);
        }
    }

    /// A quiet move that beat alpha despite its reduction was reduced too much, unless the full
    /// search then refuted it.
    #[inline(always)]
    pub(super) fn update_history_on_research(&mut self, node: Node, depth: i32, has_held: bool) {
        let Frame { quiet_move, recent, .. } = *self.path.frame(node.ply + 1);
        if quiet_move.is_some() {
            let size = History::bonus(depth.max(1)) * tuned::research_bonus() / 64;
            let (earlier, bonus) =
                (&self.path.frame(node.ply).recent, if has_held { size } else { -size });
            self.history.reward_continuation(earlier, recent.ago(1), bonus);
        }
    }

    /// A quiet move that cuts off from the table would have done so in a search.
    #[inline(always)]
    pub(super) fn update_histories_on_hash_cutoff(
        &mut self,
        position: &Position,
        node: Node,
        window: Window,
        entry: &Entry,
    ) {
        if let Some(mv) = entry.mv
            && entry.score >= window.beta
        {
            self.penalise_early_move(node);
            if !position.is_noisy(mv) {
                let recent = &self.path.frame(node.ply).recent;
                let bonus = History::bonus(node.depth) * tuned::hash_cutoff_bonus() / 64;
                self.history.reward_continuation(recent, PieceTo::of(position, mv), bonus);
            }
        }
    }

    /// Corrects the evaluation, and rewards the opponent's move if nothing here could answer it.
    #[inline(always)]
    pub(super) fn update_histories_on_result(
        &mut self,
        position: &Position,
        node: Node,
        outlook: &Outlook,
        result: &Entry,
    ) {
        let (score, frame) = (result.score, self.path.frame(node.ply));
        let (recent, quiet_move) = (frame.recent, frame.quiet_move);
        if let Some(eval) = outlook.eval
            && !result.mv.is_some_and(|mv| position.is_noisy(mv))
            && !is_proven(score)
            && result.bound != Some(if score > eval { Bound::Upper } else { Bound::Lower })
        {
            self.correction.learn(position, &recent, node.depth, score.0 - eval.0);
        }
        if let Some(mv) = quiet_move
            && result.bound == Some(Bound::Upper)
        {
            let context = self.path.frame(node.ply - 1).context(!position.side_to_move());
            let bonus = History::bonus(node.depth) * tuned::unanswered_move_bonus() / 64;
            self.history.reward_quiet(&context, mv, recent.ago(1), bonus);
        }
    }

    /// Judges the opponent's quiet move by the evaluation after it, which was not known when the
    /// move was ordered.
    #[inline(always)]
    pub(super) fn update_history_on_evaluation(
        &mut self,
        position: &Position,
        node: Node,
        outlook: &Outlook,
    ) {
        if let Some(mv) = self.path.frame(node.ply).quiet_move
            && let (Some(swing), None) = (outlook.swing, node.excluded)
        {
            let gain = (tuned::tempo() - swing).clamp(-tuned::gain_limit(), tuned::gain_limit());
            let context = self.path.frame(node.ply - 1).context(!position.side_to_move());
            self.history.reward_route(&context, mv, gain * tuned::gain_bonus());
        }
    }
}
