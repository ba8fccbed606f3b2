//! `plyward tablebase`, and the engine with what it makes.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::{Value, json};

const MAKE: &str = "tablebase --game checkers --pieces 3 --out tables --json";

/// The exit status, stdout and stderr.
fn plyward(folder: &Path, arguments: &str, input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plyward"));
    let run = command.current_dir(folder).args(arguments.split(' ')).write_stdin(input).output();
    let (run, text) = (run.unwrap(), |bytes| String::from_utf8(bytes).unwrap());
    (run.status.code().unwrap(), text(run.stdout), text(run.stderr))
}

fn open_tables(folder: &Path) -> String {
    let commands = "setoption name TablebasePath value tables\nposition fen B:WK32:BK1,K5\nd";
    plyward(folder, "--game checkers", commands).1
}

#[test]
fn a_run_goes_on_from_what_is_there_and_mends_what_is_damaged() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, table) = (scratch.path(), |name| scratch.path().join("tables").join(name));
    let (status, first, _) = plyward(folder, MAKE, "");
    let splits: Vec<Value> = first.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let two_pieces = json!({
        "pieces": "1v1", "positions": 3488, "wins": 716, "losses": 402, "draws": 2370, "longest_dtz": 11,
    });
    assert_eq!((status, splits.len(), &splits[0]), (0, 3, &two_pieces));
    assert!(!open_tables(folder).contains("warning"));

    let whole = fs::read(table("KKvK.plytb")).unwrap();
    let written = |name| fs::metadata(table(name)).unwrap().modified().unwrap();
    let untouched = written("KvK.plytb");
    for damage in [whole[..whole.len() / 2].to_vec(), [&whole[..99], b"?", &whole[100..]].concat()]
    {
        fs::write(table("KKvK.plytb"), damage).unwrap();
        let replies = open_tables(folder);
        assert!(
            replies.contains("left out 'KKvK.plytb'") && replies.contains("damaged"),
            "{replies}"
        );
        assert!(replies.contains("\nTablebases: win, DTZ "), "{replies}");
        fs::remove_file(table("MvMM.plytb")).unwrap();
        fs::write(table(".plyward-draft-left"), "").unwrap();
        let (status, again, warnings) = plyward(folder, MAKE, "");
        assert_eq!((status, &again), (0, &first));
        assert!(warnings.contains("KKvK.plytb again"), "{warnings}");
        assert_eq!(fs::read(table("KKvK.plytb")).unwrap(), whole);
        assert!(table("MvMM.plytb").exists() && !table(".plyward-draft-left").exists());
    }
    assert_eq!(written("KvK.plytb"), untouched);

    fs::write(table("KKvK.plytb"), "somebody's notes").unwrap();
    let (status, _, error) = plyward(folder, MAKE, "");
    assert!(status == 1 && error.contains("KKvK.plytb: it is not a tablebase"), "{error}");
    assert_eq!(fs::read(table("KKvK.plytb")).unwrap(), b"somebody's notes");
}

#[test]
fn what_cannot_be_made_is_refused_before_anything_is_written() {
    let scratch = tempfile::tempdir().unwrap();
    for (arguments, expected, cause) in [
        ("--pieces 3", 1, "only with --game checkers"),
        ("--game checkers --pieces 1", 2, "from 2 to 6"),
        ("--game checkers --pieces 7", 2, "from 2 to 6"),
    ] {
        let (status, _, error) =
            plyward(scratch.path(), &format!("tablebase --out x {arguments}"), "");
        assert!(status == expected && error.contains(cause), "{error}");
    }
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
}

#[test]
fn a_table_of_every_released_version_is_read() {
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/tablebases");
    let commands = "setoption name TablebasePath value v1\nposition fen B:W29:B1,2,3,21\nd";
    let (_, replies, _) = plyward(Path::new(samples), "--game checkers", commands);
    assert!(replies.contains("\nTablebases: win, DTZ 1"), "{replies}");
    assert!(replies.contains("those of 5 pieces are not complete"), "{replies}");
}

#[test]
fn first_position_is_won_with_no_files() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("first.txt"), "W:WK19,K23:B12,K28").unwrap();
    let program = env!("CARGO_BIN_EXE_plyward");
    let arguments = "--game checkers --openings first.txt --games 2 --each nodes=2000 --out games";
    let mut command = Command::new(program);
    let command = command.current_dir(scratch.path()).args(["match", program, program]);
    command.args(arguments.split(' ')).assert().success();
    let games = fs::read_to_string(scratch.path().join("games/games.pdn")).unwrap();
    assert_eq!(games.matches("[Result \"0-1\"]").count(), 2, "{games}");
}
