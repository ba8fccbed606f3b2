//! The clocks of a person's game.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};

use crate::game::Side;
use crate::support::text::quoted;

/// As players say it: `5+3` is five minutes, and three seconds more for each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    pub time: Duration,
    pub increment: Duration,
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number =
            |text: &str| text.trim().parse().ok().filter(|it: &f64| (0.0..=1000.0).contains(it));
        let parts = text
            .split_once('+')
            .and_then(|(minutes, seconds)| number(minutes).zip(number(seconds)));
        let refusal = || format!("{} is not minutes and seconds a move, such as 5+3", quoted(text));
        let (minutes, seconds) = parts.filter(|&(minutes, _)| minutes > 0.0).ok_or_else(refusal)?;
        Ok(Self {
            time: Duration::from_secs_f64(60.0 * minutes),
            increment: Duration::from_secs_f64(seconds),
        })
    }
}

impl fmt::Display for TimeControl {
    /// As PGN has it, all in seconds.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}+{}", self.time.as_secs_f64(), self.increment.as_secs_f64())
    }
}

/// Neither runs before the first move.
#[derive(Clone, Copy, Debug)]
pub struct Clocks {
    pub control: TimeControl,
    /// As they stood at the last switch.
    remaining: [Duration; 2],
    running: Option<(Side, Instant)>,
}

impl Clocks {
    pub fn new(control: TimeControl) -> Self {
        Self { control, remaining: [control.time; 2], running: None }
    }

    pub fn remaining(&self, side: Side) -> Duration {
        let used = self.running.filter(|it| it.0 == side).map(|(_, since)| since.elapsed());
        self.remaining[side.index()].saturating_sub(used.unwrap_or_default())
    }

    /// Whose clock runs, and when its flag will fall.
    pub fn deadline(&self) -> Option<(Side, Instant)> {
        self.running.map(|(side, since)| (side, since + self.remaining[side.index()]))
    }

    /// Lets the clock of `side` run, or none.
    pub(super) fn switch_to(&mut self, side: Option<Side>) {
        self.remaining = Side::BOTH.map(|side| self.remaining(side));
        self.running = side.map(|side| (side, Instant::now()));
    }

    pub(super) fn add_increment(&mut self) {
        if let Some((side, _)) = self.running {
            self.remaining[side.index()] += self.control.increment;
        }
    }
}
