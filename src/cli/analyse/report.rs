//! The results as text or JSON, and their totals.

use std::time::Duration;

use serde_json::json;

use super::problem::{Analysis, Problem};
use crate::search::{Bound, nodes_per_second};

pub fn as_text(problem: &Problem, analysis: &Analysis) -> String {
    let Problem { loaded, answers, .. } = problem;
    let line = problem.written(&analysis.line);
    let label = answers.id.clone().unwrap_or_else(|| format!("line {}", loaded.line));
    let reach =
        if analysis.is_exact { "exact".into() } else { format!("depth {}", analysis.depth) };
    let verdict = match analysis.is_right {
        Some(true) => "right  ".into(),
        Some(false) => {
            format!("WRONG, expected {}  ", answers.describe(|mv| problem.written(&[mv]).concat()))
        }
        None => String::new(),
    };
    let score = match problem.game.scores_in_hundredths || analysis.score.is_mate() {
        true => analysis.score.to_string(),
        false => format!("{:+}", analysis.score.0),
    };
    let caveat = match analysis.bound {
        Some(Bound::Lower) => "  (the score may be higher)",
        Some(_) => "  (the score may be lower)",
        None => "",
    };
    let text = format!(
        "{:<9} {:<7} {:>7}  {reach:<8} {:>7.2} s  {verdict}{}{caveat}",
        label.replace(char::is_control, " "),
        line.first().map_or("(none)", String::as_str),
        score,
        analysis.time.as_secs_f64(),
        line.join(" "),
    );
    text.trim_end().into()
}

pub fn as_json(Problem { loaded, answers, .. }: &Problem, analysis: &Analysis) -> String {
    let score = analysis.score;
    let object = json!({
        "line": loaded.line,
        "id": answers.id,
        "position": loaded.board.position_text(),
        "move": analysis.line.first(),
        "score": score.mate_moves().map_or(json!({"cp": score.0}), |moves| json!({"mate": moves})),
        "bound": analysis.bound.map(|bound| if bound == Bound::Lower { "lower" } else { "upper" }),
        "exact": analysis.is_exact,
        "depth": analysis.depth,
        "nodes": analysis.nodes,
        "time_ms": analysis.time.as_millis(),
        "pv": analysis.line,
        "correct": analysis.is_right,
    });
    object.to_string()
}

#[derive(Default)]
pub struct Totals {
    positions: u64,
    checked: u64,
    right: u64,
    pub bad: u64,
    nodes: u64,
    time: Duration,
}

impl Totals {
    pub fn add(&mut self, analysis: &Analysis) {
        self.positions += 1;
        self.checked += u64::from(analysis.is_right.is_some());
        self.right += u64::from(analysis.is_right == Some(true));
        (self.nodes, self.time) = (self.nodes + analysis.nodes, self.time + analysis.time);
    }

    pub fn tally(&self) -> String {
        let right =
            (self.checked > 0).then(|| format!(", {} of {} right", self.right, self.checked));
        let bad = (self.bad > 0).then(|| format!(", {} unreadable", self.bad));
        format!(
            "{} analysed{}{}",
            self.positions,
            right.unwrap_or_default(),
            bad.unwrap_or_default()
        )
    }

    pub fn summary(&self) -> String {
        let (nodes, seconds) = (self.nodes, self.time.as_secs_f64());
        format!(
            "{}; {nodes} nodes in {seconds:.2} s, {} nps",
            self.tally(),
            nodes_per_second(nodes, self.time)
        )
    }
}
