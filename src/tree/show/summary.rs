//! The findings of a search, or on a worksheet the room for them.

use super::Report;
use super::words::brief;
use crate::tree::number::{counted, grouped, number_text, probability_text};
use crate::tree::{Algorithm, Kind, ROOT};

/// Where a student writes.
pub const BLANK: &str = "______";

/// A heading, and what stands under it.
type Finding = (&'static str, String);

impl Report<'_> {
    pub(super) fn summary(&self) -> Vec<Finding> {
        let mut lines = if self.solution.is_blank() { self.blanks() } else { self.findings() };
        let hidden = self.tree.size() - self.items.len();
        if hidden > 0 {
            let (hidden, all) = (grouped(hidden), counted(self.tree.size(), "node"));
            lines.push(("Hidden", format!("{hidden} of {all}; --max-nodes shows more")));
        }
        lines
    }

    fn blanks(&self) -> Vec<Finding> {
        let mut lines = vec![("Value", BLANK.into())];
        if self.tree.kind(ROOT) == Kind::Choice {
            lines.extend([("Best move", BLANK.into()), ("Best line", BLANK.repeat(2))]);
        }
        if self.solution.algorithm.prunes() {
            lines.push(("Visited", format!("{BLANK} leaves")));
        }
        lines
    }

    fn findings(&self) -> Vec<Finding> {
        let (solution, tree) = (self.solution, self.tree);
        let mut lines = vec![("Value", self.root_value())];
        lines.extend(solution.best_move(ROOT).map(|(_, label)| ("Best move", brief(label))));
        lines.extend(self.best_line().map(|line| ("Best line", line)));
        lines.extend(solution.win_chance(ROOT).map(|chance| ("Wins", self.wins(chance))));
        let (visits, leaves) = (solution.visits, grouped(tree.leaves().count()));
        let mut visited =
            format!("{}, {}", counted(visits.leaves, "leaf"), counted(visits.nodes, "node"));
        if solution.algorithm != Algorithm::Minimax {
            visited += &format!(" (plain minimax: {leaves} and {})", grouped(tree.size()));
        }
        lines.push(("Visited", visited));
        lines.extend(solution.leaves_at_best().map(|best| {
            let best = counted(best, "leaf");
            ("Cases", format!("alpha-beta visits {best} at best, and {leaves} at worst"))
        }));
        let branching = number_text((solution.branching_factor() * 100.0).round() / 100.0);
        lines.push(("Branching", format!("{branching} on average")));
        lines.push(("Stack", format!("{} deep", counted(solution.deepest_stack(), "call"))));
        lines
    }

    fn wins(&self, chance: f64) -> String {
        let (fraction, percent) = (probability_text(chance), chance * 100.0);
        let doubt = match (self.tree.has_estimates(), chance) {
            (false, _) => "",
            (true, 0.0) => "; the depth hides any later wins",
            (true, _) => "; the depth hides later wins, and an estimate above 0 counts as one",
        };
        format!("{fraction} ({percent:.2}%) against an opponent who moves at random{doubt}")
    }

    fn root_value(&self) -> String {
        let (solution, player) = (self.solution, self.tree.player(ROOT));
        let value_for = |player| {
            let value = solution.number_text(solution.value_for(player, ROOT));
            format!("{value} for {}", solution.full_name(player))
        };
        if !solution.algorithm.is_zero_sum() {
            (0..self.tree.players()).map(value_for).collect::<Vec<_>>().join(", ")
        } else if player == 0 {
            value_for(0)
        } else {
            format!("{}, so {}, who moves first", value_for(0), value_for(player))
        }
    }

    /// The best line, if there is more to it than the best move.
    fn best_line(&self) -> Option<String> {
        const LONGEST: usize = 20;
        let line: Vec<_> = self.solution.best_line().collect();
        let mut moves: Vec<_> = line.iter().take(LONGEST).map(|&(_, label)| brief(label)).collect();
        if line.len() > LONGEST {
            moves.push(format!("… ({} in all)", counted(line.len(), "move")));
        } else if self.tree.kind(line.last()?.0) == Kind::Chance {
            moves.push("then chance".into());
        }
        (moves.len() > 1).then(|| moves.join(", "))
    }
}
