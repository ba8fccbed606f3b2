//! A document as SGF, version 4.

use super::syntax::{point_text, property};
use super::{COLOURS, GAME_INFO, GLYPHS, OTHER_TAGS};
use crate::game::Notation;
use crate::games::go::notation::{is_setup, komi_text, result_text};
use crate::games::go::rules::{Amendment, BLACK, Board, Go};
use crate::records::{Cursor, Document, ENDING_TAGS, NodeId, ROOT, Termination, winner_in};

const LINE_WIDTH: usize = 79;

/// Variations may nest too deeply for recursion.
enum Step {
    Node(NodeId),
    Bracket(&'static str),
}

pub fn write(document: &Document) -> String {
    let (mut cursor, mut steps) =
        (Cursor::new(document), vec![Step::Bracket(")"), Step::Node(ROOT)]);
    let (mut text, mut width) = (String::from("("), 1);
    while let Some(step) = steps.pop() {
        let piece =
            match step {
                Step::Bracket(bracket) => bracket.into(),
                Step::Node(first) => {
                    let (last, piece) = node(document, &mut cursor, first);
                    match &document[last].children[..] {
                        &[only] => steps.push(Step::Node(only)),
                        all => steps.extend(all.iter().rev().flat_map(|&it| {
                            [Step::Bracket(")"), Step::Node(it), Step::Bracket("(")]
                        })),
                    }
                    piece
                }
            };
        if piece == "(" || width > 1 && width + piece.len() > LINE_WIDTH {
            text.push('\n');
            width = 0;
        }
        (text, width) = (text + &piece, width + piece.len());
    }
    text + "\n"
}

/// The SGF node that begins at `first`, and the last of the document's nodes that it stands for.
fn node(document: &Document, cursor: &mut Cursor, first: NodeId) -> (NodeId, String) {
    let position = |cursor: &Cursor| cursor.board().history::<Go>().position().clone();
    if first == ROOT {
        return (ROOT, format!(";{}{}", root(document), annotations(document, ROOT)));
    }
    cursor.go_to(document, document[first].parent);
    let (before, mut last) = (position(cursor), first);
    let introduction =
        comment(&document[first].introduction).map(|it| format!(";{it}")).unwrap_or_default();
    let mv = before.parse_moves(&document[first].mv).expect("a game reads its own moves")[0];
    let point = match Amendment::of(mv) {
        None => Some(mv.point()),
        Some(Amendment::Force(point)) => Some(Some(point)),
        Some(_) => None,
    };
    if let Some(point) = point {
        let point = point.map_or(String::new(), |point| point_text(point, before.size()));
        let colour = COLOURS[before.to_move.index()];
        return (
            first,
            format!("{introduction};{colour}[{point}]{}", annotations(document, first)),
        );
    }
    while let [next] = document[last].children[..]
        && is_setup(&document[next].mv)
        && annotations(document, last).is_empty()
    {
        last = next;
    }
    cursor.go_to(document, last);
    let (stones, notes) =
        (setup(&before.board, &position(cursor).board), annotations(document, last));
    // The next move's colour says all that a skipped turn does.
    if stones.is_empty() && notes.is_empty() && document[last].children.len() == 1 {
        return (last, introduction);
    }
    (
        last,
        format!("{introduction};{stones}PL[{}]{notes}", COLOURS[position(cursor).to_move.index()]),
    )
}

fn root(document: &Document) -> String {
    let start = document.start().history::<Go>().position();
    let mut text = format!("GM[1]FF[4]CA[UTF-8]SZ[{}]KM[{}]", start.size(), komi_text(start.komi));
    let mut tags: Vec<_> =
        document.tags.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
    let result = result(document).filter(|_| document.tag("RE").is_none());
    tags.extend(result.as_deref().map(|result| ("RE", result)));
    for (name, tag) in GAME_INFO {
        let place = tags.iter().position(|it| it.0.eq_ignore_ascii_case(tag));
        text.extend(place.map(|place| property(name, tags.remove(place).1)));
    }
    tags.retain(|(name, _)| !ENDING_TAGS.iter().any(|it| it.eq_ignore_ascii_case(name)));
    for (index, (name, value)) in tags.into_iter().enumerate() {
        text += &property(if index == 0 { OTHER_TAGS } else { "" }, &format!("{name}:{value}"));
    }
    let stones = setup(&Board::empty(start.size()), &start.board);
    let has_player =
        !stones.is_empty() || start.to_move != BLACK || document.tag("Handicap").is_some();
    text + &stones
        + &if has_player { property("PL", COLOURS[start.to_move.index()]) } else { String::new() }
}

fn result(document: &Document) -> Option<String> {
    let outcome = document.board_at(document.last()).outcome();
    let stated = document.tag("Result").and_then(winner_in);
    if let Some(outcome) = outcome.filter(|it| stated.is_none_or(|winner| winner == it.winner)) {
        return Some(result_text(outcome));
    }
    let ended_by = |it: Termination| document.tag("Termination") == Some(it.tag());
    let how = match () {
        () if ended_by(Termination::TimeForfeit) => "T",
        () if ended_by(Termination::IllegalMove) || ended_by(Termination::Abandoned) => "F",
        () if ended_by(Termination::Normal) => "R",
        () => "",
    };
    Some(stated?.map_or("0".into(), |winner| format!("{}+{how}", COLOURS[winner.index()])))
}

fn setup(before: &Board, after: &Board) -> String {
    let (size, [black, white]) =
        (before.geometry.size, [0, 1].map(|it| after.stones()[it] - before.stones()[it]));
    let changes = [("AB", black), ("AW", white), ("AE", after.empties() - before.empties())];
    let list =
        changes.into_iter().filter(|(_, points)| !points.is_empty()).map(|(name, points)| {
            points
                .iter()
                .fold(name.to_owned(), |text, point| format!("{text}[{}]", point_text(point, size)))
        });
    list.collect()
}

fn annotations(document: &Document, id: NodeId) -> String {
    let (node, mut text) = (&document[id], String::new());
    let mut comments = Vec::from_iter(node.note.map(|note| note.to_string()));
    for &glyph in &node.glyphs {
        // A move can have only one judgement.
        match GLYPHS.iter().find(|it| it.2 == glyph && text.is_empty()) {
            Some(&(name, value, _)) => text = property(name, value),
            None => comments.push(format!("${glyph}")),
        }
    }
    comments.extend_from_slice(&node.comments);
    text + &comment(&comments).unwrap_or_default() + &node.markup
}

fn comment(texts: &[String]) -> Option<String> {
    (!texts.is_empty()).then(|| property("C", &texts.join("\n")))
}
