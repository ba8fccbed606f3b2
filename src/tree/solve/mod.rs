//! Solving a tree, and what can be read from the solution.

mod algorithms;
mod effort;
mod journal;
#[cfg(test)]
mod tests;
mod traps;

use super::model::Label;
use super::{Kind, NodeId, ROOT, Tree};
use journal::Search;
pub use journal::{Act, Event, Visits, Window};
pub use traps::Opponent;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[value(rename_all = "lower")]
pub enum Algorithm {
    /// MAX takes the largest value, MIN the smallest, and chance the average (expectiminimax)
    #[value(alias = "expectiminimax")]
    Minimax,
    /// Minimax, with every value seen by the player to move
    Negamax,
    /// Minimax that skips the moves that cannot matter
    #[value(alias = "alpha-beta")]
    AlphaBeta,
    /// Backward induction: each player maximises their own payoff
    Backward,
}

impl Algorithm {
    pub fn prunes(self) -> bool {
        self == Self::AlphaBeta
    }

    pub fn is_zero_sum(self) -> bool {
        self != Self::Backward
    }
}

/// How the true value of a node relates to the one found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    /// The search never came here.
    Pruned,
    /// There has been no search yet.
    Nothing,
    Exact,
    AtLeast,
    AtMost,
}

impl Known {
    /// The same knowledge about the negated value.
    pub fn flipped(self) -> Self {
        match self {
            Self::AtLeast => Self::AtMost,
            Self::AtMost => Self::AtLeast,
            other => other,
        }
    }

    pub fn implies(self, bound: Self) -> bool {
        self == bound || self == Self::Exact
    }
}

pub struct Solution<'a> {
    pub(super) tree: &'a Tree,
    pub(super) algorithm: Algorithm,
    pub(super) visits: Visits,
    /// By node: MAX's value, or under backward induction every player's payoff.
    values: Vec<f64>,
    known: Vec<Known>,
    /// By node, against a random opponent. Otherwise empty.
    win_chances: Vec<f64>,
}

impl<'a> Solution<'a> {
    pub fn new(tree: &'a Tree, algorithm: Algorithm) -> Self {
        Self::search(tree, algorithm, &[]).solution
    }

    /// What is known before the search: the leaves. Nothing that shows it can give an answer away.
    pub fn blank(tree: &'a Tree, algorithm: Algorithm) -> Self {
        let mut blank = Self::unvisited(tree, algorithm, true);
        blank.known.fill(Known::Nothing);
        let width = blank.values.len() / tree.size();
        for leaf in tree.leaves() {
            blank.known[leaf] = Known::Exact;
            (0..width).for_each(|it| blank.values[leaf * width + it] = tree.payoff(leaf, it));
        }
        blank
    }

    pub(super) fn is_blank(&self) -> bool {
        self.visits.nodes == 0
    }

    fn unvisited(tree: &'a Tree, algorithm: Algorithm, keeps_values: bool) -> Self {
        let width = if algorithm.is_zero_sum() { 1 } else { tree.players() };
        let values = vec![0.0; if keeps_values { tree.size() * width } else { 0 }];
        let (known, (visits, win_chances)) = (vec![Known::Pruned; tree.size()], Default::default());
        Self { tree, algorithm, visits, values, known, win_chances }
    }

    /// What the search did at the `watched` nodes, in order. It runs again to find out, because
    /// which nodes are worth watching depends on its result.
    pub(super) fn events(&self, watched: &[bool]) -> Vec<Event> {
        Solution::search(self.tree, self.algorithm, watched).events
    }

    fn search(tree: &'a Tree, algorithm: Algorithm, watched: &'a [bool]) -> Search<'a> {
        // A second run needs the values only to tell bounds, and payoff vectors can be huge.
        let solution = Self::unvisited(tree, algorithm, watched.is_empty() || algorithm.prunes());
        let mut search = Search { solution, watched, events: Vec::new() };
        match algorithm {
            Algorithm::Minimax => _ = search.minimax(ROOT),
            Algorithm::Negamax => _ = search.negamax(ROOT),
            Algorithm::AlphaBeta => _ = search.alpha_beta(ROOT, f64::NEG_INFINITY, f64::INFINITY),
            Algorithm::Backward => _ = search.backward_induction(ROOT),
        }
        search
    }

    pub(super) fn known(&self, node: NodeId) -> Known {
        self.known[node]
    }

    /// For MAX, or the first player.
    pub(super) fn value(&self, node: NodeId) -> f64 {
        self.value_for(0, node)
    }

    /// To the zero-sum algorithms, every player but the first is MIN.
    pub(super) fn value_for(&self, player: usize, node: NodeId) -> f64 {
        match (self.algorithm.is_zero_sum(), player) {
            (true, 0) => self.values[node],
            (true, _) => -self.values[node],
            (false, _) => self.values[node * self.tree.players() + player],
        }
    }

    /// The bound on MAX's value that promises something to the player at `node`.
    pub(super) fn at_least_as_good(&self, node: NodeId) -> Known {
        if self.tree.player(node) == 0 { Known::AtLeast } else { Known::AtMost }
    }

    /// Whether the player at `node` likes one child strictly better than another.
    pub(super) fn prefers(&self, node: NodeId, child: NodeId, other: NodeId) -> bool {
        let player = self.tree.player(node);
        self.value_for(player, child) > self.value_for(player, other)
    }

    /// The first move that keeps the value, and the best chance of winning if that is sought.
    pub(super) fn best_move(&self, node: NodeId) -> Option<(NodeId, Label<'a>)> {
        if self.tree.kind(node) != Kind::Choice
            || matches!(self.known(node), Known::Pruned | Known::Nothing)
        {
            return None;
        }
        let sets_traps = self.is_root_players(node);
        self.tree.moves(node).find(|&(child, _)| {
            self.keeps_value(node, child)
                && (!sets_traps || self.win_chance(child) == self.win_chance(node))
        })
    }

    /// The best moves from the root, as far as a leaf or a chance node.
    pub(super) fn best_line(&self) -> impl Iterator<Item = (NodeId, Label<'a>)> + Clone {
        std::iter::successors(self.best_move(ROOT), |&(node, _)| self.best_move(node))
    }

    /// Where best play goes from `node`: to the best child, or wherever chance may.
    pub(super) fn best_children(&self, node: NodeId) -> Vec<NodeId> {
        let tree = self.tree;
        match tree.kind(node) {
            Kind::Chance => tree.children(node).filter(|&to| tree.probability(to) > 0.0).collect(),
            _ => self.best_move(node).into_iter().map(|(child, _)| child).collect(),
        }
    }

    fn keeps_value(&self, node: NodeId, child: NodeId) -> bool {
        let player = self.tree.player(node);
        self.value_for(player, child) == self.value_for(player, node)
    }

    pub(super) fn is_root_players(&self, node: NodeId) -> bool {
        self.tree.player(node) == self.tree.player(ROOT)
    }

    /// The solution as a plan, in depth-first order: the root player's reply to everything that
    /// can happen, or under backward induction every player's move at every node.
    pub(super) fn strategy(&self) -> Vec<Plan<'a>> {
        if self.algorithm.prunes() {
            // Alpha-beta stops at a reply that is good enough, which need not be the best.
            return Self::new(self.tree, Algorithm::Minimax).strategy();
        }
        let mut plans = Vec::new();
        self.plan(ROOT, None, 0, &mut plans);
        plans
    }

    fn plan(
        &self,
        node: NodeId,
        from: Option<Origin<'a>>,
        depth: usize,
        plans: &mut Vec<Plan<'a>>,
    ) {
        let one_sided = self.algorithm.is_zero_sum();
        let play = self.best_move(node).filter(|_| !one_sided || self.is_root_players(node));
        plans.push(Plan { node, from, depth, play: play.map(|(_, label)| label) });
        for (child, label) in self.tree.moves(node) {
            if !one_sided || play.is_none_or(|(chosen, _)| chosen == child) {
                self.plan(child, Some((node, label)), depth + 1, plans);
            }
        }
    }
}

/// A node's parent, and the move from there.
type Origin<'a> = (NodeId, Label<'a>);

/// One node that a strategy has to allow for.
pub struct Plan<'a> {
    pub node: NodeId,
    pub from: Option<Origin<'a>>,
    pub depth: usize,
    /// The move to make, where the strategy has the say.
    pub play: Option<Label<'a>>,
}
