//! What Tab offers.

use std::sync::{Arc, Mutex, PoisonError};

use crossbeam_channel::Sender;
use rustyline::Context;
use rustyline::completion::{Completer, FilenameCompleter, Pair};

use super::action::command_names;
use crate::protocol::uci::go_parameter_names;

/// The words that depend on the game and its position.
#[derive(Default)]
pub struct Vocabulary {
    pub game: &'static str,
    pub games: Vec<&'static str>,
    pub sides: Vec<String>,
    pub moves: Vec<String>,
    /// Each with its values, where those can be listed.
    pub options: Vec<(&'static str, Vec<&'static str>)>,
}

impl Vocabulary {
    /// Where the unfinished end of `line` begins, and what it could become.
    fn complete(&self, line: &str) -> (usize, Vec<String>) {
        let start = line.trim_end_matches(|c: char| !c.is_whitespace()).len();
        let before: Vec<_> = line[..start].split_whitespace().map(str::to_lowercase).collect();
        let before: Vec<_> = before.iter().map(String::as_str).collect();
        let moves = self.moves.iter().map(String::as_str);
        let words: Vec<&str> = match before[..] {
            [] => command_names().map(|name| -> &str { name }).chain(moves).collect(),
            ["setoption"] => vec!["name"],
            ["setoption", "name", ..] => return self.complete_option(line),
            ["why", ..] => moves.collect(),
            ["go", ..] if before.contains(&"searchmoves") => moves.collect(),
            ["go", ..] => go_parameter_names().collect(),
            ["position"] => vec!["startpos", "fen"],
            ["position", "startpos"] => vec!["moves"],
            ["play", ..] => {
                self.sides.iter().map(String::as_str).chain(["random", "untimed", "off"]).collect()
            }
            ["back" | "next"] => vec!["mistake"],
            ["goto"] => vec!["start", "end", "main"],
            ["new", ..] => self.games.iter().copied().chain(["random"]).collect(),
            _ => Vec::new(),
        };
        (start, starting_with(&line[start..], words.into_iter().map(String::from)))
    }

    /// Names hold spaces, so all that follows `name` is completed as one.
    fn complete_option(&self, line: &str) -> (usize, Vec<String>) {
        let rest = (0..2).fold(line, |rest, _| {
            rest.trim_start().trim_start_matches(|c: char| !c.is_whitespace()).trim_start()
        });
        for (name, values) in &self.options {
            let head = format!("{name} value ");
            if rest.get(..head.len()).is_some_and(|typed| typed.eq_ignore_ascii_case(&head)) {
                let (value, values) = (&rest[head.len()..], values.iter().map(|&it| it.into()));
                return (line.len() - value.len(), starting_with(value, values));
            }
        }
        let names = self.options.iter().map(|(name, _)| format!("{name} value"));
        (line.len() - rest.len(), starting_with(rest, names))
    }
}

/// Letter case counts only if it leaves something, as it does between `b4` and `Bb5`.
fn starting_with(start: &str, words: impl Iterator<Item = String>) -> Vec<String> {
    let mut words: Vec<_> =
        words.filter(|word| word.to_lowercase().starts_with(&start.to_lowercase())).collect();
    if words.iter().any(|word| word.starts_with(start)) {
        words.retain(|word| word.starts_with(start));
    }
    words
}

pub struct Assistant {
    pub vocabulary: Arc<Mutex<Vocabulary>>,
    /// Told whenever the prompt is drawn.
    pub prompts: Sender<()>,
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        end: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = line[..end].trim_start().to_lowercase();
        let wants_path =
            ["save ", "save! ", "load ", "games "].iter().any(|it| typed.starts_with(it))
                || ["path value ", "file value "].iter().any(|it| typed.contains(it));
        if wants_path {
            return FilenameCompleter::new().complete_path(line, end);
        }
        let vocabulary = self.vocabulary.lock().unwrap_or_else(PoisonError::into_inner);
        let (start, words) = vocabulary.complete(&line[..end]);
        let pair = |word: String| {
            let display = word.trim_end_matches(" value").into();
            Pair { display, replacement: word + " " }
        };
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

impl rustyline::hint::Hinter for Assistant {
    type Hint = String;

    fn hint(&self, _: &str, _: usize, _: &Context) -> Option<String> {
        let _ = self.prompts.try_send(());
        None
    }
}

impl rustyline::highlight::Highlighter for Assistant {}

impl rustyline::validate::Validator for Assistant {}

impl rustyline::Helper for Assistant {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_place_in_a_line_has_its_own_words() {
        let vocabulary = Vocabulary {
            moves: ["b4", "Bb5", "Nf3"].map(String::from).into(),
            options: vec![("Move Overhead", vec![]), ("Search", vec!["tuned", "fullwidth"])],
            ..Vocabulary::default()
        };
        for (line, start, words) in [
            ("un", 0, &["undo"][..]),
            ("B", 0, &["Bb5"]),
            ("why nf", 4, &["Nf3"]),
            ("go depth 3 mov", 11, &["movestogo", "movetime"]),
            ("setoption  name move o", 16, &["Move Overhead value"]),
            ("setoption name search value f", 28, &["fullwidth"]),
            ("é\u{a0}é", 4, &[]),
        ] {
            let (found_start, found) = vocabulary.complete(line);
            assert_eq!((found_start, found), (start, words.iter().map(|&it| it.into()).collect()));
        }
    }
}
