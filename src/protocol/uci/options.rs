//! The options: each is declared, checked and applied from one entry.

use std::time::Duration;

use super::handler::Handler;
use super::parse::integer;
use crate::engine::{DEFAULT_TABLE_MEBIBYTES, GameKind, SearchMode, Settings};
use crate::game::Variant;
use crate::search::{ELO_RANGE, Tunable, too_many_threads};
use crate::support::text::{quoted, suggestion};
use crate::tree::Opponent;

type Applied = Result<(), String>;

#[derive(Clone, Copy)]
enum Kind {
    Spin {
        default: i64,
        min: i64,
        max: i64,
        set: fn(&mut Handler, usize) -> Applied,
    },
    /// Off by default.
    Check(fn(&mut Handler, bool)),
    /// The first choice is the default.
    Combo(&'static [&'static str], fn(&mut Handler, &str)),
    /// Empty by default.
    Text(fn(&mut Handler, &str) -> Applied),
    Button(fn(&mut Handler)),
    Game,
    Tunable(&'static Tunable),
}

const OPTIONS: &[(&str, Kind)] = &[
    (
        "Hash",
        Kind::Spin {
            default: DEFAULT_TABLE_MEBIBYTES as i64,
            min: 1,
            max: 1 << 20,
            set: |handler, size| {
                let resized = handler.engine.resize_table(size);
                resized.map_err(|error| format!("cannot have {size} MiB: {error}"))
            },
        },
    ),
    (
        "Threads",
        Kind::Spin {
            default: Settings::DEFAULT.threads as i64,
            min: 1,
            max: 256,
            set: |handler, threads| {
                handler.warnings.extend(too_many_threads(threads));
                store(&mut handler.engine.settings.threads, threads)
            },
        },
    ),
    (
        "MultiPV",
        Kind::Spin {
            default: Settings::DEFAULT.lines as i64,
            min: 1,
            max: 500,
            set: |handler, lines| store(&mut handler.engine.settings.lines, lines),
        },
    ),
    (
        "Move Overhead",
        Kind::Spin {
            default: Settings::DEFAULT.move_overhead.as_millis() as i64,
            min: 0,
            max: 10_000,
            set: |handler, time| {
                store(
                    &mut handler.engine.settings.move_overhead,
                    Duration::from_millis(time as u64),
                )
            },
        },
    ),
    // It tells the client that `go ponder` works; the search is the same either way.
    ("Ponder", Kind::Check(|_, _| ())),
    ("Clear Hash", Kind::Button(|handler| handler.engine.forget())),
    (
        "UCI_Chess960",
        Kind::Check(|handler, on| {
            handler.engine.settings.variant =
                if on { Variant::Chess960 } else { Variant::Standard };
        }),
    ),
    ("UCI_ShowWDL", Kind::Check(|handler, on| handler.style.shows_win_draw_loss = on)),
    ("UCI_LimitStrength", Kind::Check(|handler, on| handler.engine.settings.limits_strength = on)),
    (
        "UCI_Elo",
        Kind::Spin {
            default: Settings::DEFAULT.elo as i64,
            min: *ELO_RANGE.start() as i64,
            max: *ELO_RANGE.end() as i64,
            set: |handler, elo| store(&mut handler.engine.settings.elo, elo as u32),
        },
    ),
    (
        "SyzygyPath",
        Kind::Text(|handler, folders| {
            handler.use_tablebases(folders);
            Ok(())
        }),
    ),
    (
        "EvalFile",
        Kind::Text(|handler, path| {
            let loaded = handler.engine.use_weights(path);
            loaded.map_err(|why| format!("cannot load {}: {why}", quoted(path)))
        }),
    ),
    ("Game", Kind::Game),
    (
        "Search",
        Kind::Combo(&["tuned", "fullwidth"], |handler, mode| {
            handler.engine.set_mode(if mode == "tuned" {
                SearchMode::Tuned
            } else {
                SearchMode::FullWidth
            });
        }),
    ),
    (
        "Opponent",
        Kind::Combo(&["perfect", "random"], |handler, kind| {
            handler.engine.settings.opponent =
                if kind == "random" { Opponent::Random } else { Opponent::Perfect };
        }),
    ),
];

fn store<T>(setting: &mut T, value: T) -> Applied {
    *setting = value;
    Ok(())
}

/// The options of this build.
fn all(game: GameKind) -> impl Iterator<Item = (&'static str, Kind)> {
    let tunables = game.tunables.iter().filter(|_| cfg!(feature = "tune"));
    OPTIONS.iter().copied().chain(tunables.map(|&it| (it.name, Kind::Tunable(it))))
}

/// The `option` lines of the handshake.
pub fn declarations(games: &[GameKind], game: GameKind) -> Vec<String> {
    let spin = |default, min, max| format!("spin default {default} min {min} max {max}");
    let combo = |default, choices: &[&str]| {
        format!("combo default {default} var {}", choices.join(" var "))
    };
    let declare = |(name, kind)| {
        let details = match kind {
            Kind::Spin { default, min, max, .. } => spin(default, min, max),
            Kind::Tunable(it) => spin(it.default.into(), it.min.into(), it.max.into()),
            Kind::Check(_) => "check default false".into(),
            Kind::Combo(choices, _) => combo(choices[0], choices),
            Kind::Game => combo(game.name, &games.iter().map(|game| game.name).collect::<Vec<_>>()),
            Kind::Text(_) => "string default <empty>".into(),
            Kind::Button(_) => "button".into(),
        };
        format!("option name {name} type {details}")
    };
    all(game).map(declare).collect()
}

/// Each option's name, with its values where those can be listed.
pub fn option_choices(
    games: &[GameKind],
    game: GameKind,
) -> Vec<(&'static str, Vec<&'static str>)> {
    let choices = |kind| match kind {
        Kind::Check(_) => vec!["true", "false"],
        Kind::Combo(choices, _) => choices.to_vec(),
        Kind::Game => games.iter().map(|game| game.name).collect(),
        _ => Vec::new(),
    };
    all(game).map(|(name, kind)| (name, choices(kind))).collect()
}

/// On an error, the option keeps its value.
pub fn set(handler: &mut Handler, name: &str, value: &str) -> Applied {
    let game = handler.engine.game();
    let find = |name| all(game).find(|(known, _)| known.eq_ignore_ascii_case(name));
    if let Some((known, kind)) = find(name) {
        let applied = apply(handler, kind, value);
        return applied.map_err(|why| format!("option '{known}' is unchanged: {why}"));
    }
    let lacks_keyword = name.rsplit_once(' ').and_then(|(start, last)| {
        let (known, _) = find(start)?;
        Some(format!("; did you mean {}?", quoted(&format!("{known} value {last}"))))
    });
    let hint = lacks_keyword.unwrap_or_else(|| suggestion(name, all(game).map(|(known, _)| known)));
    Err(format!("unknown option {}{hint}", quoted(name)))
}

fn apply(handler: &mut Handler, kind: Kind, value: &str) -> Applied {
    match kind {
        Kind::Spin { min, max, set, .. } => set(handler, number(value, min, max)? as usize)?,
        Kind::Tunable(it) => it.set(number(value, it.min.into(), it.max.into())? as i32),
        Kind::Check(set) => set(handler, choice(value, &["true", "false"])? == "true"),
        Kind::Combo(choices, set) => set(handler, choice(value, choices)?),
        Kind::Text(set) => set(handler, value)?,
        Kind::Button(press) => press(handler),
        Kind::Game => handler.select_game(value)?,
    }
    Ok(())
}

fn number(value: &str, min: i64, max: i64) -> Result<i64, String> {
    let number = integer(value).filter(|number| (min..=max).contains(number));
    number.ok_or_else(|| format!("{} is not a number from {min} to {max}", quoted(value)))
}

fn choice(value: &str, choices: &[&'static str]) -> Result<&'static str, String> {
    let chosen = choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(value));
    chosen.ok_or_else(|| {
        let hint = suggestion(value, choices.iter().copied());
        format!("{} is not '{}'{hint}", quoted(value), choices.join("' or '"))
    })
}
