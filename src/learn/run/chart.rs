//! The plot of Elo against core-hours.

use super::History;
use crate::support::plot::{self, Axis, Panel, Series};

pub fn svg(history: &History) -> String {
    let gains = history.gains().map(|(generation, elo, error)| (generation.core_hours, elo, error));
    let best = series("best weights", [(0.0, 0.0, 0.0)].into_iter().chain(gains));
    let matches = history.generations.iter().map(|it| (it.core_hours, it.elo, it.elo_error));
    let panel = |title: &str, series| Panel {
        title: title.into(),
        series: vec![series],
        reference_lines: vec![0.0],
    };
    let panels = [
        panel("Elo over the first weights: the sum of the matches won", best),
        panel(
            "Elo over the best before it, with its 95% interval",
            series("each generation", matches),
        ),
    ];
    plot::svg(Axis::Amount("core-hours"), &panels)
}

/// From core-hours, Elo and its error.
fn series(label: &str, estimates: impl Iterator<Item = (f64, f64, f64)>) -> Series {
    let (points, band) =
        estimates.map(|(x, elo, error)| ((x, elo), (x, elo - error, elo + error))).unzip();
    Series { label: label.into(), points, band }
}
