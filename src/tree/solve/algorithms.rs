//! The textbook algorithms. `enter`, `weigh` and `leave` only take notes for the reports.

use super::journal::{Search, Window};
use crate::tree::number::tidy_sum;
use crate::tree::{Kind, NodeId};

const INFINITY: f64 = f64::INFINITY;

impl Search<'_> {
    /// The value of `node` for MAX.
    pub fn minimax(&mut self, node: NodeId) -> f64 {
        let tree = self.enter(node, None);
        let value = match tree.kind(node) {
            Kind::Leaf | Kind::Estimate => tree.payoff(node, 0),
            Kind::Chance => self.expectation(node, Self::minimax),
            Kind::Choice => {
                let is_max = tree.player(node) == 0;
                let mut best = if is_max { -INFINITY } else { INFINITY };
                for child in tree.children(node) {
                    let value = self.minimax(child);
                    best = if is_max { best.max(value) } else { best.min(value) };
                    self.weigh(node, child, None);
                }
                best
            }
        };
        self.leave(node, &[value]);
        value
    }

    /// The value of `node` for the side whose turn it is there.
    pub fn negamax(&mut self, node: NodeId) -> f64 {
        let tree = self.enter(node, None);
        let sign = |node| if tree.player(node) == 0 { 1.0 } else { -1.0 };
        // Where the players alternate, this is the familiar -negamax(child).
        let value_of = |search: &mut Self, child| sign(node) * sign(child) * search.negamax(child);
        let value = match tree.kind(node) {
            Kind::Leaf | Kind::Estimate => sign(node) * tree.payoff(node, 0),
            Kind::Chance => self.expectation(node, value_of),
            Kind::Choice => {
                let mut best = -INFINITY;
                for child in tree.children(node) {
                    best = best.max(value_of(self, child));
                    self.weigh(node, child, None);
                }
                best
            }
        };
        self.leave(node, &[sign(node) * value]);
        value
    }

    /// The value of `node` for MAX if it lies between `alpha` and `beta`, or else a bound on it.
    pub fn alpha_beta(&mut self, node: NodeId, mut alpha: f64, mut beta: f64) -> f64 {
        let tree = self.enter(node, Some(Window { alpha, beta }));
        let value = match tree.kind(node) {
            Kind::Leaf | Kind::Estimate => tree.payoff(node, 0),
            // An average needs exact values, so the window opens again.
            Kind::Chance => self
                .expectation(node, |search, child| search.alpha_beta(child, -INFINITY, INFINITY)),
            Kind::Choice => {
                let is_max = tree.player(node) == 0;
                let mut best = if is_max { -INFINITY } else { INFINITY };
                for child in tree.children(node) {
                    let value = self.alpha_beta(child, alpha, beta);
                    if is_max {
                        (best, alpha) = (best.max(value), alpha.max(value));
                    } else {
                        (best, beta) = (best.min(value), beta.min(value));
                    }
                    self.weigh(node, child, Some(Window { alpha, beta }));
                    if alpha >= beta {
                        break;
                    }
                }
                best
            }
        };
        self.leave(node, &[value]);
        value
    }

    /// Every player's payoff from `node`, if each picks the child that is best for themselves.
    pub fn backward_induction(&mut self, node: NodeId) -> Vec<f64> {
        let tree = self.enter(node, None);
        let players = 0..tree.players();
        let payoffs: Vec<f64> = match tree.kind(node) {
            Kind::Leaf | Kind::Estimate => {
                players.map(|player| tree.payoff(node, player)).collect()
            }
            Kind::Chance => {
                let outcomes = self.outcomes(node, Self::backward_induction);
                players
                    .map(|player| tidy_sum(outcomes.iter().map(|(p, o)| p * o[player])))
                    .collect()
            }
            Kind::Choice => {
                let (mover, mut best) = (tree.player(node), Vec::new());
                for child in tree.children(node) {
                    let payoffs = self.backward_induction(child);
                    if best.is_empty() || payoffs[mover] > best[mover] {
                        best = payoffs;
                    }
                    self.weigh(node, child, None);
                }
                best
            }
        };
        self.leave(node, &payoffs);
        payoffs
    }

    fn expectation(&mut self, node: NodeId, solve: impl Fn(&mut Self, NodeId) -> f64) -> f64 {
        tidy_sum(self.outcomes(node, solve).iter().map(|(probability, value)| probability * value))
    }

    /// The probability and the solution of each child of a chance node.
    fn outcomes<T>(
        &mut self,
        node: NodeId,
        solve: impl Fn(&mut Self, NodeId) -> T,
    ) -> Vec<(f64, T)> {
        let tree = self.solution.tree;
        let outcomes = tree.children(node).map(|to| (tree.probability(to), solve(self, to)));
        // What cannot happen adds nothing, even if it is infinite.
        outcomes.filter(|&(probability, _)| probability > 0.0).collect()
    }
}
