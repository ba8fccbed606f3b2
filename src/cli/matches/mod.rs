//! `plyward match`.

mod commentary;
mod dashed;
mod flags;
pub mod players;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use anyhow::{Context, bail, ensure};
pub use dashed::gather;
pub use flags::Arguments;

use super::input::read_records;
use super::options::Setup;
use super::progress::{Progress, note};
use super::{Command, Registration};
use crate::arena::{
    Archive, BookOrder, Decision, Match, News, OpeningSuite, Part, Plan, Report, TablebaseRule,
    Venue, crosstable,
};
use crate::engine::{Board, GameKind};
use crate::support::interrupt::{self, STOP};

const SPRT_NOT_PASSED: u8 = 3;

pub fn run(
    mut arguments: Arguments,
    setup: &Setup,
    registrations: &[Registration],
) -> anyhow::Result<ExitCode> {
    if let Some(folder) = arguments.plan.out.as_ref().filter(|_| arguments.plan.entrants.is_empty())
    {
        return take_up(folder, &arguments, setup, registrations);
    }
    arguments.plan.tablebases = open_tablebases(&arguments.tablebases, setup)?;
    let (game, plan) = (setup.game(), &arguments.plan);
    let (venue, book) = open_venue(plan, game, arguments.openings.as_deref(), arguments.plies)?;
    let mut contest = Match::prepare(venue, book)?;
    announce(plan, game, contest.games_played());
    let played = play(&mut contest, &arguments, game);
    let concluded = conclude(&contest.reports(), game, &arguments);
    played?;
    interruption(plan).map_or(concluded, Ok)
}

/// Continues the match in a folder by its own command, or else shows it.
fn take_up(
    folder: &Path,
    given: &Arguments,
    setup: &Setup,
    registrations: &[Registration],
) -> anyhow::Result<ExitCode> {
    let archive =
        Archive::read(folder).context("a match takes two engines, or a folder that holds one")?;
    let game = setup.games.find(&archive.game).map_err(anyhow::Error::msg)?;
    ensure!(
        !setup.is_game_named || game == setup.game(),
        "the folder holds a match of {}",
        game.name
    );
    let goes_on = !archive.is_finished() || given.games > archive.games;
    let Some(invocation) = archive.invocation.as_ref().filter(|_| goes_on) else {
        if archive.invocation.is_none() {
            note("this folder does not hold its command, so only that command can continue it");
        }
        return conclude(&archive.reports(), game, given);
    };
    let (folder, directory) = (std::path::absolute(folder)?, &invocation.directory);
    let _return = WorkingDirectory(std::env::current_dir().ok());
    if let Err(why) = std::env::set_current_dir(directory) {
        conclude(&archive.reports(), game, given)?;
        bail!(
            "cannot go back to {directory:?} ({why}); the match's whole command continues it from here"
        );
    }
    let words = invocation.arguments.iter().map(Into::into).collect();
    match super::parse(setup.identity, registrations, words) {
        Ok((Some(Command::Match(mut own)), _, setup)) if !own.plan.entrants.is_empty() => {
            own.override_length(given.games.or(archive.games), given.concurrency);
            (own.plan.out, own.json, own.require_pass) =
                (Some(folder), given.json, given.require_pass);
            run(*own, &setup, registrations)
        }
        _ => bail!("the command in {} is not that of a match", folder.display()),
    }
}

/// Goes back there when dropped, for a program that runs more than this command.
struct WorkingDirectory(Option<PathBuf>);

impl Drop for WorkingDirectory {
    fn drop(&mut self) {
        let _ = self.0.as_ref().map(std::env::set_current_dir);
    }
}

fn open_tablebases(
    asked: &flags::Tablebases,
    setup: &Setup,
) -> anyhow::Result<Option<TablebaseRule>> {
    let Some(folders) = &asked.folders else {
        ensure!(asked.scope == Default::default(), "the -tb flags need -tb FOLDERS");
        return Ok(None);
    };
    let (game, mut faults) = (setup.game(), Vec::new());
    ensure!(game.tablebase_option.is_some(), "{} has no tablebases to adjudicate by", game.name);
    let mut judge = setup.engine()?.of(game).twin();
    judge.use_tablebases(folders, &mut faults);
    ensure!(faults.is_empty(), "cannot adjudicate by tablebases: {}", faults.join("; "));
    Ok(Some(TablebaseRule { judge: Arc::new(Mutex::new(judge)), scope: asked.scope }))
}

/// Reads the openings and starts the engines. From then on Ctrl-C ends the play.
pub fn open_venue<'a>(
    plan: &'a Plan,
    game: GameKind,
    openings: Option<&Path>,
    plies: Option<usize>,
) -> anyhow::Result<(Venue<'a>, Option<OpeningSuite>)> {
    let (start, keeps_repeats) = (plan.start(game, None)?, plan.book_order != BookOrder::Shuffled);
    let book = openings
        .map(|path| read_book(path, &start, Part::All { plies, keeps_repeats }))
        .transpose()?;
    let mut warn = |news: News| {
        if let News::Warning(warning) = news {
            note(format_args!("warning: {warning}"));
        }
    };
    let venue = Venue::open(plan, game, book.as_ref(), &STOP, &mut warn)?;
    interrupt::catch(|| {
        STOP.store(true, Relaxed);
        true
    })?;
    let is_timed = plan.entrants.iter().any(|entrant| entrant.limits.is_timed());
    let needed = plan.concurrency.saturating_mul(players::threads_per_game(&plan.entrants));
    let cores = super::thread_count(None);
    if is_timed && needed > cores {
        note(format_args!(
            "warning: {needed} threads share {cores} cores, so some may lose on time"
        ));
    }
    Ok((venue, book))
}

/// The exit status, if Ctrl-C has ended the play.
pub fn interruption(plan: &Plan) -> Option<ExitCode> {
    STOP.load(Relaxed).then(|| {
        note(match plan.out {
            Some(_) => "interrupted; the same command continues it",
            None => "interrupted; it could be continued only with --out",
        });
        ExitCode::from(interrupt::EXIT_STATUS)
    })
}

fn play(contest: &mut Match, arguments: &Arguments, game: GameKind) -> anyhow::Result<()> {
    /// With more, only the latest is shown beside the bar.
    const MOST_PAIRINGS: usize = 8;
    let (mut progress, mut games) =
        (Progress::new(contest.expected_games(), "games"), contest.games_played());
    progress.skip(games);
    Ok(contest.play(&mut |news| match news {
        News::Warning(warning) => progress.note(&format!("warning: {warning}")),
        News::Game { played, pairing, reports, expected_games } => {
            games += 1;
            match arguments.commentary.map(|it| it.lines(played, &reports[pairing], games, game)) {
                Some(lines) if arguments.json => progress.note(&lines),
                // The games are worth finishing even if nobody reads along.
                Some(lines) => _ = progress.print(&lines),
                None => {}
            }
            let shown =
                if reports.len() > MOST_PAIRINGS { &reports[pairing..=pairing] } else { reports };
            let brief = |it: &Report| {
                if is_gauntlet(reports) {
                    it.brief()
                } else {
                    format!("{} {}", it.engine, it.brief())
                }
            };
            progress.set_total(expected_games);
            progress.advance(1, || Vec::from_iter(shown.iter().map(brief)).join("\n"));
        }
        News::Step(_) => {}
    })?)
}

fn is_gauntlet(reports: &[Report]) -> bool {
    reports.iter().all(|report| report.engine == reports[0].engine)
}

pub fn read_book(path: &Path, start: &Board, part: Part) -> anyhow::Result<OpeningSuite> {
    let book = OpeningSuite::read(&read_records(path)?, start, part).with_context(|| {
        format!("cannot take {} openings from {}", start.game().name, path.display())
    })?;
    for warning in &book.warnings {
        note(format_args!("warning: {}, {warning}", path.display()));
    }
    Ok(book)
}

fn announce(plan: &Plan, game: GameKind, games_played: u64) {
    let Plan { entrants, concurrency, .. } = plan;
    let engines: Vec<_> = entrants
        .iter()
        .map(|entrant| match entrant.limits.keys().as_str() {
            "" => entrant.name.clone(),
            limits => format!("{} ({limits})", entrant.name),
        })
        .collect();
    let length = match (plan.games, plan.sprt) {
        (Some(games), None) => format!("{games} games"),
        (Some(games), Some(_)) => format!("an SPRT of at most {games} games"),
        (None, _) => "an SPRT".into(),
    };
    let (who, each) = match plan.format.seeds.min(engines.len() - 1) {
        1 => (format!("{} against {}", engines[0], engines[1..].join(", ")), ""),
        _ => (engines.join(", "), " for each pairing"),
    };
    note(format_args!("{who}: {length} of {}{each}, {concurrency} at a time", game.name));
    if games_played > 0 {
        note(format_args!("continuing after {games_played} games"));
    }
}

fn conclude(reports: &[Report], game: GameKind, arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let printed = print(reports, game, arguments.json);
    let has_passed = |report: &Report| report.standing.decision() == Decision::Passed;
    if arguments.require_pass && !reports.iter().all(has_passed) {
        return Ok(ExitCode::from(SPRT_NOT_PASSED));
    }
    printed.context("cannot print the result").map(|()| ExitCode::SUCCESS)
}

fn print(reports: &[Report], game: GameKind, json: bool) -> io::Result<()> {
    let mut summary = String::new();
    if is_gauntlet(reports) {
        summary.extend(reports.iter().map(|it| it.details(game.margin_unit)));
    }
    for report in reports {
        if !is_gauntlet(reports) {
            summary += &format!("{} {}; ", report.engine, report.brief());
        } else if reports.len() > 1 {
            summary += &format!("against {}: ", report.opponent);
        }
        summary += &(report.verdict() + "\n");
    }
    if !is_gauntlet(reports) {
        summary += &format!("\n{}", crosstable(reports));
    }
    if json {
        note(summary.trim_end());
        reports.iter().try_for_each(|report| writeln!(io::stdout(), "{}", report.json()))
    } else {
        io::stdout().write_all(summary.as_bytes())
    }
}
