//! SGF, in which games of Go are kept: `(;GM[1]SZ[9]KM[7.5];B[ee];W[ec])`.

mod replay;
mod syntax;
#[cfg(test)]
mod tests;
mod write;

use encoding_rs::{Encoding, UTF_8};
use nom::Parser;
use nom::character::complete::char;
use nom::combinator::recognize;
pub(super) use replay::replay;
pub(super) use write::write;

use self::syntax::{Property, blank, node, unescaped};
use super::scoresheet::result_tag;
use super::{Entry, Item, Problem, is_tag_name, pgn};
use crate::game::{Notation, Side};
use crate::games::go::notation::{checked_board, parse_komi};
use crate::games::go::rules::{BLACK, Go, Points, SIZES};
use crate::games::{Facts, RecordFormat};
use crate::support::text::{self, content_lines, quoted};

/// The properties that describe a game, with the tags that they are.
const GAME_INFO: [(&str, &str); 22] = [
    ("RU", "Rules"),
    ("HA", "Handicap"),
    ("EV", "Event"),
    ("PC", "Site"),
    ("DT", "Date"),
    ("RO", "Round"),
    ("PB", "Black"),
    ("PW", "White"),
    ("BR", "BlackRank"),
    ("WR", "WhiteRank"),
    ("BT", "BlackTeam"),
    ("WT", "WhiteTeam"),
    ("AN", "Annotator"),
    ("ON", "Opening"),
    ("SO", "Source"),
    ("GN", "GN"),
    ("GC", "GC"),
    ("CP", "CP"),
    ("US", "US"),
    ("TM", "TM"),
    ("OT", "OT"),
    ("RE", "RE"),
];
/// Our own, for any other tag: `XT[TimeControl:10+0.1]`.
const OTHER_TAGS: &str = "XT";
/// The judgements of a move, with their glyphs in PGN.
const GLYPHS: [(&str, &str, u8); 6] =
    [("TE", "1", 1), ("BM", "1", 2), ("TE", "2", 3), ("BM", "2", 4), ("IT", "", 5), ("DO", "", 6)];
const COLOURS: [&str; 2] = ["B", "W"];

/// GGF looks the same but for `GM`, which is a number only here.
pub(super) fn is_format_of(text: &str, game: &Facts) -> bool {
    let Some((tree, root)) = next_root(text) else { return false };
    let before = &text[..text.len() - tree.len()];
    // A comment in another format may hold a smiley.
    let is_aside =
        content_lines(before).next().is_some() && root.is_empty() || pgn::is_format_of(before);
    match find(&root, "GM") {
        Some(game) => game.trim().parse::<u32>().is_ok(),
        None => game.record_format == RecordFormat::Sgf && !is_aside,
    }
}

/// Decodes each game among `bytes` as it says, since records from East Asia are seldom UTF-8. One
/// that says nothing is taken to be in the `last` encoding that was named.
pub(super) fn decode(bytes: &[u8], last: &mut Option<&'static Encoding>) -> String {
    let begins_tree =
        |&at: &usize| bytes[at] == b'(' && bytes[at + 1..].trim_ascii_start().starts_with(b";");
    let (mut decoded, mut start) = (String::new(), 0);
    for end in (0..bytes.len()).filter(begins_tree).chain([bytes.len()]) {
        let tree = &bytes[std::mem::replace(&mut start, end)..end];
        *last = declared_encoding(tree).or(*last);
        decoded += &match last.filter(|&named| named != UTF_8) {
            Some(named) => named.decode(tree).0,
            None => text::decode(tree),
        };
    }
    decoded
}

fn declared_encoding(tree: &[u8]) -> Option<&'static Encoding> {
    let start = tree.strip_prefix(b"(")?.windows(3).position(|it| it == b"CA[")? + 4;
    Encoding::for_label(tree[start..].split(|&byte| byte == b']').next()?)
}

/// The text from the next tree on, and its first node. Anything may stand before a game.
fn next_root(text: &str) -> Option<(&str, Vec<Property<'_>>)> {
    text.match_indices('(').find_map(|(index, _)| {
        let (_, (_, _, root)) = (char('('), blank, node).parse(&text[index..]).ok()?;
        Some((&text[index..], root))
    })
}

fn find<'a>(node: &[Property<'a>], name: &str) -> Option<&'a str> {
    node.iter().find(|property| property.name == name).map(|property| property.values[0])
}

pub(super) fn next_entry<'a>(
    rest: &mut &'a str,
    follows_fault: &mut bool,
) -> Option<Result<Entry<'a>, Problem<'a>>> {
    let (mut place, mut root) = next_root(rest).unzip();
    // What is left of a damaged game has variations, which look like games but for these.
    while *follows_fault
        && root
            .as_ref()
            .is_some_and(|it| ["GM", "FF", "SZ"].iter().all(|name| find(it, name).is_none()))
    {
        (place, root) = next_root(&place?[1..]).unzip();
    }
    let gap = &rest[..rest.len() - place.map_or(0, str::len)];
    if let Some(stray) =
        [";B[", ";W["].iter().find_map(|it| gap.find(it)).filter(|_| !*follows_fault)
    {
        *rest = &rest[gap.len()..];
        return Some(Err(Problem::at(
            &gap[stray..],
            "these moves are outside the '(;' and ')' of a game",
        )));
    }
    let mut entry = Entry { place: place?, ..Entry::default() };
    let read = read_tree(&mut entry);
    (*rest, *follows_fault) = (*read.as_ref().unwrap_or(&&entry.place[1..]), read.is_err());
    Some(read.and_then(|_| describe(&mut entry, &root.unwrap_or_default())).map(|()| entry))
}

/// Lists the nodes and variations, and returns the text after the game.
fn read_tree<'a>(entry: &mut Entry<'a>) -> Result<&'a str, Problem<'a>> {
    let (mut rest, mut depth) = (&entry.place[1..], 0);
    loop {
        rest = blank(rest).map_or(rest, |(rest, _)| rest);
        let (after, item) = match rest.chars().next() {
            Some(')') if depth == 0 => return Ok(&rest[1..]),
            Some(')') => (&rest[1..], Item::CloseVariation(rest)),
            Some('(') => (&rest[1..], Item::OpenVariation(rest)),
            None => {
                let problem = Problem::at(entry.place, "this game is not closed by ')'");
                return Err(Problem { reaches_end: true, ..problem });
            }
            _ => recognize(node).map(Item::Node).parse(rest).map_err(|_| {
                let found = quoted(&String::from_iter(
                    rest.lines().next().unwrap_or(rest).chars().take(20),
                ));
                let value = rest.trim_start_matches(char::is_alphabetic).trim_start();
                let message = format!("{found} is not NAME[value], ';', '(' or ')'");
                Problem { reaches_end: value.starts_with('['), ..Problem::at(rest, message) }
            })?,
        };
        depth += i32::from(matches!(item, Item::OpenVariation(_)))
            - i32::from(matches!(item, Item::CloseVariation(_)));
        entry.add([item]);
        rest = after;
    }
}

/// Takes the tags from the first node, and the first position from all that comes before a move.
fn describe<'a>(entry: &mut Entry<'a>, root: &[Property<'a>]) -> Result<(), Problem<'a>> {
    if let Some(game) = find(root, "GM").filter(|game| game.trim() != "1") {
        return Err(Problem::at(
            game,
            format!("SGF's game {} is not Go, which is 1", quoted(game)),
        ));
    }
    let size = find(root, "SZ").map_or(Ok(19), size)?;
    entry.tags.extend([("Variant", "Go".into()), ("BoardSize", size.to_string().into())]);
    let komi =
        find(root, "KM").map(|komi| komi.replace(',', ".")).filter(|it| parse_komi(it).is_ok());
    entry.tags.extend(komi.map(|komi| ("Komi", komi.into())));
    let stated = root.iter().filter_map(tags).flatten();
    entry.tags.extend(stated.map(|(name, value)| (name, unescaped(value).into())));
    entry.tags.extend(find(root, "RE").map(|result| ("Result", stated_result(result).into())));

    let (mut stones, mut to_move) = ([Points::NONE; 2], None);
    for item in &entry.items {
        let Item::Node(text) = *item else { break };
        let properties = properties_of(text);
        set_up(&properties, size, &mut stones)?;
        to_move = player(&properties).or(to_move);
        if mover(&properties).is_some() {
            break;
        }
    }
    let first_mover = entry.items.iter().find_map(|item| match item {
        Item::Node(text) => mover(&properties_of(text)).map(|(side, _)| side),
        _ => None,
    });
    let has_handicap =
        find(root, "HA").and_then(|it| it.trim().parse().ok()).is_some_and(|it: u32| it > 1);
    let to_move = to_move.or(first_mover).unwrap_or(if has_handicap { !BLACK } else { BLACK });
    let board = checked_board(size, stones).map_err(|why| Problem::at(entry.place, why))?;
    entry.position = Some(Go::new(board, to_move).position_text().into());
    Ok(())
}

/// The names and values of the tags that a property in the first node stands for, if all of it does.
fn tags<'a>(property: &Property<'a>) -> Option<Vec<(&'a str, &'a str)>> {
    let known = GAME_INFO.iter().find(|it| it.0 == property.name);
    let tag = |&value: &&'a str| match known {
        Some(&(_, name)) => Some((name, value)),
        None => value.split_once(':').filter(|it| property.name == OTHER_TAGS && is_tag_name(it.0)),
    };
    property.values.iter().map(tag).collect()
}

fn size(value: &str) -> Result<usize, Problem<'_>> {
    let (width, height) = value.split_once(':').unwrap_or((value, value));
    let size = width
        .trim()
        .parse()
        .ok()
        .filter(|size| SIZES.contains(size) && width.trim() == height.trim());
    let (least, most) = SIZES.into_inner();
    size.ok_or_else(|| {
        Problem::at(
            value,
            format!("the size {} is no square from {least} to {most}", quoted(value)),
        )
    })
}

fn stated_result(result: &str) -> &'static str {
    match result.trim().to_lowercase().as_str() {
        "0" | "draw" | "jigo" => result_tag(None),
        result if result.starts_with("b+") => result_tag(Some(BLACK)),
        result if result.starts_with("w+") => result_tag(Some(!BLACK)),
        _ => "*",
    }
}

fn properties_of(text: &str) -> Vec<Property<'_>> {
    node(text).map_or(Vec::new(), |(_, properties)| properties)
}

fn colour(name: &str) -> Option<Side> {
    Side::BOTH.into_iter().find(|side| COLOURS[side.index()].eq_ignore_ascii_case(name.trim()))
}

/// Who is said to be next. Old files number the players.
fn player(node: &[Property]) -> Option<Side> {
    node.iter().filter(|it| it.name == "PL").find_map(|it| match it.values[0].trim() {
        "1" => Some(BLACK),
        "2" => Some(!BLACK),
        name => colour(name),
    })
}

/// Who moves in a node, and where.
fn mover<'a>(node: &[Property<'a>]) -> Option<(Side, &'a str)> {
    node.iter().find_map(|property| Some((colour(&property.name)?, property.values[0])))
}

fn set_up<'a>(
    node: &[Property<'a>],
    size: usize,
    stones: &mut [Points; 2],
) -> Result<(), Problem<'a>> {
    for property in node {
        let Some(kind) = ["AB", "AW", "AE"].iter().position(|&it| it == property.name) else {
            continue;
        };
        let points = syntax::points(&property.values, size)
            .map_err(|why| Problem::at(property.text, why))?;
        *stones =
            [0, 1].map(|it| if it == kind { stones[it] | points } else { stones[it] - points });
    }
    Ok(())
}
