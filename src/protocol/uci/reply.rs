//! From events to lines.

use super::Dialect;
use super::command::Fault;
use crate::engine::{Conclusion, Declaration, Event, Progress, PvLine};
use crate::game::Score;
use crate::game::setting::Domain;
use crate::protocol::output::Output;
use crate::search::{Bound, nodes_per_second};

/// How this client wants its replies.
#[derive(Clone, Copy)]
pub struct Style {
    pub dialect: Dialect,
    pub shows_win_draw_loss: bool,
}

pub fn write_fault(output: &mut Output, fault: &Fault) {
    let (Fault::Error(message) | Fault::Warning(message)) = fault;
    let kind = if matches!(fault, Fault::Error(_)) { "error" } else { "warning" };
    output.line(format_args!("info string {kind}: {}", message.replace(char::is_control, " ")));
}

pub fn declaration(Declaration { name, domain, default, .. }: &Declaration) -> String {
    let details = match domain {
        Domain::Range(min, max) => format!("spin default {default} min {min} max {max}"),
        Domain::Switch => format!("check default {default}"),
        Domain::Choice(choices) => format!("combo default {default} var {}", choices.join(" var ")),
        Domain::Text if default.is_empty() => "string default <empty>".into(),
        Domain::Text => format!("string default {default}"),
        Domain::Button => "button".into(),
    };
    format!("option name {name} type {details}")
}

impl Style {
    pub fn write_event(self, output: &mut Output, event: &Event) {
        match event {
            Event::Progress(progress) => {
                for (number, line) in (1..).zip(&progress.lines) {
                    output.line(self.info(progress, number, line));
                }
            }
            Event::NothingToSearch(score) => {
                output.line(format_args!("info depth 0 score {}", self.score(*score)));
            }
            Event::Counted { mv, leaves } => output.line(format_args!("{mv}: {leaves}")),
            Event::Failed(failure) => write_fault(output, &Fault::Error(failure.to_string())),
            Event::Finished(conclusion) => self.write_conclusion(output, conclusion),
        }
    }

    pub fn write_conclusion(self, output: &mut Output, conclusion: &Conclusion) {
        match conclusion {
            // UGI runners take only two words.
            Conclusion::Move { best, expected_reply: Some(reply) }
                if self.dialect == Dialect::Uci =>
            {
                output.line(format_args!("bestmove {best} ponder {reply}"));
            }
            Conclusion::Move { best, .. } => output.line(format_args!("bestmove {best}")),
            Conclusion::NoMove => output.line("bestmove (none)"),
            Conclusion::Leaves(Some(total)) => output.line(format_args!("Nodes searched: {total}")),
            Conclusion::Leaves(None) => {
                write_fault(output, &Fault::Warning("perft was stopped before its total".into()));
            }
        }
    }

    fn info(self, progress: &Progress, number: usize, line: &PvLine) -> String {
        let &Progress { depth, seldepth, nodes, time, hashfull, .. } = progress;
        let chances = match line.win_draw_loss.filter(|_| self.shows_win_draw_loss) {
            Some([win, draw, loss]) => format!(" wdl {win} {draw} {loss}"),
            None => String::new(),
        };
        let bound = match line.bound {
            Bound::Exact => "",
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
        };
        let confidence = progress
            .confidence
            .map_or_else(String::new, |percent| format!(" confidence {percent}"));
        let hits =
            progress.tablebase_hits.map_or_else(String::new, |hits| format!(" tbhits {hits}"));
        format!(
            "info depth {depth} seldepth {seldepth}{confidence} multipv {number} \
             score {}{bound}{chances} nodes {nodes} nps {} hashfull {hashfull}{hits} time {} pv {}",
            self.score(line.score),
            nodes_per_second(nodes, time),
            // Some clients drop a line with no time.
            time.as_millis().max(1),
            line.moves.join(" "),
        )
    }

    fn score(self, score: Score) -> String {
        let distance = match self.dialect {
            Dialect::Uci => score.mate_moves(),
            Dialect::Ugi => score.mate_plies(),
        };
        distance.map_or_else(|| format!("cp {}", score.0), |distance| format!("mate {distance}"))
    }
}
