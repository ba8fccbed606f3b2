//! Fuzz targets for the readers of text.

use std::time::Duration;
use std::{io, thread};

use clap::ValueEnum;

use crate::catalog::{self, GameTask};
use crate::engine::{Board, GameKind, Spelling};
use crate::game::{Evaluation, Game, GameHistory, Notation, Score, Variant};
use crate::protocol::Protocol;
use crate::protocol::uci::{self, Fault};
use crate::records::{self, Answers, Ending, MoveNote, Scoresheet, Termination, ggf};
use crate::search::{Limits, Searcher, Table, ThreadPool, WeightsOf};
use crate::support::text::decode;
use crate::tree::{self, Algorithm, Extras, Format, Report, Solution};

fn game_named(name: &str) -> GameKind {
    GameKind::find(&catalog::games(), name).expect("the game is in the list")
}

/// A line break in a message would let a user's text pass for a reply.
fn assert_one_line(message: impl ToString) {
    let message = message.to_string();
    assert!(!message.is_empty() && !message.contains(['\n', '\r']), "{message:?}");
}

/// What clients say to the daemon, and what engines say to the match runner.
pub fn dialects(bytes: &[u8]) {
    for line in decode(bytes).split(['\n', '\r']).map(str::trim) {
        for Fault::Error(message) | Fault::Warning(message) in uci::parse(line).faults {
            assert_one_line(message);
        }
        // This parses the line as NBoard and as GTP.
        Protocol::opened_by(line, true);
        crate::arena::fuzz::hear(line);
    }
}

pub fn positions(bytes: &[u8]) {
    struct ReadAndSearch<'a>(&'a str);
    impl GameTask for ReadAndSearch<'_> {
        type Output = ();

        fn run<S: Searcher>(self) {
            match S::Game::parse_position(self.0, &mut Vec::new()) {
                Err(refusal) => assert_one_line(refusal),
                Ok(position) => {
                    assert_reads_its_own_text(&GameHistory::new(position.clone()), S::Game::NAME);
                    search::<S>(position, Default::default());
                }
            }
        }
    }
    let text = decode(bytes);
    catalog::games().into_iter().for_each(|game| catalog::run_for(game, ReadAndSearch(&text)));
}

/// Two plies of search, which must end in a legal move.
pub fn search<S: Searcher>(position: S::Game, weights: WeightsOf<S>) {
    assert!(!position.evaluate(&weights).is_mate());
    let limits = Limits { nodes: Some(200), ..Limits::depth(2) };
    let mut table = Table::new(1).expect("there is a mebibyte");
    let legal = position.legal_moves().to_vec();
    let found =
        ThreadPool::<S>::new(weights).best_move(&GameHistory::new(position), limits, &mut table);
    assert!(found.map_or(legal.is_empty(), |found| legal.contains(&found.lines[0].moves[0])));
}

/// A position on the first line, and words to play from it or else from the start.
pub fn moves(bytes: &[u8]) {
    let text = decode(bytes);
    let (position, words) = text.split_once('\n').unwrap_or(("", &text));
    for game in catalog::games() {
        let mut board = (game.new_board)();
        let _ = board.set_up(Some(position));
        for word in words.split_whitespace() {
            let before = board.key();
            if let Err(refusal) = board.play_word(word) {
                assert_one_line(refusal);
                assert_eq!(board.key(), before, "a refused word changes nothing");
            }
        }
        assert_reads_its_own_text(&*board, game.name);
    }
}

fn assert_reads_its_own_text(board: &dyn Board, game: &str) {
    let mut copy = (game_named(game).new_board)();
    for spelling in [Spelling::Protocol(None), Spelling::Record] {
        board.transcript(spelling).replay(&mut *copy).expect("a transcript can be replayed");
        assert_eq!(copy.position_text(), board.position_text());
    }
    copy.set_up(Some(&board.position_text())).expect("a position's text can be read");
    assert_eq!(copy.legal_moves(Variant::Standard), board.legal_moves(Variant::Standard));
    assert!(!board.diagram().is_empty());
}

/// Each game of a file must survive being written and read again.
pub fn records(game: &str, bytes: &[u8]) {
    let (game, text) = (game_named(game), decode(bytes));
    ggf::time_left(&text);
    assert_eq!(records::count(&text, game), records::read(&text, game).count());
    for entry in records::read(&text, game) {
        let Ok(records::Loaded { board, .. }) = entry.map_err(assert_one_line) else { continue };
        let transcript = board.transcript(Spelling::Record);
        let note = MoveNote { score: Some(Score(1)), depth: 1, time: Duration::ZERO };
        let name: String = text.chars().take(40).collect();
        let sheet = Scoresheet {
            game,
            event: &name,
            round: name.clone(),
            date: jiff::Timestamp::UNIX_EPOCH,
            players: [&name, &name],
            time_controls: Default::default(),
            notes: &vec![note; transcript.moves.len() / 2],
            transcript,
            ending: &Ending {
                winner: None,
                margin: None,
                termination: Termination::Adjudication,
                description: name.clone(),
            },
        };
        let written = sheet.text();
        let again = records::read(&written, game).map(|it| it.map(|it| it.board.position_text()));
        assert_eq!(again.collect::<Vec<_>>(), [Ok(board.position_text())], "{written}");
    }
}

/// Positions with their expected answers.
pub fn problems(game: &str, bytes: &[u8]) {
    let (game, text) = (game_named(game), decode(bytes));
    for entry in records::read(&text, game) {
        let Ok(loaded) = entry.map_err(assert_one_line) else { continue };
        let position = loaded.board.position_text();
        let spell = |mv: &str| {
            let mut board = (game.new_board)();
            board.set_up(Some(&position)).expect("a position's text can be read");
            board.play_move(mv, Variant::Standard).map_err(|refusal| refusal.0)
        };
        if let Ok(answers) = Answers::parse(&loaded.operations, spell).map_err(assert_one_line) {
            answers.are_met_by(None, Score::win_in(1), true);
            answers.describe(str::to_owned);
        }
    }
}

pub fn tree(bytes: &[u8]) {
    let text = decode(bytes);
    tree::is_tree_text(&text);
    let Ok(tree) = tree::read(&text, None, &mut Vec::new()).map_err(assert_one_line) else {
        return;
    };
    // The length picks among the ways to solve and show it.
    let algorithms = Algorithm::value_variants();
    let explain = || {
        let algorithm = algorithms[bytes.len() % algorithms.len()];
        let mut solution = Solution::new(&tree, algorithm);
        if algorithm == Algorithm::Minimax {
            solution.set_traps();
        }
        let report = Report::new(&solution, 1 + bytes.len() % 23);
        let format = Format::value_variants()[bytes.len() % Format::value_variants().len()];
        let extras = Extras { trace: true, strategy: true };
        report.write(format, extras, &mut io::sink()).expect("a sink takes everything");
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(tree::STACK_BYTES);
        worker.spawn_scoped(scope, explain).expect("a thread can be started");
    });
}
