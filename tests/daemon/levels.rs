//! Limited strength. Its play is random, so each bound here leaves a wide margin.

use std::collections::HashSet;
use std::process::Command;

use crate::client::{BINARY, run};

fn at(elo: u32) -> String {
    format!("setoption name UCI_LimitStrength value true; setoption name UCI_Elo value {elo}")
}

#[test]
fn a_level_varies_its_move_and_gives_the_one_that_it_reported() {
    for game in ["chess", "othello", "checkers", "tictactoe", "go"] {
        let searches = ["ucinewgame; go movetime 60000"; 30].join("; ");
        let replies = run(&format!("setoption name Game value {game}; {}; {searches}", at(600)));
        assert!(replies.best_moves().into_iter().collect::<HashSet<_>>().len() > 1, "{game}");
        assert_eq!(replies.best_moves()[29], replies.last_info().pv()[0]);
    }
}

#[test]
fn a_level_leaves_no_trace_in_a_search_at_full_strength() {
    let nodes = |before: &str| run(&format!("{before}; go depth 7")).last_info().number("nodes");
    let weakened =
        format!("{}; go depth 5; setoption name UCI_LimitStrength value false", at(2000));
    for before in [&weakened, "setoption name UCI_Elo value 600", &at(2700)] {
        assert_eq!(nodes(before), nodes("isready"), "{before}");
    }
}

#[test]
fn a_much_higher_level_wins_a_match_in_every_game() {
    for game in ["chess", "othello", "checkers", "tictactoe"] {
        let mut command = Command::new(BINARY);
        command.args(["match", "--game", game, "--games", "20", "--json"]);
        for elo in [2100, 600] {
            command.args(["--engine", &format!("cmd={BINARY}"), &format!("option.UCI_Elo={elo}")]);
        }
        command.args(["--each", "option.UCI_LimitStrength=true", "depth=50"]);
        let result: serde_json::Value =
            serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
        assert!(result["wins"].as_u64() > result["losses"].as_u64(), "{game}: {result}");
    }
}
