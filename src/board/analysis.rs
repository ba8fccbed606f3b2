//! What the engine shows of the position on the board.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::tab::Tab;
use crate::analysis::review::{for_first_player, remark, review_last_move};
use crate::analysis::{self, Assessment, Halt, Runner, wording};
use crate::engine::{Board, Order, Progress, Spelling};
use crate::search::Limits;
use crate::session::{cells_of_move, gestures};
use crate::tree::{Algorithm, Extras, Format, Frontier, Report, Solution, Unfolding};

const LINES: usize = 3;
const PLIES_SHOWN: usize = 12;
/// The lines come first, and go on after the threat and the last move have been looked at.
const FIRST_LOOK: Duration = Duration::from_millis(250);
const TIME_FOR_THE_LAST_MOVE: Duration = Duration::from_millis(100);
/// A page that is left open must not keep a core busy.
const WHOLE_LOOK: Duration = Duration::from_secs(15);
const REDRAW_INTERVAL: Duration = Duration::from_millis(60);

impl Tab<'_> {
    pub fn analyse(&mut self) {
        let board = self.desk.session.board().clone();
        let _ = self.analyse_in_stages(&board);
        self.is_analysed = !self.is_interrupted();
    }

    pub fn analyse_without_limit(&mut self) -> Result<(), String> {
        let board = self.desk.session.board().clone();
        let _ = self.show_lines(&board, Limits::default(), 0, true);
        Ok(())
    }

    fn analyse_in_stages(&mut self, board: &Board) -> Result<(), Halt> {
        let best = self.show_lines(board, Limits::time(FIRST_LOOK), 0, false)?;
        if self.desk.session.reviewed_move().is_none()
            && let Some(last) = review_last_move(self, board, Limits::time(TIME_FOR_THE_LAST_MOVE))?
            && let Some(verdict) = &last.verdict
        {
            let (text, judgement) =
                (remark(&board.up_to(last.ply), verdict), verdict.judgement.map(|it| it.name()));
            self.send(json!({"type": "remark", "text": text, "judgement": judgement}));
        }
        if let Some((other, point)) = analysis::threat(self, board, &best)? {
            let (side, mv) = (other.name_of_mover(), other.respelled(&point.line[..1]).concat());
            let text = format!("{side} threatens {mv}, which {}.", point.text);
            self.send(json!({"type": "threat", "text": text, "cells": cells_of_first(&other, &point.line)}));
        }
        self.show_scores(board)?;
        self.show_lines(board, Limits::time(WHOLE_LOOK), best.depth, true).map(drop)
    }

    /// Sends them as they deepen, from the depth that the page has already.
    fn show_lines(
        &mut self,
        board: &Board,
        limits: Limits,
        shown_depth: u32,
        is_last: bool,
    ) -> Result<Assessment, Halt> {
        let lines = if self.engine.options.lines > 1 { self.engine.options.lines } else { LINES };
        let (order, mut sent) =
            (Order::new(limits, self.engine.options.for_analysis(lines)), None::<Instant>);
        let summary = self.search_aloud(board, order, |tab, progress| {
            if progress.depth >= shown_depth
                && sent.is_none_or(|time| time.elapsed() >= REDRAW_INTERVAL)
            {
                tab.send(lines_view(board, Some(progress), false));
                sent = Some(Instant::now());
            }
        });
        if self.is_interrupted() {
            return Err(Halt::Interrupted);
        }
        self.send(lines_view(board, summary.progress.as_ref(), is_last));
        Ok(Assessment::all(board, summary)?.swap_remove(0))
    }

    /// In a game where each move has a cell of its own.
    fn show_scores(&mut self, board: &Board) -> Result<(), Halt> {
        const MOST_SHOWN: usize = 24;
        const BEST_OF_MANY: usize = 10;
        let (gestures, game) = (gestures(board), board.game());
        if gestures.iter().any(|it| it.cells.len() > 1)
            || gestures.iter().all(|it| it.cells.is_empty())
        {
            return Ok(());
        }
        let scores = analysis::score_moves(self, board)?;
        // In Go most moves are hopeless, and their scores would only hide the board.
        let count = if scores.len() > MOST_SHOWN { BEST_OF_MANY } else { MOST_SHOWN };
        let label = |found: &Assessment| {
            let cell = gestures.iter().find(|it| it.mv == found.line[0])?.cells.first()?;
            Some(json!({"cell": cell, "text": wording::cell_score(found.score, &game)}))
        };
        let labels = Vec::from_iter(scores.iter().take(count).filter_map(label));
        if self.is_interrupted() {
            return Err(Halt::Interrupted);
        }
        self.send(json!({"type": "scores", "labels": labels}));
        Ok(())
    }

    /// As deep as is asked for, or as can be built in a moment.
    pub fn draw_tree(&mut self, depth: usize) -> Result<(), String> {
        const DEEPEST: usize = 4;
        const MOST_LEAVES: usize = 40_000;
        const NODES_DRAWN: usize = 120;
        let board = self.desk.session.board().clone();
        let moves = board.legal_moves(Spelling::Protocol).len();
        let deepest =
            (1..=DEEPEST).rfind(|&it| moves.saturating_pow(it as u32) <= MOST_LEAVES).unwrap_or(1);
        let (depth, engine) = (depth.clamp(1, deepest), self.engine.of(board.game()));
        let unfolding =
            Unfolding { depth: Some(depth), frontier: Frontier::Engine, is_for_people: true };
        let tree = engine.unfold(&board, unfolding).map_err(|why| why.0)?;
        let (solution, mut svg) = (Solution::new(&tree, Algorithm::AlphaBeta), Vec::new());
        let extras = Extras { trace: false, strategy: false };
        Report::new(&solution, Format::Svg, NODES_DRAWN)
            .write(extras, &mut svg)
            .map_err(|why| why.to_string())?;
        self.send(json!({"type": "tree", "svg": String::from_utf8_lossy(&svg), "depth": depth, "deepest": deepest}));
        Ok(())
    }
}

pub fn cells_of_first(board: &Board, line: &[String]) -> Vec<usize> {
    board.after(&line[..1]).map_or(Vec::new(), |next| cells_of_move(&next, board.plies(), &line[0]))
}

/// Without `progress` the game is over.
fn lines_view(board: &Board, progress: Option<&Progress>, is_done: bool) -> Value {
    let (game, found) = (
        board.game(),
        progress.map(|it| Assessment::of_progress(board, it.clone())).unwrap_or_default(),
    );
    let line = |found: &Assessment| {
        let (score, moves) = (
            for_first_player(found.score, board.side_to_move()),
            &found.line[..found.line.len().min(PLIES_SHOWN)],
        );
        json!({
            "score": wording::short_score(score, &game),
            "share": game.lore.yardstick.expectation(score),
            "label": wording::cell_score(found.score, &game),
            "moves": moves,
            "texts": board.written(moves),
            "cells": cells_of_first(board, moves),
        })
    };
    json!({
        "type": "lines",
        "depth": progress.map_or(0, |it| it.depth),
        "isExact": found.first().is_none_or(|it| it.is_exact),
        "isDone": is_done,
        "lines": Vec::from_iter(found.iter().map(line)),
    })
}
