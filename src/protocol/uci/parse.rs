//! From a line to a command. Parsing never fails: what cannot be understood becomes a fault.

use std::time::Duration;

use nom::bytes::complete::{take_till1, take_while};
use nom::combinator::{not, opt, recognize, verify};
use nom::multi::{many0, many0_count};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::Dialect;
use super::command::{Change, Command, Fault, Parsed, Query, Question};
use super::go::{Go, Owner};
use crate::game::Side;
use crate::search::MAX_DEPTH;
use crate::support::text::{integer, nearest, quoted, suggestion};

/// Reads what follows a command's name.
type Arguments = fn(&str, &mut Vec<Fault>) -> Option<Command>;

const COMMANDS: [(&str, Arguments); 18] = [
    ("uci", |rest, faults| ask(Question::Handshake(Dialect::Uci), rest, faults)),
    ("ugi", |rest, faults| ask(Question::Handshake(Dialect::Ugi), rest, faults)),
    ("isready", |rest, faults| plain(Command::IsReady, rest, faults)),
    ("ucinewgame", |rest, faults| plain(Command::Change(Change::NewGame), rest, faults)),
    ("uginewgame", |rest, faults| plain(Command::Change(Change::NewGame), rest, faults)),
    ("setoption", set_option),
    ("position", |rest, faults| Some(Command::Change(position(rest, faults)))),
    ("go", go),
    ("stop", |rest, faults| plain(Command::Stop, rest, faults)),
    ("ponderhit", |rest, faults| plain(Command::PonderHit, rest, faults)),
    ("quit", |rest, faults| plain(Command::Quit, rest, faults)),
    ("debug", debug),
    ("register", |_, _| None),
    ("help", |_, _| Some(Command::Question(Question::Help))),
    ("d", |rest, faults| ask(Question::Diagram, rest, faults)),
    ("legal", |rest, faults| ask(Question::LegalMoves, rest, faults)),
    ("eval", |rest, faults| ask(Question::Evaluation, rest, faults)),
    ("query", query),
];

pub fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|&(name, _)| name)
}

pub fn go_parameter_names<'a>() -> impl Iterator<Item = &'a str> {
    GO_PARAMETERS.iter().map(|&(name, _)| name).chain(["perft"])
}

pub fn parse(line: &str) -> Parsed {
    let mut faults = Vec::new();
    let Some(first) =
        word(line).ok().map(|(_, first)| first).filter(|first| !first.starts_with('#'))
    else {
        return Parsed::default();
    };
    let mut rest = line;
    while let Ok((after, name)) = word(rest) {
        let skipped = &line[..line.len() - rest.len()];
        if let Some(arguments) = look_up(&COMMANDS, name) {
            if !skipped.is_empty() {
                let (skipped, name) = (quoted(skipped.trim()), quoted(name));
                faults.push(Fault::Warning(format!("skipped {skipped} before {name}")));
            }
            return Parsed { command: arguments(after, &mut faults), faults };
        }
        // UCI skips unknown words, but what follows a mistyped `position` is no command.
        if skipped.is_empty()
            && matches!(nearest(name, command_names()), Some("position" | "setoption"))
        {
            break;
        }
        rest = after;
    }
    let hint = command_hint(first, command_names());
    let error = Fault::Error(format!("unknown command {}{hint}", quoted(first)));
    Parsed { command: None, faults: vec![error] }
}

/// The end of the message about an unknown command.
pub fn command_hint(word: &str, known: impl Iterator<Item = &'static str>) -> String {
    let hint = Some(suggestion(word, known)).filter(|hint| !hint.is_empty());
    hint.unwrap_or("; 'help' lists the commands".into())
}

/// A line of which only the beginning was kept. A `go` is still owed its answer.
pub fn refuse(beginning: &str, reason: String) -> Parsed {
    let command = match parse(beginning).command {
        Some(Command::Go(_)) => {
            Some(Command::Go(Box::new(Go { is_faulty: true, ..Go::default() })))
        }
        Some(Command::Change(Change::Position { .. } | Change::RefusedPosition)) => {
            Some(Command::Change(Change::RefusedPosition))
        }
        _ => None,
    };
    Parsed { command, faults: vec![Fault::Error(reason)] }
}

fn word(input: &str) -> IResult<&str, &str> {
    preceded(take_while(char::is_whitespace), take_till1(char::is_whitespace)).parse(input)
}

fn keyword<'a>(
    name: &'static str,
) -> impl Parser<&'a str, Output = &'a str, Error = nom::error::Error<&'a str>> {
    verify(word, move |found: &str| found.eq_ignore_ascii_case(name))
}

/// The text before the word `end` and the text after it, both trimmed.
fn split_at_keyword<'a>(input: &'a str, end: &'static str) -> (&'a str, &'a str) {
    let before = recognize(many0_count(preceded(not(keyword(end)), word)));
    let (after, (before, _)) =
        (before, opt(keyword(end))).parse(input).unwrap_or(("", (input, None)));
    (before.trim(), after.trim())
}

fn look_up<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
}

/// The error for a word that should have been one of `choices`.
fn expected(command: &str, choices: &[&str], input: &str) -> Fault {
    let wanted = format!("'{command}' needs '{}'", choices.join("' or '"));
    Fault::Error(match word(input) {
        Ok((_, found)) => {
            format!("{wanted}, not {}{}", quoted(found), suggestion(found, choices.iter().copied()))
        }
        Err(_) => wanted,
    })
}

fn plain(command: Command, rest: &str, faults: &mut Vec<Fault>) -> Option<Command> {
    if !rest.trim().is_empty() {
        faults.push(Fault::Warning(format!("ignored {} after the command", quoted(rest.trim()))));
    }
    Some(command)
}

fn ask(question: Question, rest: &str, faults: &mut Vec<Fault>) -> Option<Command> {
    plain(Command::Question(question), rest, faults)
}

fn debug(input: &str, faults: &mut Vec<Fault>) -> Option<Command> {
    if keyword("on").or(keyword("off")).parse(input).is_err() {
        faults.push(expected("debug", &["on", "off"], input));
    }
    None
}

fn query(input: &str, faults: &mut Vec<Fault>) -> Option<Command> {
    let queries = [
        ("p1turn", Query::FirstPlayersTurn),
        ("gameover", Query::GameOver),
        ("result", Query::Result),
    ];
    let Ok((rest, query)) = word.map_opt(|name| look_up(&queries, name)).parse(input) else {
        faults.push(expected("query", &queries.map(|(name, _)| name), input));
        return None;
    };
    ask(Question::Query(query), rest, faults)
}

fn set_option(input: &str, faults: &mut Vec<Fault>) -> Option<Command> {
    let Ok((rest, _)) = keyword("name").parse(input) else {
        faults.push(expected("setoption", &["name"], input));
        return None;
    };
    let (name, value) = split_at_keyword(rest, "value");
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let value = if value == "<empty>" { "" } else { value };
    Some(Command::Change(Change::SetOption { name, value: value.into() }))
}

fn position(input: &str, faults: &mut Vec<Fault>) -> Change {
    let (start, moves) = split_at_keyword(input, "moves");
    if let Ok((text, _)) = keyword("fen").parse(start) {
        return Change::Position { text: Some(text.trim().into()), moves: moves.into() };
    }
    match keyword("startpos").parse(start) {
        Ok(("", _)) => return Change::Position { text: None, moves: moves.into() },
        Ok((stray, _)) => faults.push(expected("position startpos", &["moves"], stray)),
        Err(_) => faults.push(expected("position", &["startpos", "fen"], input)),
    }
    Change::RefusedPosition
}

#[derive(Clone, Copy)]
enum Parameter {
    Flag(fn(&mut Go)),
    /// A negative time is no time left.
    Milliseconds(fn(&mut Go, Duration)),
    Count(fn(&mut Go, u64)),
    Moves,
}

const GO_PARAMETERS: [(&str, Parameter); 16] = {
    use Parameter::{Count, Flag, Milliseconds, Moves};
    const P1: Owner = Owner::Player(Side::First);
    const P2: Owner = Owner::Player(Side::Second);
    [
        ("depth", Count(|go, plies| go.depth = Some(saturated(plies)))),
        ("nodes", Count(|go, nodes| go.nodes = Some(nodes))),
        ("mate", Count(|go, moves| go.mate = Some(saturated(moves)))),
        ("movestogo", Count(|go, moves| go.moves_to_go = Some(saturated(moves)))),
        ("movetime", Milliseconds(|go, time| go.move_time = Some(time))),
        ("wtime", Milliseconds(|go, time| go.times.push((Owner::White, time)))),
        ("btime", Milliseconds(|go, time| go.times.push((Owner::Black, time)))),
        ("p1time", Milliseconds(|go, time| go.times.push((P1, time)))),
        ("p2time", Milliseconds(|go, time| go.times.push((P2, time)))),
        ("winc", Milliseconds(|go, time| go.increments.push((Owner::White, time)))),
        ("binc", Milliseconds(|go, time| go.increments.push((Owner::Black, time)))),
        ("p1inc", Milliseconds(|go, time| go.increments.push((P1, time)))),
        ("p2inc", Milliseconds(|go, time| go.increments.push((P2, time)))),
        ("infinite", Flag(|go| go.infinite = true)),
        ("ponder", Flag(|go| go.ponder = true)),
        ("searchmoves", Moves),
    ]
};

fn saturated(count: u64) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

/// A word that is not the name of a parameter.
fn go_value(input: &str) -> IResult<&str, &str> {
    verify(word, |found: &str| look_up(&GO_PARAMETERS, found).is_none()).parse(input)
}

fn go(mut input: &str, faults: &mut Vec<Fault>) -> Option<Command> {
    if let Ok((rest, _)) = keyword("perft").parse(input) {
        return perft(rest, faults);
    }
    let mut go = Go::default();
    while let Ok((mut rest, name)) = word(input) {
        if let Err(error) = go_parameter(&mut go, name, &mut rest) {
            faults.push(Fault::Error(error));
            go.is_faulty = true;
        }
        input = rest;
    }
    if go.depth.is_some_and(|depth| depth > MAX_DEPTH) {
        faults.push(Fault::Warning(format!("lowered the depth to {MAX_DEPTH}, the greatest")));
    }
    Some(Command::Go(Box::new(go)))
}

/// Takes the parameter's values from `rest`, also when it is refused.
fn go_parameter(go: &mut Go, name: &str, rest: &mut &str) -> Result<(), String> {
    let mut number = |least: i64, wanted: &str| {
        let wanted = format!("{} in 'go' needs {wanted}", quoted(name));
        let (after, text) = go_value(rest).map_err(|_| wanted.clone())?;
        *rest = after;
        let value = integer(text).filter(|&value| value >= least);
        value.map(|value| value.max(0) as u64).ok_or(format!("{wanted}, not {}", quoted(text)))
    };
    match look_up(&GO_PARAMETERS, name) {
        Some(Parameter::Flag(set)) => set(go),
        Some(Parameter::Count(set)) => set(go, number(0, "a number from 0 up")?),
        Some(Parameter::Milliseconds(set)) => {
            set(go, Duration::from_millis(number(i64::MIN, "a time in milliseconds")?));
        }
        parameter => {
            let values;
            (*rest, values) = many0(go_value.map(String::from)).parse(rest).unwrap_or_default();
            if parameter.is_none() {
                return Err(format!(
                    "unknown word {} in 'go'{}",
                    quoted(name),
                    suggestion(name, go_parameter_names())
                ));
            } else if values.is_empty() {
                return Err("'searchmoves' in 'go' needs at least one move".into());
            }
            go.search_moves.get_or_insert_default().extend(values);
        }
    }
    Ok(())
}

fn perft(input: &str, faults: &mut Vec<Fault>) -> Option<Command> {
    let in_range = |depth: &i64| (0..=MAX_DEPTH.into()).contains(depth);
    let Ok((rest, depth)) = verify(word.map_opt(integer), in_range).parse(input) else {
        let found = quoted(input.trim());
        faults.push(Fault::Error(format!(
            "'go perft' needs a depth from 0 to {MAX_DEPTH}, not {found}"
        )));
        return None;
    };
    plain(Command::Perft(depth as u32), rest, faults)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clean(line: &str) -> Command {
        let parsed = parse(line);
        assert_eq!(parsed.faults, [], "{line}");
        parsed.command.unwrap()
    }

    #[test]
    fn spacing_and_letter_case_do_not_matter() {
        assert_eq!(clean("\t GO  Depth\t3 \r"), clean("go depth 3"));
        assert_eq!(clean("Position StartPos moves"), clean("position startpos"));
    }

    #[test]
    fn an_options_value_is_the_rest_of_the_line() {
        let option = |name: &str, value: &str| {
            Command::Change(Change::SetOption { name: name.into(), value: value.into() })
        };
        let line = "setoption name Move  Overhead value C:\\my  value\\go";
        assert_eq!(clean(line), option("Move Overhead", "C:\\my  value\\go"));
        for empty in ["", " value", " value <empty>"] {
            assert_eq!(clean(&format!("setoption name EvalFile{empty}")), option("EvalFile", ""));
        }
    }

    #[test]
    fn searchmoves_ends_at_the_next_parameter() {
        let search_moves = Some(vec!["e2e4".into(), "d2d4".into()]);
        let go = Go { search_moves, nodes: Some(i64::MAX as u64), ponder: true, ..Go::default() };
        let line = "go searchmoves e2e4 d2d4 nodes 99999999999999999999999 ponder";
        assert_eq!(clean(line), Command::Go(Box::new(go)));
    }

    #[test]
    fn an_error_names_the_word_and_a_near_miss() {
        for (line, message) in [
            ("isredy", "unknown command 'isredy'; did you mean 'isready'?"),
            ("positon fen d", "unknown command 'positon'; did you mean 'position'?"),
            ("banana", "unknown command 'banana'; 'help' lists the commands"),
            ("go depht 3", "unknown word 'depht' in 'go'; did you mean 'depth'?"),
            ("go depth -1", "'depth' in 'go' needs a number from 0 up, not '-1'"),
            ("go wtime btime 5", "'wtime' in 'go' needs a time in milliseconds"),
            ("go perft", "'go perft' needs a depth from 0 to 200, not ''"),
            ("position", "'position' needs 'startpos' or 'fen'"),
            ("position startpos e2e4", "'position startpos' needs 'moves', not 'e2e4'"),
            ("setoption nam Hash", "'setoption' needs 'name', not 'nam'; did you mean 'name'?"),
        ] {
            assert_eq!(parse(line).faults, [Fault::Error(message.into())]);
        }
    }
}
