//! The small pieces of a picture, drawn round the origin.

pub use html_escape::encode_double_quoted_attribute as escape;
use unicode_width::UnicodeWidthStr;

use crate::tree::{Kind, NodeId, Solution};

/// Half the height of a shape, without its point.
pub const HALF_HEIGHT: f64 = 12.0;
pub const POINT: f64 = 10.0;
/// As many as picture.css has.
const PLAYER_COLOURS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// The first player points up, the second down, and any others sideways.
    Player(usize),
    Chance,
    Leaf,
    Estimate,
}

impl Shape {
    pub fn of(solution: &Solution, node: NodeId) -> Self {
        let player = solution.tree.player(node);
        match solution.tree.kind(node) {
            Kind::Choice if solution.algorithm.is_zero_sum() => Self::Player(player.min(1)),
            Kind::Choice => Self::Player(player),
            Kind::Chance => Self::Chance,
            Kind::Leaf => Self::Leaf,
            Kind::Estimate => Self::Estimate,
        }
    }

    pub fn class(self) -> String {
        match self {
            Self::Player(player) => format!("player{}", player % PLAYER_COLOURS + 1),
            Self::Chance => "chance".into(),
            Self::Leaf | Self::Estimate => "leaf".into(),
        }
    }

    /// How far it reaches above and below its centre.
    pub fn reach(self) -> (f64, f64) {
        match self {
            Self::Player(0) => (HALF_HEIGHT + POINT, HALF_HEIGHT),
            Self::Player(1) => (HALF_HEIGHT, HALF_HEIGHT + POINT),
            Self::Chance => (HALF_HEIGHT + 6.0, HALF_HEIGHT + 6.0),
            _ => (HALF_HEIGHT + 1.0, HALF_HEIGHT + 1.0),
        }
    }

    /// Half the width that it needs round a text of this width.
    pub fn half_width(self, text: f64) -> f64 {
        match self {
            Self::Leaf | Self::Estimate => (text / 2.0 + 6.0).max(15.0).ceil(),
            _ => (text / 2.0 + 9.0).max(18.0).ceil(),
        }
    }

    pub fn outline(self, half_width: f64) -> Outline {
        let (w, (top, bottom)) = (half_width, self.reach());
        let house = |sign: f64| {
            let (point, eaves, floor) = (HALF_HEIGHT + POINT, HALF_HEIGHT - 4.0, -HALF_HEIGHT);
            let corners = [(0.0, point), (w, eaves), (w, floor), (-w, floor), (-w, eaves)];
            Outline::Polygon(corners.map(|(x, y)| (x, sign * y)).into())
        };
        match self {
            Self::Player(0) => house(-1.0),
            Self::Player(1) => house(1.0),
            Self::Player(_) => {
                let x = w - 8.0;
                Outline::Polygon(vec![
                    (-w, 0.0),
                    (-x, -top),
                    (x, -top),
                    (w, 0.0),
                    (x, bottom),
                    (-x, bottom),
                ])
            }
            Self::Chance => Outline::Box { half_height: top, radius: top },
            Self::Leaf | Self::Estimate => Outline::Box { half_height: top, radius: 4.0 },
        }
    }

    /// As SVG.
    pub fn draw(self, w: f64) -> String {
        match self.outline(w) {
            Outline::Polygon(corners) => {
                let corners: Vec<_> = corners.iter().map(|(x, y)| format!("{x} {y}")).collect();
                format!(r#"<path class="shape" d="M{}Z"/>"#, corners.join("L"))
            }
            Outline::Box { half_height, radius } => {
                let (width, height) = (2.0 * w, 2.0 * half_height);
                let frame =
                    format!(r#"x="-{w}" y="-{half_height}" width="{width}" height="{height}""#);
                format!(r#"<rect class="shape" {frame} rx="{radius}"/>"#)
            }
        }
    }
}

pub enum Outline {
    Polygon(Vec<(f64, f64)>),
    Box { half_height: f64, radius: f64 },
}

pub fn cross(y: f64) -> String {
    format!(r#"<path class="cross" d="M0 {y}m-5-5l10 10m0-10l-10 10"/>"#)
}

/// About as wide as `text` is in the wider sans-serif fonts, since the viewer chooses the font.
pub fn text_width(text: &str, font_size: f64) -> f64 {
    let count = |letters: &str| text.chars().filter(|&letter| letters.contains(letter)).count();
    let (narrow, wide) = (count(" .,:;()/'-iljtfr"), count("≤≥∞=+@%mwMW"));
    font_size * (0.66 * text.width() as f64 - 0.27 * narrow as f64 + 0.24 * wide as f64)
}
