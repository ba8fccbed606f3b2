//! Moving about in a game, which takes nothing away from it.

use super::Session;
use crate::analysis::Judgement;
use crate::records::{NodeId, ROOT};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// By so many plies, or as far as the line goes.
    Back(usize),
    Ahead(usize),
    /// After so many plies of the main line.
    Ply(usize),
    /// The end of the main line.
    End,
    /// Where the present variation left the main line.
    Fork,
    /// After the nearest move that the review calls a mistake or a blunder.
    EarlierMistake,
    LaterMistake,
}

impl Session {
    /// Returns whether there is such a place, other than the present one for a step.
    pub fn go_to(&mut self, place: Place) -> bool {
        let (here, plies) = (self.cursor.node(), self.board().plies());
        let on_main_line = |plies| self.document.main_line().nth(plies);
        let moves = self.review().into_iter().flat_map(|review| &review.moves);
        let mut mistakes =
            moves.filter(|it| it.judgement() >= Some(Judgement::Mistake)).map(|it| it.ply + 1);
        let node = match place {
            Place::Back(steps) => {
                (here != ROOT).then(|| self.cursor.path()[plies.saturating_sub(steps)])
            }
            Place::Ahead(steps) => self.document.line_from(here).skip(1).take(steps).last(),
            Place::Ply(plies) => on_main_line(plies),
            Place::End => Some(self.document.last()),
            Place::Fork => self.fork(),
            Place::EarlierMistake => mistakes.rfind(|&it| it < plies).and_then(on_main_line),
            Place::LaterMistake => mistakes.find(|&it| it > plies).and_then(on_main_line),
        };
        node.map(|node| self.go_to_node(node)).is_some()
    }

    /// The node has to be one of the document's.
    pub fn go_to_node(&mut self, node: NodeId) {
        self.cursor.go_to(&self.document, node);
        self.has_just_moved = false;
    }

    /// Adds the line that the review prefers to the last move, and goes to its first move.
    pub fn try_better_line(&mut self) -> Result<(), String> {
        let verdict =
            self.reviewed_move().and_then(|it| it.verdict.as_ref()).filter(|it| !it.is_best());
        let line = verdict.ok_or("the review has no better move here")?.better_line().to_vec();
        self.go_to(Place::Back(1));
        line.iter()
            .try_for_each(|mv| self.cursor.play(&mut self.document, mv))
            .map_err(|why| why.0)?;
        self.go_to(Place::Back(line.len() - 1));
        Ok(())
    }

    pub fn end_of_line(&self) -> NodeId {
        self.document.line_from(self.cursor.node()).last().unwrap_or(ROOT)
    }

    /// The last position of the main line on the way here, if this is a variation.
    pub fn fork(&self) -> Option<NodeId> {
        let leaves = |pair: &&[NodeId]| self.document[pair[0]].children[0] != pair[1];
        self.cursor.path().windows(2).find(leaves).map(|pair| pair[0])
    }
}
