//! Trees from text. The readers keep their own stacks, so no nesting can overflow the thread's.

mod efg;
mod lexer;
mod literal;
mod script;
#[cfg(test)]
mod tests;

use super::number::{number_text, tidy_sum};
use super::{Tree, TreeError};
use crate::game::Side;
use crate::support::text::line_ends;
use lexer::{Lexer, Token};

/// What is wrong, and at which byte of the text.
struct Fault {
    at: usize,
    message: String,
}

impl Fault {
    fn new(at: usize, message: impl ToString) -> Self {
        Self { at, message: message.to_string() }
    }

    fn located(&self, source: &str) -> String {
        format!("{}: {}", place(source, self.at), self.message)
    }
}

/// Reads nested lists, a JSON or Python literal, or a Gambit `.efg` file. `first` says who moves
/// at the root, which an `.efg` file says itself.
pub fn read(
    text: &str,
    first: Option<Side>,
    warnings: &mut Vec<String>,
) -> Result<Tree, TreeError> {
    let mut doubts = Vec::new();
    let tree = Lexer::new(text).and_then(|lexer| {
        if !starts_gambit_file(&lexer) {
            literal::read(lexer, first.unwrap_or(Side::First), &mut doubts)
        } else if first.is_some() {
            Err(lexer.fault("an .efg file says who moves at the root, so that cannot be chosen"))
        } else {
            efg::read(lexer, &mut doubts)
        }
    });
    warnings.extend(doubts.iter().map(|doubt| doubt.located(text)));
    let mut tree = tree.map_err(|fault| TreeError(fault.located(text)))?;
    tree.shrink_to_fit();
    Ok(tree)
}

/// Whether `text` is meant as a tree, right or wrong, rather than as the name of a file.
pub fn is_tree_text(text: &str) -> bool {
    let Ok(mut lexer) = Lexer::new(text) else { return false };
    match lexer.token {
        Token::Mark('[' | '(' | '{') => true,
        Token::Number(_) => {
            lexer.advance().is_ok() && matches!(lexer.token, Token::End | Token::Mark(','))
        }
        _ => starts_gambit_file(&lexer) || text.contains('='),
    }
}

fn starts_gambit_file(lexer: &Lexer) -> bool {
    let mut ahead = lexer.clone();
    (lexer.is_word("EFG") || lexer.is_word("NFG"))
        && ahead.advance().is_ok()
        && matches!(ahead.token, Token::Number(_))
}

fn place(source: &str, at: usize) -> String {
    let before = &source[..at];
    let last_line = before.rsplit(['\n', '\r']).next().unwrap_or(before);
    format!("line {}, column {}", line_ends(before) + 1, last_line.chars().count() + 1)
}

/// Checks the probabilities of a chance node, and scales rounded ones such as 0.33 to a sum of 1.
fn normalise(probabilities: &mut [f64], at: usize, doubts: &mut Vec<Fault>) -> Result<(), Fault> {
    const ROUNDING: f64 = 0.025;
    if probabilities.iter().any(|&probability| probability < 0.0) {
        return Err(Fault::new(at, "a probability cannot be negative"));
    }
    let sum = tidy_sum(probabilities.iter().copied());
    let fault =
        |end| Fault::new(at, format!("the probabilities add up to {}{end}", number_text(sum)));
    if (sum - 1.0).abs() > ROUNDING {
        return Err(fault(", not 1"));
    }
    if (sum - 1.0).abs() > 1e-9 {
        doubt(doubts, fault(" and were scaled to 1"));
    }
    probabilities.iter_mut().for_each(|probability| *probability = tidy_sum([*probability / sum]));
    Ok(())
}

/// Notes a warning, unless it was given already or there are plenty.
fn doubt(doubts: &mut Vec<Fault>, new: Fault) {
    const PLENTY: usize = 10;
    if doubts.len() < PLENTY && doubts.iter().all(|old| old.message != new.message) {
        doubts.push(new);
    }
}
