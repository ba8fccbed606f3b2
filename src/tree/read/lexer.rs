//! The tokens of both tree formats, in plain or typographic spelling.

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_till, take_until, take_while1};
use nom::character::complete::{anychar, char, digit1, one_of, satisfy, space0};
use nom::combinator::{not, opt, recognize, verify};
use nom::multi::many0_count;
use nom::number::complete::recognize_float;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::Fault;
use crate::support::text::quoted;

const MINUS_SIGNS: [char; 8] = ['-', '−', '–', '—', '‐', '‑', '‒', '－'];
/// Small enough that no sum along a path overflows.
const LARGEST: f64 = 1e300;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// Any other character. Commas and colons are given in their plain form.
    Mark(char),
    Number(f64),
    /// What stands between quotes, with its escapes.
    Text(&'a str),
    Word(&'a str),
    End,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    pub source: &'a str,
    /// The next token to be read.
    pub token: Token<'a>,
    /// Where it starts.
    pub at: usize,
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str) -> Result<Self, Fault> {
        Self::starting_at(source, 0)
    }

    pub fn starting_at(source: &'a str, at: usize) -> Result<Self, Fault> {
        let mut lexer = Self { source, token: Token::End, at, rest: &source[at..] };
        lexer.advance()?;
        Ok(lexer)
    }

    pub fn advance(&mut self) -> Result<(), Fault> {
        let input = skip_blanks(self.rest);
        self.at = self.source.len() - input.len();
        (self.rest, self.token) = token(input).map_err(|message| self.fault(message))?;
        Ok(())
    }

    /// Passes `mark` if it is next.
    pub fn skip(&mut self, mark: char) -> Result<bool, Fault> {
        let found = self.token == Token::Mark(mark);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    pub fn expect(&mut self, mark: char, wanted: &str) -> Result<(), Fault> {
        if self.skip(mark)? { Ok(()) } else { Err(self.expected(wanted)) }
    }

    /// A finite one.
    pub fn number(&mut self, wanted: &str) -> Result<f64, Fault> {
        let Token::Number(number) = self.token else { return Err(self.expected(wanted)) };
        if number.is_infinite() {
            return Err(self.expected("a finite number"));
        }
        self.advance()?;
        Ok(number)
    }

    pub fn is_word(&self, word: &str) -> bool {
        matches!(self.token, Token::Word(found) if found.eq_ignore_ascii_case(word))
    }

    /// The next token as it was written.
    pub fn spelling(&self) -> &'a str {
        &self.source[self.at..self.source.len() - self.rest.len()]
    }

    pub fn fault(&self, message: impl ToString) -> Fault {
        Fault::new(self.at, message)
    }

    pub fn expected(&self, wanted: &str) -> Fault {
        let found = match self.token {
            Token::End => "the end of the text".into(),
            Token::Text(text) => format!("the text {}", quoted(text)),
            _ => quoted(self.spelling()),
        };
        self.fault(format!("expected {wanted}, but found {found}"))
    }
}

fn skip_blanks(mut input: &str) -> &str {
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}');
    loop {
        input = input.trim_start_matches(is_blank);
        match input.starts_with(['#', '/', '`']).then(|| comment(input)) {
            Some(Ok((rest, _))) => input = rest,
            _ => return input,
        }
    }
}

/// A comment as in Python or JavaScript, or the fence round a block of Markdown.
fn comment(input: &str) -> IResult<&str, &str> {
    let line = preceded(alt((tag("#"), tag("//"))), take_till(|c| c == '\n' || c == '\r'));
    let block = delimited(tag("/*"), take_until("*/"), tag("*/"));
    let fence = preceded(tag("```"), take_till(|c: char| !c.is_alphabetic()));
    alt((line, block, fence)).parse(input)
}

fn token(input: &str) -> Result<(&str, Token<'_>), String> {
    let mut characters = input.chars();
    let Some(first) = characters.next() else { return Ok((input, Token::End)) };
    let rest = characters.as_str();
    match first {
        '[' | ']' => Ok((rest, Token::Mark(first))),
        ',' | '，' | '、' | '‚' | '،' => Ok((rest, Token::Mark(','))),
        ':' | '：' => Ok((rest, Token::Mark(':'))),
        '0'..='9' | '.' => number(input, 1.0),
        '+' => number(rest.trim_start(), 1.0),
        _ if MINUS_SIGNS.contains(&first) => number(rest.trim_start(), -1.0),
        '"' | '\'' => text(rest, &[first], false),
        '“' | '”' | '„' => text(rest, &['”', '“', '"'], true),
        '‘' | '’' => text(rest, &['’', '‘', '\''], true),
        '«' => text(rest, &['»'], true),
        '/' if rest.starts_with('*') => Err("this comment is never closed".into()),
        _ if infinity(input).is_ok() => number(input, 1.0),
        _ => Ok(word(input).unwrap_or((rest, Token::Mark(first)))),
    }
}

/// As mathematics, Python and JavaScript write it, with the sign that `float('-inf')` has inside.
fn infinity(input: &str) -> IResult<&str, f64> {
    let name = || alt((tag_no_case("infinity"), tag_no_case("inf"), tag("∞")));
    let module = opt(alt((tag("math."), tag("np."), tag("numpy."))));
    let plain = (module, name(), not(word)).map(|_| f64::INFINITY);
    let quote = || one_of("'\"‘’“”");
    let call = delimited(
        (tag("float("), quote()),
        terminated(opt(one_of("+-−")), name()),
        (quote(), char(')')),
    );
    let signed =
        |sign| if matches!(sign, None | Some('+')) { f64::INFINITY } else { -f64::INFINITY };
    plain.or(call.map(signed)).parse(input)
}

fn word(input: &str) -> IResult<&str, Token<'_>> {
    take_while1(|c: char| c.is_alphanumeric() || c == '_').map(Token::Word).parse(input)
}

/// The rest of a string. A typographic quote inside a word is an apostrophe.
fn text<'a>(
    input: &'a str,
    closers: &[char],
    typographic: bool,
) -> Result<(&'a str, Token<'a>), String> {
    let letter = || verify(anychar, move |c| typographic && c.is_alphabetic());
    let closer = || satisfy(|c| closers.contains(&c));
    let plain = take_while1(|c| c != '\\' && !closers.contains(&c));
    let piece = alt((plain, recognize((char('\\'), anychar)), recognize((closer(), letter()))));
    let parsed: IResult<_, _> = terminated(recognize(many0_count(piece)), closer()).parse(input);
    let (rest, inside) = parsed.map_err(|_| "this quote is never closed")?;
    Ok((rest, Token::Text(inside)))
}

/// A decimal, a fraction or infinity, after its sign.
fn number(input: &str, sign: f64) -> Result<(&str, Token<'_>), String> {
    if !input.starts_with(|first: char| first.is_ascii_digit())
        && let Ok((rest, infinity)) = infinity(input)
    {
        return Ok((rest, Token::Number(sign * infinity)));
    }
    let (mut rest, mut number) = decimal(input)?;
    if let Ok((below, _)) = fraction_bar(rest) {
        let (after, divisor) = decimal(below)?;
        if divisor == 0.0 {
            return Err("this fraction divides by zero".into());
        }
        (rest, number) = (after, number / divisor);
    }
    if number > LARGEST {
        return Err(format!("a number cannot be larger than {LARGEST:e}"));
    }
    Ok((rest, Token::Number(sign * number)))
}

fn fraction_bar(input: &str) -> IResult<&str, &str> {
    recognize((space0, char('/'), not(one_of("/*")), space0)).parse(input)
}

fn decimal(input: &str) -> Result<(&str, f64), String> {
    /// Any whole number of this many digits is held exactly.
    const EXACT_DIGITS: usize = 15;
    let whole: IResult<_, _> = opt(digit1).parse(input);
    if let Ok((rest, Some(digits))) = whole
        && !rest.starts_with(['.', 'e', 'E'])
    {
        if digits.len() <= EXACT_DIGITS {
            let add_digit = |sum: i64, digit| sum * 10 + i64::from(digit - b'0');
            return Ok((rest, digits.bytes().fold(0, add_digit) as f64));
        }
        let held = digits.parse().ok().filter(|number: &f64| format!("{number:.0}") == digits);
        let refusal = || format!("{} has too many digits to be held exactly", quoted(digits));
        return held.map(|number| (rest, number)).ok_or_else(refusal);
    }
    let unsigned = not(one_of("+-"));
    let parsed: IResult<_, _> =
        preceded(unsigned, recognize_float).map_res(str::parse).parse(input);
    parsed.map_err(|_| match word(input) {
        Ok((_, Token::Word(word))) => {
            format!("expected a number, but found {}", quoted(word))
        }
        _ => "this is not a complete number".into(),
    })
}
