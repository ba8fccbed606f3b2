//! Finding a tree in the program that it was pasted with.

use nom::Offset;

use super::lexer::{Lexer, Token};
use super::{Fault, doubt};
use crate::support::text::quoted;

/// Goes to what is assigned to a name. In a script that is the first list or dictionary with "tree"
/// in its name at the top level, or else the first of all. Returns whether there is such a thing.
pub fn skip_to_assigned(lexer: &mut Lexer, doubts: &mut Vec<Fault>) -> bool {
    if !matches!(lexer.token, Token::Word(_) | Token::Text(_)) {
        return false;
    }
    let (source, opening) = (lexer.source, assigned(lexer.clone()));
    let in_line = |line: &str| {
        let value = assigned(Lexer::new(line).ok()?)?;
        let is_named =
            !line.starts_with([' ', '\t']) && line[..value.at].to_lowercase().contains("tree");
        let value = Lexer::starting_at(source, source.offset(line) + value.at).ok()?;
        is_filled_bracket(&value).then_some((value, is_named))
    };
    let mut candidates = source[lexer.at..].split(['\n', '\r']).filter_map(in_line);
    let named = candidates.clone().find(|candidate| candidate.1).map(|candidate| candidate.0);
    let first = || opening.clone().filter(is_filled_bracket).or_else(|| Some(candidates.next()?.0));
    let Some(value) = named.or_else(first).or(opening.clone()) else { return false };
    if opening.is_none_or(|opening| opening.at != value.at) {
        doubt(doubts, value.fault("this is taken for the tree, and the code before it is ignored"));
    }
    *lexer = value;
    true
}

/// What follows `TREE =`, `const tree =` or `tree: list[int] =`, but not `alpha, beta =`.
fn assigned(mut lexer: Lexer) -> Option<Lexer> {
    matches!(lexer.token, Token::Word(_)).then_some(())?;
    while let Token::Word(_) = lexer.token {
        lexer.advance().ok()?;
    }
    if lexer.token == Token::Mark(':') {
        while let Token::Word(_) | Token::Mark(':' | '[' | ']' | ',' | '|') = lexer.token {
            lexer.advance().ok()?;
        }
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
