//! What a search found out below its root, read back from the hash table (Veness, Silver, Uther
//! and Blair, "Bootstrapping from Game Tree Search", 2009).

use rustc_hash::FxHashSet;

use super::data::games_file::InteriorNode;
use crate::game::{Evaluation, Game, Score};
use crate::learn::data::MoveCode;
use crate::search::{Bound, Searcher, Table};

/// A shallower search says little that the evaluation does not know.
const LEAST_DEPTH: u32 = 2;

/// What a search says of a position's value.
pub type Found = (Score, Bound);

/// The positions below `root` that the last search bounded, each after the one it follows from.
/// What was found passes through `correct`.
pub fn harvest<S: Searcher<Game: MoveCode>>(
    root: &S::Game,
    table: &Table,
    correct: &dyn Fn(&S::Game, Found) -> Found,
) -> Vec<InteriorNode> {
    let mut harvest =
        Harvest { table, correct, seen: [root.key()].into_iter().collect(), nodes: Vec::new() };
    harvest.children::<S>(root, 1);
    harvest.nodes.truncate(u16::MAX.into());
    harvest.nodes
}

struct Harvest<'a, G> {
    correct: &'a dyn Fn(&G, Found) -> Found,
    table: &'a Table,
    seen: FxHashSet<u64>,
    nodes: Vec<InteriorNode>,
}

impl<G: Evaluation + MoveCode> Harvest<'_, G> {
    fn children<S: Searcher<Game = G>>(&mut self, parent: &G, ply: u8) {
        for &mv in parent.legal_moves().iter() {
            let position = parent.play(mv);
            let found = S::probe(&position, self.table).filter(|found| found.depth >= LEAST_DEPTH);
            let Some(found) = found.filter(|_| self.seen.insert(position.key())) else { continue };
            let is_sample = position.is_calm(found.best) && !found.score.is_mate();
            let (score, bound) = (self.correct)(&position, (found.score, found.bound));
            let bound = is_sample.then_some(bound);
            self.nodes.push(InteriorNode::new(ply, parent.move_code(mv), score, bound));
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
        let (nodes, mut samples) = (harvest::<ChessSearcher>(&root, &table, &|_, found| found), 0);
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
