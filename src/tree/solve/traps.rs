//! Playing for a win against an opponent who moves at random, at no risk to the game value.

use super::Solution;
use crate::tree::number::tidy_sum;
use crate::tree::{Kind, NodeId, ROOT};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Opponent {
    /// One who always finds the best reply
    #[default]
    Perfect,
    /// One who moves at random: keep the game value, and take the best chance of winning
    Random,
}

impl Solution<'_> {
    /// Makes the root's player choose, among the moves that keep a node's value, the one most
    /// likely to win. Every node must have its exact zero-sum value.
    pub fn set_traps(&mut self) {
        assert!(self.algorithm.is_zero_sum() && !self.algorithm.prunes());
        let tree = self.tree;
        let mut chances = vec![0.0; tree.size()];
        // Children come after their parent, so going backwards meets them first.
        for node in (0..tree.size()).rev() {
            let children = tree.children(node);
            chances[node] = match tree.kind(node) {
                Kind::Leaf | Kind::Estimate => self.is_won(node).into(),
                Kind::Chance => tidy_sum(children.map(|to| tree.probability(to) * chances[to])),
                Kind::Choice if self.is_root_players(node) => {
                    let safe = children.filter(|&child| self.keeps_value(node, child));
                    safe.map(|child| chances[child]).fold(0.0, f64::max)
                }
                Kind::Choice => {
                    let moves = children.clone().count() as f64;
                    tidy_sum(children.map(|child| chances[child] / moves))
                }
            };
        }
        self.win_chances = chances;
    }

    pub(in crate::tree) fn win_chance(&self, node: NodeId) -> Option<f64> {
        self.win_chances.get(node).copied()
    }

    /// Whether the root's player ends ahead of all others or, playing alone, ahead of zero.
    fn is_won(&self, leaf: NodeId) -> bool {
        let (tree, player) = (self.tree, self.tree.player(ROOT));
        let rivals = (0..tree.players()).filter(|&other| other != player);
        let best_rival = rivals.map(|rival| tree.payoff(leaf, rival)).reduce(f64::max);
        tree.payoff(leaf, player) > best_rival.unwrap_or(0.0)
    }
}
