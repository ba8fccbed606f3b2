//! The key to a picture, with only the signs that the picture uses.

use std::collections::BTreeSet;

use super::Report;
use super::shapes::{Shape, cross};
use crate::tree::Algorithm;
use crate::tree::solve::Known;

/// The side of the square, round the origin, that a sign fits in.
pub const SIGN_SIZE: f64 = 26.0;

pub struct Entry {
    /// As SVG.
    pub sign: String,
    pub meaning: String,
    /// The state of a node that it explains, if it is a finding of the search.
    pub state: Option<&'static str>,
}

pub fn legend(report: &Report) -> Vec<Entry> {
    const MOST_SHAPES: usize = 12;
    let solution = report.solution;
    let nodes = || report.items.iter().map(|item| item.node);
    let shapes: BTreeSet<_> = nodes().map(|node| Shape::of(solution, node)).collect();
    let mut entries = Vec::new();
    let mut add = |sign, meaning: &str, state| {
        entries.push(Entry { sign, meaning: meaning.into(), state });
    };
    for shape in shapes.into_iter().take(MOST_SHAPES) {
        match shape {
            Shape::Player(player) => {
                add(node(shape, "exact", ""), &solution.full_name(player), None)
            }
            Shape::Chance => add(node(shape, "exact", ""), "chance", None),
            Shape::Leaf => add(node(shape, "exact", ""), "leaf", None),
            Shape::Estimate => add(node(shape, "exact estimate", "~"), "estimate", None),
        }
    }
    if nodes().any(|node| matches!(solution.known(node), Known::AtLeast | Known::AtMost)) {
        add(node(Shape::Leaf, "bound", "≤"), "only a bound", Some("bound"));
    }
    if report.items.iter().skip(1).any(|item| item.on_best_line) {
        add(edge("best", ""), "best line", Some("best"));
    }
    if report.items.iter().any(|item| report.is_pruned(item)) {
        add(edge("pruned", &cross(0.0)), "pruned", Some("pruned"));
    }
    if solution.algorithm == Algorithm::Negamax {
        add(node(Shape::Leaf, "exact", "±"), "values are for the side to move", None);
    }
    entries
}

fn node(shape: Shape, state: &str, value: &str) -> String {
    let (class, outline, (top, bottom)) =
        (shape.class(), shape.draw(shape.half_width(0.0)), shape.reach());
    format!(
        r#"<g class="sign {class} {state}" transform="scale(.6) translate(0 {})">{outline}<text class="value" y="5">{value}</text></g>"#,
        (top - bottom) / 2.0
    )
}

fn edge(state: &str, extra: &str) -> String {
    format!(r#"<g class="sign {state}"><path class="line" d="M-11 0H11"/>{extra}</g>"#)
}
