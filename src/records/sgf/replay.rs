//! From SGF's nodes to a document. Where a record departs from our rules, amendments bridge the gap.

use nom::Offset;

use super::syntax::{self, Property, unescaped};
use super::{GLYPHS, colour, find, player, properties_of, set_up, tags};
use crate::game::{Notation, Side};
use crate::games::go::notation::{komi_text, parse_komi};
use crate::games::go::rules::{Amendment, Go, Move};
use crate::records::entry::end_of_variation;
use crate::records::{Cursor, Document, Entry, Item, NodeId, Problem, ROOT};
use crate::support::text::quoted;

/// Those that the first position and the tags stand for.
const TAKEN_FROM_ROOT: [&str; 5] = ["GM", "FF", "CA", "SZ", "KM"];
/// The rules that count area as ours do, in lower case.
const AREA_RULES: [&str; 7] =
    ["chinese", "cn", "tromp-taylor", "tromp taylor", "nz", "new zealand", "area"];

/// Adds the nodes to a document that has its start and its tags, and returns the end of the main line.
pub fn replay<'a>(
    entry: &Entry<'a>,
    document: &mut Document,
    repairs: &mut Vec<String>,
) -> Result<Cursor, Problem<'a>> {
    let cursor = Cursor::new(document);
    let mut replay =
        Replay { document, cursor, open: Vec::new(), introduction: Vec::new(), is_prelude: true };
    let (mut items, mut is_main_line, mut is_root) = (entry.items.iter().copied(), true, true);
    while let Some(item) = items.next() {
        match item {
            Item::Node(text) => {
                let mut node = properties_of(text);
                if std::mem::take(&mut is_root) {
                    repairs.extend(warnings(&node, replay.position()));
                    node.retain(|it| !describes_game(it));
                }
                if let Some(name) = find(&node, "PL").filter(|_| player(&node).is_none()) {
                    repairs.push(format!("left out PL, since {} is no player", quoted(name)));
                }
                let Err(problem) = replay.take(&node) else { continue };
                let is_in_variation = !is_main_line && !replay.open.is_empty();
                let Some(end) = end_of_variation(&mut items).filter(|_| is_in_variation) else {
                    return Err(problem);
                };
                repairs.push(format!("kept a variation as a comment: {}", problem.message));
                replay.comment(&entry.place[entry.place.offset(text)..entry.place.offset(end)]);
                replay.close();
            }
            Item::OpenVariation(_) => {
                replay.open.push(replay.cursor.node());
                replay.is_prelude = false;
            }
            _ => {
                replay.close();
                is_main_line = false;
            }
        }
    }
    Ok(Cursor::at_end(document))
}

fn describes_game(property: &Property) -> bool {
    TAKEN_FROM_ROOT.contains(&&*property.name) || tags(property).is_some()
}

fn warnings(root: &[Property], start: &Go) -> impl Iterator<Item = String> + use<> {
    let is_foreign =
        |rules: &&str| !rules.is_empty() && !AREA_RULES.contains(&&*rules.to_lowercase());
    let rules = find(root, "RU").map(str::trim).filter(is_foreign).map(|rules| {
        let ours = "the stones that are left, dead or not, and the points that they surround";
        format!("its rules are {}, but it is scored by area: {ours}", quoted(rules))
    });
    let komi = match find(root, "KM") {
        Some(komi) => {
            parse_komi(&komi.replace(',', ".")).err().map(|why| format!("its komi {why}"))
        }
        None => Some("it names no komi".into()),
    };
    rules.into_iter().chain(komi.map(|why| format!("{why}; {} is assumed", komi_text(start.komi))))
}

struct Replay<'a> {
    document: &'a mut Document,
    cursor: Cursor,
    /// Where each variation that is open began.
    open: Vec<NodeId>,
    /// The comments that wait for the first move of the innermost variation.
    introduction: Vec<String>,
    /// Whether the stones that are set up are part of the first position.
    is_prelude: bool,
}

impl Replay<'_> {
    fn position(&self) -> &Go {
        self.cursor.board().history().position()
    }

    fn take<'a>(&mut self, node: &[Property<'a>]) -> Result<(), Problem<'a>> {
        let before = self.cursor.node();
        if !self.is_prelude {
            self.amend_stones(node)?;
        }
        let (mut markup, mut comments, mut glyphs) = (String::new(), Vec::new(), Vec::new());
        for property in node {
            for value in &property.values {
                if let Some(side) = colour(&property.name) {
                    self.play(side, value).map_err(|why| {
                        Problem::at(property.text, format!("{}: {why}", quoted(property.text)))
                    })?;
                }
            }
            let glyph = GLYPHS.iter().find(|it| it.0 == property.name && property.values == [it.1]);
            match (property.name.as_str(), glyph) {
                ("B" | "W" | "AB" | "AW" | "AE" | "PL", _) => {}
                ("C", _) => comments.extend(property.values.iter().map(|it| unescaped(it))),
                (_, Some(&(_, _, glyph))) if super::mover(node).is_some() => glyphs.push(glyph),
                _ => markup += property.text,
            }
        }
        comments.iter().for_each(|text| self.comment(text));
        let (is_new, here) = (self.cursor.node() != before, &mut self.document[self.cursor.node()]);
        here.glyphs.extend(glyphs);
        // Moved into the first node, a later node's game information would count for the whole game.
        let joins_root = before == ROOT && self.open.is_empty() && !node.iter().any(describes_game);
        let is_own = is_new || joins_root && here.markup.is_empty();
        if !markup.is_empty() {
            here.markup += if is_own { "" } else { ";" };
            here.markup += &markup;
        }
        Ok(())
    }

    fn amend_stones<'a>(&mut self, node: &[Property<'a>]) -> Result<(), Problem<'a>> {
        let (before, to_move) = (self.position().board.stones(), self.position().to_move);
        let mut after = before;
        set_up(node, self.position().size(), &mut after)?;
        // Stones go before others come, so that none is left without liberties on the way.
        let gone = (before[0] - after[0]) | (before[1] - after[1]);
        let added = Side::BOTH.map(|side| (after[side.index()] - before[side.index()], Some(side)));
        let refusal = |why| Problem::at(node[0].text, why);
        for (points, owner) in [(gone, None), added[0], added[1]] {
            points
                .iter()
                .try_for_each(|it| self.add(Amendment::Set(it, owner).as_move()))
                .map_err(refusal)?;
        }
        self.give_turn_to(player(node).unwrap_or(to_move)).map_err(refusal)
    }

    fn give_turn_to(&mut self, side: Side) -> Result<(), String> {
        if self.position().to_move == side { Ok(()) } else { self.add(Amendment::Skip.as_move()) }
    }

    fn play(&mut self, side: Side, value: &str) -> Result<(), String> {
        let size = self.position().size();
        let point = (!["", "tt"].contains(&value.trim()))
            .then(|| syntax::point(value, size))
            .transpose()?;
        self.is_prelude = false;
        if self.position().is_over() {
            self.add(Amendment::Skip.as_move())?;
        }
        self.give_turn_to(side)?;
        let Some(point) = point else { return self.add(Move::PASS) };
        self.add(Move::at(point))
            .or_else(|why| self.add(Amendment::Force(point).as_move()).map_err(|_| why))
    }

    fn add(&mut self, mv: Move) -> Result<(), String> {
        let word = self.position().move_text(mv);
        self.cursor.add(self.document, &word).map_err(|why| why.0)?;
        self.document[self.cursor.node()].introduction = std::mem::take(&mut self.introduction);
        Ok(())
    }

    fn comment(&mut self, text: &str) {
        let comments = match self.open.last() == Some(&self.cursor.node()) {
            true => &mut self.introduction,
            false => &mut self.document[self.cursor.node()].comments,
        };
        comments.extend(Some(text.trim().to_owned()).filter(|text| !text.is_empty()));
    }

    fn close(&mut self) {
        let Some(start) = self.open.pop() else { return };
        self.cursor.go_to(self.document, start);
        std::mem::take(&mut self.introduction).iter().for_each(|text| self.comment(text));
    }
}
