//! The words of PGN, as its import format and PDN's reading grammar allow them.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till, take_while1};
use nom::character::complete::{anychar, char, digit1, space0, u8 as number};
use nom::combinator::{not, opt, recognize, value};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Offset, Parser};

use crate::records::Item;
use crate::records::lines::spaced_move;
use crate::records::scoresheet::winner_in;
use crate::support::text::is_blank;

/// The signs that people write for the numeric annotation glyphs.
const GLYPHS: [(&str, u8); 20] = [
    ("!", 1),
    ("?", 2),
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("□", 7),
    ("=", 10),
    ("∞", 13),
    ("+=", 14),
    ("+/=", 14),
    ("⩲", 14),
    ("=+", 15),
    ("⩱", 15),
    ("±", 16),
    ("+/-", 16),
    ("∓", 17),
    ("-/+", 17),
    ("+-", 18),
    ("-+", 19),
];

pub fn glyph_sign(glyph: u8) -> Option<&'static str> {
    GLYPHS.iter().find(|&&(_, number)| number == glyph).map(|&(sign, _)| sign)
}

/// Each ends a move, and begins what is said of it.
const AFTER_A_MOVE: &str = "!?*□∞⩲⩱±∓";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// Its value still has its escapes.
    Tag(&'a str, &'a str),
    /// `1.`, which also begins a game that has no tags.
    FirstMoveNumber,
    Result(&'a str),
    Item(Item<'a>),
    /// Such as any other move number.
    Filler,
}

/// Skips space, and lines that begin with `#`, which within a line is a mate.
pub fn skip_blanks(mut text: &str, mut is_line_start: bool) -> &str {
    loop {
        let rest = text.trim_start_matches(is_blank);
        is_line_start |= text[..text.offset(rest)].contains(['\n', '\r']);
        if !(is_line_start && rest.starts_with('#')) {
            return rest;
        }
        text = rest.trim_start_matches(|c| c != '\n' && c != '\r');
    }
}

pub fn token(text: &str) -> IResult<&str, Token<'_>> {
    let rest_of_line = || take_till(|c| c == '\n' || c == '\r');
    let item = alt((
        comment.map(Item::Comment),
        preceded(char(';'), rest_of_line()).map(Item::Comment),
        preceded(char('$'), number).map(Item::Glyph),
        recognize((char('$'), digit1)).map(Item::Comment),
        value(Item::OpenVariation(text), char('(')),
        value(Item::CloseVariation(text), char(')')),
    ));
    let is_in_word = |c: char| !c.is_whitespace() && !"{}()[];$".contains(c);
    let word = alt((
        spaced_move,
        take_while1(|c| is_in_word(c) && !AFTER_A_MOVE.contains(c)),
        take_while1(|c| c == '!' || c == '?'),
        recognize(anychar.map_opt(|c| AFTER_A_MOVE.contains(c).then_some(c))),
    ));
    let escape = value(Token::Filler, (char('%'), rest_of_line()));
    alt((tag_pair, item.map(Token::Item), escape, move_number, word.map(meaning))).parse(text)
}

/// One that runs over a tag and into another comment was never closed, and would swallow a game.
fn comment(text: &str) -> IResult<&str, &str> {
    let (inside, _) = char('{').parse(text)?;
    let mut has_passed_a_tag = false;
    for (place, character) in inside.match_indices(['{', '}', '[']) {
        match character {
            "}" => return Ok((&inside[place + 1..], &inside[..place])),
            "{" if has_passed_a_tag => break,
            _ => {
                let begins_line = inside[..place].ends_with(['\n', '\r']);
                has_passed_a_tag |= begins_line && tag_pair(&inside[place..]).is_ok();
            }
        }
    }
    nom::combinator::fail().parse(text)
}

fn tag_pair(text: &str) -> IResult<&str, Token<'_>> {
    let name = take_while1(|c: char| c.is_alphanumeric() || "_+#=:-".contains(c));
    let end = || (char('"'), space0, char(']'));
    // Many programs leave the quotes inside a value unescaped.
    let inner_quote = preceded(not(end()), tag("\""));
    let escape = recognize((char('\\'), anychar));
    let content = recognize(many0_count(alt((is_not("\"\\\r\n"), escape, inner_quote))));
    let pair = (terminated(name, space0), delimited(char('"'), content, end()));
    preceded((char('['), space0), pair).map(|(name, text)| Token::Tag(name, text)).parse(text)
}

/// `1. ...` is the number of the second player's move.
fn move_number(text: &str) -> IResult<&str, Token<'_>> {
    let dots = || take_while1(|c| c == '.' || c == '…');
    let is_first =
        |parts| if parts == ("1", ".", None) { Token::FirstMoveNumber } else { Token::Filler };
    (terminated(digit1, space0), dots(), opt(preceded(space0, dots()))).map(is_first).parse(text)
}

fn meaning(word: &str) -> Token<'_> {
    let bare = word.trim_start_matches(['.', '…']);
    if word == "*" || word.contains('-') && winner_in(word).is_some() {
        Token::Result(word)
    } else if bare == "--" || bare.contains(char::is_alphanumeric) {
        Token::Item(Item::Move(bare))
    } else if let Some(&(_, glyph)) = GLYPHS.iter().find(|(sign, _)| *sign == word) {
        Token::Item(Item::Glyph(glyph))
    } else if bare.trim_matches(',').is_empty() {
        Token::Filler
    } else {
        Token::Item(Item::Comment(word))
    }
}
