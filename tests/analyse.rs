//! `plyward analyse`, as a user runs it.

use assert_cmd::Command;
use serde_json::{Value, json};

struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

fn analyse(flags: &str, input: impl Into<Vec<u8>>) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plyward"));
    let output =
        command.args(["analyse", "-"]).args(flags.split(' ')).write_stdin(input).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    Run { status: output.status.code(), stdout, stderr }
}

impl Run {
    /// One key of each object.
    fn column(&self, key: &str) -> Value {
        let objects = self.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        objects.map(|object| object[key].clone()).collect()
    }
}

const BACK_RANK: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";

#[test]
fn answers_are_checked_and_a_bad_line_costs_only_itself() {
    let suite = format!(
        "{BACK_RANK} bm Ra8#; id \"first\";\n\nnot a position\n{BACK_RANK} am a1a8;\n\
         {BACK_RANK} bm Qh5;\n{BACK_RANK} 3 40 bm #1;\n{BACK_RANK} 0 1\n"
    );
    let run = analyse("--depth 3 --json", suite.as_str());
    assert_eq!(run.status, Some(1));
    assert_eq!(run.column("line"), json!([1, 4, 6, 7]));
    assert_eq!(run.column("correct"), json!([true, false, true, null]));
    assert_eq!(
        (&run.column("score")[0], &run.column("pv")[0]),
        (&json!({"mate": 1}), &json!(["a1a8"]))
    );
    for part in ["line 3: neither", "line 5: in 'bm Qh5'", "4 analysed, 2 of 3 right, 2 unreadable"]
    {
        assert!(run.stderr.contains(part), "{}", run.stderr);
    }
    let windows = format!("\u{feff}{}", suite.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(analyse("--depth 3 --json", utf16).column("line"), run.column("line"));
    let text = analyse("--depth 3", suite).stdout;
    assert!(
        text.starts_with("first     Ra8#        +M1") && text.contains("WRONG, expected not Ra8#"),
        "{text}"
    );
}

#[test]
fn each_game_of_a_file_gives_its_last_position() {
    let games = "[Event \"a\"]\n1. f3 e5 2. g4 *\n\n[Event \"b\"]\n1. e4 } e5 *\n\n[Event \"c\"]\n1. f3 e5 2. g4 Qh4# 0-1\n";
    let run = analyse("--nodes 500 --json", games);
    assert_eq!((run.column("move"), run.status), (json!(["d8h4", null]), Some(1)));
    assert_eq!(run.column("score"), json!([{"mate": 1}, {"mate": 0}]));
    let records = "(;GM[Othello]B[f5;)\n(;GM[Othello]B[f5]W[d6];)\n";
    let positions = analyse("--game othello --depth 1 --json", records).column("position");
    assert_eq!(positions, analyse("--game othello --depth 1 --json", "f5d6").column("position"));
}

#[test]
fn only_a_solved_position_is_called_exact() {
    let ending = "-XXXXXXOXXXXXXXXXXXXXXXOXXXXXXXOXXXXXXXOXXXXXXXOXXXXXXXOXXXXXXX- X";
    let suite = format!("{ending}; H8:+48;\n{ending}; H8:+46;\n");
    let solved = analyse("--game othello --exact --threads 2 --json", suite.as_str());
    assert_eq!(
        (solved.column("correct"), solved.column("exact")),
        (json!([true, false]), json!([true, true]))
    );
    assert_eq!(
        analyse("--game othello --depth 1 --json", suite).column("exact"),
        json!([false, false])
    );
    let small = analyse("--game tictactoe --exact --json", "b2 b1");
    assert_eq!(
        (small.column("score"), small.column("exact")),
        (json!([{"mate": 3}]), json!([true]))
    );
    assert!(analyse("--exact", BACK_RANK).stderr.contains("would never end in chess"));
    assert!(analyse("--depth 1", "\n").stderr.contains("holds no position"));
}

#[test]
fn several_files_and_several_lines_are_analysed_in_one_quiet_run() {
    let folder = tempfile::tempdir().unwrap();
    let second = folder.path().join("second.epd");
    std::fs::write(&second, BACK_RANK.replace("R3K3", "1R2K3")).unwrap();
    let run = analyse(&format!("{} --depth 3 --multipv 2 --json", second.display()), BACK_RANK);
    assert_eq!((run.status, run.column("move")), (Some(0), json!(["a1a8", "b1b8"])));
    assert_eq!(run.column("lines")[1].as_array().unwrap().len(), 2);
    assert!(!run.stderr.contains("left"), "{}", run.stderr);
}
