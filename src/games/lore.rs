//! What a game's players care about, and their words for it.

use std::time::Duration;

use crate::game::Score;

#[derive(Clone, Copy, Debug)]
pub struct Lore {
    pub yardstick: Yardstick,
    /// Those that can be captured. Only the first kind is ever promoted.
    pub pieces: &'static [PieceKind],
    /// What promoting is called.
    pub promotion_verb: &'static str,
    /// The cells that players fight for, and what one of them is called.
    pub prizes: (&'static str, &'static [&'static str]),
    pub ends_by_mate: bool,
    /// Whether running short of moves is a danger in itself.
    pub values_mobility: bool,
    /// Whether players keep count of each side's pieces.
    pub counts_pieces: bool,
    /// A line for each: its name, a colon and its moves.
    pub openings: &'static str,
    /// Whether annotators mark a move that alone will do.
    pub marks_only_moves: bool,
    /// With so few empty cells, a review solves a position.
    pub solved_empties: Option<usize>,
    /// For each position of a review, unless the user sets a limit.
    pub review_time: Duration,
}

impl Lore {
    pub const PLAIN: Self = Self {
        yardstick: Yardstick::Chances { width: 200.0 },
        pieces: &[],
        promotion_verb: "promote",
        prizes: ("", &[]),
        ends_by_mate: false,
        values_mobility: false,
        counts_pieces: false,
        openings: "",
        marks_only_moves: false,
        solved_empties: None,
        review_time: Duration::from_millis(60),
    };
}

#[derive(Clone, Copy, Debug)]
pub struct PieceKind {
    /// In a picture, for each side.
    pub letters: [char; 2],
    pub name: &'static str,
    /// `a pawn`, or `the queen`.
    pub one: &'static str,
    pub plural: &'static str,
    /// In score units, as players count it.
    pub worth: i32,
}

impl PieceKind {
    pub const fn new(
        letters: [char; 2],
        [name, one, plural]: [&'static str; 3],
        worth: i32,
    ) -> Self {
        Self { letters, name, one, plural, worth }
    }
}

/// How the cost of a move is measured.
#[derive(Clone, Copy, Debug)]
pub enum Yardstick {
    /// In percentage points of the expected result, which is a logistic curve of the score. It is
    /// flatter than an engine's own, since people lose won games. `width` multiplies the odds by e.
    Chances { width: f64 },
    /// In the units that the game is won by.
    Margin { thresholds: [f64; 3] },
}

impl Yardstick {
    /// The least losses of an inaccuracy, a mistake and a blunder.
    pub fn thresholds(self) -> [f64; 3] {
        match self {
            Self::Chances { .. } => [5.0, 10.0, 15.0],
            Self::Margin { thresholds } => thresholds,
        }
    }

    /// The expected result, from 0 to 1.
    pub fn expectation(self, score: Score) -> f64 {
        let width = match self {
            Self::Chances { width } => width,
            Self::Margin { thresholds: [.., blunder] } => 100.0 * blunder,
        };
        1.0 / (1.0 + (-f64::from(score.0) / width).exp())
    }

    /// A loss is the difference between two of these.
    pub fn worth(self, score: Score) -> f64 {
        match self {
            Self::Chances { .. } => 100.0 * self.expectation(score),
            Self::Margin { .. } => f64::from(score.0) / 100.0,
        }
    }
}
