//! A solved tree for people and programs. Every format shows the same folded view in the same
//! words.

mod dot;
mod drawing;
mod fold;
mod html;
mod json;
mod layout;
mod legend;
mod narrate;
mod picture;
mod questions;
mod shapes;
mod summary;
mod svg;
mod text;
mod thumbnail;
mod tikz;
mod words;

use std::io::{self, Write};

use super::solve::Window;
use super::{Solution, Tree};
use fold::Item;
use narrate::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Svg,
    Dot,
    Html,
    Tikz,
}

impl Format {
    /// As many nodes as are still easy to take in.
    pub fn default_nodes(self) -> usize {
        match self {
            Self::Text | Self::Svg | Self::Dot | Self::Tikz => 100,
            Self::Html => 2000,
            Self::Json => 1000,
        }
    }
}

/// What the text and JSON formats can add.
#[derive(Clone, Copy, Debug)]
pub struct Extras {
    pub trace: bool,
    pub strategy: bool,
}

pub struct Report<'a> {
    tree: &'a Tree,
    solution: &'a Solution<'a>,
    format: Format,
    /// The nodes shown, in depth-first order.
    items: Vec<Item<'a>>,
    steps: Vec<Step>,
    /// By item: alpha and beta as the search left it, where it weighed the children in view.
    windows: Vec<Option<Window>>,
}

impl<'a> Report<'a> {
    /// A report that shows at most `most_nodes` nodes. That of a blank solution is a worksheet.
    pub fn new(solution: &'a Solution<'a>, format: Format, most_nodes: usize) -> Self {
        // On a page that steps, the line that is open furthest would give the best move away.
        let follows_best_line = format != Format::Html && !solution.is_blank();
        Self::of_items(solution, format, fold::fold(solution, most_nodes, follows_best_line))
    }

    fn of_items(solution: &'a Solution<'a>, format: Format, items: Vec<Item<'a>>) -> Self {
        let steps = if solution.is_blank() { vec![] } else { narrate::narrate(solution, &items) };
        let mut windows = vec![None; items.len()];
        for step in steps.iter().filter(|step| step.window.is_some()) {
            windows[step.item] = step.window;
        }
        Self { tree: solution.tree, solution, format, items, steps, windows }
    }

    pub fn write(&self, extras: Extras, out: &mut impl Write) -> io::Result<()> {
        match self.format {
            Format::Text => text::write(self, extras, out),
            Format::Json => json::write(self, extras, out),
            Format::Svg => svg::write(self, out),
            Format::Dot => dot::write(self, out),
            Format::Html => html::write(self, out),
            Format::Tikz => tikz::write(self, out),
        }
    }
}
