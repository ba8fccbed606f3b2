//! The tags of a game that was played here.

use super::{Document, MoveNote, ROOT};
use crate::engine::Board;
use crate::game::{Outcome, Side};
use crate::games::{Facts, RecordFormat};
use crate::support::text::printable;

pub struct Scoresheet<'a> {
    pub event: &'a str,
    pub round: &'a str,
    pub date: jiff::Timestamp,
    /// By side.
    pub players: [&'a str; 2],
    /// By side, as PGN spells a time control.
    pub time_controls: [&'a str; 2],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    pub winner: Option<Side>,
    /// The winner's lead in score units, in games that count one.
    pub margin: Option<i32>,
    pub termination: Termination,
    /// In plain words: `White wins by checkmate`.
    pub description: String,
}

impl Ending {
    pub fn new(Outcome { winner, margin, reason }: Outcome, game: &Facts) -> Self {
        let description = match winner {
            Some(side) => format!("{} wins by {reason}", game.side_names[side.index()]),
            None => format!("Draw by {reason}"),
        };
        Self { winner, margin, termination: Termination::Normal, description }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Normal,
    Adjudication,
    TimeForfeit,
    IllegalMove,
    /// The loser crashed or stopped answering.
    Abandoned,
}

impl Termination {
    pub(super) fn tag(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Adjudication => "adjudication",
            Self::TimeForfeit => "time forfeit",
            Self::IllegalMove => "rules infraction",
            Self::Abandoned => "abandoned",
        }
    }
}

impl Scoresheet<'_> {
    /// Gives `document` the tags that it lacks.
    pub fn fill_in(&self, document: &mut Document) {
        let sides = document.player_tags();
        let date = match document.format() {
            RecordFormat::Ggf => "%Y.%m.%d_%H:%M:%S.UTC",
            RecordFormat::Sgf => "%Y-%m-%d",
            RecordFormat::Pgn | RecordFormat::Pdn => "%Y.%m.%d",
        };
        let mut add = |name: &str, value: &str| {
            if document.tag(name).is_none() {
                document.set_tag(name, value);
            }
        };
        add("Event", self.event);
        add("Date", &self.date.strftime(date).to_string());
        add("Round", self.round);
        sides.into_iter().zip(self.players).for_each(|(side, player)| add(side, player));
        match self.time_controls {
            [first, second] if first == second => add("TimeControl", first),
            each => (0..2).for_each(|it| add(&format!("{}TimeControl", sides[it]), each[it])),
        }
    }
}

impl Document {
    /// A game between engines. There is a note for each move after the opening.
    pub fn of_engines(board: &Board, notes: &[MoveNote]) -> Self {
        let mut document = Self::new(board);
        let line: Vec<_> = document.main_line().filter(|&node| node != ROOT).collect();
        let (opening, played) = line.split_at(line.len() - notes.len());
        played.iter().zip(notes).for_each(|(&node, &note)| document[node].note = Some(note));
        if !notes.is_empty() && document.format() != RecordFormat::Ggf {
            opening.iter().for_each(|&node| document[node].comments.push("book".into()));
        }
        document
    }

    /// The tags that name the first player and the second.
    pub fn player_tags(&self) -> [&'static str; 2] {
        player_tags(&self.start().game())
    }

    /// The player's name, or else the side's.
    pub fn player(&self, side: Side) -> &str {
        let name = self.known_tag(self.player_tags()[side.index()]);
        name.unwrap_or(self.start().game().side_names[side.index()])
    }

    /// Unless it only says that it is not known.
    pub fn known_tag(&self, name: &str) -> Option<&str> {
        self.tag(name).and_then(known)
    }

    /// `Anderssen - Kieseritzky, 1-0 (Casual game, 1851.06.21)`
    pub fn title(&self) -> String {
        title(&self.start().game(), |name| self.tag(name))
    }

    /// Says how the game ended, or with `None` that it goes on.
    pub fn conclude(&mut self, ending: Option<&Ending>) {
        let last = self.last();
        self.set_tag("Result", ending.map_or("*", |it| result_tag(it.winner)));
        self.set_tag("PlyCount", self[last].ply.to_string());
        self.set_tag("Termination", ending.map_or("unterminated", |it| it.termination.tag()));
        self[last].comments.extend(ending.map(|it| it.description.clone()));
    }
}

pub(super) fn player_tags(game: &Facts) -> [&'static str; 2] {
    if game.white == Side::First { ["White", "Black"] } else { ["Black", "White"] }
}

/// The part of a tag's value that says something, such as the year of `1851.??.??`.
fn known(value: &str) -> Option<&str> {
    let value = if value.contains('?') { value.trim_end_matches(['?', '.']) } else { value };
    Some(value.trim()).filter(|value| !matches!(*value, "" | "-" | "*"))
}

pub(super) fn title<'a>(game: &Facts, tag: impl Fn(&str) -> Option<&'a str>) -> String {
    let tag = |name| tag(name).and_then(known);
    let players = [0, 1].map(|it| tag(player_tags(game)[it]).unwrap_or(game.side_names[it]));
    let mut title = players.join(" - ");
    title.extend(tag("RE").or(tag("Result")).map(|result| format!(", {result}")));
    let occasion = Vec::from_iter(["Event", "Date"].into_iter().filter_map(tag)).join(", ");
    printable(&if occasion.is_empty() { title } else { format!("{title} ({occasion})") })
}

pub fn result_tag(winner: Option<Side>) -> &'static str {
    winner.map_or("1/2-1/2", |side| ["1-0", "0-1"][side.index()])
}

/// The winner, or `Some(None)` for a draw, if this is a result in PGN or PDN.
pub fn winner_in(result: &str) -> Option<Option<Side>> {
    match result.replace(' ', "").as_str() {
        "1-0" | "2-0" => Some(Some(Side::First)),
        "0-1" | "0-2" => Some(Some(Side::Second)),
        "1/2-1/2" | "½-½" | "1-1" => Some(None),
        _ => None,
    }
}
