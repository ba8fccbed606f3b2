//! `plyward book`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use clap::value_parser;

use super::input::open_records;
use super::options::Setup;
use super::progress::{Progress, note};
use super::searching::{EngineFlags, LimitFlags};
use crate::analysis::{Bookmaker, Import, Workers, wording};
use crate::engine::Board;
use crate::engine::book::Book;
use crate::records::Stream;
use crate::search::Limits;
use crate::support::interrupt::{self, STOP};
use crate::support::stored::Claim;

const USUAL_TIME: Duration = Duration::from_millis(500);
/// The file is written after each round.
const POSITIONS_A_ROUND_AND_THREAD: usize = 4;

/// Make or deepen an opening book, for the BookFile option
///
/// It searches the positions most likely to be reached, each for half a second unless there is
/// another limit, until the time is up or Ctrl-C. The same command goes on later.
#[derive(clap::Args)]
pub struct Arguments {
    /// Files of games, whose openings are added and count as likelier; - is stdin
    #[arg(value_name = "GAMES")]
    files: Vec<PathBuf>,

    /// The book
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Stop after this long; with 0, only the games are added
    #[arg(long, value_name = "N", value_parser = parse_minutes)]
    minutes: Option<Duration>,

    /// Stop once the book has this many searched positions
    #[arg(long, value_name = "N")]
    positions: Option<usize>,

    /// How much of each game is added
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u8).range(1..=60))]
    plies: u8,

    #[command(flatten)]
    limits: LimitFlags,

    /// How many positions are searched at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    #[command(flatten)]
    engine: EngineFlags,
}

fn parse_minutes(text: &str) -> Result<Duration, &'static str> {
    let time =
        text.parse().ok().and_then(|minutes: f64| Duration::try_from_secs_f64(60.0 * minutes).ok());
    time.ok_or("it is not a number from 0 up")
}

impl Arguments {
    pub fn take_options(&mut self, setup: &mut Setup) -> Result<(), String> {
        self.engine.take_options(setup)?;
        setup.take_as("Threads", "threads", &mut self.threads)
    }

    pub fn run(self, mut setup: Setup) -> anyhow::Result<ExitCode> {
        let (out, mut files) =
            (self.out.display(), self.files.iter().map(|it| open_records(it)).peekable());
        match files.peek() {
            Some(Ok(first)) => setup.tell_game_from(first),
            _ => setup.tell_game_by(|game| Book::load(&self.out, game.name).is_ok()),
        }
        let (start, game) = (&setup.start, setup.game().name);
        let _claim = Claim::new(&self.out).with_context(|| format!("cannot write {out}"))?;
        let mut book = match self.out.exists() {
            true => Book::load(&self.out, game)
                .map_err(|why| anyhow!("cannot go on with {out}: {why}"))?,
            false => Book::default(),
        };
        let mut unreadable = 0;
        for (stream, path) in files.zip(&self.files) {
            unreadable += self.import(path, stream?, start, &mut book)?;
            self.save(&book, game)?;
        }
        let mut maker = Bookmaker::new(book, start.clone());
        self.grow(&mut maker, &setup)?;
        self.save(&maker.book, game)?;
        writeln!(io::stdout(), "{out}: {}", summary(&maker, start))?;
        Ok(if unreadable == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn save(&self, book: &Book, game: &str) -> anyhow::Result<()> {
        book.save(&self.out, game)
            .map_err(|why| anyhow!("cannot write {}: {why}", self.out.display()))
    }

    /// Returns how many games could not be read.
    fn import(
        &self,
        path: &Path,
        mut stream: Stream,
        start: &Board,
        book: &mut Book,
    ) -> anyhow::Result<u64> {
        let (name, mut import) = (path.display(), Import::default());
        let (mut taken, mut elsewhere, mut unreadable) = (0, 0, 0);
        let mut progress = Progress::new(stream.count(start) as u64, "games");
        while let Some(loaded) = stream.next_game(start, |_| true) {
            match loaded {
                Ok(loaded) if loaded.board.book_key(0) == start.book_key(0) => {
                    import.add(&loaded.board, self.plies.into());
                    taken += 1;
                }
                Ok(_) => elsewhere += 1,
                Err(error) => {
                    progress.note(&format!("error: {name}: {error}"));
                    unreadable += 1;
                }
            }
            progress.advance(1, || name.to_string());
        }
        drop(progress);
        if elsewhere > 0 {
            note(format_args!(
                "warning: {name}: left out {elsewhere} games with another start or other settings"
            ));
        }
        ensure!(taken > 0, "{name} holds no game of {} for this book", start.game().name);
        match import.add_to(book) {
            true => note(format_args!("{name}: added {taken} games")),
            false => note(format_args!("{name}: the book has these games already")),
        }
        Ok(unreadable)
    }

    fn grow(&self, maker: &mut Bookmaker, setup: &Setup) -> anyhow::Result<()> {
        // Each round is saved, so a second Ctrl-C need not wait for the end of this one.
        interrupt::stop_then_exit()?;
        let (threads, hash) =
            (super::thread_count(self.threads), self.engine.hash.map(|it| it as usize));
        let workers = Workers::new(&self.engine.engine(setup)?, threads, hash)
            .context("cannot start the engines")?;
        let (limits, began) =
            (self.limits.limits().unwrap_or(Limits::time(USUAL_TIME)), Instant::now());
        let left = |maker: &Bookmaker| {
            self.positions.map(|most| most.saturating_sub(maker.searched_positions()))
        };
        let (mut progress, mut done) = (Progress::new(0, "searches").quietly(), 0);
        while !STOP.load(Relaxed) && self.minutes.is_none_or(|time| began.elapsed() < time) {
            let round =
                left(maker).unwrap_or(usize::MAX).min(POSITIONS_A_ROUND_AND_THREAD * threads);
            let count @ 1.. = maker.grow(&workers, limits, round)? else { break };
            self.save(&maker.book, setup.game().name)?;
            done += count;
            let in_time = self
                .minutes
                .map(|time| (done as f64 * time.div_duration_f64(began.elapsed())) as usize);
            progress.set_total(
                in_time.into_iter().chain(left(maker).map(|left| done + left)).min().unwrap_or(0)
                    as u64,
            );
            progress.advance(count as u64, || summary(maker, &setup.start));
        }
        Ok(())
    }
}

fn summary(maker: &Bookmaker, start: &Board) -> String {
    let (book, mut board) = (&maker.book, start.clone());
    let mut text = format!(
        "{} positions, of which {} were searched",
        book.entries.len(),
        maker.searched_positions()
    );
    while let Some(best) = book.moves(&board).first().filter(|_| board.plies() < 10)
        && board.play_word(&best.mv).is_ok()
    {}
    if let Some(score) = book.entry(start).and_then(|entry| entry.score) {
        text += &format!(
            "; {} by {}",
            wording::short_score(score, &start.game()),
            board.written_from(0).join(" ")
        );
    }
    text
}
