//! The rules for pruning and reducing the moves of a node, and why each is safe enough.

use super::node::{Node, NodeType};
use super::parameters as tuned;
use super::selectivity::{Outlook, PLY, seeks_quicker_mate};
use crate::game::Score;
use crate::games::chess::rules::{Bitboard, Move, Position};
use crate::search::Window;

/// A move that is about to be searched or pruned.
pub struct Candidate {
    pub mv: Move,
    /// How many moves came before it.
    pub rank: usize,
    pub is_noisy: bool,
    pub history: i32,
    /// The reduction that its rank alone suggests.
    pub base_reduction: i32,
}

/// Late move pruning: whether the quiet moves from `rank` on may be left out, if none has more
/// than this `history`. Good moves are nearly always ordered early.
#[inline(always)]
pub fn are_late(node: Node, rank: usize, history: i32, outlook: &Outlook) -> bool {
    let share =
        if outlook.improving { tuned::late_move_improving() } else { tuned::late_move_worsening() };
    let usual = (tuned::late_move_base() + node.depth * node.depth) * share / 16;
    rank as i32 >= usual + history * tuned::late_move_history() / 65_536
}

/// Futility pruning: the most that a quiet move can hope for, if that is no more than alpha. Such
/// a move seldom makes up a deficit. `credit` adds to its margin.
#[inline(always)]
pub fn futile_hope(
    node: Node,
    (reduction, credit): (i32, i32),
    window: Window,
    outlook: &Outlook,
) -> Option<Score> {
    let depth = (node.depth - reduction / PLY).max(0);
    let hope = outlook.eval? + tuned::futility_base() + tuned::futility_margin() * depth + credit;
    (hope <= window.alpha && depth <= tuned::futility_depth() && !seeks_quicker_mate(window))
        .then_some(hope)
}

impl Candidate {
    /// As [`futile_hope`], for this move. A check is never futile, and a capture only if it loses material.
    #[inline(always)]
    pub fn futile_hope(
        &self,
        position: &Position,
        node: Node,
        window: Window,
        outlook: &Outlook,
    ) -> Option<Score> {
        let credit = match self.is_noisy {
            true => tuned::noisy_futility_base() + tuned::noisy_futility_margin() * node.depth,
            false => self.history * tuned::futility_history() / 16_384,
        };
        let reduction = if self.is_noisy { node.depth * PLY } else { self.base_reduction };
        let hope = futile_hope(node, (reduction, credit), window, outlook)?;
        let checking = position.checking_squares()[position.mover(self.mv).role.index()];
        (!checking.contains(self.mv.to())).then_some(hope)
    }

    /// Whether the move has failed too often elsewhere, or gives up more material than the
    /// remaining depth could justify.
    #[inline(always)]
    pub fn history_or_exchange_prunes(
        &self,
        position: &Position,
        threats: Bitboard,
        node: Node,
    ) -> bool {
        let affordable = if self.is_noisy {
            tuned::noisy_exchange_margin() * node.depth
                + self.history * tuned::noisy_exchange_history() / 1024
        } else if node.depth <= tuned::history_pruning_depth()
            && self.history < -tuned::history_pruning_margin() * node.depth
        {
            return true;
        } else if !threats.contains(self.mv.to()) && !threats.contains(self.mv.from()) {
            // Nothing can take it, not even through the square that it leaves.
            return false;
        } else {
            let depth = (node.depth - self.reduction_by_history() / PLY).max(0);
            tuned::quiet_exchange_margin() * depth * depth
        };
        !position.static_exchange_reaches(self.mv, -affordable.max(0))
    }

    /// Late move reduction, in plies. A move that does well despite it is searched again, and the
    /// most promising ones gain a ply instead.
    #[inline(always)]
    pub fn reduction(
        &self,
        [position, child]: [&Position; 2],
        node: Node,
        window: Window,
        outlook: &Outlook,
        refutations: u32,
    ) -> i32 {
        if self.rank == 0 || node.depth < tuned::reduction_depth() {
            return 0;
        }
        let noisy_hash_move = outlook.hash_move.is_some_and(|mv| position.is_noisy(mv));
        let has_faded = outlook.was_pv
            && outlook.known.is_some_and(|it| it.bound.is_some() && it.score <= window.alpha);
        let reduction = self.reduction_by_history()
            + i32::from(node.expected == NodeType::Cut) * tuned::reduction_cut_node()
            + i32::from(!outlook.improving) * tuned::reduction_worsening()
            + i32::from(noisy_hash_move) * tuned::reduction_noisy_hash_move()
            + i32::from(refutations as i32 > tuned::refutations()) * tuned::reduction_refuted()
            + i32::from(has_faded) * tuned::reduction_faded_pv()
            - i32::from(self.is_noisy) * tuned::reduction_noisy()
            - i32::from(node.is_pv()) * tuned::reduction_pv()
            - i32::from(outlook.was_pv) * tuned::reduction_former_pv()
            - i32::from(child.in_check()) * tuned::reduction_check()
            - outlook.doubt * tuned::reduction_doubt();
        (reduction / PLY).max(-tuned::negative_reduction_plies())
    }

    /// In plies. The root is a PV node, and its first few moves are not reduced.
    pub fn root_reduction(&self, depth: i32, gives_check: bool) -> i32 {
        let reduction = self.reduction_by_history()
            - tuned::reduction_former_pv()
            - i32::from(self.is_noisy || gives_check) * tuned::reduction_noisy();
        if self.rank < 2 { 0 } else { (reduction / PLY).min(depth - 2) }
    }

    #[inline(always)]
    fn reduction_by_history(&self) -> i32 {
        let weight = match self.is_noisy {
            true => tuned::reduction_noisy_history(),
            false => tuned::reduction_history(),
        };
        self.base_reduction - self.history * weight / 16_384
    }
}

/// The reduction by depth and rank, which grows with the logarithm of each.
pub struct Reductions([[i16; 64]; 64]);

impl Reductions {
    pub fn new() -> Self {
        // An integer logarithm would be too coarse, and the platform's could differ in its last
        // bit; rounding to 1/64 makes the table the same everywhere.
        let logs: [i32; 64] = std::array::from_fn(|n| ((n.max(1) as f64).ln() * 64.0) as i32);
        let reduction = |depth: usize, rank: usize| {
            let growth = tuned::reduction_growth() * logs[depth] * logs[(rank + 1).min(63)];
            (tuned::reduction_base() + growth / (64 * 64)) as i16
        };
        Self(std::array::from_fn(|depth| std::array::from_fn(|rank| reduction(depth, rank))))
    }

    #[inline(always)]
    pub fn of(&self, depth: i32, rank: usize) -> i32 {
        self.0[(depth as usize).min(63)][rank.min(63)].into()
    }
}
