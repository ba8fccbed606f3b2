//! A game as a file spells it, and what the rules make of that.

use std::borrow::Cow;

use nom::Offset;

use super::{Cursor, Document, MoveNote, NodeId, ROOT, sgf};
use crate::engine::Board;
use crate::games::{Facts, RecordFormat};
use crate::support::text::quoted;

/// Each piece of text is a part of the file, so that a fault has a place.
#[derive(Default)]
pub struct Entry<'a> {
    /// The part that it begins with.
    pub place: &'a str,
    pub tags: Vec<(&'a str, Cow<'a, str>)>,
    pub position: Option<Cow<'a, str>>,
    pub items: Vec<Item<'a>>,
    /// What follows the position on a line of EPD or OBF.
    pub operations: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item<'a> {
    Move(&'a str),
    Comment(&'a str),
    Glyph(u8),
    Note(MoveNote),
    /// One of SGF, whose variations follow their parent and not the move that they replace.
    Node(&'a str),
    /// Each with the rest of the file, from its bracket on.
    OpenVariation(&'a str),
    CloseVariation(&'a str),
}

pub struct Problem<'a> {
    /// The part of the file that is at fault.
    pub place: &'a str,
    pub message: String,
    /// Whether it was found at the end of the text, so that more text might mend it.
    pub reaches_end: bool,
}

impl<'a> Problem<'a> {
    pub fn at(place: &'a str, message: impl ToString) -> Self {
        Self { place, message: message.to_string(), reaches_end: false }
    }
}

/// Whether `name` is among `known`, whatever its case, spaces and hyphens.
pub fn is_among(name: &str, known: &[&str]) -> bool {
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    known.iter().any(|known| letters(known) == letters(name))
}

pub fn is_tag_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The tag that names the rules.
pub fn rules_tag(game: &Facts) -> &'static str {
    if game.record_format == RecordFormat::Pdn { "GameType" } else { "Variant" }
}

/// Whether a tag names the rules or the first position, which a document keeps on its board.
pub fn describes_start(tag: &str, board: &Board) -> bool {
    let settings = board.settings().into_iter().map(|(name, ..)| name);
    settings
        .chain(["Variant", "SetUp", "FEN", rules_tag(&board.game())])
        .any(|it| it.eq_ignore_ascii_case(tag))
}

impl<'a> Entry<'a> {
    const MOST_ITEMS: usize = 1_000_000;

    /// Of a game that is too large, keeps just enough to refuse it.
    pub fn add(&mut self, items: impl IntoIterator<Item = Item<'a>>) {
        self.items.extend(items.into_iter().take(Self::MOST_ITEMS + 1 - self.items.len()));
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| &*tag.1)
    }

    /// What its tags call its game, as far as those of `game`'s format go.
    fn names_of_game(&self, game: &Facts) -> impl Iterator<Item = &str> {
        // PDN adds the size and the layout of the board after a comma.
        let number = self.tag("GameType").filter(|_| game.record_format == RecordFormat::Pdn);
        let names =
            number.and_then(|it| it.split(',').next()).into_iter().chain(self.tag("Variant"));
        names.filter(|name| !is_among(name, &[""]))
    }

    pub fn names(&self, game: &Facts) -> bool {
        self.names_of_game(game).any(|name| is_among(name, game.record_names))
    }

    /// Its first position, under the settings of `model` as far as it names no others.
    pub fn start(&self, model: &Board, repairs: &mut Vec<String>) -> Result<Board, Problem<'a>> {
        let (mut board, game) = (model.clone(), model.game());
        let refusal = |why| Problem::at(self.place, why);
        for name in self.names_of_game(&game).filter(|name| !is_among(name, game.record_names)) {
            let variant = game.variant.filter(|(_, names)| is_among(name, names));
            let foreign = || format!("this is a game of {}, not of {}", quoted(name), game.name);
            let (switch, _) = variant.ok_or_else(|| refusal(foreign().into()))?;
            board.configure(switch, "true").map_err(refusal)?;
        }
        for (name, ..) in model.settings() {
            self.tag(name).map_or(Ok(()), |value| board.configure(name, value)).map_err(refusal)?;
        }
        board.set_up(self.position.as_deref(), repairs).map_err(refusal)?;
        // What the first position implies holds for the whole game.
        board.configure_all(&board.changed_settings()).map_err(refusal)?;
        Ok(board)
    }

    /// The document, and a cursor at the end of its main line.
    pub fn replay(
        &self,
        model: &Board,
        repairs: &mut Vec<String>,
    ) -> Result<(Document, Cursor), Problem<'a>> {
        if self.items.len() > Self::MOST_ITEMS {
            let why = format!("the game has more than {} moves and comments", Self::MOST_ITEMS);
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

/// Passes over the rest of a variation, and gives the file from its closing bracket on.
pub fn end_of_variation<'a>(items: &mut impl Iterator<Item = Item<'a>>) -> Option<&'a str> {
    let mut depth = 0;
    items.find_map(|item| {
        match item {
            Item::CloseVariation(rest) if depth == 0 => return Some(rest),
            Item::CloseVariation(_) => depth -= 1,
            Item::OpenVariation(_) => depth += 1,
            _ => {}
        }
        None
    })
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
