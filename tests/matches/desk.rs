//! A folder with engines in it, and the runner at work there.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const PLYWARD: &str = env!("CARGO_BIN_EXE_plyward");
pub const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/matches");

/// A folder to work in, where `new`, `old` and `mock` are engines.
pub struct Desk(TempDir);

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        // The stored journals hold this script's checksum, so it cannot change.
        let mock = format!("{DATA}/engine.sh");
        for (name, program) in [("new", PLYWARD), ("old", PLYWARD), ("mock", &mock)] {
            std::os::unix::fs::symlink(program, desk.path(name)).unwrap();
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn start<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Child {
        let mut command = Command::new(PLYWARD);
        command.args(arguments).current_dir(self.0.path()).env("PLYWARD", PLYWARD);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn start_match(&self, words: &str) -> Child {
        let one_at_a_time = if words.contains("--concurrency") { "" } else { "--concurrency 1" };
        self.start(format!("match {words} {one_at_a_time}").split_whitespace())
    }

    pub fn play(&self, words: &str) -> Run {
        finish(self.start_match(words))
    }

    /// The result against the only opponent.
    pub fn result(&self, words: &str) -> Value {
        let run = self.play(&format!("{words} --json"));
        assert_eq!(run.status, Some(0), "{}", run.stderr);
        serde_json::from_str(&run.stdout).unwrap()
    }

    pub fn assert_refused(&self, words: &str, status: i32, message: &str) {
        let run = self.play(words);
        assert!(run.stderr.contains(message), "{words}: {}", run.stderr);
        assert_eq!((run.status, run.stdout.as_str()), (Some(status), ""), "{words}");
    }

    pub fn tags(&self, file: &str, name: &str) -> Vec<String> {
        let (text, prefix) = (self.read(file), format!("[{name} \""));
        text.lines()
            .filter_map(|line| Some(line.strip_prefix(&prefix)?.replace("\"]", "")))
            .collect()
    }

    /// The moves of each game in a folder, without the comments.
    pub fn games(&self, folder: &str) -> Vec<String> {
        let text = self.read(&format!("{folder}/games.pgn")).replace('\n', " ");
        let moves = |game: &str| {
            let uncommented = game.rsplit_once("\"]").unwrap().1.split(['{', '}']).step_by(2);
            uncommented.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
        };
        text.split("[Event ").skip(1).map(moves).collect()
    }
}

pub fn finish(child: Child) -> Run {
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    Run { status: output.status.code(), stdout, stderr }
}

pub fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub fn signal(child: &Child, name: &str) {
    let kill = format!("kill -s {name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

pub fn is_running(process: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", process]).output().unwrap().stdout;
    !matches!(state.trim_ascii().first(), None | Some(b'Z'))
}
