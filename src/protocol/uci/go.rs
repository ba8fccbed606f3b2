//! The parameters of `go`, and the limits that follow from them.

use std::time::Duration;

use crate::game::Side;
use crate::search::{Clock, Limits};

/// Whose clock a parameter means: UCI names colours, and UGI the order of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    White,
    Black,
    Player(Side),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Go {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub mate: Option<u32>,
    pub move_time: Option<Duration>,
    pub times: Vec<(Owner, Duration)>,
    pub increments: Vec<(Owner, Duration)>,
    pub moves_to_go: Option<u32>,
    pub search_moves: Option<Vec<String>>,
    pub infinite: bool,
    pub ponder: bool,
    /// Some parameter was refused, so a missing limit was probably meant to be there.
    pub is_faulty: bool,
}

impl Go {
    /// `white` is the side that `wtime` belongs to.
    pub fn limits(&self, to_move: Side, white: Side) -> Limits {
        const WITHOUT_OWN_CLOCK: Duration = Duration::from_millis(50);
        let own = |values: &[(Owner, Duration)]| {
            let colour = if to_move == white { Owner::White } else { Owner::Black };
            let is_own = |owner| owner == colour || owner == Owner::Player(to_move);
            values.iter().rev().find(|&&(owner, _)| is_own(owner)).map(|&(_, value)| value)
        };
        let clock = own(&self.times).map(|remaining| Clock {
            remaining,
            increment: own(&self.increments).unwrap_or_default(),
            moves_to_go: self.moves_to_go.filter(|&moves| moves > 0),
        });
        let Self { depth, nodes, mate, move_time, .. } = *self;
        let mut limits = Limits { depth, nodes, mate, move_time, clock, ..Limits::default() };
        if limits.is_bounded() || self.infinite {
            return limits;
        }
        if let Some(moves) = mate {
            // A selective search needs some depth to spare, but there may be no such mate.
            limits.depth = Some(moves.saturating_mul(2).saturating_add(16));
            limits.settles_mate = true;
        } else if self.is_faulty {
            limits.depth = Some(1);
        } else if !self.times.is_empty()
            || !self.increments.is_empty()
            || self.moves_to_go.is_some()
        {
            limits.move_time = Some(WITHOUT_OWN_CLOCK);
        }
        limits
    }
}

#[cfg(test)]
mod tests {
    use super::super::command::Command;
    use super::super::parse::parse;
    use super::*;

    fn limits(line: &str, to_move: Side, white: Side) -> Limits {
        let Some(Command::Go(go)) = parse(line).command else { panic!("{line} is no go") };
        go.limits(to_move, white)
    }

    fn own_time(line: &str, to_move: Side, white: Side) -> u128 {
        limits(line, to_move, white).clock.unwrap().remaining.as_millis()
    }

    #[test]
    fn each_side_reads_its_own_clock() {
        assert_eq!(own_time("go wtime 5 btime 7", Side::First, Side::First), 5);
        assert_eq!(own_time("go wtime 5 btime 7", Side::First, Side::Second), 7);
        assert_eq!(own_time("go p1time 5 p2time 7", Side::Second, Side::Second), 7);
        assert_eq!(own_time("go wtime -40", Side::First, Side::First), 0);
        assert_eq!(own_time("go wtime 4294967295", Side::First, Side::First), 4_294_967_295);
    }

    #[test]
    fn only_a_go_that_asks_for_it_is_endless() {
        for line in ["go", "go infinite", "go ponder", "go searchmoves e2e4"] {
            assert!(!limits(line, Side::First, Side::First).is_bounded(), "{line}");
        }
        for line in
            ["go btime 900", "go winc 5", "go mate 2", "go depht 3", "go depth", "go nodes x"]
        {
            assert!(limits(line, Side::First, Side::First).is_bounded(), "{line}");
        }
    }
}
