//! A thread that plays one game after another, with engine processes of its own.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::openings;
use super::plan::Plan;
use super::referee::{self, Refereed, Seat};
use super::schedule::{Fixture, GameResult};
use crate::arena::Error;
use crate::arena::engines::{Launcher, Player};
use crate::engine::Board;
use crate::game::Side;
use crate::games::RecordFormat;
use crate::records::{Document, Ending, ROOT, Scoresheet};

pub struct Job {
    /// Among all the games, from 1, in the order in which they begin.
    pub number: u64,
    pub fixture: Fixture,
    pub opening: String,
    /// For each of the fixture's engines, the commands that set its options for this game only.
    pub options: [String; 2],
}

pub struct Played {
    pub number: u64,
    pub result: GameResult,
    /// By side.
    pub players: [String; 2],
    pub ending: Ending,
    /// The side that forfeited.
    pub culprit: Option<Side>,
    /// Empty unless the match keeps its games.
    pub(crate) record: String,
    pub(crate) last_position: String,
}

impl Played {
    /// Who forfeited the game, and why.
    pub(crate) fn forfeit(&self) -> Option<String> {
        let (round, culprit) =
            (round_text(self.result.fixture), &self.players[self.culprit?.index()]);
        Some(format!("round {round}: {culprit} as {}", self.ending.description))
    }
}

fn round_text(fixture: Fixture) -> String {
    format!("{}.{}", fixture.round, fixture.side.index() + 1)
}

pub struct Worker<'a> {
    pub plan: &'a Plan,
    /// The game's start, with the match's settings.
    pub start: Board,
    pub launchers: &'a [Launcher<'a>],
    /// By engine: those that are running.
    pub players: Vec<Option<Box<dyn Player + 'a>>>,
    pub keeps_records: bool,
    pub cancelled: &'a AtomicBool,
}

impl<'a> Worker<'a> {
    pub fn run(mut self, jobs: &Receiver<Job>, results: &Sender<Result<Played, Error>>) {
        for (count, job) in jobs.iter().enumerate() {
            let pause_end =
                Instant::now() + if count == 0 { Duration::ZERO } else { self.plan.pause };
            while Instant::now() < pause_end && !self.cancelled.load(Relaxed) {
                thread::sleep(Duration::from_millis(1));
            }
            let Some(played) = self.play(&job).transpose() else { break };
            if results.send(played).is_err() {
                break;
            }
        }
        self.players.iter_mut().flatten().for_each(|player| player.quit());
    }

    /// Returns nothing if the match was cancelled.
    fn play(&mut self, job: &Job) -> Result<Option<Played>, Error> {
        let &Job { number, fixture, .. } = job;
        let places = Side::BOTH.map(|side| usize::from(side != fixture.side));
        let engines = places.map(|place| fixture.engines[place]);
        let entrants = engines.map(|engine| self.launchers[engine].entrant);
        let mut board = openings::set_up(&job.opening, &self.start)?;
        let mut players = [self.take_player(engines[0])?, self.take_player(engines[1])?];
        let [first, second] = &mut players;
        let seats = [(0, first), (1, second)].map(|(side, player)| Seat {
            player: player.as_mut(),
            limits: entrants[side].limits,
            options: &job.options[places[side]],
        });
        let date = jiff::Timestamp::now();
        let Some(game) = referee::play(self.plan, &mut board, seats) else { return Ok(None) };
        for (side, mut player) in Side::BOTH.into_iter().zip(players) {
            match (game.culprit == Some(side), entrants[side.index()].restarts) {
                (true, _) => {}
                (false, true) => player.quit(),
                (false, false) => self.players[engines[side.index()]] = Some(player),
            }
        }
        let players = entrants.map(|entrant| entrant.name.clone());
        let record = self.keeps_records.then(|| {
            let time_controls = entrants.map(|entrant| entrant.limits.time_control_tag());
            let sheet = Scoresheet {
                event: self.plan.recording.event.as_deref().unwrap_or("Plyward match"),
                round: &round_text(fixture),
                date,
                players: players.each_ref().map(String::as_str),
                time_controls: time_controls.each_ref().map(String::as_str),
            };
            self.record(&board, &game, &sheet)
        });
        let Refereed { ending, culprit, .. } = game;
        let half_points = ending.winner.map_or(1, |side| if side == fixture.side { 2 } else { 0 });
        // The leaves of a tree have values, which are no discs.
        let margin = ending.margin.filter(|_| board.game().scores_in_hundredths);
        let lead = margin.map(|margin| if half_points == 0 { -margin } else { margin });
        let result = GameResult {
            fixture,
            half_points,
            culprit: culprit.map(|it| places[it.index()]),
            lead,
        };
        let (record, last_position) = (record.unwrap_or_default(), board.position_text());
        Ok(Some(Played { number, result, players, ending, culprit, record, last_position }))
    }

    fn record(&self, board: &Board, game: &Refereed, sheet: &Scoresheet) -> String {
        let recording = &self.plan.recording;
        let notes = if recording.is_minimal { &[][..] } else { &game.notes };
        let mut document =
            Document::of_engines(board, &Vec::from_iter(notes.iter().map(|it| it.0)));
        let line: Vec<_> = document.main_line().filter(|&node| node != ROOT).collect();
        for (&node, (note, remarks)) in line.iter().rev().zip(notes.iter().rev()) {
            // Tools look for the figures in the comment that has the score. GGF has a place for that.
            if !remarks.is_empty() {
                document[node].comments.push(format!("{note}{remarks}"));
                let has_own_place = document.format() == RecordFormat::Ggf;
                document[node].note.take_if(|_| !has_own_place);
            }
        }
        recording.site.iter().for_each(|site| document.set_tag("Site", site));
        sheet.fill_in(&mut document);
        document.conclude(Some(&game.ending));
        if recording.is_minimal {
            let last = document.last();
            document[last].comments.clear();
        }
        document.text()
    }

    /// An engine that has started before gets a second chance, lest one hiccup end a long match.
    fn take_player(&mut self, engine: usize) -> Result<Box<dyn Player + 'a>, Error> {
        let start = || self.launchers[engine].start(self.cancelled).map(|(player, _)| player);
        match self.players[engine].take() {
            Some(player) => Ok(player),
            None => start().or_else(|_| start()),
        }
    }
}
