//! Othello over UCI, GTP and NBoard.

use std::process::Command;

use crate::client::{BINARY, Client, Replies, gtp, run};

/// After these moves Black has none.
const BEFORE_A_PASS: [&str; 8] = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"];
/// The shortest game, which Black wins by a wipe-out.
const WIPE_OUT: [&str; 9] = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"];
/// Black takes h8 and five discs; then White takes a1 and six, and loses 56 to 8.
const ENDING: &str = "-XXXXXXOXXXXXXXXXXXXXXXOXXXXXXXOXXXXXXXOXXXXXXXOXXXXXXXOXXXXXXX-";

fn plays(moves: &[&str]) -> String {
    let colours = ["b", "w"].into_iter().cycle();
    colours.zip(moves).map(|(colour, mv)| format!("play {colour} {mv}; ")).collect()
}

fn nboard(lines: &[&str]) -> Replies {
    Client::new().send_bytes(format!("nboard 2\n{}\n", lines.join("\n")).as_bytes()).finish()
}

#[test]
fn a_solved_position_says_so_and_ends_the_search() {
    let replies =
        run(&format!("setoption name Game value othello; position fen {ENDING} X; go depth 60"));
    let last = replies.last_info();
    assert_eq!((last.number("depth"), last.number("confidence")), (2, 100));
    assert_eq!((last.score(), last.pv()), ("cp 4800".into(), vec!["h8", "a1"]));
}

#[test]
fn gtp_takes_a_pass_that_is_said_and_one_that_is_implied() {
    for pass in ["play b pass; ", "play BLACK PASS; ", "genmove b; ", ""] {
        let responses =
            gtp(&format!("{}{pass}play w e3; gogui-rules_side_to_move", plays(&BEFORE_A_PASS)));
        assert!(responses.iter().all(|response| response.starts_with('=')), "{responses:?}");
        assert_eq!(responses.last().unwrap(), "= black");
        assert_eq!(responses.contains(&"= pass".into()), pass.starts_with("genmove"));
    }
}

#[test]
fn a_refused_gtp_move_changes_nothing_and_undo_takes_back_an_implied_pass() {
    let side = "gogui-rules_side_to_move";
    let commands = format!(
        "{}play w h8; {side}; play w e3; undo; {side}; undo; {side}",
        plays(&BEFORE_A_PASS)
    );
    let responses = gtp(&commands);
    assert_eq!(responses[8], "? illegal move");
    assert_eq!(responses[9..], ["= black", "=", "=", "= black", "=", "= white"]);
}

#[test]
fn only_genmove_plays_its_move() {
    let responses = gtp("time_settings 1 0 0; reg_genmove b; reg_genmove w; genmove b; genmove b");
    for index in [1, 3] {
        assert!(["= D3", "= C4", "= F5", "= E6"].contains(&&*responses[index]), "{responses:?}");
    }
    assert_eq!([&responses[2], &responses[4]], ["? it is Black's turn", "? it is White's turn"]);
}

#[test]
fn a_finished_gtp_game_has_a_score_and_only_passes() {
    let responses =
        gtp(&format!("{}final_score; genmove w; play b pass; clear_board; undo", plays(&WIPE_OUT)));
    assert_eq!(responses[9..13], ["= B+64", "= pass", "=", "="]);
    assert!(responses[13].starts_with("? cannot undo"));
}

#[test]
fn every_listed_gtp_command_is_known_and_refuses_nonsense() {
    let listed = gtp("list_commands").remove(0);
    for name in listed[2..].lines().filter(|&name| name != "quit") {
        let responses = gtp(&format!("known_command {name}; 7 {name} é -1 1e999 x # comment"));
        assert_eq!(responses[0], "= true");
        assert!(
            responses[1].starts_with("?7 ") && !responses[1].contains("unknown"),
            "{responses:?}"
        );
    }
}

#[test]
fn nboard_names_a_move_without_playing_it_and_passes_both_ways() {
    let moves: String = ["B", "W"]
        .iter()
        .cycle()
        .zip(BEFORE_A_PASS)
        .map(|(c, mv)| format!("{c}[{mv}//0.5]"))
        .collect();
    let game = format!("set game (;GM[Othello]TI[15:00//02:00]{moves};)");
    let replies =
        nboard(&["set depth 3", &game, "go", "go", "move PA", "go", "move E3/0.5/1", "hint 64"]);
    let answers: Vec<_> = replies.after("=== ").iter().map(|answer| &answer[..2]).collect();
    assert!(answers[..2] == ["PA", "PA"] && ["E3", "F6"].contains(&answers[2]), "{replies:?}");
    assert_eq!(replies.after("status error"), [""; 0]);
    assert!(replies.0.last().unwrap().ends_with(" 0 3"), "{replies:?}");
}

#[test]
fn nboard_solves_an_ending_and_values_each_position_of_a_game() {
    let game = format!("set game (;GM[Othello]BO[8 {} *]", ENDING.replace('X', "*"));
    let replies =
        nboard(&[&format!("{game};)"), "hint 1", &format!("{game}B[H8]W[A1];)"), "analyze"]);
    assert_eq!(replies.after("search ").last(), Some(&"H8A1 48.00 0 100%"));
    assert_eq!(replies.after("analysis "), ["2 48.00", "1 48.00", "0 48.00"]);
}

#[test]
fn ping_stops_a_search_that_would_take_years() {
    let mut client = Client::new();
    client.send("nboard 2; set depth 60; go").until("search");
    let replies = client.send("hint 4; analyze; ping 7").until("pong 7");
    assert_eq!((replies.after("=== ").len(), replies.after("analysis").len()), (1, 0));
    client.send("hint 1").until("search");
    client.send("quit").await_exit();
}

#[test]
fn nboard_searches_no_other_position_in_place_of_a_refused_one() {
    let replies =
        nboard(&["what is this", "move A1", "go", "set game (;GM[Othello];)", "set depth 1", "go"]);
    assert!(replies.0[1].starts_with("status error: move refused: 'A1'"), "{replies:?}");
    assert!(replies.after("=== ")[0] == "PA" && replies.after("=== ")[1].contains('/'));
}

#[test]
fn flags_fix_the_dialect_and_set_options() {
    let start = |flags: &str| Client::of(Command::new(BINARY).args(flags.split(' ')));
    assert_eq!(start("--protocol gtp").send("uci").finish().0, ["? unknown command", ""]);
    assert_eq!(start("--protocol uci").send("nboard 2; name").finish().errors().len(), 2);
    let mut by_discs = start("--protocol nboard --option EvalFile=discs");
    assert!(by_discs.send("set depth 1; go").finish().after("=== ")[0].contains("/3.00/"));
    let refused = Command::new(BINARY).args(["--option", "Hsah=1"]).output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("did you mean 'Hash'"));
    assert_eq!(refused.status.code(), Some(1));
}

#[test]
fn nboard_is_told_the_book_s_moves_with_each_hint() {
    let replies = nboard(&["set depth 1", "move F5", "hint 2"]);
    let moves = Vec::from_iter(replies.after("book ").iter().map(|line| &line[..2]));
    assert!(moves.len() == 2 && moves.contains(&"D6") && moves.contains(&"F6"), "{replies:?}");
}
