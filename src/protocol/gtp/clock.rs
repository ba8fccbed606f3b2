//! GTP's clocks: a main time, then periods of overtime for so many moves each.

use std::time::Duration;

use crate::search::{self, Limits};

/// What a move takes when the game has no clock.
const USUAL_MOVE_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeSettings {
    pub main: Duration,
    pub overtime: Duration,
    pub overtime_moves: u32,
    /// In Japanese byo-yomi a controller reports the periods that are left, and each is for one move.
    pub counts_periods: bool,
}

/// One side's clock. It runs by itself, since not every controller reports it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    settings: TimeSettings,
    /// The time, and in overtime the moves to make in it. `None` without a time limit.
    left: Option<(Duration, u32)>,
}

impl Clock {
    pub fn new(settings: TimeSettings) -> Self {
        let mut clock = Self { settings, left: None };
        let is_unlimited = settings.overtime_moves == 0 && !settings.overtime.is_zero();
        if !is_unlimited && !(settings.main + settings.overtime).is_zero() {
            clock.set(settings.main, 0);
        }
        clock
    }

    pub fn restarted(self) -> Self {
        Self::new(self.settings)
    }

    pub fn set(&mut self, time: Duration, moves: u32) {
        let TimeSettings { overtime, overtime_moves, counts_periods, .. } = self.settings;
        let moves = if counts_periods { moves.min(1) } else { moves };
        let begins_period = time.is_zero() && moves == 0 && overtime_moves > 0;
        self.left = Some(if begins_period { (overtime, overtime_moves) } else { (time, moves) });
    }

    /// Ends a move that took `spent`.
    pub fn press(&mut self, spent: Duration) {
        match self.left {
            Some((_, 1)) => self.set(Duration::ZERO, 0),
            Some((time, moves)) => self.set(time.saturating_sub(spent), moves.saturating_sub(1)),
            None => {}
        }
    }

    pub fn limits(&self) -> Limits {
        let Some((remaining, moves)) = self.left else {
            return Limits { move_time: Some(USUAL_MOVE_TIME), ..Limits::default() };
        };
        // The overtime to come is as good as an increment on the main time.
        let per_move = self.settings.overtime.checked_div(self.settings.overtime_moves);
        let increment = per_move.filter(|_| moves == 0).unwrap_or_default();
        let (remaining, moves_to_go) =
            (remaining + increment, Some(moves).filter(|&moves| moves > 0));
        Limits {
            clock: Some(search::Clock { remaining, increment, moves_to_go }),
            ..Limits::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(main: u64, overtime: u64, overtime_moves: u32) -> Clock {
        let [main, overtime] = [main, overtime].map(Duration::from_secs);
        Clock::new(TimeSettings { main, overtime, overtime_moves, counts_periods: false })
    }

    #[test]
    fn the_main_time_gives_way_to_periods_that_renew_themselves() {
        let mut clock = clock(10, 6, 2);
        let seen = [4, 7, 1, 2].map(|spent| {
            clock.press(Duration::from_secs(spent));
            clock.left.map(|(time, moves)| (time.as_secs(), moves))
        });
        assert_eq!(seen, [(6, 0), (6, 2), (5, 1), (6, 2)].map(Some));
    }

    #[test]
    fn a_game_without_a_limit_gets_the_usual_time() {
        for clock in [Clock::default(), clock(0, 0, 0), clock(60, 1, 0)] {
            assert_eq!(clock.limits().move_time, Some(USUAL_MOVE_TIME));
        }
    }
}
