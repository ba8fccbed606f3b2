//! The moves of a node: which are searched, how deep, and in which window.

use arrayvec::ArrayVec;

use super::late_moves::{self, Candidate};
use super::node::{Node, NodeType};
use super::parameters as tuned;
use super::picker::Picker;
use super::selectivity::{self, Outlook};
use super::{ChessSearcher, Shared};
use crate::game::{Game, Score};
use crate::games::chess::eval::endings;
use crate::games::chess::rules::{Move, Position};
use crate::search::{Stopped, Window, is_proven};

pub struct Verdict {
    pub score: Score,
    /// The move that raised alpha last.
    pub best: Option<Move>,
}

/// How deep to search a move that is not expected to be the best.
struct Plan {
    depth: i32,
    reduction: i32,
    best_so_far: Score,
}

impl ChessSearcher {
    #[inline(always)]
    pub(super) fn search_moves(
        &mut self,
        shared: &mut Shared,
        position: &Position,
        mut node: Node,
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
        let (mut rank, mut last_quiet_history) = (0, 0);
        // Material is no guide where giving it up may be the point.
        let is_ordinary = selectivity::has_non_pawn_material(position)
            && !(outlook.raw_eval == 0 && endings::has_desperado(position));
        loop {
            // Nothing is pruned until some move escapes being mated.
            let may_prune = !verdict.score.is_loss() && is_ordinary;
            let base_reduction = self.reductions.of(node.depth, rank);
            if may_prune && late_moves::are_late(node, rank, last_quiet_history, outlook) {
                picker.skip_quiet_moves();
            }
            let margins = (base_reduction, tuned::futility_slack());
            if may_prune
                && picker.is_before_quiet_moves()
                && let Some(hope) = late_moves::futile_hope(node, margins, window, outlook)
            {
                verdict.score = verdict.score.max(hope);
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
            if !is_noisy {
                last_quiet_history = history;
            }
            if may_prune && picker.is_past_good_captures() {
                if let Some(hope) = candidate.futile_hope(position, node, window, outlook) {
                    verdict.score = verdict.score.max(hope);
                    picker.skip_quiet_moves();
                    continue;
                } else if candidate.history_or_exchange_prunes(position, context.threats, node) {
                    continue;
                }
            }

            let child = self.descend(shared, position, node.ply, Some(mv))?;
            let below = self.path.frame(node.ply + 1);
            (below.quiet_move, below.rank) = ((!is_noisy).then_some(mv), candidate.rank);
            let refutations = below.cutoffs;
            let singular = if Some(mv) == outlook.hash_move { hash_move_extension } else { 0 };
            let earns_check_extension = self.may_extend(node)
                && node.depth <= tuned::check_extension_depth()
                && selectivity::earns_check_extension(position, mv, &child, window);
            let depth = node.depth - 1
                + if singular == 0 { earns_check_extension.into() } else { singular };
            let score = if candidate.rank == 0 && node.is_pv() {
                -self.search(shared, &child, node.child(depth, NodeType::Pv), -window)?
            } else {
                let reduction =
                    candidate.reduction([position, &child], node, window, outlook, refutations);
                let plan = Plan { depth, reduction, best_so_far: verdict.score };
                self.search_later_move(shared, &child, node, window, plan)?
            };

            verdict.score = verdict.score.max(score);
            if score <= window.alpha {
                let _ = failures.try_push(mv);
                continue;
            }
            (window.alpha, verdict.best) = (score, Some(mv));
            if node.is_pv() {
                self.pv.extend(node.ply, mv);
            }
            if score >= window.beta {
                break;
            }
            // With one good move in hand, the others are less likely to matter.
            let has_depth_to_spare = (3..=tuned::raised_alpha_depth()).contains(&node.depth);
            node.depth -= i32::from(has_depth_to_spare && !is_proven(score));
        }
        if let Some(best) = verdict.best {
            let surplus = verdict.score.0 - window.beta.0;
            self.update_histories_on_best_move(
                position,
                &context,
                node,
                (best, surplus),
                &failures,
            );
        } else if rank == 0 {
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
        let reduction = if self.may_extend(node) { reduction } else { reduction.max(0) };
        let reduced = (depth - reduction).max(1);
        let mut score;
        if reduction != 0 && reduced != depth {
            self.path.frame(node.ply + 1).reduction = depth - reduced;
            score = -self.search(shared, child, node.child(reduced, NodeType::Cut), probe)?;
            self.path.frame(node.ply + 1).reduction = 0;
            if score <= window.alpha {
                return Ok(score);
            }
            depth += selectivity::research_depth_change(score, best_so_far, depth);
            if depth > reduced {
                score = -self.search(shared, child, node.probed_child(depth), probe)?;
                self.update_history_on_research(node, depth, score > window.alpha);
            }
        } else {
            score = -self.search(shared, child, node.probed_child(depth), probe)?;
        }
        if node.is_pv() && score > window.alpha {
            score = -self.search(shared, child, node.child(depth, NodeType::Pv), -window)?;
        }
        Ok(score)
    }
}
