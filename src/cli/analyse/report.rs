//! The results as text or JSON, and their totals.

use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use crate::analysis::Assessment;
use crate::engine::Board;
use crate::game::Score;
use crate::records::{Answers, Loaded, ReadError};
use crate::search::{Bound, nodes_per_second};
use crate::support::text::printable;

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

/// A row for each line, of which the first says which position it is.
pub fn as_text(problem @ Problem { loaded, answers }: &Problem, lines: &[Assessment]) -> String {
    let label = answers.id.clone().unwrap_or_else(|| format!("line {}", loaded.line));
    let verdict = match problem.is_solved_by(&lines[0]) {
        Some(true) => "right  ".into(),
        Some(false) => {
            format!(
                "WRONG, expected {}  ",
                answers.describe(|mv| loaded.board.respelled(&[mv]).concat())
            )
        }
        None => String::new(),
    };
    let (label, first) = (printable(&label), &lines[0]);
    let indent = " ".repeat(label.chars().count());
    let others = lines[1..].iter().map(|it| format!("\n{}", row(&indent, &loaded.board, it, "")));
    row(&label, &loaded.board, first, &verdict) + &String::from_iter(others)
}

fn row(label: &str, board: &Board, analysis: &Assessment, verdict: &str) -> String {
    let line = board.respelled(&analysis.line);
    let reach =
        if analysis.is_exact { "exact".into() } else { format!("depth {}", analysis.depth) };
    let score = match board.game().scores_in_hundredths || analysis.score.is_mate() {
        true => analysis.score.to_string(),
        false => format!("{:+}", analysis.score.0),
    };
    let caveat = match analysis.bound {
        Some(Bound::Lower) => "  (the score may be higher)",
        Some(_) => "  (the score may be lower)",
        None => "",
    };
    let text = format!(
        "{label:<9} {:<7} {:>7}  {reach:<8} {:>7.2} s  {verdict}{}{caveat}",
        line.first().map_or("(none)", String::as_str),
        score,
        analysis.time.as_secs_f64(),
        line.join(" "),
    );
    text.trim_end().into()
}

pub fn score_json(score: Score) -> Value {
    score.mate_moves().map_or(json!({"cp": score.0}), |moves| json!({"mate": moves}))
}

pub fn as_json(path: &Path, problem: &Problem, lines: &[Assessment]) -> String {
    let (Problem { loaded, answers }, analysis) = (problem, &lines[0]);
    let line = |it: &Assessment| {
        Some(json!({"move": it.line.first()?, "score": score_json(it.score), "pv": it.line}))
    };
    let object = json!({
        "file": path.to_string_lossy(),
        "lines": Vec::from_iter(lines.iter().filter_map(line)),
        "line": loaded.line,
        "id": answers.id,
        "position": loaded.board.position_text(),
        "move": analysis.line.first(),
        "score": score_json(analysis.score),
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
