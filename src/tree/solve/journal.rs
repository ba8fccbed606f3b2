//! The notes that a search takes: what it found out at each node, and in which order.

use super::{Known, Solution};
use crate::tree::{Kind, NodeId, Tree};

/// What MAX (`alpha`) and MIN (`beta`) are already sure of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub alpha: f64,
    pub beta: f64,
}

impl Window {
    pub fn is_closed(self) -> bool {
        self.alpha >= self.beta
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Visits {
    pub leaves: usize,
    pub nodes: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Act {
    Enter,
    /// The value of this child was compared with the best so far.
    Weigh(NodeId),
    Leave,
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub node: NodeId,
    pub act: Act,
    pub window: Option<Window>,
    pub visits: Visits,
}

pub struct Search<'a> {
    pub solution: Solution<'a>,
    /// By node, whether its events are wanted. Empty if none are.
    pub watched: &'a [bool],
    pub events: Vec<Event>,
}

impl<'a> Search<'a> {
    pub fn enter(&mut self, node: NodeId, window: Option<Window>) -> &'a Tree {
        let Solution { tree, visits, .. } = &mut self.solution;
        visits.nodes += 1;
        visits.leaves += usize::from(tree.is_leaf(node));
        if self.is_watched(node) {
            self.note(node, Act::Enter, window);
        }
        self.solution.tree
    }

    pub fn weigh(&mut self, node: NodeId, child: NodeId, window: Option<Window>) {
        if self.is_watched(child) || self.is_watched(node) && window.is_some_and(Window::is_closed)
        {
            self.note(node, Act::Weigh(child), window);
        }
    }

    /// `values` holds MAX's value, or every player's payoff.
    #[inline]
    pub fn leave(&mut self, node: NodeId, values: &[f64]) {
        let place = node * values.len()..(node + 1) * values.len();
        if let Some(kept) = self.solution.values.get_mut(place) {
            kept.copy_from_slice(values);
        }
        let may_be_bound = self.solution.algorithm.prunes();
        self.solution.known[node] = match self.solution.tree.kind(node) {
            Kind::Choice if may_be_bound => self.proven(node, values[0]),
            _ => Known::Exact,
        };
        if self.is_watched(node) {
            self.note(node, Act::Leave, None);
        }
    }

    /// What the children prove about `value`. This can be more than the window promises: a cut
    /// after the last child skips nothing.
    fn proven(&self, node: NodeId, value: f64) -> Known {
        let solution = &self.solution;
        let as_good = solution.at_least_as_good(node);
        let no_better = as_good.flipped();
        let mut children = solution.tree.children(node);
        let reached =
            |child| solution.known(child).implies(as_good) && solution.value(child) == value;
        let known = if !children.clone().any(reached) {
            no_better
        } else if children.all(|child| solution.known(child).implies(no_better)) {
            Known::Exact
        } else {
            as_good
        };
        match (known, value) {
            (Known::AtLeast, f64::INFINITY) | (Known::AtMost, f64::NEG_INFINITY) => Known::Exact,
            _ => known,
        }
    }

    fn is_watched(&self, node: NodeId) -> bool {
        self.watched.get(node) == Some(&true)
    }

    fn note(&mut self, node: NodeId, act: Act, window: Option<Window>) {
        self.events.push(Event { node, act, window, visits: self.solution.visits });
    }
}
