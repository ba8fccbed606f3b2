//! Which reply comes when: stopping, pondering, queueing and leaving.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::client::{BINARY, Client, run};

const MATE_IN_ONE: &str = "position fen 6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1";

#[test]
fn a_stop_with_nothing_running_is_silent_and_is_not_kept() {
    assert_eq!(run("stop; stop; ponderhit; isready").0, ["readyok"]);
    let mut client = Client::new();
    assert!(client.send("stop; go infinite").until("info depth 6").outline().is_empty());
    assert_eq!(client.send("stop").finish().outline(), ["bestmove"]);
}

#[test]
fn a_stop_right_behind_its_go_is_not_lost() {
    let mut client = Client::new();
    for _ in 0..100 {
        let replies = client.send("go infinite; stop; isready").until("readyok");
        assert_eq!(replies.outline(), ["bestmove", "readyok"]);
        assert_eq!(replies.best_moves(), replies.last_info().pv()[..1]);
    }
}

#[test]
fn a_stop_also_ends_the_searches_that_are_still_queued() {
    let replies =
        Client::new().send("go depth 99; go depth 99; go infinite; stop; isready").until("readyok");
    assert_eq!(replies.outline(), ["bestmove", "bestmove", "bestmove", "readyok"]);
}

#[test]
fn isready_and_questions_leave_an_endless_search_running() {
    let mut client = Client::new();
    assert_eq!(
        client.send("go infinite; isready; legal").until("legal").outline(),
        ["readyok", "legal"]
    );
    assert_eq!(client.send("stop").finish().outline(), ["bestmove"]);
    let replies = Client::new().send("go depth 99; isready").until("readyok");
    assert_eq!(replies.outline(), ["readyok"]);
}

#[test]
fn a_change_ends_an_endless_search_first() {
    let replies = Client::new()
        .send("go infinite; setoption name Hash value 8; isready; stop")
        .until("readyok");
    assert_eq!(replies.outline(), ["bestmove", "readyok"]);
    let replies = run("go infinite; go depth 3");
    assert_eq!((replies.best_moves().len(), replies.last_info().number("depth")), (2, 3));
}

#[test]
fn commands_wait_their_turn_behind_a_bounded_search() {
    let replies = run(&format!("go depth 7; {MATE_IN_ONE}; legal; go depth 2"));
    assert_eq!(replies.outline(), ["bestmove", "legal", "bestmove"]);
    assert_eq!(replies.after("info depth 7 ").len(), 1);
    assert_eq!(replies.best_moves()[1], "a1a8");
}

#[test]
fn a_search_that_runs_out_of_work_holds_its_move() {
    for (go, last, release) in [
        ("go infinite", "info depth 200", "stop"),
        ("go", "info depth 200", "stop"),
        ("go ponder depth 2", "info depth 2", "ponderhit"),
        ("go ponder movetime 0", "info depth 200", "stop"),
    ] {
        let mut client = Client::new();
        client.send(MATE_IN_ONE).send(go).until(last);
        assert_eq!(client.send("isready; isready").until("readyok").0, ["readyok"], "{go}");
        assert_eq!(client.send(release).until("bestmove").0, ["readyok", "bestmove a1a8"], "{go}");
    }
}

#[test]
fn the_clock_runs_only_from_ponderhit() {
    let mut client = Client::new();
    assert!(client.send("go ponder wtime 1 btime 1").until("info depth 7").outline().is_empty());
    assert_eq!(client.send("ponderhit").until("bestmove").outline(), ["bestmove"]);
    let replies = client.send("go depth 4; go ponder wtime 1; ponderhit").until("bestmove");
    assert_eq!((replies.best_moves().len(), client.until("bestmove").best_moves().len()), (1, 1));
}

#[test]
fn the_end_of_input_waits_only_for_a_bounded_search() {
    assert_eq!(run("go depth 12").last_info().number("depth"), 12);
    for go in ["go infinite", "go ponder wtime 9999999", "go depth 2; go"] {
        assert_eq!(run(go).best_moves().len(), go.matches("go").count());
    }
}

#[test]
fn quit_ends_every_search_but_gives_a_perft_a_moment() {
    let after = |commands| Client::new().send(commands).await_exit();
    assert_eq!(
        after("go depth 99; go depth 99; quit; isready").outline(),
        ["bestmove", "bestmove"]
    );
    assert_eq!(after("go perft 3; quit").0.last().unwrap(), "Nodes searched: 8902");
    assert_eq!(
        after("go perft 20; quit").0,
        ["info string warning: perft was stopped before its total"]
    );
}

#[test]
fn a_closed_output_is_a_quiet_exit() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(BINARY);
    let mut process =
        command.stdin(Stdio::piped()).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
    let mut input = process.stdin.take().unwrap();
    input.write_all(b"go infinite\n").unwrap();
    let output = process.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn any_interleaving_gets_one_move_a_go_and_one_readyok_an_isready() {
    let commands = [
        "go infinite",
        "go depth 3",
        "go ponder nodes 500",
        "go wtime 5 btime 5 p1time 5",
        "go nodez",
        "stop",
        "ponderhit",
        "isready",
        "ucinewgame",
        "position startpos",
        "position startpos moves e2e4",
        "position nowhere",
        "setoption name Threads value 3",
        "setoption name Threads value 1",
        "setoption name MultiPV value 2",
        "setoption name Game value tictactoe",
        "setoption name Game value chess",
        "setoption name Search value fullwidth",
        "setoption name Search value tuned",
        "d",
    ];
    let (mut random, mut client, mut sent) =
        (fastrand::Rng::with_seed(1), Client::new(), Vec::new());
    for _ in 0..1500 {
        sent.push(random.choice(commands).unwrap());
        client.send(sent.last().unwrap());
    }
    let replies = client.finish();
    let count = |start| sent.iter().filter(|command| command.starts_with(start)).count();
    assert_eq!(
        (replies.best_moves().len(), replies.after("readyok").len()),
        (count("go"), count("isready"))
    );
    assert!(!replies.errors().iter().any(|error| error.contains("bug")));
}
