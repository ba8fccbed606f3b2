//! Nested lists, and JSON or Python literals such as `{'state': [3, 12], 'children': [...]}`.

use std::borrow::Cow;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take};
use nom::character::complete::{anychar, char};
use nom::combinator::iterator;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::lexer::{Lexer, Token};
use super::{Fault, doubt, normalise, place, script};
use crate::game::Side;
use crate::support::text::{nearest, quoted};
use crate::tree::model::{NameId, Payoffs, check_size};
use crate::tree::number::counted;
use crate::tree::{Kind, NodeId, ROOT, Tree};

const KEYS: [&str; 5] = ["children", "name", "probabilities", "state", "value"];

/// A bracket that is still open.
#[derive(Clone, Copy)]
struct Bracket {
    at: usize,
    closer: char,
    has_items: bool,
}

enum Open {
    /// A bare list or tuple.
    Subtree(NodeId),
    Dictionary(Entries),
    /// The list under `children`, or the braces round a root that is named by its key.
    Children,
}

/// What a dictionary has said so far, and where.
#[derive(Default)]
struct Entries {
    node: NodeId,
    seen: [bool; KEYS.len()],
    value: Option<Numbers>,
    state: Option<Numbers>,
    probabilities: Option<Numbers>,
}

struct Numbers {
    at: usize,
    numbers: Vec<f64>,
    is_list: bool,
}

struct Reader<'a> {
    lexer: Lexer<'a>,
    doubts: &'a mut Vec<Fault>,
    tree: Tree,
    open: Vec<(Bracket, Open)>,
    depth: usize,
    /// Where the first payoffs stand. All others must be of their kind.
    first_payoffs: Option<usize>,
    /// The latest leaves that are worth ∞ and -∞.
    infinities: [Option<NodeId>; 2],
}

pub fn read(mut lexer: Lexer, first: Side, doubts: &mut Vec<Fault>) -> Result<Tree, Fault> {
    let was_assigned = script::skip_to_assigned(&mut lexer, doubts);
    let (tree, open, first_payoffs, infinities) = Default::default();
    let keys_are_moves = keys_are_moves(lexer.clone());
    let mut reader = Reader { lexer, doubts, tree, open, depth: 0, first_payoffs, infinities };
    let root_name = if keys_are_moves { reader.skip_root_name()? } else { None };
    reader.node()?;
    reader.tree.set_name(ROOT, root_name.unwrap_or_default());
    while let Some((bracket, open)) = reader.open.last_mut() {
        match (next_item(&mut reader.lexer, bracket)?, open) {
            (true, Open::Dictionary(_)) if keys_are_moves => reader.named_node()?,
            (true, Open::Dictionary(_)) => reader.entry()?,
            (true, _) => reader.node()?,
            (false, _) => reader.close()?,
        }
    }
    script::finish(&mut reader.lexer, was_assigned, reader.doubts)?;
    reader.tree.take_turns(first.index());
    Ok(reader.tree)
}

/// Whether the tree has keys, and no sign that they are the fields of its nodes: one of [`KEYS`], a
/// player, or a dictionary that stands in a list.
fn keys_are_moves(mut lexer: Lexer) -> bool {
    let is_field = |key: &str| {
        // Many a move is one letter away from 'name' or 'state'.
        nearest(key, ["children", "probabilities", "value"]).is_some()
            || KEYS.iter().chain(&["max", "min"]).any(|it| it.eq_ignore_ascii_case(key))
    };
    let (mut has_keys, mut depth) = (false, 0_isize);
    if lexer.token != Token::Mark('{') {
        return false;
    }
    loop {
        let token = lexer.token;
        let is_readable = lexer.advance().is_ok();
        match (token, lexer.token) {
            (Token::Mark('[' | '(' | ','), Token::Mark('{')) => return false,
            (Token::Mark('[' | '(' | '{'), _) => depth += 1,
            (Token::Mark(']' | ')' | '}'), _) => depth -= 1,
            (Token::Text(key) | Token::Word(key), Token::Mark(':')) if is_field(key) => {
                return false;
            }
            (_, Token::Mark(':')) => has_keys = true,
            _ => {}
        }
        if depth <= 0 || !is_readable || token == Token::End {
            return has_keys;
        }
    }
}

impl Reader<'_> {
    /// Passes the start of `{'A': {...}}`, whose one key names the root.
    fn skip_root_name(&mut self) -> Result<Option<NameId>, Fault> {
        let mut ahead = self.lexer.clone();
        let Some(mut bracket) = open_bracket(&mut ahead, "{")? else { return Ok(None) };
        let name = name(&mut ahead)?;
        ahead.expect(':', "':' after the key")?;
        let (value, is_leaf) = (ahead.clone(), matches!(ahead.token, Token::Number(_)));
        bracket.has_items = true;
        if is_leaf || skip_value(&mut ahead).is_err() || next_item(&mut ahead, &mut bracket)? {
            return Ok(None);
        }
        self.lexer = value;
        self.open.push((bracket, Open::Children));
        Ok(Some(self.tree.store_name(&name)))
    }

    /// Reads `'left': ...`, in a tree whose keys are its moves.
    fn named_node(&mut self) -> Result<(), Fault> {
        let (node, name) = (self.tree.size(), name(&mut self.lexer)?);
        self.lexer.expect(':', "':' after the key")?;
        self.node()?;
        let name = self.tree.store_name(&name);
        self.tree.set_name(node, name);
        Ok(())
    }

    /// Reads a leaf, or the opening bracket of a larger node.
    fn node(&mut self) -> Result<(), Fault> {
        let at = self.lexer.at;
        let node = self.tree.add(Kind::Leaf, self.depth).map_err(|error| Fault::new(at, error))?;
        let Some(bracket) = open_bracket(&mut self.lexer, "[({")? else {
            let wanted = match self.lexer.token {
                Token::Text(_) => "a number, or the node itself in place of its name",
                _ => "a number, '[' or '{'",
            };
            let value = value(&mut self.lexer, wanted)?;
            return self.set_payoffs(node, &[value], Payoffs::Values, at);
        };
        let open = match bracket.closer {
            '}' => Open::Dictionary(Entries { node, ..Entries::default() }),
            _ => Open::Subtree(node),
        };
        self.open.push((bracket, open));
        self.depth += 1;
        Ok(())
    }

    /// Reads one key of a dictionary and, unless it is `children`, all that belongs to it.
    fn entry(&mut self) -> Result<(), Fault> {
        let Self { lexer, tree, doubts, open, .. } = self;
        let Some((_, Open::Dictionary(entries))) = open.last_mut() else { return Ok(()) };
        let (Token::Text(key) | Token::Word(key)) = lexer.token else {
            return Err(lexer.expected("a key such as 'value' or 'children'"));
        };
        let known = KEYS.iter().position(|known| known.eq_ignore_ascii_case(key));
        match known {
            Some(index) if std::mem::replace(&mut entries.seen[index], true) => {
                return Err(lexer.fault(format!("this node has the key {} twice", quoted(key))));
            }
            Some(_) => {}
            None => doubt(doubts, unknown_key(lexer, key)?),
        }
        lexer.advance()?;
        lexer.expect(':', "':' after the key")?;
        if lexer.is_word("None") || lexer.is_word("null") {
            return lexer.advance();
        }
        match (known.map(|index| KEYS[index]), lexer.token) {
            (Some("children"), _) => {
                let bracket = open_bracket(lexer, "[(")?;
                let bracket = bracket.ok_or_else(|| lexer.expected("a list of children"))?;
                open.push((bracket, Open::Children));
            }
            (Some("state"), Token::Text(_)) if tree.name(entries.node).is_some() => {
                lexer.advance()?
            }
            (Some("name"), _) | (Some("state"), Token::Text(_)) => {
                let name = tree.store_name(&name(lexer)?);
                tree.set_name(entries.node, name);
            }
            (Some("probabilities"), _) => entries.probabilities = Some(numbers(lexer)?),
            (Some("state"), _) => entries.state = Some(numbers(lexer)?),
            (Some(_), _) => entries.value = Some(numbers(lexer)?),
            (None, _) => skip_value(lexer)?,
        }
        Ok(())
    }

    fn close(&mut self) -> Result<(), Fault> {
        let (at, node, entries) = match self.open.pop() {
            Some((bracket, Open::Subtree(node))) => (bracket.at, node, None),
            Some((bracket, Open::Dictionary(entries))) => (bracket.at, entries.node, Some(entries)),
            Some((_, Open::Children)) | None => return Ok(()),
        };
        self.depth -= 1;
        self.tree.close(node);
        if self.tree.descendants(node) > 0 {
            self.tree.set_kind(node, Kind::Choice);
        }
        if let Some(entries) = entries {
            self.apply(entries)?;
        }
        if self.tree.is_leaf(node) && !self.tree.has_payoffs(node) {
            return Err(Fault::new(at, "this node has neither children nor a value"));
        }
        Ok(())
    }

    fn apply(&mut self, entries: Entries) -> Result<(), Fault> {
        let Entries { node, value, state, probabilities, .. } = entries;
        if let (Some(_), Some(state)) = (&value, &state) {
            doubt(self.doubts, Fault::new(state.at, "'state' is ignored where there is a 'value'"));
        }
        if let Some(Numbers { at, numbers, is_list }) = value.or(state) {
            let kind = if is_list { Payoffs::Vectors(numbers.len()) } else { Payoffs::Values };
            self.set_payoffs(node, &numbers, kind, at)?;
        }
        let Some(Numbers { at, mut numbers, .. }) = probabilities else { return Ok(()) };
        let children: Vec<_> = self.tree.children(node).collect();
        if children.len() != numbers.len() {
            let (moves, given) = (counted(children.len(), "move"), numbers.len());
            let message = format!("this node has {moves}, but probabilities for {given}");
            return Err(Fault::new(at, message));
        }
        if self.infinities.iter().all(|&latest| latest >= Some(node)) {
            return Err(Fault::new(at, "chance cannot average over both ∞ and -∞"));
        }
        normalise(&mut numbers, at, self.doubts)?;
        self.tree.set_kind(node, Kind::Chance);
        for (child, probability) in children.into_iter().zip(numbers) {
            self.tree.set_probability(child, probability);
        }
        Ok(())
    }

    fn set_payoffs(
        &mut self,
        node: NodeId,
        payoffs: &[f64],
        kind: Payoffs,
        at: usize,
    ) -> Result<(), Fault> {
        match self.first_payoffs {
            Some(first) if kind != self.tree.payoff_kind => {
                let [this, that] = [kind, self.tree.payoff_kind].map(|kind| match kind {
                    Payoffs::Vectors(players) => {
                        format!("payoffs for {}", counted(players, "player"))
                    }
                    _ => "a single value".into(),
                });
                let first = place(self.lexer.source, first);
                return Err(Fault::new(
                    at,
                    format!("this node has {this}, but {first} has {that}"),
                ));
            }
            Some(_) => {}
            None => {
                check_size(self.tree.size(), 0, payoffs.len())
                    .map_err(|why| Fault::new(at, why))?;
                (self.first_payoffs, self.tree.payoff_kind) = (Some(at), kind);
            }
        }
        if payoffs[0].is_infinite() {
            let latest = &mut self.infinities[usize::from(payoffs[0] < 0.0)];
            *latest = Some(node).max(*latest);
        }
        self.tree.set_payoffs(node, payoffs);
        Ok(())
    }
}

/// A warning, or an error where the key is a slip that would change the tree.
fn unknown_key(lexer: &Lexer, key: &str) -> Result<Fault, Fault> {
    let shown = quoted(key);
    match nearest(key, KEYS) {
        Some(near) => Err(lexer.fault(format!("unknown key {shown}; did you mean '{near}'?"))),
        None => Ok(lexer.fault(format!("the key {shown} is ignored (known: {})", KEYS.join(", ")))),
    }
}

fn open_bracket(lexer: &mut Lexer, allowed: &str) -> Result<Option<Bracket>, Fault> {
    let closer = match lexer.token {
        Token::Mark(mark) if !allowed.contains(mark) => return Ok(None),
        Token::Mark('[') => ']',
        Token::Mark('(') => ')',
        Token::Mark('{') => '}',
        _ => return Ok(None),
    };
    let at = lexer.at;
    lexer.advance()?;
    Ok(Some(Bracket { at, closer, has_items: false }))
}

/// Moves to the next item inside `bracket`, or else past its end.
fn next_item(lexer: &mut Lexer, bracket: &mut Bracket) -> Result<bool, Fault> {
    let separated = !std::mem::replace(&mut bracket.has_items, true) || lexer.skip(',')?;
    let closer = bracket.closer;
    match lexer.token {
        Token::Mark(mark) if mark == closer => lexer.advance().map(|()| false),
        Token::End | Token::Mark(']' | ')' | '}') => {
            let opening = place(lexer.source, bracket.at);
            Err(lexer.expected(&format!("'{closer}' to close the bracket at {opening}")))
        }
        _ if separated => Ok(true),
        _ => Err(lexer.expected(&format!("',' or '{closer}'"))),
    }
}

fn number(lexer: &mut Lexer, wanted: &str) -> Result<f64, Fault> {
    // Such as the end of 1,000, which would otherwise pass for two leaves.
    if let [b'0', b'0'..=b'9', ..] = lexer.spelling().as_bytes() {
        let shown = quoted(lexer.spelling());
        return Err(lexer.fault(format!("{shown} starts with 0; a comma always separates numbers")));
    }
    lexer.number(wanted)
}

/// What MAX wins, which may be infinite.
fn value(lexer: &mut Lexer, wanted: &str) -> Result<f64, Fault> {
    match lexer.token {
        Token::Number(value) if value.is_infinite() => lexer.advance().map(|()| value),
        _ => number(lexer, wanted),
    }
}

/// A number, or a list of at least one.
fn numbers(lexer: &mut Lexer) -> Result<Numbers, Fault> {
    let at = lexer.at;
    let Some(mut bracket) = open_bracket(lexer, "[(")? else {
        let numbers = vec![value(lexer, "a number or a list of numbers")?];
        return Ok(Numbers { at, numbers, is_list: false });
    };
    let mut numbers = Vec::new();
    while next_item(lexer, &mut bracket)? {
        numbers.push(number(lexer, "a number")?);
    }
    if numbers.is_empty() {
        return Err(Fault::new(at, "this list needs at least one number"));
    }
    Ok(Numbers { at, numbers, is_list: true })
}

/// Passes whatever stands under a key that is ignored.
fn skip_value(lexer: &mut Lexer) -> Result<(), Fault> {
    let mut depth = 0_usize;
    loop {
        match lexer.token {
            Token::Mark('[' | '(' | '{') => depth += 1,
            Token::Mark(']' | ')' | '}') if depth > 0 => depth -= 1,
            Token::Mark(_) if depth > 0 => {}
            Token::Mark(_) | Token::End => return Err(lexer.expected("the rest of a value")),
            _ => {}
        }
        lexer.advance()?;
        if depth == 0 {
            return Ok(());
        }
    }
}

fn name<'a>(lexer: &mut Lexer<'a>) -> Result<Cow<'a, str>, Fault> {
    let name = match lexer.token {
        Token::Text(text) if text.contains('\\') => unescape(text).into(),
        Token::Text(text) => text.into(),
        Token::Number(_) | Token::Word(_) => lexer.spelling().into(),
        _ => return Err(lexer.expected("a name in quotes")),
    };
    lexer.advance()?;
    Ok(name)
}

/// Resolves the escapes of JSON and Python. An unknown one stands for itself.
fn unescape(text: &str) -> String {
    // JSON spells some characters as two UTF-16 units, so the pieces are put together in those.
    fn piece(input: &str) -> IResult<&str, Vec<u16>> {
        let units = |text: &str| text.encode_utf16().collect::<Vec<_>>();
        let code = |prefix, digits: usize| {
            preceded(tag(prefix), take(digits)).map_res(|hex| u32::from_str_radix(hex, 16))
        };
        let unit = code("\\u", 4).or(code("\\x", 2)).map(|code| vec![code as u16]);
        let wide = code("\\U", 8).map_opt(char::from_u32).map(|c| units(&c.to_string()));
        let letter = preceded(char('\\'), anychar).map(|letter| match letter {
            'n' => units("\n"),
            'r' => units("\r"),
            't' => units("\t"),
            'b' => units("\u{8}"),
            'f' => units("\u{c}"),
            '\\' | '/' | '"' | '\'' => vec![letter as u16],
            _ => units(&format!("\\{letter}")),
        });
        alt((is_not("\\").map(units), unit, wide, letter)).parse(input)
    }
    String::from_utf16_lossy(&iterator(text, piece).flatten().collect::<Vec<_>>())
}
