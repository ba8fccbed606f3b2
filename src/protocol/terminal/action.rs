//! What a person's line means: one of the commands here, one of UCI, moves, or a position.

use super::game::Game;
use super::session::Session;
use crate::protocol::Protocol;
use crate::protocol::uci::{self, Parsed};
use crate::support::text::quoted;

/// Does a command, given the rest of its line.
type Deed = fn(&mut Session, &str) -> Result<(), String>;

/// With whether the command takes anything after its name.
const COMMANDS: [(&str, bool, Deed); 10] = [
    ("play", true, |session, rest| session.play(rest)),
    ("undo", false, |session, _| session.undo()),
    ("hint", false, |session, _| session.hint()),
    ("new", true, |session, rest| session.start_anew(rest)),
    ("moves", false, |session, _| session.list_moves()),
    ("why", true, |session, rest| session.why(rest)),
    ("tree", true, |session, rest| session.tree(rest)),
    ("save", true, |session, rest| session.save(rest, false)),
    ("save!", true, |session, rest| session.save(rest, true)),
    ("load", true, |session, rest| session.load(rest)),
];

pub enum Action<'a> {
    Nothing,
    Command(Deed, &'a str),
    Uci(Parsed),
    /// The game after the moves.
    Moves(Game),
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

pub fn interpret<'a>(line: &'a str, game: &Game) -> Result<Action<'a>, String> {
    let (first, rest) = first_word(line);
    if first.is_empty() || first.starts_with('#') {
        return Ok(Action::Nothing);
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
    let as_moves = match game.after(line.split_whitespace()) {
        Ok(game) => return Ok(Action::Moves(game)),
        Err(why) => why,
    };
    let Err(as_position) = (game.kind.new_board)().set_up(Some(line.trim())) else {
        return Ok(Action::Position(line.trim()));
    };
    let is_word = first.chars().all(char::is_alphabetic) && !begins_with(line, &["pass"]);
    Err(if is_word && game.after([first]).is_err() {
        let hint = uci::command_hint(first, command_names());
        format!("{} is neither a command nor a move{hint}", quoted(first))
    } else if first.contains(['/', ',', '[']) && game.after([first]).is_err() {
        format!("position refused: {as_position}")
    } else {
        as_moves
    })
}
