//! The match of a candidate against the best weights. The next generations train on its games too.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::folder::{self, Kind};
use super::{Error, News, Run, load};
use crate::arena::Pentanomial;
use crate::game::{Chances, Side};
use crate::learn::chances::ChancesFit;
use crate::learn::data::MoveCode;
use crate::learn::selfplay::{Conditions, game_id};
use crate::learn::{Cadence, Model};
use crate::search::{Searcher, Table};

/// A match has a pair of games for this many of self-play, within `PAIRS`.
const GAMES_A_PAIR: u64 = 16;
const PAIRS: [u64; 2] = [40, 1000];
/// A match that the time cuts shorter than this is left for the next run to finish.
const FEWEST_PAIRS: u64 = 10;
/// The bit of a game's id that is set when the candidate is the second player. The bits below it
/// decide whether a game is adjudicated, and so are the same for a pair.
const SWAPPED: u64 = 1 << 32;

pub struct Verdict {
    pub games: u64,
    pub elo: f64,
    pub elo_error: f64,
    /// Of the candidate.
    pub chances: Option<Chances>,
}

impl<S: Searcher<Game: MoveCode>, M: Model<Game = S::Game>> Run<'_, S, M> {
    /// `None` if the run ends too soon for one.
    pub(super) fn trial(&mut self) -> Result<Option<Verdict>, Error> {
        let rivals = [load::<S>(&self.folder.candidate())?, load::<S>(&self.folder.best())?];
        let wanted = (self.games_wanted()? / GAMES_A_PAIR).clamp(PAIRS[0], PAIRS[1]);
        let (mut file, present) = self.folder.open_games(Kind::Test)?;
        self.step("testing", "games", present.len() as u64, 2 * wanted);
        let (seed, is_full) = (self.seed(Kind::Test), AtomicBool::new(false));
        let Self { plan, folder, pace, tell, .. } = self;
        let Cadence { trial_factor, trial_openings: openings, .. } = plan.recipe.cadence;
        let nodes = plan.conditions.nodes.saturating_mul(trial_factor);
        let conditions = &Conditions { nodes, openings, ..plan.conditions.clone() };
        let ids = (0..)
            .take_while(|&pair| pace.may_test(pair >= wanted) && !is_full.load(Relaxed))
            .map(|pair| game_id(seed, pair) & !SWAPPED)
            .filter(|id| !present.contains(&(id | SWAPPED)));
        let play_pair = |id, [first, second]: &mut [Table; 2]| {
            let opening = conditions.opening(id, &mut conditions.seat::<S>(&rivals[1], first));
            [(id, 0), (id | SWAPPED, 1)].map(|(id, starter)| {
                let mut seats = [
                    conditions.seat::<S>(&rivals[starter], first),
                    conditions.seat::<S>(&rivals[1 - starter], second),
                ];
                conditions.play(id, opening.clone(), &mut seats)
            })
        };
        let played = conditions.on_all_threads(ids, play_pair, |pair| {
            is_full.fetch_or(!folder.append(&mut file, &pair)?, Relaxed);
            tell(News::Advance(2));
            Ok(())
        });
        played.map_err(Error::cannot("add games to", &file.path))?;

        let (mut points, mut fit) = (HashMap::new(), ChancesFit::default());
        for game in folder::games_of::<S::Game>(&file.path)? {
            let side = Side::BOTH[usize::from(game.id & SWAPPED != 0)];
            points.insert(game.id, game.winner.map_or(1, |winner| 2 * usize::from(winner == side)));
            fit.add::<S::Game>(&game, &[side], |_| 1.0);
        }
        let mut pairs = Pentanomial::default();
        for (id, first) in points.iter().filter(|&(id, _)| id & SWAPPED == 0) {
            points.get(&(id | SWAPPED)).into_iter().for_each(|second| pairs.0[first + second] += 1);
        }
        if pairs.pairs() < FEWEST_PAIRS && is_full.into_inner() {
            return Err(Error("--disk leaves no room for a match; give it more".into()));
        }
        let is_enough = pairs.pairs() >= if pace.is_stopped() { wanted } else { FEWEST_PAIRS };
        let (elo, elo_error) = estimate(pairs);
        Ok(is_enough.then(|| Verdict {
            games: 2 * pairs.pairs(),
            elo,
            elo_error,
            chances: fit.solve(),
        }))
    }
}

/// Elo and its 95% error. A clean sweep has no finite ones, and a row of draws claims to have no
/// error, so such a match is given some pairs that went each way.
fn estimate(mut pairs: Pentanomial) -> (f64, f64) {
    loop {
        if let Some(estimate) = pairs.elo().zip(pairs.elo_error().filter(|&error| error > 0.0)) {
            return estimate;
        }
        (pairs.0[1], pairs.0[3]) = (pairs.0[1] + 1, pairs.0[3] + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_match_gives_a_number_with_the_right_sign() {
        let [swept, drawn, lost] =
            [[0, 0, 0, 0, 40], [0, 0, 40, 0, 0], [40, 0, 0, 0, 0]].map(Pentanomial).map(estimate);
        assert!(swept.0 > 400.0 && lost.0 < -400.0, "{swept:?} {lost:?}");
        assert!(drawn.0.abs() < 1e-9, "{drawn:?}");
        assert!([swept, drawn, lost].iter().all(|(_, error)| (1.0..1000.0).contains(error)));
    }
}
