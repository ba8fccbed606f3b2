//! Go over UCI and GTP.

use std::process::Command;

use crate::client::{BINARY, Client, gtp, run};

const GO: &str = "setoption name Game value go";
/// Nothing is left to play for, with a dead white stone on a8 and a dead black one on j7.
const FINISHED: &str =
    "-X-XO-O--/OX-XO-OOO/-X-XO-O-X/XXXXOOOO-/-X-XO-O--/-X-XO-OOO/XXXXOOO--/-X-XO-O--/-X-XO-O--";

/// The commands that put the stones of a 9x9 position on the board.
fn plays(rows: &str) -> String {
    let points = rows
        .split('/')
        .zip((1..=9).rev())
        .flat_map(|(row, number)| row.chars().zip("abcdefghj".chars()).map(move |it| (it, number)));
    let play = |((stone, column), number)| {
        format!("play {} {column}{number}; ", if stone == 'X' { "b" } else { "w" })
    };
    format!(
        "boardsize 9; time_settings 1 0 0; {}",
        points.filter(|((stone, _), _)| *stone != '-').map(play).collect::<String>()
    )
}

fn last(count: usize, commands: &str) -> Vec<String> {
    let mut responses = gtp(commands);
    responses.split_off(responses.len() - count)
}

#[test]
fn a_position_sets_the_size_and_a_small_board_is_solved() {
    let replies = run(&format!(
        "{GO}; setoption name Komi value 0.5; position fen ---/---/--- X; go depth 99"
    ));
    let info = replies.last_info();
    assert_eq!(
        (info.score(), info.number("confidence"), replies.best_moves()),
        ("cp 850".into(), 100, vec!["b2"])
    );
    let replies = run(&format!("{GO}; position fen --/-- X; position startpos; go perft 1"));
    assert_eq!(replies.after("Nodes searched: "), ["82"]);
}

#[test]
fn it_captures_the_dead_and_then_passes_without_filling_its_own_land() {
    let (mut client, mut moves) = (Client::new(), String::new());
    let position = FINISHED.replace("O-X/", "O--/");
    client.send(GO);
    while !moves.ends_with("pass pass ") {
        client.send(&format!("position fen {position} X moves {moves}; go nodes 300"));
        moves += &format!("{} ", client.until("bestmove").best_moves()[0]);
        moves += if moves.ends_with("pass pass ") { "" } else { "pass " };
    }
    let replies =
        client.send(&format!("position fen {position} X moves {moves}; go depth 1")).finish();
    assert_eq!(replies.last_info().score(), "cp 1650");
    assert!(moves.split_whitespace().count() <= 7, "{moves}");
}

#[test]
fn gtp_is_go_when_it_is_named_or_the_size_is_not_othellos() {
    let game = "gogui-rules_game_id; gogui-rules_board_size";
    assert_eq!(last(2, &format!("komi 3; boardsize 8; {game}")), ["= Othello", "= 8"]);
    assert_eq!(
        last(3, &format!("komi 3; boardsize 13; {game}; final_score")),
        ["= Go", "= 13", "= W+3"]
    );
    assert_eq!(last(2, &format!("set_game Go; boardsize 8; {game}")), ["= Go", "= 8"]);
    assert_eq!(
        last(2, "set_game Othello; boardsize 9; known_command lz-analyze"),
        ["? unacceptable size", "= false"]
    );
    assert_eq!(
        last(3, &format!("boardsize 20; {game}")),
        ["? unacceptable size", "= Othello", "= 8"]
    );
    let replies = Client::of(Command::new(BINARY).args(["--game", "go"]))
        .send(&format!("boardsize 8; {game}"))
        .finish();
    assert_eq!(replies.after("= ")[1..], ["Go", "8"]);
}

#[test]
fn either_colour_moves_at_any_time_and_undo_takes_back_one_command() {
    let commands = "boardsize 3; play b a2; play b b3; play w a3; play w 0000; play w pass; play b pass; play b c1; gogui-rules_board; undo; undo; undo; undo; gogui-rules_board; undo; undo";
    let responses = gtp(commands);
    assert_eq!(responses[3..5], ["? illegal move"; 2]);
    assert_eq!(
        [&responses[8], &responses[13], &responses[15]],
        ["= . X .\nX . .\n. . X", "= . . .\nX . .\n. . .", "? cannot undo"]
    );
}

#[test]
fn handicap_stones_go_where_the_standard_puts_them() {
    let responses = gtp(
        "boardsize 19; fixed_handicap 7; fixed_handicap 2; gogui-rules_side_to_move; boardsize 9; fixed_handicap 10; set_free_handicap a1 a1; place_free_handicap 11; clear_board; set_free_handicap a1 j9; undo",
    );
    assert_eq!(responses[1..4], ["= D16 Q16 D10 K10 Q10 D4 Q4", "? board not empty", "= white"]);
    assert_eq!(responses[5..7], ["? invalid number of stones", "? bad vertex list"]);
    assert_eq!(
        (responses[7].split(' ').count(), &responses[9..]),
        (12, &["=".into(), "? cannot undo".into()][..])
    );
}

#[test]
fn dead_stones_are_listed_counted_and_cleaned_up() {
    let responses = last(
        3,
        &format!("{}final_status_list dead; final_score; kgs-genmove_cleanup w", plays(FINISHED)),
    );
    assert_eq!(responses[..2], ["= J7\nA8", "= W+16.5"]);
    assert!(!["= pass", "= resign"].contains(&&*responses[2]));
}

#[test]
fn it_resigns_only_after_several_hopeless_moves() {
    let lost =
        "-O-O-O-O-/OOOOOOOOO/OOOOOOOOO/OOOOOOOOO/OOOOOOOOO/XXXXXXXXX/---------/---------/----O----";
    let responses = last(3, &format!("{}komi 50; genmove b; genmove b; genmove b", plays(lost)));
    assert_eq!(
        responses.iter().map(|it| it == "= resign").collect::<Vec<_>>(),
        [false, false, true]
    );
}

#[test]
fn analysis_streams_until_the_next_command() {
    let mut client = Client::new();
    let replies = client.send("boardsize 9; play b e5; 7 lz-analyze interval 1").until("info move");
    assert_eq!(replies.0[replies.0.len() - 2], "=7 ");
    let replies = client.send("8 gogui-rules_side_to_move").until("=8");
    assert_eq!(replies.0[replies.0.len() - 2..], ["", "=8 white"]);
    let report = &replies.0[replies.0.len() - 3];
    assert!(
        ["visits ", "winrate ", "order 4 pv "].iter().all(|it| report.contains(it)),
        "{report}"
    );
    let replies = client
        .send("kgs-time_settings byoyomi 0 0.1 3; lz-genmove_analyze w 1; gogui-rules_side_to_move")
        .finish();
    assert_eq!((replies.after("play ").len(), replies.after("= ").pop()), (1, Some("black")));
}

#[test]
fn a_record_is_loaded_up_to_a_move() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "(;GM[1]SZ[3]KM[2]AB[aa];W[bb];W[cc];B[ca])").unwrap();
    let responses = gtp(&format!(
        "boardsize 9; loadsgf {} 3; gogui-rules_board; loadsgf /",
        file.path().display()
    ));
    assert_eq!(responses[1..], ["= black", "= X . .\n. O .\n. . O", "? cannot load file"]);
}
