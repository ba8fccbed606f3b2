//! Random commands in the dialects that only Othello has.

use fastrand::Rng;

use crate::client::Client;
use crate::model::one_of;

/// Sends these commands at random, with a square for each `@`. Returns them and the replies.
fn othello_session(protocol: &str, first: &str, commands: &str) -> (Vec<String>, Vec<String>) {
    let random = &mut Rng::with_seed(1);
    let mut sent: Vec<String> = vec![first.into()];
    for _ in 0..1500 {
        let square = format!("{}{}", random.char('b'..='g'), random.u8(2..=7));
        sent.push(one_of(random, commands).replace('@', &square));
    }
    let mut command = std::process::Command::new(crate::client::BINARY);
    command.args(["--protocol", protocol, "--option", "Threads=2", "--option", "Hash=1"]);
    // GTP says there why it refuses each of hundreds of moves.
    command.stderr(std::process::Stdio::null());
    let replies = Client::of(&mut command).send(&sent.join("; ")).finish().0;
    assert!(!replies.iter().any(|line| line.contains("bug")));
    (sent, replies)
}

fn count(lines: &[String], beginning: &str) -> usize {
    lines.iter().filter(|line| line.starts_with(beginning)).count()
}

#[test]
fn nboard_answers_every_go_and_every_ping() {
    let start = "---------------------------O*------*O--------------------------- *";
    let commands = format!(
        "set game (;GM[Othello]BO[8 {start}];); set game (;TI[0:01]B[f5//9e99];); set game (;B[; \
         move @; move @/1/-1; move pa; go; go; hint 1; hint 4294967295; analyze; ping 7; learn; \
         set depth 1; set depth 3; set depth 0; set contempt 1; nboard 2"
    );
    let (sent, replies) = othello_session("nboard", "set depth 1", &commands);
    assert_eq!(count(&replies, "==="), count(&sent, "go"));
    assert_eq!(count(&replies, "pong 7"), count(&sent, "ping 7"));
}

#[test]
fn gtp_answers_every_command_once() {
    let commands = "play b @; play w @; play b pass; play w pass; genmove b; genmove w; genmove b; \
        genmove w; reg_genmove b; undo; showboard; final_score; gogui-rules_legal_moves; \
        gogui-rules_final_result; time_left b -1 4294967295; time_left w 0.001 0; boardsize 20; \
        time_settings 0.001 0.001 1; play; banana";
    let (sent, replies) = othello_session("gtp", "time_settings 0.001 0 0", commands);
    assert_eq!(count(&replies, "=") + count(&replies, "?"), sent.len());
    assert!(count(&replies, "= pass") > 0, "the game never came to a pass");
}
