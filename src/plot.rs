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
    pub levels: Vec<f64>,
}

#[derive(Default)]
pub struct Series {
    pub label: String,
    pub points: Vec<(f64, f64)>,
    /// A shaded band, as `(x, low, high)`.
    pub band: Vec<(f64, f64, f64)>,
}

/// The horizontal axis counts something, such as games or epochs. Points that are not finite are
/// left out.
pub fn svg(x_label: &str, panels: &[Panel]) -> String {
    let mut text = String::new();
    let size = (CHART_WIDTH + LEGEND_WIDTH, PANEL_HEIGHT * panels.len() as u32);
    let page = SVGBackend::with_string(&mut text, size).into_drawing_area();
    let all_series = panels.iter().flat_map(|panel| &panel.series);
    let last_x = all_series.flat_map(points).map(|(x, _)| x).fold(1.0, f64::max);
    let drawn = page.fill(&WHITE).and_then(|()| {
        let areas = page.split_evenly((panels.len(), 1));
        panels.iter().zip(areas).try_for_each(|(panel, area)| draw(panel, x_label, last_x, &area))
    });
    drawn.and_then(|()| page.present()).expect("drawing into a string cannot fail");
    drop(page);
    text
}

fn points(series: &Series) -> impl Iterator<Item = (f64, f64)> {
    series.points.iter().copied().filter(|(x, y)| x.is_finite() && y.is_finite())
}

/// Holds the lines and levels. A band is often huge at first, so only its end has to fit.
fn heights(panel: &Panel) -> Range<f64> {
    let lines = panel.series.iter().flat_map(points).map(|(_, y)| y);
    let band_ends = panel.series.iter().filter_map(|series| series.band.last());
    let all = lines.chain(band_ends.flat_map(|&(_, low, high)| [low, high]));
    let all = all.chain(panel.levels.iter().copied()).filter(|y| y.is_finite());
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
    x_label: &str,
    last_x: f64,
    area: &DrawingArea<SVGBackend, Shift>,
) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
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
        .x_label_formatter(&|x| if is_whole(*x) { format!("{x:.0}") } else { String::new() })
        .draw()?;
    for &level in &panel.levels {
        chart.draw_series(LineSeries::new([(0.0, level), (last_x, level)], BLACK.mix(0.55)))?;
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
        let panel = Panel { title: "a<c".into(), series, levels: Vec::new() };
        assert_eq!(heights(&panel), 1.0..3.0);
        let text = svg("games", &[panel, Panel::default()]);
        assert!(text.contains("&lt;b&gt;&amp;") && text.contains("a&lt;c"), "{text}");
        assert!(text.trim_end().ends_with("</svg>"));
    }

    #[test]
    fn a_lone_point_shows_above_its_label() {
        let series = vec![Series { points: vec![(1.0, 0.5)], ..Series::default() }];
        let text = svg("epoch", &[Panel { series, ..Panel::default() }]);
        assert!(text.contains("<circle") && text.contains(">\n1\n</text>"), "{text}");
    }
}
