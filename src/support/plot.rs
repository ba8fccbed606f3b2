//! Line plots as SVG: titled panels, one above the other, that share their horizontal axis.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

const CHART_WIDTH: u32 = 780;
const LEGEND_WIDTH: u32 = 220;
const PANEL_HEIGHT: u32 = 320;
const FONT: &str = "sans-serif";
/// Told apart by colour-blind readers too.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

#[derive(Default)]
pub struct Panel {
    pub title: String,
    pub series: Vec<Series>,
    /// Heights that are marked with a grey line, and always in view.
    pub reference_lines: Vec<f64>,
}

#[derive(Default)]
pub struct Series {
    pub label: String,
    pub points: Vec<(f64, f64)>,
    /// A shaded band, as `(x, low, high)`.
    pub band: Vec<(f64, f64, f64)>,
}

/// The horizontal axis, with its label.
#[derive(Clone, Copy)]
pub enum Axis {
    /// Marked only at whole numbers.
    Count(&'static str),
    Amount(&'static str),
}

/// Points that are not finite are left out.
pub fn svg(axis: Axis, panels: &[Panel]) -> String {
    let mut text = String::new();
    let size = (CHART_WIDTH + LEGEND_WIDTH, PANEL_HEIGHT * panels.len() as u32);
    let page = SVGBackend::with_string(&mut text, size).into_drawing_area();
    let all_series = panels.iter().flat_map(|panel| &panel.series);
    let last_x = all_series.flat_map(points).map(|(x, _)| x).fold(0.0, f64::max);
    let last_x = if last_x > 0.0 { last_x } else { 1.0 };
    let drawn = page.fill(&WHITE).and_then(|()| {
        let areas = page.split_evenly((panels.len(), 1));
        panels.iter().zip(areas).try_for_each(|(panel, area)| draw(panel, axis, last_x, &area))
    });
    drawn.and_then(|()| page.present()).expect("drawing into a string cannot fail");
    drop(page);
    text
}

fn points(series: &Series) -> impl Iterator<Item = (f64, f64)> {
    series.points.iter().copied().filter(|(x, y)| x.is_finite() && y.is_finite())
}

/// Holds the lines, the bands and the reference lines.
fn heights(panel: &Panel) -> Range<f64> {
    let lines = panel.series.iter().flat_map(points).map(|(_, y)| y);
    let bands = panel.series.iter().flat_map(|series| &series.band);
    let all = lines.chain(bands.flat_map(|&(_, low, high)| [low, high]));
    let all = all.chain(panel.reference_lines.iter().copied()).filter(|y| y.is_finite());
    let extremes = all.map(|y| (y, y)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (low, high) = extremes.unwrap_or_default();
    let margin = if high - low > 1e-9 { (high - low) * 0.08 } else { 1.0 };
    low - margin..high + margin
}

/// The marks of an axis are sums of tenths, and so not exact.
fn is_whole(x: f64) -> bool {
    (x - x.round()).abs() < 1e-6
}

fn draw(
    panel: &Panel,
    axis: Axis,
    last_x: f64,
    area: &DrawingArea<SVGBackend, Shift>,
) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
    let (Axis::Count(x_label) | Axis::Amount(x_label)) = axis;
    let mark = |&x: &f64| match axis {
        Axis::Count(_) if !is_whole(x) => String::new(),
        _ => ((x * 1e6).round() / 1e6).to_string(),
    };
    let (area, legend) = area.split_horizontally(CHART_WIDTH);
    let mut chart = ChartBuilder::on(&area)
        .caption(&panel.title, (FONT, 20))
        .margin(12)
        .margin_right(24)
        .x_label_area_size(42)
        .y_label_area_size(60)
        .build_cartesian_2d(0.0..last_x, heights(panel))?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .label_style((FONT, 15))
        .x_desc(x_label)
        .x_label_formatter(&mark)
        .draw()?;
    for &y in &panel.reference_lines {
        chart.draw_series(LineSeries::new([(0.0, y), (last_x, y)], BLACK.mix(0.55)))?;
    }
    let styled = panel.series.iter().zip(COLOURS.into_iter().cycle());
    for ((series, colour), y) in styled.zip((50..).step_by(22)) {
        let band = series.band.iter().filter(|(x, low, high)| (x + low + high).is_finite());
        let lower_edge = band.clone().map(|&(x, low, _)| (x, low));
        let outline: Vec<_> = lower_edge.chain(band.rev().map(|&(x, _, high)| (x, high))).collect();
        chart.draw_series([Polygon::new(outline, colour.mix(0.15))])?;
        let stroke = colour.stroke_width(2);
        chart.draw_series(LineSeries::new(points(series), stroke))?;
        // A line of one point would not show.
        let dot = |point| Circle::new(point, 3, colour.filled());
        chart.draw_series(points(series).last().map(dot))?;
        legend.draw(&PathElement::new([(0, y), (18, y)], stroke))?;
        legend.draw(&Text::new(series.label.as_str(), (24, y - 6), (FONT, 15)))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_stay_text_and_bad_points_are_left_out() {
        let points = vec![(1.0, 2.0), (2.0, f64::NAN), (3.0, f64::INFINITY), (4.0, 2.0)];
        let series = vec![Series { label: "<b>&".into(), points, band: Vec::new() }];
        let panel = Panel { title: "a<c".into(), series, reference_lines: Vec::new() };
        assert_eq!(heights(&panel), 1.0..3.0);
        let text = svg(Axis::Count("games"), &[panel, Panel::default()]);
        assert!(text.contains("&lt;b&gt;&amp;") && text.contains("a&lt;c"), "{text}");
        assert!(text.trim_end().ends_with("</svg>"));
    }

    #[test]
    fn a_lone_point_shows_above_its_label() {
        let series = vec![Series { points: vec![(1.0, 0.5)], ..Series::default() }];
        let text = svg(Axis::Count("epoch"), &[Panel { series, ..Panel::default() }]);
        assert!(text.contains("<circle") && text.contains(">\n1\n</text>"), "{text}");
    }
}
