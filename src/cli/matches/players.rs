//! The flags that `match` and `tune` share: the engines, their openings and when a game is over.

use std::path::PathBuf;

use clap::{ArgMatches, Args, value_parser};

use crate::arena::{self, Adjudication, DrawRule, Entrant, Key, OptionSetting, Plan, ResignRule};
use crate::cli::thread_count;
use crate::support::text::quoted;

pub const KEYS_HELP: &str = "\
Keys of --engine and --each:
  cmd=PATH  name=NAME  arg=WORD (once for each)  args='WORDS'  dir=FOLDER
  proto=uci|ugi|gtp|nboard  option.NAME=VALUE  ponder=true  restart=on
  tc=[MOVES/]SECONDS[+INCREMENT]  a clock; 8+0.08 if no limit is given
  st=SECONDS  nodes=N  depth=N    limits for each move
  timemargin=MS                   how far a move may overrun (0, or 100 with st)
  timeout=SECONDS                 when an engine without a clock counts as hung (60, or 10 to start)";

#[derive(Args)]
pub struct Players {
    /// The path of an engine
    #[arg(value_name = "ENGINE")]
    paths: Vec<String>,

    /// An engine, described by the keys below
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    engine: Vec<Key>,

    /// Keys for all engines
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    each: Vec<Key>,

    /// Games played at once [default: as many as leave one core free]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub concurrency: Option<u16>,

    /// A file of positions (EPD), games (PGN, PDN, GGF, SGF) or move lists [default: made from the seed]
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,

    /// Take only this many plies from each game of --openings
    #[arg(long, value_name = "N", requires = "openings")]
    pub plies: Option<usize>,

    /// Makes the openings, or shuffles those of the file
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Adjudicate lost games [default keys: movecount=3 score=600 twosided=false]
    #[arg(long, num_args = 0.., value_name = "KEY=VALUE")]
    resign: Option<Vec<Key>>,

    /// Adjudicate level games [default keys: movenumber=40 movecount=8 score=10]
    #[arg(long, num_args = 0.., value_name = "KEY=VALUE")]
    draw: Option<Vec<Key>>,

    /// Draw a game once each side has made this many moves after the opening
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    maxmoves: Option<u32>,
}

impl Players {
    /// The engines in the order of the command line, however each was given.
    pub fn entrants(&self, matches: &ArgMatches) -> Result<Vec<Entrant>, String> {
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let as_keys = |path: &String| vec![Key::new("cmd", path)];
        let mut engines: Vec<_> = places("paths").zip(self.paths.iter().map(as_keys)).collect();
        let mut key_places = places("engine");
        for keys in matches.get_occurrences::<Key>("engine").into_iter().flatten() {
            let keys: Vec<_> = keys.cloned().collect();
            engines.extend(key_places.nth(keys.len() - 1).map(|place| (place, keys)));
        }
        engines.sort_by_key(|&(place, _)| place);
        engines.iter().map(|(_, own)| Entrant::from_keys(&self.each, own)).collect()
    }

    pub fn plan(&self, mut entrants: Vec<Entrant>) -> Result<Plan, String> {
        arena::make_names_distinct(&mut entrants);
        let usual = || ((thread_count(None) - 1) / threads_per_game(&entrants)).max(1);
        Ok(Plan {
            concurrency: self.concurrency.map_or_else(usual, usize::from),
            entrants,
            seed: self.seed,
            adjudication: Adjudication {
                resign: rule("--resign", &self.resign, ResignRule::from_keys)?,
                draw: rule("--draw", &self.draw, DrawRule::from_keys)?,
                most_moves: self.maxmoves.map(|most| most as usize),
            },
            ..Plan::default()
        })
    }
}

pub fn rule<T>(
    flag: &str,
    keys: &Option<Vec<Key>>,
    read: fn(&[Key]) -> Result<T, String>,
) -> Result<Option<T>, String> {
    keys.as_ref().map(|keys| read(keys).map_err(|problem| format!("{flag}: {problem}"))).transpose()
}

/// They go to every engine that has no value of its own, as those of `--each` do.
pub fn share_options(
    entrants: &mut [Entrant],
    options: Vec<(String, String)>,
) -> Result<(), String> {
    for (name, value) in options.into_iter().rev() {
        if [&name, &value].iter().any(|text| text.contains(char::is_control)) {
            return Err(format!("--option {} holds a control character", quoted(&name)));
        }
        for entrant in entrants.iter_mut().filter(|it| it.option(&name).is_none()) {
            let (name, value) = (name.clone(), value.clone());
            entrant.options.insert(0, OptionSetting { name, value, is_shared: true });
        }
    }
    Ok(())
}

/// The cores that one game keeps busy.
pub fn threads_per_game(entrants: &[Entrant]) -> usize {
    let threads = entrants.iter().filter_map(|entrant| entrant.option("Threads")?.parse().ok());
    let searches = if entrants.iter().any(|entrant| entrant.ponders) { 2 } else { 1 };
    threads.fold(1, usize::max).saturating_mul(searches)
}
