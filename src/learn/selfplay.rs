//! The engine against itself, with every search score kept.

use std::cmp::Ordering;
use std::io;
use std::sync::{Arc, Mutex};
use std::thread;

use fastrand::Rng;

use super::data::games_file::{MAX_PLIES, StoredGame, Turn};
use super::interior::{Found, harvest};
use super::opening::Openings;
use crate::game::{Evaluation, Game, GameHistory, Outcome, Score, mix};
use crate::learn::data::MoveCode;
use crate::search::{
    Bound, Limits, STACK_BYTES, Searcher, Table, Tablebases, ThreadPool, WeightsOf,
};

/// One game in this many is played to its end with no help from tablebases, so that the evaluation
/// also learns to convert.
const PLAYED_OUT_EVERY: u64 = 8;

/// The id of a run's game, from which alone the game follows.
pub fn game_id(seed: u64, index: u64) -> u64 {
    mix(mix(seed).wrapping_add(index))
}

/// How games are played, whoever plays them.
#[derive(Clone)]
pub struct Conditions<G> {
    /// No iteration starts after this many nodes.
    pub nodes: u64,
    pub keeps_interior: bool,
    pub openings: Openings,
    /// With the game's settings.
    pub start: G,
    /// Takes its place in varied openings.
    pub varied_start: Option<fn(&mut Rng) -> G>,
    /// The searches probe them, and a game ends once they cover it.
    pub tablebases: Option<Arc<dyn Tablebases<G>>>,
    pub threads: usize,
}

/// A searcher with its own table, for one game.
pub struct Seat<'a, S: Searcher> {
    pub pool: ThreadPool<S>,
    pub table: &'a mut Table,
}

impl<G: Evaluation + MoveCode> Conditions<G> {
    /// Plays the games with these ids, and hands each to `keep` as it ends.
    pub fn self_play<S: Searcher<Game = G>>(
        &self,
        weights: &WeightsOf<S>,
        ids: impl Iterator<Item = u64> + Send,
        keep: impl FnMut(StoredGame) -> io::Result<()>,
    ) -> io::Result<()> {
        let play = |id, [table]: &mut [Table; 1]| {
            let mut seat = self.seat::<S>(weights, table);
            seat.pool.briefing.exploration_seed = Some(id);
            self.play(id, self.opening(id, &mut seat), &mut [seat])
        };
        self.on_all_threads(ids, play, keep)
    }

    /// Runs `play` for each id with the `N` tables of its thread, and hands the results to `keep`.
    pub fn on_all_threads<const N: usize, T: Send>(
        &self,
        ids: impl Iterator<Item = u64> + Send,
        play: impl Fn(u64, &mut [Table; N]) -> T + Sync,
        keep: impl FnMut(T) -> io::Result<()>,
    ) -> io::Result<()> {
        let (ids, play) = (Mutex::new(ids), &play);
        let next_id = || ids.lock().ok()?.next();
        thread::scope(|scope| {
            let (sender, finished) = crossbeam_channel::bounded(self.threads);
            for _ in 0..self.threads {
                // Just large enough for a move's nodes, to stay in the processor's cache.
                let table = |_| Table::of_bytes(self.nodes.clamp(1 << 10, 1 << 18) as usize * 256);
                let tables = (0..N).map(table).collect::<io::Result<Vec<_>>>()?;
                let mut tables = tables.try_into().ok().expect("there are N of them");
                let sender = sender.clone();
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                    while next_id().is_some_and(|id| sender.send(play(id, &mut tables)).is_ok()) {}
                })?;
            }
            drop(sender);
            finished.into_iter().try_for_each(keep)
        })
    }

    pub fn seat<'a, S: Searcher<Game = G>>(
        &self,
        weights: &WeightsOf<S>,
        table: &'a mut Table,
    ) -> Seat<'a, S> {
        table.clear();
        let mut pool = ThreadPool::new(weights.clone());
        pool.briefing.tablebases = self.tablebases.clone();
        Seat { pool, table }
    }

    /// Plays on from `history`. One seat plays both sides, and two play a side each.
    pub fn play<S: Searcher<Game = G>>(
        &self,
        id: u64,
        mut history: GameHistory<G>,
        seats: &mut [Seat<S>],
    ) -> StoredGame {
        let mut game = StoredGame::opened_by(id, &history);
        let hard_limit = self.nodes.saturating_mul(8);
        let limits =
            Limits { soft_nodes: Some(self.nodes), nodes: Some(hard_limit), ..Limits::default() };
        let is_played_out = id.is_multiple_of(PLAYED_OUT_EVERY);
        let decisive_lead = G::DECISIVE_LEAD.filter(|_| !is_played_out);
        for seat in seats.iter_mut().filter(|_| is_played_out) {
            seat.pool.briefing.tablebases = None;
        }
        let outcome = loop {
            let position = history.position();
            let adjudicated = || adjudicate(&game.turns, position, decisive_lead?);
            let known = || self.look_up(position).filter(|_| !is_played_out);
            if let Some(outcome) = history.outcome().or_else(known).or_else(adjudicated) {
                break outcome;
            }
            let Seat { pool, table } = &mut seats[position.side_to_move().index() % seats.len()];
            let report = pool.best_move(&history, limits, table);
            let Some(report) = report.filter(|_| history.moves().len() < MAX_PLIES) else {
                break Outcome::draw("length");
            };
            let best = &report.lines[0];
            let correct = |position: &G, found| match is_played_out {
                true => self.corrected(position, found),
                false => found,
            };
            let (score, _) = correct(position, (best.score, Bound::Exact));
            let mut turn = Turn::new(position.move_code(best.moves[0]), Some(score));
            if self.keeps_interior {
                turn.interior = harvest::<S>(position, table, &correct);
            }
            game.turns.push(turn);
            history.play(best.moves[0]);
        };
        game.ended_by(outcome)
    }

    /// What a search found without the tablebases, made to agree with them. A win is raised only so
    /// far that the evaluation can still learn to tell a near one from a distant one.
    fn corrected(&self, position: &G, (score, bound): Found) -> Found {
        let least = Score(G::DECISIVE_LEAD.unwrap_or(0) / 2);
        match self.tablebases.as_ref().and_then(|it| it.value(position)) {
            Some(Ordering::Equal) => (Score::DRAW, Bound::Exact),
            Some(Ordering::Greater) if score < least => (least, Bound::Lower),
            Some(Ordering::Less) if score > -least => (-least, Bound::Upper),
            _ => (score, bound),
        }
    }

    fn look_up(&self, position: &G) -> Option<Outcome> {
        let tablebases = self.tablebases.as_ref().filter(|_| position.reversible_plies() == 0)?;
        Some(match tablebases.value(position)? {
            Ordering::Greater => Outcome::win(position.side_to_move(), "tablebases"),
            Ordering::Less => Outcome::win(!position.side_to_move(), "tablebases"),
            Ordering::Equal => Outcome::draw("tablebases"),
        })
    }
}

/// Ends a game once both sides have agreed for a while that it is won, or dead level.
fn adjudicate<G: Game>(turns: &[Turn], position: &G, decisive_lead: i32) -> Option<Outcome> {
    const WON_PLIES: usize = 4;
    const LEVEL_PLIES: usize = 12;
    const EARLIEST_DRAW: usize = 70;
    let for_side_to_move = turns.iter().rev().zip([-1, 1].into_iter().cycle());
    let latest = for_side_to_move.map(|(turn, sign)| sign * i32::from(turn.score.unwrap_or(0)));
    let streak = |plies, holds: &dyn Fn(i32) -> bool| {
        turns.len() >= plies && latest.clone().take(plies).all(holds)
    };
    let side = position.side_to_move();
    if streak(WON_PLIES, &|score| score >= decisive_lead) {
        Some(Outcome::win(side, "adjudication"))
    } else if streak(WON_PLIES, &|score| score <= -decisive_lead) {
        Some(Outcome::win(!side, "adjudication"))
    } else {
        let is_level = streak(LEVEL_PLIES, &|score| score.abs() <= decisive_lead / 50);
        (is_level && turns.len() >= EARLIEST_DRAW).then_some(Outcome::draw("adjudication"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Side;
    use crate::games::tictactoe::TicTacToe;

    #[test]
    fn adjudication_needs_both_sides_to_agree() {
        let verdict = |scores: &[i32]| {
            let turn = |&score| Turn::new(0, Some(Score(score)));
            let turns: Vec<_> = scores.iter().map(turn).collect();
            adjudicate(&turns, &TicTacToe::start(), 700).map(|outcome| outcome.winner)
        };
        assert_eq!(verdict(&[800, -800, 800, -800]), Some(Some(Side::First)));
        assert_eq!(verdict(&[-800, 800, -800, 800]), Some(Some(Side::Second)));
        assert_eq!(verdict(&[800, 800, 800, 800]), None);
        assert_eq!(verdict(&[0; 20]), None);
        assert_eq!(verdict(&[0; 70]), Some(None));
    }
}
