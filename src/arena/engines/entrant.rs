//! An engine as the command line describes it: what to run, and under which limits.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::arena::clock::{LONGEST_SECONDS, TimeControl, in_seconds};
use crate::arena::keys::{self, Key};
use crate::protocol::Protocol;
use crate::support::text::printable;

const KEYS: [&str; 15] = [
    "cmd",
    "name",
    "arg",
    "args",
    "dir",
    "proto",
    "option.NAME",
    "tc",
    "st",
    "nodes",
    "depth",
    "timemargin",
    "timeout",
    "ponder",
    "restart",
];
const USUAL_TIME_CONTROL: &str = "8+0.08";

#[derive(Clone, Debug, Default)]
pub struct Entrant {
    pub name: String,
    pub command: PathBuf,
    pub arguments: Vec<String>,
    pub directory: Option<PathBuf>,
    pub protocol: Protocol,
    pub options: Vec<OptionSetting>,
    pub limits: Limits,
    pub ponders: bool,
    /// Whether each game gets a new process.
    pub restarts: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionSetting {
    pub name: String,
    pub value: String,
    /// Given to every engine, so not each has to know it.
    pub is_shared: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub control: Option<TimeControl>,
    pub move_time: Option<Duration>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    margin: Option<Duration>,
    timeout: Option<Duration>,
}

impl Limits {
    pub fn is_timed(&self) -> bool {
        self.control.is_some() || self.move_time.is_some()
    }

    /// How far a move may overrun. Engines aim to use all of a fixed time, so they need some.
    pub fn margin(&self) -> Duration {
        self.margin.unwrap_or(Duration::from_millis(if self.move_time.is_some() { 100 } else { 0 }))
    }

    /// How long an answer may take that no clock limits.
    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(Duration::from_secs(60))
    }

    /// Shorter, so that a program that is no engine is soon found out.
    pub fn greeting_timeout(&self) -> Duration {
        self.timeout.unwrap_or(Duration::from_secs(10))
    }

    /// The keys that limit a search, as they would be typed.
    pub fn keys(&self) -> String {
        let keys = [
            self.control.map(|control| format!("tc={control}")),
            self.move_time.map(|time| format!("st={}", in_seconds(time))),
            self.nodes.map(|nodes| format!("nodes={nodes}")),
            self.depth.map(|depth| format!("depth={depth}")),
        ];
        keys.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// The value of PGN's `TimeControl` tag.
    pub fn time_control_tag(&self) -> String {
        match (self.control, self.move_time) {
            (Some(control), _) => control.to_string(),
            (None, Some(time)) => format!("1/{}", in_seconds(time)),
            (None, None) => "-".into(),
        }
    }
}

impl Entrant {
    /// An engine's `own` keys override the `shared` ones.
    pub fn from_keys(shared: &[Key], own: &[Key]) -> Result<Self, String> {
        Self::from_layers([(shared, true), (own, false)])
    }

    /// The second keys override the first. Each come with whether they are given to all engines.
    pub fn from_layers(layers: [(&[Key], bool); 2]) -> Result<Self, String> {
        let mut entrant = Self::default();
        for (keys, is_shared) in layers {
            // Beside a time for each move, `tc=inf` only says that there is no clock.
            let has_move_time = keys.iter().any(|key| key.name == "st");
            let is_idle =
                |key: &Key| has_move_time && key.name == "tc" && key.value.starts_with("inf");
            keys.iter()
                .filter(|key| !is_idle(key))
                .try_for_each(|key| entrant.apply(key, is_shared))?;
        }
        let Some(file_name) = entrant.command.file_name() else {
            return Err("every engine needs cmd=PATH".into());
        };
        if entrant.name.trim().is_empty() {
            let file_name = file_name.to_string_lossy();
            entrant.name = printable(file_name.strip_suffix(".exe").unwrap_or(&file_name));
        }
        if entrant.limits.keys().is_empty() {
            if !layers.iter().flat_map(|layer| layer.0).any(|key| key.name == "tc") {
                entrant.limits.control = TimeControl::parse(USUAL_TIME_CONTROL);
            } else if entrant.protocol != Protocol::Gtp {
                // A GTP engine takes its depth from its own arguments.
                return Err("tc=inf needs nodes=N or depth=N, or no search would end".into());
            }
        }
        if entrant.ponders && !matches!(entrant.protocol, Protocol::Uci | Protocol::Ugi) {
            return Err(format!("proto={} has no way to ponder", entrant.protocol.name()));
        }
        Ok(entrant)
    }

    fn apply(&mut self, key: &Key, is_shared: bool) -> Result<(), String> {
        let seconds = || key.number(0.001..=LONGEST_SECONDS).map(Duration::from_secs_f64);
        let (value, limits) = (key.value.clone(), &mut self.limits);
        match key.name.as_str() {
            "cmd" => self.command = value.into(),
            "name" => self.name = value,
            "arg" => self.arguments.push(value),
            "args" => {
                let words =
                    shlex::split(&value).ok_or_else(|| key.refusal("words, in whole quotes"))?;
                self.arguments.extend(words);
            }
            "ponder" => self.ponders = key.switch()?,
            "restart" => {
                self.restarts = key.choice(&[("on", true), ("off", false), ("auto", false)])?
            }
            "dir" => self.directory = Some(value.into()),
            "proto" => {
                self.protocol = key.choice(&Protocol::ALL.map(|p| (p.name(), p)))?;
            }
            "tc" if value == "inf" || value == "infinite" => {
                (limits.control, limits.move_time) = (None, None)
            }
            "tc" => {
                let refusal = || key.refusal("[MOVES/]SECONDS[+INCREMENT], such as 8+0.08");
                let control = TimeControl::parse(&value).ok_or_else(refusal)?;
                (limits.control, limits.move_time) = (Some(control), None);
            }
            "st" => (limits.control, limits.move_time) = (None, Some(seconds()?)),
            "nodes" => limits.nodes = Some(key.number(1..=1 << 60)?),
            "depth" | "plies" => limits.depth = Some(key.number(1..=1000)?),
            "timemargin" => limits.margin = Some(Duration::from_millis(key.number(0..=3_600_000)?)),
            "timeout" => limits.timeout = Some(seconds()?),
            other => {
                let name =
                    other.strip_prefix("option.").ok_or_else(|| keys::unknown(key, &KEYS))?;
                self.options.retain(|option| !option.name.eq_ignore_ascii_case(name));
                self.options.push(OptionSetting { name: name.into(), value, is_shared });
            }
        }
        Ok(())
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        let found = self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name));
        found.map(|option| option.value.as_str())
    }

    /// A path as the engine would take it.
    pub fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        self.directory.as_deref().unwrap_or(Path::new("")).join(path)
    }

    /// The file to run: in the engine's directory, in ours, or on `PATH`.
    pub fn locate(&self) -> Option<PathBuf> {
        let with_suffix =
            |place: &PathBuf| place.with_added_extension(std::env::consts::EXE_EXTENSION);
        let places = [self.resolve(&self.command), self.command.clone()];
        let mut files = places.into_iter().flat_map(|place| [with_suffix(&place), place]);
        let found = files.find(|file| file.is_file()).or_else(|| which::which(&self.command).ok());
        std::path::absolute(found?).ok()
    }
}

/// Numbers the later of engines that have the same name.
pub fn make_names_distinct(entrants: &mut [Entrant]) {
    for index in 1..entrants.len() {
        let name = &entrants[index].name;
        if entrants[..index].iter().any(|earlier| earlier.name == *name) {
            let is_free = |name: &String| entrants.iter().all(|other| other.name != *name);
            let numbered = (2..).map(|number| format!("{name}-{number}")).find(is_free);
            entrants[index].name = numbered.unwrap_or_default();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::keys::parse_all;

    fn entrant(shared: &str, own: &str) -> Result<Entrant, String> {
        Entrant::from_keys(&parse_all(shared), &parse_all(own))
    }

    #[test]
    fn own_keys_override_shared_ones() {
        let shared = "tc=1+0.1 nodes=5 option.Hash=8";
        let entrant = entrant(shared, "cmd=a/new.exe st=0.5 option.hash=1").unwrap();
        assert_eq!((entrant.name.as_str(), entrant.option("HASH")), ("new", Some("1")));
        assert_eq!(entrant.limits.keys(), "st=0.5 nodes=5");
    }

    #[test]
    fn every_search_has_a_limit() {
        assert_eq!(entrant("", "cmd=a").unwrap().limits.keys(), "tc=8+0.08");
        assert_eq!(entrant("tc=inf", "cmd=a depth=3").unwrap().limits.keys(), "depth=3");
        assert_eq!(entrant("st=1 tc=inf", "cmd=a").unwrap().limits.keys(), "st=1");
        assert!(entrant("tc=inf", "cmd=a").unwrap_err().contains("needs nodes"));
    }

    #[test]
    fn equal_names_get_a_number_that_no_other_engine_has() {
        let mut all =
            ["a", "a", "a-2", "a"].map(|name| entrant("", &format!("cmd={name}")).unwrap());
        make_names_distinct(&mut all);
        assert_eq!(all.map(|entrant| entrant.name), ["a", "a-3", "a-2", "a-4"]);
    }
}
