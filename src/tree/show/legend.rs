//! The key to a picture, with only the signs that the picture uses.

use std::collections::BTreeSet;

use super::Report;
use super::shapes::{Shape, cross};
use crate::tree::Algorithm;
use crate::tree::solve::Known;

/// The side of the square, round the origin, that a sign fits in.
pub const SIGN_SIZE: f64 = 26.0;

/// Each sign as SVG, with its meaning as plain text.
pub fn legend(report: &Report) -> Vec<(String, String)> {
    const MOST_SHAPES: usize = 12;
    let solution = report.solution;
    let nodes = || report.items.iter().map(|item| item.node);
    let shapes: BTreeSet<_> = nodes().map(|node| Shape::of(solution, node)).collect();
    let mut entries = Vec::new();
    for shape in shapes.into_iter().take(MOST_SHAPES) {
        entries.push(match shape {
            Shape::Player(player) => (node(shape, "exact", ""), solution.full_name(player)),
            Shape::Chance => (node(shape, "exact", ""), "chance".into()),
            Shape::Leaf => (node(shape, "exact", ""), "leaf".into()),
            Shape::Estimate => (node(shape, "exact estimate", "~"), "estimate".into()),
        });
    }
    if nodes().any(|node| matches!(solution.known(node), Known::AtLeast | Known::AtMost)) {
        entries.push((node(Shape::Leaf, "bound", "≤"), "only a bound".into()));
    }
    if report.items.len() > 1 {
        entries.push((edge("best", ""), "best line".into()));
    }
    if report.items.iter().any(|item| report.is_pruned(item)) {
        entries.push((edge("pruned", &cross(0.0, 0.0)), "pruned".into()));
    }
    if solution.algorithm == Algorithm::Negamax {
        entries.push((node(Shape::Leaf, "exact", "±"), "values are for the side to move".into()));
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
