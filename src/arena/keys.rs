//! The `KEY=VALUE` words of the command line.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::support::text::{quoted, suggestion};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    pub name: String,
    pub value: String,
}

impl FromStr for Key {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let (name, value) = word
            .split_once('=')
            .ok_or("expected KEY=VALUE; the paths of engines go before this flag")?;
        if word.contains(char::is_control) {
            return Err("it holds a control character".into());
        }
        Ok(Self { name: name.into(), value: value.into() })
    }
}

impl Key {
    /// The message for a value that is not `expected`.
    pub fn refusal(&self, expected: impl Display) -> String {
        format!("{} must be {expected}, not {}", self.name, quoted(&self.value))
    }

    pub fn number<T: FromStr + PartialOrd + Display>(
        &self,
        range: RangeInclusive<T>,
    ) -> Result<T, String> {
        let number = self.value.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            self.refusal(format!("a number from {} to {}", range.start(), range.end()))
        })
    }

    pub fn new(name: &str, value: impl ToString) -> Self {
        Self { name: name.into(), value: value.to_string() }
    }

    pub fn switch(&self) -> Result<bool, String> {
        self.choice(&[("true", true), ("false", false)])
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, String> {
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&self.value));
        chosen.map(|&(_, choice)| choice).ok_or_else(|| {
            self.refusal(choices.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(" or "))
        })
    }
}

pub fn unknown(key: &Key, known: &[&str]) -> String {
    let hint = suggestion(&key.name, known.iter().copied());
    format!("{} is not one of the keys ({}){hint}", quoted(&key.name), known.join(", "))
}

#[cfg(test)]
pub fn parse_all(words: &str) -> Vec<Key> {
    words.split_whitespace().map(|word| word.parse().unwrap()).collect()
}
