//! The options of a game itself. Their values travel in its positions.

use super::{Game, Notation, NotationError};
use crate::support::text::{integer, quoted, suggestion};

/// An option of a game, such as the size of its board or its komi.
///
/// Its value is kept in the position: `get` reads it, and `set` returns the position under another
/// one. Where a position cannot take the value, as with a board of another size, `set` returns the
/// start. The value in [`Game::start`] is the default. Users give it as a UCI option or with
/// `--option`, matches pass it to their engines, and records keep it as a tag.
///
/// ```
/// use plyward::Setting;
///
/// #[derive(Clone, Copy)]
/// struct Heap { stones: u8, most_taken: u8, last_loses: bool }
///
/// const SETTINGS: &[Setting<Heap>] = &[
///     Setting::number("MostTaken", 1..=9, |heap| heap.most_taken.into(), |&heap, most| {
///         Heap { most_taken: most as u8, ..heap }
///     }),
///     Setting::switch("Misere", |heap| heap.last_loses, |&heap, last_loses| {
///         Heap { last_loses, ..heap }
///     }),
/// ];
/// assert_eq!(SETTINGS[1].name(), "Misere");
/// ```
#[derive(Debug)]
pub struct Setting<G> {
    name: &'static str,
    access: Access<G>,
}

#[derive(Debug)]
enum Access<G> {
    Switch(fn(&G) -> bool, fn(&G, bool) -> G),
    Number([i32; 2], fn(&G) -> i32, fn(&G, i32) -> G),
    Text(fn(&G) -> String, fn(&G, &str) -> Result<G, NotationError>),
}

impl<G> Setting<G> {
    /// One that is `true` or `false`.
    pub const fn switch(name: &'static str, get: fn(&G) -> bool, set: fn(&G, bool) -> G) -> Self {
        Self { name, access: Access::Switch(get, set) }
    }

    /// A whole number. `set` gets only those in the range.
    pub const fn number(
        name: &'static str,
        range: std::ops::RangeInclusive<i32>,
        get: fn(&G) -> i32,
        set: fn(&G, i32) -> G,
    ) -> Self {
        Self { name, access: Access::Number([*range.start(), *range.end()], get, set) }
    }

    /// Any other, such as a komi of `7.5`. `set` says what is wrong with a text that it cannot use.
    pub const fn text(
        name: &'static str,
        get: fn(&G) -> String,
        set: fn(&G, &str) -> Result<G, NotationError>,
    ) -> Self {
        Self { name, access: Access::Text(get, set) }
    }

    /// The name of the option and of the tag: one word of letters, digits and `_`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn domain(&self) -> Domain {
        match self.access {
            Access::Switch(..) => Domain::Switch,
            Access::Number([min, max], ..) => Domain::Range(min.into(), max.into()),
            Access::Text(..) => Domain::Text,
        }
    }

    pub(crate) fn get(&self, position: &G) -> String {
        match self.access {
            Access::Switch(get, _) => get(position).to_string(),
            Access::Number(_, get, _) => get(position).to_string(),
            Access::Text(get, _) => get(position),
        }
    }
}

/// The values that an option takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Domain {
    Switch,
    Range(i64, i64),
    Choice(Vec<&'static str>),
    Text,
    Button,
}

impl Domain {
    /// Empty unless they can be listed.
    pub fn choices(&self) -> &[&'static str] {
        match self {
            Self::Switch => &["true", "false"],
            Self::Choice(choices) => choices,
            _ => &[],
        }
    }

    /// The one spelling of a value.
    pub fn read(&self, value: &str) -> Result<String, String> {
        let (choices, shown) = (self.choices().iter().copied(), quoted(value));
        match *self {
            Self::Text | Self::Button => Ok(value.into()),
            Self::Range(min, max) => match integer(value) {
                Some(number) if (min..=max).contains(&number) => Ok(number.to_string()),
                _ => Err(format!("{shown} is not a number from {min} to {max}")),
            },
            _ => match choices.clone().find(|choice| choice.eq_ignore_ascii_case(value)) {
                Some(choice) => Ok(choice.into()),
                None => {
                    let (all, hint) = (self.choices().join("' or '"), suggestion(value, choices));
                    Err(format!("{shown} is not '{all}'{hint}"))
                }
            },
        }
    }
}

/// The names and values of the settings that are not at their defaults.
pub fn changed<G: Game>(position: &G) -> Vec<(&'static str, String)> {
    let values = G::SETTINGS.iter().map(|setting| (setting, setting.get(position)));
    let changed = values.filter(|(setting, value)| *value != setting.get(&G::start()));
    changed.map(|(setting, value)| (setting.name, value)).collect()
}

pub fn apply<G: Game>(position: &G, name: &str, value: &str) -> Result<G, NotationError> {
    let setting = G::SETTINGS.iter().find(|setting| setting.name.eq_ignore_ascii_case(name));
    let setting = setting.ok_or_else(|| format!("{} has no setting {}", G::NAME, quoted(name)))?;
    let value = setting.domain().read(value)?;
    match setting.access {
        Access::Switch(_, set) => Ok(set(position, value == "true")),
        Access::Number([min, _], _, set) => Ok(set(position, value.parse().unwrap_or(min))),
        Access::Text(_, set) => set(position, &value),
    }
}

/// The position of `text`, or the start, under the settings of `model`. A text outranks a setting
/// that would change it.
pub fn set_up_like<G: Notation>(
    model: &G,
    text: Option<&str>,
    repairs: &mut Vec<String>,
) -> Result<G, NotationError> {
    let mut position =
        text.map_or_else(|| Ok(G::start()), |it| G::parse_and_repair(it, repairs))?;
    for (name, value) in changed(model) {
        let next = apply(&position, name, &value)?;
        if text.is_none() || next.position_text() == position.position_text() {
            position = next;
        }
    }
    Ok(position)
}
