//! The results as text or JSON, and their totals.

use std::time::Duration;

use serde_json::json;

use crate::analysis::Assessment;
use crate::records::{Answers, Loaded, ReadError};
use crate::search::{Bound, nodes_per_second};

/// One position of the file, with the answers that it expects.
pub struct Problem {
    pub loaded: Loaded,
    answers: Answers,
}

impl Problem {
    pub fn new(loaded: Loaded) -> Result<Self, ReadError> {
        let answers = Answers::parse(&loaded.operations, &loaded.board);
        Ok(Self {
            answers: answers.map_err(|problem| ReadError { line: loaded.line, problem })?,
            loaded,
        })
    }

    /// `None` if the file expects nothing.
    pub fn is_solved_by(&self, found: &Assessment) -> Option<bool> {
        self.answers.are_met_by(found.line.first().map(String::as_str), found.score, found.is_exact)
    }
}

pub fn as_text(problem: &Problem, analysis: &Assessment) -> String {
    let Problem { loaded, answers, .. } = problem;
    let line = loaded.board.respelled(&analysis.line);
    let label = answers.id.clone().unwrap_or_else(|| format!("line {}", loaded.line));
    let reach =
        if analysis.is_exact { "exact".into() } else { format!("depth {}", analysis.depth) };
    let verdict = match problem.is_solved_by(analysis) {
        Some(true) => "right  ".into(),
        Some(false) => {
            format!(
                "WRONG, expected {}  ",
                answers.describe(|mv| loaded.board.respelled(&[mv]).concat())
            )
        }
        None => String::new(),
    };
    let score = match loaded.board.game().scores_in_hundredths || analysis.score.is_mate() {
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

pub fn as_json(problem @ Problem { loaded, answers }: &Problem, analysis: &Assessment) -> String {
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
        "correct": problem.is_solved_by(analysis),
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
    pub fn add(&mut self, analysis: &Assessment, is_right: Option<bool>) {
        self.positions += 1;
        self.checked += u64::from(is_right.is_some());
        self.right += u64::from(is_right == Some(true));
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
