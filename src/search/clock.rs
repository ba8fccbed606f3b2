//! How much of the clock one move may use.

use std::time::Duration;

use super::{Clock, Limits};

/// However many moves a game says are left, time is not saved for more than this.
const MOST_PLANNED_MOVES: u32 = 44;

/// How a searcher shares out its clock.
#[derive(Clone, Copy, Debug)]
pub struct Pacing {
    /// What an average move gets of the time that is left, in a game of unknown length.
    pub share_of_clock: f64,
    pub share_of_increment: f64,
    /// The soft and the hard limit, as multiples of that average.
    pub soft_factor: f64,
    pub hard_factor: f64,
    /// A factor on the soft limit, and what it loses if the best move takes all the nodes.
    pub effort: [f64; 2],
    /// Another, and what it loses with each iteration that keeps the best move.
    pub stability: [f64; 2],
    /// What a third gains for each unit by which the score has fallen.
    pub trend: f64,
    /// How many more moves the side to move will need time for, in a game that can tell.
    pub moves_left: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// The time after which a move of ordinary difficulty starts no further iteration.
    pub soft: Option<Duration>,
    /// The time at which the search is interrupted.
    pub hard: Option<Duration>,
}

impl Budget {
    pub fn new(limits: &Limits, pacing: &Pacing) -> Self {
        // The reply has to be out before the time is up, even with no overhead set.
        let overhead = limits.overhead.max(Duration::from_millis(1));
        let fixed = limits.move_time.map(|time| time.saturating_sub(overhead));
        let (soft, hard) = limits.clock.map(|clock| pacing.share_of(clock, overhead)).unzip();
        Self { soft, hard: fixed.into_iter().chain(hard).min() }
    }
}

impl Pacing {
    pub const USUAL: Self = Self {
        share_of_clock: 1.0 / 22.0,
        share_of_increment: 0.75,
        soft_factor: 0.8,
        hard_factor: 4.0,
        effort: [2.1, 1.5],
        stability: [1.3, 0.07],
        trend: 0.01,
        moves_left: None,
    };

    fn share_of(&self, clock: Clock, overhead: Duration) -> (Duration, Duration) {
        // The increment arrives after the move, and each move loses the overhead again. A second
        // overhead stays in reserve against a slow moment.
        let usable = clock.remaining.saturating_sub(overhead * 2);
        let moves = clock.moves_to_go.into_iter().chain(self.moves_left).min();
        let moves = moves.map(|moves| moves.clamp(1, MOST_PLANNED_MOVES));
        let share = moves.map_or(self.share_of_clock, |moves| f64::from(moves).recip());
        let average = usable.mul_f64(share) + clock.increment.mul_f64(self.share_of_increment);
        let ceiling = if moves == Some(1) { usable * 4 / 5 } else { usable / 2 };
        let limit = |factor| average.mul_f64(factor).min(ceiling);
        (limit(self.soft_factor), limit(self.hard_factor))
    }

    /// The factor on the soft limit: a move whose rivals are quickly refuted needs less time.
    pub fn time_factor(&self, now: Stability) -> f64 {
        let by_effort = self.effort[0] - self.effort[1] * now.node_share;
        let by_stability =
            self.stability[0] - self.stability[1] * f64::from(now.stable_iterations.min(7));
        let by_trend = 1.0 + self.trend * f64::from(now.score_drop.clamp(-10, 40));
        by_effort * by_stability * by_trend
    }
}

/// How settled the choice of move looks after an iteration.
#[derive(Clone, Copy, Debug)]
pub struct Stability {
    /// The share of all nodes that went into the best move.
    pub node_share: f64,
    /// Iterations since the best move last changed.
    pub stable_iterations: u32,
    /// How far the score fell in the last iteration.
    pub score_drop: i32,
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(10);

    #[test]
    fn no_budget_spends_the_whole_clock() {
        let times = [0, 1, 15, 80, 1000, 60_000, 4_294_967_295, i64::MAX as u64];
        for remaining in times.map(Duration::from_millis) {
            for increment in times.map(Duration::from_millis) {
                for moves_to_go in [None, Some(1), Some(2), Some(u32::MAX)] {
                    let clock = Some(Clock { remaining, increment, moves_to_go });
                    let limits = Limits { clock, overhead: OVERHEAD, ..Limits::default() };
                    let Budget { soft, hard } = Budget::new(&limits, &Pacing::USUAL);
                    assert!(soft.unwrap() <= hard.unwrap());
                    assert!(hard.unwrap() <= remaining.saturating_sub(OVERHEAD) * 4 / 5);
                }
            }
        }
    }

    #[test]
    fn a_fixed_time_loses_the_overhead() {
        let move_time = Some(Duration::from_millis(200));
        let budget = Budget::new(
            &Limits { move_time, overhead: OVERHEAD, ..Limits::default() },
            &Pacing::USUAL,
        );
        assert_eq!(budget, Budget { soft: None, hard: Some(Duration::from_millis(190)) });
    }
}
