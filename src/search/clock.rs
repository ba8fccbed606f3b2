//! How much of the clock one move may use.

use std::time::Duration;

use super::{Clock, Limits};

/// A game of unknown length is planned as if this many moves remained.
const PLANNED_MOVES: u32 = 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// The time after which a move of ordinary difficulty starts no further iteration.
    pub soft: Option<Duration>,
    /// The time at which the search is interrupted.
    pub hard: Option<Duration>,
}

impl Budget {
    pub fn new(limits: &Limits, moves_left: Option<u32>) -> Self {
        // The reply has to be out before the time is up, even with no overhead set.
        let overhead = limits.overhead.max(Duration::from_millis(1));
        let fixed = limits.move_time.map(|time| time.saturating_sub(overhead));
        let (soft, hard) = limits.clock.map(|clock| share_of(clock, moves_left, overhead)).unzip();
        Self { soft, hard: fixed.into_iter().chain(hard).min() }
    }
}

fn share_of(clock: Clock, moves_left: Option<u32>, overhead: Duration) -> (Duration, Duration) {
    // The increment arrives after the move, and each move loses the overhead again. A second
    // overhead stays in reserve against a slow moment.
    let usable = clock.remaining.saturating_sub(overhead * 2);
    let moves = clock.moves_to_go.into_iter().chain(moves_left).min();
    let moves = moves.unwrap_or(PLANNED_MOVES).clamp(1, 2 * PLANNED_MOVES);
    let average = usable / moves + clock.increment * 3 / 4;
    let ceiling = if moves == 1 { usable * 4 / 5 } else { usable / 2 };
    ((average * 4 / 5).min(ceiling), (average * 4).min(ceiling))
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

impl Stability {
    /// The factor on the soft limit: a move whose rivals are quickly refuted needs less time.
    pub fn time_factor(self) -> f64 {
        let by_effort = 2.1 - 1.5 * self.node_share;
        let by_stability = 1.3 - 0.07 * f64::from(self.stable_iterations.min(7));
        let by_trend = 1.0 + f64::from(self.score_drop.clamp(-10, 40)) / 100.0;
        by_effort * by_stability * by_trend
    }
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
                    let Budget { soft, hard } = Budget::new(&limits, None);
                    assert!(soft.unwrap() <= hard.unwrap());
                    assert!(hard.unwrap() <= remaining.saturating_sub(OVERHEAD) * 4 / 5);
                }
            }
        }
    }

    #[test]
    fn a_fixed_time_loses_the_overhead() {
        let move_time = Some(Duration::from_millis(200));
        let budget =
            Budget::new(&Limits { move_time, overhead: OVERHEAD, ..Limits::default() }, None);
        assert_eq!(budget, Budget { soft: None, hard: Some(Duration::from_millis(190)) });
    }
}
