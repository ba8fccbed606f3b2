//! The flags that all subcommands share are used, or else refused. None is ignored.

use assert_cmd::Command;
use assert_cmd::assert::Assert;

fn plyward(arguments: &str, input: &str) -> Assert {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plyward"));
    command.args(arguments.split(' ')).write_stdin(input).assert()
}

fn stdout(arguments: &str, input: &str) -> String {
    String::from_utf8(plyward(arguments, input).success().get_output().stdout.clone()).unwrap()
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    for (arguments, message) in [
        ("--game checkers --protocol gtp", "checkers"),
        ("--game chess --protocol nboard", "chess"),
        ("--protocol uci bench", "--protocol"),
        ("--option Ponder=true analyse -", "no use for the option Ponder"),
        ("--option Hsh=4 analyse -", "did you mean 'Hash'"),
        ("--option Hash=many analyse -", "many"),
        ("--option Hash=2 analyse - --hash 3", "give one of them"),
        ("--option Game=othello --game chess analyse -", "different games"),
        ("--option Hash=4 tree [1,2]", "no use for the option Hash"),
        ("--option MultiPV=2 train games --out net", "no use for the option MultiPV"),
    ] {
        let run = plyward(arguments, "e4").code(2).stdout("");
        let stderr = String::from_utf8_lossy(&run.get_output().stderr);
        assert!(stderr.contains(message), "{arguments}: {stderr}");
    }
}

#[test]
fn an_option_means_to_a_subcommand_what_it_means_to_the_daemon() {
    let nodes = |arguments: &str| {
        let result = stdout(&format!("{arguments}analyse - --depth 4 --json"), "e4");
        serde_json::from_str::<serde_json::Value>(&result).unwrap()["nodes"].as_u64().unwrap()
    };
    assert!(nodes("--option Search=fullwidth ") > nodes(""));
    assert!(stdout("--option Game=tictactoe analyse - --depth 1", "b2 a1").contains("depth"));
}

#[test]
fn every_shell_gets_a_script_with_the_subcommands_and_their_flags() {
    for shell in ["bash", "elvish", "fish", "PowerShell", "zsh"] {
        let script = stdout(&format!("completions {shell}"), "");
        assert!(script.contains("tablebase") && script.contains("king-buckets"), "{shell}");
    }
}

#[cfg(unix)]
#[test]
fn completions_are_for_the_name_that_the_program_was_called_by() {
    use std::os::unix::process::CommandExt;
    let called = |name| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_plyward"));
        command.arg0(name).args(["completions", "bash"]);
        Command::from(command).assert()
    };
    let run = called("/some folder/ply-2.0").success();
    let script = String::from_utf8_lossy(&run.get_output().stdout);
    assert!(script.contains(" ply-2.0\n") && script.contains("othello checkers"), "{script}");
    for name in ["my engine", "a__b", "a_", "$(date)", ""] {
        called(name).code(1).stdout("");
    }
}
