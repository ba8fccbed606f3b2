//! What a folder has learned so far, as its `learn.json` holds it.

use serde::{Deserialize, Serialize};

use crate::support::text::quoted;

const MAGIC: &str = "PLYWLERN";
const VERSION: u16 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct History {
    #[serde(flatten)]
    heading: Heading,
    /// What `--from` was.
    pub from: Option<String>,
    pub seed: u64,
    /// Processor time, in all runs.
    pub core_hours: f64,
    /// Stands for the games of each file that was imported.
    pub imported: Vec<u64>,
    /// The one in progress, and what its candidate was the first to train on.
    pub next_generation: u32,
    pub new_games: u64,
    pub new_positions: u64,
    pub generations: Vec<Generation>,
}

/// What every version begins with.
#[derive(Debug, Serialize, Deserialize)]
struct Heading {
    format: String,
    version: u16,
    game: String,
}

/// Also a line of `learn --json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Generation {
    pub generation: u32,
    /// Those that it added.
    pub games: u64,
    pub positions: u64,
    pub match_games: u64,
    /// Against the best weights before it, with the 95% error.
    pub elo: f64,
    pub elo_error: f64,
    pub accepted: bool,
    /// All that the folder had taken by its end.
    pub core_hours: f64,
}

impl Generation {
    pub fn is_clearly_worse(&self) -> bool {
        self.elo + self.elo_error < 0.0
    }
}

impl History {
    pub(super) fn new(game: &str, from: Option<String>, seed: u64, next_generation: u32) -> Self {
        Self {
            heading: Heading { format: MAGIC.into(), version: VERSION, game: game.into() },
            from,
            seed,
            core_hours: 0.0,
            imported: Vec::new(),
            next_generation,
            new_games: 0,
            new_positions: 0,
            generations: Vec::new(),
        }
    }

    pub(super) fn parse(text: &str, wanted: &str) -> Result<Self, String> {
        let heading = serde_json::from_str(text).map_err(|error| error.to_string())?;
        match heading {
            Heading { format, .. } if format != MAGIC => {
                Err("it is not a history of learning".into())
            }
            Heading { version, .. } if version != VERSION => Err(format!(
                "its format version is {version}, and this release reads only version {VERSION}"
            )),
            Heading { game, .. } if game != wanted => {
                Err(format!("it is for the game {}, not for '{wanted}'", quoted(&game)))
            }
            _ => serde_json::from_str(text).map_err(|error| error.to_string()),
        }
    }

    pub(super) fn end_generation(&mut self, match_games: u64, elo: f64, elo_error: f64) {
        let tenths = |number: f64| (10.0 * number).round() / 10.0;
        self.generations.push(Generation {
            generation: self.next_generation,
            games: self.new_games,
            positions: self.new_positions,
            match_games,
            elo: tenths(elo),
            elo_error: tenths(elo_error),
            accepted: tenths(elo) > 0.0,
            core_hours: (1e5 * self.core_hours).round() / 1e5,
        });
        self.next_generation = self.next_generation.saturating_add(1);
    }

    /// Each generation with the Elo of the best weights after it over the first ones, and its error.
    /// It is the sum of the matches that were won, and so somewhat flattered by their luck.
    pub fn gains(&self) -> impl Iterator<Item = (&Generation, f64, f64)> {
        self.generations.iter().scan((0.0, 0.0_f64), |(elo, error), generation| {
            if generation.accepted {
                (*elo, *error) = (*elo + generation.elo, error.hypot(generation.elo_error));
            }
            Some((generation, *elo, *error))
        })
    }
}
