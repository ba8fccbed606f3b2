//! Finding a tree in the program that it was pasted with.

use nom::Offset;

use super::lexer::{Lexer, Token};
use super::{Fault, doubt};
use crate::support::text::quoted;

/// Goes to what is assigned to a name: the first list or dictionary in a script, or else whatever
/// the text begins by assigning. Returns whether there is such a thing.
pub fn skip_to_assigned(lexer: &mut Lexer, doubts: &mut Vec<Fault>) -> bool {
    if !matches!(lexer.token, Token::Word(_) | Token::Text(_)) {
        return false;
    }
    let (source, opening) = (lexer.source, assigned(lexer.clone()));
    let in_line = |line: &str| {
        let value = assigned(Lexer::new(line).ok()?)?;
        let value = Lexer::starting_at(source, source.offset(line) + value.at).ok()?;
        is_filled_bracket(&value).then_some(value)
    };
    if !opening.as_ref().is_some_and(is_filled_bracket)
        && let Some(later) = source[lexer.at..].split(['\n', '\r']).find_map(in_line)
    {
        doubt(doubts, later.fault("this is taken for the tree, and the code before it is ignored"));
        *lexer = later;
        return true;
    }
    opening.map(|value| *lexer = value).is_some()
}

/// What follows `TREE =`, `const tree =` or `tree: list[int] =`.
fn assigned(mut lexer: Lexer) -> Option<Lexer> {
    matches!(lexer.token, Token::Word(_)).then_some(())?;
    while let Token::Word(_) | Token::Mark(':' | '[' | ']' | ',' | '|') = lexer.token {
        lexer.advance().ok()?;
    }
    lexer.skip('=').ok()?.then_some(lexer)
}

fn is_filled_bracket(lexer: &Lexer) -> bool {
    let mut inside = lexer.clone();
    matches!(lexer.token, Token::Mark('[' | '(' | '{'))
        && (inside.advance().is_err() || !matches!(inside.token, Token::Mark(']' | ')' | '}')))
}

/// Checks what follows the tree. After one that was assigned, a script may go on.
pub fn finish(lexer: &mut Lexer, was_assigned: bool, doubts: &mut Vec<Fault>) -> Result<(), Fault> {
    let ends_statement = lexer.skip(';')?;
    let is_listed = !ends_statement && lexer.skip(',')?;
    let before = lexer.source[..lexer.at].trim_end_matches([' ', '\t']);
    let is_statement = ends_statement || before.ends_with(['\n', '\r']) && !is_listed;
    let refusal = lexer.expected("nothing after the end of the tree");
    match lexer.token {
        Token::End => {}
        Token::Word(_) | Token::Text(_) | Token::Mark('@') if was_assigned && is_statement => {
            let first = quoted(lexer.spelling());
            doubt(
                doubts,
                lexer.fault(format!("the code after the tree is ignored, from {first} on")),
            );
        }
        Token::Number(_) | Token::Mark('[' | '(' | '{') => {
            let hint = "if these are the subtrees of one node, put [ and ] round them all";
            return Err(lexer.fault(format!("{}; {hint}", refusal.message)));
        }
        _ => return Err(refusal),
    }
    Ok(())
}
