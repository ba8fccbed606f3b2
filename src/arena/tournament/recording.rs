//! What goes into the record of a game, and into which files besides a match's folder.

use std::path::PathBuf;
use std::time::Duration;

use regex_lite::Regex;

use crate::arena::engines::Reply;
use crate::arena::engines::uci::is_bound;
use crate::arena::keys::Key;

/// The figures that a comment may add, in their order there: fastchess's key, and its label.
const FIGURES: [(&str, &str); 8] = [
    ("timeleft", "tl"),
    ("latency", "latency"),
    ("nodes", "n"),
    ("seldepth", "sd"),
    ("nps", "nps"),
    ("hashfull", "hashfull"),
    ("tbhits", "tbhits"),
    ("pv", "pv"),
];

#[derive(Clone, Debug)]
pub struct Export {
    pub path: PathBuf,
    pub appends: bool,
}

#[derive(Default)]
pub struct Recording {
    pub event: Option<String>,
    pub site: Option<String>,
    /// Whether the moves go without comments.
    pub is_minimal: bool,
    pub games: Option<Export>,
    /// For the last position of each game.
    pub positions: Option<Export>,
    figures: [bool; FIGURES.len()],
    patterns: Vec<Regex>,
}

impl Recording {
    /// Takes a key of fastchess's `-pgnout` that asks for more or less, and says whether it is one.
    pub fn take(&mut self, key: &Key) -> Result<bool, String> {
        match (key.name.as_str(), FIGURES.iter().position(|figure| figure.0 == key.name)) {
            (_, Some(place)) => self.figures[place] = key.switch()?,
            ("min", _) => self.is_minimal = key.switch()?,
            ("match_line", _) => {
                let refusal = |why| key.refusal(format_args!("a regular expression ({why})"));
                self.patterns.push(Regex::new(&key.value).map_err(refusal)?);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn wants_lines(&self) -> bool {
        self.figures.contains(&true) || !self.patterns.is_empty()
    }

    /// What follows the score and the time in a move's comment, such as `, n=1000, sd=9`.
    pub fn remarks(&self, reply: &Reply, time_left: Option<Duration>) -> String {
        let is_main = |line: &&String| {
            line.starts_with("info")
                && !line.starts_with("info string")
                && line.contains(" score ")
                && words_after(line, "multipv").next().is_none_or(|rank| rank == "1")
        };
        let scored = reply.lines.iter().filter(is_main);
        let info = scored.max_by_key(|line| !is_bound(line)).map_or("", String::as_str);
        let mut remarks = String::new();
        for ((name, label), _) in FIGURES.into_iter().zip(self.figures).filter(|figure| figure.1) {
            let value = match name {
                "timeleft" => time_left.map(|time| format!("{:.3}s", time.as_secs_f64())),
                "latency" => words_after(info, "time")
                    .next()
                    .and_then(|it| it.parse::<f64>().ok())
                    .map(|told| format!("{:.3}s", reply.note.time.as_secs_f64() - told / 1000.0)),
                "pv" => Some(format!("\"{}\"", Vec::from_iter(words_after(info, name)).join(" "))),
                _ => words_after(info, name).next().map(String::from),
            };
            remarks.extend(value.map(|value| format!(", {label}={value}")));
        }
        for pattern in &self.patterns {
            let last = reply.lines.iter().rfind(|line| pattern.is_match(line));
            remarks.extend(last.map(|line| format!(", line=\"{line}\"")));
        }
        remarks
    }
}

fn words_after<'a>(line: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    line.split_ascii_whitespace().skip_while(move |&word| word != name).skip(1)
}
