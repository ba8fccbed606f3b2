//! The mate hunt: a second search that looks for nothing but forced mates.
//!
//! An evaluation hides a mate that begins with sacrifices, and pruning by it puts off even an easy one.
//! The hunt has none. It runs between the iterations, and earns its nodes by the mates that it
//! finds in its own lines, so it costs next to nothing while both kings are safe.

mod line;
mod ordering;
mod prover;
mod tables;
#[cfg(test)]
mod tests;

use self::prover::Prover;
use crate::game::{Evaluation, Game, GameHistory, Score};
use crate::games::chess::rules::{Move, Position};
use crate::search::Watch;

/// Each side's attack gets one node for this many of the main search, however safe the king looks.
const NODES_A_FREE_ONE: u64 = 160;
/// What each mate in one of its lines earns it.
const NODES_A_MATE: u64 = 120;
/// The most that it gets for each node of the main search, as it does once it has a mate.
const MOST_FOR_A_NODE: u64 = 2;

#[derive(Default)]
pub struct Hunt {
    /// By attacker. A searcher that never hunts does without their tables.
    provers: [Option<Box<Prover>>; 2],
    /// The nodes that both have had in this search.
    nodes: u64,
}

impl Hunt {
    pub fn set_root(&mut self, history: &GameHistory<Position>) {
        self.nodes = 0;
        self.provers.iter_mut().flatten().for_each(|prover| prover.set_root(history));
    }

    /// The quickest mate known for either side, after an instalment. The main search gives the root `score`.
    pub fn go_on(
        &mut self,
        history: &GameHistory<Position>,
        score: Score,
        watch: &mut Watch,
    ) -> Option<(Score, Vec<Move>)> {
        let (us, searched) = (history.position().side_to_move(), watch.own_nodes() - self.nodes);
        for attacker in [us, !us] {
            let prover = self.provers[attacker.index()]
                .get_or_insert_with(|| Prover::new(attacker, history));
            let lead = if attacker == us { score } else { -score };
            if lead.is_loss() {
                continue;
            }
            prover.beat(lead);
            let is_won = Position::DECISIVE_LEAD.is_some_and(|decisive| lead.0 >= decisive);
            let earned = searched / NODES_A_FREE_ONE + prover.mates * NODES_A_MATE;
            let most = searched * MOST_FOR_A_NODE;
            let allowance = match () {
                () if prover.expects_mate => most,
                () if is_won => (earned + searched / 4).min(most),
                () => earned.min(most),
            };
            let before = watch.own_nodes();
            prover.run(history.position(), allowance, watch);
            self.nodes += watch.own_nodes() - before;
            if let Some((plies, line)) = prover.best.clone() {
                let score = Score::win_in(plies.into());
                return Some((if attacker == us { score } else { -score }, line));
            }
        }
        None
    }
}
