//! Which move to try first: a good one that leaves few replies, and so a small tree.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::entry::WIPE_OUT;
use super::node::{Node, Question};
use super::reach::Reach;
use super::sharing::Interrupt;
use super::{OthelloSearcher, Shared, parameters as p};
use crate::games::othello::discs::CORNERS;
use crate::search::Window;
use crate::support::cpu::Cpu;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub flips: u64,
    pub square: u8,
    pub rank: i32,
}

pub type Candidates = ArrayVec<Candidate, 64>;

/// The rank of a move by its square and the replies that it leaves.
#[inline(always)]
pub fn quick_rank(square: u8, replies: u64) -> i32 {
    p::corner_weight() * (CORNERS >> square & 1) as i32
        - p::reply_weight() * replies.count_ones() as i32
        - p::corner_reply_weight() * (replies & CORNERS).count_ones() as i32
}

impl OthelloSearcher {
    /// Sorts moves, with more care the larger the tree below them.
    #[inline(always)]
    pub(super) fn sort(
        &mut self,
        shared: &mut Shared,
        node: &Node,
        question: Question,
        candidates: &mut [Candidate],
        cpu: Cpu,
    ) -> Result<(), Interrupt> {
        let Question { window, reach, ply, .. } = question;
        if candidates.len() < 2 {
            return Ok(());
        }
        let lookahead = lookahead(reach, node.empties());
        let reply_cost =
            if reach.is_to_end() { p::endgame_reply_cost() } else { p::midgame_reply_cost() };
        // The better a move, the smaller its tree; but how badly one fails is not worth finding out.
        let floor = (window.alpha - p::ordering_floor()).max(-WIPE_OUT - 1);
        let window = Window { alpha: floor, beta: WIPE_OUT + 1 };
        for Candidate { flips, square, rank } in &mut *candidates {
            let discs = node.discs.after(*square, *flips);
            let replies = discs.moves(cpu);
            let Some(reach) = lookahead else {
                *rank = quick_rank(*square, replies);
                continue;
            };
            let child = node.after(*square, *flips, cpu);
            let reply = if reach == Reach(0) {
                self.weights.evaluate(discs, &child.patterns, cpu)
            } else {
                shared.watch.enter(ply + 1)?;
                self.search(shared, &child, Question::aside(-window, reach, ply + 1), cpu)?
            };
            let replies = replies.count_ones() + (replies & CORNERS).count_ones();
            *rank = (-reply).max(floor).0 - reply_cost * replies as i32;
        }
        candidates.sort_unstable_by_key(|candidate| Reverse((candidate.rank, candidate.square)));
        Ok(())
    }
}

/// How deep to search below each move to rank it, if the evaluation pays at all.
#[inline(always)]
fn lookahead(reach: Reach, empties: u32) -> Option<Reach> {
    let excess = match reach {
        Reach(..=2) => return None,
        _ if reach.is_to_end() => empties as i32 - p::ordering_search_empties(),
        Reach(depth) => i32::from(depth) - p::ordering_search_depth(),
    };
    let step = p::ordering_search_step();
    Some(Reach(((excess + step) / step).clamp(0, 8) as u8))
}
