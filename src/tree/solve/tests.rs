use fastrand::Rng;

use super::*;
use crate::game::Side;
use crate::tree::read;

const ALGORITHMS: [Algorithm; 4] =
    [Algorithm::Minimax, Algorithm::Negamax, Algorithm::AlphaBeta, Algorithm::Backward];

fn tree(text: &str) -> Tree {
    read(text, None, &mut Vec::new()).unwrap()
}

/// A ragged tree with many ties, as text, and its value worked out along the way.
fn random_tree(random: &mut Rng, depth: u32, is_max: bool) -> (String, f64) {
    if depth == 0 || random.u32(..8) == 0 {
        let value = random.i32(-4..=4);
        return (value.to_string(), value.into());
    }
    if random.u32(..8) == 0 {
        let [(a, first), (b, second)] = [(); 2].map(|()| random_tree(random, depth - 1, is_max));
        let text = format!("{{probabilities: [1/4, 3/4], children: [{a}, {b}]}}");
        return (text, first / 4.0 + second * 0.75);
    }
    let children = (0..random.u32(1..=4)).map(|_| random_tree(random, depth - 1, !is_max));
    let (texts, values): (Vec<_>, Vec<_>) = children.unzip();
    let value = values.into_iter().reduce(if is_max { f64::max } else { f64::min });
    (format!("[{}]", texts.join(",")), value.unwrap())
}

fn random_trees() -> impl Iterator<Item = (String, Tree, f64)> {
    let mut random = Rng::with_seed(1);
    (0..400).map(move |round| {
        let (text, value) = random_tree(&mut random, 6, round % 2 == 0);
        let tree = read(&text, Some(Side::BOTH[round % 2]), &mut Vec::new()).unwrap();
        (text, tree, value)
    })
}

fn line(solution: &Solution) -> Vec<NodeId> {
    solution.best_line().map(|(node, _)| node).collect()
}

#[test]
fn all_algorithms_agree_on_the_value_and_the_line() {
    for (text, tree, value) in random_trees() {
        let minimax = Solution::new(&tree, Algorithm::Minimax);
        for algorithm in ALGORITHMS {
            let solution = Solution::new(&tree, algorithm);
            assert_eq!(solution.value(ROOT), value, "{algorithm:?} on {text}");
            assert_eq!(line(&solution), line(&minimax), "{algorithm:?} on {text}");
        }
    }
}

#[test]
fn every_claim_of_alpha_beta_is_true() {
    let mut loose_bounds = 0;
    for (text, tree, _) in random_trees() {
        let [truth, claims] =
            [Algorithm::Minimax, Algorithm::AlphaBeta].map(|a| Solution::new(&tree, a));
        assert_eq!(claims.known(ROOT), Known::Exact, "{text}");
        for node in 0..tree.size() {
            let (value, claim) = (truth.value(node), claims.value(node));
            let holds = match claims.known(node) {
                Known::Pruned => continue,
                Known::Nothing => false,
                Known::Exact => value == claim,
                Known::AtLeast => value >= claim,
                Known::AtMost => value <= claim,
            };
            assert!(holds, "node {node} of {text}");
            loose_bounds += usize::from(value != claim);
        }
    }
    assert!(loose_bounds > 500, "{loose_bounds}");
}

#[test]
fn a_perfectly_ordered_tree_costs_the_least_that_is_possible() {
    /// Each later move is worse for its player, by more than all that follows can make up.
    fn ordered(branches: i64, depth: u32, sign: i64, value: i64) -> String {
        if depth == 0 {
            return value.to_string();
        }
        let child =
            |rank| ordered(branches, depth - 1, -sign, value - sign * rank * branches.pow(depth));
        format!("[{}]", (0..branches).map(child).collect::<Vec<_>>().join(","))
    }
    for (branches, depth) in [(2_usize, 1), (2, 10), (3, 5), (3, 6), (5, 4), (7, 3)] {
        let tree = tree(&ordered(branches as i64, depth, 1, 0));
        let least = branches.pow(depth.div_ceil(2)) + branches.pow(depth / 2) - 1;
        assert_eq!(Solution::new(&tree, Algorithm::AlphaBeta).visits.leaves, least);
    }
}

#[test]
fn the_strategy_answers_every_move_with_a_best_one() {
    for (text, tree, _) in random_trees() {
        let truth = Solution::new(&tree, Algorithm::Minimax);
        let plans = Solution::new(&tree, Algorithm::AlphaBeta).strategy();
        for plan in &plans {
            let followed = plans.iter().filter(|next| next.from.is_some_and(|f| f.0 == plan.node));
            let followed: Vec<_> = followed.map(|next| next.node).collect();
            if tree.kind(plan.node) == Kind::Choice && tree.player(plan.node) == tree.player(ROOT) {
                assert!(plan.play.is_some() && followed.len() == 1, "{text}");
                assert_eq!(truth.value(followed[0]), truth.value(plan.node), "{text}");
            } else {
                assert_eq!(followed, tree.children(plan.node).collect::<Vec<_>>(), "{text}");
            }
        }
    }
}

#[test]
fn a_trap_is_set_only_where_it_costs_nothing() {
    // The last move wins most often, but loses to the best reply.
    let tree = tree("[[0, 0], [0, 1], [1, 1, 1, -1]]");
    let mut solution = Solution::new(&tree, Algorithm::Minimax);
    let best = |solution: &Solution| solution.best_move(ROOT).unwrap().1.to_string();
    assert_eq!(best(&solution), "1");
    solution.set_traps();
    assert_eq!((best(&solution), solution.win_chance(ROOT)), ("2".into(), Some(0.5)));
}

#[test]
fn rounding_does_not_break_a_tie() {
    let tree = tree("[0.15, {probabilities: [.5, .5], children: [0.1, 0.2]}]");
    for algorithm in ALGORITHMS {
        assert_eq!(line(&Solution::new(&tree, algorithm)), [1], "{algorithm:?}");
    }
}

#[test]
fn a_player_may_move_twice_in_a_row() {
    let tree = tree(
        r#"EFG 2 R "" {"A" "B"} p "" 1 1 "" {"a" "b"} 0 t "" 1 "" {2 -2}
           p "" 1 2 "" {"c" "d"} 0 t "" 2 "" {1 -1} t "" 3 "" {3 -3}"#,
    );
    for algorithm in ALGORITHMS {
        assert_eq!(Solution::new(&tree, algorithm).value(ROOT), 3.0, "{algorithm:?}");
    }
}

#[test]
fn a_depth_limit_uses_inner_values_and_keeps_the_probabilities() {
    let text = "[{value: 1, children: [[9, 9]]},
        {value: 0, probabilities: [1/4, 3/4], children: [{value: 8, children: [0]}, 4]}]";
    let value_at = |depth| {
        tree(text).cut_at(depth).map(|tree| Solution::new(&tree, Algorithm::Minimax).value(ROOT))
    };
    assert_eq!((value_at(1), value_at(3)), (Ok(1.0), Ok(9.0)));
    assert!(value_at(2).unwrap_err().0.contains("the node after '1 1', which has no value"));
    let tree = tree(&text.replace("[[9, 9]]", "[{value: 2, children: [9, 9]}]")).cut_at(2).unwrap();
    assert_eq!(Solution::new(&tree, Algorithm::Minimax).value(ROOT), 5.0);
}

/// Each way to order the moves of a ragged tree with ties, infinities and chance.
fn all_orders(random: &mut Rng, depth: u32) -> Vec<String> {
    if depth == 0 || random.u32(..6) == 0 {
        return vec![["0", "1", "2", "3", "4", "inf"][random.usize(..6)].into()];
    }
    let [left, right] = [(); 2].map(|()| all_orders(random, depth - 1));
    let chance = if random.u32(..8) == 0 { "probabilities: [.5, .5]," } else { "" };
    let pairs = left.iter().flat_map(|a| right.iter().flat_map(move |b| [[a, b], [b, a]]));
    pairs.map(|[a, b]| format!("{{{chance} children: [{a}, {b}]}}")).collect()
}

#[test]
fn the_best_case_is_the_least_over_all_orders_of_the_moves() {
    let mut random = Rng::with_seed(3);
    for _ in 0..150 {
        let orders = all_orders(&mut random, 3);
        let visits = |text: &String| Solution::new(&tree(text), Algorithm::AlphaBeta).visits.leaves;
        let first = tree(&orders[0]);
        let claimed = Solution::new(&first, Algorithm::AlphaBeta).leaves_at_best();
        assert_eq!(claimed, orders.iter().map(visits).min(), "{}", orders[0]);
    }
}

#[test]
fn the_stack_is_as_deep_as_the_deepest_node_visited() {
    let tree = tree("[5, [1, [[9]]], [[6]]]");
    let depth = |algorithm| Solution::new(&tree, algorithm).deepest_stack();
    assert_eq!([Algorithm::Minimax, Algorithm::AlphaBeta].map(depth), [5, 4]);
}

#[test]
fn an_infinite_value_is_exact_and_what_cannot_happen_does_not_count() {
    let won = tree("[1, inf, 2]");
    let solution = Solution::new(&won, Algorithm::AlphaBeta);
    assert_eq!((solution.value(ROOT), solution.known(ROOT)), (f64::INFINITY, Known::Exact));
    for (probabilities, value) in [("[0, 1]", 2.0), ("[.5, .5]", f64::NEG_INFINITY)] {
        let tree = tree(&format!("{{probabilities: {probabilities}, children: [-inf, 2]}}"));
        for algorithm in ALGORITHMS {
            assert_eq!(Solution::new(&tree, algorithm).value(ROOT), value);
        }
    }
}
