//! `plyward analyse`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail, ensure};
use clap::value_parser;
use serde_json::json;

use super::progress::{Progress, note};
use crate::engine::{Board, Engine, GameKind, Spelling};
use crate::game::Score;
use crate::records::{self, Answers, Loaded, ReadError};
use crate::search::{Level, Limits, MAX_DEPTH, nodes_per_second};

const FILE_LIMIT_MIB: u64 = 256;

/// Search each position of a file, and check the answers that it gives
///
/// It reads FEN, EPD, OBF and move lists, one a line, and the last position of each game in PGN,
/// PDN or GGF. It checks EPD's bm, am and dm, and the scores of OBF.
#[derive(clap::Args)]
pub struct Arguments {
    /// The positions, or - for stdin
    file: PathBuf,

    /// Search each this deep
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,

    /// Search each for this many nodes
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// Search each this long [default: 1000, if there is no other limit]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..))]
    movetime: Option<u64>,

    /// Solve each to the end of the game, however long that takes (not chess or checkers)
    #[arg(long, conflicts_with_all = ["depth", "nodes", "movetime"])]
    exact: bool,

    /// Threads for each search
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,

    /// The size of the hash table, which is cleared for each position
    #[arg(long, value_name = "MIB", default_value_t = 16, value_parser = value_parser!(u32).range(1..))]
    hash: u32,

    /// The evaluation, as for the EvalFile option [default: the built-in one]
    #[arg(long, value_name = "WEIGHTS")]
    weights: Option<String>,

    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

/// What a search found, with moves as the protocols spell them.
#[derive(Default)]
struct Analysis {
    score: Score,
    is_exact: bool,
    depth: u32,
    nodes: u64,
    time: Duration,
    /// Empty if the game is over.
    line: Vec<String>,
}

#[derive(Default)]
struct Totals {
    positions: u64,
    checked: u64,
    right: u64,
    bad: u64,
    nodes: u64,
    time: Duration,
}

impl Arguments {
    pub fn run(self, game: GameKind) -> anyhow::Result<ExitCode> {
        ensure!(
            !self.exact || game.can_be_solved,
            "--exact would never end in {}; set a limit",
            game.name
        );
        let (name, text) =
            (self.file.display(), super::input::read_text(&self.file, FILE_LIMIT_MIB)?);
        let count = records::count(&text, game);
        ensure!(count > 0, "{name} holds no position");
        let mut engine = self.engine(game)?;
        let (mut progress, mut totals) =
            (Progress::new(count as u64, "positions"), Totals::default());
        for loaded in records::read(&text, game) {
            match loaded.and_then(|loaded| Ok((answers(&loaded, game)?, loaded))) {
                Ok((answers, loaded)) => {
                    for repair in &loaded.repairs {
                        progress.note(&format!("warning: {name}: line {}: {repair}", loaded.line));
                    }
                    let analysis = self.analyse(&mut engine, &*loaded.board)?;
                    let best = analysis.line.first().map(String::as_str);
                    let verdict = answers.are_met_by(best, analysis.score, analysis.is_exact);
                    totals.add(&analysis, verdict);
                    let describe = if self.json { as_json } else { as_text };
                    progress.print(&describe(game, &loaded, &analysis, &answers, verdict))?;
                }
                Err(error) => {
                    totals.bad += 1;
                    progress.note(&format!("error: {name}: {error}"));
                }
            }
            progress.advance(1, || totals.tally());
        }
        drop(progress);
        if self.json {
            note(totals.summary())
        } else {
            writeln!(io::stdout(), "{}", totals.summary())?
        }
        Ok(if totals.bad == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn engine(&self, game: GameKind) -> anyhow::Result<Engine> {
        let mut engine = Engine::new(game)?;
        (engine.settings.threads, engine.settings.move_overhead) =
            (self.threads.into(), Duration::ZERO);
        engine
            .resize_table(self.hash as usize)
            .with_context(|| format!("cannot have --hash {}", self.hash))?;
        if let Some(path) = &self.weights {
            engine.use_weights(path).map_err(|why| anyhow!("cannot load {path}: {why}"))?;
        }
        Ok(engine)
    }

    fn limits(&self) -> Limits {
        let move_time = self.movetime.map(Duration::from_millis);
        let limits =
            Limits { depth: self.depth, nodes: self.nodes, move_time, ..Limits::default() };
        match limits.is_bounded() || self.exact {
            true => limits,
            false => Limits { move_time: Some(Duration::from_secs(1)), ..limits },
        }
    }

    fn analyse(&self, engine: &mut Engine, board: &dyn Board) -> anyhow::Result<Analysis> {
        let transcript = board.transcript(Spelling::Protocol(None));
        transcript.replay(engine.board_mut())?;
        engine.settings.variant = transcript.variant;
        engine.forget();
        let summary = engine.search(self.limits(), Instant::now());
        if let Some(failure) = summary.failure {
            bail!("the search of {} failed, which is a bug: {}", board.position_text(), failure.0);
        }
        let score = summary.score;
        let Some(mut progress) = summary.progress else {
            // The game is over.
            return Ok(Analysis { score, is_exact: true, ..Analysis::default() });
        };
        let has_seen_all = engine.game().can_be_solved
            && progress.depth == MAX_DEPTH
            && progress.deepest_ply < MAX_DEPTH as usize;
        Ok(Analysis {
            score,
            is_exact: has_seen_all || progress.confidence == Some(Level::CERTAIN),
            depth: progress.depth,
            nodes: progress.nodes,
            time: progress.time,
            line: progress.lines.swap_remove(0).moves,
        })
    }
}

/// `moves` from the end of `board`, in another spelling.
fn respell(
    game: GameKind,
    board: &dyn Board,
    moves: &[&str],
    spelling: Spelling,
) -> Result<Vec<String>, String> {
    let mut copy = (game.new_board)();
    copy.set_up(Some(&board.position_text())).map_err(|error| error.0)?;
    moves.iter().try_for_each(|mv| copy.play_word(mv)).map_err(|error| error.0)?;
    Ok(copy.transcript(spelling).moves)
}

fn answers(loaded: &Loaded, game: GameKind) -> Result<Answers, ReadError> {
    let spelling =
        Spelling::Protocol(Some(loaded.board.transcript(Spelling::Protocol(None)).variant));
    let spell = |mv: &str| {
        Ok(respell(game, &*loaded.board, &[mv], spelling)?.into_iter().next().unwrap_or_default())
    };
    Answers::parse(&loaded.operations, spell)
        .map_err(|problem| ReadError { line: loaded.line, problem })
}

fn as_text(
    game: GameKind,
    loaded: &Loaded,
    analysis: &Analysis,
    answers: &Answers,
    verdict: Option<bool>,
) -> String {
    let for_people =
        |moves: &[&str]| respell(game, &*loaded.board, moves, Spelling::Record).unwrap_or_default();
    let line = for_people(&analysis.line.iter().map(String::as_str).collect::<Vec<_>>());
    let label = answers.id.clone().unwrap_or_else(|| format!("line {}", loaded.line));
    let reach =
        if analysis.is_exact { "exact".into() } else { format!("depth {}", analysis.depth) };
    let verdict = match verdict {
        Some(true) => "right  ".into(),
        Some(false) => {
            format!("WRONG, expected {}  ", answers.describe(|mv| for_people(&[mv]).concat()))
        }
        None => String::new(),
    };
    let text = format!(
        "{:<9} {:<7} {:>7}  {reach:<8} {:>7.2} s  {verdict}{}",
        label.replace(char::is_control, " "),
        line.first().map_or("(none)", String::as_str),
        analysis.score.to_string(),
        analysis.time.as_secs_f64(),
        line.join(" "),
    );
    text.trim_end().into()
}

fn as_json(
    _: GameKind,
    loaded: &Loaded,
    analysis: &Analysis,
    answers: &Answers,
    verdict: Option<bool>,
) -> String {
    let score = analysis.score;
    let object = json!({
        "line": loaded.line,
        "id": answers.id,
        "position": loaded.board.position_text(),
        "move": analysis.line.first(),
        "score": score.mate_moves().map_or(json!({"cp": score.0}), |moves| json!({"mate": moves})),
        "exact": analysis.is_exact,
        "depth": analysis.depth,
        "nodes": analysis.nodes,
        "time_ms": analysis.time.as_millis(),
        "pv": analysis.line,
        "correct": verdict,
    });
    object.to_string()
}

impl Totals {
    fn add(&mut self, analysis: &Analysis, verdict: Option<bool>) {
        self.positions += 1;
        self.checked += u64::from(verdict.is_some());
        self.right += u64::from(verdict == Some(true));
        (self.nodes, self.time) = (self.nodes + analysis.nodes, self.time + analysis.time);
    }

    fn tally(&self) -> String {
        let right =
            (self.checked > 0).then(|| format!(", {} of {} right", self.right, self.checked));
        let bad = (self.bad > 0).then(|| format!(", {} unreadable", self.bad));
        format!(
            "{} analysed{}{}",
            self.positions,
            right.unwrap_or_default(),
            bad.unwrap_or_default()
        )
    }

    fn summary(&self) -> String {
        let (nodes, seconds) = (self.nodes, self.time.as_secs_f64());
        format!(
            "{}; {nodes} nodes in {seconds:.2} s, {} nps",
            self.tally(),
            nodes_per_second(nodes, self.time)
        )
    }
}
