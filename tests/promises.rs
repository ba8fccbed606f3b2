//! What a program that was written against a release relies on: flags, options, commands, the words
//! of replies and the keys of JSON. Stored files are opened by the tests of their own formats.
//!
//! A list in `tests/data/promises` holds what its release was seen to do. This writes a `new.txt` there:
//! `RELEASE=path/to/plyward cargo test --test promises -- --ignored record`.
//! The program has to be called `plyward`, since a match names its engines after their files.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use assert_cmd::Command;
use serde_json::Value;

const GAMES: [&str; 5] = ["chess", "othello", "checkers", "tictactoe", "tree"];

/// Lines are separated by semicolons and a space.
const DIALOGUES: [&str; 22] = [
    "ugi; uginewgame; isready; query p1turn; query gameover; query result",
    "debug on; register later; ucinewgame; position startpos moves e2e4; legal; eval; stop",
    "go perft 2",
    "go depth 3",
    "go nodes 50 searchmoves e2e4",
    "go movetime 20",
    "go wtime 300 btime 300 winc 1 binc 1 movestogo 9",
    "go p1time 300 p2time 300 p1inc 1 p2inc 1",
    "go infinite; stop",
    "go ponder depth 2; ponderhit",
    "position fen k7/8/1K6/8/8/8/8/7R w - - 0 1; go mate 1",
    "setoption name MultiPV value 2; setoption name UCI_ShowWDL value true; go depth 2",
    "setoption name Clear Hash; setoption name Game value reversi; go depth 2",
    "setoption name Game value tree; position fen [[3,12],[2,4]] min; go depth 2",
    "nboard 2; set depth 2; set contempt 0; move F5; hint 2; learn",
    "nboard 2; set depth 2; set game (;GM[Othello]B[F5]W[F6];); go",
    "nboard 2; set depth 2; move F5; analyze",
    "nboard 2; ping 1",
    "protocol_version; name; version; known_command play; list_commands; list_games",
    "boardsize 8; set_game Othello; komi 0; clear_board; play b f5; undo",
    "boardsize 8; time_settings 1 0 0; time_left b 1 0; reg_genmove b; genmove b",
    "gogui-rules_game_id; gogui-rules_board_size; gogui-rules_side_to_move",
];

/// Words that come and go with the course of a search.
const INCIDENTAL: [&str; 3] = ["lowerbound", "upperbound", "ponder"];

/// The arguments, in which `SELF` is the program, and stdin.
const JSON_RUNS: [(&str, &str); 9] = [
    ("analyse - --depth 2 --json", "k7/8/1K6/8/8/8/8/7R w - - bm Rh8#; id \"mate\";"),
    ("analyse - --nodes 300 --json", "e4 e5"),
    ("analyse - --game othello --depth 2 --json", "f5d6c3"),
    ("analyse - --game tictactoe --exact --json", "b2 a1"),
    ("tree [[3,12,8],[2,4,6]] --json", ""),
    ("tree [[3,12,8],[2,4,6]] --trace --json", ""),
    ("tree --game tictactoe startpos --depth 2 --json", ""),
    ("match SELF SELF --game tictactoe --each depth=9 --games 2 --json", ""),
    ("match SELF SELF --game tictactoe --each depth=9 --games 2 --sprt --json", ""),
];

struct Survey<'a> {
    program: &'a str,
    facts: BTreeSet<String>,
}

impl<'a> Survey<'a> {
    fn of(program: &'a str) -> BTreeSet<String> {
        let mut survey = Self { program, facts: BTreeSet::new() };
        survey.flags();
        GAMES.into_iter().for_each(|game| survey.options(game));
        DIALOGUES.into_iter().for_each(|dialogue| survey.replies(dialogue));
        for (arguments, input) in JSON_RUNS {
            let output = survey.stdout(arguments, input);
            for value in serde_json::Deserializer::from_str(&output).into_iter() {
                survey.keys(&format!("{arguments} => "), &value.unwrap());
            }
        }
        survey.facts
    }

    fn stdout(&self, arguments: &str, input: &str) -> String {
        let arguments = arguments.split_whitespace().map(|it| it.replace("SELF", self.program));
        let mut command = Command::new(self.program);
        let command = command.args(arguments).write_stdin(input).timeout(Duration::from_secs(60));
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    }

    fn flags(&mut self) {
        let help = self.stdout("-h", "");
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let subcommands = listed.map_while(|line| line.split_whitespace().next());
        for subcommand in subcommands.filter(|name| *name != "help").chain([""]) {
            self.facts.insert(format!("plyward {subcommand}"));
            for line in self.stdout(&format!("{subcommand} -h"), "").lines() {
                let words = line.split([' ', ',']).filter(|word| !word.is_empty());
                let flags = words.take_while(|word| word.starts_with('-'));
                self.facts.extend(flags.map(|flag| format!("plyward {subcommand} {flag}")));
            }
        }
    }

    /// A combo may gain choices, so each is a fact of its own.
    fn options(&mut self, game: &str) {
        let replies = self.stdout(&format!("--game {game}"), "uci");
        for line in replies.lines().filter(|line| line.starts_with("option ")) {
            let mut parts = line.split(" var ");
            let option = format!("{game}: {}", parts.next().unwrap());
            self.facts.extend(parts.map(|choice| format!("{option} var {choice}")));
            self.facts.insert(option);
        }
    }

    /// Moves and numbers have digits. The other words are the form of a reply.
    fn replies(&mut self, dialogue: &str) {
        let replies = self.stdout("", &dialogue.replace("; ", "\n"));
        let is_form = |word: &&str| !word.contains(char::is_numeric) && !INCIDENTAL.contains(word);
        let lines = replies.lines().filter(|it| !it.starts_with("option") && !it.starts_with("id"));
        let words: BTreeSet<_> = lines.flat_map(str::split_whitespace).filter(is_form).collect();
        let is_accepted = !words.contains("error:") && !words.contains("?");
        let words = words.into_iter().chain(is_accepted.then_some("(no error)"));
        self.facts.extend(words.map(|word| format!("{dialogue} => {word}")));
    }

    fn keys(&mut self, path: &str, value: &Value) {
        let kind = match value {
            Value::Object(fields) => {
                return fields.iter().for_each(|(key, it)| self.keys(&format!("{path}.{key}"), it));
            }
            Value::Array(items) => {
                return items.iter().for_each(|item| self.keys(&format!("{path}[]"), item));
            }
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
        };
        self.facts.insert(format!("{path}: {kind}"));
    }
}

#[test]
fn what_each_release_did_is_still_done() {
    let facts = Survey::of(env!("CARGO_BIN_EXE_plyward"));
    let lists = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/promises")).unwrap();
    let promised: String =
        lists.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
    assert!(promised.lines().count() > 300);
    let broken: Vec<_> = promised.lines().filter(|fact| !facts.contains(*fact)).collect();
    assert!(broken.is_empty(), "no longer true:\n{}", broken.join("\n"));
}

#[test]
#[ignore = "it makes the list of a release"]
fn record() {
    let facts = Survey::of(&std::env::var("RELEASE").expect("RELEASE names a release's program"));
    assert!(!facts.is_empty());
    let list: String = facts.into_iter().map(|fact| fact + "\n").collect();
    fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/promises/new.txt"), list).unwrap();
}
