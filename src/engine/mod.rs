//! Where generics end: any game behind object-safe facades, and the thread that searches it.

mod board;
mod display;
mod event;
mod kind;
mod opening;
mod player;
mod teams;
mod worker;

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

pub use board::{Board, Spelling, Transcript};
pub use event::{Conclusion, Event, Progress, Summary, Variation};
pub use kind::GameKind;
pub use player::{Order, Player};

use self::worker::Worker;
use crate::game::Variant;
use crate::search::{Control, Limits, Table};
use crate::support::memory;
use crate::tree::Opponent;

pub const DEFAULT_TABLE_MEBIBYTES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchMode {
    Tuned,
    FullWidth,
}

/// The options that each search reads afresh.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub threads: usize,
    pub lines: usize,
    pub move_overhead: Duration,
    pub variant: Variant,
    pub opponent: Opponent,
    pub limits_strength: bool,
    /// The level, while the strength is limited.
    pub elo: u32,
    mode: SearchMode,
}

impl Settings {
    pub const DEFAULT: Self = Self {
        threads: 1,
        lines: 1,
        move_overhead: Duration::from_millis(10),
        variant: Variant::Standard,
        opponent: Opponent::Perfect,
        limits_strength: false,
        elo: 1500,
        mode: SearchMode::Tuned,
    };
}

/// The state that every dialect drives. While a job runs, the methods that change the table
/// would wait for it, so a caller holds them back until [`Event::Finished`].
pub struct Engine {
    pub settings: Settings,
    game: GameKind,
    player: Box<dyn Player>,
    /// The players of other games, which keep their weights.
    benched: HashMap<&'static str, Box<dyn Player>>,
    table: Arc<Mutex<Table>>,
    worker: Worker,
}

impl Engine {
    pub fn new(game: GameKind) -> io::Result<Self> {
        Ok(Self {
            settings: Settings::DEFAULT,
            game,
            player: (game.new_player)(),
            benched: HashMap::new(),
            table: Arc::new(Mutex::new(Table::new(DEFAULT_TABLE_MEBIBYTES)?)),
            worker: Worker::spawn()?,
        })
    }

    pub fn game(&self) -> GameKind {
        self.game
    }

    pub fn player(&self) -> &dyn Player {
        &*self.player
    }

    pub fn board(&self) -> &dyn Board {
        self.player.board()
    }

    pub fn board_mut(&mut self) -> &mut dyn Board {
        self.player.board_mut()
    }

    pub fn events(&self) -> &Receiver<Event> {
        &self.worker.events
    }

    /// Changes to another game, at the position that it was left in.
    pub fn select_game(&mut self, game: GameKind) {
        if game.name != self.game.name {
            let player = self.benched.remove(game.name).unwrap_or_else(game.new_player);
            self.benched.insert(self.game.name, std::mem::replace(&mut self.player, player));
            self.game = game;
            self.forget();
        }
    }

    pub fn set_mode(&mut self, mode: SearchMode) {
        if std::mem::replace(&mut self.settings.mode, mode) != mode {
            self.forget();
        }
    }

    /// On an error the weights in use stay.
    pub fn use_weights(&mut self, name: &str) -> Result<(), String> {
        if self.player.use_weights(name)? {
            self.forget();
        }
        Ok(())
    }

    /// Gives `game` the tablebases in these folders, whether or not it is being played. Returns
    /// warnings about what was left out.
    pub fn use_tablebases(&mut self, game: GameKind, folders: &str) -> Vec<String> {
        if game.name != self.game.name {
            let player = self.benched.entry(game.name).or_insert_with(game.new_player);
            return player.use_tablebases(folders);
        }
        self.forget();
        self.player.use_tablebases(folders)
    }

    /// On an error the table in use stays.
    pub fn resize_table(&mut self, mebibytes: usize) -> io::Result<()> {
        let mut table = lock(&self.table);
        if table.mebibytes() != mebibytes {
            if let Some(free) = memory::available().filter(|free| free >> 20 < mebibytes as u64) {
                return Err(io::Error::other(format!(
                    "only {} MiB of memory are free",
                    free >> 20
                )));
            }
            *table = Table::new(mebibytes)?;
            table.write_zeros();
        }
        Ok(())
    }

    /// Makes the next search run as if it were the first.
    pub fn forget(&mut self) {
        self.player.forget();
        lock(&self.table).clear();
    }

    /// Searches and waits for the end, for a caller that has nothing else to listen to. Time limits
    /// count from `started`.
    pub fn search(&self, limits: Limits, started: Instant) -> Summary {
        self.start_search(limits.into(), Arc::new(Control::timed_from(started)));
        let mut summary = Summary::default();
        while !summary.is_finished {
            summary.add(self.events().recv().expect("the search thread survives its jobs"));
        }
        summary
    }

    pub fn start_search(&self, order: Order, control: Arc<Control>) {
        self.start_search_as(self.settings, order, control);
    }

    /// One search with other settings than the options give.
    pub fn start_search_as(&self, settings: Settings, order: Order, control: Arc<Control>) {
        let job = self.player.search_job(order, settings, Arc::clone(&self.table));
        self.worker.start(job, control);
    }

    pub fn start_perft(&self, depth: u32, control: Arc<Control>) {
        self.worker.start(self.player.perft_job(depth, self.settings.variant), control);
    }
}

/// A search that panicked leaves nothing that the next one does not set anew or verify.
fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
