//! A game as a file spells it, before its moves are checked.

use std::borrow::Cow;

use super::MoveNote;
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
    pub const MOST_ITEMS: usize = 1_000_000;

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
