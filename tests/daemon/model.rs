//! Random interleavings of every command, checked against a model of what each is owed.

use std::collections::VecDeque;
use std::time::Duration;

use fastrand::Rng;

use crate::client::{Client, Info};

const GAMES: [&str; 6] = ["chess", "othello", "checkers", "tictactoe", "tree", "go"];
const STARTS: [(&str, &str); 6] = [
    ("chess", "fen r3k2r/8/8/8/8/8/1p4P1/R3K2R w KQkq - 90 70"),
    ("chess", "fen 1r2k1r1/2pppp2/8/8/8/8/2PPPP2/1R2K1R1 w GBgb - 0 1"),
    ("chess", "fen 7k/5Q2/5K2/8/8/8/8/8 w - - 0 1"),
    ("checkers", "fen W:WK10,K14:BK1"),
    ("tree", "fen [[3,[12,1],8],[2,4,6],[14,5,[2,[7,-7]]]]"),
    ("tree", "fen [[0,0],[0,1],[1,1,1,-1]] min"),
];
const QUESTIONS: &str = "uci; ugi; d; legal; eval; help; query p1turn; query gameover; \
    query result; debug on; register later; # a comment; ; banana; query; go perft x; setoption";
const OPTIONS: [(&str, &[&str]); 14] = [
    ("Threads", &["1", "2", "3", "4", "0"]),
    ("Hash", &["1", "2", "-1", "99999999999"]),
    ("MultiPV", &["1", "1", "3", "500"]),
    ("Move Overhead", &["0", "10", "10000"]),
    ("Ponder", &["true", "false"]),
    ("Clear Hash", &[""]),
    ("UCI_ShowWDL", &["true", "false", "maybe"]),
    ("UCI_LimitStrength", &["true", "false", "false"]),
    ("UCI_Elo", &["600", "1100", "2700", "3"]),
    ("SyzygyPath", &["", "no-such-folder"]),
    ("EvalFile", &["", "", "handwritten", "discs", "no-such-file"]),
    ("Search", &["tuned", "tuned", "fullwidth"]),
    ("Opponent", &["perfect", "perfect", "perfect", "random"]),
    ("Contempt", &["1"]),
];
const SHORT_LIMITS: &str = "depth 0; depth 1; depth 3; nodes 0; nodes 1; nodes 700; movetime 0; \
    movetime 2; mate 1 nodes 300; wtime 30 btime 30; wtime -5 btime 0 winc 1 binc 1 movestogo 0; \
    p1time 9 p2time 9 movestogo 1; depht 3; depth 2 wtime 9223372036854775807 btime 1e99; \
    depth 2 wtime 99999999999999999999 btime 99999999999999999999 winc 99999999999999999999 \
    binc 99999999999999999999 movestogo 99999999999999999999";
const ENDLESS_LIMITS: &str = "depth 999; mate 99999999999; movetime 99999999999999999999; \
    nodes 99999999999999999999";

pub fn one_of<'a>(random: &mut Rng, choices: &'a str) -> &'a str {
    random.choice(choices.split("; ").collect::<Vec<_>>()).unwrap()
}

struct Position {
    game: &'static str,
    /// Ends in a list of moves, so that more can follow.
    command: String,
    /// Without `UCI_Chess960`, and with it.
    legal: [Vec<String>; 2],
}

/// The positions of random games, each game's start first. A daemon that never searches, and is
/// asked one thing at a time, says what is legal in them.
fn random_positions(random: &mut Rng) -> Vec<Position> {
    let (mut referee, mut positions) = (Client::new(), Vec::new());
    for (game, start) in GAMES.map(|game| (game, "startpos")).into_iter().chain(STARTS) {
        let mut command = format!("position {start} moves");
        referee.send(&format!("setoption name Game value {game}"));
        for _ in 0..if start == "startpos" { 80 } else { 15 } {
            let legal = [false, true].map(|is_960| {
                referee.send(&format!("setoption name UCI_Chess960 value {is_960}"));
                let replies = referee.send(&format!("{command}; legal")).until("legal");
                replies.0[0].split(' ').skip(1).map(String::from).collect::<Vec<_>>()
            });
            let next = random.choice(&legal[0]).map(|mv| format!("{command} {mv}"));
            positions.push(Position { game, command, legal });
            let Some(next) = next else { break };
            command = next;
        }
    }
    positions
}

/// A `go` that has not had its `bestmove`.
struct Owed<'a> {
    position: Option<&'a Position>,
    allowed: Vec<String>,
}

/// What the client still has to send before the latest search may end.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Nothing,
    PonderHit,
    Stop,
}

struct Model<'a> {
    daemon: Client,
    random: Rng,
    positions: &'a [Position],
    game: &'static str,
    position: Option<&'a Position>,
    is_960: bool,
    wanted: Wanted,
    moves_owed: VecDeque<Owed<'a>>,
    readyoks_owed: usize,
    /// Commands that play out every line that the daemon gave.
    lines_to_check: Vec<String>,
    commands: usize,
}

impl<'a> Model<'a> {
    fn send(&mut self, command: &str) {
        self.commands += 1;
        self.daemon.send(command);
    }

    /// A command that needs the engine, and so ends a search that would wait for the client.
    fn change(&mut self, command: &str) {
        self.wanted = Wanted::Nothing;
        self.send(command);
    }

    fn step(&mut self) {
        let random = &mut self.random.fork();
        let positions = self.positions;
        let of_game = |game| positions.iter().filter(move |it| it.game == game);
        match random.u32(..100) {
            0..25 => self.go(),
            25..42 => {
                let position = random.choice(of_game(self.game).collect::<Vec<_>>()).unwrap();
                self.position = Some(position);
                self.change(&position.command);
            }
            42 => {
                self.position = None;
                self.change(one_of(random, "position; position fen ?; position startpos moves z9"));
            }
            43..53 => {
                self.readyoks_owed += 1;
                self.send("isready");
            }
            53..59 => self.change("stop"),
            59..64 => self.ponder_hit(),
            64..71 => {
                let (name, values) = OPTIONS[random.usize(..OPTIONS.len() + 3).saturating_sub(3)];
                let value = random.choice(values).unwrap();
                self.change(&format!("setoption name {name} value {value}"));
            }
            71 => {
                self.is_960 = random.bool();
                self.change(&format!("setoption name UCI_Chess960 value {}", self.is_960));
            }
            72 => {
                let game = random.choice(GAMES).unwrap();
                if std::mem::replace(&mut self.game, game) != game {
                    self.position = of_game(game).next();
                }
                self.change(&format!("setoption name Game value {game}"));
            }
            73..76 => self.change(one_of(random, "ucinewgame; uginewgame; go perft 0; go perft 2")),
            76..86 => self.send(one_of(random, QUESTIONS)),
            86..90 => std::thread::sleep(Duration::from_micros(random.u64(..1000))),
            _ => self.catch_up(),
        }
    }

    fn go(&mut self) {
        let random = &mut self.random.fork();
        let legal = self.position.map(|it| it.legal[usize::from(self.is_960)].clone());
        let (mut allowed, mut only) = (legal.unwrap_or_default(), String::new());
        if !allowed.is_empty() && random.u32(..6) == 0 {
            allowed = random.choose_multiple(allowed, 2);
            only = format!("searchmoves {} z9", allowed.join(" "));
        }
        let (limits, wanted) = match random.u32(..20) {
            0 | 1 => (one_of(random, "; infinite; ponder; infinite depth 1").into(), Wanted::Stop),
            2..5 => (format!("ponder {}", one_of(random, SHORT_LIMITS)), Wanted::PonderHit),
            5 => (one_of(random, ENDLESS_LIMITS).into(), Wanted::Nothing),
            _ => (one_of(random, SHORT_LIMITS).into(), Wanted::Nothing),
        };
        self.moves_owed.push_back(Owed { position: self.position, allowed });
        self.change(&format!("go {limits} {only}"));
        self.wanted = wanted;
        if ENDLESS_LIMITS.split("; ").any(|endless| endless == limits) {
            self.change("stop");
        }
    }

    fn ponder_hit(&mut self) {
        // Without a limit, the search would now run for ever.
        if self.wanted == Wanted::Stop {
            self.send("stop");
        }
        self.change("ponderhit");
    }

    /// Waits for all that is owed, having checked that a search that has to wait does so.
    fn catch_up(&mut self) {
        if self.wanted != Wanted::Nothing {
            self.readyoks_owed += 1;
            self.send("isready");
            while self.readyoks_owed > 0 {
                self.hear_next();
            }
            assert!(!self.moves_owed.is_empty(), "a bestmove came before it was wanted");
            self.ponder_hit();
        }
        while self.readyoks_owed > 0 || !self.moves_owed.is_empty() {
            self.hear_next();
        }
    }

    fn hear_next(&mut self) {
        let line = self.daemon.next_line().expect("the daemon has ended");
        self.hear(&line);
    }

    fn hear(&mut self, line: &str) {
        assert!(!line.contains("which is a bug"), "{line}");
        let mut moves = Vec::new();
        let position = self.moves_owed.front().and_then(|owed| owed.position);
        if line == "readyok" {
            self.readyoks_owed = self.readyoks_owed.checked_sub(1).expect("a readyok too many");
        } else if let Some(rest) = line.strip_prefix("bestmove ") {
            let Owed { allowed, .. } = self.moves_owed.pop_front().expect("a bestmove too many");
            if !allowed.is_empty() || rest != "(none)" {
                moves = rest.split(" ponder ").collect();
                assert!(allowed.iter().any(|mv| mv == moves[0]), "{line}, not {allowed:?}");
            }
        } else if line.starts_with("info depth") {
            moves = Info(line).pv();
        }
        if !moves.is_empty() {
            let Position { game, command, .. } = position.expect("moves without a position");
            let moves = moves.join(" ");
            self.lines_to_check
                .push(format!("setoption name Game value {game}; {command} {moves}"));
        }
    }

    /// Either way of ending must still bring all that is owed.
    fn end(mut self) {
        if self.random.bool() {
            self.send("quit");
        }
        self.daemon.finish().0.iter().for_each(|line| self.hear(line));
        assert_eq!((self.moves_owed.len(), self.readyoks_owed), (0, 0));
        // Sorted, so that the game seldom changes.
        self.lines_to_check.sort();
        self.lines_to_check.dedup();
        let replies = Client::new().send(&self.lines_to_check.join("; ")).finish();
        assert_eq!(replies.0, [""; 0]);
    }
}

fn converse(seeds: std::ops::Range<u64>, commands_each: usize) {
    for seed in seeds {
        println!("seed {seed}");
        let mut random = Rng::with_seed(seed);
        let positions = random_positions(&mut random);
        let game = GAMES[seed as usize % GAMES.len()];
        let mut model = Model {
            daemon: Client::new(),
            random,
            positions: &positions,
            game,
            position: positions.iter().find(|it| it.game == game),
            is_960: false,
            wanted: Wanted::Nothing,
            moves_owed: VecDeque::new(),
            readyoks_owed: 0,
            lines_to_check: Vec::new(),
            commands: 0,
        };
        model.send("setoption name Hash value 1");
        model.send(&format!("setoption name Game value {game}"));
        while model.commands < commands_each {
            model.step();
        }
        model.end();
    }
}

#[test]
fn every_go_gets_one_legal_move_and_every_isready_one_readyok() {
    converse(0..5, 600);
}

#[test]
#[ignore = "takes minutes"]
fn a_million_commands() {
    converse(100..300, 5000);
}
