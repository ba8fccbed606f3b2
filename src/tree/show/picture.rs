//! Where everything in the picture of a tree stands, for SVG, the page and TikZ alike.

use super::fold::Item;
use super::layout::{Span, arrange};
use super::shapes::{HALF_HEIGHT, POINT, Shape, text_width};
use super::thumbnail::Thumbnails;
use super::{Format, Report, tikz};
use crate::tree::Kind;
use crate::tree::solve::Known;

pub const VALUE_FONT: f64 = 14.5;
pub const SMALL_FONT: f64 = 11.0;
pub const LABEL_HEIGHT: f64 = 15.0;
const LINE: f64 = 13.0;
const LONGEST_LABEL: usize = 24;

/// A node's look and size.
pub struct Figure {
    pub shape: Shape,
    pub half_width: f64,
    pub span: Span,
    pub state: &'static str,
    pub label: String,
    pub value: String,
    notes: Vec<Note>,
    /// Its notes stand under a node that is folded, and beside any other.
    pub is_folded: bool,
}

pub struct Note {
    pub class: &'static str,
    pub text: String,
    width: f64,
}

/// The widths kept free at every inner node alike, so that no size gives an answer away.
#[derive(Clone, Copy, Default)]
pub struct Room {
    pub value: f64,
    /// For alpha, and for beta.
    pub limit: f64,
    /// For the chance of winning.
    pub wins: f64,
}

/// The heights of one row of nodes.
#[derive(Clone, Copy)]
pub struct Level {
    pub top: f64,
    pub centre: f64,
    /// Below all its shapes and notes.
    pub foot: f64,
}

pub struct Picture<'a> {
    pub report: &'a Report<'a>,
    /// By item, as are `xs`.
    pub figures: Vec<Figure>,
    pub xs: Vec<f64>,
    pub thumbnails: Thumbnails,
    pub levels: Vec<Level>,
    /// Who moves at each level, if that is the same everywhere.
    pub headings: Vec<Option<Shape>>,
    /// Left of the tree, for the headings.
    pub margin: f64,
    pub width: f64,
    pub height: f64,
}

impl<'a> Picture<'a> {
    /// A blank one has room for handwriting.
    pub fn new(report: &'a Report<'a>) -> Self {
        let leaves = report.items.iter().filter(|item| report.tree.is_leaf(item.node));
        let widths = leaves.map(|it| text_width(&report.solution.node_text(it.node), VALUE_FONT));
        Self::with_room(
            report,
            Room { value: widths.fold(16.0, f64::max) + 20.0, limit: 46.0, wins: 0.0 },
        )
    }

    /// The room is kept at the nodes of which nothing is known.
    pub fn with_room(report: &'a Report<'a>, room: Room) -> Self {
        let (headings, thumbnails) = (headings(report), Thumbnails::of(report).unwrap_or_default());
        let measure = |index| figure(report, index, room, &headings, thumbnails.width);
        let figures: Vec<_> = (0..report.items.len()).map(measure).collect();
        let (xs, width) = arrange(&report.items, &Vec::from_iter(figures.iter().map(|it| it.span)));
        let names = headings.iter().flatten().map(|&shape| heading(report, shape));
        let margin = names.map(|name| text_width(&name, 13.0) + 34.0).fold(12.0, f64::max);
        let xs = xs.into_iter().map(|x| (x + margin).round()).collect();
        let (width, levels) = ((margin + width + 14.0).ceil(), Vec::new());
        let mut picture =
            Self { report, figures, xs, thumbnails, levels, headings, margin, width, height: 0.0 };
        picture.place_levels();
        picture
    }

    /// Long edges get more height, so that they do not run into each other.
    fn place_levels(&mut self) {
        let mut sizes = vec![(0.0_f64, HALF_HEIGHT + POINT); self.headings.len()];
        for (index, (item, figure)) in self.report.items.iter().zip(&self.figures).enumerate() {
            let (reach, foot) = &mut sizes[item.depth];
            *reach = reach.max((self.xs[index] - self.xs[item.parent.unwrap_or(0)]).abs());
            if figure.is_folded && !figure.notes.is_empty() {
                *foot = foot.max(figure.shape.reach().1 + 4.0 + LINE * figure.notes.len() as f64);
            }
        }
        let mut y = 0.0;
        for (depth, (reach, foot)) in sizes.into_iter().enumerate() {
            let edge =
                if depth == 0 { 0.0 } else { (22.0 + reach / 12.0).clamp(34.0, 90.0).round() };
            let is_labelled = depth > 0 || !self.figures[0].label.is_empty();
            let top = y + edge + if is_labelled { LABEL_HEIGHT + 12.0 } else { 6.0 };
            let centre = top + self.head_room();
            y = centre + foot;
            self.levels.push(Level { top, centre, foot: y });
        }
        self.height = y + 14.0;
    }

    /// From the centre of a shape to the top of its point, or of its board.
    fn head_room(&self) -> f64 {
        let board =
            if self.thumbnails.marks.is_empty() { 0.0 } else { self.thumbnails.height + 2.0 };
        HALF_HEIGHT + POINT + board
    }

    /// Measured from the centre of a shape, as is [`Self::board_centre`].
    pub fn label_top(&self) -> f64 {
        -self.head_room() - LABEL_HEIGHT - 6.0
    }

    pub fn board_centre(&self) -> f64 {
        self.thumbnails.height / 2.0 - self.head_room()
    }

    /// The heights at which the edge to an item starts, forks, has its two control points, has
    /// finished bending, and ends.
    pub fn edge_heights(&self, index: usize) -> Option<[f64; 6]> {
        let item = &self.report.items[index];
        let parent = &self.figures[item.parent?];
        let (above, y) = (self.levels[item.depth - 1], self.levels[item.depth].centre);
        let start = above.centre + parent.shape.reach().1;
        // It bends only between the notes of one level and the labels of the next.
        let (fork, bend) = (start.max(above.foot - 8.0), y + self.label_top() - 6.0);
        let [leave, arrive] = [0.65, 0.35].map(|share| (fork + (bend - fork) * share).round());
        Some([start, fork, leave, arrive, bend, y - self.figures[index].shape.reach().0])
    }

    /// The height of the cross on the edge to an item, where a pruned branch starts.
    pub fn cross_height(&self, item: &Item) -> f64 {
        self.levels[item.depth].centre + self.label_top() - 9.0
    }
}

impl Figure {
    /// Each with the start or the middle of its baseline, from the centre of the shape.
    pub fn notes(&self) -> impl Iterator<Item = (&Note, f64, f64)> {
        let (x, top) = match self.is_folded {
            true => (0.0, self.shape.reach().1 + 14.0),
            false => (self.half_width + 6.0, 10.5 - LINE * self.notes.len() as f64 / 2.0),
        };
        self.notes.iter().zip(0..).map(move |(note, line)| (note, x, top + LINE * f64::from(line)))
    }
}

/// The class of a node that is not on the best line.
pub fn state(known: Known) -> &'static str {
    match known {
        Known::Nothing => "blank",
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

pub fn heading(report: &Report, shape: Shape) -> String {
    match shape {
        Shape::Player(player) => report.solution.role(player),
        _ => "chance".into(),
    }
}

pub fn label_width(label: &str) -> f64 {
    (text_width(label, SMALL_FONT) + 8.0).max(LABEL_HEIGHT)
}

fn figure(
    report: &Report,
    index: usize,
    room: Room,
    headings: &[Option<Shape>],
    board: f64,
) -> Figure {
    let (solution, item) = (report.solution, &report.items[index]);
    let (shape, known) = (Shape::of(solution, item.node), solution.known(item.node));
    let (is_folded, is_blank) = (item.children.is_empty(), known == Known::Nothing);
    let note = |class, text: String| Note { class, width: text_width(&text, SMALL_FONT), text };
    let mut notes = Vec::new();
    if let Some(window) = report.windows[index] {
        let class = if window.is_closed() { "limit closed" } else { "limit" };
        notes.extend(solution.window_texts(window).map(|text| note(class, text)));
    }
    let is_choice = report.tree.kind(item.node) == Kind::Choice;
    if is_blank && is_choice && !is_folded && solution.algorithm.prunes() {
        notes.extend(
            ["α=", "β="].map(|name| Note { width: room.limit, ..note("limit", name.into()) }),
        );
    }
    // From the third on, players share a shape.
    if matches!(shape, Shape::Player(2..)) && headings[item.depth].is_none() {
        notes.push(note("note", heading(report, shape)));
    }
    notes.extend(report.notes(item).into_iter().map(|text| note("note", text)));
    if is_blank && room.wins > 0.0 {
        notes.push(Note { class: "note wins", text: String::new(), width: room.wins });
    }
    let (label, value) = (report.move_text(item, LONGEST_LABEL), solution.node_text(item.node));
    // Before it is measured, since this can make it longer.
    let label = if report.format == Format::Tikz { tikz::printable(&label) } else { label };
    let half_width =
        shape.half_width(if is_blank { room.value } else { text_width(&value, VALUE_FONT) });
    let notes_width = notes.iter().map(|note| note.width).fold(0.0, f64::max);
    let half = half_width.max(label_width(&label) / 2.0).max(board / 2.0);
    let span = if is_folded || notes.is_empty() {
        let half = half.max(notes_width / 2.0);
        Span { left: -half, right: half }
    } else {
        Span { left: -half, right: half.max(half_width + 6.0 + notes_width) }
    };
    let state = if item.on_best_line { "best" } else { state(known) };
    Figure { shape, half_width, span, state, label, value, notes, is_folded }
}
