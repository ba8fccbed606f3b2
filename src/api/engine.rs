//! Searching.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Board, Error, Progress};
use crate::engine::{self, Event, Games, Order, Summary};
use crate::search::{self, Clock, Control};

/// A search thread, with its hash table and its options.
///
/// ```
/// use plyward::{Board, Engine, Limits};
///
/// let board = Board::new("othello")?;
/// let mut engine = Engine::new(&board)?;
/// engine.set_option("MultiPV", "4")?;
/// let found = engine.search(&board, Limits::new().depth(4)).finish()?;
/// assert_eq!(found.lines.len(), 4);
/// engine.new_game();
/// # Ok::<(), plyward::Error>(())
/// ```
pub struct Engine {
    inner: engine::Engine,
    /// The game that the options are for.
    start: engine::Board,
}

impl Engine {
    /// An engine whose options are those of this board's game.
    pub fn new(board: &Board) -> Result<Self, Error> {
        let game = board.0.game();
        Ok(Self { inner: engine::Engine::new(Games::new([game]), game)?, start: game.start() })
    }

    /// Sets one of the options of `protocol.md`, such as `Threads`, `Hash` or `EvalFile`, and returns
    /// any warnings. A game's own settings belong to its [`Board`].
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<Vec<String>, Error> {
        let refusal = |problem| Error::Option { name: name.into(), problem };
        if let Some((name, ..)) =
            self.start.settings().iter().find(|it| it.0.eq_ignore_ascii_case(name))
        {
            return Err(refusal(format!("{name} is a setting of the game: give it to the board")));
        }
        let mut warnings = Vec::new();
        self.inner.set_option((name, value), &mut self.start, &mut warnings).map_err(refusal)?;
        Ok(warnings)
    }

    /// Forgets earlier searches, as `ucinewgame` does.
    pub fn new_game(&mut self) {
        self.inner.forget();
    }

    /// Starts to search the present position of `board`, and returns at once. A board of another
    /// game than the engine's is searched with that game's built-in evaluation.
    pub fn search(&mut self, board: &Board, limits: Limits) -> Search<'_> {
        let control = Arc::new(Control::timed_from(Instant::now()));
        let order = Order::new(limits.0, self.inner.options);
        self.inner.start_search(&board.0, order, Arc::clone(&control));
        Search { engine: self, stop: Stop(control), summary: Summary::default() }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Engine").field("game", &self.start.game()).finish_non_exhaustive()
    }
}

/// What may end a search. The first limit that is reached does. With none, a search goes on until it
/// is stopped or has nothing left to find out.
///
/// ```
/// use std::time::Duration;
///
/// use plyward::{Board, Engine, Limits};
///
/// let (minute, board) = (Duration::from_secs(60), Board::new("checkers")?);
/// let limits = Limits::new().depth(30).nodes(5000).time(minute).clock(minute, Duration::ZERO);
/// assert_eq!(Engine::new(&board)?.search(&board, limits).finish()?.nodes, 5000);
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Limits(search::Limits);

impl Limits {
    /// None so far.
    pub fn new() -> Self {
        Self::default()
    }

    /// In plies, from 1 to 200.
    pub fn depth(self, plies: u32) -> Self {
        Self(search::Limits { depth: Some(plies), ..self.0 })
    }

    /// On all threads together.
    pub fn nodes(self, nodes: u64) -> Self {
        Self(search::Limits { nodes: Some(nodes), ..self.0 })
    }

    /// For this move. The `Move Overhead` option is kept back from it, as it is from a clock.
    pub fn time(self, time: Duration) -> Self {
        Self(search::Limits { move_time: Some(time.min(Self::LONGEST)), ..self.0 })
    }

    /// The clock of the side to move, of which the engine takes a share.
    pub fn clock(self, remaining: Duration, increment: Duration) -> Self {
        let [remaining, increment] = [remaining, increment].map(|time| time.min(Self::LONGEST));
        Self(search::Limits {
            clock: Some(Clock { remaining, increment, moves_to_go: None }),
            ..self.0
        })
    }

    /// As good as for ever, and safe to multiply.
    const LONGEST: Duration = Duration::from_secs(u32::MAX as u64);
}

/// A search that is running. As an iterator it waits for each report of progress, and ends when the
/// search does. Dropping it stops the search.
///
/// ```
/// use plyward::{Board, Engine, Limits};
///
/// let board = Board::new("chess")?;
/// let mut engine = Engine::new(&board)?;
/// let mut search = engine.search(&board, Limits::new().depth(3));
/// let depths: Vec<_> = search.by_ref().map(|progress| progress.depth).collect();
/// assert_eq!((depths, search.finish()?.depth), (vec![1, 2, 3], 3));
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "dropping it stops the search"]
pub struct Search<'a> {
    engine: &'a mut Engine,
    stop: Stop,
    summary: Summary,
}

impl Search<'_> {
    /// With it, any thread can end this search.
    pub fn stop_handle(&self) -> Stop {
        self.stop.clone()
    }

    /// Waits for the end, and returns the last report.
    pub fn finish(mut self) -> Result<Progress, Error> {
        self.by_ref().for_each(drop);
        match self.summary.failure.take() {
            Some(failure) => Err(Error::Search(failure.0)),
            None => self.summary.progress.as_ref().map(Progress::new).ok_or(Error::NoMove),
        }
    }
}

impl Iterator for Search<'_> {
    type Item = Progress;

    fn next(&mut self) -> Option<Progress> {
        while !self.summary.is_finished {
            let event = self.engine.inner.events().recv().ok()?;
            let is_progress = matches!(event, Event::Progress(_));
            self.summary.add(event);
            if is_progress {
                return self.summary.progress.as_ref().map(Progress::new);
            }
        }
        None
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        self.stop.stop();
        self.for_each(drop);
    }
}

/// Ends one search, from any thread. The search still gives its best move so far.
///
/// ```
/// use plyward::{Board, Engine, Limits};
///
/// let board = Board::new("chess")?;
/// let mut engine = Engine::new(&board)?;
/// let search = engine.search(&board, Limits::new());
/// let handle = search.stop_handle();
/// std::thread::spawn(move || handle.stop());
/// assert!(board.legal_moves().contains(&search.finish()?.lines[0].moves[0]));
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stop(Arc<Control>);

impl Stop {
    /// It returns at once, and does nothing to a later search.
    pub fn stop(&self) {
        self.0.stop();
    }
}
