//! The plot of Elo and LLR over the games.

use super::pentanomial::Pentanomial;
use super::report::Report;
use crate::support::plot::{self, Axis, Panel, Series};

pub fn svg(reports: &[Report]) -> String {
    let is_sweep = |it: &&Report| {
        it.standing.pentanomial.pairs() > 0 && it.standing.pentanomial.elo().is_none()
    };
    let title = match reports.iter().find(is_sweep) {
        Some(sweep) => {
            format!("Elo, with its 95% interval; {} is a clean sweep, and has none", label(sweep))
        }
        None => "Elo, with its 95% interval".into(),
    };
    let mut panels = vec![Panel {
        title,
        series: reports.iter().map(elo).collect(),
        reference_lines: vec![0.0],
    }];
    if let Some(sprt) = reports.iter().find_map(|report| report.standing.sprt()) {
        let llr = |report: &Report| {
            let history = report.standing.history().iter().copied();
            let points = history.map(|sample| (games(sample), sprt.llr(sample)));
            let points = [(0.0, 0.0)].into_iter().chain(points).collect();
            Series { label: label(report), points, band: Vec::new() }
        };
        panels.push(Panel {
            title: format!("LLR of elo1={} over elo0={}, between its bounds", sprt.elo1, sprt.elo0),
            series: reports.iter().map(llr).collect(),
            reference_lines: sprt.bounds().into(),
        });
    }
    plot::svg(Axis::Count("games"), &panels)
}

fn elo(report: &Report) -> Series {
    let history = report.standing.history();
    // The first estimates swing so widely that they would flatten the rest.
    let settled = history[history.len() / 20..].iter().copied();
    let band = |sample: Pentanomial| {
        let [low, high] = sample.elo_interval()?;
        Some((games(sample), low, high))
    };
    Series {
        label: label(report),
        points: settled.clone().filter_map(|sample| Some((games(sample), sample.elo()?))).collect(),
        band: settled.filter_map(band).collect(),
    }
}

fn label(report: &Report) -> String {
    format!("{} against {}", report.engine, report.opponent)
}

fn games(sample: Pentanomial) -> f64 {
    2.0 * sample.pairs() as f64
}
