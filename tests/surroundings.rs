//! Little memory, a full disk, a deaf reader: each ends in a clear message or a quiet exit.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use assert_cmd::assert::Assert;

const BINARY: &str = env!("CARGO_BIN_EXE_plyward");
/// Only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(60);

/// Runs a script in which `$0` is the binary.
fn shell(folder: &Path, script: &str) -> Assert {
    let mut command = assert_cmd::Command::new("sh");
    command.current_dir(folder).args(["-c", script, BINARY]).timeout(PATIENCE).assert()
}

fn assert_fails(folder: &Path, script: &str, message: &str) {
    let run = shell(folder, script).code(1);
    let stderr = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(stderr.contains(message) && !stderr.contains("panicked"), "{script}: {stderr}");
}

#[test]
fn what_is_too_large_is_refused_within_two_gibibytes() {
    let folder = tempfile::tempdir().unwrap();
    File::create(folder.path().join("huge")).unwrap().set_len(8 << 30).unwrap();
    for command in ["analyse huge", "tree huge", "match $0 $0 --openings huge", "tree /dev/zero"] {
        let script = format!("ulimit -v 2097152; exec $0 {command}");
        assert_fails(folder.path(), &script, "it is larger than 512 MiB");
    }
}

#[test]
fn memory_that_runs_out_gets_a_message() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("wide"), format!("[{}]", "1,".repeat(8_000_000))).unwrap();
    assert_fails(folder.path(), "ulimit -v 400000; exec $0 tree wide", "out of memory");
    let script = "ulimit -v 400000; printf 'setoption name Hash value 512\ngo depth 1' | $0";
    let replies = shell(folder.path(), script).success().get_output().stdout.clone();
    let replies = String::from_utf8(replies).unwrap();
    assert!(replies.contains("'Hash' is unchanged") && replies.contains("bestmove"), "{replies}");
}

#[test]
fn a_full_stdout_is_named_and_a_closed_one_is_no_fault() {
    let folder = tempfile::tempdir().unwrap();
    for command in ["echo uci | $0", "$0 tree [1,2]", "echo e4 | $0 analyse - --depth 1"] {
        assert_fails(folder.path(), &format!("{command} >/dev/full"), "cannot write to stdout");
    }
    let script = "(yes uci 2>/dev/null | $0; echo $? >&2) | head -n 1";
    shell(folder.path(), script).success().stderr("0\n");
}

#[test]
fn self_play_does_not_wait_at_a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    assert_fails(folder.path(), "mkfifo pipe; $0 selfplay --out pipe", "not a regular file");
}

#[test]
fn quit_ends_a_daemon_whose_replies_nobody_reads() {
    let mut daemon = Command::new(BINARY);
    let mut daemon = daemon.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let commands = "uci\n".repeat(500) + "quit\n";
    daemon.stdin.as_mut().unwrap().write_all(commands.as_bytes()).unwrap();
    let deadline = Instant::now() + PATIENCE;
    while daemon.try_wait().unwrap().is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(20));
    }
    let _ = daemon.kill();
    assert!(daemon.wait().unwrap().success());
}

#[test]
fn threads_far_beyond_the_cores_are_not_started() {
    let folder = tempfile::tempdir().unwrap();
    let script = "core=$(taskset -cp $$ | grep -o '[0-9]*$'); \
        printf 'setoption name Threads value 256\ngo depth 4' | taskset -c $core $0";
    let replies = shell(folder.path(), script).success().get_output().stdout.clone();
    let replies = String::from_utf8(replies).unwrap();
    assert!(replies.contains("for 256 threads; using 4") && replies.contains("bestmove"));
}
