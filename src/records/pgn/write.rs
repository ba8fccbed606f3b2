//! PGN's export format.

use crate::engine::Spelling;
use crate::game::Side;
use crate::records::entry::{is_among, rules_tag};
use crate::records::scoresheet::winner_in;
use crate::records::{Cursor, Document, ROOT, Step, defused};

const LINE_WIDTH: usize = 79;

pub fn write(document: &Document) -> String {
    let mut text = String::new();
    for (name, content) in tags(document) {
        let content = defused(&content, ['(', ')'], "").replace('\\', r"\\").replace('"', "\\\"");
        text += &format!("[{name} \"{content}\"]\n");
    }
    let result = document.tag("Result").filter(|it| winner_in(it).is_some()).unwrap_or("*");
    let mut width = 0;
    for item in movetext(document).iter().map(String::as_str).chain([result]) {
        let first_line = item.find('\n').unwrap_or(item.len());
        let fits = width > 0 && width + 1 + first_line <= LINE_WIDTH;
        text.push(if fits { ' ' } else { '\n' });
        text += item;
        width = text.len() - text.rfind('\n').map_or(0, |end| end + 1);
    }
    text + "\n\n"
}

/// The seven that every game has, then the rules and the first position, and then the others.
fn tags(document: &Document) -> Vec<(&str, String)> {
    let (start, [first, second]) = (document.start(), document.player_tags());
    let (game, mut settings) = (start.game(), start.changed_settings());
    let roster = [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?")];
    let roster = [&roster[..], &[(first, "?"), (second, "?"), ("Result", "*")]].concat();
    let given = |&(name, unknown)| (name, document.tag(name).unwrap_or(unknown).into());
    let mut tags: Vec<(_, String)> = roster.iter().map(given).collect();
    let variant =
        game.variant.filter(|(switch, _)| settings.iter().any(|(name, _)| name == switch));
    settings.retain(|(name, _)| variant.is_none_or(|(switch, _)| *name != switch));
    // Without it, a reader takes PDN for international draughts, and PGN for chess.
    let names = variant.map_or(game.record_names, |(_, names)| names);
    let is_apt = |name: &&str| variant.is_none() || is_among(name, names);
    let name = document.rules_name.as_deref().filter(is_apt).or(names.first().copied());
    tags.extend(name.filter(|name| !name.is_empty()).map(|name| (rules_tag(&game), name.into())));
    tags.extend(settings);
    if let Some(position) = start.start_text() {
        tags.extend([("SetUp", "1".into()), ("FEN", position)]);
    }
    let is_written = |(name, value): &&(String, String)| {
        roster.iter().any(|it| it.0.eq_ignore_ascii_case(name)) && document.tag(name) == Some(value)
    };
    let others = document.tags.iter().filter(|tag| !is_written(tag));
    tags.extend(others.map(|(name, value)| (name.as_str(), value.clone())));
    tags
}

/// The pieces between which a line may break.
fn movetext(document: &Document) -> Vec<String> {
    let braced = |text: &String| format!("{{{}}}", defused(text, ['{', '}'], "\n"));
    let mut items: Vec<_> = document[ROOT].comments.iter().map(braced).collect();
    let (mut cursor, mut needs_number) = (Cursor::new(document), true);
    for step in document.walk() {
        match step {
            Step::EndVariation => {
                items.last_mut().into_iter().for_each(|last| last.push(')'));
                needs_number = true;
            }
            Step::Move(id) | Step::BeginVariation(id) => {
                let (node, first) = (&document[id], items.len());
                let begins_variation = matches!(step, Step::BeginVariation(_));
                cursor.go_to(document, id);
                let mv = cursor.board().moves_from(node.ply - 1, Spelling::Record).concat();
                let mut item = match cursor.board().turn(node.ply - 1) {
                    (number, Side::First) => format!("{number}. {mv}"),
                    (number, _) if needs_number || begins_variation => format!("{number}... {mv}"),
                    _ => mv,
                };
                item.extend(node.glyphs.iter().map(|glyph| format!(" ${glyph}")));
                let note = node.note.map(|note| note.to_string());
                let mut comments = note.iter().chain(&node.comments).map(braced);
                item.extend(comments.next().map(|first| format!(" {first}")));
                items.extend(node.introduction.iter().map(braced).chain([item]).chain(comments));
                if begins_variation {
                    items[first].insert(0, '(');
                }
                needs_number = false;
            }
        }
    }
    items
}
