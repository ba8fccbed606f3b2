//! Choosing the part of a large tree that is shown: the best line first, then whole levels.

use std::collections::{HashMap, VecDeque};

use crate::tree::model::Label;
use crate::tree::solve::Known;
use crate::tree::{NodeId, ROOT, Solution};

/// A node that is shown. Items refer to each other by their place in depth-first order.
#[derive(Clone)]
pub struct Item<'a> {
    pub node: NodeId,
    /// Of the move that leads here. The root's is its name, which may be empty.
    pub label: Label<'a>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub depth: usize,
    pub on_best_line: bool,
    /// The nodes in the subtrees of those children that are not shown.
    pub hidden: usize,
}

struct Folder<'a> {
    solution: &'a Solution<'a>,
    /// How many more nodes may be shown.
    room: usize,
    /// How many children of one node may be shown.
    widest: usize,
    follows_best_line: bool,
    /// The children shown, by parent.
    opened: HashMap<NodeId, Vec<(NodeId, Label<'a>)>>,
    items: Vec<Item<'a>>,
}

pub fn fold<'a>(
    solution: &'a Solution<'a>,
    most_nodes: usize,
    follows_best_line: bool,
) -> Vec<Item<'a>> {
    let (tree, room) = (solution.tree, most_nodes.saturating_sub(1));
    let fits = tree.size() <= most_nodes;
    let widest = if fits { room } else { (most_nodes / 2).min(room) };
    let (opened, items) = Default::default();
    let mut folder = Folder { solution, room, widest, follows_best_line, opened, items };
    if follows_best_line {
        folder.open_best_line();
    }
    folder.open_levels(fits);
    folder.list(ROOT, Label::Name(tree.name(ROOT).unwrap_or_default()), None, !solution.is_blank());
    folder.items
}

impl<'a> Folder<'a> {
    fn open_best_line(&mut self) {
        let mut waiting = VecDeque::from([ROOT]);
        while let Some(node) = waiting.pop_front()
            && self.cost(node) <= self.room
        {
            self.open(node);
            let best = self.solution.best_children(node);
            waiting.extend(self.shown_children(node).filter(|to| best.binary_search(to).is_ok()));
        }
    }

    /// Where room is short, it is not spent inside pruned branches.
    fn open_levels(&mut self, with_pruned: bool) {
        let mut level = vec![ROOT];
        while !level.is_empty() {
            level.retain(|&node| with_pruned || self.solution.known(node) != Known::Pruned);
            if level.iter().map(|&node| self.cost(node)).sum::<usize>() > self.room {
                return;
            }
            level.iter().for_each(|&node| self.open(node));
            level = level.iter().flat_map(|&node| self.shown_children(node)).collect();
        }
    }

    fn cost(&self, node: NodeId) -> usize {
        if self.opened.contains_key(&node) {
            return 0;
        }
        let children = self.solution.tree.children(node);
        // The root's moves are what is asked about, so they may take all the room.
        let is_whole = node == ROOT && children.clone().nth(self.room).is_none();
        children.take(if is_whole { self.room } else { self.widest }).count()
    }

    /// Shows the first children of `node`, with the best one in place of the last if need be.
    fn open(&mut self, node: NodeId) {
        let cost = self.cost(node);
        if cost == 0 {
            return;
        }
        let mut moves: Vec<_> = self.solution.tree.moves(node).take(cost).collect();
        if let Some(best) = self.solution.best_move(node).filter(|best| best.0 > moves[cost - 1].0)
            && self.follows_best_line
        {
            moves[cost - 1] = best;
        }
        self.room -= cost;
        self.opened.insert(node, moves);
    }

    fn shown_children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.opened.get(&node).into_iter().flatten().map(|&(child, _)| child)
    }

    fn list(&mut self, node: NodeId, label: Label<'a>, parent: Option<usize>, on_best_line: bool) {
        let (tree, index) = (self.solution.tree, self.items.len());
        let depth = parent.map_or(0, |parent| self.items[parent].depth + 1);
        let moves = self.opened.remove(&node).unwrap_or_default();
        let shown: usize = moves.iter().map(|&(child, _)| 1 + tree.descendants(child)).sum();
        let (children, hidden) = (Vec::new(), tree.descendants(node) - shown);
        self.items.push(Item { node, label, parent, children, depth, on_best_line, hidden });
        let best = if on_best_line { self.solution.best_children(node) } else { Vec::new() };
        for (child, label) in moves {
            let child_index = self.items.len();
            self.items[index].children.push(child_index);
            self.list(child, label, Some(index), best.binary_search(&child).is_ok());
        }
    }
}
