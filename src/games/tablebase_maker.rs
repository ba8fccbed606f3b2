//! What `plyward tablebase` needs of a game that can make its own.

use std::cmp::Ordering;
use std::iter::Sum;
use std::path::Path;

type Make = fn(u8, &Path, &mut dyn FnMut(TablebaseNews)) -> Result<(), String>;

#[derive(Clone, Copy, Debug)]
pub struct TablebaseMaker {
    /// The fewest and the most that it can be asked for.
    pub pieces: [u8; 2],
    /// Adds to a folder what it lacks of the tables of up to so many pieces, on rayon's threads.
    pub make: Make,
}

/// Work is counted in the places of the tables.
pub enum TablebaseNews<'a> {
    Total(u64),
    /// An earlier run did this much more of it.
    Found(u64),
    /// This much more of the table of this name is done.
    Solved(&'a str, u64),
    Warning(String),
    /// All tables are there in which the side to move and the other have so many pieces.
    Split([u8; 2], Census),
}

/// How some positions stand for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    /// The most plies that a winner needs to come to a move that cannot be undone.
    pub longest_dtz: u8,
}

impl Census {
    pub fn of(result: Ordering, dtz: u8, positions: u64) -> Self {
        let [wins, losses, draws] = [Ordering::Greater, Ordering::Less, Ordering::Equal]
            .map(|it| if it == result { positions } else { 0 });
        Self { wins, losses, draws, longest_dtz: dtz }
    }

    pub fn positions(&self) -> u64 {
        self.wins.saturating_add(self.losses).saturating_add(self.draws)
    }
}

impl Sum for Census {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |all, part| Self {
            wins: all.wins.saturating_add(part.wins),
            losses: all.losses.saturating_add(part.losses),
            draws: all.draws.saturating_add(part.draws),
            longest_dtz: all.longest_dtz.max(part.longest_dtz),
        })
    }
}
