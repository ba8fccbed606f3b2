//! The command lines of fastchess and cutechess-cli, whose flags have a single dash. Where the two
//! differ, fastchess's meaning holds.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::commentary::Commentary;
use super::flags::Arguments;
use crate::arena::{
    self, BookOrder, DrawRule, Entrant, Export, Format, Key, ResignRule, Sprt, unknown_key,
};
use crate::cli::thread_count;
use crate::support::text::{quoted, suggestion};

const FLAGS: &str = "-engine -each -rounds -games -repeat -openings -srand -pgnout -epdout -event -site \
    -sprt -resign -draw -maxmoves -tb -tbpieces -tbignore50 -tbadjudicate -tournament -seeds -noswap \
    -reverse -concurrency -force-concurrency -recover -variant -wait -output -ratinginterval \
    -scoreinterval -report -testEnv -quick";

/// Flags of theirs that are not honoured, and what does the job here.
const REFUSED: [(&str, &str); 7] = [
    (
        "-config -autosaveinterval -resultformat",
        "; --out DIR keeps a match after each game, and continues it",
    ),
    ("-log -debug", "; RUST_LOG=plyward::arena=debug logs every line to and from the engines"),
    (
        "-startup-ms -ucinewgame-ms -ping-ms",
        "; an engine's key timeout=SECONDS sets how long it may take",
    ),
    ("-version", "; try plyward --version"),
    ("-use-affinity", "; run the match under taskset"),
    ("-show-latency", "; -pgnout latency=true records it"),
    ("-strict -check-mate-pvs -crc32 -bookmode", ""),
];

fn is_flag(word: &str) -> bool {
    let name = word.strip_prefix('-').unwrap_or_default();
    name.len() > 1 && name.starts_with(|first: char| first.is_ascii_alphabetic())
}

/// Hides such flags and their values from clap, in the hidden flag `--dashed`.
pub fn gather(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_long = |word: &OsString| word.as_encoded_bytes().starts_with(b"--");
    let takes_value = |word: &OsString| is_long(word) && !word.as_encoded_bytes().contains(&b'=');
    let is_subcommand =
        |place: &usize| !is_long(&arguments[*place]) && !takes_value(&arguments[place - 1]);
    let subcommand =
        (1..arguments.len()).find(is_subcommand).filter(|&it| arguments[it] == "match");
    let mut is_theirs = false;
    for word in
        arguments.iter_mut().skip(subcommand.unwrap_or(usize::MAX)).take_while(|it| *it != "--")
    {
        is_theirs = !is_long(word) && (is_theirs || word.to_str().is_some_and(is_flag));
        if word == "-help" {
            *word = "--help".into();
        } else if is_theirs {
            *word = OsString::from_iter([&"--dashed=".into(), &*word].map(OsString::as_os_str));
        }
    }
    arguments
}

struct Reader {
    arguments: Arguments,
    commentary: Commentary,
    engines: Vec<Vec<Key>>,
    each: Vec<Key>,
    rounds: Option<u64>,
    games: Option<u64>,
    /// `-repeat`, and whether it came after `-games`.
    repeat: Option<bool>,
    is_gauntlet: bool,
    seeds: Option<usize>,
    seed: Option<u64>,
}

/// A match that `is_kept` in a folder needs the same order of openings each time it is started.
pub fn read(words: &[String], is_kept: bool) -> Result<Arguments, String> {
    let commentary = Commentary { tells_score: false, score_interval: 1, rating_interval: 10 };
    let (arguments, engines, each, rounds, games, repeat, is_gauntlet, seeds, seed) =
        Default::default();
    let mut reader = Reader {
        arguments,
        commentary,
        engines,
        each,
        rounds,
        games,
        repeat,
        is_gauntlet,
        seeds,
        seed,
    };
    let plan = &mut reader.arguments.plan;
    (plan.concurrency, plan.stops_at_crash, plan.format.shares_openings) = (1, true, false);
    plan.book_order = BookOrder::AsAsked { is_shuffled: false, skipped: 0 };
    for group in words.chunk_by(|_, next| !is_flag(next)) {
        reader
            .take(&group[0], &group[1..])
            .map_err(|why| format!("{}: {why}", quoted(&group[0])))?;
    }
    reader.finish(is_kept)
}

/// cutechess-cli has switches that stand alone, such as `ponder`.
fn keys(words: &[String]) -> Result<Vec<Key>, String> {
    let key = |word: &String| {
        if word.contains('=') { word.parse() } else { format!("{word}=true").parse() }
    };
    words.iter().map(key).collect()
}

fn with_defaults(defaults: &[(&str, u32)], words: &[String]) -> Result<Vec<Key>, String> {
    Ok(defaults.iter().map(|(name, value)| Key::new(name, value)).chain(keys(words)?).collect())
}

impl Reader {
    fn take(&mut self, flag: &str, words: &[String]) -> Result<(), String> {
        const MOST: u64 = 1 << 30;
        let value = || match words {
            [word] => Ok(Key::new("its value", word)),
            _ => Err(format!("it takes one value, not {}", words.len())),
        };
        let switch = || {
            words
                .first()
                .map_or(Ok(true), |it| Err(format!("it takes no value such as {}", quoted(it))))
        };
        let Arguments { plan, tablebases, variant, .. } = &mut self.arguments;
        match flag {
            "-engine" => self.engines.push(keys(words)?),
            "-each" => self.each.extend(keys(words)?),
            "-rounds" => self.rounds = Some(value()?.number(1..=MOST)?),
            "-games" => {
                (self.games, self.repeat) =
                    (Some(value()?.number(1..=MOST)?), self.repeat.map(|_| false));
            }
            "-repeat" if words.is_empty() || words == ["2"] => self.repeat = Some(true),
            "-repeat" => (self.games, self.repeat) = (Some(value()?.number(1..=2)?), None),
            "-openings" => self.take_openings(&keys(words)?)?,
            "-srand" => self.seed = Some(value()?.number(0..=u64::MAX)?),
            "-pgnout" => {
                plan.recording.games = Some(export(words, "pgn", |key| plan.recording.take(key))?)
            }
            "-epdout" => plan.recording.positions = Some(export(words, "epd", |_| Ok(false))?),
            "-event" => plan.recording.event = Some(words.join(" ")),
            "-site" => plan.recording.site = Some(words.join(" ")),
            "-sprt" => plan.sprt = Some(Sprt::from_keys(&keys(words)?)?),
            "-resign" => {
                let keys = with_defaults(&[("movecount", 1), ("score", 0)], words)?;
                plan.adjudication.resign = Some(ResignRule::from_keys(&keys)?);
            }
            "-draw" => {
                let keys =
                    with_defaults(&[("movenumber", 0), ("movecount", 1), ("score", 0)], words)?;
                plan.adjudication.draw = Some(DrawRule::from_keys(&keys)?);
            }
            "-maxmoves" => plan.adjudication.most_moves = Some(value()?.number(1..=MOST as usize)?),
            "-tb" => tablebases.folders = Some(value()?.value),
            "-tbpieces" => {
                tablebases.scope.most_pieces = Some(value()?.number(0..=64)?).filter(|&it| it > 0)
            }
            "-tbignore50" => tablebases.scope.ignores_move_rule = switch()?,
            "-tbadjudicate" => {
                let skipped = [
                    ("BOTH", (false, false)),
                    ("WIN_LOSS", (false, true)),
                    ("DRAW", (true, false)),
                ];
                (tablebases.scope.skips_wins, tablebases.scope.skips_draws) =
                    value()?.choice(&skipped)?;
            }
            "-tournament" => {
                self.is_gauntlet = value()?.choice(&[
                    ("roundrobin", false),
                    ("round-robin", false),
                    ("gauntlet", true),
                ])?;
            }
            "-seeds" => self.seeds = Some(value()?.number(1..=1000)?),
            "-noswap" => plan.format.swaps = !switch()?,
            "-reverse" => plan.format.is_reversed = switch()?,
            "-concurrency" => {
                let asked: isize = value()?.number(-1024..=1024)?;
                let spare = || thread_count(None).saturating_add_signed(asked).max(1);
                plan.concurrency = if asked > 0 { asked.unsigned_abs() } else { spare() };
            }
            // No number of games at once is refused here, and each warning is on one line anyway.
            "-force-concurrency" | "-testEnv" => _ = switch()?,
            "-recover" => plan.stops_at_crash = !switch()?,
            "-variant" => *variant = Some(value()?.value),
            "-wait" => plan.pause = Duration::from_millis(value()?.number(0..=3_600_000)?),
            "-output" => {
                let formats = [("format=fastchess", false), ("format=cutechess", true)];
                self.commentary.tells_score = value()?.choice(&formats)?;
            }
            "-ratinginterval" => self.commentary.rating_interval = value()?.number(0..=MOST)?,
            "-scoreinterval" => self.commentary.score_interval = value()?.number(0..=MOST)?,
            "-report" => value()?.choice(&[("penta=true", ())])?,
            "-autosaveinterval" if words == ["0"] => {}
            "-quick" => self.take_quick(words)?,
            _ => {
                return Err(
                    match REFUSED.iter().find(|it| it.0.split(' ').any(|known| known == flag)) {
                        Some((_, advice)) => format!("this flag cannot be honoured{advice}"),
                        None => {
                            format!("there is no such flag{}", suggestion(flag, FLAGS.split(' ')))
                        }
                    },
                );
            }
        }
        Ok(())
    }

    fn take_openings(&mut self, keys: &[Key]) -> Result<(), String> {
        let (mut is_shuffled, mut skipped) = (false, 0);
        for key in keys {
            match key.name.as_str() {
                "file" => self.arguments.openings = Some(key.value.clone().into()),
                // A file's content tells its format.
                "format" => key.choice(&["epd", "pgn", "pdn", "ggf", "sgf"].map(|it| (it, ())))?,
                "order" => is_shuffled = key.choice(&[("sequential", false), ("random", true)])?,
                "plies" => self.arguments.plies = Some(key.number(0..=1_000_000)?),
                "start" => skipped = key.number(1..=u64::MAX)? - 1,
                "policy" => key.choice(&[("default", ())])?,
                _ => return Err(unknown_key(key, &["file", "format", "order", "plies", "start"])),
            }
        }
        self.arguments.plan.book_order = BookOrder::AsAsked { is_shuffled, skipped };
        self.arguments.openings.as_ref().map(drop).ok_or("it needs file=NAME".into())
    }

    /// Its settings are those that fastchess gives it.
    fn take_quick(&mut self, words: &[String]) -> Result<(), String> {
        for key in keys(words)? {
            match key.name.as_str() {
                "cmd" => self.engines.push(vec![key, Key::new("tc", "10+0.1")]),
                "book" => {
                    self.take_openings(&[Key::new("file", key.value), Key::new("order", "random")])?
                }
                _ => return Err(unknown_key(&key, &["cmd", "book"])),
            }
        }
        let rest = "-rounds 25000 -concurrency -2 -recover -output format=cutechess -draw movenumber=30 movecount=8 score=8";
        let rest = Vec::from_iter(rest.split(' ').map(String::from));
        rest.chunk_by(|_, next| !is_flag(next))
            .try_for_each(|group| self.take(&group[0], &group[1..]))
    }

    /// The games of each pairing, and whether an opening is played twice.
    fn length(&self) -> (u64, bool) {
        match (self.games, self.rounds.unwrap_or(2), self.repeat) {
            (None | Some(2), rounds, _) | (Some(1), rounds, Some(true)) => (2 * rounds, true),
            (Some(1), rounds, _) => (rounds, false),
            // fastchess takes the two numbers to have been mixed up.
            (Some(games), rounds @ ..=2, None | Some(false)) => (games * rounds, rounds == 2),
            // It would refuse the number or drop it, so this is cutechess-cli's command line.
            (Some(games), _, repeat) => (games * self.rounds.unwrap_or(1), repeat.is_some()),
        }
    }

    fn finish(mut self, is_kept: bool) -> Result<Arguments, String> {
        if self.engines.len() < 2 {
            return Err("a match takes two engines or more, each after -engine".into());
        } else if self.seeds.is_some() && !self.is_gauntlet {
            return Err("-seeds needs -tournament gauntlet".into());
        }
        let (games, repeats) = self.length();
        let plan = &mut self.arguments.plan;
        for own in &mut self.engines {
            let stem =
                |key: &Key| Some(Path::new(&key.value).file_stem()?.to_string_lossy().into_owned());
            let name = own.iter().rfind(|key| key.name == "cmd").and_then(stem);
            own.splice(..0, name.map(|name| Key::new("name", name)));
            plan.entrants.push(Entrant::from_layers([(own, false), (&self.each, true)])?);
        }
        arena::make_names_distinct(&mut plan.entrants);
        plan.format.seeds =
            if self.is_gauntlet { self.seeds.unwrap_or(1) } else { Format::EVERYONE };
        (plan.games, plan.format.repeats) = (Some(games), repeats);
        plan.seed = self.seed.unwrap_or_else(|| if is_kept { 1 } else { fastrand::u64(..) });
        Ok(Arguments { commentary: Some(self.commentary), ..self.arguments })
    }
}

/// `file=NAME` with keys, or as cutechess-cli has it, `NAME` with switches.
fn export(
    words: &[String],
    extension: &str,
    mut take: impl FnMut(&Key) -> Result<bool, String>,
) -> Result<Export, String> {
    let named = words.first().filter(|word| !word.contains('='));
    let dated =
        || format!("plyward_{}.{extension}", jiff::Timestamp::now().strftime("%Y%m%d_%H%M%S"));
    let mut export = Export { path: named.cloned().unwrap_or_else(dated).into(), appends: true };
    for key in keys(&words[usize::from(named.is_some())..])? {
        match key.name.as_str() {
            "file" => export.path = key.value.into(),
            "append" => export.appends = key.switch()?,
            "notation" => key.choice(&[("san", ())])?,
            // Only finished games are ever written.
            "fi" => {}
            _ if take(&key)? => {}
            _ => return Err(format!("{} is not one of its keys", quoted(&key.name))),
        }
    }
    Ok(export)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_line(line: &str) -> Result<Arguments, String> {
        let line = format!("-engine cmd=a.exe nodes=1 -engine cmd=b {line}");
        read(&Vec::from_iter(line.split_whitespace().map(String::from)), false)
    }

    #[test]
    fn the_length_is_fastchess_s_wherever_it_has_one_and_else_cutechess_s() {
        for (line, games, repeats) in [
            ("", 4, true),
            ("-rounds 200 -repeat", 400, true),
            ("-rounds 7 -games 1", 7, false),
            ("-games 2 -rounds 50 -repeat 2", 100, true),
            ("-games 100 -rounds 1", 100, false),
            ("-games 100", 200, true),
            ("-games 100 -repeat", 100, true),
            ("-games 10 -rounds 3", 30, false),
        ] {
            let plan = read_line(line).unwrap().plan;
            assert_eq!((plan.games, plan.format.repeats), (Some(games), repeats), "{line}");
        }
    }

    #[test]
    fn each_overrides_and_a_switch_may_stand_alone() {
        let first = &read_line("-each nodes=5 tc=40/60s+1s ponder").unwrap().plan.entrants[0];
        assert_eq!(
            (&*first.name, &*first.limits.keys(), first.ponders),
            ("a", "tc=40/60+1 nodes=5", true)
        );
    }

    #[test]
    fn what_cannot_be_honoured_is_refused_by_name() {
        for (line, words) in [
            ("-use-affinity", "'-use-affinity': this flag cannot be honoured"),
            ("-concurency 2", "did you mean '-concurrency'?"),
            ("-rounds", "'-rounds': it takes one value"),
            ("-recover now", "no value such as 'now'"),
            ("-pgnout file=a notation=lan", "notation must be san"),
            ("-pgnout match_line=(", "a regular expression"),
            ("-each whitepov", "'whitepov' is not one of the keys"),
            ("-each proto=xboard", "not 'xboard'"),
            ("-sprt elo0=0 elo1=5 model=bayesian", "not 'bayesian'"),
            ("-tournament knockout", "not 'knockout'"),
        ] {
            let error = read_line(line).err().unwrap();
            assert!(error.contains(words), "{line}: {error}");
        }
    }
}
