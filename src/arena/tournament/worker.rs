//! A thread that plays one game after another, with engine processes of its own.

use std::sync::atomic::AtomicBool;

use crossbeam_channel::{Receiver, Sender};

use super::openings;
use super::referee::{Referee, Seat};
use super::schedule::{Fixture, GameResult};
use crate::arena::Error;
use crate::arena::engines::{Launcher, Player};
use crate::game::Side;
use crate::records::{Document, Scoresheet};

pub struct Played {
    pub result: GameResult,
    /// The game's record, if the match keeps them.
    pub record: Option<String>,
    /// Who forfeited it, and why.
    pub forfeit: Option<String>,
}

pub struct Worker<'a> {
    pub referee: Referee,
    pub launchers: &'a [Launcher<'a>],
    /// By engine: those that are running.
    pub players: Vec<Option<Box<dyn Player + 'a>>>,
    pub keeps_records: bool,
    pub cancelled: &'a AtomicBool,
}

impl<'a> Worker<'a> {
    pub fn run(
        mut self,
        games: &Receiver<(Fixture, String)>,
        results: &Sender<Result<Played, Error>>,
    ) {
        for (fixture, opening) in games {
            let Some(played) = self.play(fixture, &opening).transpose() else { break };
            if results.send(played).is_err() {
                break;
            }
        }
        self.players.iter_mut().flatten().for_each(|player| player.quit());
    }

    /// Returns nothing if the match was cancelled.
    fn play(&mut self, fixture: Fixture, opening: &str) -> Result<Option<Played>, Error> {
        let engines =
            Side::BOTH.map(|side| if side == fixture.side { 0 } else { fixture.opponent });
        let entrants = engines.map(|engine| self.launchers[engine].entrant);
        let mut board = openings::set_up(opening, &self.referee.start)?;
        let mut players = [self.take_player(engines[0])?, self.take_player(engines[1])?];
        let [first, second] = &mut players;
        let seats = [
            Seat { player: first.as_mut(), limits: entrants[0].limits },
            Seat { player: second.as_mut(), limits: entrants[1].limits },
        ];
        let date = jiff::Timestamp::now();
        let Some((ending, notes)) = self.referee.play(&mut board, seats) else {
            return Ok(None);
        };
        let culprit = ending.winner.filter(|_| ending.termination.is_forfeit()).map(|side| !side);
        for (side, player) in Side::BOTH.into_iter().zip(players) {
            self.players[engines[side.index()]] = Some(player).filter(|_| culprit != Some(side));
        }
        let round = format!("{}.{}", fixture.round, fixture.side.index() + 1);
        let forfeit = culprit.map(|side| {
            format!("round {round}: {} as {}", entrants[side.index()].name, ending.description)
        });
        let record = self.keeps_records.then(|| {
            let players = entrants.map(|entrant| entrant.name.as_str());
            let time_controls = entrants.map(|entrant| entrant.limits.time_control_tag());
            let time_controls = time_controls.each_ref().map(String::as_str);
            let mut document = Document::of_engines(&board, &notes);
            Scoresheet { event: "Plyward match", round: &round, date, players, time_controls }
                .fill_in(&mut document);
            document.conclude(Some(&ending));
            document.text()
        });
        let half_points = ending.winner.map_or(1, |side| if side == fixture.side { 2 } else { 0 });
        // The leaves of a tree have values, which are no discs.
        let margin = ending.margin.filter(|_| board.game().scores_in_hundredths);
        let lead = margin.map(|margin| if half_points == 0 { -margin } else { margin });
        let result = GameResult { fixture, half_points, is_forfeit: culprit.is_some(), lead };
        Ok(Some(Played { result, record, forfeit }))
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
