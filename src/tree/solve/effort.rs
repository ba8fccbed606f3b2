//! How much work a tree is: what a search took, and what alpha-beta could get by with.

use super::{Algorithm, Known, Solution};
use crate::tree::{Kind, NodeId, ROOT};

/// The fewest leaves that prove something of a node. `None` if it is not true.
#[derive(Clone, Copy)]
struct Proofs {
    at_least: Option<usize>,
    at_most: Option<usize>,
    exactly: Option<usize>,
}

impl Proofs {
    /// For a node whose value takes these leaves to find out.
    fn of_value(value: f64, target: f64, leaves: usize) -> Self {
        let [at_least, at_most, exactly] =
            [value >= target, value <= target, value == target].map(|it| it.then_some(leaves));
        Self { at_least, at_most, exactly }
    }

    fn flipped(self) -> Self {
        Self { at_least: self.at_most, at_most: self.at_least, ..self }
    }
}

impl Solution<'_> {
    /// The mean number of moves at an inner node.
    pub(in crate::tree) fn branching_factor(&self) -> f64 {
        let inner = self.tree.size() - self.tree.leaves().count();
        (self.tree.size() - 1) as f64 / inner.max(1) as f64
    }

    /// The most calls that were open at once.
    pub(in crate::tree) fn deepest_stack(&self) -> usize {
        let (mut last_descendants, mut deepest) = (Vec::new(), 0);
        for node in (0..self.tree.size()).filter(|&node| self.known(node) != Known::Pruned) {
            while last_descendants.pop_if(|last| *last < node).is_some() {}
            last_descendants.push(node + self.tree.descendants(node));
            deepest = deepest.max(last_descendants.len());
        }
        deepest
    }

    /// The leaves that alpha-beta visits with the best order of these moves: those of the smallest
    /// subtree that proves the value. Backward induction has no such case.
    pub(in crate::tree) fn leaves_at_best(&self) -> Option<usize> {
        match self.algorithm {
            Algorithm::Backward => None,
            Algorithm::AlphaBeta => Self::new(self.tree, Algorithm::Minimax).leaves_at_best(),
            Algorithm::Minimax | Algorithm::Negamax => self.leaves_for_value(ROOT),
        }
    }

    fn leaves_for_value(&self, node: NodeId) -> Option<usize> {
        self.proofs(node, self.value(node)).exactly
    }

    fn proofs(&self, node: NodeId, target: f64) -> Proofs {
        let (tree, value) = (self.tree, self.value(node));
        let mut proofs = match tree.kind(node) {
            Kind::Leaf | Kind::Estimate => Proofs::of_value(value, target, 1),
            Kind::Chance => {
                let leaves = tree.children(node).filter_map(|child| self.leaves_for_value(child));
                Proofs::of_value(value, target, leaves.sum())
            }
            Kind::Choice => {
                let view = |it: Proofs| if tree.player(node) == 0 { it } else { it.flipped() };
                view(at_max(tree.children(node).map(|child| view(self.proofs(child, target)))))
            }
        };
        match target {
            f64::INFINITY => proofs.at_most = Some(0),
            f64::NEG_INFINITY => proofs.at_least = Some(0),
            _ => {}
        }
        proofs
    }
}

/// One child proves a lower bound, and an upper one takes them all.
fn at_max(children: impl Iterator<Item = Proofs>) -> Proofs {
    let fewer = |a: Option<usize>, b: Option<usize>| a.into_iter().chain(b).min();
    let both = |a: Option<usize>, b: Option<usize>| Some(a? + b?);
    children.fold(Proofs { at_least: None, at_most: Some(0), exactly: None }, |so_far, child| {
        Proofs {
            at_least: fewer(so_far.at_least, child.at_least),
            at_most: both(so_far.at_most, child.at_most),
            exactly: fewer(
                both(so_far.exactly, child.at_most),
                both(so_far.at_most, child.exactly),
            ),
        }
    })
}
