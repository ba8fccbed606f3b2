//! The tree itself: nodes in one array, each followed by all its descendants.

use std::fmt;

use super::TreeError;
use super::number::{grouped, tidy_sum};
use crate::game::{Picture, Side};
use crate::support::text::quoted;

/// The boards of a tree that was unfolded from a position. They are made only for the nodes shown.
pub trait Boards: fmt::Debug + Send + Sync {
    /// After these moves from the root.
    fn picture(&self, moves: &[&str]) -> Option<Picture>;

    /// The side whose pieces are drawn light.
    fn white(&self) -> Side;
}

/// Moves from the root to the deepest leaf.
pub const MAX_DEPTH: usize = 20_000;
pub const MAX_NODES: usize = 10_000_000;
pub const MAX_PLAYERS: usize = 10_000;
/// Nodes times players: a solution holds a payoff for each.
const MAX_PAYOFFS: usize = 100_000_000;

/// A node's place in depth-first order.
pub type NodeId = usize;
pub const ROOT: NodeId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Leaf,
    /// A leaf only because of a depth limit.
    Estimate,
    /// A player picks a child.
    Choice,
    Chance,
}

/// What the numbers at the leaves are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Payoffs {
    /// One number: what MAX wins and MIN loses.
    #[default]
    Values,
    /// Values that are the engine's scores, so that the largest are mates.
    Scores,
    /// One number for each of this many players.
    Vectors(usize),
}

/// A stored move name. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NameId(u32);

#[derive(Clone, Copy, Debug)]
struct Node {
    /// The first node that is not a descendant.
    end: u32,
    name: NameId,
    /// Where its own payoffs start, or `NO_PAYOFFS`.
    payoffs: u32,
    player: u16,
    kind: Kind,
}

const NO_PAYOFFS: u32 = u32::MAX;

#[derive(Debug, Default)]
pub struct Tree {
    pub(super) title: String,
    /// Empty if the players have no names.
    pub(super) player_names: Vec<String>,
    pub(super) payoff_kind: Payoffs,
    pub(super) boards: Option<Box<dyn Boards>>,
    nodes: Vec<Node>,
    has_estimates: bool,
    payoffs: Vec<f64>,
    /// By node, as far as the last child of a chance node.
    probabilities: Vec<f64>,
    names: String,
    name_ends: Vec<u32>,
}

/// What a move is called: its name, or else its number among its siblings, from 1.
#[derive(Clone, Copy, Debug)]
pub enum Label<'a> {
    Name(&'a str),
    Number(usize),
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) => name.fmt(out),
            Self::Number(number) => number.fmt(out),
        }
    }
}

impl Tree {
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn kind(&self, node: NodeId) -> Kind {
        self.nodes[node].kind
    }

    pub fn is_leaf(&self, node: NodeId) -> bool {
        matches!(self.kind(node), Kind::Leaf | Kind::Estimate)
    }

    pub fn leaves(&self) -> impl Iterator<Item = NodeId> {
        (0..self.size()).filter(|&node| self.is_leaf(node))
    }

    pub fn has_estimates(&self) -> bool {
        self.has_estimates
    }

    pub fn descendants(&self, node: NodeId) -> usize {
        self.nodes[node].end as usize - node - 1
    }

    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let (mut next, end) = (node + 1, self.nodes[node].end as usize);
        std::iter::from_fn(move || {
            let child = (next < end).then_some(next)?;
            next = self.nodes[child].end as usize;
            Some(child)
        })
    }

    /// The children, each with the label of the move that leads to it.
    pub fn moves(&self, node: NodeId) -> impl Iterator<Item = (NodeId, Label<'_>)> + Clone {
        self.children(node).zip(1..).map(|(child, number)| {
            (child, self.name(child).map_or(Label::Number(number), Label::Name))
        })
    }

    pub fn name(&self, node: NodeId) -> Option<&str> {
        let index = self.nodes[node].name.0.checked_sub(1)? as usize;
        let start = index.checked_sub(1).map_or(0, |before| self.name_ends[before]);
        Some(&self.names[start as usize..self.name_ends[index] as usize])
    }

    /// Whose turn it is, from 0. At a leaf or a chance node, whose turn would be next.
    pub fn player(&self, node: NodeId) -> usize {
        self.nodes[node].player.into()
    }

    pub fn players(&self) -> usize {
        if self.has_vectors() { self.width() } else { 2 }
    }

    pub fn has_vectors(&self) -> bool {
        matches!(self.payoff_kind, Payoffs::Vectors(_))
    }

    fn width(&self) -> usize {
        if let Payoffs::Vectors(players) = self.payoff_kind { players } else { 1 }
    }

    /// Every leaf has payoffs, and an inner node may.
    pub fn has_payoffs(&self, node: NodeId) -> bool {
        self.nodes[node].payoffs != NO_PAYOFFS
    }

    /// What a node that has payoffs is worth to `player`.
    pub fn payoff(&self, node: NodeId, player: usize) -> f64 {
        let first = self.nodes[node].payoffs as usize;
        if player == 0 || self.has_vectors() {
            self.payoffs[first + player]
        } else {
            -self.payoffs[first]
        }
    }

    /// Whether the players' payoffs add up to the same at every leaf.
    pub fn is_constant_sum(&self) -> bool {
        let sum = |leaf| tidy_sum((0..self.players()).map(|player| self.payoff(leaf, player)));
        let mut sums = self.leaves().map(sum);
        let first = sums.next();
        sums.all(|sum| Some(sum) == first)
    }

    /// How likely a child of a chance node is.
    pub fn probability(&self, child: NodeId) -> f64 {
        self.probabilities[child]
    }

    /// A node in a message: `the root`, or `the node after '2 1'`.
    pub fn describe(&self, node: NodeId) -> String {
        let (mut labels, mut reached) = (Vec::new(), ROOT);
        while let Some((next, label)) = self.moves(reached).take_while(|mv| mv.0 <= node).last() {
            labels.push(label.to_string());
            reached = next;
        }
        match node {
            ROOT => "the root".into(),
            _ => format!("the node after {}", quoted(&labels.join(" "))),
        }
    }

    /// The tree down to `depth`, where inner nodes become leaves with their own payoffs.
    pub fn cut_at(mut self, depth: usize) -> Result<Self, TreeError> {
        let mut kept = Self::default();
        self.copy_nodes(ROOT, depth, &mut kept).map_err(|node| {
            let node = self.describe(node);
            TreeError(format!(
                "depth {depth} stops at {node}, which has no value of its own; search deeper, or \
                 give inner nodes a value, as in {{'value': 5, 'children': [...]}}"
            ))
        })?;
        (self.nodes, self.probabilities) = (kept.nodes, kept.probabilities);
        self.has_estimates = kept.has_estimates;
        Ok(self)
    }

    /// Fails with the first node that is cut off and has no payoffs.
    fn copy_nodes(&self, node: NodeId, depth: usize, kept: &mut Self) -> Result<(), NodeId> {
        let copy = kept.size();
        kept.nodes.push(self.nodes[node]);
        kept.probabilities.extend(self.probabilities.get(node));
        if depth > 0 {
            self.children(node).try_for_each(|child| self.copy_nodes(child, depth - 1, kept))?;
        } else if !self.has_payoffs(node) {
            return Err(node);
        } else if !self.is_leaf(node) {
            kept.set_kind(copy, Kind::Estimate);
        }
        kept.close(copy);
        Ok(())
    }
}

/// Building: add a node, then its descendants, then close it.
impl Tree {
    pub(super) fn add(&mut self, kind: Kind, depth: usize) -> Result<NodeId, TreeError> {
        let node = self.size();
        check_size(node + 1, depth, self.width())?;
        let room = self.nodes.try_reserve(1).and(self.payoffs.try_reserve(self.width()));
        room.map_err(|_| TreeError(format!("out of memory after {} nodes", grouped(node))))?;
        let (end, name) = (node as u32 + 1, NameId::default());
        self.nodes.push(Node { end, name, payoffs: NO_PAYOFFS, player: 0, kind });
        Ok(node)
    }

    pub(super) fn close(&mut self, node: NodeId) {
        self.nodes[node].end = self.size() as u32;
    }

    pub(super) fn set_kind(&mut self, node: NodeId, kind: Kind) {
        self.nodes[node].kind = kind;
        self.has_estimates |= kind == Kind::Estimate;
    }

    pub(super) fn set_player(&mut self, node: NodeId, player: usize) {
        self.nodes[node].player = player as u16;
    }

    /// A blank name is no name.
    pub(super) fn store_name(&mut self, name: &str) -> NameId {
        if name.trim().is_empty() {
            return NameId::default();
        }
        self.names.push_str(name);
        self.name_ends.push(self.names.len() as u32);
        NameId(self.name_ends.len() as u32)
    }

    pub(super) fn set_name(&mut self, node: NodeId, name: NameId) {
        self.nodes[node].name = name;
    }

    pub(super) fn set_payoffs(&mut self, node: NodeId, payoffs: &[f64]) {
        debug_assert_eq!(payoffs.len(), self.width());
        self.nodes[node].payoffs = self.payoffs.len() as u32;
        self.payoffs.extend_from_slice(payoffs);
    }

    pub(super) fn all_payoffs_mut(&mut self) -> &mut [f64] {
        &mut self.payoffs
    }

    pub(super) fn set_probability(&mut self, child: NodeId, probability: f64) {
        self.probabilities.resize(self.probabilities.len().max(child + 1), 1.0);
        self.probabilities[child] = probability;
    }

    /// Gives back the room to grow, which a solution of the largest trees needs for its own payoffs.
    pub(super) fn shrink_to_fit(&mut self) {
        self.payoffs.shrink_to_fit();
    }

    /// Lets the players take turns from `first`. A chance node takes nobody's turn.
    pub(super) fn take_turns(&mut self, first: usize) {
        let players = self.players();
        self.set_player(ROOT, first % players);
        for node in 0..self.size() {
            let next = self.player(node) + usize::from(self.kind(node) == Kind::Choice);
            let (mut child, end) = (node + 1, self.nodes[node].end as usize);
            while child < end {
                self.set_player(child, if next == players { 0 } else { next });
                child = self.nodes[child].end as usize;
            }
        }
    }
}

#[inline]
pub fn check_size(nodes: usize, depth: usize, players: usize) -> Result<(), TreeError> {
    let (limit, unit) = if depth > MAX_DEPTH {
        (MAX_DEPTH, "levels")
    } else if nodes > MAX_NODES {
        (MAX_NODES, "nodes")
    } else if players > MAX_PLAYERS {
        (MAX_PLAYERS, "players")
    } else if nodes.saturating_mul(players) > MAX_PAYOFFS {
        (MAX_PAYOFFS, "payoffs (nodes times players)")
    } else {
        return Ok(());
    };
    Err(TreeError(format!("the tree has more than the limit of {} {unit}", grouped(limit))))
}
