//! How a game ended.

use super::{Score, Side};

/// How a game ended. Each reason completes "wins by" or "draw by".
///
/// ```
/// use plyward::{Outcome, Side};
///
/// let outcome = Outcome::by_margin(Side::First, -1200, "disc count");
/// assert_eq!((outcome.winner, outcome.margin), (Some(Side::Second), Some(1200)));
/// assert_eq!(Outcome::draw("a full board").winner, None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// `None` in a draw.
    pub winner: Option<Side>,
    /// The winner's lead, in a game that is won by a margin.
    pub margin: Option<i32>,
    /// The rule that ended the game.
    pub reason: &'static str,
}

impl Outcome {
    /// A win, in a game where a quicker one is better.
    pub const fn win(winner: Side, reason: &'static str) -> Self {
        Self { winner: Some(winner), margin: None, reason }
    }

    /// A draw.
    pub const fn draw(reason: &'static str) -> Self {
        Self { winner: None, margin: None, reason }
    }

    /// The end of a game in which a bigger win is better than a quicker one. `side` leads by `lead`
    /// hundredths of a point, up to a million, or trails if that is negative.
    pub fn by_margin(side: Side, lead: i32, reason: &'static str) -> Self {
        let winner = (lead != 0).then_some(if lead > 0 { side } else { !side });
        Self { winner, margin: Some(lead.saturating_abs().min(Score::LARGEST_ESTIMATE)), reason }
    }

    /// The value for `side`, `ply` plies below the root of a search.
    pub(crate) fn score(self, side: Side, ply: usize) -> Score {
        let Some(winner) = self.winner else { return Score::DRAW };
        let win = self.margin.map_or(Score::win_in(ply), Score);
        if winner == side { win } else { -win }
    }
}
