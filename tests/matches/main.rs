//! `plyward match`, `genfens` and `spsa`, run as users run them, with real engine processes.
#![cfg(unix)]

mod dashed;
mod desk;
mod folder;
mod tournaments;
mod tuning;

use std::collections::HashSet;

use desk::*;
use serde_json::{Value, json};

#[test]
fn equal_engines_play_each_of_several_openings_with_both_colours() {
    let desk = Desk::new();
    let result = desk.result("new new --each depth=1 --games 7 --out out");
    assert_eq!((&result["games"], &result["pentanomial"]), (&json!(8), &json!([0, 0, 4, 0, 0])));
    assert_eq!(result["forfeits"], json!({"new": 0, "new-2": 0}));
    assert_eq!((&result["elo"], &result["llr"]), (&json!(0.0), &Value::Null));
    assert_eq!(desk.tags("out/games.pgn", "White"), ["new", "new-2"].repeat(4));
    let games = desk.games("out");
    assert!(games.chunks(2).all(|pair| pair[0] == pair[1]));
    assert_eq!(games.iter().collect::<HashSet<_>>().len(), 4);
    assert!(desk.read("out/progress.svg").contains("new against new-2"));

    desk.result("new new --each depth=1 --games 2 --seed 2 --out other");
    assert!(!games.contains(&desk.games("other")[0]));
}

#[test]
fn every_game_is_played_over_both_protocols_and_kept_in_its_own_format() {
    let desk = Desk::new();
    for (game, file) in [("tictactoe", "pgn"), ("othello", "ggf"), ("checkers", "pdn")] {
        let common = format!("new --engine cmd=old proto=ugi --game {game} --games 2");
        let result = desk.result(&format!("{common} --each tc=5/60+1 depth=2 --out {game}"));
        assert_eq!(result["forfeits"], json!({"new": 0, "old": 0}), "{game}");
        let again = format!("{common} --each depth=1 --openings {game}/games.{file} --plies 2");
        assert_eq!(desk.result(&again)["games"], 2);
    }
}

#[test]
fn the_first_engine_plays_each_of_the_others() {
    let engines = "--engine cmd=new name=a --engine cmd=old name=b --seed 1 old";
    let run =
        Desk::new().play(&format!("{engines} --game tictactoe --games 4 --concurrency 3 --json"));
    let summary = |line| {
        let result: Value = serde_json::from_str(line).unwrap();
        format!("{} {} {}", result["engine"], result["opponent"], result["games"])
    };
    let summaries: Vec<_> = run.stdout.lines().map(summary).collect();
    assert_eq!(summaries, [r#""a" "b" 4"#, r#""a" "old" 4"#]);
}

#[test]
fn chess960_openings_make_a_chess960_match() {
    let desk = Desk::new();
    desk.write("book", "fen rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w HAha - 0 1 moves b1h1 b8a8\n");
    let result = desk.result("new old --each depth=1 --games 2 --openings book --out out");
    assert_eq!(result["forfeits"], json!({"new": 0, "old": 0}));
    assert_eq!(desk.tags("out/games.pgn", "Variant"), ["Chess960"; 2]);
    assert!(desk.games("out")[0].starts_with("1. O-O O-O-O 2. "));
    let plain = "new --engine cmd=mock arg=hang arg=marker --openings book";
    desk.assert_refused(plain, 1, "cannot start mock: it has no option 'UCI_Chess960'");
}

#[test]
fn games_are_adjudicated_on_request() {
    let desk = Desk::new();
    desk.write(
        "book",
        "4k3/pppp4/8/8/8/8/PPPP4/RQ2K2R w - -\n4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - -",
    );
    let rules = "--resign movecount=2 score=500 --draw movenumber=3 movecount=1 score=300";
    let result =
        desk.result(&format!("new old --each depth=1 --games 4 --openings book {rules} --out out"));
    assert_eq!([&result["wins"], &result["losses"], &result["draws"]], [1, 1, 2]);
    assert_eq!(desk.tags("out/games.pgn", "Termination"), ["adjudication"; 4]);
}

#[test]
fn an_sprt_stops_by_itself_and_can_set_the_exit_status() {
    let desk = Desk::new();
    let (strong, weak) = ("--engine cmd=new depth=4", "--engine cmd=old depth=1");
    let test = "--game checkers --sprt elo0=0 elo1=150 --concurrency 2";
    let passed = desk.play(&format!("{strong} {weak} {test} --require-pass"));
    assert_eq!(passed.status, Some(0));
    assert!(passed.stdout.lines().last().unwrap().starts_with("SPRT passed: new is stronger"));

    let failed = desk.result(&format!("{weak} {strong} {test} --out out"));
    assert!(failed["sprt"] == "failed" && failed["llr"].as_f64().unwrap() < -2.94, "{failed}");
    assert!(desk.read("out/progress.svg").contains("LLR"));
    let again = desk.play(&format!("{weak} {strong} {test} --out out --require-pass --json"));
    assert_eq!((again.status, serde_json::from_str(&again.stdout).ok()), (Some(3), Some(failed)));
}

#[test]
fn a_faulty_engine_forfeits_one_game_and_is_restarted() {
    let check = |(fault, limit, termination, reason): (&str, &str, &str, &str)| {
        let desk = Desk::new();
        let mock = format!("--engine cmd=mock arg={fault} arg=marker {limit}");
        let result = desk.result(&format!("new {mock} --each depth=1 --games 2 --out out"));
        assert_eq!(result["forfeits"], json!({"new": 0, "mock": 1}), "{fault}");
        assert_eq!(desk.tags("out/games.pgn", "Termination"), [termination, "normal"]);
        assert_eq!(desk.tags("out/games.pgn", "Result")[0], "1-0");
        let games = desk.read("out/games.pgn");
        assert!(games.contains(&format!("{{Black forfeits: {reason}")), "{games}");
        assert!(!desk.read("marker").split_whitespace().any(is_running));
    };
    let cases = [
        ("crash", "", "abandoned", "crashed (exit status: 3, after printing 'out of cheese')"),
        ("orphan", "", "abandoned", "crashed (exit status: 0)"),
        ("hang", "timeout=3", "abandoned", "hung (no answer in 3s)"),
        ("hang", "tc=1+1 timemargin=1000", "time forfeit", "ran out of time (no move in 2000 ms)"),
        ("hang", "st=2", "time forfeit", "ran out of time (no move in 2100 ms)"),
        ("flood", "", "abandoned", "flooded its output"),
        ("endless-line", "", "abandoned", "flooded its output"),
        ("illegal", "", "rules infraction", "illegal move 'z9)\u{fffd}'"),
        ("no-move", "", "rules infraction", "illegal move ''"),
    ];
    std::thread::scope(|scope| {
        for case in cases {
            scope.spawn(move || check(case));
        }
    });
}

#[test]
fn no_engine_outlives_the_runner() {
    for name in ["INT", "TERM", "KILL"] {
        let desk = Desk::new();
        let runner = desk.start_match("new --engine cmd=mock arg=hang arg=marker --each depth=1");
        wait_until("the engine hangs", || desk.read("marker").ends_with('\n'));
        let processes = desk.read("marker");
        assert!(processes.split_whitespace().all(is_running));
        signal(&runner, name);
        assert_eq!(finish(runner).status, (name == "INT").then_some(130));
        wait_until("it has gone, and its child too", || {
            !processes.split_whitespace().any(is_running)
        });
    }
}

#[test]
fn an_engine_that_cannot_start_is_an_error_before_any_game() {
    let desk = Desk::new();
    desk.write("text", "no program");
    for (engine, message) in [
        ("cmd=./missing", "cannot start missing: there is no file ./missing"),
        ("cmd=./text", "Permission denied"),
        ("cmd=old arg=--nonsense", "it ended before saying 'uciok' (exit status: 2"),
        ("cmd=cat timeout=0.1", "it did not say 'uciok' within 100ms"),
        ("cmd=old option.Hsah=1", "it has no option 'Hsah'; did you mean 'Hash'?"),
        ("cmd=old option.Threads=0", "its option Threads takes 1 to"),
        ("cmd=old option.EvalFile=missing", "it refuses its options: 'error:"),
    ] {
        desk.assert_refused(&format!("new --engine {engine} --out out"), 1, message);
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn bad_usage_and_bad_openings_are_named() {
    let desk = Desk::new();
    desk.write("illegal", "e4 e5\n\ne4 e4\n");
    desk.write("mate", "1. f3 e5 2. g4 Qh4# 0-1");
    for (words, status, message) in [
        ("new", 2, "a match takes two engines or more"),
        ("new --engine name=x", 2, "every engine needs cmd=PATH"),
        ("--each depth=1 new old", 2, "the paths of engines go before this flag"),
        ("new old --each node=5", 2, "did you mean 'nodes'?"),
        ("new old --each tc=fast", 2, "tc must be [MOVES/]SECONDS[+INCREMENT]"),
        ("new old --each st=nan", 2, "st must be a number from 0.001"),
        ("new old --sprt elo0=5 elo1=0", 2, "--sprt: elo0=5 must be below elo1=0"),
        ("new old --require-pass", 2, "--sprt"),
        ("new old --openings missing", 1, "cannot read missing"),
        ("new old --openings illegal", 1, "from illegal: line 3: 'e4' is not a legal move"),
        ("new old --openings mate", 1, "cut whole games short with --plies N"),
    ] {
        desk.assert_refused(words, status, message);
    }
}

#[test]
fn genfens_answers_as_openbench_asks() {
    let desk = Desk::new();
    let fens = |command| -> Vec<String> {
        let stdout = finish(desk.start([command, "quit"])).stdout;
        stdout
            .lines()
            .map(|line| line.strip_prefix("info string genfens ").unwrap().into())
            .collect()
    };
    let first = fens("genfens 4 seed 18446744073709551615 book None ");
    assert_eq!(first.iter().collect::<HashSet<_>>().len(), 4);
    assert!(first.iter().all(|fen| fen.split(' ').count() == 6));
    assert_eq!(fens("genfens 2 seed 18446744073709551615"), first[..2]);
    assert_eq!(fens("genfens 2 seed 18446744073709551615 book None plies=8 -x"), first[..2]);
    assert!(!first.contains(&fens("genfens 1 seed 2 book None")[0]));
    desk.write("book.epd", "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - -\n");
    assert!(!fens("genfens 1 seed 2 book book.epd")[0].contains(['r', 'R']));
}

#[test]
fn spsa_lists_parameters_that_only_a_tuning_build_declares() {
    let desk = Desk::new();
    let declared = assert_cmd::Command::new(PLYWARD).write_stdin("uci\n").output().unwrap().stdout;
    let declared = String::from_utf8(declared).unwrap();
    let parameters = finish(desk.start(["spsa"])).stdout;
    assert!(!parameters.is_empty());
    for line in parameters.lines() {
        let [name, "int", value, min, max, step, _] = line.split(", ").collect::<Vec<_>>()[..]
        else {
            panic!("{line}");
        };
        assert!(step.parse::<f64>().unwrap() >= 0.5);
        let option = format!("option name {name} type spin default {value} min {min} max {max}\n");
        assert_eq!(declared.contains(&option), cfg!(feature = "tune"), "{line}");
    }
}

#[test]
fn othello_is_played_in_every_protocol_and_counted_in_discs() {
    let desk = Desk::new();
    // Black has to pass at once in the second opening.
    desk.write("openings", "f5d6c3\nd3c3b3b2f5a3a1c1\n");
    let play = |keys: &str| {
        let each = "--game othello --openings openings --games 4 --each depth=1";
        desk.result(&format!("new --engine cmd=old {keys} {each}"))
    };
    let by_uci = play("depth=2");
    assert_eq!(play("proto=ugi depth=2"), by_uci);
    let by_nboard = play("proto=nboard depth=2 --out out");
    assert_eq!(by_nboard["forfeits"], json!({"new": 0, "old": 0}));
    let record = desk.read("out/games.ggf");
    let lead = |game: &str| {
        let black =
            game.split("RE[").nth(1).unwrap().split(']').next().unwrap().parse::<f64>().unwrap();
        if game.contains("PB[new]") { black } else { -black }
    };
    assert_eq!(by_nboard["mean_margin"], record.lines().map(lead).sum::<f64>() / 4.0);
    assert_eq!(play("proto=nboard depth=2 --out out"), by_nboard);

    let gtp = "--game othello --engine cmd=new depth=1 --engine cmd=old proto=gtp";
    let by_gtp =
        desk.result(&format!("{gtp} tc=0.5 timemargin=60000 --openings openings --games 4"));
    assert_eq!((&by_gtp["games"], &by_gtp["forfeits"]), (&json!(4), &json!({"new": 0, "old": 0})));
    desk.assert_refused(&format!("{gtp} depth=3"), 1, "proto=gtp cannot send depth");
    desk.write("boards", &format!("XO{} X", "-".repeat(62)));
    desk.assert_refused(&format!("{gtp} --openings boards"), 1, "cannot set up a position");
    desk.assert_refused("new --engine cmd=old proto=nboard", 1, "needs --game othello");
}

#[test]
fn a_match_of_go_is_played_out_over_gtp_from_any_position() {
    let desk = Desk::new();
    desk.write("openings", "(;SZ[5]KM[2.5]AB[bb][dd];W[cc])");
    let engines = "--engine cmd=new nodes=50 --engine cmd=old proto=gtp tc=0.5 timemargin=60000";
    let result =
        desk.result(&format!("--game go {engines} --openings openings --games 2 --out out"));
    assert_eq!(result["forfeits"], json!({"new": 0, "old": 0}));
    let record = desk.read("out/games.sgf");
    assert_eq!(record.matches("SZ[5]KM[2.5]").count(), 2, "{record}");
    assert_eq!(record.matches("wins by area]").count(), 2, "{record}");
}
