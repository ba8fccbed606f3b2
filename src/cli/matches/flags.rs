//! The flags of `plyward match`, and the plan that they stand for.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches, value_parser};

use super::commentary::Commentary;
use super::dashed;
use super::players::{KEYS_HELP, Players, rule, share_options};
use crate::arena::{Entrant, Format, Key, Plan, Sprt, TablebaseScope};
use crate::cli::options::Setup;
use crate::support::text::quoted;

const USUAL_GAMES: u64 = 100;
/// The flags that decide what is played, and so go with neither a folder's nor another runner's.
const RULES: [&str; 10] = [
    "each",
    "openings",
    "plies",
    "seed",
    "sprt",
    "resign",
    "draw",
    "maxmoves",
    "tablebases",
    "tournament",
];

const EXAMPLES: &str = "\
A command line of fastchess or cutechess-cli works as it stands.

Examples:
  plyward match ./new ./old
  plyward match ./new ./old --each tc=2+0.02 --sprt elo0=0 elo1=5 --out results
  plyward match ./a ./b ./c --tournament roundrobin --games 200
  plyward match --out results
  plyward match -engine cmd=./new -engine cmd=./old -each tc=10+0.1 -rounds 200 -repeat";

/// Play engines against each other, and say which is stronger
#[derive(Args)]
#[command(after_help = format!("{KEYS_HELP}\n\n{EXAMPLES}"))]
struct Flags {
    #[command(flatten)]
    players: Players,

    /// Games of each pairing, rounded up to whole pairs [default: 100, or until --sprt decides]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1 << 40))]
    games: Option<u64>,

    /// Who plays whom
    #[arg(long, ignore_case = true, default_value = "gauntlet", value_name = "KIND")]
    tournament: Tournament,

    /// Stop once a sequential test decides [default keys: elo0=0 elo1=5 alpha=0.05 beta=0.05
    /// model=normalized]
    #[arg(long, num_args = 0.., value_name = "KEY=VALUE")]
    sprt: Option<Vec<Key>>,

    /// Exit with status 3 unless the SPRT passes against every opponent
    #[arg(long)]
    require_pass: bool,

    /// Adjudicate by the tablebases in these folders
    #[arg(long, value_name = "FOLDERS")]
    tablebases: Option<String>,

    /// Keep the games and a plot in this folder, and continue the match that it holds; alone, it continues or shows that
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Print one JSON object for each pairing
    #[arg(long)]
    json: bool,

    /// The words of another runner's command line, which `dashed::gather` puts here.
    #[arg(long, hide = true)]
    dashed: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Tournament {
    /// The first engine plays each of the others
    Gauntlet,
    /// Every engine plays every other
    #[value(alias = "round-robin")]
    Roundrobin,
}

/// Adjudication by tablebases, before they have been opened.
#[derive(Default)]
pub struct Tablebases {
    pub folders: Option<String>,
    pub scope: TablebaseScope,
}

/// The flags, checked while they are parsed, so that their faults count as bad usage.
#[derive(Default)]
pub struct Arguments {
    /// Without engines, the folder has to say what is played.
    pub plan: Plan,
    pub openings: Option<PathBuf>,
    pub plies: Option<usize>,
    pub tablebases: Tablebases,
    /// Only for the command line of another runner, whose users' scripts read its lines.
    pub commentary: Option<Commentary>,
    pub variant: Option<String>,
    /// As they were given, since they also apply to a folder's own command.
    pub games: Option<u64>,
    pub concurrency: Option<usize>,
    pub require_pass: bool,
    pub json: bool,
}

impl Arguments {
    fn new(flags: Flags, matches: &ArgMatches) -> Result<Self, String> {
        let entrants = flags.players.entrants(matches)?;
        let is_bare = entrants.is_empty() && flags.out.is_some();
        let is_given = |id: &&str| matches.value_source(id) == Some(ValueSource::CommandLine);
        let has_rules = RULES.iter().find(|id| is_given(id));
        let (games, concurrency) = (
            flags.games.map(|it| it.next_multiple_of(2)),
            flags.players.concurrency.map(usize::from),
        );
        let mut arguments = match (flags.dashed.is_empty(), has_rules) {
            (false, Some(id)) => {
                return Err(format!("--{id} does not mix with flags that have a single dash"));
            }
            (false, None) if entrants.is_empty() => {
                dashed::read(&flags.dashed, flags.out.is_some())?
            }
            (true, None) if is_bare => Self::default(),
            (true, Some(id)) if is_bare => {
                return Err(format!(
                    "--{id} cannot change the match in a folder; a new match needs its engines"
                ));
            }
            (true, _) if entrants.len() >= 2 => Self::own(&flags, entrants)?,
            (false, None) => return Err("with single dashes, give each engine by -engine".into()),
            (true, _) => {
                return Err(
                    "a match takes two engines or more, as in: plyward match ./new ./old".into()
                );
            }
        };
        if flags.require_pass
            && arguments.plan.sprt.is_none()
            && !arguments.plan.entrants.is_empty()
        {
            return Err("--require-pass needs --sprt".into());
        }
        arguments.override_length(games, concurrency);
        arguments.plan.out = flags.out;
        Ok(Self {
            games,
            concurrency,
            require_pass: flags.require_pass,
            json: flags.json,
            ..arguments
        })
    }

    fn own(flags: &Flags, entrants: Vec<Entrant>) -> Result<Self, String> {
        let sprt = rule("--sprt", &flags.sprt, Sprt::from_keys)?;
        let seeds = if flags.tournament == Tournament::Gauntlet { 1 } else { Format::EVERYONE };
        let plan = Plan {
            games: sprt.is_none().then_some(USUAL_GAMES),
            format: Format { seeds, ..Format::default() },
            sprt,
            ..flags.players.plan(entrants)?
        };
        let Players { openings, plies, .. } = &flags.players;
        let tablebases = Tablebases { folders: flags.tablebases.clone(), ..Tablebases::default() };
        Ok(Self { plan, openings: openings.clone(), plies: *plies, tablebases, ..Self::default() })
    }

    pub fn override_length(&mut self, games: Option<u64>, concurrency: Option<usize>) {
        self.plan.games = games.or(self.plan.games);
        self.plan.concurrency = concurrency.unwrap_or(self.plan.concurrency);
    }

    pub fn take_options(&mut self, setup: &mut Setup) -> Result<(), String> {
        let (game, mut options) = (setup.game(), Vec::new());
        if let Some(name) = self.variant.as_ref().filter(|it| !it.eq_ignore_ascii_case("standard"))
        {
            let is_meant =
                |(_, names): &(_, &[&str])| names.iter().any(|it| it.eq_ignore_ascii_case(name));
            let unknown = || format!("-variant: {} is no variant of {}", quoted(name), game.name);
            options
                .push((game.variant.filter(is_meant).ok_or_else(unknown)?.0.into(), "true".into()));
        }
        // A folder's own command has its own options, so here they are left to be refused.
        if !self.plan.entrants.is_empty() {
            options.extend(setup.take_all());
        }
        share_options(&mut self.plan.entrants, options)
    }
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
