//! The small board above a node, as plain strokes that SVG and TikZ can both draw.

use super::Report;
use crate::game::{Cell, Picture, Side, Surface, Token};

/// No more columns or rows can be read at this size.
const MOST_LINES: usize = 10;

#[derive(Clone, Copy)]
pub enum Stroke {
    /// With half its width and half its height.
    Rectangle(f64, f64),
    /// From one corner of such a rectangle to the opposite one.
    Line(f64, f64),
    Circle(f64),
    Chessman(Token),
}

/// A stroke about a centre. Its look is a class in picture.css, and a style in tikz.tex.
pub struct Mark {
    pub look: &'static str,
    pub x: f64,
    pub y: f64,
    pub stroke: Stroke,
}

/// The boards of all the nodes shown, each about its own centre.
#[derive(Default)]
pub struct Thumbnails {
    pub width: f64,
    pub height: f64,
    /// By item, and empty if there are none.
    pub marks: Vec<Vec<Mark>>,
}

impl Thumbnails {
    pub fn of(report: &Report) -> Option<Self> {
        let boards = report.tree.boards.as_ref()?;
        let is_small = |it: &Picture| it.width.max(it.cells.len() / it.width) <= MOST_LINES;
        let (mut moves, mut pictures) = (Vec::new(), Vec::new());
        for item in &report.items {
            moves.truncate(item.depth.saturating_sub(1));
            moves.extend(report.tree.name(item.node));
            pictures.push(boards.picture(&moves).filter(is_small)?);
        }
        let root = &pictures[0];
        let has_chessmen = root.cells.iter().filter_map(|cell| cell.token).any(is_chessman);
        let cell = if root.width <= 4 || has_chessmen { 13.0 } else { 9.0 };
        let [width, height] =
            [root.width, root.cells.len() / root.width].map(|it| it as f64 * cell);
        let draw = |(picture, item): (_, &super::Item)| {
            let before = item.parent.map_or(picture, |parent| &pictures[parent]);
            marks(picture, before, cell, boards.white())
        };
        Some(Self { width, height, marks: pictures.iter().zip(&report.items).map(draw).collect() })
    }
}

fn is_chessman(token: Token) -> bool {
    ('♚'..='♟').contains(&token.symbol) && token.shape != "crowned"
}

fn marks(picture: &Picture, before: &Picture, cell: f64, white: Side) -> Vec<Mark> {
    let (columns, rows, half) = (picture.width, picture.cells.len() / picture.width, cell / 2.0);
    let (right, bottom) = (columns as f64 * half, rows as f64 * half);
    let centre = |place: usize, edge: f64| place as f64 * cell + half - edge;
    let in_cell = |look, index: usize, stroke| Mark {
        look,
        x: centre(index % columns, right),
        y: centre(index / columns, bottom),
        stroke,
    };
    let square = |look, index| in_cell(look, index, Stroke::Rectangle(half, half));
    let grid = |is_on_crossings: bool| {
        let (skipped, inset, shift) = if is_on_crossings { (0, half, 0.0) } else { (1, 0.0, half) };
        let line = |x, y, stroke| Mark { look: "lines", x, y, stroke };
        let down =
            move |it| line(centre(it, right) - shift, 0.0, Stroke::Line(0.0, bottom - inset));
        let across =
            move |it| line(0.0, centre(it, bottom) - shift, Stroke::Line(right - inset, 0.0));
        (skipped..columns).map(down).chain((skipped..rows).map(across))
    };
    let paper = |look| Mark { look, x: 0.0, y: 0.0, stroke: Stroke::Rectangle(right, bottom) };
    let cells = || picture.cells.iter().enumerate();
    let mut marks: Vec<_> = match picture.surface {
        Surface::Cloth => [paper("cloth")].into_iter().chain(grid(false)).collect(),
        Surface::Wood => [paper("wood")].into_iter().chain(grid(true)).collect(),
        Surface::Chequered => {
            let dark = cells().filter(|(index, _)| (index % columns + index / columns) % 2 == 1);
            [paper("wood")]
                .into_iter()
                .chain(dark.map(|(index, _)| square("dark", index)))
                .collect()
        }
    };
    marks.extend(cells().filter(|(_, cell)| cell.is_unused).map(|(it, _)| square("unused", it)));
    marks.extend(arrivals(&picture.cells, &before.cells).map(|index| square("latest", index)));
    for (index, token) in cells().filter_map(|(index, cell)| Some((index, cell.token?))) {
        let (colour, arm) = (if token.side == white { "whites" } else { "blacks" }, cell / 4.0);
        let mut add = |look, stroke| marks.push(in_cell(look, index, stroke));
        match token.shape {
            "cross" => [arm, -arm].into_iter().for_each(|up| add("pen", Stroke::Line(arm, up))),
            "ring" => add("pen", Stroke::Circle(arm + 0.25)),
            _ if is_chessman(token) => add(colour, Stroke::Chessman(token)),
            _ => add(colour, Stroke::Circle(half - 1.0)),
        }
        if token.shape == "crowned" {
            add("crown", Stroke::Circle(1.75));
        }
    }
    marks.push(paper("frame"));
    marks
}

/// Where the last move put a piece: on an empty cell if anywhere, since a turned disc has not moved.
fn arrivals<'a>(now: &'a [Cell], before: &'a [Cell]) -> impl Iterator<Item = usize> {
    let changes = now.iter().zip(before).enumerate();
    let changes =
        changes.filter(|(_, (now, before))| now.token.is_some() && now.token != before.token);
    let fills_a_cell = changes.clone().any(|(_, (_, before))| before.token.is_none());
    changes.filter(move |(_, (_, before))| before.token.is_none() == fills_a_cell).map(|it| it.0)
}
