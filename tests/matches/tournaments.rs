//! Round robins, and the rulings and reports that are easy to get wrong.

use serde_json::json;

use crate::desk::Desk;

#[test]
fn an_engine_joins_a_finished_round_robin_and_plays_the_same_openings() {
    let desk = Desk::new();
    let engine = |depth| format!("--engine cmd=new name=depth{depth} depth={depth} ");
    let rules = "--game checkers --tournament roundrobin --games 6";
    let three = [1, 6, 3].map(engine).concat();
    desk.play(&format!("{three} {rules} --out out"));
    let joined = desk.play(&format!("{three} {} {rules} --out out", engine(2)));
    assert!(joined.stderr.contains("continuing after 18 games"), "{}", joined.stderr);
    assert_eq!(joined.stdout, desk.play(&format!("{three} {} {rules}", engine(2))).stdout);
    assert_eq!(joined.stdout, desk.play("--out out").stdout);
    let leader = joined.stdout.lines().find(|line| line.starts_with("1  ")).unwrap();
    assert!(leader.starts_with("1  depth6  +") && leader.contains(" ± "), "{}", joined.stdout);
    assert_eq!(desk.play("--out out --json").stdout.lines().count(), 6);
}

#[test]
fn a_flag_that_falls_against_a_bare_king_is_a_draw_and_a_forfeit() {
    let desk = Desk::new();
    desk.write("book", "8/8/8/2k5/8/5q2/8/6K1 b - -");
    let late = "--engine cmd=mock arg=hang arg=marker st=0.2";
    let words =
        format!("new {late} --each depth=1 --openings book --games 2 --maxmoves 1 --out out");
    let result = desk.result(&words);
    assert_eq!((&result["draws"], &result["forfeits"]), (&json!(2), &json!({"new": 0, "mock": 1})));
    assert_eq!(desk.result("--out out"), result);
}

#[test]
fn a_name_stays_text_and_a_clean_sweep_is_noted_in_the_plot() {
    let desk = Desk::new();
    std::fs::rename(desk.path("old"), desk.path("o\x1b[31mld")).unwrap();
    let words =
        "o\x1b[31mld --engine cmd=mock arg=illegal arg=no/marker --game tictactoe --each depth=1";
    let run = desk.play(&format!("{words} --games 2 --out out"));
    let plot = desk.read("out/progress.svg");
    assert!(![&run.stdout, &run.stderr, &plot].iter().any(|text| text.contains('\x1b')));
    assert!(plot.contains("o [31mld against mock is a clean sweep"), "{plot}");
}
