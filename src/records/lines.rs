//! One entry a line: a position (FEN, EPD, OBF), a move list, or what follows UCI's `position`.

use nom::bytes::complete::{tag_no_case, take_till1, take_while1};
use nom::character::complete::{char, digit1, satisfy};
use nom::combinator::{eof, opt, peek, recognize};
use nom::multi::count;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Offset, Parser};

use super::{Entry, Item, Problem, content_lines};
use crate::engine::Board;

pub(super) fn entries(
    text: &str,
    model: Board,
) -> impl Iterator<Item = Result<Entry<'_>, Problem<'_>>> {
    content_lines(text).map(move |line| entry(line, &model))
}

fn entry<'a>(line: &'a str, model: &Board) -> Result<Entry<'a>, Problem<'a>> {
    let (content, operations) = line.split_once(';').unwrap_or((line, ""));
    let content = after_keyword("position", content).unwrap_or(content);
    let (head, moves) =
        match content.split_whitespace().find(|word| word.eq_ignore_ascii_case("moves")) {
            Some(word) => content.split_at(content.offset(word)),
            None => (content, ""),
        };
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
    let Ok((_, fields)) = epd_fields(head) else {
        return Ok(Entry { position: Some(head.into()), ..entry });
    };
    let operations = &line[line.offset(fields) + fields.len()..];
    Ok(Entry { position: Some(with_counters(fields, operations).into()), operations, ..entry })
}

/// Text from a web page may have spaces that do not break.
fn space1(text: &str) -> IResult<&str, &str> {
    take_while1(char::is_whitespace).parse(text)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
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
        let values = operations.split(';').filter_map(|operation| value_of(operation.trim()).ok());
        values.map(|(_, value)| value).next().unwrap_or(default)
    };
    format!("{} {} {}", fields.trim(), counter("hmvc", "0"), counter("fmvn", "1"))
}

/// The four fields before the first operation, and the counters where a file has them there.
fn epd_fields(text: &str) -> IResult<&str, &str> {
    let field = || terminated(take_till1(char::is_whitespace), space1);
    let board = (take_till1(|c: char| c == '/' || c.is_whitespace()), char('/'), field());
    let counters = opt(count(terminated(digit1, space1), 2));
    terminated(recognize((board, count(field(), 3), counters)), peek(satisfy(char::is_alphabetic)))
        .parse(text)
}
