//! PGN, and PDN, which is the same grammar for draughts.

mod token;
mod write;

use std::borrow::Cow;

use nom::character::complete::{alpha1, char, space0};
use nom::{Offset, Parser};
pub use token::glyph_sign;
pub(super) use write::write;

use self::token::{Token, skip_blanks, token};
use super::{Entry, Item, ONLY_MOVE, Problem, content_lines};
use crate::support::text::{line_ends, quoted};

/// Anything may stand before the first tag, but only remarks before a game that has none.
pub(super) fn is_format_of(text: &str) -> bool {
    const LINES_OF_PREAMBLE: usize = 100;
    // A tag that is miswritten is to be refused as a tag.
    let has_tag = |line| (char::<_, ()>('['), space0, alpha1).parse(line).is_ok();
    let mut rest = skip_blanks(text, true);
    while let Ok((after, Token::Filler | Token::Item(Item::Comment(_) | Item::Glyph(_)))) =
        token(rest)
    {
        rest = skip_blanks(after, false);
    }
    matches!(token(rest), Ok((_, Token::FirstMoveNumber | Token::Tag(..))))
        || content_lines(text).take(LINES_OF_PREAMBLE).any(has_tag)
}

pub(super) fn begins_with_tag(text: &str) -> bool {
    matches!(token(text), Ok((_, Token::Tag(..))))
}

pub(super) fn next_entry<'a>(rest: &mut &'a str) -> Option<Result<Entry<'a>, Problem<'a>>> {
    let text = *rest;
    let game = Reader::default().read(rest);
    game.inspect_err(|problem| *rest = next_tags(&text[text.offset(problem.place)..])).transpose()
}

/// Where reading can go on after a fault: at the first tag that follows a line without one.
fn next_tags(from_fault: &str) -> &str {
    let mut lines =
        from_fault.split_inclusive(['\n', '\r']).map(str::trim).filter(|it| !it.is_empty());
    let has_tag = |line: &&str| line.starts_with('[');
    let tag = lines.find(|line| !has_tag(line)).and_then(|_| lines.find(has_tag));
    tag.map_or("", |tag| &from_fault[from_fault.offset(tag)..])
}

/// Reads one game.
#[derive(Default)]
struct Reader<'a> {
    entry: Entry<'a>,
    has_event: bool,
    /// Those of the main line.
    moves: usize,
    /// How many are open, and where the first of them began.
    variations: usize,
    outermost: &'a str,
}

impl<'a> Reader<'a> {
    fn read(mut self, rest: &mut &'a str) -> Result<Option<Entry<'a>>, Problem<'a>> {
        loop {
            let place = skip_blanks(rest, !self.has_begun());
            if place.is_empty() {
                break;
            }
            let gap = &rest[..rest.offset(place)];
            let (after, mut token) = token(place).map_err(|_| unreadable(place))?;
            if self.is_ended_by(token, gap) {
                break;
            }
            *rest = after;
            if token == Token::Result("*") && gap.is_empty() && self.moves > 0 && goes_on(after) {
                token = Token::Item(Item::Glyph(ONLY_MOVE));
            }
            self.take(token, place)?;
            if matches!(token, Token::Result(_)) && self.variations == 0 {
                break;
            }
        }
        match self.variations {
            0 => Ok(self.has_begun().then_some(self.entry)),
            _ => Err(Problem::at(self.outermost, "this variation has no closing ')'")),
        }
    }

    fn has_begun(&self) -> bool {
        !self.entry.place.is_empty()
    }

    /// Whether `token`, after the blank `gap`, belongs to the next game although no result came.
    fn is_ended_by(&self, token: Token, gap: &str) -> bool {
        match token {
            Token::Tag(..) if self.moves > 0 || self.variations > 0 => true,
            Token::Tag(name, text) if name.eq_ignore_ascii_case("FEN") => self
                .entry
                .position
                .as_ref()
                .is_some_and(|known| known != text || line_ends(gap) > 1),
            Token::Tag(name, _) => {
                self.has_event && name.eq_ignore_ascii_case("Event") && line_ends(gap) > 1
            }
            // The second player's first move may have the number again, with a single dot.
            Token::FirstMoveNumber if self.variations == 0 => {
                self.moves > 1
                    || self.moves == 1 && self.entry.tags.is_empty() && line_ends(gap) > 0
            }
            _ => false,
        }
    }

    fn take(&mut self, token: Token<'a>, place: &'a str) -> Result<(), Problem<'a>> {
        let is_remark =
            matches!(token, Token::Filler | Token::Item(Item::Comment(_) | Item::Glyph(_)));
        if !is_remark && !self.has_begun() {
            self.entry.place = place;
        }
        match token {
            Token::Tag(name, text) if name.eq_ignore_ascii_case("FEN") => {
                if !text.is_empty() {
                    (self.entry.place, self.entry.position) = (place, Some(text.into()));
                }
            }
            Token::Tag(name, text) => {
                self.has_event |= name.eq_ignore_ascii_case("Event");
                self.entry.tags.push((name, unescaped(text)));
            }
            Token::Result(result) if self.variations == 0 => {
                if result != "*"
                    && self.entry.tag("Result").is_none_or(|it| matches!(it, "*" | "?" | ""))
                {
                    self.entry.tags.retain(|(name, _)| !name.eq_ignore_ascii_case("Result"));
                    self.entry.tags.push(("Result", result.into()));
                }
            }
            Token::Item(item) => {
                match item {
                    Item::OpenVariation(_) if self.variations == 0 => {
                        (self.variations, self.outermost) = (1, place)
                    }
                    Item::OpenVariation(_) => self.variations += 1,
                    Item::CloseVariation(_) if self.variations == 0 => {
                        return Err(Problem::at(place, "')' closes no variation"));
                    }
                    Item::CloseVariation(_) => self.variations -= 1,
                    Item::Move(_) if self.variations == 0 => self.moves += 1,
                    _ => {}
                }
                self.entry.add([item]);
            }
            Token::Result(_) | Token::FirstMoveNumber | Token::Filler => {}
        }
        Ok(())
    }
}

/// Whether a game goes on after a `*`. Draughts books put one right after a move that is forced.
fn goes_on(after: &str) -> bool {
    matches!(
        token(skip_blanks(after, false)),
        Ok((_, Token::Item(_) | Token::Filler | Token::Result(_)))
    )
}

fn unescaped(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    text.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\").into()
}

fn unreadable(place: &str) -> Problem<'_> {
    let shown = quoted(place.split(['\n', '\r']).next().unwrap_or(place));
    let message = match place.chars().next() {
        Some('{') => "this comment has no closing '}'".into(),
        Some('[') => format!("{shown} is not a tag like [Name \"value\"]"),
        _ => format!("cannot read {shown}"),
    };
    Problem::at(place, message)
}
