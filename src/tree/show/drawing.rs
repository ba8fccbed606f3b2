//! A picture as SVG elements, shared by the SVG file and the page. picture.css colours them.

use std::io::{self, Write};

use super::fold::Item;
use super::picture::{LABEL_HEIGHT, Picture, heading, label_width};
use super::shapes::{Shape, cross, escape};
use super::thumbnail::{Mark, Stroke};
use super::words::printable;

pub const STYLE: &str = include_str!("picture.css");

pub fn draw(picture: &Picture, out: &mut impl Write) -> io::Result<()> {
    levels(picture, out)?;
    let items = || picture.report.items.iter().enumerate();
    // The best line is drawn last, and so on top.
    for on_best_line in [false, true] {
        for (index, item) in items().filter(|(_, item)| item.on_best_line == on_best_line) {
            edge(picture, index, item, out)?;
        }
    }
    items().try_for_each(|(index, item)| node(picture, index, item, out))
}

fn levels(picture: &Picture, out: &mut impl Write) -> io::Result<()> {
    for (level, shape) in picture.levels.iter().zip(&picture.headings) {
        let Some(shape) = *shape else { continue };
        let (class, name) = (shape.class(), escape(&heading(picture.report, shape)).into_owned());
        let (top, baseline) = (level.top - 4.0, level.centre + 4.0);
        let (width, height) = (picture.width, level.foot + 4.0 - top);
        writeln!(
            out,
            r#"<g class="level {class}"><rect y="{top}" width="{width}" height="{height}" rx="10"/><text x="14" y="{baseline}">{name}</text></g>"#
        )?;
    }
    Ok(())
}

/// It is placed by its lower end, so that the page can move it with its node.
fn edge(picture: &Picture, index: usize, item: &Item, out: &mut impl Write) -> io::Result<()> {
    let Some([start, fork, leave, arrive, bend, end]) = picture.edge_heights(index) else {
        return Ok(());
    };
    let (x, state) = (picture.xs[index], picture.figures[index].state);
    let from = picture.xs[item.parent.unwrap_or(index)] - x;
    let cross = picture.report.is_cut_off(item).then(|| cross(picture.cross_height(item)));
    writeln!(
        out,
        r#"<g id="e{index}" class="edge {state}" transform="translate({x})"><path class="line" d="M{from} {start}V{fork}C{from} {leave} 0 {arrive} 0 {bend}V{end}"/>{}</g>"#,
        cross.unwrap_or_default()
    )
}

fn node(picture: &Picture, index: usize, item: &Item, out: &mut impl Write) -> io::Result<()> {
    let figure = &picture.figures[index];
    let (x, y, shape) = (picture.xs[index], picture.levels[item.depth].centre, figure.shape);
    let estimate = if shape == Shape::Estimate { " estimate" } else { "" };
    let class = format!("node {}{estimate} {}", shape.class(), figure.state);
    write!(out, r#"<g id="n{index}" class="{class}" transform="translate({x} {y})">"#)?;
    if !figure.label.is_empty() {
        let (width, top) = (label_width(&figure.label), picture.label_top());
        write!(
            out,
            r#"<title>{}</title><rect class="tag" x="{:.1}" y="{top}" width="{width:.1}" height="{LABEL_HEIGHT}" rx="7.5"/><text class="move" y="{}">{}</text>"#,
            escape(&printable(item.label)),
            -width / 2.0,
            top + 11.5,
            escape(&figure.label)
        )?;
    }
    if let Some(marks) = picture.thumbnails.marks.get(index) {
        write!(out, r#"<g class="board" transform="translate(0 {})">"#, picture.board_centre())?;
        board(marks, out)?;
        write!(out, "</g>")?;
    }
    let (outline, value) = (shape.draw(figure.half_width), escape(&figure.value));
    write!(out, r#"{outline}<text class="value" y="5">{value}</text>"#)?;
    let place = if figure.is_folded { "below" } else { "beside" };
    for (note, x, y) in figure.notes() {
        let (class, text) = (note.class, escape(&note.text));
        write!(out, r#"<text class="{class} {place}" x="{x}" y="{y}">{text}</text>"#)?;
    }
    writeln!(out, "</g>")
}

fn board(marks: &[Mark], out: &mut impl Write) -> io::Result<()> {
    for alike in marks.chunk_by(|a, b| a.look == b.look) {
        let mut path = String::new();
        for &Mark { look, x, y, stroke } in alike {
            path += &match stroke {
                Stroke::Rectangle(w, h) => format!("M{} {}H{}V{}H{0}Z", x - w, y - h, x + w, y + h),
                Stroke::Line(w, h) => format!("M{} {}L{} {}", x - w, y - h, x + w, y + h),
                Stroke::Circle(r) => {
                    format!("M{} {y}a{r} {r} 0 1 0 {} 0a{r} {r} 0 1 0-{1} 0", x - r, 2.0 * r)
                }
                Stroke::Chessman(token) => {
                    // The selector keeps the pawn from being drawn as an emoji.
                    let (symbol, y) = (token.symbol, y + 4.5);
                    write!(
                        out,
                        "<text class=\"{look}\" x=\"{x}\" y=\"{y}\">{symbol}\u{fe0e}</text>"
                    )?;
                    continue;
                }
            };
        }
        if !path.is_empty() {
            write!(out, r#"<path class="{}" d="{path}"/>"#, alike[0].look)?;
        }
    }
    Ok(())
}
