//! Reviews as one page that needs no server. It is drawn by the same modules as the board.

use serde_json::{Map, Value, json};

use super::FILES;
use super::view::{self, Palette};
use crate::analysis::review::{Performance, Review, Totals};
use crate::records::{Cursor, Document, ROOT, Step};
use crate::support::script;

/// The last module that the page needs of the board's.
const LAST_SHARED: &str = "game.js";

#[derive(Default)]
pub struct ReviewPage {
    games: Vec<Value>,
}

impl ReviewPage {
    pub fn add(&mut self, mut document: Document, review: &Review) {
        review.add_better_lines(&mut document);
        let (mut cursor, mut palette, mut depth) = (Cursor::new(&document), Palette::default(), 0);
        let mut positions = Map::new();
        for step in [Step::Move(ROOT)].into_iter().chain(document.walk()) {
            let (Step::Move(node) | Step::BeginVariation(node)) = step else {
                depth -= 1;
                continue;
            };
            depth += usize::from(step != Step::Move(node));
            cursor.go_to(&document, node);
            let reviewed = document[node]
                .ply
                .checked_sub(1)
                .filter(|_| depth == 0)
                .and_then(|ply| review.moves.get(ply));
            positions.insert(
                node.to_string(),
                view::position(&document, &cursor, reviewed, &mut palette),
            );
        }
        let game = view::game(&document, Some(review), &palette, false);
        self.games.push(json!({"title": document.title(), "game": game, "positions": positions}));
    }

    pub fn html<'a>(&self, totals: impl Iterator<Item = &'a Totals>) -> String {
        let row = |(name, it): (String, Performance)| json!({"name": name, "games": it.games, "accuracy": it.accuracy(), "faults": it.faults});
        let data = json!({"games": self.games, "totals": Vec::from_iter(totals.flat_map(Totals::rows).map(row))});
        let shared = FILES.iter().position(|file| file.0 == LAST_SHARED).map_or(0, |last| last + 1);
        let modules =
            FILES[..shared].iter().filter(|file| file.0.ends_with(".js")).map(|file| file.1);
        let code = script::joined(modules.chain([include_str!("page/review.js")]));
        let style = FILES.iter().find(|file| file.0 == "style.css").map_or("", |file| file.1);
        // The data goes in last, so that none of it is taken for a slot.
        include_str!("page/review.html")
            .replace("@@style@@", style)
            .replace("@@script@@", &code)
            .replace("@@data@@", &script::data(&data))
    }
}
