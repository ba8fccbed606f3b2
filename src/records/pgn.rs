//! PGN, and PDN, which is the same grammar for draughts.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till, take_while1};
use nom::character::complete::{alpha1, anychar, char, digit1, space0};
use nom::combinator::{not, recognize, value};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Offset, Parser};

use super::{Entry, MoveNote, Problem, Scoresheet, Termination, content_lines, defused};
use crate::game::{RecordFormat, Side, Variant};
use crate::support::text::{is_blank, quoted};

/// The values of `Termination` by which match runners mark a game that the moves did not decide.
const FORFEITS: [&str; 5] =
    ["time forfeit", "abandoned", "rules infraction", "illegal move", "stalled connection"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Token<'a> {
    Tag(&'a str, &'a str),
    /// `1.`, which also begins a game that has no tags.
    FirstMoveNumber,
    Move(&'a str),
    Result(&'a str),
    OpenVariation,
    CloseVariation,
    Comment(&'a str),
    Remark,
}

impl Token<'_> {
    fn is_tag(self, wanted: &str) -> bool {
        matches!(self, Self::Tag(name, _) if name.eq_ignore_ascii_case(wanted))
    }
}

/// Anything may stand before the first tag, but only remarks before a game that has none.
pub(super) fn is_format_of(text: &str) -> bool {
    const LINES_OF_PREAMBLE: usize = 100;
    // A tag that is miswritten is to be refused as a tag.
    let has_tag = |line| (char::<_, ()>('['), space0, alpha1).parse(line).is_ok();
    let mut rest = skip_blanks(text, true);
    while let Ok((after, Token::Remark | Token::Comment(_))) = token(rest) {
        rest = skip_blanks(after, false);
    }
    matches!(token(rest), Ok((_, Token::FirstMoveNumber | Token::Tag(..))))
        || content_lines(text).take(LINES_OF_PREAMBLE).any(has_tag)
}

/// Skips space, and lines that begin with `#`, which within a line is a mate.
fn skip_blanks(mut text: &str, mut is_line_start: bool) -> &str {
    loop {
        let rest = text.trim_start_matches(is_blank);
        is_line_start |= text[..text.offset(rest)].contains(['\n', '\r']);
        if !(is_line_start && rest.starts_with('#')) {
            return rest;
        }
        text = rest.trim_start_matches(|c| c != '\n' && c != '\r');
    }
}

/// The main line of each game.
pub(super) fn entries(text: &str) -> impl Iterator<Item = Result<Entry<'_>, Problem<'_>>> {
    let mut rest = text;
    let after_last_comment = text.rsplit('}').next().map_or(0, str::len);
    std::iter::from_fn(move || {
        let game = next_game(&mut rest, after_last_comment);
        game.inspect_err(|problem| rest = next_tags(&text[text.offset(problem.place)..]))
            .transpose()
    })
}

/// Where reading can go on after a fault: at the first tag that follows a line without one.
fn next_tags(from_fault: &str) -> &str {
    let mut lines =
        from_fault.split_inclusive(['\n', '\r']).map(str::trim).filter(|it| !it.is_empty());
    let has_tag = |line: &&str| line.starts_with('[');
    let tag = lines.find(|line| !has_tag(line)).and_then(|_| lines.find(has_tag));
    tag.map_or("", |tag| &from_fault[from_fault.offset(tag)..])
}

/// No comment can be closed in the last `after_last_comment` bytes, so none searches them.
fn next_game<'a>(
    rest: &mut &'a str,
    after_last_comment: usize,
) -> Result<Option<Entry<'a>>, Problem<'a>> {
    let mut game: Option<Entry> = None;
    let (mut variations, mut outermost, mut has_event) = (0_usize, "", false);
    loop {
        let place = skip_blanks(rest, game.is_none());
        if place.is_empty() {
            break;
        } else if place.starts_with('{') && place.len() <= after_last_comment {
            return Err(unreadable(place));
        }
        let (after, token) = token(place).map_err(|_| unreadable(place))?;
        let has_moves = game.as_ref().is_some_and(|game| !game.moves.is_empty());
        let begins_next_game = match token {
            Token::Tag(..) if has_moves || variations > 0 => true,
            _ if token.is_tag("Event") => has_event,
            _ if token.is_tag("FEN") => game.as_ref().is_some_and(|game| game.position.is_some()),
            Token::FirstMoveNumber => has_moves && variations == 0,
            _ => false,
        };
        if begins_next_game {
            break;
        }
        *rest = after;
        if let (Token::Comment(text), Some(game), 0) = (token, &mut game, variations)
            && game.comments.len() < Entry::MOST_WORDS
        {
            game.comments.extend(game.moves.len().checked_sub(1).map(|ply| (ply, text)));
        }
        if matches!(token, Token::Remark | Token::Comment(_)) {
            continue;
        }
        let entry = game.get_or_insert_with(|| Entry { place, ..Entry::default() });
        match token {
            Token::OpenVariation if variations == 0 => (variations, outermost) = (1, place),
            Token::OpenVariation => variations += 1,
            Token::CloseVariation if variations == 0 => {
                return Err(Problem::at(place, "')' closes no variation"));
            }
            Token::CloseVariation => variations -= 1,
            _ if variations > 0 => {}
            Token::Tag(_, text) if token.is_tag("FEN") && !text.is_empty() => {
                (entry.place, entry.position) = (place, Some(text.into()));
            }
            Token::Tag(_, text) if token.is_tag("Termination") => {
                entry.is_forfeit = FORFEITS.iter().any(|it| it.eq_ignore_ascii_case(text));
            }
            Token::Tag(..) => has_event |= token.is_tag("Event"),
            Token::Move(word) => entry.add_moves([word]),
            Token::Result(result) => {
                entry.result = result;
                break;
            }
            Token::FirstMoveNumber | Token::Comment(_) | Token::Remark => {}
        }
    }
    match variations {
        0 => Ok(game),
        _ => Err(Problem::at(outermost, "this variation has no closing ')'")),
    }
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

fn token(text: &str) -> IResult<&str, Token<'_>> {
    let remark = alt((
        preceded(alt((char(';'), char('%'))), take_till(|c| c == '\n' || c == '\r')),
        preceded(char('$'), digit1),
        tag("e.p."),
    ));
    alt((
        tag_pair,
        delimited(char('{'), take_till(|c| c == '}'), char('}')).map(Token::Comment),
        value(Token::Remark, remark),
        value(Token::OpenVariation, char('(')),
        value(Token::CloseVariation, char(')')),
        move_number,
        take_while1(|c: char| !c.is_whitespace() && !"{}()[];$".contains(c)).map(word),
    ))
    .parse(text)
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

fn move_number(text: &str) -> IResult<&str, Token<'_>> {
    let dots = take_while1(|c| c == '.' || c == '…');
    let is_first = |pair| if pair == ("1", ".") { Token::FirstMoveNumber } else { Token::Remark };
    (terminated(digit1, space0), dots).map(is_first).parse(text)
}

fn word(text: &str) -> Token<'_> {
    const RESULTS: [&str; 8] = ["1-0", "0-1", "1/2-1/2", "½-½", "*", "2-0", "0-2", "1-1"];
    let bare = text.trim_end_matches(['!', '?']).trim_start_matches(['.', '…']);
    if RESULTS.contains(&text) {
        Token::Result(text)
    } else if bare == "--" || bare.contains(char::is_alphanumeric) {
        Token::Move(bare)
    } else {
        // An assessment, such as `+-`.
        Token::Remark
    }
}

pub(super) fn write(sheet: &Scoresheet) -> String {
    const LINE_WIDTH: usize = 79;
    let result = match sheet.ending.winner {
        Some(Side::First) => "1-0",
        Some(Side::Second) => "0-1",
        None if sheet.ending.termination == Termination::Unfinished => "*",
        None => "1/2-1/2",
    };
    let mut text = String::new();
    for (name, content) in tags(sheet, result) {
        let content = defused(&content, ['(', ')']).replace('\\', r"\\").replace('"', "\\\"");
        text += &format!("[{name} \"{content}\"]\n");
    }
    let mut width = 0;
    for item in movetext(sheet).iter().map(String::as_str).chain([result]) {
        let fits = width > 0 && width + 1 + item.len() <= LINE_WIDTH;
        text.push(if fits { ' ' } else { '\n' });
        width = if fits { width + 1 + item.len() } else { item.len() };
        text += item;
    }
    text + "\n\n"
}

fn tags(sheet: &Scoresheet, result: &str) -> Vec<(String, String)> {
    let is_pdn = matches!(sheet.game.record_format, RecordFormat::Pdn { .. });
    let sides = if is_pdn { sheet.game.side_names } else { ["White", "Black"] };
    let mut tags = Vec::new();
    let mut add = |name: &str, content: &str| tags.push((name.to_owned(), content.to_owned()));
    add("Event", sheet.event);
    add("Site", "?");
    add("Date", &sheet.date.strftime("%Y.%m.%d").to_string());
    add("Round", &sheet.round);
    add(sides[0], sheet.players[0]);
    add(sides[1], sheet.players[1]);
    add("Result", result);
    // Without these tags a reader takes PDN for international draughts, and PGN for chess.
    match (sheet.game.record_format, sheet.game.name, sheet.transcript.variant) {
        (RecordFormat::Pdn { game_type }, ..) => add("GameType", &game_type.to_string()),
        (_, "chess", Variant::Standard) => {}
        (_, "chess", Variant::Chess960) => add("Variant", "Chess960"),
        (_, other, _) => add("Variant", other),
    }
    if let Some(start) = &sheet.transcript.start {
        add("SetUp", "1");
        add("FEN", start);
    }
    let [first, second] = &sheet.time_controls;
    if first == second {
        add("TimeControl", first);
    } else {
        add(&format!("{}TimeControl", sides[0]), first);
        add(&format!("{}TimeControl", sides[1]), second);
    }
    add("PlyCount", &sheet.transcript.moves.len().to_string());
    let termination = match sheet.ending.termination {
        Termination::Unfinished => "unterminated",
        Termination::Normal => "normal",
        Termination::Adjudication => "adjudication",
        Termination::TimeForfeit => "time forfeit",
        Termination::IllegalMove => "rules infraction",
        Termination::Abandoned => "abandoned",
    };
    add("Termination", termination);
    tags
}

/// The pieces between which a line may break.
fn movetext(sheet: &Scoresheet) -> Vec<String> {
    let mut items = Vec::new();
    for (ply, (mv, note)) in sheet.moves().enumerate() {
        // Only an engine's moves set those of the opening apart.
        let comment = note.map(comment).or((!sheet.notes.is_empty()).then(|| "book".into()));
        let comment = comment.map(|text| format!(" {{{text}}}")).unwrap_or_default();
        items.push(match sheet.transcript.turn(ply) {
            (number, Side::First) => format!("{number}. {mv}{comment}"),
            (number, Side::Second) if ply == 0 => format!("{number}... {mv}{comment}"),
            (_, Side::Second) => format!("{mv}{comment}"),
        });
    }
    let ending = defused(&sheet.ending.description, ['{', '}']);
    items.extend((!ending.is_empty()).then(|| format!("{{{ending}}}")));
    items
}

/// `+0.35/12 0.081s`, the form that other runners write and their tools read.
fn comment(note: &MoveNote) -> String {
    let seconds = note.time.as_secs_f64();
    match note.score {
        Some(score) => format!("{score}/{} {seconds:.3}s", note.depth),
        None => format!("{seconds:.3}s"),
    }
}
