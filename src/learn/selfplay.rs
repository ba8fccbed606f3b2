//! The engine against itself, with every search score kept.

use std::io;
use std::sync::Mutex;
use std::thread;

use fastrand::Rng;

use super::games_file::{MAX_PLIES, StoredGame, Turn, stored_score};
use super::interior::harvest;
use crate::game::{Evaluate, Game, Notation, Outcome, Record, Score, mix};
use crate::search::{Limits, STACK_BYTES, Searcher, Table, Team, WeightsOf, random_opening};

/// One game in this many is never adjudicated, so that the evaluation also learns to convert.
const PLAYED_OUT_EVERY: u64 = 8;

/// The id of a run's game, from which alone the game follows.
pub fn game_id(seed: u64, index: u64) -> u64 {
    mix(mix(seed).wrapping_add(index))
}

pub struct SelfPlay<S: Searcher> {
    pub weights: WeightsOf<S>,
    /// No iteration starts after this many nodes.
    pub nodes: u64,
    pub threads: usize,
    pub keeps_interior: bool,
    /// With it, a game starts after up to this many random moves, however uneven they leave it.
    pub random_plies: Option<u16>,
}

impl<S: Searcher> SelfPlay<S> {
    /// Plays the games with these ids, and hands each to `keep` as it ends.
    pub fn run(
        &self,
        ids: impl Iterator<Item = u64> + Send,
        mut keep: impl FnMut(StoredGame) -> io::Result<()>,
    ) -> io::Result<()> {
        let ids = Mutex::new(ids);
        let next_id = || ids.lock().ok()?.next();
        thread::scope(|scope| {
            let (sender, finished) = crossbeam_channel::bounded(self.threads);
            for _ in 0..self.threads {
                // Just large enough for a move's nodes, to stay in the processor's cache.
                let mut table = Table::new((self.nodes / 4096).clamp(1, 64) as usize)?;
                let sender = sender.clone();
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                    while next_id().is_some_and(|id| sender.send(self.play(id, &mut table)).is_ok())
                    {
                    }
                })?;
            }
            drop(sender);
            finished.into_iter().try_for_each(&mut keep)
        })
    }

    fn play(&self, id: u64, table: &mut Table) -> StoredGame {
        table.clear();
        let mut team = Team::<S>::new(self.weights.clone());
        let random = &mut Rng::with_seed(id);
        let mut record = match self.random_plies {
            Some(most) => random_moves(random.u16(most / 4..=most), random),
            None => random_opening(&Game::start(), &mut team, table, random),
        };
        let opening = move_codes(&record);
        let hard_limit = self.nodes.saturating_mul(8);
        let limits =
            Limits { soft_nodes: Some(self.nodes), nodes: Some(hard_limit), ..Limits::default() };
        let decisive_lead = S::Game::DECISIVE_LEAD.filter(|_| !id.is_multiple_of(PLAYED_OUT_EVERY));
        let mut turns = Vec::new();
        let outcome = loop {
            let adjudicated = || adjudicate(&turns, record.position(), decisive_lead?);
            if let Some(outcome) = record.outcome().or_else(adjudicated) {
                break outcome;
            }
            let report = team.best_move(&record, limits, table);
            let Some(report) = report.filter(|_| record.moves().len() < MAX_PLIES) else {
                break Outcome::draw("length");
            };
            let best = &report.lines[0];
            let mut turn = Turn::new(record.position().move_code(best.moves[0]), best.score);
            if self.keeps_interior {
                turn.interior = harvest::<S>(record.position(), table);
            }
            turns.push(turn);
            record.play(best.moves[0]);
        };
        let margin = stored_score(Score(outcome.margin.unwrap_or(0)));
        StoredGame { id, winner: outcome.winner, margin, opening, turns }
    }
}

fn random_moves<G: Game>(plies: u16, random: &mut Rng) -> Record<G> {
    let mut record = Record::new(G::start());
    while record.moves().len() < plies.into() && record.outcome().is_none() {
        let moves = record.position().legal_moves();
        record.play(moves[random.u32(..moves.len() as u32) as usize]);
    }
    record
}

fn move_codes<G: Notation>(record: &Record<G>) -> Vec<u16> {
    let mut position = record.start().clone();
    let code_and_play = |&mv| {
        let code = position.move_code(mv);
        position = position.play(mv);
        code
    };
    record.moves().iter().map(code_and_play).collect()
}

/// Ends a game once both sides have agreed for a while that it is won, or dead level.
fn adjudicate<G: Game>(turns: &[Turn], position: &G, decisive_lead: i32) -> Option<Outcome> {
    const WON_PLIES: usize = 4;
    const LEVEL_PLIES: usize = 12;
    const EARLIEST_DRAW: usize = 70;
    let for_side_to_move = turns.iter().rev().zip([-1, 1].into_iter().cycle());
    let latest = for_side_to_move.map(|(turn, sign)| sign * i32::from(turn.score));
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
            let turns: Vec<_> = scores.iter().map(|&score| Turn::new(0, Score(score))).collect();
            adjudicate(&turns, &TicTacToe::start(), 700).map(|outcome| outcome.winner)
        };
        assert_eq!(verdict(&[800, -800, 800, -800]), Some(Some(Side::First)));
        assert_eq!(verdict(&[-800, 800, -800, 800]), Some(Some(Side::Second)));
        assert_eq!(verdict(&[800, 800, 800, 800]), None);
        assert_eq!(verdict(&[0; 20]), None);
        assert_eq!(verdict(&[0; 70]), Some(None));
    }
}
