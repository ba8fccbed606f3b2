//! Multi-ProbCut (Buro, 1997): where the static score or a shallow search lies far enough outside
//! the window, a deep search would most likely agree, and is skipped.

use super::entry::WIPE_OUT;
use super::node::{Node, Question};
use super::reach::Reach;
use super::sharing::Interrupt;
use super::{OthelloSearcher, Shared, parameters as p};
use crate::game::Score;
use crate::search::Window;
use crate::support::cpu::Cpu;

impl OthelloSearcher {
    /// The end of a null window that the node is likely to reach.
    #[inline(always)]
    pub(super) fn probcut(
        &mut self,
        shared: &mut Shared,
        node: &Node,
        Question { window, reach, ply, .. }: Question,
        cpu: Cpu,
    ) -> Result<Option<Score>, Interrupt> {
        let (Some(spread), Some(caution)) = (self.weights.spread, reach.caution()) else {
            return Ok(None);
        };
        let (empties, depth) = (node.empties(), reach.depth(node.empties()));
        let middle = Score((window.alpha.0 + window.beta.0) / 2);
        let lead = self.weights.evaluate(node.discs, &node.patterns, cpu).0 - middle.0;
        let (sign, likely_end) = if lead > 0 { (1, window.beta) } else { (-1, window.alpha) };
        let static_spread = spread.between(empties, 0, depth);
        if lead.abs() as f32 > static_spread * (caution + p::static_cut_extra() as f32 / 100.0) {
            return Ok(Some(likely_end));
        }
        let share =
            if reach.is_to_end() { p::endgame_probe_share() } else { p::midgame_probe_share() };
        let shallow = probe_depth(depth, share as u32);
        if shallow == 0 {
            return Ok(None);
        }
        let margin = caution * spread.between(empties, shallow, depth);
        let bar = middle + sign * margin as i32;
        let is_in_sight =
            margin - (lead.abs() as f32) < static_spread * p::probe_gate() as f32 / 100.0;
        if !is_in_sight || bar.0.abs() >= WIPE_OUT.0 {
            return Ok(None);
        }
        let probe = Question::aside(Window::above(bar), Reach(shallow as u8), ply);
        let is_above = self.search(shared, node, probe, cpu)? > bar;
        Ok((is_above == (lead > 0)).then_some(likely_end))
    }
}

/// Scores swing from ply to ply, so the two depths are both odd or both even.
#[inline(always)]
fn probe_depth(depth: u32, percent: u32) -> u32 {
    let rough = ((depth * percent + 50) / 100).min(depth - 1);
    rough.saturating_sub((rough + depth) % 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One of the same depth would probe again without end.
    #[test]
    fn a_probe_is_shallower_than_its_node_however_it_is_tuned() {
        for percent in 0..=100 {
            assert!((1..=60).all(|depth| probe_depth(depth, percent) < depth), "{percent}");
        }
    }
}
