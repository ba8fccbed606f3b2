//! GGF, in which Othello games are kept: `(;GM[Othello]BO[8 ... *]B[f5/0.50/1.2]W[d6];)`.

use std::time::Duration;

use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{alphanumeric1, char, multispace0};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::{Entry, MoveNote, Problem, Scoresheet, Termination, content_lines, defused};
use crate::game::Side;
use crate::support::text::quoted;

const OPEN: &str = "(;";

/// Archives put a count before each record.
pub(super) fn is_format_of(text: &str) -> bool {
    let is_count = |c: char| c.is_whitespace() || c.is_ascii_digit();
    let mut lines = content_lines(text).map(|line| line.trim_start_matches(is_count));
    lines.find(|line| !line.is_empty()).is_some_and(|line| line.starts_with(OPEN))
}

pub(super) fn entries(text: &str) -> impl Iterator<Item = Result<Entry<'_>, Problem<'_>>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let place = &rest[rest.find(OPEN)?..];
        // A bracket that is never closed must not swallow the next record.
        let mut later = place.match_indices(OPEN).skip(1).map(|(index, _)| index);
        let has_values = begins_properties(place);
        let next = later.find(|&index| !has_values || begins_properties(&place[index..]));
        let length = next.unwrap_or(place.len());
        let Ok((after, properties)) = record(&place[..length]) else {
            rest = &place[length..];
            return Some(Err(Problem::at(
                place,
                "this record is not NAME[value] pairs up to ';)'",
            )));
        };
        rest = &place[length - after.len()..];
        Some(entry(place, &properties))
    })
}

fn begins_properties(text: &str) -> bool {
    (tag(OPEN), multispace0, alphanumeric1::<_, ()>, char('[')).parse(text).is_ok()
}

fn record(text: &str) -> IResult<&str, Vec<(&str, &str)>> {
    let content = delimited(char('['), take_till(|c| c == ']'), char(']'));
    let property = (preceded(multispace0, alphanumeric1), content);
    delimited(tag(OPEN), many0(property), (multispace0, tag(";)"))).parse(text)
}

fn entry<'a>(place: &'a str, properties: &[(&str, &'a str)]) -> Result<Entry<'a>, Problem<'a>> {
    let mut entry = Entry { place, ..Entry::default() };
    for &(name, content) in properties {
        match name.to_ascii_uppercase().as_str() {
            "BO" => {
                let Some(("8", board)) = content.trim().split_once(char::is_whitespace) else {
                    return Err(Problem::at(
                        content,
                        format!("{} is no 8x8 board", quoted(content)),
                    ));
                };
                let mut position: String = board.replace('*', "X").split_whitespace().collect();
                let side = position.pop().unwrap_or_default();
                entry.position = Some(format!("{position} {side}").into());
            }
            "B" | "W" => entry.add_moves(content.split('/').next().map(str::trim)),
            _ => {}
        }
    }
    Ok(entry)
}

/// `[[HOURS:]MINUTES:]SECONDS`. What GGS adds after a comma or a slash is left out.
pub fn time(text: &str) -> Option<Duration> {
    let mut parts =
        text.split([',', '/']).next()?.split(':').map(|part| part.trim().parse::<f64>());
    let seconds = parts.try_fold(0.0, |sum, part| Some(60.0 * sum + part.ok()?))?;
    Duration::try_from_secs_f64(seconds).ok().filter(|time| time.as_secs() <= u32::MAX.into())
}

/// What is left on Black's and White's clocks at the end of a record, if it has any.
pub fn time_left(text: &str) -> [Option<Duration>; 2] {
    let properties = text.find(OPEN).and_then(|start| record(&text[start..]).ok());
    let properties = properties.map_or(Vec::new(), |(_, properties)| properties);
    let contents = |wanted: &'static str| {
        let named = properties.iter().filter(move |(name, _)| name.eq_ignore_ascii_case(wanted));
        named.map(|&(_, content)| content)
    };
    [("TB", "B"), ("TW", "W")].map(|(clock, mv)| {
        let given = contents(clock).chain(contents("TI")).find_map(time);
        let spent = contents(mv).filter_map(|content| time(content.split('/').nth(2)?));
        Some(spent.fold(given.filter(|time| !time.is_zero())?, Duration::saturating_sub))
    })
}

/// A game in progress, as an engine is told it.
pub fn game(start: &str, moves: &[&str], time_left: Option<Duration>) -> String {
    let seconds = time_left.map(|time| time.as_secs().max(1));
    let clock = seconds.map(|seconds| format!("TI[{}:{:02}]", seconds / 60, seconds % 60));
    let mut text =
        format!("{OPEN}GM[Othello]{}TY[8]BO[{}]", clock.unwrap_or_default(), board(start));
    let sides = ["B", "W"].into_iter().cycle().skip(start.ends_with('O').into());
    text.extend(sides.zip(moves).map(|(side, mv)| format!("{side}[{}]", square(mv))));
    text + ";)"
}

fn board(position: &str) -> String {
    format!("8 {}", position.replace('X', "*"))
}

pub fn square(mv: &str) -> String {
    if mv == "pass" { "PA".into() } else { mv.to_uppercase() }
}

pub(super) fn write(sheet: &Scoresheet) -> String {
    let start = sheet.transcript.start.clone();
    let start = start.unwrap_or_else(|| (sheet.game.new_board)().position_text());
    let mut text = String::from(OPEN);
    let mut add =
        |name, content: &str| text += &format!("{name}[{}]", defused(content, ['[', ']']));
    add("GM", "Othello");
    add("PC", sheet.event);
    add("DT", &sheet.date.strftime("%Y.%m.%d_%H:%M:%S.UTC").to_string());
    add("PB", sheet.players[0]);
    add("PW", sheet.players[1]);
    add("RE", &result(sheet));
    add("TY", "8");
    add("RO", &sheet.round);
    add("TE", &sheet.ending.description);
    add("BO", &board(&start));
    for (ply, (mv, note)) in sheet.moves().enumerate() {
        let side = ["B", "W"][sheet.transcript.turn(ply).1.index()];
        add(side, &(square(mv) + &note.map(evaluation_and_time).unwrap_or_default()));
    }
    text + ";)\n"
}

/// Black's lead in discs. A game that was given up counts as lost by the whole board.
fn result(sheet: &Scoresheet) -> String {
    let lead = sheet.ending.margin.map_or(64.0, |margin| f64::from(margin) / 100.0);
    let suffix = match sheet.ending.termination {
        Termination::Normal => "",
        Termination::TimeForfeit => ":t",
        _ => ":r",
    };
    match sheet.ending.winner {
        Some(Side::First) => format!("+{lead:.2}{suffix}"),
        Some(Side::Second) => format!("-{lead:.2}{suffix}"),
        None if sheet.ending.termination == Termination::Unfinished => "?".into(),
        None => "+0.00".into(),
    }
}

fn evaluation_and_time(note: &MoveNote) -> String {
    let discs = note.score.filter(|score| !score.is_mate()).map(|score| f64::from(score.0) / 100.0);
    let discs = discs.map(|discs| format!("{discs:.2}")).unwrap_or_default();
    format!("/{discs}/{:.3}", note.time.as_secs_f64())
}
