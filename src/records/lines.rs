//! One entry a line: a position (FEN, EPD, OBF), a move list, or what follows UCI's `position`.

use nom::bytes::complete::{tag_no_case, take_till1};
use nom::character::complete::{char, digit1, satisfy, space1};
use nom::combinator::{eof, peek, recognize};
use nom::multi::count;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Offset, Parser};

use super::{Entry, Problem};
use crate::engine::GameKind;

pub(super) fn entries(
    text: &str,
    game: GameKind,
) -> impl Iterator<Item = Result<Entry<'_>, Problem<'_>>> {
    let lines = text.split(['\n', '\r']).map(|line| line.trim_start_matches('\u{feff}').trim());
    lines
        .filter(|line| !line.is_empty() && !line.starts_with(['#', ';', '%']))
        .map(move |line| entry(line, game))
}

fn entry(line: &str, game: GameKind) -> Result<Entry<'_>, Problem<'_>> {
    let content = line.split(';').next().unwrap_or(line);
    let content = after_keyword("position", content).unwrap_or(content);
    let (head, moves) = match content.split_whitespace().find(|word| *word == "moves") {
        Some(word) => content.split_at(content.offset(word)),
        None => (content, ""),
    };
    let entry = Entry { place: line, position: None, moves: words(moves).skip(1).collect() };
    if head.trim().is_empty() || after_keyword("startpos", head) == Some("") {
        return Ok(entry);
    }
    let head = after_keyword("fen", head).unwrap_or(head).trim();
    let first_word = words(head).next().unwrap_or(head);
    // No game has these in its moves.
    if moves.is_empty() && !first_word.contains(['/', ':', '[']) {
        let mut board = (game.new_board)();
        let Err(as_move) = board.play_word(first_word) else {
            return Ok(Entry { moves: words(head).collect(), ..entry });
        };
        if let Err(as_position) = board.set_up(Some(head)) {
            let message = format!("neither moves ({as_move}) nor a position ({as_position})");
            return Err(Problem::at(line, message));
        }
    }
    Ok(Entry { position: Some(epd_position(head, line).map_or(head.into(), Into::into)), ..entry })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
}

fn after_keyword<'a>(keyword: &str, text: &'a str) -> Option<&'a str> {
    let parsed: IResult<_, _> = (tag_no_case(keyword), space1.or(eof)).parse(text);
    parsed.ok().map(|(rest, _)| rest)
}

/// The FEN of an EPD line, which has four fields and then operations, the counters among them.
fn epd_position(head: &str, line: &str) -> Option<String> {
    let (_, fields) = epd_fields(head).ok()?;
    let counter = |opcode, default| {
        let value_of = |operation| -> IResult<_, _> {
            preceded((tag_no_case(opcode), space1), digit1).parse(operation)
        };
        let operations = line[line.offset(fields) + fields.len()..].split(';').map(str::trim);
        operations.filter_map(|operation| value_of(operation).ok()).next().map_or(default, |v| v.1)
    };
    Some(format!("{} {} {}", fields.trim(), counter("hmvc", "0"), counter("fmvn", "1")))
}

fn epd_fields(text: &str) -> IResult<&str, &str> {
    let field = || terminated(take_till1(char::is_whitespace), space1);
    let board = (take_till1(|c: char| c == '/' || c.is_whitespace()), char('/'), field());
    terminated(recognize((board, count(field(), 3))), peek(satisfy(char::is_alphabetic)))
        .parse(text)
}
