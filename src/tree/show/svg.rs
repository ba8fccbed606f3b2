//! The picture as a file of its own, between its findings and its key.

use std::io::{self, Write};

use super::Report;
use super::drawing::{STYLE, draw};
use super::legend::{Entry, SIGN_SIZE, legend};
use super::picture::Picture;
use super::shapes::{escape, text_width};

const MARGIN: f64 = 24.0;
const LEAST_WIDTH: f64 = 560.0;
const FONT: f64 = 12.0;
const GAP: f64 = 20.0;

/// Some SVG, and about how wide it is.
type Piece = (String, f64);

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let (picture, title, findings) = (Picture::new(report), report.title(), findings(report));
    let widths =
        findings.iter().map(|&(_, width)| width).chain([picture.width, text_width(&title, 18.0)]);
    let inner = widths.fold(LEAST_WIDTH, f64::max).ceil();
    let (mut header, mut y) = (String::new(), MARGIN + 20.0);
    for row in rows(&findings, inner) {
        y += 20.0;
        let spans: Vec<_> = row.iter().map(|(spans, _)| spans.as_str()).collect();
        let spans = spans.join("\u{2003} ");
        header += &format!("<text class=\"finding\" x=\"{MARGIN}\" y=\"{y}\">{spans}</text>\n");
    }
    let (left, top) = (MARGIN + ((inner - picture.width) / 2.0).round(), y + 18.0);
    let (footer, bottom) = footer(report, inner, top + picture.height - 10.0);
    let (width, height, title) = (inner + 2.0 * MARGIN, bottom + MARGIN, escape(&title));
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="tree" role="img" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<title>{title}</title>
<style>
{STYLE}</style>
<rect class="sheet" x=".5" y=".5" width="{}" height="{}" rx="12"/>
<text class="title" x="{MARGIN}" y="{}">{title}</text>
{header}<g transform="translate({left} {top})">"#,
        width - 1.0,
        height - 1.0,
        MARGIN + 16.0
    )?;
    draw(&picture, out)?;
    writeln!(out, "</g>\n{footer}</svg>")
}

fn findings(report: &Report) -> Vec<Piece> {
    let piece = |(heading, text): (&str, String)| {
        let spans = format!(r#"<tspan class="heading">{heading}</tspan> {}"#, escape(&text));
        (spans, text_width(&format!("{heading} {text}"), FONT))
    };
    report.summary().into_iter().map(piece).collect()
}

/// The key, set below `y`, and its last baseline.
fn footer(report: &Report, width: f64, mut y: f64) -> (String, f64) {
    let (centre, indent) = (SIGN_SIZE / 2.0, SIGN_SIZE + 4.0);
    let piece = |Entry { sign, meaning, .. }| {
        let text = format!(r#"<text class="finding" x="{indent}">{}</text>"#, escape(&meaning));
        let sign = format!(r#"<g transform="translate({centre} -4)">{sign}</g>"#);
        (sign + &text, indent + text_width(&meaning, FONT))
    };
    let (pieces, mut svg): (Vec<_>, _) =
        (legend(report).into_iter().map(piece).collect(), String::new());
    for row in rows(&pieces, width) {
        let mut x = MARGIN;
        y += 28.0;
        for (piece, piece_width) in row {
            svg += &format!("<g transform=\"translate({x:.0} {y})\">{piece}</g>\n");
            x += piece_width + GAP;
        }
    }
    (svg, y)
}

/// Breaks pieces into rows, as if they were words.
fn rows(pieces: &[Piece], width: f64) -> impl Iterator<Item = &[Piece]> {
    let mut rest = pieces;
    std::iter::from_fn(move || {
        let mut used = -GAP;
        let fitting = rest.iter().take_while(|(_, piece_width)| {
            used += GAP + piece_width;
            used <= width
        });
        rest.split_off(..fitting.count().max(1))
    })
}
