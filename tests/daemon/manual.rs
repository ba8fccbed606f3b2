//! The example exchanges of `protocol.md`, replayed.

use crate::client::{Client, run};

const MANUAL: &str = include_str!("../../protocol.md");

/// In a pattern, `...` stands for any text.
fn matches(pattern: &str, line: &str) -> bool {
    match pattern.split_once("...") {
        None => pattern == line,
        Some((start, pattern)) => line.strip_prefix(start).is_some_and(|rest| {
            (0..=rest.len())
                .any(|skipped| rest.get(skipped..).is_some_and(|rest| matches(pattern, rest)))
        }),
    }
}

fn replay(exchange: &str) {
    let (mut client, mut may_skip) = (Client::new(), false);
    for line in exchange.lines().filter(|line| !line.is_empty()) {
        if let Some(command) = line.strip_prefix("> ") {
            client.send_bytes(format!("{command}\n").as_bytes());
        } else if line == "< ..." {
            may_skip = true;
        } else {
            let pattern = line.strip_prefix("< ").or(line.strip_prefix("<")).unwrap();
            loop {
                let reply = client.next_line().unwrap();
                if matches(pattern, reply.trim_end()) {
                    break;
                }
                assert!(
                    may_skip && !reply.starts_with("bestmove"),
                    "got '{reply}' for '{pattern}' in{exchange}"
                );
            }
            may_skip = false;
        }
    }
    assert_eq!(client.finish().0, [""; 0], "more replies follow{exchange}");
}

#[test]
fn every_exchange_happens_as_written() {
    let exchanges =
        MANUAL.split("```exchange").skip(1).map(|rest| rest.split("```").next().unwrap());
    assert!(exchanges.map(replay).count() >= 8);
}

#[test]
fn every_option_is_described() {
    let handshake = run("uci");
    let declarations = handshake.after("option name ");
    assert!(declarations.len() >= 15, "{declarations:?}");
    for declaration in declarations {
        let name = declaration.split(" type ").next().unwrap();
        assert!(cfg!(feature = "tune") || MANUAL.contains(&format!("| `{name}` |")), "{name}");
    }
}

#[test]
fn every_example_in_the_help_is_accepted() {
    let help = run("help");
    let examples = help.after("  ").into_iter().map(|line| line.split("  ").next().unwrap());
    assert!(examples.len() >= 10, "{examples:?}");
    for example in examples.map(|example| format!("{example}; stop")) {
        assert_eq!(run(&example).errors(), [""; 0], "{example}");
    }
}
