//! Playing for a win against an opponent who moves at random, at no risk to the game value.
//!
//! That takes the whole rest of the game, since no branch may be pruned. Unlike the textbook
//! version on an explicit tree, this one meets each position once and gives up when time is short.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::clock::{Budget, Pacing};
use super::{Control, MAX_DEPTH, Request};
use crate::game::{Game, Outcome, Score, Side, allowed_moves, outcome};

/// A game that takes more moves than this to play through is not small.
const MOST_MOVES: u64 = 250_000;
/// A small part of a millisecond.
const MOVES_BETWEEN_POLLS: u64 = 1024;
/// Enough for tic-tac-toe, whatever the clock says.
const GRACE_MOVES: u64 = 20_000;
/// Chances closer than this differ only by rounding.
const ROUNDING: f64 = 1e-12;

/// What a position holds for the root's player. The value comes first, then the chance.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Prospect {
    value: Score,
    win_chance: f64,
}

struct Solver<'a> {
    player: Side,
    control: &'a Control,
    time: Option<Duration>,
    moves_made: u64,
    /// The keys of the game and of the current path, down to the parent of the node.
    path: Vec<u64>,
    solved: FxHashMap<u64, Prospect>,
}

/// The candidates that keep the value of the game and, of those, win most often against random
/// moves. `None` if the rest of the game is too large, or the search is stopped.
pub fn best_traps<G: Game>(request: &Request<G>, control: &Control) -> Option<Vec<G::Move>> {
    let root = request.history.position();
    let mut solver = Solver {
        player: root.side_to_move(),
        control,
        // Most of the time is kept for the ordinary search, in case this one gives up.
        time: Budget::new(&request.limits, &Pacing::USUAL).hard.map(|time| time / 8),
        moves_made: 0,
        path: request.history.repeatable_keys().to_vec(),
        solved: FxHashMap::default(),
    };
    let prospects = solver.prospects(root, Some(&request.candidates), 0)?;
    let best = best_of(&prospects)?;
    let is_best =
        |it: &Prospect| it.value == best.value && it.win_chance > best.win_chance - ROUNDING;
    let moves = request.candidates.iter().zip(&prospects);
    Some(moves.filter(|(_, prospect)| is_best(prospect)).map(|(&mv, _)| mv).collect())
}

fn best_of(prospects: &[Prospect]) -> Option<Prospect> {
    prospects.iter().copied().reduce(|best, other| if other > best { other } else { best })
}

impl Solver<'_> {
    fn prospects<G: Game>(
        &mut self,
        position: &G,
        only: Option<&[G::Move]>,
        ply: u32,
    ) -> Option<Vec<Prospect>> {
        self.path.push(position.key());
        let moves = only.map_or_else(|| allowed_moves(position, &self.path), Vec::from);
        let prospects = moves.iter().map(|&mv| self.solve(&position.play(mv), ply + 1)).collect();
        self.path.pop();
        prospects
    }

    fn solve<G: Game>(&mut self, position: &G, ply: u32) -> Option<Prospect> {
        self.moves_made += 1;
        if ply > MAX_DEPTH || self.must_give_up() {
            return None;
        }
        if let Some(outcome) = outcome(position, &self.path) {
            return Some(self.ending(outcome));
        }
        // Where a position could repeat an earlier one, its prospect depends on the way there.
        let is_pathless = position.reversible_plies() == 0 && !G::LEGALITY_DEPENDS_ON_PATH;
        let key = is_pathless.then(|| position.key());
        if let Some(&known) = key.and_then(|key| self.solved.get(&key)) {
            return Some(known);
        }
        let replies = self.prospects(position, None, ply)?;
        let prospect = if position.side_to_move() == self.player {
            best_of(&replies)?
        } else {
            let chances: f64 = replies.iter().map(|reply| reply.win_chance).sum();
            let value = replies.iter().map(|reply| reply.value).min()?;
            Prospect { value, win_chance: chances / replies.len() as f64 }
        };
        self.solved.extend(key.map(|key| (key, prospect)));
        Some(prospect)
    }

    /// A slow win is as good as a quick one, and a slow loss no better than a quick one.
    fn ending(&self, outcome: Outcome) -> Prospect {
        let is_won = outcome.winner == Some(self.player);
        Prospect { value: outcome.score(self.player, 0), win_chance: is_won.into() }
    }

    fn must_give_up(&self) -> bool {
        let polls =
            self.moves_made > GRACE_MOVES && self.moves_made.is_multiple_of(MOVES_BETWEEN_POLLS);
        let is_late = || self.time.is_some_and(|time| self.control.has_used(time));
        self.moves_made > MOST_MOVES || polls && (self.control.is_stopped() || is_late())
    }
}
