//! One entry a line: a position (FEN, EPD, OBF), a move list, or what follows UCI's `position`.

use nom::bytes::complete::{tag_no_case, take_till1, take_while1};
use nom::character::complete::{char, digit1, one_of, satisfy};
use nom::combinator::{eof, opt, peek, recognize};
use nom::multi::{count, many1_count};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Offset, Parser};

use super::{Entry, Item, Problem, content_lines};
use crate::engine::Board;

pub(super) fn next_entry<'a>(
    rest: &mut &'a str,
    model: &Board,
) -> Option<Result<Entry<'a>, Problem<'a>>> {
    let line = content_lines(rest).next()?;
    *rest = &rest[rest.offset(line) + line.len()..];
    Some(entry(line, model))
}

fn entry<'a>(line: &'a str, model: &Board) -> Result<Entry<'a>, Problem<'a>> {
    let (content, operations) = line.split_once(';').unwrap_or((line, ""));
    let content = after_keyword("position", content).unwrap_or(content);
    let keyword = content.split_whitespace().find(|word| word.eq_ignore_ascii_case("moves"));
    let (mut head, mut moves) =
        content.split_at(keyword.map_or(content.len(), |word| content.offset(word)));
    // After EPD's first operation it is only a word of some text.
    if epd_fields(after_keyword("fen", head).unwrap_or(head))
        .is_ok_and(|(rest, _)| !rest.is_empty())
    {
        (head, moves) = (content, "");
    }
    let mut entry = Entry { place: line, operations, ..Entry::default() };
    entry.add(words(moves).skip(1).map(Item::Move));
    if head.trim().is_empty() || after_keyword("startpos", head) == Some("") {
        return Ok(entry);
    }
    let head = after_keyword("fen", head).unwrap_or(head).trim();
    let first_word = words(head).next().unwrap_or(head);
    // No game has these in its moves.
    if moves.is_empty() && !first_word.contains(['/', ':', '[']) {
        let mut board = model.clone();
        let Err(as_move) = board.play_word(first_word) else {
            entry.add(words(head).map(Item::Move));
            return Ok(entry);
        };
        if let Err(as_position) = board.set_up(Some(head), &mut Vec::new()) {
            let message = format!("neither moves ({as_move}) nor a position ({as_position})");
            return Err(Problem::at(line, message));
        }
    }
    let Ok((rest, fields)) = epd_fields(head) else {
        return Ok(Entry { position: Some(head.into()), ..entry });
    };
    let operations = &line[line.offset(head) + head.len() - rest.len()..];
    Ok(Entry { position: Some(with_counters(fields, operations).into()), operations, ..entry })
}

/// Text from a web page may have spaces that do not break.
fn space1(text: &str) -> IResult<&str, &str> {
    take_while1(char::is_whitespace).parse(text)
}

/// The words of a move list.
pub fn words(mut text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c.is_whitespace() || c == ',';
    std::iter::from_fn(move || {
        let word;
        (text, word) =
            spaced_move.or(take_till1(is_gap)).parse(text.trim_start_matches(is_gap)).ok()?;
        Some(word)
    })
}

/// Draughts books write `11 - 15` and `15 x 22 x 29`.
pub(super) fn spaced_move(text: &str) -> IResult<&str, &str> {
    let gap = || take_while1(|c| c == ' ' || c == '\u{a0}');
    recognize((digit1, many1_count((gap(), one_of("-–xX×"), gap(), digit1)))).parse(text)
}

fn after_keyword<'a>(keyword: &str, text: &'a str) -> Option<&'a str> {
    let parsed: IResult<_, _> = (tag_no_case(keyword), space1.or(eof)).parse(text);
    parsed.ok().map(|(rest, _)| rest)
}

/// The FEN of an EPD line, which gives its counters among its operations, if at all.
fn with_counters(fields: &str, operations: &str) -> String {
    if fields.split_whitespace().count() > 4 {
        return fields.trim().into();
    }
    let counter = |opcode, default| {
        let value_of = |operation| -> IResult<_, _> {
            preceded((tag_no_case(opcode), space1), digit1).parse(operation)
        };
        let values =
            super::answers::split(operations).filter_map(|operation| value_of(operation).ok());
        values.map(|(_, value)| value).next().unwrap_or(default)
    };
    format!("{} {} {}", fields.trim(), counter("hmvc", "0"), counter("fmvn", "1"))
}

/// The four fields before the first operation, and the counters where a file has them there. Some
/// files have a dash too many instead.
fn epd_fields(text: &str) -> IResult<&str, &str> {
    let field = || terminated(take_till1(char::is_whitespace), space1);
    let board = (take_till1(|c: char| c == '/' || c.is_whitespace()), char('/'), field());
    let counters = opt(count(terminated(digit1, space1), 2));
    let operation = || recognize(peek(satisfy(char::is_alphabetic)));
    let dashes = recognize((many1_count((char('-'), space1.or(eof))), operation().or(eof)));
    terminated(recognize((board, count(field(), 3), counters)), operation().or(dashes)).parse(text)
}
