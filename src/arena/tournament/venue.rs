//! Where games are played: the engines, and the workers that an organiser's games are handed to.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::openings::OpeningSuite;
use super::worker::{Job, Played, Worker};
use crate::arena::engines::{Launcher, Player};
use crate::arena::statistics::report::Report;
use crate::arena::tuning::Parameter;
use crate::arena::{Error, Plan};
use crate::engine::{Board, GameKind};
use crate::records::Termination;

const TICK: Duration = Duration::from_millis(100);
const PLOT_INTERVAL: Duration = Duration::from_secs(10);
/// Further forfeits are only counted and recorded.
const FORFEITS_SHOWN: u64 = 20;

/// What the user may want to know while games are played.
pub enum News<'a> {
    Warning(&'a str),
    /// A game of a match has ended, in the pairing at this place.
    Game {
        played: &'a Played,
        pairing: usize,
        reports: &'a [Report<'a>],
        expected_games: u64,
    },
    /// A pair of games has moved the parameters.
    Step(&'a [Parameter]),
}

pub type Listener<'a> = &'a mut dyn FnMut(News);

/// Says which games are played, and keeps their results.
pub trait Organiser {
    /// `None` while there is no game to begin. Results may bring more.
    fn next_game(&mut self, tell: Listener) -> Result<Option<Job>, Error>;

    fn book(&mut self, played: &Played, tell: Listener) -> Result<(), Error>;

    fn keeps_records(&self) -> bool;

    fn save_plot(&self) -> Result<(), Error>;
}

pub struct Venue<'a> {
    pub(crate) plan: &'a Plan,
    /// The game's start, with the match's settings.
    pub(crate) start: Board,
    pub(in crate::arena) launchers: Vec<Launcher<'a>>,
    /// Started to show that they can be, and kept for the first worker.
    pub(in crate::arena) players: Vec<Box<dyn Player + 'a>>,
    cancelled: &'a AtomicBool,
}

impl<'a> Venue<'a> {
    /// Starts every engine once. Setting `cancelled` ends all play.
    pub fn open(
        plan: &'a Plan,
        game: GameKind,
        book: Option<&OpeningSuite>,
        cancelled: &'a AtomicBool,
        tell: Listener,
    ) -> Result<Self, Error> {
        // Each engine takes four descriptors, so a large machine needs more than the usual 1,024.
        if let Err(error) = rlimit::increase_nofile_limit(10_240) {
            log::warn!("cannot raise the limit on open files: {error}");
        }
        let start = plan.start(game, book)?;
        let launchers = plan.entrants.iter().map(|entrant| Launcher::new(entrant, start.clone()));
        let launchers = launchers.collect::<Result<Vec<_>, _>>()?;
        if book.is_some_and(OpeningSuite::has_set_up_positions)
            && let Some(launcher) = launchers.iter().find(|it| !it.can_set_up())
        {
            let (name, game) = (&launcher.entrant.name, game.name);
            return Err(Error(format!(
                "{name} speaks GTP, which cannot set up a position of {game}; use openings that are lists of moves"
            )));
        }
        let mut players = Vec::new();
        for launcher in &launchers {
            let (player, warnings) = launcher.start(cancelled)?;
            warnings.iter().for_each(|warning| tell(News::Warning(warning)));
            players.push(player);
        }
        Ok(Self { plan, start, launchers, players, cancelled })
    }

    /// Plays until no game is left, or it is cancelled. No engine is running when this returns.
    pub(in crate::arena) fn play(
        &mut self,
        organiser: &mut dyn Organiser,
        tell: Listener,
    ) -> Result<(), Error> {
        let Self { plan, start, launchers, players, cancelled } = self;
        let played = thread::scope(|scope| {
            let ((jobs, worker_jobs), (worker_results, results)) = (unbounded(), unbounded());
            let mut workers = Vec::new();
            for _ in 0..plan.concurrency {
                let mut running: Vec<_> = players.drain(..).map(|it| Some(it as _)).collect();
                running.resize_with(launchers.len(), || None);
                let (start, keeps_records) = (start.clone(), organiser.keeps_records());
                let worker =
                    Worker { plan, start, launchers, players: running, keeps_records, cancelled };
                let (jobs, results) = (worker_jobs.clone(), worker_results.clone());
                let thread = thread::Builder::new();
                let thread = thread.spawn_scoped(scope, move || worker.run(&jobs, &results));
                workers.push(thread.map_err(|why| Error(format!("cannot start a thread: {why}")))?);
            }
            // A worker ends early only by a panic, which the scope passes on.
            let must_stop = || cancelled.load(Relaxed) || workers.iter().any(|w| w.is_finished());
            direct(plan, organiser, (&jobs, &results), must_stop, tell)
                .inspect_err(|_| cancelled.store(true, Relaxed))
        });
        played.and(organiser.save_plot())
    }
}

fn direct(
    plan: &Plan,
    organiser: &mut dyn Organiser,
    (jobs, results): (&Sender<Job>, &Receiver<Result<Played, Error>>),
    must_stop: impl Fn() -> bool,
    tell: Listener,
) -> Result<(), Error> {
    let (mut running, mut forfeits, mut plotted) = (0, 0, Instant::now());
    loop {
        while running < plan.concurrency
            && let Some(job) = organiser.next_game(tell)?
        {
            running += usize::from(jobs.send(job).is_ok());
        }
        if running == 0 {
            return Ok(());
        }
        let played = results.recv_timeout(TICK).ok();
        if must_stop() {
            // Whatever stops the match may have caused a failure or a forfeit too.
            let finished = played.into_iter().chain(results.try_iter()).flatten();
            let mut sound = finished.filter(|played| played.culprit.is_none());
            return sound.try_for_each(|played| organiser.book(&played, tell));
        }
        let Some(played) = played.transpose()? else { continue };
        running -= 1;
        organiser.book(&played, tell)?;
        if let Some(forfeit) = played.forfeit() {
            forfeits += 1;
            match forfeits {
                _ if plan.stops_at_crash && played.ending.termination == Termination::Abandoned => {
                    return Err(Error(format!("{forfeit}; with -recover the match would go on")));
                }
                ..FORFEITS_SHOWN => tell(News::Warning(&forfeit)),
                FORFEITS_SHOWN => {
                    tell(News::Warning(&format!("{forfeit}; further forfeits are not shown")))
                }
                _ => {}
            }
        }
        if plotted.elapsed() >= PLOT_INTERVAL {
            organiser.save_plot()?;
            plotted = Instant::now();
        }
    }
}
