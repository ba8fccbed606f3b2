//! Time controls, and the clock that an engine plays on.

use std::fmt;
use std::time::Duration;

use nom::bytes::complete::take_while1;
use nom::character::complete::{char, u32};
use nom::combinator::{all_consuming, opt, verify};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

/// Longer than any game, and far from overflowing an `Instant`.
pub const LONGEST_SECONDS: f64 = 1e7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// After this many moves `time` is added again.
    moves: Option<u32>,
    pub time: Duration,
    pub increment: Duration,
}

impl TimeControl {
    /// Reads `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`.
    pub fn parse(text: &str) -> Option<Self> {
        let moves = opt(terminated(verify(u32, |&moves| moves > 0), char('/')));
        let time = (opt(terminated(u32, char(':'))), seconds);
        let parsed = all_consuming((moves, time, opt(preceded(char('+'), seconds)))).parse(text);
        let (_, (moves, (minutes, time), increment)) = parsed.ok()?;
        let time = time + Duration::from_secs(60) * minutes.unwrap_or(0);
        let increment = increment.unwrap_or_default();
        let is_playable = (0.001..=LONGEST_SECONDS).contains(&(time + increment).as_secs_f64());
        is_playable.then_some(Self { moves, time, increment })
    }
}

fn seconds(text: &str) -> IResult<&str, Duration> {
    terminated(take_while1(|c: char| c.is_ascii_digit() || c == '.'), opt(char('s')))
        .map_opt(|digits: &str| digits.parse().ok().filter(|&seconds| seconds <= LONGEST_SECONDS))
        .map(Duration::from_secs_f64)
        .parse(text)
}

impl fmt::Display for TimeControl {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(out, "{moves}/")?;
        }
        write!(out, "{}", in_seconds(self.time))?;
        if !self.increment.is_zero() {
            write!(out, "+{}", in_seconds(self.increment))?;
        }
        Ok(())
    }
}

/// One division, so that the number prints as it was typed.
pub fn in_seconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e9
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub control: TimeControl,
    pub remaining: Duration,
    pub moves_to_go: Option<u32>,
}

impl Clock {
    pub fn new(control: TimeControl) -> Self {
        // A control of increments alone has to allow a first move.
        let remaining = if control.time.is_zero() { control.increment } else { control.time };
        Self { control, remaining, moves_to_go: control.moves }
    }

    /// Ends a move that took `time`.
    pub fn press(&mut self, time: Duration) {
        self.remaining = self.remaining.saturating_sub(time) + self.control.increment;
        self.moves_to_go = self.moves_to_go.map(|moves| moves - 1);
        if self.moves_to_go == Some(0) {
            self.remaining += self.control.time;
            self.moves_to_go = self.control.moves;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_read_as_other_runners_spell_them() {
        let read = |text| TimeControl::parse(text).map(|control| control.to_string());
        for (text, meaning) in
            [("8+0.08", "8+0.08"), ("40/1:30+.5", "40/90+0.5"), ("1.14+0", "1.14"), ("0+1", "0+1")]
        {
            assert_eq!(read(text).as_deref(), Some(meaning));
        }
        for text in ["", "0", "0/60", "-1", "8+", "1e3", "nan", "8,5", "99999999999999999999999"] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn a_clock_gains_its_increment_after_each_move_and_its_time_after_each_period() {
        let mut clock = Clock::new(TimeControl::parse("2/10+1").unwrap());
        let mut press = |seconds| {
            clock.press(Duration::from_secs(seconds));
            (clock.remaining.as_secs(), clock.moves_to_go)
        };
        assert_eq!([press(4), press(2), press(20)], [(7, Some(1)), (16, Some(2)), (1, Some(1))]);
    }
}
