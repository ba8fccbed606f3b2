//! Limits and positions that have broken other chess engines. cozy-chess judges the moves.

use cozy_chess::Board;
use cozy_chess::util::parse_uci_move;

use crate::client::{Client, Replies, run};

fn search(fen: &str, limits: &str) -> Replies {
    run(&format!("position fen {fen}; go {limits}"))
}

fn play(mut board: Board, moves: &[&str]) -> Board {
    for text in moves {
        board
            .try_play(parse_uci_move(&board, text).unwrap())
            .unwrap_or_else(|_| panic!("{text} in {board}"));
    }
    board
}

#[test]
fn every_limit_gives_a_scored_line_and_its_legal_move() {
    for limits in [
        "wtime 5000 btime -900",
        "wtime -40 btime 5000",
        "wtime 80 btime 80 winc 3000 binc 3000",
        "wtime 0 btime 0",
        "wtime 100",
        "btime 100000000",
        "wtime 100 btime 100 movestogo 0",
        "wtime 100 btime 100 winc 100 movestogo 1",
        "wtime 4294967295 btime 4294967295 depth 3",
        "wtime 99999999999999999999 winc 99999999999999999999 movetime 99999999999999999999 depth 3",
        "nodes 3000 movetime 999999",
        "movetime 30",
    ] {
        let replies = Client::new().send(&format!("go {limits}")).until("bestmove");
        assert!(replies.errors().is_empty() && replies.last_info().number("time") >= 1, "{limits}");
        assert_eq!(replies.best_moves(), replies.last_info().pv()[..1], "{limits}");
        play(Board::startpos(), &replies.last_info().pv());
    }
}

#[test]
fn the_smallest_limits_give_exactly_one_line() {
    for limits in ["movetime 0", "depth 0", "nodes 1", "nodes 0"] {
        let replies = run(&format!("go {limits}"));
        assert_eq!(replies.infos().len(), 1, "{limits}");
        play(Board::startpos(), &replies.best_moves());
    }
    assert_eq!(run("go nodes 5000").last_info().number("nodes"), 5000);
}

#[test]
fn searchmoves_is_honoured() {
    assert_eq!(run("go searchmoves g2g4 depth 4").best_moves(), ["g2g4"]);
    assert_eq!(run("go depth 4 searchmoves 0000").0, ["bestmove (none)"]);
    let replies = run("go depth 4 searchmoves e2e5 f2f3 f2f3");
    assert!(replies.errors()[0].contains("'e2e5'") && replies.best_moves() == ["f2f3"]);
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    let mated = run("position startpos moves f2f3 e7e5 g2g4 d8h4; go depth 3");
    assert_eq!(mated.0, ["info depth 0 score mate 0", "bestmove (none)"]);
    assert_eq!(
        search("7k/5Q2/6K1/8/8/8/8/8 b", "depth 3").0,
        ["info depth 0 score cp 0", "bestmove (none)"]
    );
}

#[test]
fn a_refused_position_is_named_and_never_replaced_by_another() {
    for (position, cause) in [
        ("fen 8/8/8/3q4/8/8/3R4/8 w - - 0 1", "king is missing"),
        ("fen 4k3/8/8/8/8/8/4R3/4K3 w - - 0 1", "side to move may be wrong"),
        ("fen QQQQQQbk/Q4Qpp/Q5QQ/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1", "pieces"),
        ("startpos moves e2e4 e7e5 e1e3", "move 3 of the list: 'e1e3'"),
        ("startpos moves e2e4 f7f6 d1h5 0000", "'0000'"),
        ("startpso", "did you mean 'startpos'?"),
    ] {
        let replies =
            run(&format!("position {position}; go depth 3; position startpos; go depth 1"));
        assert!(replies.errors()[0].contains(cause), "{replies:#?}");
        assert!(matches!(replies.best_moves()[..], ["(none)", second] if second != "(none)"));
    }
}

#[test]
fn a_board_full_of_queens_is_searched_within_its_limit() {
    let replies = search("kn1qqqqq/nnqqqqqq/8/8/8/8/QQQQQQNN/QQQQQ1NK w - - 0 1", "nodes 100");
    assert!(
        replies.errors().is_empty() && replies.last_info().number("nodes") <= 2000,
        "{replies:#?}"
    );
    assert_eq!(replies.best_moves(), replies.last_info().pv()[..1]);
}

#[test]
fn impossible_castling_rights_are_dropped_with_a_warning() {
    let replies = search("4k3/8/8/8/8/8/4P3/4K3 w KQkq - 0 1", "depth 6");
    assert!(replies.0[0].starts_with("info string warning: dropped the castling rights 'KQkq'"));
    play("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1".parse().unwrap(), &replies.best_moves());
}

#[test]
fn castling_is_read_both_ways_and_written_as_the_mode_says() {
    let italian = "position startpos moves e2e4 e7e5 g1f3 g8f6 f1c4 f8c5";
    for (mode, spelling) in [("false", "e1g1"), ("true", "e1h1")] {
        for input in ["e1g1", "e1h1"] {
            let option = format!("setoption name UCI_Chess960 value {mode}");
            let replies = run(&format!(
                "{option}; {italian}; go depth 2 searchmoves {input}; {italian} {input}; d"
            ));
            assert_eq!(replies.best_moves(), [spelling]);
            assert!(replies.after("Fen: ")[0].ends_with("RNBQ1RK1 b kq - 5 4"));
        }
    }
}

#[test]
fn a_null_move_passes_the_turn() {
    assert_eq!(run("position startpos moves 0000; query p1turn").0, ["response false"]);
}

#[test]
fn a_game_that_is_long_drawn_still_gets_a_move() {
    let replies =
        run(&format!("position startpos moves{}; go depth 3", " b1c3 b8c6 c3b1 c6b8".repeat(600)));
    play(Board::startpos(), &replies.best_moves());
}

#[test]
fn the_drawing_rules_are_seen_and_end_the_line() {
    assert_eq!(
        search("6k1/5ppp/8/8/8/8/8/R5K1 w - - 99 80", "depth 5").last_info().score(),
        "mate 1"
    );
    let replies = search("8/8/3k4/8/8/3KR3/8/8 w - - 97 90", "depth 10");
    assert!(replies.last_info().score() == "cp 0" && replies.last_info().pv().len() <= 3);
    let pinned_passer =
        "4r1k1/3p4/8/4P3/8/8/8/4K3 b - - 0 1 moves d7d5 e1e2 g8h8 e2e1 h8g8 e1e2 g8h8 e2e1";
    let replies = search(pinned_passer, "depth 6 searchmoves h8g8");
    assert_eq!(
        (replies.last_info().score(), replies.last_info().pv()),
        ("cp 0".into(), vec!["h8g8"])
    );
}

#[test]
fn mates_are_counted_in_moves_and_shown_to_the_end() {
    let fen = "7k/8/5K2/8/8/8/8/R7 w - - 0 1";
    for limits in ["depth 8", "mate 2"] {
        let replies = search(fen, limits);
        assert_eq!(replies.last_info().score(), "mate 2");
        let end = play(fen.parse().unwrap(), &replies.last_info().pv());
        assert_eq!(
            (end.status(), replies.last_info().pv().len()),
            (cozy_chess::GameStatus::Won, 3)
        );
    }
    let replies = search(&format!("{fen} moves f6g6"), "depth 8");
    assert_eq!(replies.last_info().score(), "mate -1");
    assert_eq!(
        replies.0.last().unwrap(),
        "bestmove h8g8",
        "a reply that ends the game is not pondered on"
    );
}

#[test]
fn go_mate_finds_a_mate_that_pruning_hides() {
    let replies = search("kbK5/pp6/1P6/8/8/8/8/R7 w", "mate 2");
    assert_eq!(
        (replies.last_info().score(), replies.best_moves()),
        ("mate 2".into(), vec!["a1a6"])
    );
}

/// Classic games and studies, each with one right move that a pruning rule would like to skip.
#[test]
fn sacrifices_underpromotions_and_quiet_moves_survive_the_pruning() {
    for (name, fen, answer) in [
        ("the Opera game", "4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k", "b3b8"),
        ("the Evergreen", "1r2k1r1/pbppnp1p/1b3P2/8/Q7/B1PB1q2/P4PPP/3R2K1 w", "a4d7"),
        ("Lasker's trap", "rnbqk1nr/ppp2ppp/8/4P3/1BP5/8/PP2KpPP/RN1Q1BNR b kq", "f2g1n"),
        ("the breakthrough", "8/ppp3k1/8/PPP5/8/8/8/7K w", "b5b6"),
        ("Saavedra", "8/2P5/8/8/3r4/8/2K5/k7 w", "c7c8r"),
        ("Réti", "7K/8/k1P5/7p/8/8/8/8 w", "h8g7"),
        ("Lasker and Reichhelm", "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w", "a1b1"),
    ] {
        assert_eq!(search(fen, "nodes 200000").best_moves(), [answer], "{name}");
    }
}

#[test]
fn a_score_that_was_stopped_outside_its_window_is_marked_as_a_bound() {
    let mating = "8/p7/1p6/p7/kq1Q4/8/K7/8 b";
    let sharp = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";
    let searches = |fen, stride| {
        (1..=80)
            .map(move |step| format!("ucinewgame; position fen {fen}; go nodes {}", stride * step))
    };
    let replies =
        run(&searches(mating, 97).chain(searches(sharp, 397)).collect::<Vec<_>>().join("; "));
    for mark in [" lowerbound ", " upperbound "] {
        let marked: Vec<_> = replies.0.windows(2).filter(|pair| pair[0].contains(mark)).collect();
        assert!(!marked.is_empty() && marked.iter().all(|pair| pair[1].starts_with("bestmove")));
    }
}

#[test]
fn a_side_that_cannot_win_is_given_no_chance() {
    let chances = |fen| {
        let replies =
            run(&format!("setoption name UCI_ShowWDL value true; position fen {fen}; go depth 6"));
        replies.last_info().words_after("wdl")[..3].join(" ")
    };
    for fen in ["8/8/8/4k3/8/8/8/4K3 w", "8/8/8/4k3/8/8/8/1N2K1N1 w", "8/8/4k3/8/4P3/4K3/8/8 w"] {
        assert_eq!(chances(fen), "0 1000 0", "{fen}");
    }
    assert!(!chances("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -").starts_with("0 "));
}

#[test]
fn a_mate_that_is_not_there_ends_the_search_too() {
    assert_eq!(
        Client::new()
            .send("position fen 7k/8/8/8/8/8/8/K7 w; go mate 1")
            .until("bestmove")
            .best_moves()
            .len(),
        1
    );
}

#[cfg(unix)]
#[test]
fn a_deep_search_fits_a_small_stack() {
    let mut command = std::process::Command::new("sh");
    command.args(["-c", "ulimit -s 1024 && exec \"$0\"", crate::client::BINARY]);
    let locked_pawns = "position fen 8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w";
    let commands = format!("setoption name Threads value 2; {locked_pawns}; go nodes 1500000");
    let replies = Client::of(&mut command).send(&commands).finish();
    assert!(
        replies.infos().iter().any(|info| info.number("seldepth") > 40),
        "{:?}",
        replies.last_info()
    );
    assert_eq!(replies.best_moves().len(), 1);
}
