//! Fuzz targets for the readers of text.

use std::cell::RefCell;
use std::{io, thread};

use clap::ValueEnum;

use crate::app::App;
use crate::board::{Command, Request};
use crate::engine::{Board, Engine, Order, Spelling};
use crate::game::Score;
use crate::protocol::Protocol;
use crate::protocol::uci::{self, Fault};
use crate::records::{self, Answers, Document, ggf};
use crate::search::Limits;
use crate::support::text::decode;
use crate::tree::{self, Algorithm, Extras, Format, Report, Solution};

pub fn start_of(game: &str) -> Board {
    App::new().games().find(game).expect("the game is in the list").start()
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

/// The words after `plyward match`: its own flags, or those of fastchess and cutechess-cli.
pub fn match_flags(bytes: &[u8]) {
    let text = decode(bytes);
    let words = ["plyward", "match"].into_iter().chain(text.split([' ', '\n']));
    let refusal = crate::cli::refusal(&App::new().registrations, words.map(Into::into).collect());
    assert!(refusal.is_none_or(|message| !message.trim().is_empty()));
}

/// What a browser says to the board's server.
pub fn request(bytes: &[u8]) {
    if let Ok(Some(request)) = Request::parse(bytes) {
        assert!(request.admit(8000, "secret").is_err() || decode(bytes).contains("secret/"));
    }
    let _ = Command::parse(&decode(bytes));
}

pub fn positions(bytes: &[u8]) {
    thread_local! {
        static ENGINE: RefCell<Engine> = {
            let mut engine = Engine::new(App::new().games(), start_of("chess").game()).expect("it starts");
            engine.resize_table(1).expect("there is a mebibyte");
            engine.into()
        };
    }
    for mut board in App::new().games().iter().map(|game| game.start()) {
        if board.set_up(Some(&decode(bytes)), &mut Vec::new()).map_err(assert_one_line).is_ok() {
            assert_reads_its_own_text(&board);
            let (legal, limits) = (
                board.legal_moves(Spelling::Protocol),
                Limits { nodes: Some(200), ..Limits::depth(2) },
            );
            let found =
                ENGINE.with_borrow_mut(|it| it.search(&board, Order::new(limits, it.options)));
            assert!(
                found.failure.is_none()
                    && found.best.map_or(legal.is_empty(), |it| legal.contains(&it))
            );
        }
    }
}

/// A position on the first line, and words to play from it or else from the start.
pub fn moves(bytes: &[u8]) {
    let text = decode(bytes);
    let (position, words) = text.split_once('\n').unwrap_or(("", &text));
    for mut board in App::new().games().iter().map(|game| game.start()) {
        let _ = board.set_up(Some(position), &mut Vec::new());
        for word in words.split_whitespace() {
            let before = board.key();
            if let Err(refusal) = board.play_word(word) {
                assert_one_line(refusal);
                assert_eq!(board.key(), before, "a refused word changes nothing");
            }
        }
        assert_reads_its_own_text(&board);
    }
}

fn assert_reads_its_own_text(board: &Board) {
    let at = |text: Option<String>, moves: Vec<String>| {
        let mut start = board.game().start();
        start.configure_all(&board.changed_settings()).expect("its settings are read back");
        start.at(text.as_deref(), &moves.join(" "), &mut Vec::new()).expect("it is read back")
    };
    for spelling in [Spelling::Protocol, Spelling::Record] {
        assert_eq!(
            at(board.start_text(), board.moves_from(0, spelling)).position_text(),
            board.position_text()
        );
    }
    let legal = at(Some(board.position_text()), Vec::new()).legal_moves(Spelling::Record);
    assert!(board.legal_moves(Spelling::Record).iter().all(|mv| legal.contains(mv)));
    assert!(!board.diagram().is_empty());
}

/// Each game of a file must survive being written and read again, and then stay as it is.
pub fn records(game: &str, bytes: &[u8]) {
    let (start, text) = (start_of(game), decode(bytes));
    ggf::time_left(&text);
    assert_eq!(records::count(&text, &start), records::read(&text, &start).count());
    let rewrite = |document: &Document| {
        let written = document.text();
        let mut again: Vec<_> = records::read(&written, &start).collect();
        assert!(matches!(again[..], [Ok(_)]), "{written}");
        again.remove(0).expect("it was checked")
    };
    for entry in records::read(&text, &start) {
        let Ok(mut loaded) = entry.map_err(assert_one_line) else { continue };
        let (name, last): (String, _) = (text.chars().take(40).collect(), loaded.document.last());
        loaded.document.set_tag("White", &name);
        loaded.document[last].comments.push(name);
        let again = rewrite(&loaded.document);
        assert_eq!(again.board.position_text(), loaded.board.position_text());
        assert_eq!(rewrite(&again.document).document.text(), again.document.text());
    }
}

/// Positions with their expected answers.
pub fn problems(game: &str, bytes: &[u8]) {
    for entry in records::read(&decode(bytes), &start_of(game)) {
        let Ok(loaded) = entry.map_err(assert_one_line) else { continue };
        if let Ok(answers) =
            Answers::parse(&loaded.operations, &loaded.board).map_err(assert_one_line)
        {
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
        let format = Format::value_variants()[bytes.len() / 4 % Format::value_variants().len()];
        let mut solution = Solution::new(&tree, algorithm);
        if bytes.len() % 7 == 1 && format != Format::Json {
            solution = Solution::blank(&tree, algorithm);
        } else if algorithm == Algorithm::Minimax {
            solution.set_traps();
        }
        let report = Report::new(&solution, format, 1 + bytes.len() % 23);
        let extras = Extras { trace: true, strategy: true };
        let written = report.write(extras, &mut io::sink());
        assert!(written.is_ok() || format == Format::Tikz, "only TeX limits a picture's size");
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(tree::STACK_BYTES);
        worker.spawn_scoped(scope, explain).expect("a thread can be started");
    });
}
