//! One self-contained page that steps through the search. page.js plays the steps on the picture.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::Report;
use super::legend::{SIGN_SIZE, legend};
use super::narrate::{Action, Step};
use super::picture::{self, Picture};
use super::shapes::escape;

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let picture = Picture::new(report, true);
    // Filling the slots in one pass keeps a label that looks like a slot from being filled.
    for (index, part) in include_str!("page.html").split("@@").enumerate() {
        match part {
            _ if index % 2 == 0 => write!(out, "{part}")?,
            "title" => write!(out, "{}", escape(&report.title()))?,
            "style" => write!(out, "{}{}", picture::STYLE, include_str!("page.css"))?,
            "script" => write!(out, "{}", include_str!("page.js"))?,
            "box" => write!(out, "0 0 {} {}", picture.width, picture.height)?,
            "picture" => picture.write(out)?,
            "findings" => findings(report, out)?,
            "legend" => key(report, out)?,
            // Without `<`, nothing in the data can end its script element.
            "search" => write!(out, "{}", search(report).to_string().replace('<', r"\u003c"))?,
            _ => unreachable!("page.html has no other slot"),
        }
    }
    Ok(())
}

fn findings(report: &Report, out: &mut impl Write) -> io::Result<()> {
    report.summary().iter().try_for_each(|(heading, text)| {
        writeln!(out, "<div><dt>{heading}</dt><dd>{}</dd></div>", escape(text))
    })
}

fn key(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let frame = format!(r#"viewBox="-{} -{0} {SIGN_SIZE} {SIGN_SIZE}""#, SIGN_SIZE / 2.0);
    legend(report).iter().try_for_each(|(sign, meaning)| {
        writeln!(
            out,
            r#"<li><svg class="tree" {frame} aria-hidden="true">{sign}</svg>{}</li>"#,
            escape(meaning)
        )
    })
}

/// The `Search` of page.js.
fn search(report: &Report) -> Value {
    let step = |step: &Step| {
        let known = report.solution.known(report.items[step.item].node);
        json!({
            "node": step.item,
            "action": step.action,
            "state": if step.action == Action::Return { picture::state(known) } else { "open" },
            "text": step.text,
            "value": step.value,
            "limits": step.window.map(|window| report.solution.window_texts(window)),
            "closed": step.window.is_some_and(|window| window.is_closed()),
            "skipped": step.skipped,
            "leaves": step.visits.leaves,
            "depth": report.items[step.item].depth,
        })
    };
    json!({
        "parents": report.items.iter().map(|item| item.parent).collect::<Vec<_>>(),
        "leaves": report.tree.leaves().count(),
        "steps": report.steps.iter().map(step).collect::<Vec<_>>(),
    })
}
