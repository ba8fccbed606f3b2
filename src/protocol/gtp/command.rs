//! From a GTP line to a command.

use std::str::FromStr;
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
const USAGES: [&str; 27] = [
    "protocol_version",
    "name",
    "version",
    "known_command NAME",
    "list_commands",
    "quit",
    "list_games",
    "set_game Othello|Go",
    "boardsize SIZE",
    "komi NUMBER",
    "clear_board",
    "play COLOUR POINT",
    "genmove COLOUR",
    "reg_genmove COLOUR",
    "undo",
    "time_settings SECONDS OVERTIME MOVES",
    "time_left COLOUR SECONDS MOVES",
    "kgs-time_settings none|absolute|byoyomi|canadian [SECONDS [OVERTIME COUNT]]",
    "cputime",
    "showboard",
    "final_score",
    "gogui-rules_game_id",
    "gogui-rules_board_size",
    "gogui-rules_board",
    "gogui-rules_legal_moves",
    "gogui-rules_side_to_move",
    "gogui-rules_final_result",
];
const USAGES_FOR_GO: [&str; 9] = [
    "fixed_handicap STONES",
    "place_free_handicap STONES",
    "set_free_handicap POINT POINT...",
    "final_status_list alive|dead|seki",
    "kgs-genmove_cleanup COLOUR",
    "loadsgf FILE [MOVE]",
    "lz-analyze [COLOUR] [interval] [CENTISECONDS]",
    "lz-genmove_analyze [COLOUR] [interval] [CENTISECONDS]",
    "gogui-analyze_commands",
];
/// What GoGui offers in its menu: the kind of answer, a label and the command.
const GOGUI_MENU: &str = "string/Final score/final_score\nplist/Dead stones/final_status_list dead";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// Changes nothing, and has this answer whatever the position.
    Answer(String),
    Name,
    Version,
    IsKnown(String),
    ListCommands,
    CpuTime,
    Quit,
    SetGame(String),
    /// `None` for one that no game has.
    BoardSize(Option<usize>),
    Komi(String),
    ClearBoard,
    Play(Side, String),
    GenerateMove {
        side: Side,
        purpose: Purpose,
    },
    Analyse {
        side: Option<Side>,
        interval: Duration,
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
    GameName,
    Size,
    Go(GoCommand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Play,
    /// The move is not played.
    Advice,
    /// There is no pass while dead stones remain, and no giving up.
    Cleanup,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GoCommand {
    FixedHandicap(usize),
    PlaceHandicap(usize),
    SetHandicap(Vec<String>),
    Stones(Standing),
    Load(String, Option<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Alive,
    Dead,
    InSeki,
}

impl Command {
    pub fn is_for_go(&self) -> bool {
        matches!(
            self,
            Self::Go(_)
                | Self::Analyse { .. }
                | Self::GenerateMove { purpose: Purpose::Cleanup, .. }
        )
    }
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
    let is_distinctive = names(true).any(|known| known == name) && (id.is_some() || !is_common);
    Some(Request { id: id.unwrap_or_default().into(), command, is_distinctive })
}

fn request(text: &str) -> IResult<&str, (Option<&str>, Vec<&str>)> {
    let word = preceded(space0, take_till1(|c| c == ' '));
    preceded(space0, (opt(terminated(digit1, space1)), many0(word))).parse(text)
}

fn usages(with_go: bool) -> impl Iterator<Item = &'static str> {
    USAGES.into_iter().chain(USAGES_FOR_GO.into_iter().filter(move |_| with_go))
}

pub fn names(with_go: bool) -> impl Iterator<Item = &'static str> {
    usages(with_go).map(|usage| usage.split_once(' ').map_or(usage, |(name, _)| name))
}

fn command(name: &str, arguments: &[&str]) -> Result<Command, String> {
    let answer = |text: &str| Command::Answer(text.into());
    let generate =
        |colour, purpose| side(colour).map(|side| Command::GenerateMove { side, purpose });
    Ok(match (name, arguments) {
        ("protocol_version", []) => answer("2"),
        ("name", []) => Command::Name,
        ("version", []) => Command::Version,
        ("known_command", [asked]) => Command::IsKnown((*asked).into()),
        ("list_commands", []) => Command::ListCommands,
        ("cputime", []) => Command::CpuTime,
        ("list_games", []) => answer("Othello\nGo"),
        ("gogui-rules_game_id", []) => Command::GameName,
        ("gogui-rules_board_size", []) => Command::Size,
        ("gogui-analyze_commands", []) => answer(GOGUI_MENU),
        ("set_game", [_, ..]) => Command::SetGame(arguments.join(" ")),
        ("boardsize", [size] | [size, _]) => {
            Command::BoardSize(size.parse().ok().filter(|_| arguments.last() == Some(size)))
        }
        ("clear_board", []) => Command::ClearBoard,
        ("komi", [number]) if number.parse::<f64>().is_ok() => Command::Komi((*number).into()),
        ("quit", _) => Command::Quit,
        ("play", [colour, square]) => Command::Play(side(colour)?, (*square).into()),
        ("genmove", [colour]) => generate(colour, Purpose::Play)?,
        ("reg_genmove", [colour]) => generate(colour, Purpose::Advice)?,
        ("kgs-genmove_cleanup", [colour]) => generate(colour, Purpose::Cleanup)?,
        ("lz-analyze" | "lz-genmove_analyze", _)
            if let Some((side, interval)) = analysis(arguments) =>
        {
            Command::Analyse { side, interval, is_played: name != "lz-analyze" }
        }
        ("undo", []) => Command::Undo,
        ("time_settings", [main, overtime, moves])
        | ("kgs-time_settings", ["canadian", main, overtime, moves]) => {
            Command::TimeSettings(time_settings([main, overtime, moves], false)?)
        }
        ("kgs-time_settings", ["byoyomi", main, overtime, periods]) => {
            Command::TimeSettings(time_settings([main, overtime, periods], true)?)
        }
        ("kgs-time_settings", ["absolute", main]) => {
            Command::TimeSettings(time_settings([main, "0", "0"], false)?)
        }
        ("kgs-time_settings", ["none"]) => Command::TimeSettings(TimeSettings::default()),
        ("fixed_handicap", [stones]) => Command::Go(GoCommand::FixedHandicap(count(stones)?)),
        ("place_free_handicap", [stones]) => Command::Go(GoCommand::PlaceHandicap(count(stones)?)),
        ("set_free_handicap", points) => {
            Command::Go(GoCommand::SetHandicap(points.iter().map(|&it| it.into()).collect()))
        }
        ("final_status_list", ["alive"]) => Command::Go(GoCommand::Stones(Standing::Alive)),
        ("final_status_list", ["dead"]) => Command::Go(GoCommand::Stones(Standing::Dead)),
        ("final_status_list", ["seki"]) => Command::Go(GoCommand::Stones(Standing::InSeki)),
        ("loadsgf", [path] | [path, _]) => Command::Go(GoCommand::Load(
            (*path).into(),
            arguments.get(1).map(|it| count(it)).transpose()?,
        )),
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
            return Err(match names(true).zip(usages(true)).find(|(known, _)| *known == name) {
                Some((_, usage)) => format!("syntax error: the form is '{usage}'"),
                None => format!("unknown command{}", suggestion(name, names(true))),
            });
        }
    })
}

/// The side, if one is named, and the time between two reports.
fn analysis(arguments: &[&str]) -> Option<(Option<Side>, Duration)> {
    let side = arguments.first().and_then(|word| side(word).ok());
    let centiseconds = match &arguments[usize::from(side.is_some())..] {
        [] => 100,
        [number] | ["interval", number] => number.parse::<u32>().ok()?.max(1),
        _ => return None,
    };
    Some((side, centiseconds * Duration::from_millis(10)))
}

fn time_settings(
    [main, overtime, moves]: [&str; 3],
    counts_periods: bool,
) -> Result<TimeSettings, String> {
    let (main, overtime, moves) = (seconds(main)?, seconds(overtime)?, count::<u32>(moves)?);
    let (overtime, overtime_moves) =
        if counts_periods { (overtime * moves.min(1), moves.min(1)) } else { (overtime, moves) };
    Ok(TimeSettings { main, overtime, overtime_moves, counts_periods })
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

fn count<T: FromStr>(word: &str) -> Result<T, String> {
    word.parse().map_err(|_| format!("syntax error: {} is not a whole number", quoted(word)))
}
