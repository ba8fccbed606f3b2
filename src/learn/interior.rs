//! What a search found out below its root, read back from the hash table (Veness, Silver, Uther
//! and Blair, "Bootstrapping from Game Tree Search", 2009).

use std::collections::HashSet;

use super::data::games_file::InteriorNode;
use crate::game::{Evaluation, Game};
use crate::learn::data::MoveCode;
use crate::search::{Searcher, Table};

/// A shallower search says little that the evaluation does not know.
const LEAST_DEPTH: u32 = 2;

/// The positions below `root` that the last search bounded, each after the one it follows from.
pub fn harvest<S: Searcher<Game: MoveCode>>(root: &S::Game, table: &Table) -> Vec<InteriorNode> {
    let mut harvest = Harvest { table, seen: HashSet::from([root.key()]), nodes: Vec::new() };
    harvest.children::<S>(root, 1);
    harvest.nodes.truncate(u16::MAX.into());
    harvest.nodes
}

struct Harvest<'a> {
    table: &'a Table,
    seen: HashSet<u64>,
    nodes: Vec<InteriorNode>,
}

impl Harvest<'_> {
    fn children<S: Searcher<Game: MoveCode>>(&mut self, parent: &S::Game, ply: u8) {
        for &mv in parent.legal_moves().iter() {
            let position = parent.play(mv);
            let found = S::probe(&position, self.table).filter(|found| found.depth >= LEAST_DEPTH);
            let Some(found) = found.filter(|_| self.seen.insert(position.key())) else { continue };
            let is_sample = position.is_calm(found.best) && !found.score.is_mate();
            let bound = is_sample.then_some(found.bound);
            self.nodes.push(InteriorNode::new(ply, parent.move_code(mv), found.score, bound));
            let count = self.nodes.len();
            if found.depth > LEAST_DEPTH && ply < InteriorNode::MAX_PLY {
                self.children::<S>(&position, ply + 1);
            }
            // One that teaches nothing is kept only as the way to others.
            if !is_sample && self.nodes.len() == count {
                self.nodes.pop();
            }
        }
    }
}

/// Calls `visit` with the position of each node. `None` if the nodes are no tree of legal moves.
pub fn replay<G: MoveCode>(
    root: &G,
    nodes: &[InteriorNode],
    mut visit: impl FnMut(&G, &InteriorNode),
) -> Option<()> {
    if nodes.is_empty() {
        return Some(());
    }
    let mut path = Vec::with_capacity(16);
    path.push(root.clone());
    for node in nodes {
        let parent = path.get(usize::from(node.ply()).checked_sub(1)?)?;
        let position = parent.play(parent.move_from_code(node.move_code())?);
        visit(&position, node);
        path.truncate(node.ply().into());
        path.push(position);
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::GameHistory;
    use crate::games::chess::{ChessSearcher, Position};
    use crate::search::{Limits, ThreadPool};

    #[test]
    fn a_replayed_harvest_gives_each_score_back_to_its_position() {
        let (root, mut table) = (Position::start(), Table::new(1).unwrap());
        let mut pool = ThreadPool::<ChessSearcher>::new(Default::default());
        pool.best_move(&GameHistory::new(root), Limits::depth(8), &mut table);
        let (nodes, mut samples) = (harvest::<ChessSearcher>(&root, &table), 0);
        let check = |position: &Position, node: &InteriorNode| {
            let found = ChessSearcher::probe(position, &table).unwrap();
            assert_eq!(found.score.0, i32::from(node.score()));
            assert!(node.bound().is_none_or(|bound| bound == found.bound && !position.in_check()));
            samples += usize::from(node.bound().is_some());
        };
        assert_eq!(replay(&root, &nodes, check), Some(()));
        assert!(samples > 50 && nodes.iter().any(|node| node.ply() > 3), "{samples}");
        let orphan = nodes.iter().position(|node| node.ply() == 2).unwrap();
        assert_eq!(replay(&root, &nodes[orphan..], |_, _| ()), None);
    }
}
