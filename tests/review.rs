//! `plyward review` and `plyward book`, as a user runs them.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use plyward::{Board, Document, Engine, Limits};
use serde_json::{Value, json};

const SCHOLARS_MATE: &str = "[White \"Ann Lee\"]\n[Black \"Bo\"]\n\n\
    1. e4 {[%clk 0:03:00]} e5 (1... c5) 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n";

/// The exit status, stdout and stderr.
fn run(folder: &Path, arguments: &str, input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plyward"));
    let output =
        command.current_dir(folder).args(arguments.split(' ')).write_stdin(input).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

fn review(flags: &str, input: &str) -> String {
    let (status, stdout, stderr) =
        run(Path::new("."), &format!("review - --nodes 2000 {flags}"), input);
    assert_eq!(status, 0, "{stderr}");
    stdout
}

fn reviewed_moves(input: &str) -> Vec<Value> {
    let game: Value = serde_json::from_str(&review("--json", input)).unwrap();
    game["moves"].as_array().unwrap().clone()
}

fn random_game(game: &str, seed: u64) -> Board {
    let (mut board, mut random) = (Board::new(game).unwrap(), fastrand::Rng::with_seed(seed));
    while board.outcome().is_none() {
        let mv = random.choice(board.legal_moves()).unwrap();
        board.play(&mv).unwrap();
    }
    board
}

#[test]
fn a_blunder_is_named_with_its_reason_in_every_format() {
    let blunder = &reviewed_moves(SCHOLARS_MATE)[5];
    for (key, value) in [
        ("ply", json!(6)),
        ("move", json!("g8f6")),
        ("score", json!({"mate": 1})),
        ("judgement", json!("blunder")),
        ("reason", json!("allows mate in 1")),
        ("reason_line", json!(["g8f6", "h5f7"])),
    ] {
        assert_eq!(blunder[key], value);
    }
    let text = review("--format text", SCHOLARS_MATE);
    for part in ["Ann Lee - Bo, 1-0", "Open Game", "3... Nf6??", "allows mate in 1: 4. Qxf7#"] {
        assert!(text.contains(part), "{part} in {text}");
    }
    let record = review("--format record", SCHOLARS_MATE).replace('\n', " ");
    for part in [
        "{[%clk 0:03:00]}",
        "(1... c5)",
        "Nf6 $4 {[%eval #1,",
        "Blunder: Nf6 allows mate in 1 (4. Qxf7#).",
    ] {
        assert!(record.contains(part), "{part} in {record}");
    }
}

#[test]
fn a_review_does_not_depend_on_the_threads() {
    let game = Document::new(&random_game("checkers", 1)).to_string();
    assert_eq!(review("--json --threads 1", &game), review("--json --threads 3", &game));
}

#[test]
fn games_are_chosen_and_totalled_and_a_bad_one_costs_only_itself() {
    let games = [
        SCHOLARS_MATE,
        "[White \"Bo\"]\n1. e5 *\n",
        "[White \"Cy\"]\n[Black \"Bo\"]\n1. d4 d5 *\n",
    ]
    .concat();
    let choose =
        |flags: &str| run(Path::new("."), &format!("review - --nodes 200 {flags}"), &games);
    let (status, text, errors) = choose("--player bo");
    assert!(status == 1 && errors.contains("line 7: 'e5' is not a legal move"), "{errors}");
    let totals = text.split("All games of chess").nth(1).unwrap();
    assert!(totals.lines().nth(2).unwrap().split_whitespace().take(2).eq(["Bo", "2"]), "{text}");
    let (status, text, _) = choose("--games 1,3- --player lee,ann");
    assert_eq!((status, text.matches("Game ").count()), (0, 1), "{text}");
    assert!(choose("--games 4").2.contains("has no game 4; its last is 3"));
    assert!(choose("--games 1 --player Di").2.contains("no game has a player called 'Di'"));
    assert_eq!(choose("--games 3-1").0, 2);
}

#[test]
fn the_ending_of_othello_is_exact_and_each_claim_is_true_of_its_line() {
    let (start, end) = (Board::new("othello").unwrap(), random_game("othello", 3));
    let (mut board, mut engine, mut claims) = (start.clone(), Engine::new(&start).unwrap(), [0; 2]);
    let moves = reviewed_moves(&Document::new(&end).to_string());
    for (ply, reviewed) in moves.iter().enumerate() {
        let line = Vec::from_iter(
            reviewed["reason_line"].as_array().into_iter().flatten().filter_map(Value::as_str),
        );
        let (reason, mover) =
            (reviewed["reason"].as_str().unwrap_or_default(), board.side_to_move());
        if let Some(corner) = reason.strip_prefix("gives up the corner ") {
            assert!(
                line.len() % 2 == 0
                    && line.ends_with(&[corner])
                    && ["a1", "a8", "h1", "h8"].contains(&corner)
            );
            claims[0] += 1;
        } else if let Some((_, result)) = reason.split_once(" into ") {
            let mut shown = board.clone();
            shown.play(&line.join(" ")).unwrap();
            let outcome = shown.outcome().unwrap();
            let kind = if outcome.winner == Some(mover) { "win" } else { "loss" };
            let margin =
                outcome.winner.map(|_| format!("a {kind} by {}", outcome.margin.unwrap() / 100));
            assert_eq!(result, margin.as_deref().unwrap_or("a draw"));
            claims[1] += 1;
        }
        let mut solve = |board: &Board| {
            engine.search(board, Limits::new()).finish().unwrap().lines[0]
                .score
                .hundredths()
                .unwrap()
        };
        let before = (moves.len() - 14..moves.len() - 1).contains(&ply).then(|| solve(&board));
        board.play(reviewed["move"].as_str().unwrap()).unwrap();
        if let Some(before) = before {
            assert_eq!(
                (&reviewed["exact"], &reviewed["loss"]),
                (&json!(true), &json!(f64::from(before + solve(&board)) / 100.0))
            );
        }
    }
    assert!(claims.iter().all(|&count| count > 0), "{claims:?}");
}

#[test]
fn each_game_s_annotated_record_reads_back_with_all_that_it_held() {
    for (game, record, kept) in [
        (
            "othello",
            "[Result \"21-43\"]\n[Black \"A\"]\n1. f5 {first} d6 2. c3 *",
            "RE[-22.00]TY[8]CO[Result: 21-43]",
        ),
        (
            "checkers",
            "[GameType \"21\"]\n1. 11-15 {first} 21-17 2. 15-18 22x15 *",
            "[GameType \"21\"]",
        ),
        ("go", "(;GM[1]SZ[5]KM[0];B[aa]C[first]TR[aa];W[cc];B[];AB[ee];B[bb];W[];B[])", "TR[aa]"),
        ("tictactoe", "[Variant \"tictactoe\"]\n1. b2 {first} b1 2. a1 *", "b1 $4"),
    ] {
        let (text, start) = (review("--format record", record), Board::new(game).unwrap());
        let [old, new] =
            [record, &text].map(|it| Document::read(it, &start).next().unwrap().unwrap());
        let moves = |it: &Document| {
            let moves = it.main_line().into_iter().filter_map(|node| it.move_to(node));
            // SGF has no need to write who is skipped.
            Vec::from_iter(moves.filter(|&mv| mv != "0000").map(String::from))
        };
        assert_eq!(moves(&old), moves(&new));
        assert!(old.tags().all(|(name, value)| new.tag(name) == Some(value)), "{text}");
        assert!(text.contains("first") && text.contains(kept), "{text}");
    }
}

#[test]
fn a_book_grows_from_games_and_searches_and_is_played_from() {
    let folder = tempfile::tempdir().unwrap();
    let book =
        |flags: &str| run(folder.path(), &format!("book --out b.book --depth 9 {flags}"), "");
    let best_move = |position: &str| {
        let dialogue = format!(
            "setoption name OwnBook value true\nposition startpos moves {position}\ngo depth 9\n"
        );
        let (_, replies, _) =
            run(folder.path(), "--game tictactoe --option BookFile=b.book", &dialogue);
        (replies.contains(" nodes 0 "), replies.rsplit("bestmove ").next().unwrap()[..2].to_owned())
    };
    fs::write(folder.path().join("games.txt"), "a1 b1\nc3 c2 b2\n").unwrap();
    assert!(
        book("--game tictactoe games.txt --minutes 0")
            .1
            .contains("4 positions, of which 0 were searched")
    );
    assert!(matches!(best_move("c1"), (true, reply) if reply == "b1" || reply == "c2"));

    let (_, summary, notes) = book("--game tictactoe games.txt --positions 10");
    assert!(
        summary.contains("of which 10 were searched; 0.00 by")
            && notes.contains("has these games already"),
        "{summary}{notes}"
    );
    assert_eq!(best_move("c1"), (true, "b2".into()));
    // With no limit it ends once every sound line is in the book, which has told it the game.
    assert_eq!(book("--threads 2").0, 0);
    assert_eq!(best_move("b2 a1 c3 c1 b1 b3 a2"), (true, "c2".into()));

    let before = fs::read(folder.path().join("b.book")).unwrap();
    assert!(book("--game chess --minutes 0").2.contains("it is for the game 'tictactoe'"));
    assert_eq!(fs::read(folder.path().join("b.book")).unwrap(), before);
}
