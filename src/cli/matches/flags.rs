//! The flags of `plyward match`, and the plan that they stand for.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, Command, FromArgMatches, value_parser};

use crate::arena::{
    self, Adjudication, DrawRule, Entrant, Key, OptionSetting, Plan, ResignRule, Sprt,
};
use crate::cli::options::Setup;
use crate::cli::thread_count;
use crate::support::text::quoted;

const USUAL_GAMES: u64 = 100;

const KEYS_HELP: &str = "\
Keys of --engine and --each:
  cmd=PATH  name=NAME  arg=WORD (once for each)  dir=FOLDER  proto=uci|ugi|gtp|nboard
  option.NAME=VALUE
  tc=[MOVES/]SECONDS[+INCREMENT]  a clock; 8+0.08 if no limit is given
  st=SECONDS  nodes=N  depth=N    limits for each move
  timemargin=MS                   how far a move may overrun (0, or 100 with st)
  timeout=SECONDS                 when an engine without a clock counts as hung (60)

Examples:
  plyward match ./new ./old
  plyward match ./new ./old --each tc=2+0.02 --sprt elo0=0 elo1=5 --out results
  plyward match ./new --engine cmd=stockfish option.Hash=16 nodes=2000 --games 200";

/// Play the first engine against each of the others, and say which is stronger
#[derive(Args)]
#[command(after_help = KEYS_HELP)]
struct Flags {
    /// The path of an engine. The first engine plays each of the others
    #[arg(value_name = "ENGINE")]
    paths: Vec<String>,

    /// An engine, described by the keys below
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    engine: Vec<Key>,

    /// Keys for all engines
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    each: Vec<Key>,

    /// Games against each opponent, rounded up to whole pairs [default: 100, or until --sprt decides]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1 << 40))]
    games: Option<u64>,

    /// Games played at once [default: as many as leave one core free]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: Option<u16>,

    /// A file of positions (EPD), games (PGN, PDN, GGF, SGF) or move lists [default: made from the seed]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,

    /// Take only this many half-moves from each game of --openings
    #[arg(long, value_name = "N", requires = "openings")]
    plies: Option<usize>,

    /// Makes the openings, or shuffles those of the file
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Stop once a sequential test decides [default keys: elo0=0 elo1=5 alpha=0.05 beta=0.05
    /// model=normalized]
    #[arg(long, num_args = 0.., value_name = "KEY=VALUE")]
    sprt: Option<Vec<Key>>,

    /// Exit with status 3 unless the SPRT passes against every opponent
    #[arg(long, requires = "sprt")]
    require_pass: bool,

    /// Adjudicate lost games [default keys: movecount=3 score=600 twosided=false]
    #[arg(long, num_args = 0.., value_name = "KEY=VALUE")]
    resign: Option<Vec<Key>>,

    /// Adjudicate level games [default keys: movenumber=40 movecount=8 score=10]
    #[arg(long, num_args = 0.., value_name = "KEY=VALUE")]
    draw: Option<Vec<Key>>,

    /// Keep the games and a plot in this folder, and continue the match that it holds
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Print one JSON object for each opponent
    #[arg(long)]
    json: bool,
}

/// The flags, checked while they are parsed, so that their faults count as bad usage.
pub struct Arguments {
    pub plan: Plan,
    pub openings: Option<PathBuf>,
    pub plies: Option<usize>,
    pub require_pass: bool,
    pub json: bool,
}

impl Arguments {
    fn new(flags: Flags, matches: &ArgMatches) -> Result<Self, String> {
        let entrants = entrants(&flags, matches)?;
        let sprt = rule("--sprt", flags.sprt, Sprt::from_keys)?;
        let games = flags.games.or(sprt.is_none().then_some(USUAL_GAMES));
        let plan = Plan {
            games: games.map(|games| games.next_multiple_of(2)),
            concurrency: flags
                .concurrency
                .map_or_else(|| usual_concurrency(&entrants), usize::from),
            entrants,
            seed: flags.seed,
            sprt,
            adjudication: Adjudication {
                resign: rule("--resign", flags.resign, ResignRule::from_keys)?,
                draw: rule("--draw", flags.draw, DrawRule::from_keys)?,
            },
            out: flags.out,
        };
        let Flags { openings, plies, require_pass, json, .. } = flags;
        Ok(Self { plan, openings, plies, require_pass, json })
    }

    /// They go to every engine that has no value of its own, as those of `--each` do.
    pub fn take_options(&mut self, setup: &mut Setup) -> Result<(), String> {
        for (name, value) in setup.take_all().into_iter().rev() {
            if [&name, &value].iter().any(|text| text.contains(char::is_control)) {
                return Err(format!("--option {} holds a control character", quoted(&name)));
            }
            for entrant in self.plan.entrants.iter_mut().filter(|it| it.option(&name).is_none()) {
                entrant.options.insert(
                    0,
                    OptionSetting { name: name.clone(), value: value.clone(), is_shared: true },
                );
            }
        }
        Ok(())
    }
}

fn rule<T>(
    flag: &str,
    keys: Option<Vec<Key>>,
    read: fn(&[Key]) -> Result<T, String>,
) -> Result<Option<T>, String> {
    keys.map(|keys| read(&keys).map_err(|problem| format!("{flag}: {problem}"))).transpose()
}

/// The engines in the order of the command line, however each was given.
fn entrants(flags: &Flags, matches: &ArgMatches) -> Result<Vec<Entrant>, String> {
    let places = |id| matches.indices_of(id).into_iter().flatten();
    let as_keys = |path: &String| vec![Key { name: "cmd".into(), value: path.clone() }];
    let mut engines: Vec<_> = places("paths").zip(flags.paths.iter().map(as_keys)).collect();
    let mut key_places = places("engine");
    for keys in matches.get_occurrences::<Key>("engine").into_iter().flatten() {
        let keys: Vec<_> = keys.cloned().collect();
        engines.extend(key_places.nth(keys.len() - 1).map(|place| (place, keys)));
    }
    engines.sort_by_key(|&(place, _)| place);
    if engines.len() < 2 {
        return Err("a match takes two engines or more, as in: plyward match ./new ./old".into());
    }
    let entrants = engines.iter().map(|(_, own)| Entrant::from_keys(&flags.each, own));
    let mut entrants = entrants.collect::<Result<Vec<_>, _>>()?;
    arena::make_names_distinct(&mut entrants);
    Ok(entrants)
}

/// The cores that one game keeps busy.
pub fn threads_per_game(entrants: &[Entrant]) -> usize {
    let threads = entrants.iter().filter_map(|entrant| entrant.option("Threads")?.parse().ok());
    threads.fold(1, usize::max)
}

fn usual_concurrency(entrants: &[Entrant]) -> usize {
    ((thread_count(None) - 1) / threads_per_game(entrants)).max(1)
}

impl Args for Arguments {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}

impl FromArgMatches for Arguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Self::new(Flags::from_arg_matches(matches)?, matches).map_err(|problem| {
            let mut usage = Self::augment_args(Command::new("plyward match"));
            usage.error(ErrorKind::InvalidValue, problem)
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
