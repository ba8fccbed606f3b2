//! The tree for Graphviz.

use std::io::{self, Write};

use super::Report;
use super::fold::Item;
use super::summary::BLANK;
use crate::tree::Kind;
use crate::tree::solve::Known;

const GREY: &str = r##"color="#b6bfcc", fontcolor="#8a94a6""##;
const BEST: &str = r##"color="#059669", penwidth=3"##;

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let findings = report.summary().into_iter().map(|(heading, text)| format!("{heading}: {text}"));
    let caption = string(std::iter::once(report.title()).chain(findings));
    writeln!(out, "digraph tree {{")?;
    writeln!(out, "  graph [ordering=out, fontname=Helvetica, labelloc=t, label={caption}];")?;
    writeln!(
        out,
        "  node [fontname=Helvetica, style=filled, margin=0.04, width=0.5, height=0.4];"
    )?;
    writeln!(out, "  edge [fontname=Helvetica, fontsize=11, arrowhead=none];")?;
    for (index, item) in report.items.iter().enumerate() {
        writeln!(out, "  n{} [{}];", item.node, node(report, index, item))?;
        if let Some(parent) = item.parent {
            writeln!(
                out,
                "  n{} -> n{} [{}];",
                report.items[parent].node,
                item.node,
                edge(report, item)
            )?;
        }
    }
    writeln!(out, "}}")
}

fn node(report: &Report, index: usize, item: &Item) -> String {
    let solution = report.solution;
    let (shape, fill) = match (report.tree.kind(item.node), report.tree.player(item.node)) {
        (Kind::Choice, 0) => ("house", "#dbeafe"),
        (Kind::Choice, _) => ("invhouse", "#ffedd5"),
        (Kind::Chance, _) => ("ellipse", "#ede9fe"),
        (Kind::Leaf | Kind::Estimate, _) => ("box", "#f1f5f9"),
    };
    let root_name = item.parent.is_none().then(|| report.move_text(item, 200));
    let lines = root_name
        .into_iter()
        .chain(solution.mover(item.node))
        .chain([solution.node_text(item.node)])
        .chain((solution.known(item.node) == Known::Nothing).then(|| BLANK.into()));
    let window = report.windows[index].map(|window| solution.window_texts(window).join(" "));
    let label = string(lines.chain(window).chain(report.notes(item)));
    let look = match solution.known(item.node) {
        Known::Pruned => format!("fillcolor=white, {GREY}"),
        Known::Nothing => "fillcolor=white".into(),
        Known::AtLeast | Known::AtMost => format!(r#"fillcolor="{fill}", style="filled,dashed""#),
        Known::Exact if item.on_best_line => format!(r#"fillcolor="{fill}", {BEST}"#),
        Known::Exact => format!(r#"fillcolor="{fill}""#),
    };
    format!("shape={shape}, label={label}, {look}")
}

fn edge(report: &Report, item: &Item) -> String {
    let cross = if report.is_cut_off(item) { " ×" } else { "" };
    let label = string([format!(" {}{cross} ", report.move_text(item, 200))]);
    if report.is_pruned(item) {
        format!("label={label}, style=dashed, {GREY}")
    } else if item.on_best_line {
        format!("label={label}, {BEST}")
    } else {
        format!("label={label}")
    }
}

/// Lines as one quoted string. Graphviz would read both backslashes and HTML entities in it.
fn string(lines: impl IntoIterator<Item = String>) -> String {
    let escape =
        |line: String| line.replace('\\', r"\\").replace('"', r#"\""#).replace('&', "&amp;");
    let lines: Vec<_> = lines.into_iter().filter(|line| !line.is_empty()).map(escape).collect();
    format!("\"{}\"", lines.join(r"\n"))
}
