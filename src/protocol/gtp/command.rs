//! From a GTP line to a command.

use std::time::Duration;

use nom::bytes::complete::take_till1;
use nom::character::complete::{digit1, space0, space1};
use nom::combinator::opt;
use nom::multi::many0;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::clock::TimeSettings;
use crate::game::Side;
use crate::support::text::{quoted, suggestion};

/// Each command with the arguments that it takes.
const USAGES: [&str; 25] = [
    "protocol_version",
    "name",
    "version",
    "known_command NAME",
    "list_commands",
    "quit",
    "list_games",
    "set_game Othello",
    "boardsize 8",
    "komi NUMBER",
    "clear_board",
    "play COLOUR SQUARE",
    "genmove COLOUR",
    "reg_genmove COLOUR",
    "undo",
    "time_settings SECONDS OVERTIME MOVES",
    "time_left COLOUR SECONDS MOVES",
    "showboard",
    "final_score",
    "gogui-rules_game_id",
    "gogui-rules_board_size",
    "gogui-rules_board",
    "gogui-rules_legal_moves",
    "gogui-rules_side_to_move",
    "gogui-rules_final_result",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// Changes nothing, and has this answer whatever the position.
    Answer(String),
    Name,
    Version,
    Quit,
    ClearBoard,
    Play(Side, String),
    GenerateMove {
        side: Side,
        is_played: bool,
    },
    Undo,
    TimeSettings(TimeSettings),
    TimeLeft {
        side: Side,
        time: Duration,
        moves: u32,
    },
    ShowBoard,
    FinalScore,
    Rows,
    LegalMoves,
    SideToMove,
    FinalResult,
}

pub struct Request {
    /// Repeated in the response.
    pub id: String,
    pub command: Result<Command, String>,
    /// Whether no other dialect has such a line.
    pub is_distinctive: bool,
}

/// `None` for a line that is blank or a comment.
pub fn parse(line: &str) -> Option<Request> {
    let content = line.split('#').next().unwrap_or(line).replace(char::is_control, " ");
    let (_, (id, words)) = request(&content).ok()?;
    let (name, arguments) = words.split_first()?;
    let name = name.to_lowercase();
    let command = command(&name, arguments);
    // People type these at the other dialects too.
    let is_common =
        matches!(name.as_str(), "quit" | "undo") || (name == "play" && command.is_err());
    let is_distinctive = names().any(|known| known == name) && (id.is_some() || !is_common);
    Some(Request { id: id.unwrap_or_default().into(), command, is_distinctive })
}

fn request(text: &str) -> IResult<&str, (Option<&str>, Vec<&str>)> {
    let word = preceded(space0, take_till1(|c| c == ' '));
    preceded(space0, (opt(terminated(digit1, space1)), many0(word))).parse(text)
}

fn names() -> impl Iterator<Item = &'static str> {
    USAGES.into_iter().map(|usage| usage.split_once(' ').map_or(usage, |(name, _)| name))
}

fn command(name: &str, arguments: &[&str]) -> Result<Command, String> {
    let answer = |text: &str| Command::Answer(text.into());
    Ok(match (name, arguments) {
        ("protocol_version", []) => answer("2"),
        ("name", []) => Command::Name,
        ("version", []) => Command::Version,
        ("known_command", [asked]) => answer(&names().any(|known| known == *asked).to_string()),
        ("list_commands", []) => answer(&names().collect::<Vec<_>>().join("\n")),
        ("list_games" | "gogui-rules_game_id", []) => answer("Othello"),
        ("gogui-rules_board_size", []) => answer("8"),
        ("set_game", [game]) if ["othello", "reversi"].contains(&&*game.to_lowercase()) => {
            answer("")
        }
        ("set_game", [_, ..]) => return Err("unsupported game".into()),
        ("boardsize", ["8"] | ["8", "8"]) | ("clear_board", []) => Command::ClearBoard,
        ("boardsize", [_] | [_, _]) => return Err("unacceptable size".into()),
        ("komi", [number]) if number.parse::<f64>().is_ok() => answer(""),
        ("quit", _) => Command::Quit,
        ("play", [colour, square]) => Command::Play(side(colour)?, (*square).into()),
        ("genmove" | "reg_genmove", [colour]) => {
            Command::GenerateMove { side: side(colour)?, is_played: name == "genmove" }
        }
        ("undo", []) => Command::Undo,
        ("time_settings", [main, overtime, moves]) => Command::TimeSettings(TimeSettings {
            main: seconds(main)?,
            overtime: seconds(overtime)?,
            overtime_moves: count(moves)?,
        }),
        ("time_left", [colour, time, moves]) => {
            Command::TimeLeft { side: side(colour)?, time: seconds(time)?, moves: count(moves)? }
        }
        ("showboard", []) => Command::ShowBoard,
        ("final_score", []) => Command::FinalScore,
        ("gogui-rules_board", []) => Command::Rows,
        ("gogui-rules_legal_moves", []) => Command::LegalMoves,
        ("gogui-rules_side_to_move", []) => Command::SideToMove,
        ("gogui-rules_final_result", []) => Command::FinalResult,
        _ => {
            return Err(match names().position(|known| known == name) {
                Some(index) => format!("syntax error: the form is '{}'", USAGES[index]),
                None => format!("unknown command{}", suggestion(name, names())),
            });
        }
    })
}

fn side(word: &str) -> Result<Side, String> {
    match word.to_lowercase().as_str() {
        "b" | "black" => Ok(Side::First),
        "w" | "white" => Ok(Side::Second),
        _ => Err(format!("syntax error: {} is neither black nor white", quoted(word))),
    }
}

/// An overdrawn clock counts as empty.
fn seconds(word: &str) -> Result<Duration, String> {
    let number = word.parse().ok().filter(|number: &f64| number.is_finite());
    let time = number.map(|number| Duration::from_secs_f64(number.clamp(0.0, 1e9)));
    time.ok_or_else(|| format!("syntax error: {} is not a number of seconds", quoted(word)))
}

fn count(word: &str) -> Result<u32, String> {
    word.parse().map_err(|_| format!("syntax error: {} is not a number of moves", quoted(word)))
}
