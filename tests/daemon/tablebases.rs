//! `SyzygyPath`, with a made-up table in which king and rook always beat the king.

use std::fs;

use tempfile::TempDir;

use crate::client::{Replies, run};

const KNIGHT_HANGS: &str = "position fen 6k1/8/8/8/8/8/n6R/4K3 w";

fn folder() -> TempDir {
    let mut table = vec![0x71, 0xe8, 0x23, 0x5d, 1, 0, 0x66, 0x44, 0xee, 0, 128, 4, 128, 0];
    table.resize(80, 1);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KRvK.rtbw"), table).unwrap();
    folder
}

fn run_with(folder: &TempDir, commands: &str) -> Replies {
    run(&format!("setoption name SyzygyPath value {}; {commands}", folder.path().display()))
}

#[test]
fn the_search_sees_a_capture_into_a_won_ending() {
    let replies = run_with(&folder(), &format!("{KNIGHT_HANGS}; go depth 4"));
    assert_eq!(
        (replies.last_info().score(), replies.best_moves()),
        ("cp 24999".into(), vec!["h2a2"])
    );
    assert!(replies.last_info().number("tbhits") > 0);
    let without = format!("setoption name SyzygyPath; {KNIGHT_HANGS}; go depth 4");
    assert!(!run_with(&folder(), &without).last_info().0.contains("tbhits"));
}

#[test]
fn multipv_lists_every_move_with_the_drawing_ones_last() {
    let commands =
        "setoption name MultiPV value 99; position fen 7k/8/8/8/8/8/8/K5R1 w; go depth 1; d";
    let replies = run_with(&folder(), commands);
    let scores: Vec<_> = replies.infos().iter().map(|info| info.score()).collect();
    assert_eq!(scores, [&["cp 25000"; 14][..], &["cp 0"; 2]].concat());
    assert_eq!(replies.after("Tablebases: "), ["win"]);
}

#[test]
fn a_draw_by_the_tables_is_certain() {
    let commands = "setoption name UCI_ShowWDL value true; \
        position fen 7k/8/8/8/8/8/8/K5R1 w; go depth 1 searchmoves g1g8";
    assert_eq!(
        run_with(&folder(), commands).last_info().words_after("wdl")[..3],
        ["0", "1000", "0"]
    );
}

#[test]
fn a_capture_that_mates_is_still_a_mate() {
    let replies = run_with(&folder(), "position fen n6k/8/6K1/8/8/8/8/R7 w; go depth 5");
    assert_eq!(replies.last_info().score(), "mate 1");
}

#[test]
fn the_tables_wait_for_chess_and_a_bad_folder_is_only_a_warning() {
    let folder = folder();
    let path = format!("setoption name SyzygyPath value nowhere;{}", folder.path().display());
    let [othello, chess] =
        ["othello", "chess"].map(|game| format!("setoption name Game value {game}"));
    let replies = run(&format!("{othello}; {path}; {path}; {chess}; {KNIGHT_HANGS}; go depth 4"));
    let warnings = replies.after("info string warning: ");
    assert!(warnings.len() == 1 && warnings[0].contains("'nowhere'"), "{warnings:?}");
    assert_eq!((replies.errors().len(), replies.last_info().score()), (0, "cp 24999".into()));
}

#[test]
fn the_probe_limit_keeps_larger_tables_out_of_the_search() {
    let hits = |limit| {
        let option = format!("setoption name SyzygyProbeLimit value {limit}");
        run_with(&folder(), &format!("{option}; {KNIGHT_HANGS}; go depth 4"))
            .last_info()
            .number("tbhits")
    };
    assert!(hits(2) == 0 && hits(3) > 0);
}
