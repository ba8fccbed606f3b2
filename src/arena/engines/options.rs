//! The options that a UCI engine declares, and the commands that set them for a match.
//!
//! A setting that an engine would ignore is refused: the match would measure something else.

use std::ops::RangeInclusive;

use nom::bytes::complete::{tag, take_until};
use nom::character::complete::{alpha1, space1};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::entrant::Entrant;
use crate::engine::{Board, GameKind};
use crate::support::text::{quoted, suggestion};

#[derive(Clone, Default)]
pub struct Declared(Vec<(String, Kind)>);

#[derive(Clone)]
enum Kind {
    Button,
    /// With its default.
    Spin(RangeInclusive<i64>, i64),
    /// A combo or a check.
    Choice(Vec<String>),
    Text,
}

impl Declared {
    /// Takes note of `line` if it declares an option.
    pub fn read(&mut self, line: &str) {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let Ok((details, (name, kind))) = declaration(&line) else { return };
        let number = |key| details.split_once(key)?.1.split(' ').next()?.parse().ok();
        let kind = match (kind, number(" min "), number(" max ")) {
            ("button", ..) => Kind::Button,
            ("spin", Some(min), Some(max)) => {
                Kind::Spin(min..=max, number(" default ").unwrap_or(min))
            }
            ("check", ..) => Kind::Choice(vec!["true".into(), "false".into()]),
            ("combo", ..) => Kind::Choice(details.split(" var ").skip(1).map(Into::into).collect()),
            _ => Kind::Text,
        };
        self.0.push((name.into(), kind));
    }

    /// The `setoption` line that selects the game, for an engine that plays several.
    pub fn game_command(
        &self,
        entrant: &Entrant,
        game: GameKind,
    ) -> Result<Option<String>, String> {
        let by_alias = |refusal| {
            game.aliases.iter().find_map(|alias| self.command("Game", alias).ok()).ok_or(refusal)
        };
        let command = self.find("Game").map(|_| match entrant.option("Game") {
            Some(name) => self.command("Game", name),
            None => self.command("Game", game.name).or_else(by_alias),
        });
        command.transpose()
    }

    /// The other `setoption` lines for a match, and warnings about those left out.
    pub fn commands(
        &self,
        entrant: &Entrant,
        start: &Board,
    ) -> Result<(String, Vec<String>), String> {
        let (mut commands, mut warnings) = (String::new(), Vec::new());
        if entrant.ponders {
            commands += &self.command("Ponder", "true")?;
        }
        for option in &entrant.options {
            if option.is_shared && self.find(&option.name).is_none() {
                warnings.push(format!("{} {}", entrant.name, self.lacks(&option.name)));
            } else {
                commands += &self.command(&option.name, &option.value)?;
            }
        }
        for (name, value) in start.changed_settings() {
            commands += &self.command(name, &value)?;
        }
        Ok((commands, warnings))
    }

    /// The range and the default of an option that takes whole numbers.
    pub fn spin(&self, name: &str) -> Result<(RangeInclusive<i64>, i64), String> {
        match self.find(name) {
            Some((_, Kind::Spin(range, default))) => Ok((range.clone(), *default)),
            Some((name, _)) => Err(format!("its option {name} declares no range of numbers")),
            None => Err(format!("it {}", self.lacks(name))),
        }
    }

    fn find(&self, name: &str) -> Option<&(String, Kind)> {
        self.0.iter().find(|(declared, _)| declared.eq_ignore_ascii_case(name))
    }

    fn lacks(&self, name: &str) -> String {
        let hint = suggestion(name, self.0.iter().map(|(declared, _)| declared.as_str()));
        format!("has no option {}{hint}", quoted(name))
    }

    /// Spelled as the engine declared it, since not every engine ignores case.
    pub fn command(&self, name: &str, value: &str) -> Result<String, String> {
        let (name, kind) = self.find(name).ok_or_else(|| format!("it {}", self.lacks(name)))?;
        let refusal =
            |expected| format!("its option {name} takes {expected}, not {}", quoted(value));
        let value = match kind {
            Kind::Button if value == "false" => return Ok(String::new()),
            Kind::Button => return Ok(format!("setoption name {name}\n")),
            Kind::Spin(range, _) if !value.parse().is_ok_and(|number| range.contains(&number)) => {
                return Err(refusal(format!("{} to {}", range.start(), range.end())));
            }
            Kind::Choice(choices) => {
                let chosen = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
                chosen.ok_or_else(|| refusal(choices.join(" or ")))?
            }
            Kind::Spin(..) | Kind::Text => value,
        };
        Ok(format!("setoption name {name} value {value}\n"))
    }
}

fn declaration(line: &str) -> IResult<&str, (&str, &str)> {
    let name = delimited(tag("option name "), take_until(" type "), space1);
    (name, preceded(tag("type "), alpha1)).parse(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_checked_against_their_declarations() {
        let mut declared = Declared::default();
        declared.read("option name Move  Overhead type spin default 10 min 0 max 500");
        declared.read("option name Style type combo default Solid var Solid var Very Risky");
        declared.read("option name Clear Hash type button");
        declared.read("id name type spin");
        let set = |name, value| declared.command(name, value).unwrap_or_else(|refusal| refusal);
        assert_eq!(set("move overhead", "0"), "setoption name Move Overhead value 0\n");
        assert_eq!(set("Style", "very risky"), "setoption name Style value Very Risky\n");
        assert_eq!(set("Clear Hash", "true"), "setoption name Clear Hash\n");
        assert_eq!(
            set("Move Overhead", "501"),
            "its option Move Overhead takes 0 to 500, not '501'"
        );
        assert_eq!(set("Style", "x"), "its option Style takes Solid or Very Risky, not 'x'");
        assert_eq!(set("Stile", "x"), "it has no option 'Stile'; did you mean 'Style'?");
    }
}
