//! `plyward tree`, as its users meet it.

use assert_cmd::Command;
use serde_json::{Value, json};

const TEXTBOOK: &str = "[[3,12,8],[2,4,6],[14,5,2]]";
const VECTORS: &str = "TREE = {'state': [3, 12], 'children': [
    {'state': [8, 5], 'children': [{'state': [25, 4], 'children': []}, {'state': [8, 2]}]},
    {'state': [5, 4], 'children': [{'state': [4, 15]}, {'state': [3, 9]}]},
]}";
const FORMATS: [&str; 5] = ["text", "json", "svg", "dot", "html"];
const FOR_PEOPLE: [&str; 5] = ["text", "svg", "dot", "html", "tikz"];

struct Run {
    status: Option<i32>,
    out: String,
    errors: String,
}

fn run(input: &str, flags: &str, stdin: &[u8]) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plyward"));
    let command = command.arg("tree").arg(input).args(flags.split_whitespace());
    let output = command.write_stdin(stdin).output().unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code(), out, errors }
}

/// The output of a run that succeeds without a warning. The input goes through stdin.
fn shown(input: &str, flags: &str) -> String {
    let run = run("-", flags, input.as_bytes());
    assert_eq!((run.status, run.errors.as_str()), (Some(0), ""), "{flags}");
    run.out
}

fn solved(input: &str, flags: &str) -> Value {
    serde_json::from_str(&shown(input, &format!("--format json {flags}"))).unwrap()
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[key].clone()).collect()
}

#[test]
fn the_textbook_tree_by_each_zero_sum_algorithm() {
    for (flags, leaves) in [("--algorithm minimax", 9), ("--algorithm negamax", 9), ("", 7)] {
        let found = solved(TEXTBOOK, flags);
        assert_eq!((&found["value"], &found["best"]), (&json!(3), &json!("1")));
        assert_eq!(found["leaves_visited"], leaves);
        assert_eq!(column(&found["children"], "value"), json!([3, 2, 2]));
        let bound = if leaves == 7 { json!("upper") } else { Value::Null };
        assert_eq!(column(&found["children"], "bound"), json!([null, bound, null]));
    }
}

#[test]
fn with_min_at_the_root_json_gives_mins_values() {
    let found = solved(TEXTBOOK, "--root min");
    assert_eq!((&found["value"], &found["best"]), (&json!(-6), &json!("2")));
    assert_eq!(found["children"][2], json!({"move": "3", "value": -14, "bound": "upper"}));
    assert!(shown(TEXTBOOK, "--root min").contains("6 for MAX, so -6 for MIN"));
}

#[test]
fn payoff_vectors_are_solved_backwards() {
    let found = solved(VECTORS, "--strategy");
    assert_eq!(found["value"], json!([25, 4]));
    assert_eq!(column(&found["children"], "value"), json!([[25, 4], [4, 15]]));
    assert_eq!(column(&found["strategy"], "play"), json!(["1", "1", null, null, "1", null, null]));
    assert_eq!(solved(VECTORS, "--depth 1")["value"], json!([8, 5]));
    let zero_sum = run(VECTORS, "--algorithm minimax --json", b"");
    assert!(zero_sum.out.contains(r#""value":8,"#), "{}", zero_sum.out);
    assert!(zero_sum.errors.starts_with("warning: the sum of the payoffs differs"));
}

#[test]
fn tic_tac_toe_is_a_draw_in_which_a_corner_sets_most_traps() {
    let found = solved("startpos", "--game tictactoe --algorithm minimax");
    assert_eq!((&found["value"], &found["leaves_visited"]), (&json!(0), &json!(255_168)));
    let found = solved("startpos", "--game tictactoe --opponent random");
    let (corner, edge, centre) = (191.0 / 192.0, 379.0 / 384.0, 95.0 / 96.0);
    let chances = json!([corner, edge, corner, edge, centre, edge, corner, edge, corner]);
    let expected: Value = serde_json::from_str(&chances.to_string()).unwrap();
    assert_eq!(column(&found["children"], "win_probability"), expected);
    assert_eq!((&found["value"], &found["best"]), (&json!(0), &json!("a1")));
}

#[test]
fn othello_by_the_count_of_discs() {
    let found =
        solved("startpos", "--game othello --depth 5 --evaluation count --algorithm minimax");
    assert_eq!((&found["value"], &found["leaves_visited"]), (&json!(3), &json!(1396)));
    let last_move = format!("-OX{} X", "X".repeat(61));
    assert_eq!(solved(&last_move, "--game othello --evaluation count")["value"], 64);
    assert_eq!(solved(&last_move, "--game othello")["value"], 6400);
}

#[test]
fn a_position_may_have_moves_start_with_a_dash_and_hold_a_mate() {
    let text = run("--------- X moves b2 b1", "--game tictactoe", b"").out;
    assert!(text.contains("Value      1 for MAX (X)"), "{text}");
    let fools_mate = "startpos moves f2f3 e7e5 g2g4";
    let found = solved(fools_mate, "--game chess --depth 3 --evaluation count");
    assert_eq!((&found["best"], &found["mate"]), (&json!("d8h4"), &json!(1)));
    assert!(run(fools_mate, "--depth 1", b"").out.contains("+M1 for MAX (Black)"));
    assert_eq!(run("-5", "--algorithm backward", b"").out.lines().nth(2), Some("(-5, 5)"));
}

#[test]
fn a_file_reads_the_same_in_utf_16() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tree [1].txt");
    let text = format!("\u{feff}{}", VECTORS.replace('\n', "\r\n"));
    std::fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .unwrap();
    assert_eq!(run(path.to_str().unwrap(), "", b"").out, shown(VECTORS, ""));
}

#[test]
fn the_trace_gives_the_reason_for_a_deep_cut() {
    let found = solved("[5, [[[4, 9], 7], 8]]", "--trace");
    let cuts: Vec<_> =
        found["trace"].as_array().unwrap().iter().filter(|s| s["action"] == "cut").collect();
    let text = "Cut, as α=5 ≥ β=4: node 2.1.1 is worth at most 4, and MAX already has at least 5 at \
                the root, so MAX gains nothing by coming here. The search skips 1 move.";
    assert_eq!(cuts, [&json!({"id": 4, "action": "cut", "alpha": 5, "beta": 4, "text": text})]);
}

#[test]
fn a_large_tree_folds_round_its_best_line_and_counts_what_it_hides() {
    let wide = format!("[{}[9, 8]]", "[0, 1],".repeat(999));
    for (input, flags) in [(wide.as_str(), ""), ("startpos", "--game othello --depth 4")] {
        for most in [1, 2, 7, 50] {
            let found = solved(input, &format!("{flags} --max-nodes {most}"));
            let tree = found["tree"].as_array().unwrap();
            let hidden: u64 = tree.iter().filter_map(|node| node["hidden"].as_u64()).sum();
            assert!(tree.len() <= most);
            assert_eq!(hidden + tree.len() as u64, found["nodes"]);
            assert!(most == 1 || tree.iter().any(|node| node["move"] == found["best"]));
        }
    }
    for format in FOR_PEOPLE {
        assert!(
            shown(&wide, &format!("--format {format} --max-nodes 1"))
                .contains("3,000 of 3,001 nodes")
        );
    }
}

#[test]
fn the_manual_shows_what_the_program_writes() {
    let manual = include_str!("../docs/trees.md").replace("\r\n", "\n");
    assert!(manual.contains(&shown(TEXTBOOK, "")));
    let command = manual.lines().find(|line| line.ends_with("> docs/trees.svg")).unwrap();
    let picture = shown(command.split('\'').nth(1).unwrap(), "--format svg");
    assert!(picture.lines().eq(include_str!("../docs/trees.svg").lines()), "run: {command}");
}

#[test]
fn every_format_marks_a_bound() {
    for (format, bound) in [
        ("text", "2: MIN ≤2"),
        ("svg", r#"y="5">≤2</text>"#),
        ("dot", r"MIN\n≤2"),
        ("html", r#""value":"≤2""#),
        ("tikz", r"{$\le$2}"),
    ] {
        assert!(shown(TEXTBOOK, &format!("--format {format}")).contains(bound), "{format}");
    }
}

#[test]
fn labels_stay_text() {
    let tree = r#"[{"name": "</script><b>&\"\\N\u001b\n@@style@@", "value": 1}]"#;
    assert_eq!(solved(tree, "")["best"], "</script><b>&\"\\N\u{1b}\n@@style@@");
    for (format, label) in [
        ("text", r#"</script><b>&"\N\u{1b}\n@@style@@"#),
        ("svg", r"&lt;/script&gt;&lt;b&gt;&amp;&quot;\N\u{1b}\n@@style@@"),
        ("dot", r#"</script><b>&amp;\"\\N\\u{1b}\\n@@style@@"#),
        ("html", r"\u003c/script>\u003cb>"),
        ("tikz", r"\texttt{\char60}/script\texttt{\char62}"),
    ] {
        let out = shown(tree, &format!("--format {format}"));
        assert!(out.contains(label) && !out.contains('\u{1b}'), "{out}");
        assert!(!out.contains("<b>") || ["text", "dot"].contains(&format));
    }
}

#[test]
fn tikz_has_room_for_a_label_that_it_spells_in_numbers() {
    let width = |name: &str| -> f64 {
        let tree = json!([{"name": name, "value": 1}, {"name": name, "value": 2}]).to_string();
        let tex = shown(&tree, "--format tikz");
        let (_, size) = tex.rsplit_once(r"\path (0,0) rectangle (").unwrap();
        size.split(',').next().unwrap().parse().unwrap()
    };
    assert!(width("да") >= width("U+0434 U+0430"));
}

#[test]
fn the_deepest_tree_is_solved_and_shown_in_every_way() {
    let deepest = format!("{}7{}", "[".repeat(20_000), "]".repeat(20_000));
    for algorithm in ["minimax", "negamax", "alphabeta"] {
        assert_eq!(solved(&deepest, &format!("--algorithm {algorithm} --strategy"))["value"], 7);
    }
    assert_eq!(solved(&deepest, "--algorithm backward --depth 20000")["value"], json!([7, -7]));
    assert_eq!(solved(&deepest, "--game tree")["value"], 7);
    for format in FORMATS {
        let out = shown(&deepest, &format!("--format {format} --max-nodes 20001"));
        assert!(out.len() > 100_000 && !out.contains("--max-nodes"), "{format}");
    }
}

#[test]
fn a_refusal_says_why_and_prints_nothing_else() {
    let endless = "[".repeat(1_000_000);
    for (input, flags, status, cause) in [
        ("-", "", 1, "line 1, column 20002: the tree has more than the limit of 20,000 levels"),
        ("[1,\n2 3]", "", 1, "line 2, column 3: expected ',' or ']'"),
        (TEXTBOOK, "--depth 1", 1, "stops at the node after '1', which has no value of its own"),
        ("game (1).efg", "", 1, "'game (1).efg' is neither a file nor a tree"),
        ("startpos", "--game othello", 1, "limit of 10,000,000 nodes; give a --depth"),
        ("startpos moves b2 b2", "--game tictactoe", 1, "move 2: 'b2' is not a legal move"),
        ("startpos", "--game tictactoe --root min", 2, "--root does not go with --game"),
        (VECTORS, "--algorithm backward --opponent random", 2, "keeps a minimax value"),
        (TEXTBOOK, "--format svg --strategy", 2, "need --format text or json"),
        (TEXTBOOK, "--worksheet --json", 2, "every format but json"),
        (TEXTBOOK, "--seed 2", 2, "cannot be used with"),
        ("--random=3", "", 2, "such as 3x2"),
        ("--random=10x7", "", 2, "limit of 10,000,000 nodes"),
        ("--random=3x1", "--chance", 2, "the depth must be at least 2"),
        ("--random=3x2", "--game chess", 2, "does not go with --game"),
        ("--random=40x2", "--format tikz --max-nodes 2000", 1, "too large for TeX"),
    ] {
        let run = run(input, flags, if input == "-" { endless.as_bytes() } else { b"" });
        assert_eq!((run.status, run.out.as_str()), (Some(status), ""), "{input} {flags}");
        assert!(run.errors.contains(cause), "{}", run.errors);
    }
}

#[test]
fn a_worksheet_is_the_same_whatever_the_answers_are() {
    // The same leaves in another order, which changes every value, the best line and the cuts.
    let trees = [TEXTBOOK, "[[3,2,8],[12,4,6],[14,5,2]]"];
    for format in FOR_PEOPLE {
        for flags in ["", "--algorithm negamax", "--max-nodes 7", "--opponent random"] {
            let flags = format!("--format {format} {flags}");
            // What differs in the leaves is numbers, and the places that their widths give to others.
            let skeleton = |text: String| text.replace(|c| "0123456789.-".contains(c), "");
            let sheets =
                trees.map(|it| skeleton(run(it, &format!("{flags} --worksheet"), b"").out));
            assert!(sheets[0] == sheets[1] && sheets[0].contains("Best move"), "{flags}");
            assert_ne!(skeleton(shown(trees[0], &flags)), skeleton(shown(trees[1], &flags)));
        }
    }
    let sheet = shown("[[3,12],2]", "--worksheet --trace --strategy");
    assert!(sheet.contains("MAX ______\n├── 1: MIN ______\n│   ├── 1: 3\n"), "{sheet}");
    assert_eq!(sheet.matches('3').count(), 1, "{sheet}");
}

#[test]
fn a_seed_gives_the_same_exercise_in_every_release() {
    let leaves = |flags: &str| {
        let found = run("--random=3x2", &format!("--json --algorithm minimax {flags}"), b"").out;
        let found: Value = serde_json::from_str(&found).unwrap();
        let leaves = found["tree"].as_array().unwrap().iter().filter(|it| it["kind"] == "leaf");
        Value::from_iter(leaves.map(|leaf| leaf["value"].clone()))
    };
    assert_eq!(leaves("--seed 7"), json!([15, 10, 2, 4, 11, 17, 1, 9, 14]));
    assert_eq!(leaves(""), leaves("--seed 1"));
}

#[test]
fn the_summary_measures_the_search_and_negamax_shows_each_negation() {
    let found = solved(TEXTBOOK, "--algorithm expectiminimax");
    let measures = ["leaves_at_best", "branching_factor", "deepest_stack"].map(|key| &found[key]);
    assert_eq!(measures, [5, 3, 3]);
    let trace = shown("[[3, 12], 2]", "--algorithm negamax --trace");
    for negation in
        ["MIN gets -(3) = -3 from", "MAX gets -(-3) = 3 from", "2 to MAX, so -(2) = -2 to MIN"]
    {
        assert!(trace.contains(negation), "{trace}");
    }
    let lost = solved("[[inf, -inf], -∞]", "");
    assert_eq!((&lost["value"], &lost["infinite"]), (&Value::Null, &json!("negative")));
}

#[test]
fn a_position_shows_all_its_moves_as_players_write_them_and_its_boards() {
    let text = shown("startpos", "--game tictactoe --opponent random --max-nodes 10 --depth 1");
    assert_eq!(text.matches("[estimate]").count(), 9, "{text}");
    assert!(text.contains("the depth hides") && !text.contains("never wins"), "{text}");
    assert!(shown("startpos", "--game tictactoe --max-nodes 6").contains("3 of 9 moves"));
    assert!(shown("startpos", "--game chess --depth 1").contains(" Nf3: "));
    assert!(solved("startpos", "--game chess --depth 1").to_string().contains("g1f3"));
    for (game, moves) in [("chess", 20), ("othello", 4), ("checkers", 7), ("go", 82)] {
        let picture = shown("startpos", &format!("--game {game} --depth 1 --format svg"));
        assert_eq!(picture.matches(r#"<g class="board""#).count(), 1 + moves, "{game}");
    }
}

#[test]
fn a_tree_that_is_deeper_than_the_search_is_not_solved() {
    let nested = |depth| format!("{}5{}\n", "[".repeat(depth), "]".repeat(depth));
    let mut command = Command::new(env!("CARGO_BIN_EXE_plyward"));
    command.args(["analyse", "-", "--game", "tree", "--exact"]);
    let output = command.write_stdin(nested(199) + &nested(201)).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(out.contains("+5  exact") && errors.contains("line 2: not solved"), "{out}{errors}");
    assert_eq!(output.status.code(), Some(1));
}

/// The daemon's replies, once it has read all of `commands` and finished its searches.
fn daemon(game: &str, commands: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plyward"));
    let output = command.args(["--game", game]).write_stdin(commands).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

/// The last score in hundredths before each `bestmove`, and that move.
fn answers(replies: &str) -> Vec<(Option<i64>, &str)> {
    let (mut answers, mut score) = (Vec::new(), None);
    let words: Vec<_> = replies.split_whitespace().collect();
    for pair in words.windows(2) {
        match pair[0] {
            "cp" => score = pair[1].parse().ok(),
            "bestmove" => answers.push((score.take(), pair[1])),
            _ => {}
        }
    }
    answers
}

#[test]
fn an_unfolded_position_has_the_value_of_the_full_width_search() {
    for (game, position, depth) in [
        ("othello", "startpos", 5),
        ("othello", "startpos moves f5", 4),
        ("checkers", "startpos moves 11-15", 4),
        ("chess", "startpos moves g1f3 g8f6 f3g1 f6g8 g1f3 g8f6", 3),
    ] {
        let commands = format!(
            "setoption name Search value fullwidth\nposition {position}\ngo depth {depth}\n"
        );
        let value = solved(position, &format!("--game {game} --depth {depth}"))["value"].as_i64();
        assert_eq!(answers(&daemon(game, &commands))[0].0, Some(value.unwrap()), "{game}");
    }
}

#[test]
fn a_tree_plays_through_the_daemon() {
    let commands = format!(
        "position fen {TEXTBOOK}\ngo depth 2\n\
         position fen {TEXTBOOK} moves 3\ngo depth 9\n\
         position fen [[5, 6], -1000000, 1] min\ngo depth 1\n\
         position fen [[5, 6], 1]\ngo depth 1\n\
         position fen [1, 2.5]\ngo depth 1\n"
    );
    let replies = daemon("tree", &commands);
    let expected =
        [(Some(3), "1"), (Some(-2), "3"), (Some(1_000_000), "2"), (Some(1), "2"), (None, "(none)")];
    assert_eq!(answers(&replies), expected, "{replies}");
    assert!(replies.contains("the node after '2' is not a whole number"), "{replies}");
}

#[test]
fn the_daemon_sets_the_traps_that_the_tree_shows() {
    let ending = "fen --XXXX-XX-OOX-XXXOOOXXXXXOXXOXOXXOOOXOOXXOXOOOOOXOOOXXX-XOOXXXX- O".into();
    let mut cases =
        vec![("tree", "fen [[0, 0], [0, 1], [1, 1, 1, -1]]".to_owned()), ("othello", ending)];
    for moves in ["a1", "b1", "b2", "b2 a1", "b2 b1 a1", "b1 a1", "a1 b2 c3"] {
        cases.push(("tictactoe", format!("startpos moves {moves}")));
    }
    for (game, position) in cases {
        let commands =
            format!("setoption name Opponent value random\nposition {position}\ngo depth 1\n");
        let replies = daemon(game, &commands);
        let found = solved(&position, &format!("--game {game} --opponent random"));
        let mut children = found["children"].as_array().unwrap().iter();
        let played = children.find(|child| child["move"] == answers(&replies)[0].1).unwrap();
        assert_eq!(played["value"], found["value"], "{position}");
        assert_eq!(played["win_probability"], found["win_probability"], "{position}");
    }
}

#[test]
fn the_opponent_option_changes_only_what_can_be_solved() {
    let ask = |game, opponent, go: &str| {
        let replies = daemon(game, &format!("setoption name Opponent value {opponent}\n{go}\n"));
        answers(&replies)[0].1.to_owned()
    };
    let trap = "position fen [[0, 0], [0, 1], [0, 1, 1]]\ngo depth 2";
    assert_eq!([ask("tree", "perfect", trap), ask("tree", "random", trap)], ["1", "3"]);
    assert_eq!(ask("tree", "random", &format!("{trap} searchmoves 1 2")), "2");
    assert_eq!(ask("tictactoe", "random", "go movetime 1 searchmoves b1 b2 c3"), "c3");
    for game in ["chess", "othello", "checkers"] {
        assert_eq!(ask(game, "random", "go depth 3"), ask(game, "perfect", "go depth 3"));
    }
}
