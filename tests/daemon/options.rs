//! Options, and the state that they must leave alone.

use std::process::Command;

use crate::client::{BINARY, Client, Replies, run};

fn nodes_of_each_search(replies: &Replies) -> Vec<i64> {
    let infos = replies.infos().into_iter().filter(|info| info.number("depth") == 7);
    infos.map(|info| info.number("nodes")).collect()
}

#[test]
fn every_declared_option_takes_its_own_default() {
    let handshake = run("uci");
    let set_to_default = |declaration: &&str| {
        let (name, details) = declaration.split_once(" type ").unwrap();
        let default = details.split(' ').skip_while(|&word| word != "default").nth(1);
        format!("setoption name {} value {}", name.to_lowercase(), default.unwrap_or(""))
    };
    let commands: Vec<_> = handshake.after("option name ").iter().map(set_to_default).collect();
    assert!(commands.len() >= 10);
    assert_eq!(run(&format!("{}; isready", commands.join("; "))).0, ["readyok"]);
}

#[test]
fn a_refused_or_unchanged_option_keeps_the_table() {
    let untouched = nodes_of_each_search(&run("go depth 7; go depth 7"));
    assert_ne!(untouched[0], untouched[1]);
    for (option, errors) in [
        ("Hash value abc", 1),
        ("Hash value 1048576", 1),
        ("Hash value 0", 1),
        ("EvalFile value no/such/file", 1),
        ("SyzygyPath", 0),
        ("Hash value 16", 0),
        ("Game value Chess", 0),
        ("Search value tuned", 0),
        ("EvalFile", 0),
    ] {
        let replies = run(&format!("go depth 7; setoption name {option}; go depth 7"));
        assert_eq!(
            (replies.errors().len(), nodes_of_each_search(&replies)),
            (errors, untouched.clone()),
            "{option}"
        );
    }
}

#[test]
fn a_new_game_searches_like_the_first() {
    for reset in ["ucinewgame", "setoption name Clear Hash"] {
        let nodes = nodes_of_each_search(&run(&format!("go depth 7; {reset}; go depth 7")));
        assert_eq!(nodes[0], nodes[1]);
    }
}

#[test]
fn options_keep_the_position() {
    let options = "setoption name Hash value 68; setoption name Game value chess; setoption name UCI_Chess960 value true";
    assert_eq!(
        run(&format!("position startpos moves e2e4; {options}; query p1turn")).0,
        ["response false"]
    );
}

#[test]
fn multipv_comes_in_whole_sets_even_when_stopped() {
    let replies = run("setoption name MultiPV value 3; go nodes 20000");
    for set in replies.infos().chunks(3) {
        assert_eq!(set.iter().map(|info| info.number("multipv")).collect::<Vec<_>>(), [1, 2, 3]);
        assert!(set.iter().all(|info| info.number("depth") == set[0].number("depth")));
    }
    let infos = replies.infos();
    assert_eq!(replies.best_moves(), infos[infos.len() - 3].pv()[..1]);
    assert_eq!(run("setoption name MultiPV value 500; go depth 1").infos().len(), 20);
}

#[test]
fn chances_are_shown_only_on_request_and_add_up() {
    assert!(!run("go depth 1").last_info().0.contains("wdl"));
    let replies = run(
        "setoption name UCI_ShowWDL value true; position fen 4k3/8/8/8/8/8/8/QR2K3 b; go depth 3",
    );
    let chances: Vec<u32> =
        replies.last_info().words_after("wdl")[..3].iter().map(|it| it.parse().unwrap()).collect();
    assert!(chances.iter().sum::<u32>() == 1000 && chances[2] > 900, "{chances:?}");
}

#[test]
fn the_command_line_chooses_game_and_dialect() {
    let mut client =
        Client::of(Command::new(BINARY).args(["--game", "TicTacToe", "--protocol", "ugi"]));
    let replies = client.send("uci; position startpos moves a1 b1; go depth 9").finish();
    assert!(replies.errors()[0].contains("--protocol"));
    assert_eq!(replies.last_info().score(), "mate 5");
    assert_eq!(replies.0.last().unwrap().split(' ').count(), 2);
}
