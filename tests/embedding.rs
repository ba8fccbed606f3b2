//! A program that runs Plyward's commands inside its own process.

use std::process::ExitCode;

#[test]
fn one_command_may_follow_another_and_leaves_the_working_directory_alone() {
    let (plyward, desk) = (env!("CARGO_BIN_EXE_plyward"), tempfile::tempdir().unwrap());
    let folder = desk.path().join("match").to_string_lossy().into_owned();
    let run = |words: &[&str]| {
        plyward::App::new().run_with([&["plyward", "match", "--out", &folder], words].concat())
    };
    let first = [plyward, plyward, "--game", "tictactoe", "--each", "depth=1", "--games", "2"];
    assert_eq!(run(&first), ExitCode::SUCCESS);
    std::env::set_current_dir(desk.path()).unwrap();
    let before = std::env::current_dir().unwrap();
    assert_eq!(run(&["--games", "4"]), ExitCode::SUCCESS);
    assert_eq!(std::env::current_dir().unwrap(), before);
}
