//! An explicit tree as a game: a move picks a child, and a leaf holds what MAX wins.

use std::fmt::Write;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::Profile;
use crate::game::{Game, Notation, NotationError, Outcome, Side, illegal_move, mix};
use crate::network::Evaluate;
use crate::search::Negamax;
use crate::support::text::quoted;
use crate::tree::{self, Kind, NodeId, ROOT, Tree};

pub const PROFILE: Profile<Negamax<TreeGame>> = {
    let mut profile = Profile::PLAIN;
    profile.facts.scores_in_hundredths = false;
    profile
};

const START: &str = "[[3,12,8],[2,4,6],[14,5,2]]";
/// Well clear of the mate scores.
const LARGEST_VALUE: f64 = 1_000_000.0;

#[derive(Debug)]
struct Shared {
    tree: Tree,
    /// By node. Equal subtrees have equal keys, whatever tree they stand in.
    keys: Vec<u64>,
    /// Every parent with a child, in order, so that finding a move needs no walk along its siblings.
    edges: OnceLock<Vec<(u32, u32)>>,
}

impl Shared {
    fn edges_from(&self, node: NodeId) -> &[(u32, u32)] {
        let from = |parent| self.tree.children(parent).map(move |to| (parent as u32, to as u32));
        let edges = self.edges.get_or_init(|| (0..self.tree.size()).flat_map(from).collect());
        let first_of = |node| edges.partition_point(|edge| (edge.0 as usize) < node);
        &edges[first_of(node)..first_of(node + 1)]
    }
}

#[derive(Clone, Debug)]
pub struct TreeGame {
    shared: Arc<Shared>,
    node: NodeId,
    to_move: Side,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Branch {
    /// From 1.
    number: u32,
    /// From the node to the child, in depth-first order.
    distance: u32,
}

impl TreeGame {
    fn new(tree: Tree) -> Self {
        let mut keys = vec![0; tree.size()];
        for node in (0..tree.size()).rev() {
            keys[node] = match tree.is_leaf(node) {
                true => mix(tree.payoff(node, 0) as i64 as u64),
                false => tree.children(node).fold(u64::MAX / 3, |key, to| mix(mix(key) ^ keys[to])),
            };
        }
        let to_move = Side::BOTH[tree.player(ROOT)];
        Self {
            shared: Arc::new(Shared { tree, keys, edges: OnceLock::new() }),
            node: ROOT,
            to_move,
        }
    }

    /// The subtree at `top` as nested lists.
    fn lists(&self, top: NodeId) -> String {
        let tree = &self.shared.tree;
        // The last descendant of each list that is open.
        let (mut text, mut open) = (String::new(), Vec::new());
        for node in top..=top + tree.descendants(top) {
            if !tree.is_leaf(node) {
                text.push('[');
                open.push(node + tree.descendants(node));
                continue;
            }
            let _ = write!(text, "{}", tree.payoff(node, 0) as i32);
            while open.pop_if(|last| *last == node).is_some() {
                text.push(']');
            }
            if !open.is_empty() {
                text.push(',');
            }
        }
        text
    }
}

impl Hash for TreeGame {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
}

impl Game for TreeGame {
    const NAME: &'static str = "tree";
    const CAN_BE_SOLVED: bool = true;

    type Move = Branch;
    type Moves = Vec<Branch>;

    fn start() -> Self {
        Self::parse_position(START).expect("the start is a valid tree")
    }

    fn side_to_move(&self) -> Side {
        self.to_move
    }

    fn legal_moves(&self) -> Vec<Branch> {
        let children = self.shared.tree.children(self.node).zip(1..);
        children
            .map(|(child, number)| Branch { number, distance: (child - self.node) as u32 })
            .collect()
    }

    fn play(&self, mv: Branch) -> Self {
        Self {
            shared: self.shared.clone(),
            node: self.node + mv.distance as usize,
            to_move: !self.to_move,
        }
    }

    fn key(&self) -> u64 {
        mix(self.shared.keys[self.node] ^ self.to_move.index() as u64)
    }

    fn final_outcome(&self) -> Outcome {
        let value = self.shared.tree.payoff(self.node, 0) as i32;
        Outcome::by_margin(Side::First, value, "the value of the leaf")
    }
}

impl Evaluate for TreeGame {
    const ALLOWS_PRUNING: bool = false;

    /// Only a leaf is worth anything.
    fn evaluate(&self) -> i32 {
        let is_over = self.shared.tree.is_leaf(self.node);
        if is_over { self.final_outcome().score(self.to_move, 0).0 } else { 0 }
    }
}

impl Notation for TreeGame {
    const SIDE_NAMES: [&'static str; 2] = ["MAX", "MIN"];

    /// A tree, and then `min` if MIN is to move.
    fn parse_position(text: &str) -> Result<Self, NotationError> {
        Self::parse_and_repair(text, &mut Vec::new())
    }

    fn parse_and_repair(text: &str, warnings: &mut Vec<String>) -> Result<Self, NotationError> {
        let (text, first) = match text.trim_end().rsplit_once(char::is_whitespace) {
            Some((tree, side)) if side.eq_ignore_ascii_case("max") => (tree, Some(Side::First)),
            Some((tree, side)) if side.eq_ignore_ascii_case("min") => (tree, Some(Side::Second)),
            _ => (text, None),
        };
        let tree = tree::read(text, first, warnings).map_err(|error| NotationError(error.0))?;
        check_playable(&tree).map_err(NotationError)?;
        if (0..tree.size()).any(|node| !tree.is_leaf(node) && tree.has_payoffs(node)) {
            warnings.push("the values of inner nodes are ignored".into());
        }
        Ok(Self::new(tree))
    }

    fn position_text(&self) -> String {
        self.lists(self.node) + ["", " min"][self.to_move.index()]
    }

    fn move_text(&self, mv: Branch) -> String {
        mv.number.to_string()
    }

    fn parse_move(&self, text: &str) -> Result<Branch, NotationError> {
        const FEW: usize = 12;
        let edges = self.shared.edges_from(self.node);
        let number = text.parse().ok().filter(|number: &u32| number.to_string() == text);
        match number.and_then(|it| Some((it, edges.get(it.checked_sub(1)? as usize)?))) {
            Some((number, (parent, child))) => Ok(Branch { number, distance: child - parent }),
            None if edges.len() <= FEW => Err(illegal_move(self, text)),
            None => {
                let (text, side) = (quoted(text), Self::SIDE_NAMES[self.to_move.index()]);
                let last = edges.len();
                Err(NotationError(format!(
                    "{text} is not a legal move for {side} (legal: 1 to {last})"
                )))
            }
        }
    }

    /// Each move with the start of its subtree.
    fn diagram(&self) -> String {
        const MOST_MOVES: usize = 20;
        const WIDTH: usize = 70;
        let tree = &self.shared.tree;
        if tree.is_leaf(self.node) {
            return format!("a leaf worth {} to MAX", self.lists(self.node));
        }
        let mut text = format!("{} chooses", Self::SIDE_NAMES[self.to_move.index()]);
        for (child, number) in tree.children(self.node).zip(1..=MOST_MOVES) {
            let lists = self.lists(child);
            let more = if lists.len() > WIDTH { "..." } else { "" };
            text += &format!("\n{number:2}: {lists:.WIDTH$}{more}");
        }
        match self.count_moves().saturating_sub(MOST_MOVES) {
            0 => text,
            more => format!("{text}\nand {more} more"),
        }
    }
}

/// A game needs two players who take turns, no chance, and scores that are whole numbers.
fn check_playable(tree: &Tree) -> Result<(), String> {
    const ADVICE: &str = "only `plyward tree` solves such a tree";
    if tree.players() != 2 || !tree.is_constant_sum() {
        return Err(format!("this is not a zero-sum game of two players; {ADVICE}"));
    }
    let moves_twice = |node, child| !tree.is_leaf(child) && tree.player(child) == tree.player(node);
    let is_score = |value: f64| value.fract() == 0.0 && value.abs() <= LARGEST_VALUE;
    for node in 0..tree.size() {
        let fault = match tree.kind(node) {
            Kind::Chance => "is a chance node",
            Kind::Choice if tree.children(node).any(|child| moves_twice(node, child)) => {
                "gives a player two moves in a row"
            }
            Kind::Leaf if !is_score(tree.payoff(node, 0)) => {
                "is not a whole number within ±1,000,000"
            }
            _ => continue,
        };
        return Err(format!("{} {fault}; {ADVICE}", tree.describe(node)));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<TreeGame, NotationError> {
        TreeGame::parse_position(text)
    }

    #[test]
    fn a_position_is_the_subtree_and_the_side() {
        let start = parse("[1, [[-2], 3], 4]").unwrap();
        let position = start.play(start.parse_move("2").unwrap());
        assert_eq!(position.position_text(), "[[-2],3] min");
        assert_eq!(position.key(), parse("[[-2],3] MIN").unwrap().key());
        for other in ["[[-2],3]", "[3,[-2]] min", "[-2,3] min", "[[-2,3]] min"] {
            assert_ne!(position.key(), parse(other).unwrap().key(), "{other}");
        }
    }

    #[test]
    fn a_tree_that_is_no_such_game_is_refused_by_cause_and_place() {
        let twice = r#"EFG 2 R "" {"A" "B"} p "" 1 1 "" {"a"} 0 p "" 1 2 "" {"b"} 0 t "" 0"#;
        for (text, cause) in [
            ("[1, [2, 0.5]]", "the node after '2 2' is not a whole number"),
            ("[1000001]", "within ±1,000,000"),
            ("{probabilities: [1], children: [2]}", "the root is a chance node"),
            ("[{state: [1, 2]}, {state: [2, 2]}]", "not a zero-sum game"),
            (twice, "two moves in a row"),
        ] {
            let error = parse(text).unwrap_err().0;
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
