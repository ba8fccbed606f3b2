//! One position of the file: the answers that it expects, and its search.

use std::time::{Duration, Instant};

use anyhow::bail;

use crate::engine::{Engine, GameKind, Spelling, Transcript};
use crate::game::Score;
use crate::records::{Answers, Loaded, ReadError};
use crate::search::{Bound, Iteration, Limits, MAX_DEPTH};

pub struct Problem {
    pub loaded: Loaded,
    pub answers: Answers,
    pub game: GameKind,
    transcript: Transcript,
}

/// What a search found, with moves as the protocols spell them.
#[derive(Default)]
pub struct Analysis {
    pub score: Score,
    /// Set if the limit fell while the score was known only from one side.
    pub bound: Option<Bound>,
    pub is_exact: bool,
    pub depth: u32,
    pub nodes: u64,
    pub time: Duration,
    /// Empty if the game is over.
    pub line: Vec<String>,
    /// `None` if the file expects nothing.
    pub is_right: Option<bool>,
}

impl Problem {
    pub fn new(loaded: Loaded, game: GameKind) -> Result<Self, ReadError> {
        let transcript = loaded.board.transcript(Spelling::Protocol(None));
        let spell = |mv: &str| {
            let longer = game.respell(&transcript, [mv], Spelling::Protocol(None));
            let moves = longer.map_err(|why| why.0)?.moves;
            Ok(moves.into_iter().nth(transcript.moves.len()).unwrap_or_default())
        };
        let answers = Answers::parse(&loaded.operations, spell)
            .map_err(|problem| ReadError { line: loaded.line, problem })?;
        Ok(Self { loaded, answers, game, transcript })
    }

    /// A line from the position, as game records write it.
    pub fn written(&self, line: &[impl AsRef<str>]) -> Vec<String> {
        let longer = self.game.respell(&self.transcript, line, Spelling::Record);
        let moves = longer.map(|longer| longer.moves).unwrap_or_default();
        moves.into_iter().skip(self.transcript.moves.len()).collect()
    }

    pub fn analyse(&self, engine: &mut Engine, limits: Limits) -> anyhow::Result<Analysis> {
        self.transcript.replay(engine.board_mut())?;
        engine.settings.variant = self.transcript.variant;
        engine.forget();
        let summary = engine.search(limits, Instant::now());
        if let Some(failure) = summary.failure {
            let position = self.loaded.board.position_text();
            bail!("the search of {position} failed, which is a bug: {}", failure.0);
        }
        // Only a game that is over makes no progress.
        let mut analysis = Analysis { score: summary.score, is_exact: true, ..Analysis::default() };
        if let Some(mut progress) = summary.progress {
            let has_seen_all = self.game.can_be_solved
                && progress.depth == MAX_DEPTH
                && progress.deepest_ply < MAX_DEPTH as usize;
            analysis = Analysis {
                is_exact: has_seen_all || progress.confidence == Some(Iteration::CERTAIN),
                bound: Some(progress.lines[0].bound).filter(|&bound| bound != Bound::Exact),
                depth: progress.depth,
                nodes: progress.nodes,
                time: progress.time,
                line: progress.lines.swap_remove(0).moves,
                ..analysis
            };
        }
        let best = analysis.line.first().map(String::as_str);
        analysis.is_right = self.answers.are_met_by(best, analysis.score, analysis.is_exact);
        Ok(analysis)
    }
}
