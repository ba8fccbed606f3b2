//! Where generics end: any game as an object, and the thread that searches it.

mod any_history;
mod board;
pub mod book;
mod display;
mod event;
mod game_engine;
mod kind;
mod options;
mod pools;
mod worker;

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

pub use any_history::{AnyHistory, Spelling};
pub use board::Board;
use crossbeam_channel::Receiver;
pub use event::{Conclusion, Event, Failure, Progress, PvLine, Summary};
pub use game_engine::GameEngine;
pub use kind::{GameKind, Games};
pub use options::{Declaration, Options};
pub use worker::panic_message;

use self::book::Book;
use self::worker::{Job, Worker};
use crate::search::{Control, Limits, Table};
use crate::support::memory;

const DEFAULT_TABLE_MEBIBYTES: usize = 16;

/// What a program tells its clients of itself.
#[derive(Clone, Copy, Debug)]
pub struct Identity {
    pub name: &'static str,
    pub version: &'static str,
    pub author: &'static str,
}

impl Identity {
    pub const PLYWARD: Self =
        Self { name: "Plyward", version: env!("CARGO_PKG_VERSION"), author: "The Plyward authors" };
}

/// What to search in a position, and how.
#[derive(Clone, Debug)]
pub struct Order {
    pub limits: Limits,
    pub options: Options,
    /// The moves to choose from, if not all. Illegal ones are left out.
    pub only_moves: Option<Vec<String>>,
}

impl Order {
    pub fn new(limits: Limits, options: Options) -> Self {
        Self { limits, options, only_moves: None }
    }

    /// A book answers only a search for a move to play, and none that is an analysis.
    fn may_use_book(&self) -> bool {
        let Self { limits, options, only_moves } = self;
        let is_analysis = !limits.is_bounded()
            || limits.mate.is_some()
            || options.lines > 1
            || only_moves.is_some();
        options.own_book == Some(true) && !is_analysis && !options.is_full_width
    }
}

/// What every front end drives. While a job runs, the methods that change the table would wait for
/// it, so a caller holds them back until [`Event::Finished`].
pub struct Engine {
    pub identity: Identity,
    pub options: Options,
    pub games: Games,
    /// One for each game that has been used. They keep their weights and tablebases.
    engines: Vec<(GameKind, Box<dyn GameEngine>)>,
    /// Those that have been asked for.
    books: Vec<(GameKind, Arc<Book>)>,
    /// The game whose positions the table holds.
    searched: GameKind,
    table: Arc<Mutex<Table>>,
    worker: Worker,
}

impl Engine {
    /// It is ready at once for `game`.
    pub fn new(games: Games, game: GameKind) -> io::Result<Self> {
        Ok(Self {
            identity: Identity::PLYWARD,
            options: Options::DEFAULT,
            games,
            engines: vec![(game, game.engine())],
            books: Vec::new(),
            searched: game,
            table: Arc::new(Mutex::new(Table::new(DEFAULT_TABLE_MEBIBYTES)?)),
            worker: Worker::spawn()?,
        })
    }

    /// Another with the same options, which can search beside this one. Its table has the usual size.
    pub fn twin(&self) -> io::Result<Self> {
        Ok(Self {
            engines: self.engines.iter().map(|(game, engine)| (*game, engine.twin())).collect(),
            games: self.games.clone(),
            books: self.books.clone(),
            table: Arc::new(Mutex::new(Table::new(DEFAULT_TABLE_MEBIBYTES)?)),
            worker: Worker::spawn()?,
            ..*self
        })
    }

    /// The part that belongs to one game.
    pub fn of(&mut self, game: GameKind) -> &mut dyn GameEngine {
        let place =
            self.engines.iter().position(|(known, _)| *known == game).unwrap_or_else(|| {
                self.engines.push((game, game.engine()));
                self.engines.len() - 1
            });
        &mut *self.engines[place].1
    }

    pub fn events(&self) -> &Receiver<Event> {
        &self.worker.events
    }

    /// Does before the clock runs what the first search of another game would have to.
    pub fn prepare_for(&mut self, game: GameKind) {
        if std::mem::replace(&mut self.searched, game) != game {
            self.forget();
        }
    }

    /// Loads the weights that `name` stands for. On an error those in use stay.
    pub fn use_weights(&mut self, game: GameKind, name: &str) -> Result<(), String> {
        self.of(game).use_weights(name).map(|is_new| {
            if is_new {
                self.forget()
            }
        })
    }

    pub fn book(&mut self, game: GameKind) -> Arc<Book> {
        let known =
            self.books.iter().find(|(known, _)| *known == game).map(|(_, book)| Arc::clone(book));
        known.unwrap_or_else(|| self.use_book(game, Book::built_in(&game)))
    }

    fn use_book(&mut self, game: GameKind, book: Book) -> Arc<Book> {
        let book = Arc::new(book);
        self.books.retain(|(known, _)| *known != game);
        self.books.push((game, Arc::clone(&book)));
        book
    }

    /// On an error the table in use stays.
    pub fn resize_table(&mut self, mebibytes: usize) -> io::Result<()> {
        let mut table = lock(&self.table);
        if table.mebibytes() != mebibytes {
            if let Some(free) = memory::available().filter(|free| free >> 20 < mebibytes as u64) {
                let free = free >> 20;
                return Err(io::Error::other(format!("only {free} MiB of memory are free")));
            }
            *table = Table::new(mebibytes)?;
            table.write_zeros();
        }
        Ok(())
    }

    /// Makes the next search run as if it were the first.
    pub fn forget(&mut self) {
        self.of(self.searched).forget();
        lock(&self.table).clear();
    }

    /// Searches and waits for the end, for a caller that has nothing else to listen to.
    pub fn search(&mut self, board: &Board, order: Order) -> Summary {
        self.start_search(board, order, Arc::new(Control::timed_from(Instant::now())));
        let mut summary = Summary::default();
        while !summary.is_finished {
            summary.add(self.events().recv().expect("the search thread survives its jobs"));
        }
        summary
    }

    pub fn start_search(&mut self, board: &Board, order: Order, control: Arc<Control>) {
        self.prepare_for(board.game());
        let table = Arc::clone(&self.table);
        let job = self.book_job(board, &order);
        let job = job.unwrap_or_else(|| self.of(board.game()).search_job(board, order, table));
        self.worker.start(job, control);
    }

    fn book_job(&mut self, board: &Board, order: &Order) -> Option<Job> {
        let book = order.may_use_book().then(|| self.book(board.game()))?;
        let chosen = book.choose(board, order.options.level(), &mut fastrand::Rng::new())?;
        let progress = Progress::of_book_move(&chosen, book.entry(board)?.depth);
        let fallback = Conclusion::Move { best: chosen.mv, expected_reply: None };
        let conclusion = fallback.clone();
        let work = move |_: &Control, emit: &mut dyn FnMut(Event)| {
            emit(Event::Progress(progress));
            conclusion
        };
        Some(Job { work: Box::new(work), fallback })
    }

    pub fn start_perft(&mut self, board: &Board, depth: u32, control: Arc<Control>) {
        let job = self.of(board.game()).perft_job(board, depth);
        self.worker.start(job, control);
    }
}

/// A search that panicked leaves nothing that the next one does not set anew or verify.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
