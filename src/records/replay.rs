//! Playing through an entry's moves and variations, which makes it a document.

use nom::Offset;

use super::entry::{Entry, Item, Problem, describes_start, end_of_variation, is_among, rules_tag};
use super::{Cursor, Document, NodeId, ROOT, sgf};
use crate::engine::Board;

impl<'a> Entry<'a> {
    /// The document, and a cursor at the end of its main line.
    pub fn replay(
        &self,
        model: &Board,
        repairs: &mut Vec<String>,
    ) -> Result<(Document, Cursor), Problem<'a>> {
        if self.items.len() > Self::MOST_ITEMS {
            let why =
                format!("the game has more than {} moves, comments and brackets", Self::MOST_ITEMS);
            return Err(Problem::at(self.place, why));
        }
        let mut document = Document::new(&self.start(model, repairs)?);
        let tags = self.tags.iter().filter(|(name, _)| !describes_start(name, model));
        document.tags = tags.map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let rules_name = self.tag(rules_tag(&model.game())).filter(|name| !is_among(name, &[""]));
        document.rules_name = rules_name.map(String::from);
        if let [Item::Node(_), ..] = self.items[..] {
            return sgf::replay(self, &mut document, repairs).map(|cursor| (document, cursor));
        }
        let cursor = Cursor::new(&document);
        let mut replay = Replay { document, cursor, open: Vec::new(), introduction: Vec::new() };
        let mut items = self.items.iter().copied();
        while let Some(item) = items.next() {
            let Err((from, why)) = replay.take(item) else { continue };
            if let Item::Move(word) = item
                && let Some(meant) =
                    replay.cursor.likeliest_meaning(word, &next_moves(items.clone()))
                && replay.play(&meant).is_ok()
            {
                repairs.push(format!("{why}; took {meant}, which the later moves need"));
                continue;
            }
            let Some(variation) = replay.open.last() else { return Err(Problem::at(from, why)) };
            // The text of a variation that cannot be played is still worth keeping.
            let Some(end) = end_of_variation(&mut items) else { break };
            let text = &variation.text[variation.text.offset(from)..variation.text.offset(end)];
            repairs.push(format!("kept a variation as a comment: {why}"));
            replay.comment(text);
            replay.close();
        }
        Ok((replay.document, replay.cursor))
    }
}

/// The next few moves of the same line.
fn next_moves<'a>(items: impl Iterator<Item = Item<'a>>) -> Vec<&'a str> {
    const ITEMS_LOOKED_AT: usize = 100;
    let (mut items, mut moves) = (items.take(ITEMS_LOOKED_AT), Vec::new());
    while let Some(item) = items.next() {
        match item {
            Item::Move(word) => moves.push(word),
            Item::OpenVariation(_) => drop(end_of_variation(&mut items)),
            Item::CloseVariation(_) => break,
            _ => {}
        }
    }
    moves
}

struct Replay<'a> {
    document: Document,
    cursor: Cursor,
    open: Vec<OpenVariation<'a>>,
    /// The comments that wait for the first move of the innermost variation.
    introduction: Vec<String>,
}

struct OpenVariation<'a> {
    /// The move that it is an alternative to.
    instead_of: NodeId,
    text: &'a str,
    has_moves: bool,
}

impl<'a> Replay<'a> {
    fn take(&mut self, item: Item<'a>) -> Result<(), (&'a str, String)> {
        let node = self.cursor.node();
        match item {
            Item::Move(word) => self.play(word).map_err(|why| (word, why))?,
            Item::Comment(text) => self.comment(text),
            Item::Glyph(glyph) if node == ROOT || self.awaits_move() => {
                self.comment(&format!("${glyph}"))
            }
            Item::Glyph(glyph) => self.document[node].glyphs.push(glyph),
            Item::Note(note) => self.document[node].note = Some(note),
            Item::OpenVariation(text) => {
                let is_alternative = node != ROOT && !self.awaits_move();
                self.open.push(OpenVariation { instead_of: node, text, has_moves: false });
                if !is_alternative {
                    return Err((&text[1..], "it follows no move".into()));
                }
                self.cursor.go_to(&self.document, self.document[node].parent);
            }
            Item::CloseVariation(_) => self.close(),
            Item::Node(_) => {}
        }
        Ok(())
    }

    fn play(&mut self, word: &str) -> Result<(), String> {
        let node = self.cursor.node();
        self.cursor.add(&mut self.document, word).map_err(|why| why.0)?;
        let first = self.document[node].children.last().filter(|_| self.cursor.node() != node);
        if let (Some(&first), Some(variation)) = (first, self.open.last_mut()) {
            self.document[first].introduction = std::mem::take(&mut self.introduction);
            variation.has_moves = true;
        }
        Ok(())
    }

    fn awaits_move(&self) -> bool {
        self.open.last().is_some_and(|variation| !variation.has_moves)
    }

    fn comment(&mut self, text: &str) {
        let comments = match self.awaits_move() {
            true => &mut self.introduction,
            false => &mut self.document[self.cursor.node()].comments,
        };
        let text = text.trim().replace("\r\n", "\n").replace('\r', "\n");
        comments.extend(Some(text).filter(|text| !text.is_empty()));
    }

    fn close(&mut self) {
        let Some(OpenVariation { instead_of, .. }) = self.open.pop() else { return };
        self.cursor.go_to(&self.document, instead_of);
        std::mem::take(&mut self.introduction).iter().for_each(|text| self.comment(text));
    }
}
