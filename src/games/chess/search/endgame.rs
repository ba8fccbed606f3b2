//! Tablebases inside the search.

use std::cmp::Ordering;

use super::entry::{self, Entry};
use super::node::Node;
use super::selectivity::Outlook;
use super::{ChessSearcher, Shared};
use crate::game::{Game, Score};
use crate::games::chess::rules::Position;
use crate::search::{Bound, TABLEBASE_WIN, Window};

/// A probe is dear and never wrong, so its entry should outlast the next iterations.
const EXTRA_DEPTH: i32 = 6;

impl ChessSearcher {
    /// The least and the most that a node can be worth. The tables assume a fresh 50-move count,
    /// and a win in them may still be improved to a mate.
    #[cold]
    pub(super) fn probe_tablebases(
        &self,
        shared: &mut Shared,
        position: &Position,
        node: Node,
        outlook: &Outlook,
    ) -> Option<Window> {
        if position.reversible_plies() > 0 || node.excluded.is_some() {
            return None;
        }
        let win = TABLEBASE_WIN - node.ply as i32;
        let (score, bound, range) = match self.briefing.tablebases.as_ref()?.value(position)? {
            Ordering::Greater => (win, Bound::Lower, Window { alpha: win, ..Window::FULL }),
            Ordering::Less => (-win, Bound::Upper, Window { beta: -win, ..Window::FULL }),
            Ordering::Equal => {
                (Score::DRAW, Bound::Exact, Window { alpha: Score::DRAW, beta: Score::DRAW })
            }
        };
        shared.watch.count_tablebase_hit();
        let entry = Entry::evaluation(outlook.raw_eval, outlook.was_pv);
        let entry = Entry { score, bound: Some(bound), depth: node.depth + EXTRA_DEPTH, ..entry };
        entry::store(shared.table, position.key(), node.ply, entry);
        Some(range)
    }
}
