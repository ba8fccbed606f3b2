//! `plyward match`.

mod flags;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Context;
pub use flags::Arguments;

use super::input::read_records;
use super::progress::{Progress, note};
use crate::arena::{Book, Decision, Match, News, Part, Plan, Report};
use crate::engine::{Board, GameKind};

const SPRT_NOT_PASSED: u8 = 3;
/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

pub fn run(game: GameKind, arguments: &Arguments) -> anyhow::Result<ExitCode> {
    static CANCELLED: AtomicBool = AtomicBool::new(false);
    let plan = &arguments.plan;
    let part = Part::All { plies: arguments.plies };
    let start = plan.start(game, None)?;
    let book = arguments.openings.as_deref().map(|path| read_book(path, &start, part));
    let mut warn = |news: News| {
        if let News::Warning(warning) = news {
            note(format_args!("warning: {warning}"));
        }
    };
    let mut contest = Match::prepare(plan, game, book.transpose()?, &CANCELLED, &mut warn)?;
    ctrlc::set_handler(|| CANCELLED.store(true, Relaxed)).context("cannot catch Ctrl-C")?;
    announce(plan, game, contest.games_played());
    let played = play(&mut contest);
    let reports = contest.reports();
    let printed = print(&reports, game, arguments.json);
    played?;
    if CANCELLED.load(Relaxed) {
        note(match plan.out {
            Some(_) => "interrupted; the same command continues this match",
            None => "interrupted; only a match with --out can be continued",
        });
        return Ok(ExitCode::from(INTERRUPTED));
    }
    let has_passed = |report: &Report| report.standing.decision() == Decision::Passed;
    if arguments.require_pass && !reports.iter().all(has_passed) {
        return Ok(ExitCode::from(SPRT_NOT_PASSED));
    }
    printed.context("cannot print the result")?;
    Ok(ExitCode::SUCCESS)
}

fn play(contest: &mut Match) -> anyhow::Result<()> {
    let mut progress = Progress::new(contest.expected_games(), "games");
    progress.skip(contest.games_played());
    Ok(contest.play(&mut |news| match news {
        News::Warning(warning) => progress.note(&format!("warning: {warning}")),
        News::Game { reports, expected_games } => {
            progress.set_total(expected_games);
            progress
                .advance(1, || reports.iter().map(Report::brief).collect::<Vec<_>>().join("\n"));
        }
    })?)
}

pub fn read_book(path: &Path, start: &Board, part: Part) -> anyhow::Result<Book> {
    let book = Book::read(&read_records(path)?, start, part).with_context(|| {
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
    let (engine, opponents) = (&engines[0], engines[1..].join(", "));
    note(format_args!(
        "{engine} against {opponents}: {length} of {}, {concurrency} at a time",
        game.name
    ));
    if games_played > 0 {
        note(format_args!("continuing after {games_played} games"));
    }
    let is_timed = entrants.iter().any(|entrant| entrant.limits.is_timed());
    let (needed, cores) =
        (concurrency.saturating_mul(flags::threads_per_game(entrants)), super::thread_count(None));
    if is_timed && needed > cores {
        note(format_args!(
            "warning: {needed} searches share {cores} cores, so some may lose on time"
        ));
    }
}

fn print(reports: &[Report], game: GameKind, json: bool) -> io::Result<()> {
    let mut summary: String = reports.iter().map(|it| it.details(game.margin_unit)).collect();
    for report in reports {
        if reports.len() > 1 {
            summary += &format!("against {}: ", report.opponent);
        }
        summary += &(report.verdict() + "\n");
    }
    if json {
        note(summary.trim_end());
        reports.iter().try_for_each(|report| writeln!(io::stdout(), "{}", report.json()))
    } else {
        io::stdout().write_all(summary.as_bytes())
    }
}
