//! The daemon as a person at a terminal sees it.
#![cfg(unix)]

mod screen;

use std::fs;
use std::path::Path;

use screen::Screen;

const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const UP: &str = "\x1b[A";

fn chess() -> Screen {
    Screen::of("chess", Path::new("."))
}

#[test]
fn a_client_that_speaks_at_once_sees_the_bare_protocol() {
    let mut screen = Screen::start(|command| command, "uci\nisready\n");
    let text = screen.wait(0, |text| text.contains("readyok"));
    assert!(text.starts_with("uci\nisready\nid name Plyward"), "{text}");
    assert!(!screen.bytes.contains(&0x1b));
}

#[test]
fn a_later_handshake_keeps_the_game_and_the_lines_typed_after_it() {
    let mut screen = chess();
    screen.ask("e4", "Black to move");
    screen.press("uci\rquery p1turn\r");
    screen.wait(0, |text| text.contains("uciok\nresponse false"));
    let handed_over = screen.bytes.len();
    screen.press("go depth 1\r");
    screen.wait(0, |text| text.contains("info depth 1") && text.contains("bestmove"));
    assert!(!screen.bytes[handed_over..].contains(&0x1b));
    screen.press("quit\r");
    screen.await_exit();
}

#[test]
fn a_search_leaves_the_line_being_typed_alone_and_ends_with_ctrl_c() {
    let mut screen = chess();
    screen.ask("go", "Depth");
    screen.press("half a li");
    screen.wait(0, |text| text.ends_with("chess> half a li"));
    let row = screen.row();
    let text =
        screen.wait(0, |text| text.lines().count() > row + 2 && text.ends_with("chess> half a li"));
    let rows: Vec<_> = text.lines().skip_while(|row| !row.starts_with("Depth")).skip(1).collect();
    for row in &rows[..rows.len() - 1] {
        assert_eq!((row.find('s'), row.find(" 1. ")), (Some(24), Some(33)), "{text}");
    }
    screen.press(CTRL_C);
    screen.await_prompt(row, "Best move: 1. ");
    screen.ask("go", "Depth");
    screen.press(CTRL_D);
    screen.await_exit();
}

#[test]
fn tab_completes_and_the_arrow_recalls() {
    let mut screen = chess();
    screen.ask("nf\t", "After 1. Nf3:");
    screen.ask("und\t", "White to move");
    screen.ask(&UP.repeat(2), "After 1. Nf3:");
    screen.press("seto\tn\tmul\t");
    screen.wait(0, |text| text.ends_with("chess> setoption name MultiPV value"));
}

#[test]
fn colour_marks_the_last_move_unless_it_is_turned_off() {
    let mut plain = chess();
    assert!(plain.ask("e2-e4!", "Black to move").contains(" 4  .  .  .  . [P] .  .  ."));
    assert!(!String::from_utf8_lossy(&plain.bytes).contains("48;5;"));

    let mut coloured = Screen::start(|command| command, "");
    coloured.await_prompt(0, "");
    let eighth_rank = coloured.row() as u16 + 2;
    coloured.ask("e4", "Black to move");
    let square = |file: u16, rank: u16| {
        let cell = coloured.emulator.screen().cell(eighth_rank + 8 - rank, 1 + 3 * file).unwrap();
        (cell.contents().chars().next(), cell.bgcolor())
    };
    assert_eq!((square(5, 4).0, square(5, 4).1), (Some('♟'), square(5, 2).1));
    assert_ne!(square(5, 4).1, square(3, 4).1);
}

#[test]
fn a_refused_line_says_why_and_changes_nothing() {
    let mut screen = chess();
    screen.ask("1. Nf3 d5 2.d3 e6", "White to move");
    for (line, message) in [
        ("Nd2", "error: 'Nd2' could be Nbd2 or Nfd2"),
        ("e4 e4 Ke3", "error: 'e4' is not a legal move for Black"),
        ("udno", "did you mean 'undo'?"),
        ("position startpos moves e5", "error: position refused at move 1"),
        ("8/8/8/8/8/8/8/8 w", "error: position refused: White's king is missing"),
        ("play purple", "error: 'play' takes 'white' or 'black'"),
        ("tree 99", "from 1 to 5"),
        ("load nothing.pgn", "error: cannot read 'nothing.pgn'"),
    ] {
        screen.ask(line, message);
    }
    assert_eq!(screen.ask("moves", "1."), "1. Nf3 d5 2. d3 e6\nchess>");
}

#[test]
fn the_engine_replies_announces_the_result_and_takes_back_both_moves() {
    let mut screen = chess();
    screen.ask("f3 e5", "White to move");
    screen.ask("play 2400", "You play White. I play Black, at level 2400.");
    let reply = screen.ask("g4", "Black wins by checkmate.");
    assert!(reply.starts_with("I play 2... Qh4#"), "{reply}");
    screen.ask("undo", "After 1... e5: White to move.");
    screen.ask("play black", "I play 2. ");
}

#[test]
fn why_and_tree_give_the_minimax_values() {
    let mut screen = Screen::of("tree", Path::new("."));
    let words = |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ");
    screen.ask("[[3,12],[2,4],[14,5]]", "MAX to move");
    assert!(words(screen.ask("why", "Best answer")).ends_with(") 3 +5 2 1 +3 1 2 +2 1 tree>"));
    let tree = words(screen.ask("tree", "└─"));
    assert!(
        tree.contains("├─ 3 +5 │ ├─ 2 +5 │ └─ 1 +14 ├─ 1 +3 │ ├─ 1 +3 │ └─ 2 +12 └─ 2 +2"),
        "{tree}"
    );
    screen.ask("hint", "Try 3 (MAX: +5).");
}

#[test]
fn every_game_is_played_saved_and_loaded_again() {
    let folder = tempfile::tempdir().unwrap();
    for (game, mv, file, unfinished) in [
        ("chess", "e4", "chess.pgn", "[Result \"*\"]"),
        ("othello", "f5", "othello.ggf", "RE[?]"),
        ("checkers", "11-15", "checkers.pdn", "[Result \"*\"]"),
        ("tictactoe", "b2", "tictactoe.pgn", "[Result \"*\"]"),
        ("tree", "1", "tree.pgn", "[Result \"1-0\"]"),
    ] {
        let mut screen = Screen::of(game, folder.path());
        screen.ask("play 900", "You play");
        screen.ask(mv, "After ");
        let moves = screen.ask("moves", mv);
        screen.ask(&format!("save {game}"), &format!("Saved as '{file}'."));
        assert!(fs::read_to_string(folder.path().join(file)).unwrap().contains(unfinished));

        let mut other =
            Screen::of(if game == "chess" { "othello" } else { "chess" }, folder.path());
        other.ask(&format!("load {game}"), "After ");
        assert_eq!(other.ask("moves", mv), moves);
    }
}

#[test]
fn save_replaces_a_file_only_when_told_to() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut screen) =
        (folder.path().join("my games.pgn"), Screen::of("chess", folder.path()));
    let games = "\u{feff}[Event \"a\"]\r\n\r\n1. d4 *\r\n\r\n[Event \"b\"]\r\n\r\n1. c4 e5 *\r\n";
    fs::write(&path, games).unwrap();
    screen.ask("load my games.pgn", "'load 2' is the next");
    screen.ask("load \"my games.pgn\" 3", "has no game 3; its last is 2");
    screen.ask("load my games 2", "After 1... e5");
    screen.ask("save my games.pgn", "exists already");
    assert_eq!(fs::read_to_string(&path).unwrap(), games);
    screen.ask("save! my games.pgn", "Saved");
    assert!(fs::read_to_string(&path).unwrap().ends_with("\n\n1. c4 e5 *\n\n"));
}

#[test]
fn a_pasted_game_is_reviewed_and_walked_and_a_move_tried_in_it_loses_nothing() {
    let mut screen = chess();
    screen.ask("1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7", "White wins by checkmate");
    screen.press("review\r");
    screen.await_prompt(0, "'save' keeps the notes");
    screen.ask("back mistake", "Nf6 allows mate in 1");
    screen.ask("goto 99", "the game ends with 4. Qxf7#");
    screen.ask("goto 1...", "Next: 2. Qh5.");
    screen.ask("Nf3", "This is a variation");
    screen.ask("back", "Next: 2. Qh5; also tried: 2. Nf3.");
    screen.ask("next 5", "After 4. Qxf7#");
}

#[test]
fn a_game_has_a_clock_and_an_end_by_resigning() {
    let mut screen = chess();
    screen.ask("play white 600 5+3", "Black 5:00.");
    screen.ask("resign", "Black wins by resignation.\n'review' goes over the game");
    screen.ask("new othello", "White 2, 5:00.");
}
