//! The commands that search and show what they found: `go`, `hint`, `why` and `tree`.

use std::cmp::Reverse;
use std::time::Duration;

use console::style;

use super::game::Game;
use super::session::Session;
use super::words::{self, SCORE_WIDTH};
use crate::engine::{Conclusion, Event, Order, Progress, Summary, Variation};
use crate::game::{Score, Variant};
use crate::protocol::uci::Go;
use crate::search::{Bound, Limits};
use crate::support::text::quoted;
use crate::tree::Opponent;

const HINT_TIME: Duration = Duration::from_secs(1);
const WHY_TIME: Duration = Duration::from_secs(2);
const TIME_PER_BRANCHING: Duration = Duration::from_millis(150);
const USUAL_TREE_PLIES: usize = 3;
const MOST_TREE_PLIES: usize = 5;
const TREE_MOVES: usize = 3;
const TREE_REPLIES: usize = 2;

/// A move, its score for the side that plays it, and the best replies.
struct Branch {
    name: String,
    score: Score,
    replies: Vec<Branch>,
}

impl Session<'_> {
    /// The game, unless there is nothing left to search in it.
    fn open_game(&self) -> Result<Game, String> {
        let (game, board) = (self.game(), self.handler.engine.board());
        match board.outcome().filter(|_| board.legal_moves(Variant::Standard).is_empty()) {
            Some(outcome) => {
                Err(format!("the game is over: {}", words::result(outcome, game.kind)))
            }
            None => Ok(game),
        }
    }

    pub fn analyse(&mut self, go: Go) -> Result<(), String> {
        let (game, limits) = (self.open_game()?, self.handler.limits(&go));
        for text in go.search_moves.iter().flatten() {
            self.handler.engine.player().check_move(text).map_err(|why| why.0)?;
        }
        let is_endless = go.infinite || !limits.is_bounded();
        let (side, advice) = (side_name(&game), if is_endless { "; Ctrl-C stops" } else { "" });
        let heading =
            format!("Depth {:>SCORE_WIDTH$}    Time  Nodes  Line (for {side}{advice})", "Score");
        self.say(style(heading).bold().to_string());

        let order = Order { limits, only_moves: go.search_moves };
        let (mut shown, mut unshown) = (None::<Progress>, None);
        let conclusion = self.run_job(
            |engine, control| engine.start_search(order, control),
            is_endless,
            |session, event| {
                let Event::Progress(progress) = event else { return };
                // A solved game gives the same line at every depth.
                let is_old = |last: &Progress| {
                    last.lines == progress.lines
                        && progress.depth as usize > 3 + last.lines[0].moves.len()
                        && progress.time < last.time + Duration::from_secs(1)
                };
                if shown.as_ref().is_some_and(is_old) {
                    unshown = Some(progress);
                } else {
                    session.say(progress_rows(&progress, &game));
                    (shown, unshown) = (Some(progress), None);
                }
            },
        );
        if let Some(last) = unshown {
            self.say(progress_rows(&last, &game));
        }
        if let Conclusion::Move { best, .. } = conclusion {
            self.say(format!("Best move: {}", style(game.written(&[best]).concat()).bold()));
        }
        Ok(())
    }

    pub fn perft(&mut self, depth: u32) {
        let conclusion = self.run_job(
            |engine, control| engine.start_perft(depth, control),
            false,
            |session, event| {
                if let Event::Counted { mv, leaves } = event {
                    session.say(format!("{mv}: {leaves}"));
                }
            },
        );
        self.say(match conclusion {
            Conclusion::Leaves(Some(total)) => format!("Nodes searched: {total}"),
            _ => "Stopped before the total.".into(),
        });
    }

    /// The best `lines` moves at full strength, whatever level the opponent plays at.
    fn best_lines(&mut self, lines: usize, time: Duration) -> Result<Progress, String> {
        let mut settings = self.handler.engine.settings;
        (settings.lines, settings.limits_strength) = (lines, false);
        (settings.opponent, settings.move_overhead) = (Opponent::Perfect, Duration::ZERO);
        let limits = Limits { move_time: Some(time), ..Limits::default() };
        let mut summary = Summary::default();
        self.run_job(
            |engine, control| engine.start_search_as(settings, limits.into(), control),
            false,
            |_, event| summary.add(event),
        );
        summary.progress.ok_or_else(|| "the search found no move".into())
    }

    pub fn hint(&mut self) -> Result<(), String> {
        let game = self.open_game()?;
        let Variation { score, moves, .. } = &self.best_lines(1, HINT_TIME)?.lines[0];
        let (mv, score) = (game.written(&moves[..1]).concat(), words::score(*score, game.kind));
        self.say(format!("Try {} ({}: {score}).", style(mv).bold(), side_name(&game)));
        Ok(())
    }

    /// `why [MOVE ...]`: every move, or the best one and those named.
    pub fn why(&mut self, asked: &str) -> Result<(), String> {
        let game = self.open_game()?;
        let written = |word| Ok(game.after([word])?.written_from(game.plies()));
        let asked: Vec<_> = asked.split_whitespace().map(written).collect::<Result<_, String>>()?;
        let progress = self.best_lines(usize::MAX, WHY_TIME)?;
        let best = &progress.lines[0];
        let mut lines: Vec<_> =
            progress.lines.iter().map(|line| (line, game.written(&line.moves))).collect();
        if !asked.is_empty() {
            lines.retain(|(line, written)| *line == best || asked.contains(&written[..1].to_vec()));
        }
        let width = lines.iter().map(|(_, written)| written[0].len()).fold(4, usize::max);
        let (side, depth) = (side_name(&game), progress.depth);
        let heading = format!(
            "{:width$} {:>SCORE_WIDTH$}  Best answer (scores for {side}, depth {depth})",
            "Move", "Score"
        );
        let mut rows = vec![style(heading).bold().to_string()];
        for (line, written) in lines {
            let start =
                format!("{:width$} {} ", written[0], words::score_cell(line.score, game.kind));
            let answer = game.after(&line.moves[..1])?.written(&line.moves[1..]);
            rows.push(words::row(&start, &answer));
        }
        self.say(rows.join("\n"));
        Ok(())
    }

    /// `tree [PLIES]`
    pub fn tree(&mut self, plies: &str) -> Result<(), String> {
        let asked = if plies.is_empty() { Some(USUAL_TREE_PLIES) } else { plies.parse().ok() };
        let plies =
            asked.filter(|plies| (1..=MOST_TREE_PLIES).contains(plies)).ok_or_else(|| {
                format!("'tree' takes a depth from 1 to {MOST_TREE_PLIES}, not {}", quoted(plies))
            })?;
        let game = self.open_game()?;
        let branches = self.branches(&game, plies, TREE_MOVES);
        self.set_game(&game);
        let mut rows = Vec::new();
        draw(&branches?, "", 1, &mut rows);
        let width = rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
        let heading = format!("The best moves and replies, scored for {}", side_name(&game));
        let mut text = style(heading).bold().to_string();
        for (label, score) in rows {
            text += &format!("\n{label:width$} {}", words::score_cell(score, game.kind));
        }
        self.say(text);
        Ok(())
    }

    /// Searches each position of the tree, and backs the scores up from its tips by minimax.
    fn branches(&mut self, game: &Game, plies: usize, width: usize) -> Result<Vec<Branch>, String> {
        self.set_game(game);
        // Leaving out a single move would save little.
        let moves = game.board().legal_moves(Variant::Standard).len();
        let width = if moves == width + 1 { moves } else { width };
        let mut branches = Vec::new();
        for Variation { score, moves, .. } in self.best_lines(width, TIME_PER_BRANCHING)?.lines {
            let next = game.after(&moves[..1])?;
            let goes_on = plies > 1 && !self.is_interrupted && next.board().outcome().is_none();
            let replies =
                if goes_on { self.branches(&next, plies - 1, TREE_REPLIES)? } else { Vec::new() };
            let score = replies.first().map_or(score, |best| (-best.score).seen_from_root(1));
            branches.push(Branch { name: game.written(&moves[..1]).concat(), score, replies });
        }
        branches.sort_by_key(|branch| Reverse(branch.score));
        Ok(branches)
    }
}

fn side_name(game: &Game) -> &'static str {
    game.kind.side_names[game.side_to_move().index()]
}

fn progress_rows(progress: &Progress, game: &Game) -> String {
    let (seconds, nodes) = (progress.time.as_secs_f64(), words::count(progress.nodes));
    let depth = progress.confidence.map_or(progress.depth.to_string(), |it| format!("{it}%"));
    let rows = progress.lines.iter().enumerate().map(|(nth, line)| {
        let score = words::score_cell(line.score, game.kind);
        let mark = match line.bound {
            Bound::Exact => ' ',
            Bound::Lower => '+',
            Bound::Upper => '-',
        };
        let start = match nth {
            0 => format!("{depth:>5} {score}{mark}{seconds:6.2}s {nodes:>6} "),
            _ => format!("{:5} {score} {:15}", "", ""),
        };
        words::row(&start, &game.written(&line.moves))
    });
    rows.collect::<Vec<_>>().join("\n")
}

/// A label for each branch at `ply` and below, with its score as seen from the root.
fn draw(branches: &[Branch], indent: &str, ply: usize, rows: &mut Vec<(String, Score)>) {
    let [fork, corner, trunk] =
        if words::has_unicode() { ["├─", "└─", "│"] } else { ["|-", "`-", "|"] };
    for (nth, Branch { name, score, replies }) in branches.iter().enumerate() {
        let (joint, below) = if nth + 1 < branches.len() { (fork, trunk) } else { (corner, " ") };
        let score = if ply % 2 == 1 { *score } else { -*score };
        rows.push((format!("{indent}{joint} {name}"), score.seen_from_root(ply - 1)));
        draw(replies, &format!("{indent}{below}  "), ply + 1, rows);
    }
}
