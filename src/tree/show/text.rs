//! The tree, the trace and the strategy as plain text.

use std::io::{self, Write};

use super::fold::Item;
use super::summary::BLANK;
use super::words::{brief, printable};
use super::{Extras, Report};
use crate::tree::solve::Known;
use crate::tree::{Algorithm, Kind, ROOT};

/// Deeper levels give their depth as a number, so that no line grows without end.
const DEEPEST_INDENT: usize = 25;

pub fn write(report: &Report, extras: Extras, out: &mut impl Write) -> io::Result<()> {
    let is_blank = report.solution.is_blank();
    let marks = match report.solution.algorithm {
        _ if is_blank => "",
        Algorithm::AlphaBeta => "* best line, x pruned; ",
        _ => "* best line; ",
    };
    writeln!(out, "{} ({marks}{})\n", report.title(), report.key())?;
    tree(report, out)?;
    if extras.trace && !is_blank {
        writeln!(out, "\nTrace")?;
        let digits = report.steps.len().to_string().len();
        for (step, number) in report.steps.iter().zip(1..) {
            writeln!(
                out,
                "{number:digits$}  {}{}",
                indent(report.items[step.item].depth),
                step.text
            )?;
        }
    }
    if extras.strategy && !is_blank {
        strategy(report, out)?;
    }
    writeln!(out)?;
    report.summary().iter().try_for_each(|(heading, text)| writeln!(out, "{heading:11}{text}"))
}

fn tree(report: &Report, out: &mut impl Write) -> io::Result<()> {
    // For each level above the item, whether more siblings follow there.
    let mut continues = Vec::new();
    for (index, item) in report.items.iter().enumerate() {
        if let Some(parent) = item.parent {
            continues.truncate(item.depth - 1);
            for &more in continues.iter().take(DEEPEST_INDENT) {
                write!(out, "{}", if more { "│   " } else { "    " })?;
            }
            let is_last = report.items[parent].children.last() == Some(&index);
            continues.push(!is_last);
            let mark = match (item.on_best_line, report.is_pruned(item)) {
                (true, _) => '*',
                (_, true) => 'x',
                _ => '─',
            };
            write!(
                out,
                "{}{}─{mark} ",
                beyond_indent(item.depth),
                if is_last { '└' } else { '├' }
            )?;
        }
        writeln!(out, "{}", node(report, index, item))?;
    }
    Ok(())
}

fn node(report: &Report, index: usize, item: &Item) -> String {
    let solution = report.solution;
    let label = report.move_text(item, 200);
    let label = if label.is_empty() { label } else { label + ":" };
    let mut words =
        vec![label, solution.mover(item.node).unwrap_or_default(), solution.node_text(item.node)];
    if solution.known(item.node) == Known::Nothing {
        words.push(BLANK.into());
    }
    words.retain(|word| !word.is_empty());
    let mut notes = report.notes(item);
    if let Some(window) = report.windows[index].filter(|window| window.is_closed()) {
        notes.insert(0, format!("cut: {}", solution.window_texts(window).join(" ≥ ")));
    }
    if report.is_cut_off(item) {
        notes.insert(0, "pruned".into());
    } else if report.tree.kind(item.node) == Kind::Estimate {
        notes.push("estimate".into());
    }
    let notes = if notes.is_empty() { String::new() } else { format!("  [{}]", notes.join(", ")) };
    words.join(" ") + &notes
}

/// One line for each thing that can happen, with the reply to it.
fn strategy(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let (solution, tree) = (report.solution, report.tree);
    let one_sided = solution.algorithm.is_zero_sum();
    let whose =
        if one_sided { solution.full_name(tree.player(ROOT)) } else { "every player".into() };
    writeln!(out, "\nStrategy for {whose}")?;
    // For each node above this one: the indent of its children, and whether it told its move.
    let mut above: Vec<(usize, bool)> = Vec::new();
    for plan in solution.strategy() {
        above.truncate(plan.depth);
        let (level, was_told) = above.last().copied().unwrap_or((0, false));
        let reply = plan.play.map(|label| match solution.mover(plan.node) {
            Some(mover) if !one_sided => format!("{mover} plays {}", printable(label)),
            _ => format!("play {}", printable(label)),
        });
        let is_leaf = tree.is_leaf(plan.node);
        let line = match (plan.from.filter(|_| !was_told), reply) {
            (Some((_, label)), Some(reply)) => Some(format!("if {}, {reply}", brief(label))),
            (Some(_), None) if is_leaf && !one_sided => None,
            (Some((_, label)), None) if is_leaf => {
                Some(format!("if {}, the end: {}", brief(label), solution.node_text(plan.node)))
            }
            (Some((_, label)), None) => Some(format!("if {}:", brief(label))),
            (None, reply) => reply,
        };
        if let Some(line) = &line {
            writeln!(out, "{}{line}", indent(level))?;
        }
        above.push((level + usize::from(line.is_some()), one_sided && plan.play.is_some()));
    }
    Ok(())
}

fn indent(depth: usize) -> String {
    "  ".repeat(depth.min(DEEPEST_INDENT)) + &beyond_indent(depth)
}

fn beyond_indent(depth: usize) -> String {
    if depth > DEEPEST_INDENT { format!("({depth}) ") } else { String::new() }
}
