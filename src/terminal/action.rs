//! What a person's line means: one of the commands here, one of UCI, moves, a position or a record.

use super::conversation::Conversation;
use crate::engine::Board;
use crate::protocol::Protocol;
use crate::protocol::uci::{self, Parsed};
use crate::records;
use crate::support::text::quoted;

/// Does a command, given the rest of its line.
type Deed = fn(&mut Conversation, &str) -> Result<(), String>;

/// With whether the command takes anything after its name.
const COMMANDS: [(&str, bool, Deed); 19] = [
    ("play", true, |it, rest| it.play(rest)),
    ("undo", false, |it, _| it.undo()),
    ("resign", false, |it, _| it.resign()),
    ("draw", false, |it, _| it.offer_draw()),
    ("scores", false, |it, _| it.toggle_scores()),
    ("hint", false, |it, _| it.hint()),
    ("new", true, |it, rest| it.start_anew(rest)),
    ("moves", false, |it, _| it.list_moves()),
    ("why", true, |it, rest| it.why(rest)),
    ("tree", true, |it, rest| it.tree(rest)),
    ("save", true, |it, rest| it.save(rest, false)),
    ("save!", true, |it, rest| it.save(rest, true)),
    ("load", true, |it, rest| it.load(rest)),
    ("games", true, |it, rest| it.list_games(rest)),
    ("back", true, |it, rest| it.back(rest)),
    ("next", true, |it, rest| it.next(rest)),
    ("goto", true, |it, rest| it.goto(rest)),
    ("flip", false, |it, _| it.flip()),
    ("review", false, |it, _| it.review()),
];

pub enum Action<'a> {
    Nothing,
    Command(Deed, &'a str),
    Uci(Parsed),
    Moves(Vec<&'a str>),
    Position(&'a str),
}

pub fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|&(name, ..)| name).chain(uci::command_names())
}

fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
    (word, rest.trim_start())
}

pub fn begins_with(line: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(first_word(line).0))
}

pub fn is_quit(line: &str) -> bool {
    begins_with(line, &["quit", "exit"])
}

/// GTP has a `play` and an `undo` too, but a person's are likelier here.
pub fn is_handshake(line: &str, is_first: bool) -> bool {
    let is_ours = command_names().any(|name| begins_with(line, &[name]));
    begins_with(line, &["uci", "ugi"])
        || (!is_ours && Protocol::opened_by(line.trim(), is_first).is_some())
}

pub fn interpret<'a>(line: &'a str, board: &Board) -> Result<Action<'a>, String> {
    let (first, rest) = first_word(line);
    if first.is_empty() || first.starts_with('#') {
        return Ok(Action::Nothing);
    }
    let as_record = Action::Command(|it, text| it.load_pasted(text), line);
    if records::begins_record(line) {
        return Ok(as_record);
    }
    if first == "?" {
        return Ok(Action::Uci(uci::parse("help")));
    }
    if let Some(&(name, takes_more, deed)) = COMMANDS.iter().find(|it| begins_with(line, &[it.0])) {
        if !takes_more && !rest.is_empty() {
            return Err(format!("'{name}' takes nothing after it, not {}", quoted(rest)));
        }
        return Ok(Action::Command(deed, rest));
    }
    if uci::command_names().any(|name| begins_with(line, &[name])) {
        return Ok(Action::Uci(uci::parse(line)));
    }
    let words: Vec<_> = records::words(line).collect();
    let Err(as_moves) = board.after(&words) else { return Ok(Action::Moves(words)) };
    let Err(as_position) = board.clone().set_up(Some(line.trim()), &mut Vec::new()) else {
        return Ok(Action::Position(line.trim()));
    };
    // Moves with remarks between them, or a game from its start while another is on the board.
    let is_another_game =
        || board.plies() > 0 && words.len() > 2 && board.up_to(0).after(&words).is_ok();
    if first.starts_with("1.") && (line.contains(['{', '(', '$', ';']) || is_another_game()) {
        return Ok(as_record);
    }
    let is_word = first.chars().all(char::is_alphabetic)
        && !begins_with(line, board.pass().as_deref().as_slice());
    Err(if is_word && board.after([first]).is_err() {
        let hint = uci::command_hint(first, command_names());
        format!("{} is neither a command nor a move{hint}", quoted(first))
    } else if first.contains(['/', ',', '[']) && board.after([first]).is_err() {
        format!("position refused: {as_position}")
    } else {
        as_moves.0
    })
}
