//! From an NBoard line to a command.

use std::time::Duration;

use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_till1};
use nom::character::complete::{space0, space1};
use nom::combinator::recognize;
use nom::sequence::terminated;
use nom::{IResult, Parser};

use crate::records::ggf;
use crate::support::text::quoted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Greet,
    SetDepth(u32),
    /// A GGF record.
    SetGame(String),
    Move {
        square: String,
        time: Duration,
    },
    Go,
    Hint(usize),
    Analyze,
    Ping(String),
    Learn,
    Quit,
}

/// `None` for a line that the protocol says to ignore.
pub fn parse(line: &str) -> Option<Result<Command, String>> {
    let (rest, name) = name(line).ok()?;
    let number = || {
        let number = rest.parse().ok().filter(|&number: &u32| number > 0);
        number
            .ok_or_else(|| format!("{} takes a number from 1, not {}", quoted(name), quoted(rest)))
    };
    Some(match name.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        ["nboard"] => Ok(Command::Greet),
        ["set", "depth"] => number().map(Command::SetDepth),
        ["set", "game"] => Ok(Command::SetGame(rest.into())),
        ["move"] => {
            let mut parts = rest.split(['/', ' ']);
            let square = parts.next().unwrap_or_default().into();
            Ok(Command::Move { square, time: parts.nth(1).and_then(ggf::time).unwrap_or_default() })
        }
        ["go"] => Ok(Command::Go),
        ["hint"] => number().map(|lines| Command::Hint(lines as usize)),
        ["analyze" | "analyse"] => Ok(Command::Analyze),
        ["ping"] => Ok(Command::Ping(rest.replace(char::is_control, " "))),
        ["learn"] => Ok(Command::Learn),
        ["quit"] => Ok(Command::Quit),
        _ => return None,
    })
}

fn name(line: &str) -> IResult<&str, &str> {
    let word = || take_till1(char::is_whitespace);
    let setting = recognize((tag_no_case("set"), space1, word()));
    terminated(alt((setting, word())), space0).parse(line)
}
