//! Trees for exercises, made from a seed.

use std::collections::HashSet;
use std::str::FromStr;

use super::model::check_size;
use super::{Algorithm, Kind, Solution, Tree, TreeError};
use crate::game::{Side, mix};

#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// The moves at every inner node.
    pub width: usize,
    pub depth: usize,
}

impl FromStr for Size {
    type Err = TreeError;

    fn from_str(text: &str) -> Result<Self, TreeError> {
        let number = |text: &str| text.trim().parse::<usize>().ok().filter(|&number| number > 0);
        let (width, depth) = text
            .split_once(['x', 'X', '×'])
            .and_then(|(width, depth)| number(width).zip(number(depth)))
            .ok_or(TreeError("expected a width and a depth of at least 1, such as 3x2".into()))?;
        check_size(0, depth, 1)?;
        let nodes =
            (0..depth).fold(1_usize, |below, _| below.saturating_mul(width).saturating_add(1));
        check_size(nodes, 0, 1).map(|()| Self { width, depth })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum MoveOrder {
    /// The best move always first, so that alpha-beta cuts all that it can
    Best,
    /// Each move better than the last, so that alpha-beta cuts nothing
    Worst,
}

#[derive(Clone, Copy, Debug)]
pub struct Exercise {
    pub size: Size,
    pub seed: u64,
    /// Whether the last move is chance's.
    pub has_chance: bool,
    pub order: Option<MoveOrder>,
    pub first: Side,
}

/// SplitMix64. A sheet that was handed out must find its key in a later release, so the numbers
/// cannot come from a library that may change them.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        (mix(self.0) % limit as u64) as usize
    }

    /// Different numbers from 1 to `largest`, in any order.
    fn sample(&mut self, count: usize, largest: usize) -> Vec<u32> {
        let mut numbers: Vec<_> = (1..=largest as u32).collect();
        (0..count).for_each(|place| numbers.swap(place, place + self.below(largest - place)));
        numbers.truncate(count);
        numbers
    }
}

/// What the players' last move leads to: a leaf, or a chance node with its leaves.
#[derive(Clone, Copy)]
struct Ending {
    /// Times the denominator of the probabilities.
    value: i64,
    first_leaf: usize,
}

struct Leaves {
    values: Vec<u32>,
    /// By leaf, the numerator of its probability. Empty without chance.
    shares: Vec<u32>,
}

impl Exercise {
    /// Whether alpha-beta can skip anything in a tree of this size.
    pub fn allows_cuts(&self) -> bool {
        self.size.width > 1 && self.choices() > 1
    }

    /// A tree whose endings all differ in value, so that every choice has one best move.
    pub fn tree(&self) -> Result<Tree, TreeError> {
        let mut dice = Dice(mix(self.seed));
        let count = self.size.width.pow(self.size.depth as u32);
        loop {
            let values = dice.sample(count, (2 * count).max(20));
            let mut leaves = Leaves { values, shares: Vec::new() };
            let Some(mut endings) = self.endings(&mut leaves, &mut dice) else { continue };
            self.arrange(&mut endings, self.first);
            let mut tree = Tree::default();
            self.build(&mut tree, &endings, &leaves, 0)?;
            tree.take_turns(self.first.index());
            let needs_cuts = self.order.is_none() && self.allows_cuts();
            if !needs_cuts || Solution::new(&tree, Algorithm::AlphaBeta).visits.leaves < count {
                let Size { width, depth } = self.size;
                tree.title = format!("random {width}x{depth}, seed {}", self.seed);
                return Ok(tree);
            }
        }
    }

    /// The levels at which a player moves.
    fn choices(&self) -> usize {
        self.size.depth - usize::from(self.has_chance)
    }

    /// Tenths, unless there are too many moves for that.
    fn denominator(&self) -> usize {
        10_usize.pow((2 * self.size.width - 1).ilog10() + 1)
    }

    /// Fails if a chance node cannot be given a value of its own.
    fn endings(&self, leaves: &mut Leaves, dice: &mut Dice) -> Option<Vec<Ending>> {
        const TRIES: usize = 100;
        let (Leaves { values, shares }, width) = (leaves, self.size.width);
        if !self.has_chance {
            let leaf = |(&value, first_leaf): (&u32, _)| Ending { value: value.into(), first_leaf };
            return Some(values.iter().zip(0..).map(leaf).collect());
        }
        let mut taken = HashSet::new();
        let lottery = |values: &[u32]| {
            let (value, drawn) = (0..TRIES).find_map(|_| {
                let drawn = self.shares(dice);
                let terms = values.iter().zip(&drawn).map(|(&a, &b)| i64::from(a) * i64::from(b));
                Some((terms.sum(), drawn)).filter(|&(value, _)| taken.insert(value))
            })?;
            shares.extend(drawn);
            Some(Ending { value, first_leaf: shares.len() - width })
        };
        values.chunks(width).map(lottery).collect()
    }

    /// The denominator, broken into one part for each move.
    fn shares(&self, dice: &mut Dice) -> Vec<u32> {
        let mut breaks = dice.sample(self.size.width - 1, self.denominator() - 1);
        breaks.extend([0, self.denominator() as u32]);
        breaks.sort_unstable();
        breaks.windows(2).map(|pair| pair[1] - pair[0]).collect()
    }

    /// Puts the endings below one node in the order that was asked for.
    fn arrange(&self, endings: &mut [Ending], mover: Side) {
        let Some(order) = self.order.filter(|_| endings.len() > 1) else { return };
        let liking =
            |ending: &Ending| if mover == Side::First { ending.value } else { -ending.value };
        let each = endings.len() / self.size.width;
        // Sorting the moves by their values would leave deep cuts. All of a move has to be better.
        if order == MoveOrder::Worst {
            endings.sort_by_key(liking);
        }
        endings.chunks_mut(each).for_each(|part| self.arrange(part, !mover));
        if order == MoveOrder::Best {
            // Each part now begins with the end of its best line.
            let mut parts: Vec<_> = endings.chunks(each).collect();
            parts.sort_by_key(|part| -liking(&part[0]));
            let sorted = parts.concat();
            endings.copy_from_slice(&sorted);
        }
    }

    fn build(
        &self,
        tree: &mut Tree,
        endings: &[Ending],
        leaves: &Leaves,
        depth: usize,
    ) -> Result<(), TreeError> {
        let (node, first) = (tree.add(Kind::Leaf, depth)?, endings[0].first_leaf);
        if depth < self.choices() {
            tree.set_kind(node, Kind::Choice);
            for part in endings.chunks(endings.len() / self.size.width) {
                self.build(tree, part, leaves, depth + 1)?;
            }
        } else if self.has_chance {
            tree.set_kind(node, Kind::Chance);
            for leaf in first..first + self.size.width {
                let child = tree.add(Kind::Leaf, depth + 1)?;
                tree.set_payoffs(child, &[leaves.values[leaf].into()]);
                tree.set_probability(
                    child,
                    f64::from(leaves.shares[leaf]) / self.denominator() as f64,
                );
            }
        } else {
            tree.set_payoffs(node, &[leaves.values[first].into()]);
        }
        tree.close(node);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::ROOT;

    fn exercises(order: Option<MoveOrder>) -> impl Iterator<Item = (Exercise, Tree)> {
        let sizes = [(2, 2), (2, 3), (3, 2), (3, 3), (2, 6), (3, 4), (7, 2), (1, 3), (4, 1)];
        (0..360).map(move |seed| {
            let (width, depth) = sizes[seed % sizes.len()];
            let (has_chance, first) = (seed % 4 > 1 && depth > 1, Side::BOTH[seed % 2]);
            let (size, seed) = (Size { width, depth }, seed as u64);
            let exercise = Exercise { size, seed, has_chance, order, first };
            (exercise, exercise.tree().unwrap())
        })
    }

    fn visited(tree: &Tree) -> usize {
        Solution::new(tree, Algorithm::AlphaBeta).visits.leaves
    }

    #[test]
    fn leaves_differ_one_move_is_best_and_something_is_cut() {
        for (exercise, tree) in exercises(None) {
            let values: HashSet<_> = tree.leaves().map(|it| tree.payoff(it, 0) as i64).collect();
            assert_eq!(values.len(), exercise.size.width.pow(exercise.size.depth as u32));
            let solution = Solution::new(&tree, Algorithm::Minimax);
            let best = tree.children(ROOT).filter(|&to| solution.value(to) == solution.value(ROOT));
            assert_eq!(best.count(), 1, "{exercise:?}");
            assert_eq!(visited(&tree) < values.len(), exercise.allows_cuts(), "{exercise:?}");
        }
    }

    #[test]
    fn the_best_order_visits_the_minimal_tree_of_knuth_and_moore_and_the_worst_all() {
        for (exercise, tree) in exercises(Some(MoveOrder::Best)) {
            let (width, choices) = (exercise.size.width, exercise.choices() as u32);
            let endings = width.pow(choices.div_ceil(2)) + width.pow(choices / 2) - 1;
            let each = if exercise.has_chance { width } else { 1 };
            assert_eq!(visited(&tree), endings * each, "{exercise:?}");
        }
        for (exercise, tree) in exercises(Some(MoveOrder::Worst)) {
            assert_eq!(visited(&tree), tree.leaves().count(), "{exercise:?}");
        }
    }
}
