//! SGF's nodes, properties and values.

use nom::branch::alt;
use nom::bytes::complete::{take_till1, take_while};
use nom::character::complete::{alpha1, anychar, char};
use nom::combinator::{consumed, recognize};
use nom::multi::{many0, many0_count, many1};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::games::go::rules::{Point, Points};
use crate::support::text::{is_blank, quoted};

pub struct Property<'a> {
    /// Without the small letters that old versions allow in it.
    pub name: String,
    /// With their escapes.
    pub values: Vec<&'a str>,
    pub text: &'a str,
}

pub fn blank(text: &str) -> IResult<&str, &str> {
    take_while(is_blank).parse(text)
}

pub fn node(text: &str) -> IResult<&str, Vec<Property<'_>>> {
    let piece = alt((take_till1(|c| c == ']' || c == '\\'), recognize((char('\\'), anychar))));
    let value = delimited((blank, char('[')), recognize(many0_count(piece)), char(']'));
    let property =
        consumed((alpha1, many1(value))).map(|(text, (name, values)): (_, (&str, _))| {
            let capitals = name.replace(char::is_lowercase, "");
            Property {
                name: if capitals.is_empty() { name.to_uppercase() } else { capitals },
                values,
                text,
            }
        });
    preceded(char(';'), many0(preceded(blank, property))).parse(text)
}

pub fn unescaped(value: &str) -> String {
    let value = value.replace("\r\n", "\n").replace('\r', "\n");
    let (mut text, mut characters) = (String::new(), value.chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' => text.extend(characters.next().filter(|&next| next != '\n')),
            _ => text.push(character),
        }
    }
    text
}

/// `NAME[text]`
pub fn property(name: &str, text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ");
    format!("{name}[{}]", text.replace('\\', r"\\").replace(']', r"\]"))
}

pub fn point(value: &str, size: usize) -> Result<Point, String> {
    let line =
        |letter: u8| Some(usize::from(letter.checked_sub(b'a')?)).filter(|&line| line < size);
    let place = <[u8; 2]>::try_from(value.trim().as_bytes()).ok();
    let point = place.and_then(|[column, row]| Some(line(row)? * size + line(column)?));
    point.ok_or_else(|| format!("{} is no point of a {size}x{size} board", quoted(value)))
}

pub fn point_text(point: Point, size: usize) -> String {
    [point % size, point / size].map(|line| char::from(b'a' + line as u8)).iter().collect()
}

/// Each value is a point, or two corners of a rectangle with a colon between them.
pub fn points(values: &[&str], size: usize) -> Result<Points, String> {
    let mut all = Points::NONE;
    for value in values.iter().filter(|value| !value.trim().is_empty()) {
        let (one, other) = value.split_once(':').unwrap_or((value, value));
        let (one, other) = (point(one, size)?, point(other, size)?);
        let span = |one: usize, other: usize| one.min(other)..=one.max(other);
        for row in span(one / size, other / size) {
            all = all | span(one % size, other % size).map(|column| row * size + column).collect();
        }
    }
    Ok(all)
}
