//! `plyward learn`, as a user runs it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_plyward");
const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/training");
const CHECKERS: &str =
    "learn --game checkers --from scratch --hidden 32 --nodes 20 --threads 1 --seed 1 --out run";

fn plyward(folder: &Path, arguments: &str) -> Assert {
    Command::new(BINARY).current_dir(folder).args(arguments.split(' ')).assert()
}

fn stderr(run: Assert) -> String {
    String::from_utf8(run.get_output().stderr.clone()).unwrap()
}

/// A run that goes on until it is dropped, which kills it.
struct Learner(Child);

impl Learner {
    fn start(folder: &Path, arguments: &str) -> Self {
        let mut command = std::process::Command::new(BINARY);
        command.current_dir(folder).args(arguments.split(' ')).arg("--json");
        Self(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap())
    }

    fn generations(&mut self, count: usize) -> Vec<Value> {
        let lines = BufReader::new(self.0.stdout.as_mut().unwrap()).lines().take(count);
        let all: Vec<_> = lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
        assert_eq!(all.len(), count);
        all
    }

    fn wait_for(&mut self, file: &Path) {
        while !fs::metadata(file).is_ok_and(|it| it.len() > 2000) {
            assert!(self.0.try_wait().unwrap().is_none(), "no {}", file.display());
            std::thread::yield_now();
        }
    }
}

impl Drop for Learner {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

fn history(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("run/learn.json")).unwrap()).unwrap()
}

fn evaluate(folder: &Path, game: &str, position: &str) -> i32 {
    let commands =
        format!("setoption name EvalFile value run/best.weights\nposition {position}\neval");
    let mut daemon = Command::new(BINARY);
    let run = daemon.current_dir(folder).args(["--game", game]).write_stdin(commands).assert();
    let reply = String::from_utf8(run.success().get_output().stdout.clone()).unwrap();
    reply.trim().strip_prefix("eval ").unwrap_or_else(|| panic!("{reply}")).parse().unwrap()
}

#[test]
fn checkers_learns_from_its_rules_alone_that_pieces_count() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let generations = Learner::start(folder, CHECKERS).generations(5);
    for (number, generation) in (1..).zip(&generations) {
        assert_eq!(generation["generation"], number);
        assert!(generation["positions"].as_u64().unwrap() > 1000, "{generation}");
        assert!(generation["elo_error"].as_f64().unwrap() > 0.0, "{generation}");
        assert_eq!(generation["accepted"], generation["elo"].as_f64().unwrap() > 0.0);
    }
    let [ahead, behind] =
        ["B", "W"].map(|side| evaluate(folder, "checkers", &format!("fen {side}:W26-32:B1-12")));
    assert!(ahead > 50 && behind < -50, "{ahead} {behind}");
    assert!(fs::read_to_string(folder.join("run/progress.svg")).unwrap().contains("core-hours"));
}

#[test]
fn a_run_that_is_killed_in_every_step_learns_the_same_weights() {
    let [whole, killed] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let expected = Learner::start(whole.path(), CHECKERS).generations(2);
    for file in ["games/00001-play.games", "games/00001-test.games", "games/00002-play.games"] {
        Learner::start(killed.path(), CHECKERS).wait_for(&killed.path().join("run").join(file));
        evaluate(killed.path(), "checkers", "startpos");
    }
    Learner::start(killed.path(), CHECKERS).generations(1);
    for (expected, found) in
        expected.iter().zip(history(killed.path())["generations"].as_array().unwrap())
    {
        for key in ["generation", "games", "positions", "elo", "elo_error"] {
            assert_eq!(expected[key], found[key], "{key}");
        }
    }
}

#[test]
fn a_second_run_on_a_folder_is_refused_and_so_is_another_start() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let mut first = Learner::start(folder, CHECKERS);
    first.wait_for(&folder.join("run/games/00001-play.games"));
    assert!(stderr(plyward(folder, CHECKERS).code(1)).contains("another run is learning there"));
    drop(first);
    fs::write(folder.join("notes"), "mine").unwrap();
    for (command, cause) in [
        ("learn --out run", "for the game 'checkers'"),
        ("learn --game checkers --from other --out run", "another --from ('scratch')"),
        ("learn --game checkers --king-buckets 4 --out run", "is for chess"),
        ("learn --game checkers notes --out run", "cannot import notes"),
        ("learn --out .", "holds other files"),
        ("learn --from notes --out new", "not a file of weights"),
        ("learn --hidden 32 --out new", "cannot narrow"),
        ("learn --game tictactoe --out new", "no evaluation to train"),
    ] {
        let error = stderr(plyward(folder, &format!("{command} --minutes 0")).code(1));
        assert!(error.contains(cause), "{command}: {error}");
    }
    assert!(!folder.join("new").exists());
}

#[test]
fn the_games_stay_within_their_budget_and_the_weights_outlive_them() {
    const BUDGET: u64 = (1 << 30) / 100;
    let scratch = tempfile::tempdir().unwrap();
    let (folder, command) = (scratch.path(), format!("{CHECKERS} --disk 0.01"));
    Learner::start(folder, &command).generations(1);
    let games = folder.join("run/games");
    let old = fs::read(games.join("00001-play.games")).unwrap();
    let copies = old[32..].repeat(BUDGET as usize / old.len());
    fs::write(games.join("00000-play.games"), [&old[..32], &copies].concat()).unwrap();
    fs::write(games.join("mine.games"), "mine").unwrap();
    Learner::start(folder, &command).generations(1);
    let sizes = fs::read_dir(&games).unwrap().map(|file| file.unwrap().metadata().unwrap().len());
    assert!(sizes.sum::<u64>() <= BUDGET && games.join("00001-play.games").exists());
    assert!(games.join("mine.games").exists());

    let best = fs::read(folder.join("run/best.weights")).unwrap();
    fs::remove_dir_all(folder.join("run")).unwrap();
    fs::create_dir(folder.join("run")).unwrap();
    fs::write(folder.join("run/best.weights"), &best).unwrap();
    assert!(
        stderr(plyward(folder, &format!("{command} --minutes 0")).success())
            .contains("going on from")
    );
    assert_eq!(fs::read(folder.join("run/best.weights")).unwrap(), best);
    Learner::start(folder, &command).generations(1);
    assert_eq!(fs::read(folder.join("run/first.weights")).unwrap(), best);
}

#[test]
fn chess_and_othello_start_from_their_built_in_weights() {
    for game in ["chess", "othello"] {
        let scratch = tempfile::tempdir().unwrap();
        plyward(scratch.path(), &format!("learn --game {game} --minutes 0 --out run")).success();
        let built_in = format!("{}/weights/{game}.weights", env!("CARGO_MANIFEST_DIR"));
        assert!(
            fs::read(scratch.path().join("run/best.weights")).unwrap()
                == fs::read(built_in).unwrap()
        );
    }
}

#[test]
fn games_from_elsewhere_are_taken_in_once() {
    let scratch = tempfile::tempdir().unwrap();
    let command =
        format!("learn {SAMPLES}/v1.games {SAMPLES}/openbench.pgn.tar --minutes 0 --out run");
    let first = stderr(plyward(scratch.path(), &command).success());
    assert!(
        first.contains("v1.games: imported 2 games") && first.contains(".tar: imported 4 games"),
        "{first}"
    );
    let second = stderr(plyward(scratch.path(), &command).success());
    assert_eq!(second.matches("imported before").count(), 2, "{second}");
    assert_eq!(fs::read_dir(scratch.path().join("run/games")).unwrap().count(), 2);
}

#[test]
fn a_history_of_every_released_version_is_continued() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, run) = (scratch.path(), scratch.path().join("run"));
    fs::create_dir(&run).unwrap();
    fs::copy(format!("{SAMPLES}/v1-learn.json"), run.join("learn.json")).unwrap();
    fs::copy(format!("{SAMPLES}/v2-checkers.weights"), run.join("best.weights")).unwrap();
    let before = history(folder);
    let next = Learner::start(folder, CHECKERS).generations(1).remove(0);
    assert_eq!(next["generation"], before["next_generation"]);
    let kept = before["generations"].as_array().unwrap();
    assert!(
        !kept.is_empty() && history(folder)["generations"].as_array().unwrap().starts_with(kept)
    );
}
