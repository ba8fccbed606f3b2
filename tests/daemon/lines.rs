//! Input as real clients and people send it.

use assert_cmd::Command;

use crate::client::{BINARY, Client, run};

#[test]
fn marks_encodings_and_line_ends_change_nothing() {
    let script = "\u{feff}position\tstartpos  moves e2e4 \r\n\r\n# a note: go\r\n  query p1turn";
    let utf16: Vec<u8> = script.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let with_lone_returns = script.replace('\n', "");
    for bytes in [script.as_bytes(), &utf16, &utf16[2..], with_lone_returns.as_bytes()] {
        assert_eq!(Client::new().send_bytes(bytes).finish().0, ["response false"]);
    }
}

#[test]
fn bytes_that_are_no_text_get_an_error() {
    let replies = Client::new().send_bytes(b"x\xff\x00\x1b\x0bbestmove\nisready\n").finish();
    assert_eq!((replies.errors().len(), replies.outline()), (1, vec!["readyok"]));
}

#[test]
fn an_unknown_word_before_a_command_is_skipped_aloud() {
    assert_eq!(
        run("xyz isready").0,
        ["info string warning: skipped 'xyz' before 'isready'", "readyok"]
    );
    assert!(run("debug on; register later; debug off").0.is_empty());
}

#[test]
fn a_mistyped_go_still_gets_one_move() {
    let mut client = Client::new();
    let replies = client.send("go depht 3").until("bestmove");
    assert!(replies.errors()[0].ends_with("did you mean 'depth'?"));
    assert!(client.finish().0.is_empty());
}

#[test]
fn an_endless_line_is_refused_and_no_other_position_is_searched() {
    let line = format!("position startpos moves{}", " ".repeat(33 << 20));
    let replies = Client::new().send(&line).send("go depth 1").finish();
    assert_eq!(
        (replies.errors()[0], replies.best_moves()),
        ("the line is longer than 32 MiB", vec!["(none)"])
    );
}

#[test]
fn stderr_is_silent_until_the_log_is_asked_for() {
    let mut command = Command::new(BINARY);
    command
        .env_remove("RUST_LOG")
        .write_stdin("uci\nnonsense\ngo depth 2\n")
        .assert()
        .success()
        .stderr("");
    let output = command.env("RUST_LOG", "debug").write_stdin("isready\n").output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(log.contains("> isready") && log.contains("< readyok"), "{log}");
}

#[test]
fn bad_usage_exits_with_2() {
    for arguments in [
        ["--game", "chss"],
        ["--protocol", "xboard"],
        ["bench", "--nonsense"],
        ["--option=Hash=1", "bench"],
    ] {
        Command::new(BINARY).args(arguments).assert().code(2).stdout("");
    }
}

#[test]
fn bench_ends_with_the_node_count_that_signs_each_search() {
    for (game, nodes) in [
        ("chess", "760643"),
        ("othello", "1260916"),
        ("checkers", "931629"),
        ("tictactoe", "6849"),
        ("tree", "69"),
    ] {
        let output = Command::new(BINARY).args(["bench", "--game", game]).output().unwrap().stdout;
        let text = String::from_utf8(output).unwrap();
        let words: Vec<_> = text.lines().last().unwrap().split(' ').collect();
        assert!(
            matches!(words[..], [count, "nodes", _, "nps"] if count == nodes),
            "{game}: {text}"
        );
    }
}
