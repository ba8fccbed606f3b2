//! How a game ended.

use super::{Score, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub winner: Option<Side>,
    /// The winner's lead in score units, in games where a bigger win is better than a quicker one.
    pub margin: Option<i32>,
    /// The rule that ended the game, to follow "wins by" or "draw by".
    pub reason: &'static str,
}

impl Outcome {
    pub const REPETITION: Self = Self::draw("threefold repetition");

    pub const fn win(winner: Side, reason: &'static str) -> Self {
        Self { winner: Some(winner), margin: None, reason }
    }

    pub const fn draw(reason: &'static str) -> Self {
        Self { winner: None, margin: None, reason }
    }

    /// The end of a game that `side` leads by `lead` score units, or trails if that is negative.
    pub fn by_margin(side: Side, lead: i32, reason: &'static str) -> Self {
        let winner = (lead != 0).then_some(if lead > 0 { side } else { !side });
        Self { winner, margin: Some(lead.abs()), reason }
    }

    /// The value for `side`, `ply` plies below the root of a search.
    pub fn score(self, side: Side, ply: usize) -> Score {
        let Some(winner) = self.winner else { return Score::DRAW };
        let win = self.margin.map_or(Score::win_in(ply), Score);
        if winner == side { win } else { -win }
    }
}
