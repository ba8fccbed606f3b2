//! `plyward tune`

use std::process::Child;

use crate::desk::{DATA, Desk, finish, signal, wait_until};

fn start(desk: &Desk, words: &str) -> Child {
    desk.start(format!("tune new --concurrency 1 {words}").split(' '))
}

#[test]
fn a_level_is_tuned_upwards_and_a_kill_loses_no_pair() {
    let desk = Desk::new();
    desk.write("list", "UCI_Elo, int, 900, 600, 1500, 250, 0.05\n");
    let words = "--game checkers --each depth=9 option.UCI_LimitStrength=true --parameters list --games 40 --out out";
    let (runner, pairs) =
        (start(&desk, words), || desk.read("out/journal.jsonl").matches("\"lead\"").count());
    wait_until("a pair ends", || pairs() > 0);
    signal(&runner, "KILL");
    finish(runner);
    let (before, run) = (pairs(), finish(start(&desk, words)));
    assert!(
        run.stderr.contains(&format!("continuing after {} games", 2 * before)),
        "{}",
        run.stderr
    );
    let tuned: u32 = run.stdout.split(", ").nth(2).unwrap().parse().unwrap();
    assert!(tuned > 1000 && pairs() == 20, "{}", run.stdout);
    assert_eq!(finish(start(&desk, words)).stdout, run.stdout);
    assert!(desk.read("out/progress.svg").contains("UCI_Elo"));
    assert!(
        finish(start(&desk, &words.replace("40", "60"))).stderr.contains("games was 40, now 60")
    );
}

#[test]
fn an_option_that_cannot_be_tuned_is_refused_before_any_game() {
    let desk = Desk::new();
    desk.write("list", "Threads, int, 1, 0, 4, 1, 0.002");
    for (words, cause) in [
        ("--parameter Hsah", "did you mean 'Hash'?"),
        ("--parameter Ponder", "declares no range"),
        ("--parameter Hash --parameter hash", "given twice"),
        ("--parameters list", "takes 1 to 256, not '0'"),
    ] {
        let run = finish(start(&desk, words));
        assert!(run.status == Some(1) && run.stderr.contains(cause), "{words}: {}", run.stderr);
    }
}

#[test]
fn the_options_are_those_that_the_engine_declares_for_the_game() {
    let desk = Desk::new();
    desk.write("list", "Depth, int, 5, 1, 20, 1, 0.002");
    let engine = format!("{DATA}/two-games.sh");
    let run = finish(desk.start(["tune", &engine, "--game", "tictactoe", "--parameters", "list"]));
    assert!(run.stderr.contains("takes 1 to 9, not '20'"), "{}", run.stderr);
}
