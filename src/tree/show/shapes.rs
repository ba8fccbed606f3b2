//! The small pieces of a picture, as SVG drawn round the origin.

pub use html_escape::encode_double_quoted_attribute as escape;
use unicode_width::UnicodeWidthStr;

use crate::tree::model::Thumbnail;
use crate::tree::{Kind, NodeId, Solution};

/// Half the height of a shape, without its point.
pub const HALF_HEIGHT: f64 = 12.0;
pub const POINT: f64 = 10.0;
pub const BOARD_SIZE: f64 = 39.0;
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

    pub fn draw(self, half_width: f64) -> String {
        let (w, (top, bottom)) = (half_width, self.reach());
        let path = match self {
            Self::Player(0) => format!("M0 -{top}L{w} -{}V{bottom}H-{w}V-{0}Z", top - POINT - 4.0),
            Self::Player(1) => format!("M0 {bottom}L{w} {}V-{top}H-{w}V{0}Z", bottom - POINT - 4.0),
            Self::Player(_) => format!("M-{w} 0L-{} -{top}H{0}L{w} 0L{0} {top}H-{0}Z", w - 8.0),
            Self::Chance | Self::Leaf | Self::Estimate => {
                let radius = if self == Self::Chance { top } else { 4.0 };
                let (width, height) = (2.0 * w, 2.0 * top);
                let frame = format!(r#"x="-{w}" y="-{top}" width="{width}" height="{height}""#);
                return format!(r#"<rect class="shape" {frame} rx="{radius}"/>"#);
            }
        };
        format!(r#"<path class="shape" d="{path}"/>"#)
    }
}

/// A tic-tac-toe board, with the cell that differs from `before` stressed.
pub fn board(cells: Thumbnail, before: Option<Thumbnail>) -> String {
    const CELL: f64 = BOARD_SIZE / 3.0;
    let half = BOARD_SIZE / 2.0;
    let mut svg = format!(
        r#"<rect class="paper" x="-{half}" y="-{half}" width="{BOARD_SIZE}" height="{BOARD_SIZE}" rx="3"/>"#
    );
    for (cell, mark) in cells.iter().enumerate() {
        let Some(side) = mark else { continue };
        let [x, y] = [cell % 3, cell / 3].map(|place| (place as f64 - 1.0) * CELL);
        if before.is_some_and(|before| before[cell].is_none()) {
            svg += &format!(r#"<path class="latest" d="M{x} {y}m-6-6h12v12h-12z"/>"#);
        }
        let stroke = ["m-3-3l6 6m0-6l-6 6", "m-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0"];
        svg += &format!(r#"<path class="mark" d="M{x} {y}{}"/>"#, stroke[side.index()]);
    }
    let line = CELL / 2.0;
    svg + &format!(
        r#"<path class="grid" d="M-{line} -{half}V{half}M{line} -{half}V{half}M-{half} -{line}H{half}M-{half} {line}H{half}"/>"#
    )
}

pub fn cross(x: f64, y: f64) -> String {
    format!(r#"<path class="cross" d="M{x:.1} {y:.1}m-5-5l10 10m0-10l-10 10"/>"#)
}

/// About as wide as `text` is in the wider sans-serif fonts, since the viewer chooses the font.
pub fn text_width(text: &str, font_size: f64) -> f64 {
    let count = |letters: &str| text.chars().filter(|&letter| letters.contains(letter)).count();
    let (narrow, wide) = (count(" .,:;()/'-iljtfr"), count("≤≥∞=+@%mwMW"));
    font_size * (0.66 * text.width() as f64 - 0.27 * narrow as f64 + 0.24 * wide as f64)
}
