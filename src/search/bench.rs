//! A fixed amount of search, whose node count identifies the search and whose time measures it.

use std::io;
use std::time::{Duration, Instant};

use super::{Limits, Searcher, Table, ThreadPool, WeightsOf};
use crate::game::{GameHistory, Notation, mix, setting};

const TABLE_MEBIBYTES: usize = 16;

pub struct BenchResult {
    pub position: String,
    pub best_move: String,
    pub nodes: u64,
    pub time: Duration,
}

pub fn nodes_per_second(nodes: u64, time: Duration) -> u64 {
    (nodes as f64 / time.as_secs_f64().max(1e-6)) as u64
}

#[derive(Clone, Copy, Debug)]
pub struct Bench {
    pub depth: u32,
    /// One a line. Without any, every third position of a fixed, arbitrary game stands in.
    pub positions: &'static str,
}

impl Bench {
    /// Searches each position on one thread, and reports it.
    pub fn run<S: Searcher>(
        self,
        start: &S::Game,
        weights: &WeightsOf<S>,
        report: &mut dyn FnMut(BenchResult) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut table = Table::new(TABLE_MEBIBYTES)?;
        for history in self.histories(start) {
            table.write_zeros();
            let (started, mut pool) = (Instant::now(), ThreadPool::<S>::new(weights.clone()));
            if let Some(found) = pool.best_move(&history, Limits::depth(self.depth), &mut table) {
                let (time, nodes, position) = (started.elapsed(), found.nodes, history.position());
                let best_move = position.move_text(found.lines[0].moves[0]);
                report(BenchResult { position: position.position_text(), best_move, nodes, time })?;
            }
        }
        Ok(())
    }

    fn histories<G: Notation>(self, start: &G) -> Vec<GameHistory<G>> {
        if !self.positions.is_empty() {
            let parse = |text| setting::set_up_like(start, Some(text), &mut Vec::new());
            let positions = self.positions.lines().map(parse);
            return positions.map(|it| GameHistory::new(it.expect("it is legal"))).collect();
        }
        let (mut history, mut chosen) = (GameHistory::new(start.clone()), Vec::new());
        while history.moves().len() < 36 && history.outcome().is_none() {
            if history.moves().len().is_multiple_of(3) {
                chosen.push(history.clone());
            }
            let moves = history.legal_moves();
            history.play(moves[(mix(history.moves().len() as u64) % moves.len() as u64) as usize]);
        }
        chosen
    }
}
