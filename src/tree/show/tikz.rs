//! The picture as a LaTeX document that needs only TikZ. tikz.tex has the styles.

use std::io::{self, Write};

use super::Report;
use super::fold::Item;
use super::picture::{LABEL_HEIGHT, Picture, heading};
use super::shapes::Outline;
use super::thumbnail::{Mark, Stroke};
use crate::tree::solve::Known;

/// TeX's largest length is 16,383 points, and it reads no larger number either.
const LARGEST: f64 = 16_000.0;
const LEAST_WIDTH: f64 = 480.0;

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let picture = Picture::new(report);
    if picture.width.max(picture.height) > LARGEST {
        return Err(io::Error::other("the tree is too large for TeX; give a smaller --max-nodes"));
    }
    write!(out, "{}", include_str!("tikz.tex"))?;
    caption(&picture, out)?;
    for (level, shape) in picture.levels.iter().zip(&picture.headings) {
        if let Some(name) = shape.map(|shape| latex(&heading(report, shape))) {
            writeln!(out, r"\node[right, note] at (0,{}) {{\bfseries {name}}};", level.centre)?;
        }
    }
    let items = || report.items.iter().enumerate();
    for on_best_line in [false, true] {
        for (index, item) in items().filter(|(_, item)| item.on_best_line == on_best_line) {
            edge(&picture, index, item, out)?;
        }
    }
    items().try_for_each(|(index, item)| node(&picture, index, item, out))?;
    // Room for writing may be the widest part, and would otherwise be cropped.
    writeln!(out, r"\path (0,0) rectangle ({},{});", picture.width, picture.height)?;
    writeln!(out, "\\end{{tikzpicture}}\n\\end{{document}}")
}

fn caption(picture: &Picture, out: &mut impl Write) -> io::Result<()> {
    let (report, width) = (picture.report, 0.75 * picture.width.clamp(LEAST_WIDTH, 1600.0));
    writeln!(out, r"\node[above right, text width={width}pt, align=flush left] at (0,-12) {{%")?;
    writeln!(out, r"  {{\large\bfseries {}}}\\[2pt]", latex(&report.title()))?;
    writeln!(out, r"  ({})\\[8pt]", latex(report.key()))?;
    for (heading, text) in report.summary() {
        writeln!(out, r"  \textbf{{{heading}}}~{}\quad", latex(&text))?;
    }
    writeln!(out, "}};")
}

fn edge(picture: &Picture, index: usize, item: &Item, out: &mut impl Write) -> io::Result<()> {
    let Some([start, fork, leave, arrive, bend, end]) = picture.edge_heights(index) else {
        return Ok(());
    };
    let (from, x) = (picture.xs[item.parent.unwrap_or(index)], picture.xs[index]);
    let style = match picture.figures[index].state {
        "best" => "best move",
        "pruned" => "pruned move",
        _ => "move",
    };
    writeln!(
        out,
        r"\path[{style}] ({from},{start}) -- ({from},{fork}) .. controls ({from},{leave}) and ({x},{arrive}) .. ({x},{bend}) -- ({x},{end});"
    )?;
    if picture.report.is_cut_off(item) {
        let y = picture.cross_height(item);
        writeln!(out, r"\path[cut] ({x},{y}) +(-5,-5) -- +(5,5) +(-5,5) -- +(5,-5);")?;
    }
    Ok(())
}

fn node(picture: &Picture, index: usize, item: &Item, out: &mut impl Write) -> io::Result<()> {
    let (figure, y) = (&picture.figures[index], picture.levels[item.depth].centre);
    let is_pruned = picture.report.solution.known(item.node) == Known::Pruned;
    let (w, faint) = (figure.half_width, if is_pruned { ", faint" } else { "" });
    writeln!(out, r"\begin{{scope}}[shift={{({},{y})}}]", picture.xs[index])?;
    if !figure.label.is_empty() {
        let y = picture.label_top() + LABEL_HEIGHT / 2.0;
        writeln!(out, r"  \node[tag{faint}] at (0,{y}) {{{}}};", latex(&figure.label))?;
    }
    for mark in picture.thumbnails.marks.get(index).into_iter().flatten() {
        writeln!(out, "  {};", stroke(mark, picture.board_centre()))?;
    }
    let outline = match figure.shape.outline(w) {
        Outline::Polygon(corners) => {
            corners.iter().map(|(x, y)| format!("({x},{y}) -- ")).collect::<String>() + "cycle"
        }
        Outline::Box { half_height: h, radius } => {
            format!("[rounded corners={}pt] (-{w},-{h}) rectangle ({w},{h})", 0.75 * radius)
        }
    };
    writeln!(out, r"  \path[{}, {}] {outline};", figure.shape.class(), figure.state)?;
    writeln!(out, r"  \node[value{faint}] {{{}}};", latex(&figure.value))?;
    let anchor = if figure.is_folded { "base" } else { "base west" };
    for (note, x, y) in figure.notes() {
        writeln!(
            out,
            r"  \node[{}, anchor={anchor}] at ({x},{y}) {{{}}};",
            note.class,
            latex(&note.text)
        )?;
    }
    writeln!(out, r"\end{{scope}}")
}

fn stroke(&Mark { look, x, y, stroke }: &Mark, centre: f64) -> String {
    let start = format!(r"\path[{look}] ({x},{})", y + centre);
    match stroke {
        Stroke::Rectangle(w, h) => format!("{start} +(-{w},-{h}) rectangle +({w},{h})"),
        Stroke::Line(w, h) => format!("{start} +({},{}) -- +({w},{h})", -w, -h),
        Stroke::Circle(radius) => format!("{start} circle[radius={radius}]"),
        // LaTeX's own fonts have no chessmen.
        Stroke::Chessman(token) => {
            format!("{start} node[chessman, {look}] {{{}}}", token.letter.to_ascii_uppercase())
        }
    }
}

/// `text` with the number of each character that LaTeX's own fonts lack in its place.
pub fn printable(text: &str) -> String {
    let print = |character| match character {
        ' '..='~' => String::from(character),
        'À'..='ÿ' if !"ÐÞðþ÷".contains(character) => character.into(),
        _ if "‘’“”–—≤≥∞αβ…".contains(character) => character.into(),
        _ => format!("U+{:04X} ", u32::from(character)),
    };
    text.chars().map(print).collect()
}

/// Text that is set as it reads.
fn latex(text: &str) -> String {
    let (text, mut set, mut before) = (printable(text), String::new(), ' ');
    for (character, after) in text.chars().zip(text.chars().skip(1).chain([' '])) {
        set += &match character {
            '-' if before.is_alphanumeric() || after == '-' || after.is_lowercase() => "{-}".into(),
            '-' => "$-$".into(),
            '_' => r"\rule{0.6em}{0.4pt}".into(),
            '≤' => r"$\le$".into(),
            '≥' => r"$\ge$".into(),
            '∞' => r"$\infty$".into(),
            'α' => r"$\alpha$".into(),
            'β' => r"$\beta$".into(),
            '×' => r"$\times$".into(),
            '…' => r"\dots{}".into(),
            '\\' | '{' | '}' | '$' | '&' | '#' | '^' | '%' | '~' | '<' | '>' | '|' | '"' | '`' => {
                format!(r"\texttt{{\char{}}}", u32::from(character))
            }
            _ => String::from(character),
        };
        before = character;
    }
    set
}
