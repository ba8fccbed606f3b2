//! Runs a match: hands games to the workers, and books their results.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::openings::{Book, Openings};
use super::referee::Referee;
use super::schedule::{Fixture, Round, Schedule};
use super::worker::{Played, Worker};
use crate::arena::engines::{Launcher, Player};
use crate::arena::statistics::chart;
use crate::arena::statistics::report::Report;
use crate::arena::storage::folder::Folder;
use crate::arena::{Error, Plan};
use crate::engine::GameKind;

const TICK: Duration = Duration::from_millis(100);
const PLOT_INTERVAL: Duration = Duration::from_secs(10);
/// Further forfeits are only counted and recorded.
const FORFEITS_SHOWN: u64 = 20;

/// What the user may want to know while a match runs.
pub enum News<'a> {
    Warning(&'a str),
    /// A game has ended.
    Game {
        reports: &'a [Report<'a>],
        expected_games: u64,
    },
}

type Listener<'a> = &'a mut dyn FnMut(News);

pub struct Match<'a> {
    plan: &'a Plan,
    referee: Referee,
    launchers: Vec<Launcher<'a>>,
    /// Started to show that they can be, and kept for the first worker.
    players: Vec<Box<dyn Player + 'a>>,
    ledger: Ledger<'a>,
    cancelled: &'a AtomicBool,
}

/// What has been played, and what comes next.
struct Ledger<'a> {
    plan: &'a Plan,
    schedule: Schedule,
    openings: Openings,
    folder: Option<Folder>,
    forfeits: u64,
    has_repeated_an_opening: bool,
}

impl<'a> Match<'a> {
    /// Does all that can fail before the first game. Setting `cancelled` ends the match.
    pub fn prepare(
        plan: &'a Plan,
        game: GameKind,
        book: Option<Book>,
        cancelled: &'a AtomicBool,
        tell: Listener,
    ) -> Result<Self, Error> {
        // Each engine takes four descriptors, so a large machine needs more than the usual 1,024.
        if let Err(error) = rlimit::increase_nofile_limit(10_240) {
            log::warn!("cannot raise the limit on open files: {error}");
        }
        let start = plan.start(game, book.as_ref())?;
        let launchers = plan.entrants.iter().map(|entrant| Launcher::new(entrant, start.clone()));
        let launchers = launchers.collect::<Result<Vec<_>, _>>()?;
        if book.as_ref().is_some_and(Book::has_set_up_positions)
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
        let terms = plan.out.as_ref().map(|_| plan.terms(game, book.as_ref(), &launchers));
        let mut schedule = Schedule::new(launchers.len() - 1, plan.games, plan.sprt);
        let mut openings = Openings::new(start.clone(), plan.seed, book);
        let folder = plan.out.as_ref().zip(terms).map(|(path, terms)| {
            Folder::open(path, game.record_format, &terms?, &mut schedule, &mut openings)
        });
        let folder = folder.transpose()?;
        let ledger = Ledger {
            plan,
            schedule,
            openings,
            folder,
            forfeits: 0,
            has_repeated_an_opening: false,
        };
        let referee = Referee { start, adjudication: plan.adjudication };
        Ok(Self { plan, referee, launchers, players, ledger, cancelled })
    }

    pub fn games_played(&self) -> u64 {
        self.ledger.schedule.games()
    }

    pub fn expected_games(&self) -> u64 {
        self.ledger.schedule.expected_games()
    }

    /// One for each opponent.
    pub fn reports(&self) -> Vec<Report<'_>> {
        self.ledger.reports()
    }

    /// Plays until the match is over or cancelled. No engine is running when this returns.
    pub fn play(&mut self, tell: Listener) -> Result<(), Error> {
        let Self { plan, referee, launchers, players, ledger, cancelled } = self;
        let played = thread::scope(|scope| {
            let ((games, worker_games), (worker_results, results)) = (unbounded(), unbounded());
            let mut workers = Vec::new();
            for _ in 0..plan.concurrency {
                let mut running: Vec<_> =
                    players.drain(..).map(|player| Some(player as _)).collect();
                running.resize_with(launchers.len(), || None);
                let keeps_records = ledger.folder.is_some();
                let worker = Worker {
                    referee: referee.clone(),
                    launchers,
                    players: running,
                    keeps_records,
                    cancelled,
                };
                let (games, results) = (worker_games.clone(), worker_results.clone());
                let thread = thread::Builder::new();
                let thread = thread.spawn_scoped(scope, move || worker.run(&games, &results));
                workers.push(
                    thread.map_err(|error| Error(format!("cannot start a thread: {error}")))?,
                );
            }
            // A worker ends early only by a panic, which the scope passes on.
            let must_stop = || cancelled.load(Relaxed) || workers.iter().any(|w| w.is_finished());
            ledger
                .direct(&games, &results, must_stop, tell)
                .inspect_err(|_| cancelled.store(true, Relaxed))
        });
        played.and(ledger.save_plot())
    }
}

impl Ledger<'_> {
    fn direct(
        &mut self,
        games: &Sender<(Fixture, String)>,
        results: &Receiver<Result<Played, Error>>,
        must_stop: impl Fn() -> bool,
        tell: Listener,
    ) -> Result<(), Error> {
        let (mut running, mut plotted) = (0, Instant::now());
        loop {
            while running < self.plan.concurrency
                && let Some(game) = self.next_game(tell)?
            {
                running += usize::from(games.send(game).is_ok());
            }
            if running == 0 {
                return Ok(());
            }
            let played = results.recv_timeout(TICK).ok();
            if must_stop() {
                // Whatever stops the match may have caused a failure or a forfeit too.
                let finished = played.into_iter().chain(results.try_iter()).flatten();
                let mut sound = finished.filter(|played| !played.result.is_forfeit);
                return sound.try_for_each(|played| self.book(played, tell));
            }
            if let Some(played) = played {
                running -= 1;
                self.book(played?, tell)?;
                if plotted.elapsed() >= PLOT_INTERVAL {
                    self.save_plot()?;
                    plotted = Instant::now();
                }
            }
        }
    }

    fn next_game(&mut self, tell: Listener) -> Result<Option<(Fixture, String)>, Error> {
        if let Some(game) = self.schedule.begin_game() {
            return Ok(Some(game));
        }
        let (rounds, opponents) = (self.schedule.rounds(), self.schedule.contenders());
        if opponents.is_empty() {
            return Ok(None);
        }
        let (opening, is_new) = self.openings.next(rounds)?;
        if !is_new && !std::mem::replace(&mut self.has_repeated_an_opening, true) {
            tell(News::Warning(&format!(
                "round {} repeats an opening, for want of new ones; if the engines repeat their \
                 games too, the error shown is too small",
                rounds + 1
            )));
        }
        let round = Round { opening, opponents };
        self.schedule.add_round(&round);
        self.folder.as_mut().map_or(Ok(()), |folder| folder.add_round(round))?;
        Ok(self.schedule.begin_game())
    }

    fn book(&mut self, played: Played, tell: Listener) -> Result<(), Error> {
        if let Some((folder, record)) = self.folder.as_mut().zip(played.record) {
            folder.add_game(played.result, &record)?;
        }
        self.schedule.add_result(played.result);
        if let Some(forfeit) = played.forfeit {
            self.forfeits += 1;
            match self.forfeits {
                ..FORFEITS_SHOWN => tell(News::Warning(&forfeit)),
                FORFEITS_SHOWN => {
                    tell(News::Warning(&format!("{forfeit}; further forfeits are not shown")))
                }
                _ => {}
            }
        }
        tell(News::Game {
            reports: &self.reports(),
            expected_games: self.schedule.expected_games(),
        });
        Ok(())
    }

    fn reports(&self) -> Vec<Report<'_>> {
        let (entrants, standings) = (&self.plan.entrants, self.schedule.standings());
        let engine = entrants[0].name.as_str();
        (entrants[1..].iter().zip(standings))
            .map(|(opponent, standing)| Report { engine, opponent: &opponent.name, standing })
            .collect()
    }

    fn save_plot(&self) -> Result<(), Error> {
        self.folder.as_ref().map_or(Ok(()), |folder| folder.save_plot(&chart::svg(&self.reports())))
    }
}
