//! Runs a match or a tournament: gives out the games of its schedule, and books their results.

use super::openings::{OpeningSuite, Openings};
use super::recording::Export;
use super::schedule::Schedule;
use super::venue::{Listener, News, Organiser, Venue};
use super::worker::{Job, Played};
use crate::arena::statistics::chart;
use crate::arena::statistics::report::Report;
use crate::arena::storage::folder::Folder;
use crate::arena::storage::journal::Settings;
use crate::arena::storage::log::Log;
use crate::arena::{Error, Plan};

pub struct Match<'a> {
    venue: Venue<'a>,
    ledger: Ledger<'a>,
}

/// What has been played, and what comes next.
struct Ledger<'a> {
    plan: &'a Plan,
    schedule: Schedule,
    openings: Openings,
    folder: Option<Folder>,
    exported_games: Option<Log>,
    exported_positions: Option<Log>,
    games_begun: u64,
    has_repeated_an_opening: bool,
}

impl<'a> Match<'a> {
    /// Does all that can still fail before the first game.
    pub fn prepare(venue: Venue<'a>, book: Option<OpeningSuite>) -> Result<Self, Error> {
        let (plan, game) = (venue.plan, venue.start.game());
        let terms = plan.out.as_ref().map(|_| plan.terms(game, book.as_ref(), &venue.launchers));
        let mut schedule = Schedule::new(plan.entrants.len(), plan.format, plan.games, plan.sprt);
        let mut openings = Openings::new(venue.start.clone(), plan.seed, book, plan.book_order);
        let folder = plan.out.as_ref().zip(terms).map(|(path, terms)| {
            let invocation = Some(plan.invocation.clone());
            let settings = Settings { terms: terms?, games: plan.games, invocation };
            Folder::open(path, game.record_format, &settings, &mut schedule, &mut openings)
        });
        let (folder, games_begun) = (folder.transpose()?, schedule.games());
        let open = |Export { path, appends }: &Export| {
            if folder.as_ref().is_some_and(|folder| folder.holds(path)) {
                return Err(Error(format!("--out writes {} already", path.display())));
            }
            // A match that is continued keeps what it has written.
            Log::open_anywhere(path, *appends || games_begun > 0)
        };
        let exported_games = plan.recording.games.as_ref().map(open).transpose()?;
        let exported_positions = plan.recording.positions.as_ref().map(open).transpose()?;
        let ledger = Ledger {
            plan,
            schedule,
            openings,
            folder,
            exported_games,
            exported_positions,
            games_begun,
            has_repeated_an_opening: false,
        };
        Ok(Self { venue, ledger })
    }

    pub fn games_played(&self) -> u64 {
        self.ledger.schedule.games()
    }

    pub fn expected_games(&self) -> u64 {
        self.ledger.schedule.expected_games()
    }

    /// One for each pairing.
    pub fn reports(&self) -> Vec<Report<'_>> {
        self.ledger.reports()
    }

    /// Plays until the match is over or cancelled. No engine is running when this returns.
    pub fn play(&mut self, tell: Listener) -> Result<(), Error> {
        self.venue.play(&mut self.ledger, tell)
    }
}

impl Ledger<'_> {
    fn reports(&self) -> Vec<Report<'_>> {
        self.schedule.reports(|engine| &self.plan.entrants[engine].name)
    }

    fn begin_round(&mut self, tell: Listener) -> Result<(), Error> {
        let Some((mut round, place)) = self.schedule.next_round() else { return Ok(()) };
        let is_new;
        (round.opening, is_new) = self.openings.after(place)?;
        let number = self.schedule.add_round(&round).unwrap_or_default();
        self.openings.forget(self.schedule.common_rounds());
        if !is_new && !std::mem::replace(&mut self.has_repeated_an_opening, true) {
            tell(News::Warning(&format!(
                "round {number} repeats an opening, for want of new ones; if the engines repeat \
                 their games too, the error shown is too small"
            )));
        }
        self.folder.as_mut().map_or(Ok(()), |folder| folder.add_round(round))
    }
}

impl Organiser for Ledger<'_> {
    fn next_game(&mut self, tell: Listener) -> Result<Option<Job>, Error> {
        let mut game = self.schedule.begin_game();
        if game.is_none() {
            self.begin_round(tell)?;
            game = self.schedule.begin_game();
        }
        self.games_begun += u64::from(game.is_some());
        let (number, options) = (self.games_begun, Default::default());
        Ok(game.map(|(fixture, opening)| Job { number, fixture, opening, options }))
    }

    fn book(&mut self, played: &Played, tell: Listener) -> Result<(), Error> {
        if let Some(folder) = &mut self.folder {
            folder.add_game(played.result, &played.record)?;
        }
        if let Some(file) = &mut self.exported_games {
            file.append(&played.record)?;
        }
        if let Some(file) = &mut self.exported_positions {
            file.append(&format!("{}\n", played.last_position))?;
        }
        let pairing = self.schedule.add_result(played.result).unwrap_or_default();
        let (reports, expected_games) = (&self.reports(), self.schedule.expected_games());
        tell(News::Game { played, pairing, reports, expected_games });
        Ok(())
    }

    fn keeps_records(&self) -> bool {
        self.folder.is_some() || self.exported_games.is_some()
    }

    fn save_plot(&self) -> Result<(), Error> {
        self.folder.as_ref().map_or(Ok(()), |folder| folder.save_plot(&chart::svg(&self.reports())))
    }
}
