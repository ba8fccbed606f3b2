use fastrand::Rng;

use super::*;
use crate::tree::model::MAX_DEPTH;
use crate::tree::{Kind, NodeId, ROOT};

const EFG: &str = r#"EFG 2 R "A \"small\" game" { "Ann" "Bob" } "A comment
of two lines"
p "" 2 1 "" { "in" "out" } 1 "fee" { 0.1, -1 }
c "" 1 "coin" { "heads" 1/3 "tails" 2/3 } 0
t "" 2 "" { 0.2 3 }
c "" 1 0
t "" 2
t "" 0
t "" 3 "" { .5, 1/2 }
"#;

/// All that was read, in one line: `name@probability=payoffs`, then the mover and the children.
fn outline(tree: &Tree, node: NodeId) -> String {
    let mut text = String::new();
    if tree.has_payoffs(node) {
        let shown = if tree.has_vectors() { tree.players() } else { 1 };
        let payoffs: Vec<_> = (0..shown).map(|p| number_text(tree.payoff(node, p))).collect();
        text += &payoffs.join("|");
    }
    let is_chance = tree.kind(node) == Kind::Chance;
    let child = |child| {
        let name = tree.name(child).map(|name| format!("{name}:")).unwrap_or_default();
        let odds = if is_chance { number_text(tree.probability(child)) + "@" } else { "".into() };
        name + &odds + &outline(tree, child)
    };
    if !tree.is_leaf(node) {
        let mover = if is_chance { '?' } else { char::from(b'A' + tree.player(node) as u8) };
        text +=
            &format!("{mover}({})", tree.children(node).map(child).collect::<Vec<_>>().join(" "));
    }
    text
}

fn read_outline(text: &str) -> String {
    match read(text, None, &mut Vec::new()) {
        Ok(tree) => outline(&tree, ROOT),
        Err(error) => error.0,
    }
}

#[test]
fn every_spelling_gives_the_same_tree() {
    for text in [
        "[[3,-12],0.5]",
        "((3, -12,), .5,)",
        "TREE = [ # left\r\n  [+3, -1.2e1], // right\r 1/2 /* last */ ];",
        "tree: list[int | list] = [[3，−12]‚\u{a0}0.50]",
        "```python\nconst t = [[3., – 12], 1 / 2]\n```",
        r#"{"children": [{"value": null, "children": [3, {"value": -12}]}, {"value": 0.5}]}"#,
        "{‘Children’: ({“children”： [{'state': 3, 'children': []}, -12]}, {value: .5, children: None})}",
    ] {
        assert_eq!(read_outline(text), "A(B(3 -12) 0.5)", "{text}");
    }
}

#[test]
fn a_number_at_the_end_of_the_text_keeps_its_last_digits() {
    assert_eq!(["0.08", "1.25e1", "1/25"].map(read_outline), ["0.08", "12.5", "0.04"]);
}

#[test]
fn players_take_turns_round_chance_nodes() {
    let leaf = "{'state': [1, 2, 3]}";
    let text = format!("[{{children: [[[[{leaf}]]], {leaf}], probabilities: [1/4, .75]}}]");
    assert_eq!(read_outline(&text), "A(?(0.25@B(C(A(1|2|3))) 0.75@1|2|3))");
    assert_eq!(outline(&read("[[1]]", Some(Side::Second), &mut vec![]).unwrap(), ROOT), "B(A(1))");
}

#[test]
fn names_keep_their_text() {
    let text = r#"[{name: "a\"\u00e9\ud83d\ude00\alpha", value: 1}, {name: ‘Bob’s’, value: 2},
        {name: 7, value: 3}, {state: 'S', value: 4}, {name: '# [x]', state: 'S', value: 5}]"#;
    assert_eq!(read_outline(text), r#"A(a"é😀\alpha:1 Bob’s:2 7:3 S:4 # [x]:5)"#);
}

#[test]
fn gambit_outcomes_add_up_along_the_path() {
    let tree = read(EFG, None, &mut Vec::new()).unwrap();
    assert_eq!(tree.title, r#"A "small" game"#);
    assert_eq!(
        outline(&tree, ROOT),
        "B(in:?(heads:1/3@0.3|2 tails:2/3@?(heads:1/3@0.3|2 tails:2/3@0.1|-1)) out:0.6|-0.5)"
    );
}

#[test]
fn what_is_ignored_or_repaired_gets_one_warning() {
    let text =
        "{id: {a: [1]}, probabilities: [.33, .33, .33], children: [1, 2, {id: 2, value: 3}]}";
    let mut warnings = Vec::new();
    let tree = read(text, None, &mut warnings).unwrap();
    assert_eq!(outline(&tree, ROOT), "?(1/3@1 1/3@2 1/3@3)");
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    assert!(warnings[0].starts_with("line 1, column 2: the key 'id' is ignored"));
    assert!(warnings[1].ends_with("add up to 0.99 and were scaled to 1"));
}

#[test]
fn the_first_tree_of_a_script_is_read_with_a_warning_for_the_rest() {
    let script = "\"\"\"It's minimax.\"\"\"\nimport math\nLIMIT = 9\nseen = []\n\ntree = [\n  [3, 12],\n  2,\n]\n\n\
                  def minimax(node):\n    return {'a': 1}\nother = [5]\n";
    let mut warnings = Vec::new();
    let tree = read(script, None, &mut warnings).unwrap();
    assert_eq!(outline(&tree, ROOT), read_outline("[[3, 12], 2]"));
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    assert!(warnings[0].starts_with("line 6, column 8: this is taken for the tree"));
    assert!(warnings[1].starts_with("line 11, column 1: the code after the tree is ignored"));
}

#[test]
fn other_lists_in_a_script_give_way_to_the_tree() {
    for script in [
        "alpha, beta = (-9, 9)\nt = [3, 5]",
        "best = [0, 1]\ngame_tree = [3, 5]",
        "t = [3, 5]\ndef f():\n  subtree = [1]",
    ] {
        let tree = read(script, None, &mut Vec::new()).unwrap();
        assert_eq!(outline(&tree, ROOT), read_outline("[3, 5]"), "{script}");
    }
}

#[test]
fn keys_may_name_the_moves() {
    assert_eq!(
        read_outline("{game: {same: 1}}"),
        read_outline("{name: 'game', children: [{name: 'same', value: 1}]}")
    );
    for fields in ["{'id': 1, 'kids': [{'id': 2, 'score': 3}]}", "{'max': {'min': [3, 12]}}"] {
        assert!(read(fields, None, &mut Vec::new()).is_err(), "{fields}");
    }
    let spelt_out =
        "[{name: 'B', children: [3, 12]}, {name: 'C', children: [{name: 'c1', value: 2}]}]";
    let moves = "{'B': [3, 12], 'C': {c1: 2},}";
    assert_eq!(read_outline(moves), read_outline(spelt_out));
    let named_root = format!("{{name: 'A', children: {spelt_out}}}");
    assert_eq!(read_outline(&format!("{{'A': {moves}}}")), read_outline(&named_root));
}

#[test]
fn infinity_has_many_spellings() {
    let text = "[inf, -∞, float('inf'), float(\"-inf\"), -float('Inf'), +Infinity, -math.inf, {value: np.inf}]";
    let tree = read(text, None, &mut Vec::new()).unwrap();
    let signs: Vec<_> = tree.leaves().map(|leaf| tree.payoff(leaf, 0)).collect();
    assert_eq!(signs, [1., -1., 1., -1., -1., 1., -1., 1.].map(|sign| sign * f64::INFINITY));
}

#[test]
fn an_error_gives_the_place_and_the_cause() {
    for (text, error) in [
        ("", "line 1, column 1: expected a number, '[' or '{', but found the end of the text"),
        ("[−1,\r\n 2\r 3]", "line 3, column 2: expected ',' or ']', but found '3'"),
        ("[−1, é]", "line 1, column 6: expected a number, '[' or '{', but found 'é'"),
        (
            "[[1, 2],\n [3",
            "line 2, column 4: expected ']' to close the bracket at line 2, column 2",
        ),
        (
            "[1, 2)",
            "column 6: expected ']' to close the bracket at line 1, column 1, but found ')'",
        ),
        ("[1], [2]", "column 6: expected nothing after the end of the tree"),
        ("[3, 12]、[2, 4]", "put [ and ] round them all"),
        ("[1]\nprint(2)", "line 2, column 1: expected nothing after the end of the tree"),
        ("t = [1] and more", "column 9: expected nothing after the end of the tree"),
        ("{probabilities: [.5, .5], children: [inf, [-inf]]}", "both ∞ and -∞"),
        ("[1,,2]", "column 4: expected a number"),
        ("[1, []]", "column 5: this node has neither children nor a value"),
        ("[1,000]", "column 4: '000' starts with 0"),
        ("[1/0]", "column 2: this fraction divides by zero"),
        ("[1e999]", "column 2: a number cannot be larger than 1e300"),
        ("[-info]", "column 2: expected a number, but found 'info'"),
        ("{state: [1, inf]}", "column 13: expected a finite number, but found 'inf'"),
        ("[--1]", "column 2: this is not a complete number"),
        ("[9007199254740993]", "too many digits to be held exactly"),
        ("[1 /* 2]", "column 4: this comment is never closed"),
        ("{'value: 1}", "column 2: this quote is never closed"),
        ("{'childen': [1]}", "column 2: unknown key 'childen'; did you mean 'children'?"),
        ("{value: 1, value: 2}", "column 12: this node has the key 'value' twice"),
        ("[1, {state: [1, 2]}]", "payoffs for 2 players, but line 1, column 2 has a single value"),
        ("{probabilities: [1], children: [1, 2]}", "has 2 moves, but probabilities for 1"),
        ("{probabilities: [.5, .4], children: [1, 2]}", "add up to 0.9, not 1"),
        ("{probabilities: [2, -1], children: [1, 2]}", "cannot be negative"),
        ("NFG 1 R", "imperfect information"),
    ] {
        assert!(read_outline(text).contains(error), "{text}: {}", read_outline(text));
    }
}

#[test]
fn a_broken_gambit_file_is_refused_by_place_and_cause() {
    let again = r#"p "" 2 1 0"#;
    for (old, new, error) in [
        (r#"c "" 1 0"#, again, "line 6, column 1: imperfect information: player 'Bob' cannot tell"),
        (r#"p "" 2"#, r#"p "" 3"#, "line 3, column 6: there is no player 3"),
        ("{ 0.2 3 }", "{ 0.2 }", "line 5, column 6: outcome 2 has 1 payoff for 2 players"),
        ("{ 0.2 3 }", "", "outcome 2 has not been given any payoffs"),
        (r#"t "" 3"#, r#"t "" 2"#, "outcome 2 had other payoffs before"),
        ("t \"\" 0\n", "", "expected child 2 of the node at line 3, column 1"),
        ("t \"\" 0\n", "t \"\" 0 t \"\" 0", "expected nothing after the last node"),
    ] {
        let found = read_outline(&EFG.replace(old, new));
        assert!(found.contains(error), "{new}: {found}");
    }
}

#[test]
fn reading_the_deepest_tree_needs_no_stack() {
    let nested = |depth| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(read(&nested(MAX_DEPTH), None, &mut Vec::new()).unwrap().size(), MAX_DEPTH + 1);
    assert!(read_outline(&nested(MAX_DEPTH + 1)).ends_with("limit of 20,000 levels"));
}

#[test]
fn damaged_text_is_a_whole_tree_or_an_error_with_a_place() {
    let literal = "T = {'name': “a\\u00e9”, 'probabilities': [.5, 1/2], 'x': (1, {}), 'children': \
                   [{'state': [−1, 2e0]}, [{'value': (3, 4)}]]} # end";
    let (mut random, mut trees) = (Rng::with_seed(6), 0);
    for text in [literal, EFG].repeat(5000) {
        let mut text: Vec<_> = text.chars().collect();
        for _ in 0..random.usize(1..4) {
            let (at, other) = (random.usize(..text.len()), text[random.usize(..text.len())]);
            text.splice(at..at + random.usize(..2), random.bool().then_some(other));
        }
        match read(&text.iter().collect::<String>(), None, &mut Vec::new()) {
            Ok(tree) => {
                assert!(
                    tree.leaves().all(|leaf| tree.has_payoffs(leaf)),
                    "{}",
                    outline(&tree, ROOT)
                );
                trees += 1;
            }
            Err(error) => assert!(error.0.starts_with("line "), "{error}"),
        }
    }
    assert!((1000..9000).contains(&trees), "{trees}");
}
