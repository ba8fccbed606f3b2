//! Reviews in each format.

use std::path::Path;

use console::style;
use serde_json::{Map, Value, json};

use crate::analysis::opening_of;
use crate::analysis::review::{Review, ReviewedMove, Totals};
use crate::board::ReviewPage;
use crate::cli::analyse::score_json;
use crate::engine::{GameKind, Identity};
use crate::game::Side;
use crate::records::Loaded;
use crate::support::text::printable;
use crate::terminal::summary;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Record,
    Html,
}

/// Where a game is from.
pub struct Origin<'a> {
    pub path: &'a Path,
    pub number: usize,
}

pub struct Report {
    format: Format,
    annotator: String,
    names_files: bool,
    totals: Vec<(GameKind, Totals)>,
    page: ReviewPage,
    pub games: u64,
    pub unreadable: u64,
}

impl Report {
    pub fn new(format: Format, identity: Identity, names_files: bool) -> Self {
        let annotator = format!("{} {}", identity.name, identity.version);
        Self {
            format,
            annotator,
            names_files,
            totals: Vec::new(),
            page: ReviewPage::default(),
            games: 0,
            unreadable: 0,
        }
    }

    /// What can be printed of this game at once, without the last line's end.
    pub fn add(&mut self, origin: Origin, mut loaded: Loaded, review: &Review) -> Option<String> {
        let game = review.board.game();
        if self.totals.iter().all(|(known, _)| *known != game) {
            self.totals.push((game, Totals::default()));
        }
        self.totals
            .iter_mut()
            .filter(|it| it.0 == game)
            .for_each(|it| it.1.add(&loaded.document, review));
        self.games += 1;
        match self.format {
            Format::Text => {
                let file = self
                    .names_files
                    .then(|| format!(" of {}", printable(&origin.path.to_string_lossy())));
                let gap = if self.games > 1 { "\n\n" } else { "" };
                let heading =
                    style(format!("Game {}{}:", origin.number, file.unwrap_or_default())).bold();
                Some(format!("{gap}{heading} {}", summary::of_game(&loaded.document, review)))
            }
            Format::Json => Some(game_json(&origin, &loaded, review).to_string()),
            Format::Html => {
                self.page.add(loaded.document, review);
                None
            }
            Format::Record => {
                review.annotate(&mut loaded.document, &self.annotator);
                loaded.document.text().strip_suffix('\n').map(String::from)
            }
        }
    }

    /// What follows the last game.
    pub fn conclusion(&self) -> String {
        if self.format == Format::Html && self.games > 0 {
            return self.page.html(self.totals.iter().map(|(_, totals)| totals));
        } else if self.format != Format::Text || self.games < 2 {
            return String::new();
        }
        let table = |(game, totals): &(GameKind, Totals)| {
            let heading = style(format!("All games of {}", game.name)).bold();
            format!("\n\n{heading}\n{}\n", summary::table(&totals.rows(), game))
        };
        self.totals.iter().map(table).collect()
    }
}

fn game_json(origin: &Origin, loaded: &Loaded, review: &Review) -> Value {
    let mut tags = Map::new();
    for (name, value) in &loaded.document.tags {
        tags.entry(name).or_insert(json!(value));
    }
    json!({
        "game": review.board.game().name,
        "file": origin.path.to_string_lossy(),
        "number": origin.number,
        "line": loaded.line,
        "tags": tags,
        "opening": opening_of(&review.board).map(|(name, _)| name),
        "position": loaded.document.start().position_text(),
        "accuracy": Side::BOTH.map(|side| review.performance(side).accuracy().map(rounded)),
        "moves": Vec::from_iter(review.moves.iter().map(move_json)),
    })
}

fn move_json(reviewed: &ReviewedMove) -> Value {
    let verdict = reviewed.verdict.as_ref();
    let reason = verdict.and_then(|it| it.reason.as_ref());
    json!({
        "ply": reviewed.ply + 1,
        "move": reviewed.mv,
        "best": verdict.map(|it| &it.best.line[0]),
        "pv": verdict.map_or(&[][..], |it| &it.best.line),
        "score": score_json(reviewed.scores[1]),
        "exact": verdict.is_some_and(|it| it.played.is_exact && it.best.is_exact),
        "loss": rounded(reviewed.loss()),
        "judgement": reviewed.judgement().map(|it| it.name()),
        "reason": reason.map(|it| &it.text),
        "reason_line": reason.map(|it| &it.line),
    })
}

fn rounded(number: f64) -> f64 {
    (100.0 * number).round() / 100.0
}
