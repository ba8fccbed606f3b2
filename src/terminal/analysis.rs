//! The commands that search and show what they found: `go` and `tree`.

use std::time::Duration;

use console::style;
use supports_unicode::supports_unicode;

use super::conversation::Conversation;
use super::words::{self, SCORE_WIDTH};
use crate::analysis::{self, Branch, wording};
use crate::engine::{Board, Conclusion, Event, Order, Progress, Spelling};
use crate::game::{Score, bare_move};
use crate::protocol::uci::Go;
use crate::search::Bound;
use crate::support::text::quoted;

const USUAL_TREE_PLIES: usize = 3;
const MOST_TREE_PLIES: usize = 5;
const NO_MOVE: &str = "the search found no move";

impl Conversation<'_> {
    /// The game, unless there is nothing left to search in it.
    pub fn open_game(&self) -> Result<Board, String> {
        let board = self.session.board();
        match self.session.ending().filter(|_| board.legal_moves(Spelling::Protocol).is_empty()) {
            Some(ending) => {
                Err(format!("the game is over: {}", wording::ending(&ending, &board.game())))
            }
            None => Ok(board.clone()),
        }
    }

    pub fn analyse(&mut self, go: Go) -> Result<(), String> {
        let board = self.open_game()?;
        for text in go.search_moves.iter().flatten().filter_map(|text| bare_move(text)) {
            board.read_move(text).map_err(|why| why.0)?;
        }
        let limits = go.limits(board.side_to_move(), board.game().white);
        let is_endless = go.infinite || !limits.is_bounded();
        let (side, advice) =
            (board.name_of_mover(), if is_endless { "; Ctrl-C stops" } else { "" });
        let heading =
            format!("Depth {:>SCORE_WIDTH$}    Time  Nodes  Line (for {side}{advice})", "Score");
        self.say(style(heading).bold().to_string());

        let order = Order { limits, options: self.engine.options, only_moves: go.search_moves };
        let (mut shown, mut unshown) = (None::<Progress>, None);
        let conclusion = self.run_job(
            |engine, control| engine.start_search(&board, order, control),
            is_endless,
            |conversation, event| {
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
                    conversation.say(progress_rows(&progress, &board));
                    (shown, unshown) = (Some(progress), None);
                }
            },
        );
        if let Some(last) = unshown {
            self.say(progress_rows(&last, &board));
        }
        if let Conclusion::Move { best, .. } = conclusion {
            self.say(format!("Best move: {}", style(board.written(&[best]).concat()).bold()));
        }
        Ok(())
    }

    pub fn perft(&mut self, depth: u32) {
        let board = self.session.board().clone();
        let conclusion = self.run_job(
            |engine, control| engine.start_perft(&board, depth, control),
            false,
            |conversation, event| {
                if let Event::Counted { mv, leaves } = event {
                    conversation.say(format!("{mv}: {leaves}"));
                }
            },
        );
        self.say(match conclusion {
            Conclusion::Leaves(Some(total)) => format!("Nodes searched: {total}"),
            _ => "Stopped before the total.".into(),
        });
    }

    /// `tree [PLIES]`
    pub fn tree(&mut self, plies: &str) -> Result<(), String> {
        let asked = if plies.is_empty() { Some(USUAL_TREE_PLIES) } else { plies.parse().ok() };
        let plies =
            asked.filter(|plies| (1..=MOST_TREE_PLIES).contains(plies)).ok_or_else(|| {
                format!("'tree' takes a depth from 1 to {MOST_TREE_PLIES}, not {}", quoted(plies))
            })?;
        let (board, mut rows) = (self.open_game()?, Vec::new());
        draw(&analysis::outline(self, &board, plies).ok_or(NO_MOVE)?, "", 1, &mut rows);
        let width = rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
        let heading = format!("The best moves and replies, scored for {}", board.name_of_mover());
        let mut text = style(heading).bold().to_string();
        for (label, score) in rows {
            text += &format!("\n{label:width$} {}", words::score_cell(score, board.game()));
        }
        self.say(text);
        Ok(())
    }
}

fn progress_rows(progress: &Progress, board: &Board) -> String {
    let (seconds, nodes) = (progress.time.as_secs_f64(), words::count(progress.nodes));
    let depth = progress.confidence.map_or(progress.depth.to_string(), |it| format!("{it}%"));
    let rows = progress.lines.iter().enumerate().map(|(nth, line)| {
        let score = words::score_cell(line.score, board.game());
        let mark = match line.bound {
            Bound::Exact => ' ',
            Bound::Lower => '+',
            Bound::Upper => '-',
        };
        let start = match nth {
            0 => format!("{depth:>5} {score}{mark}{seconds:6.2}s {nodes:>6} "),
            _ => format!("{:5} {score} {:15}", "", ""),
        };
        words::row(&start, &board.written(&line.moves))
    });
    rows.collect::<Vec<_>>().join("\n")
}

/// A label for each branch at `ply` and below, with its score as seen from the root.
fn draw(branches: &[Branch], indent: &str, ply: usize, rows: &mut Vec<(String, Score)>) {
    let [fork, corner, trunk] =
        if supports_unicode() { ["├─", "└─", "│"] } else { ["|-", "`-", "|"] };
    for (nth, Branch { name, score, replies }) in branches.iter().enumerate() {
        let (joint, below) = if nth + 1 < branches.len() { (fork, trunk) } else { (corner, " ") };
        let score = if ply % 2 == 1 { *score } else { -*score };
        rows.push((format!("{indent}{joint} {name}"), score.seen_from_root(ply - 1)));
        draw(replies, &format!("{indent}{below}  "), ply + 1, rows);
    }
}
