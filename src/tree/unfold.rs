//! A position of any game as an explicit tree, with the side to move as MAX.

use super::model::{Boards, Payoffs, check_size};
use super::{Kind, Tree, TreeError};
use crate::game::{
    Evaluation, GameHistory, Notation, Outcome, Picture, Score, Side, allowed_moves, outcome,
};

/// How the positions at the depth limit are scored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Frontier {
    /// The engine's evaluation, in the hundredths that UCI calls cp
    #[default]
    Engine,
    /// The plain difference in discs or material
    Count,
}

#[derive(Clone, Copy, Debug)]
pub struct Unfolding {
    /// In plies. Without it the tree goes to the end of the game.
    pub depth: Option<usize>,
    pub frontier: Frontier,
    /// Whether moves are named as people write them, rather than as the protocols do.
    pub is_for_people: bool,
}

struct Unfolder<G: Evaluation> {
    depth: usize,
    frontier: Frontier,
    spelling: fn(&G, G::Move) -> String,
    weights: G::Weights,
    /// As for the scores of a search from the root.
    display_factor: f32,
    max: Side,
    /// The keys of the game and of the current path, down to the parent of the node.
    path: Vec<u64>,
    tree: Tree,
    any_estimate: bool,
}

/// All lines of play from the end of `history`.
pub fn unfold<G: Evaluation + Notation>(
    history: &GameHistory<G>,
    Unfolding { depth, frontier, is_for_people }: Unfolding,
    weights: G::Weights,
) -> Result<Tree, TreeError> {
    let root = history.position();
    let max = root.side_to_move();
    let mut unfolder = Unfolder::<G> {
        depth: depth.unwrap_or(usize::MAX),
        frontier,
        spelling: if is_for_people { G::record_move_text } else { G::move_text },
        display_factor: root.display_factor(&weights),
        weights,
        max,
        path: history.repeatable_keys().to_vec(),
        tree: Tree::default(),
        any_estimate: false,
    };
    // Counting is much quicker than building, and a refusal should not keep anyone waiting.
    unfolder.count(root, 0, &mut 0).map_err(|error| {
        TreeError(format!(
            "{error}; give a {}--depth",
            if depth.is_some() { "smaller " } else { "" }
        ))
    })?;
    unfolder.build(root, 0, "")?;
    let mut tree = unfolder.tree;
    tree.title = format!("{}, {} to move", G::NAME, G::SIDE_NAMES[max.index()]);
    tree.player_names = [max, !max].map(|side| G::SIDE_NAMES[side.index()].into()).into();
    tree.boards = Some(Box::new(Root(root.clone())));
    if unfolder.any_estimate {
        tree.payoff_kind = Payoffs::Scores;
    } else {
        // With no estimate to outrank, a win is worth 1, as in the textbooks.
        let wins =
            tree.all_payoffs_mut().iter_mut().filter(|value| Score(**value as i32).is_mate());
        wins.for_each(|value| *value = value.signum());
    }
    tree.take_turns(0);
    Ok(tree)
}

#[derive(Debug)]
struct Root<G>(G);

impl<G: Notation> Boards for Root<G> {
    fn picture(&self, moves: &[&str]) -> Option<Picture> {
        let play = |position: G, text: &&str| Some(position.play(position.parse_move(text).ok()?));
        moves.iter().try_fold(self.0.clone(), play)?.picture()
    }

    fn white(&self) -> Side {
        G::WHITE
    }
}

impl<G: Evaluation + Notation> Unfolder<G> {
    /// As in the engine's search, a draw by rule does not end the game at the root.
    fn outcome(&self, position: &G, ply: usize) -> Option<Outcome> {
        if ply == 0 && position.count_moves() > 0 { None } else { outcome(position, &self.path) }
    }

    fn count(&mut self, position: &G, ply: usize, nodes: &mut usize) -> Result<(), TreeError> {
        *nodes += 1;
        check_size(*nodes, ply, 1)?;
        if ply < self.depth && self.outcome(position, ply).is_none() {
            self.path.push(position.key());
            for mv in allowed_moves(position, &self.path) {
                self.count(&position.play(mv), ply + 1, nodes)?;
            }
            self.path.pop();
        }
        Ok(())
    }

    fn build(&mut self, position: &G, ply: usize, name: &str) -> Result<(), TreeError> {
        let node = self.tree.add(Kind::Leaf, ply)?;
        let name = self.tree.store_name(name);
        self.tree.set_name(node, name);
        if let Some(outcome) = self.outcome(position, ply) {
            self.tree.set_payoffs(node, &[self.final_value(outcome, ply)]);
        } else if ply == self.depth {
            let estimate = self.estimate(position);
            self.any_estimate |= estimate != 0;
            self.tree.set_kind(node, Kind::Estimate);
            self.tree.set_payoffs(node, &[estimate.into()]);
        } else {
            self.path.push(position.key());
            for mv in allowed_moves(position, &self.path) {
                self.build(&position.play(mv), ply + 1, &(self.spelling)(position, mv))?;
            }
            self.path.pop();
            self.tree.set_kind(node, Kind::Choice);
            self.tree.close(node);
        }
        Ok(())
    }

    fn final_value(&self, outcome: Outcome, ply: usize) -> f64 {
        let score = outcome.score(self.max, ply.min(Score::MAX_MATE_PLIES as usize));
        let in_whole_units = self.frontier == Frontier::Count && !score.is_mate();
        f64::from(score.0) / if in_whole_units { 100.0 } else { 1.0 }
    }

    fn estimate(&self, position: &G) -> i32 {
        let for_mover = match self.frontier {
            Frontier::Engine => {
                (position.static_eval(&self.weights).0 as f32 * self.display_factor).round() as i32
            }
            Frontier::Count => position.plain_lead(),
        };
        if position.side_to_move() == self.max { for_mover } else { -for_mover }
    }
}
