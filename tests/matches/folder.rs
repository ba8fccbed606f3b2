//! A match that is stopped, damaged and continued.

use std::fs;

use serde_json::json;

use crate::desk::{DATA, Desk, finish, signal, wait_until};

#[test]
fn an_interrupted_match_ends_as_an_uninterrupted_one_does() {
    let desk = Desk::new();
    let words = "--engine cmd=new depth=1 --engine cmd=old depth=2";
    let played = || desk.tags("out/games.pgn", "Result").len();
    for name in ["INT", "TERM", "KILL"] {
        let (before, runner) =
            (played(), desk.start_match(&format!("{words} --games 9999 --out out")));
        wait_until("a game ends", || played() > before);
        signal(&runner, name);
        finish(runner);
    }
    let (so_far, words) = (played(), format!("{words} --games {}", played() + 4));
    let resumed = desk.play(&format!("{words} --out out"));
    assert!(
        resumed.stderr.contains(&format!("continuing after {so_far} games")),
        "{}",
        resumed.stderr
    );
    assert_eq!(resumed.stdout, desk.play(&format!("{words} --out whole")).stdout);
    assert_eq!(desk.games("out"), desk.games("whole"));
}

#[test]
fn a_write_that_was_cut_short_costs_only_its_game() {
    let desk = Desk::new();
    let words = "new old --game tictactoe --each depth=9 --games 4 --out out";
    let whole = (desk.result(words), desk.games("out"));
    let (journal, games) = (desk.read("out/journal.jsonl"), desk.read("out/games.pgn"));
    let last_game = games.rfind("[Event ").unwrap();
    for (journal_cut, games_length) in
        [(9, last_game), (0, last_game), (0, games.len() - 9), (journal.len() - 9, 0)]
    {
        desk.write("out/journal.jsonl", &journal[..journal.len() - journal_cut]);
        desk.write("out/games.pgn", &games[..games_length]);
        assert_eq!((desk.result(words), desk.games("out")), whole);
    }
}

#[test]
fn a_journal_and_a_book_may_have_been_through_an_editor() {
    let desk = Desk::new();
    let words = "new old --game tictactoe --each depth=9 --openings book --out out --games";
    desk.write("book", "a1\nb1\nb2\n");
    desk.result(&format!("{words} 2"));
    for games in [4, 6] {
        for file in ["book", "out/journal.jsonl"] {
            let text = desk.read(file).replace('\u{feff}', "").replace('\n', "\r\n\r\n");
            desk.write(file, &format!("\u{feff}{}", text.trim_end()));
        }
        let resumed = desk.play(&format!("{words} {games}")).stderr;
        assert!(resumed.contains(&format!("continuing after {} games", games - 2)), "{resumed}");
    }
}

#[test]
fn a_folder_refuses_all_but_its_own_match() {
    let desk = Desk::new();
    let words = "new old --game tictactoe --games 2 --out out --each depth=9";
    desk.result(words);
    let files = || ["out/journal.jsonl", "out/games.pgn"].map(|file| desk.read(file));
    let [journal, games] = files();
    for (change, message) in [
        ("--seed 2", r#"seed was "1", now "2""#),
        ("nodes=5", r#"engine 1 limits was "depth=9", now "nodes=5 depth=9""#),
        ("option.Hash=1", "engine 2 option.hash was not set"),
        ("--sprt", "sprt was not set"),
        ("--tournament roundrobin", "tournament was not set"),
    ] {
        desk.assert_refused(&format!("{words} {change}"), 1, message);
    }
    let rebuilt = words.replace("old", "--engine cmd=mock name=old");
    desk.assert_refused(&rebuilt, 1, "engine 2 program checksum was");
    assert_eq!(files(), [journal.as_str(), &games]);

    for (journal, games, message) in [
        (journal.clone(), games.replace("Site", "Town"), "has been changed after byte 0"),
        (journal.clone(), games.clone() + "[Event", "has been changed after byte"),
        (journal.replace("\"round\":1", "\"round\":9"), games.clone(), "line 3 is damaged"),
        (journal.replace("\"version\":2", "\"version\":3"), games.clone(), "it has version 3"),
        (journal.clone(), games[..9].into(), "lacks the games from line 3 on"),
        (journal.replace('\n', "\n\n"), games[..9].into(), "lacks the games from line 5 on"),
        (journal.clone() + &" ".repeat(64 << 20), games.clone(), "a line is longer than 64 MiB"),
        (String::new(), games.clone(), "games.pgn is not from this match"),
    ] {
        desk.write("out/journal.jsonl", &journal);
        desk.write("out/games.pgn", &games);
        desk.assert_refused(words, 1, message);
        assert_eq!(files(), [journal, games]);
    }
}

#[test]
fn a_folder_takes_one_runner_at_a_time() {
    let desk = Desk::new();
    let words = "new --engine cmd=mock arg=hang arg=marker --each depth=1 --out out";
    let runner = desk.start_match(words);
    wait_until("the first has begun", || desk.path("marker").exists());
    desk.assert_refused(words, 1, "another match is running in it");
    signal(&runner, "INT");
    finish(runner);
}

/// The sample stops inside a round, whose opening the seed would not make. Its journal holds the
/// checksum of `engine.sh`.
#[test]
fn a_folder_of_version_1_continues_with_its_own_opening() {
    let desk = Desk::new();
    fs::create_dir(desk.path("out")).unwrap();
    for file in ["journal.jsonl", "games.pgn"] {
        fs::copy(format!("{DATA}/{file}"), desk.path("out").join(file)).unwrap();
    }
    assert_eq!(desk.result("--out out")["games"], 1);
    let result = desk.result("mock mock --game tictactoe --each depth=9 --games 2 --out out");
    assert_eq!(result["pentanomial"], json!([0, 0, 1, 0, 0]));
    assert_eq!(desk.games("out"), ["1. a1 a2 2. b1 b2 3. c1 1-0"; 2]);
}

#[test]
fn a_folder_alone_continues_its_match_and_shows_it_when_the_engines_are_gone() {
    let desk = Desk::new();
    let whole = desk.result("new old --game tictactoe --each depth=2 --games 6");
    desk.result("new old --game tictactoe --each depth=2 --games 4 --out out");
    assert_eq!(desk.result("--out out --games 6"), whole);
    fs::remove_file(desk.path("old")).unwrap();
    assert_eq!(desk.result("--out out"), whole);
    desk.assert_refused("--out out --games 8", 1, "cannot start old");
    desk.assert_refused("--out nowhere", 1, "or a folder that holds one");
}

#[test]
fn journals_of_version_2_and_of_tuning_are_read() {
    let desk = Desk::new();
    for (folder, sample) in [("out", "round-robin.jsonl"), ("tuned", "tuning.jsonl")] {
        fs::create_dir(desk.path(folder)).unwrap();
        fs::copy(format!("{DATA}/{sample}"), desk.path(folder).join("journal.jsonl")).unwrap();
    }
    assert_eq!(desk.play("--out out --json").stdout.matches("\"games\":2,").count(), 3);
    let words =
        "tune mock --game tictactoe --each depth=1 --parameter UCI_Elo --games 4 --out tuned";
    let run = finish(desk.start(words.split(' ')));
    assert!(
        run.status == Some(0) && run.stderr.contains("continuing after 4 games"),
        "{}",
        run.stderr
    );
}
