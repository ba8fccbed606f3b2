//! Searching aloud, in the form of Leela Zero's `lz-analyze`.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, never, select, tick};

use super::super::input::InputLine;
use super::Connection;
use crate::engine::{Order, Progress, PvLine, Summary};
use crate::games::go::rules::{Go, POINT};
use crate::search::Control;

/// An analysis shows at least this many moves.
pub const FEWEST_LINES: usize = 5;

impl Connection {
    /// Reports at every `interval` and at the end. A line from `input`, or its end, stops the search,
    /// and that line is returned.
    pub(super) fn search_aloud(
        &mut self,
        order: Order,
        interval: Duration,
        input: Option<&Receiver<InputLine>>,
    ) -> io::Result<(Summary, Option<InputLine>)> {
        let control = Arc::new(Control::timed_from(Instant::now()));
        self.engine.start_search(&self.board, order, Arc::clone(&control));
        let (mut summary, mut interruption, mut input) = (Summary::default(), None, input.cloned());
        let (ticks, silence) = (tick(interval), never());
        while !summary.is_finished {
            select! {
                recv(self.engine.events()) -> event => {
                    summary.add(event.expect("the search thread survives its jobs"));
                }
                recv(input.as_ref().unwrap_or(&silence)) -> line => {
                    control.stop();
                    (interruption, input) = (line.ok(), None);
                }
                recv(ticks) -> _ => self.report(&summary)?,
            }
        }
        self.report(&summary)?;
        Ok((summary, interruption.or_else(|| input?.recv().ok())))
    }

    fn report(&mut self, summary: &Summary) -> io::Result<()> {
        if let Some(Progress { lines, .. }) = &summary.progress {
            let infos =
                lines.iter().enumerate().map(|(order, line)| info(self.position(), order, line));
            self.output.line(Vec::from_iter(infos).join(" "));
        }
        self.output.flush()
    }
}

fn info(position: &Go, order: usize, line: &PvLine) -> String {
    let lead = f64::from(line.score.0) / f64::from(POINT);
    // The engine plays for points. This curve only stands in for a chance, as the form demands one.
    let doubt = 0.5 + f64::from(position.board.empties().count()).sqrt() / 3.0;
    let winrate = (10_000.0 / (1.0 + (-lead / doubt).exp())).round();
    let moves = Vec::from_iter(line.moves.iter().map(|mv| super::vertex(mv)));
    format!(
        "info move {} visits {} winrate {winrate} scoreLead {lead} order {order} pv {}",
        moves[0],
        line.nodes.max(1),
        moves.join(" ")
    )
}
