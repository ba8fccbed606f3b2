//! One self-contained page. Its picture is blank, and page.js plays the search on it.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::Report;
use super::drawing::{STYLE, draw};
use super::fold::Item;
use super::legend::{Entry, SIGN_SIZE, legend};
use super::narrate::{Action, Step};
use super::picture::{self, Picture, Room, SMALL_FONT, VALUE_FONT};
use super::shapes::{escape, text_width};
use super::words::more_nodes;
use crate::support::script;
use crate::tree::Solution;

const MODULES: [&str; 4] = [
    include_str!("page/search.js"),
    include_str!("page/picture.js"),
    include_str!("page/practice.js"),
    include_str!("page/page.js"),
];

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    if report.solution.is_blank() {
        return fill(include_str!("page/worksheet.html"), report, &Picture::new(report), out);
    }
    let solution = Solution::blank(report.tree, report.solution.algorithm);
    let items = report.items.iter().map(|item| Item { on_best_line: false, ..item.clone() });
    let blank = Report::of_items(&solution, report.format, items.collect());
    fill(include_str!("page/page.html"), report, &Picture::with_room(&blank, room(report)), out)
}

fn fill(page: &str, report: &Report, picture: &Picture, out: &mut impl Write) -> io::Result<()> {
    // Filling the slots in one pass keeps a label that looks like a slot from being filled.
    for (index, part) in page.split("@@").enumerate() {
        match part {
            _ if index % 2 == 0 => write!(out, "{part}")?,
            "title" => write!(out, "{}", escape(&report.title()))?,
            "key" => write!(out, "{}", escape(report.key()))?,
            "style" => write!(out, "{STYLE}{}", include_str!("page/page.css"))?,
            "script" => write!(out, "{}", script::joined(MODULES))?,
            "box" => write!(out, "0 0 {} {}", picture.width, picture.height)?,
            "width" => write!(out, "{}", picture.width)?,
            "picture" => draw(picture, out)?,
            "findings" => findings(report, out)?,
            "legend" => key(report, out)?,
            "search" => write!(out, "{}", script::data(&search(report, picture)))?,
            _ => unreachable!("the pages have no other slot"),
        }
    }
    Ok(())
}

/// For all that the steps write at the inner nodes.
fn room(report: &Report) -> Room {
    let solution = report.solution;
    let widest =
        |texts: Vec<String>, font| texts.iter().map(|it| text_width(it, font)).fold(0.0, f64::max);
    let steps = || report.steps.iter();
    let limits = steps().filter_map(|step| step.window).flat_map(|it| solution.window_texts(it));
    let wins = report.items.iter().filter_map(|item| solution.wins_text(item.node));
    Room {
        value: widest(steps().map(|step| step.value.clone()).collect(), VALUE_FONT),
        limit: widest(limits.collect(), SMALL_FONT),
        wins: widest(wins.collect(), SMALL_FONT),
    }
}

fn findings(report: &Report, out: &mut impl Write) -> io::Result<()> {
    report.summary().iter().try_for_each(|(heading, text)| {
        writeln!(out, "<div><dt>{heading}</dt><dd>{}</dd></div>", escape(text))
    })
}

fn key(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let frame = format!(r#"viewBox="-{} -{0} {SIGN_SIZE} {SIGN_SIZE}""#, SIGN_SIZE / 2.0);
    legend(report).iter().try_for_each(|Entry { sign, meaning, state }| {
        let later = state.map_or(String::new(), |state| format!(r#" data-state="{state}" hidden"#));
        writeln!(
            out,
            r#"<li{later}><svg class="tree" {frame} aria-hidden="true">{sign}</svg>{}</li>"#,
            escape(meaning)
        )
    })
}

/// The `Search` of search.js.
fn search(report: &Report, picture: &Picture) -> Value {
    let (solution, tree) = (report.solution, report.tree);
    let step = |(number, step): (usize, &Step)| {
        let known = solution.known(report.items[step.item].node);
        json!({
            "node": step.item,
            "action": step.action,
            "state": if step.action == Action::Return { picture::state(known) } else { "open" },
            "text": step.text,
            "value": step.value,
            "limits": step.window.map(|window| solution.window_texts(window)),
            "closed": step.window.is_some_and(|window| window.is_closed()),
            "skipped": step.skipped,
            "leaves": step.visits.leaves,
            "question": report.question(number),
        })
    };
    let node = |(index, item): (usize, &Item)| {
        let span = picture.figures[index].span;
        json!({
            "parent": item.parent,
            "depth": item.depth,
            "isBest": item.on_best_line,
            "below": (!tree.is_leaf(item.node)).then(|| more_nodes(tree.descendants(item.node))),
            "wins": solution.wins_text(item.node),
            "x": picture.xs[index],
            "span": [span.left.floor(), span.right.ceil()],
            "edge": picture.edge_heights(index),
            "cross": picture.cross_height(item),
        })
    };
    json!({
        "nodes": Vec::from_iter(report.items.iter().enumerate().map(node)),
        "levels": Vec::from_iter(picture.levels.iter().map(|level| [level.centre, level.foot])),
        "margin": picture.margin,
        "leaves": tree.leaves().count(),
        "steps": Vec::from_iter(report.steps.iter().enumerate().map(step)),
        "findings": report.summary(),
    })
}
