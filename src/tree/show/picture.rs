//! The drawing of the tree, shared by the SVG file and the HTML page. picture.css colours it.

use std::io::{self, Write};

use super::Report;
use super::fold::Item;
use super::layout::{Span, arrange};
use super::shapes::{BOARD_SIZE, HALF_HEIGHT, POINT, Shape, board, cross, escape, text_width};
use super::words::printable;
use crate::tree::solve::Known;

pub const STYLE: &str = include_str!("picture.css");

const VALUE_FONT: f64 = 14.5;
const SMALL_FONT: f64 = 11.0;
const LINE: f64 = 13.0;
const LABEL_HEIGHT: f64 = 15.0;
const LONGEST_LABEL: usize = 24;

/// A node's look and size.
struct Figure {
    shape: Shape,
    half_width: f64,
    label: String,
    /// Under the node if that is folded, and otherwise beside it.
    notes: Vec<String>,
}

/// The heights of one row of nodes.
#[derive(Clone, Copy, Default)]
struct Iteration {
    centre: f64,
    /// Below all its shapes and notes.
    foot: f64,
}

pub struct Picture<'a> {
    report: &'a Report<'a>,
    figures: Vec<Figure>,
    /// By item.
    xs: Vec<f64>,
    levels: Vec<Iteration>,
    /// Who moves at each level, if that is the same everywhere.
    headings: Vec<Option<Shape>>,
    pub width: f64,
    pub height: f64,
}

impl<'a> Picture<'a> {
    /// With `stepping`, the nodes have room for all that the steps of the search write in them.
    pub fn new(report: &'a Report<'a>, stepping: bool) -> Self {
        let headings = headings(report);
        let (figures, spans) = measure(report, stepping, &headings);
        let (xs, width) = arrange(&report.items, &spans);
        let names = headings.iter().flatten().map(|&shape| heading(report, shape));
        let margin = names.map(|name| text_width(&name, 13.0) + 34.0).fold(12.0, f64::max);
        let xs = xs.into_iter().map(|x| (x + margin).round()).collect();
        let width = (margin + width + 14.0).ceil();
        let mut picture =
            Self { report, figures, xs, levels: vec![], headings, width, height: 0.0 };
        picture.place_levels();
        picture
    }

    /// Long edges get more height, so that they do not run into each other.
    fn place_levels(&mut self) {
        let mut sizes = vec![(0.0_f64, HALF_HEIGHT + POINT); self.headings.len()];
        for (index, (item, figure)) in self.report.items.iter().zip(&self.figures).enumerate() {
            let (reach, foot) = &mut sizes[item.depth];
            *reach = reach.max((self.xs[index] - self.xs[item.parent.unwrap_or(0)]).abs());
            if item.children.is_empty() && !figure.notes.is_empty() {
                *foot = foot.max(figure.shape.reach().1 + 4.0 + LINE * figure.notes.len() as f64);
            }
        }
        let mut y = 0.0;
        for (depth, (reach, foot)) in sizes.into_iter().enumerate() {
            let edge =
                if depth == 0 { 0.0 } else { (22.0 + reach / 12.0).clamp(34.0, 90.0).round() };
            let is_labelled = depth > 0 || !self.figures[0].label.is_empty();
            let centre =
                y + edge + self.head_room() + if is_labelled { LABEL_HEIGHT + 12.0 } else { 6.0 };
            y = centre + foot;
            self.levels.push(Iteration { centre, foot: y });
        }
        self.height = y + 14.0;
    }

    /// From the centre of a shape to the top of its point, or of its board.
    fn head_room(&self) -> f64 {
        let board = if self.report.tree.thumbnails.is_empty() { 0.0 } else { BOARD_SIZE + 2.0 };
        HALF_HEIGHT + POINT + board
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        self.write_levels(out)?;
        let items = || self.report.items.iter().enumerate();
        // The best line is drawn last, and so on top.
        for on_best_line in [false, true] {
            for (index, item) in items().filter(|(_, item)| item.on_best_line == on_best_line) {
                self.write_edge(index, item, out)?;
            }
        }
        items().try_for_each(|(index, item)| self.write_node(index, item, out))
    }

    fn write_levels(&self, out: &mut impl Write) -> io::Result<()> {
        for (level, shape) in self.levels.iter().zip(&self.headings) {
            let Some(shape) = *shape else { continue };
            let (class, name) = (shape.class(), escape(&heading(self.report, shape)).into_owned());
            let (top, baseline) = (level.centre - self.head_room() - 4.0, level.centre + 4.0);
            let (width, height) = (self.width, level.foot + 4.0 - top);
            writeln!(
                out,
                r#"<g class="level {class}"><rect y="{top}" width="{width}" height="{height}" rx="10"/><text x="14" y="{baseline}">{name}</text></g>"#
            )?;
        }
        Ok(())
    }

    fn write_edge(&self, index: usize, item: &Item, out: &mut impl Write) -> io::Result<()> {
        let Some(parent) = item.parent else { return Ok(()) };
        let (from_x, x, y) = (self.xs[parent], self.xs[index], self.levels[item.depth].centre);
        let above = self.levels[item.depth - 1];
        let from_y = above.centre + self.figures[parent].shape.reach().1;
        let label_top = y - self.head_room() - LABEL_HEIGHT - 6.0;
        // It bends only between the notes of one level and the labels of the next.
        let (fork_y, bend_y) = (from_y.max(above.foot - 8.0), label_top - 6.0);
        let [leave_y, arrive_y] = [0.65, 0.35].map(|share| fork_y + (bend_y - fork_y) * share);
        let end_y = y - self.figures[index].shape.reach().0;
        let cross =
            if self.report.is_cut_off(item) { cross(x, label_top - 9.0) } else { String::new() };
        writeln!(
            out,
            r#"<g id="e{index}" class="edge {}"><path class="line" d="M{from_x} {from_y}V{fork_y}C{from_x} {leave_y:.1} {x} {arrive_y:.1} {x} {bend_y}V{end_y}"/>{cross}</g>"#,
            self.state(item)
        )
    }

    fn write_node(&self, index: usize, item: &Item, out: &mut impl Write) -> io::Result<()> {
        let (report, figure) = (self.report, &self.figures[index]);
        let (x, y, shape) = (self.xs[index], self.levels[item.depth].centre, figure.shape);
        let estimate = if shape == Shape::Estimate { " estimate" } else { "" };
        let class = format!("node {}{estimate} {}", shape.class(), self.state(item));
        write!(out, r#"<g id="n{index}" class="{class}" transform="translate({x} {y})">"#)?;
        if !figure.label.is_empty() {
            let (width, top) = (label_width(&figure.label), -self.head_room() - LABEL_HEIGHT - 6.0);
            write!(
                out,
                r#"<title>{}</title><rect class="tag" x="{:.1}" y="{top}" width="{width:.1}" height="{LABEL_HEIGHT}" rx="7.5"/><text class="move" y="{}">{}</text>"#,
                escape(&printable(item.label)),
                -width / 2.0,
                top + 11.5,
                escape(&figure.label)
            )?;
        }
        if let Some(&cells) = report.tree.thumbnails.get(item.node) {
            let before =
                item.parent.map(|parent| report.tree.thumbnails[report.items[parent].node]);
            let centre = BOARD_SIZE / 2.0 - self.head_room();
            write!(
                out,
                r#"<g class="board" transform="translate(0 {centre})">{}</g>"#,
                board(cells, before)
            )?;
        }
        let value = escape(&report.solution.node_text(item.node)).into_owned();
        write!(
            out,
            r#"{}<text class="value" y="5">{value}</text>"#,
            shape.draw(figure.half_width)
        )?;
        self.write_notes(index, item, out)?;
        writeln!(out, "</g>")
    }

    fn write_notes(&self, index: usize, item: &Item, out: &mut impl Write) -> io::Result<()> {
        let (figure, window) = (&self.figures[index], self.report.windows[index]);
        let limits = window.map(|window| self.report.solution.window_texts(window));
        let limit_class =
            if window.is_some_and(|window| window.is_closed()) { "limit closed" } else { "limit" };
        let limits = limits.iter().flatten().map(|text| (limit_class, text));
        let lines: Vec<_> = limits.chain(figure.notes.iter().map(|text| ("note", text))).collect();
        let (place, x, top) = if item.children.is_empty() {
            ("below", 0.0, figure.shape.reach().1 + 14.0)
        } else {
            ("beside", figure.half_width + 6.0, 10.5 - LINE * lines.len() as f64 / 2.0)
        };
        lines.into_iter().zip(0..).try_for_each(|((class, text), line)| {
            let y = top + LINE * f64::from(line);
            write!(out, r#"<text class="{class} {place}" x="{x}" y="{y}">{}</text>"#, escape(text))
        })
    }

    fn state(&self, item: &Item) -> &'static str {
        if item.on_best_line { "best" } else { state(self.report.solution.known(item.node)) }
    }
}

/// The class of a node that the search is done with.
pub fn state(known: Known) -> &'static str {
    match known {
        Known::Pruned => "pruned",
        Known::Exact => "exact",
        Known::AtLeast | Known::AtMost => "bound",
    }
}

fn headings(report: &Report) -> Vec<Option<Shape>> {
    let levels = report.items.iter().map(|item| item.depth + 1).max().unwrap_or(1);
    let mut movers: Vec<Vec<Shape>> = vec![Vec::new(); levels];
    for item in report.items.iter().filter(|item| !report.tree.is_leaf(item.node)) {
        movers[item.depth].push(Shape::of(report.solution, item.node));
    }
    let sole = |shapes: Vec<Shape>| {
        shapes.first().copied().filter(|first| shapes.iter().all(|s| s == first))
    };
    movers.into_iter().map(sole).collect()
}

fn heading(report: &Report, shape: Shape) -> String {
    match shape {
        Shape::Player(player) => report.solution.role(player),
        _ => "chance".into(),
    }
}

fn label_width(label: &str) -> f64 {
    (text_width(label, SMALL_FONT) + 8.0).max(LABEL_HEIGHT)
}

fn measure(
    report: &Report,
    stepping: bool,
    headings: &[Option<Shape>],
) -> (Vec<Figure>, Vec<Span>) {
    let solution = report.solution;
    let limits_width = |window: Option<_>| {
        let texts = window.into_iter().flat_map(|window| solution.window_texts(window));
        texts.map(|text| text_width(&text, SMALL_FONT)).fold(0.0, f64::max)
    };
    let value_width = |item: &Item| text_width(&solution.node_text(item.node), VALUE_FONT);
    let mut values: Vec<_> = report.items.iter().map(value_width).collect();
    let mut limits: Vec<_> = report.windows.iter().copied().map(limits_width).collect();
    for step in report.steps.iter().filter(|_| stepping) {
        values[step.item] = values[step.item].max(text_width(&step.value, VALUE_FONT));
        limits[step.item] = limits[step.item].max(limits_width(step.window));
    }
    let figure = |(index, item): (usize, &Item)| {
        let (shape, mut notes) = (Shape::of(solution, item.node), report.notes(item));
        // From the third on, players share a shape.
        if matches!(shape, Shape::Player(2..)) && headings[item.depth].is_none() {
            notes.insert(0, heading(report, shape));
        }
        let (half_width, label) =
            (shape.half_width(values[index]), report.move_text(item, LONGEST_LABEL));
        let notes_width =
            notes.iter().map(|note| text_width(note, SMALL_FONT)).fold(limits[index], f64::max);
        let board = if report.tree.thumbnails.is_empty() { 0.0 } else { BOARD_SIZE / 2.0 };
        let half = half_width.max(label_width(&label) / 2.0).max(board);
        let span = if item.children.is_empty() || notes_width == 0.0 {
            let half = half.max(notes_width / 2.0);
            Span { left: -half, right: half }
        } else {
            Span { left: -half, right: half.max(half_width + 6.0 + notes_width) }
        };
        (Figure { shape, half_width, label, notes }, span)
    };
    report.items.iter().enumerate().map(figure).unzip()
}
