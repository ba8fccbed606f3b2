//! GGF, in which Othello games are kept: `(;GM[Othello]BO[8 ... *]B[f5/0.50/1.2]W[d6];)`.

use std::time::Duration;

use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{alphanumeric1, char, multispace0};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::scoresheet::{result_tag, winner_in};
use super::{
    Document, ENDING_TAGS, Entry, Item, MoveNote, Problem, Termination, content_lines, defused,
};
use crate::game::{Score, Side};
use crate::support::text::quoted;

const OPEN: &str = "(;";
/// The properties that NBoard reads, since it gives up at any other, with the tags that they are.
const PROPERTIES: [(&str, &str); 12] = [
    ("PC", "Event"),
    ("DT", "Date"),
    ("PB", "Black"),
    ("PW", "White"),
    ("RB", "BlackElo"),
    ("RW", "WhiteElo"),
    ("TI", "TI"),
    ("TB", "TB"),
    ("TW", "TW"),
    ("KB", "KB"),
    ("KW", "KW"),
    ("KM", "KM"),
];

/// Archives put a count before each record.
pub(super) fn is_format_of(text: &str) -> bool {
    let is_count = |c: char| c.is_whitespace() || c.is_ascii_digit();
    let mut lines = content_lines(text).map(|line| line.trim_start_matches(is_count));
    lines.find(|line| !line.is_empty()).is_some_and(|line| line.starts_with(OPEN))
}

pub(super) fn next_entry<'a>(rest: &mut &'a str) -> Option<Result<Entry<'a>, Problem<'a>>> {
    let (gap, place) = rest.split_at(rest.find(OPEN).unwrap_or(rest.len()));
    *rest = place;
    if let Some(stray) = content_lines(gap).find(|line| line.contains(";)")) {
        return Some(Err(Problem::at(stray, "this record does not begin with '(;'")));
    } else if place.is_empty() {
        return None;
    }
    // A bracket that is never closed must not swallow the next record.
    let mut later = place.match_indices(OPEN).skip(1).map(|(index, _)| index);
    let has_values = begins_properties(place);
    let next = later.find(|&index| !has_values || begins_properties(&place[index..]));
    let length = next.unwrap_or(place.len());
    let Ok((after, properties)) = record(&place[..length]) else {
        *rest = &place[length..];
        return Some(Err(Problem::at(place, "this record is not NAME[value] pairs up to ';)'")));
    };
    *rest = &place[length - after.len()..];
    Some(entry(place, &properties))
}

fn begins_properties(text: &str) -> bool {
    (tag(OPEN), multispace0, alphanumeric1::<_, ()>, char('[')).parse(text).is_ok()
}

fn record(text: &str) -> IResult<&str, Vec<(&str, &str)>> {
    let content = delimited(char('['), take_till(|c| c == ']'), char(']'));
    let property = (preceded(multispace0, alphanumeric1), content);
    delimited(tag(OPEN), many0(property), (multispace0, tag(";)"))).parse(text)
}

fn entry<'a>(place: &'a str, properties: &[(&'a str, &'a str)]) -> Result<Entry<'a>, Problem<'a>> {
    let mut entry = Entry { place, ..Entry::default() };
    for &(name, content) in properties {
        let mut tag = |name, content: &'a str| entry.tags.push((name, content.into()));
        match name.to_ascii_uppercase().as_str() {
            "GM" => tag("Variant", content),
            // The letters after the size name GGS's variants, and only `a` changes the rules.
            "TY" if content.contains(['a', 'A']) => {
                return Err(Problem::at(content, "this is a game of anti-Othello, not of othello"));
            }
            "RE" => {
                let lead = content.split(':').next().and_then(|it| it.trim().parse::<f64>().ok());
                let winner =
                    |lead: f64| (lead != 0.0).then_some(Side::BOTH[usize::from(lead < 0.0)]);
                tag("Result", lead.map_or("*", |lead| result_tag(winner(lead))));
                tag("RE", content);
            }
            "BO" => entry.position = Some(position(content)?.into()),
            "B" | "W" => {
                let (mv, rest) = content.split_once('/').unwrap_or((content, ""));
                entry.add([Item::Move(mv.trim())].into_iter().chain(note(rest).map(Item::Note)));
            }
            "CO" => match content.split_once(": ").filter(|_| entry.position.is_none()) {
                Some((name, value)) if super::is_tag_name(name) && entry.items.is_empty() => {
                    entry.tags.retain(|tag| name != "Result" || tag.0 != name);
                    entry.tags.push((name, value.into()));
                }
                _ => entry.add([Item::Comment(content)]),
            },
            property => {
                let known = PROPERTIES.iter().find(|(known, _)| *known == property);
                tag(known.map_or(name, |&(_, tag)| tag), content);
            }
        }
    }
    Ok(entry)
}

fn position(content: &str) -> Result<String, Problem<'_>> {
    let Some(("8", board)) = content.trim().split_once(char::is_whitespace) else {
        return Err(Problem::at(content, format!("{} is no 8x8 board", quoted(content))));
    };
    let mut position: String = board.replace('*', "X").split_whitespace().collect();
    let side = position.pop().unwrap_or_default();
    Ok(format!("{position} {side}"))
}

/// Reads the `0.50/1.2` after a move: its value in discs and its time, if either is there.
fn note(text: &str) -> Option<MoveNote> {
    let (value, spent) = text.split_once('/').unwrap_or((text, ""));
    let (score, time) = (score(value), time(spent));
    (score.is_some() || time.is_some()).then(|| MoveNote {
        score,
        depth: 0,
        time: time.unwrap_or_default(),
    })
}

/// Reads a number of discs.
pub fn score(text: &str) -> Option<Score> {
    let discs = text.trim().parse().ok().filter(|discs: &f64| discs.abs() <= 1000.0)?;
    Some(Score((100.0 * discs).round() as i32))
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

/// It has neither variations nor glyphs.
pub(super) fn can_hold(document: &Document) -> bool {
    let mut nodes = document.main_line().map(|node| &document[node]);
    nodes.all(|node| {
        node.children.len() < 2 && node.glyphs.is_empty() && node.introduction.is_empty()
    })
}

pub(super) fn write(document: &Document) -> String {
    let mut text = String::from(OPEN);
    let mut add =
        |name, content: &str| text += &format!("{name}[{}]", defused(content, ['[', ']'], ""));
    add("GM", "Othello");
    for (property, tag) in PROPERTIES {
        document.tag(tag).into_iter().for_each(|value| add(property, value));
    }
    add("RE", &document.tag("RE").map_or_else(|| result(document), String::from));
    add("TY", document.tag("TY").unwrap_or("8"));
    let written = PROPERTIES.iter().map(|it| it.1).chain(ENDING_TAGS).chain(["TY"]);
    for (name, value) in &document.tags {
        let is_count = name == "Result" && lead_in(value).is_some();
        if (is_count || !written.clone().any(|it| it.eq_ignore_ascii_case(name)))
            && !matches!(&**value, "?" | "-")
        {
            add("CO", &format!("{name}: {value}"));
        }
    }
    add("BO", &board(&document.start().position_text()));
    for node in document.main_line().map(|node| &document[node]) {
        if let Some(ply) = node.ply.checked_sub(1) {
            let note = node.note.as_ref().map(evaluation_and_time).unwrap_or_default();
            add(["B", "W"][document.start().turn(ply).1.index()], &(square(&node.mv) + &note));
        }
        node.comments.iter().for_each(|comment| add("CO", comment));
    }
    text + ";)\n"
}

/// Black's lead in discs. A game that was given up counts as lost by the whole board.
fn result(document: &Document) -> String {
    if let Some(lead) = document.tag("Result").and_then(lead_in) {
        return format!("{lead:+}.00");
    }
    let outcome = document.board_at(document.last()).outcome();
    let stated = document.tag("Result").and_then(winner_in);
    let (lead, suffix) = match outcome.and_then(|outcome| outcome.margin) {
        _ if document.tag("Termination") == Some(Termination::TimeForfeit.tag()) => (64.0, ":t"),
        Some(margin) => (f64::from(margin) / 100.0, ""),
        None => (64.0, ":r"),
    };
    match stated.or(outcome.map(|outcome| outcome.winner)) {
        Some(Some(Side::First)) => format!("+{lead:.2}{suffix}"),
        Some(Some(Side::Second)) => format!("-{lead:.2}{suffix}"),
        Some(None) => "+0.00".into(),
        None => "?".into(),
    }
}

/// Black's lead, if a result is a count of discs such as `21-43`.
fn lead_in(result: &str) -> Option<i32> {
    let (black, white) = result.split_once('-').filter(|_| winner_in(result).is_none())?;
    Some(i32::from(black.parse::<u8>().ok()?) - i32::from(white.parse::<u8>().ok()?))
}

fn evaluation_and_time(note: &MoveNote) -> String {
    let discs = note.score.filter(|score| !score.is_mate()).map(|score| f64::from(score.0) / 100.0);
    let discs = discs.map(|discs| format!("{discs:.2}")).unwrap_or_default();
    match note.time.is_zero() && !discs.is_empty() {
        true => format!("/{discs}"),
        false => format!("/{discs}/{:.3}", note.time.as_secs_f64()),
    }
}
