//! A fixed amount of search, whose node count identifies the search and whose time measures it.

use std::io;
use std::time::{Duration, Instant};

use super::{Limits, Searcher, Table, ThreadPool, WeightsOf};
use crate::game::{Game, GameHistory, Notation, Variant, mix};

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

/// Searches each of the game's bench positions on one thread, and reports it.
pub fn bench<S: Searcher>(
    weights: WeightsOf<S>,
    depth: Option<u32>,
    mut report: impl FnMut(BenchResult) -> io::Result<()>,
) -> io::Result<()> {
    let mut table = Table::new(TABLE_MEBIBYTES)?;
    for history in positions::<S>() {
        table.write_zeros();
        let limits = Limits::depth(depth.unwrap_or(S::BENCH_DEPTH));
        let started = Instant::now();
        if let Some(found) =
            ThreadPool::<S>::new(weights.clone()).best_move(&history, limits, &mut table)
        {
            let (time, position) = (started.elapsed(), history.position());
            let best_move = position.move_text(found.lines[0].moves[0], Variant::Standard);
            report(BenchResult {
                position: position.position_text(),
                best_move,
                nodes: found.nodes,
                time,
            })?;
        }
    }
    Ok(())
}

/// The searcher's own positions, or else every third one of a fixed, arbitrary game.
fn positions<S: Searcher>() -> Vec<GameHistory<S::Game>> {
    if !S::BENCH_POSITIONS.is_empty() {
        let parse = |text| S::Game::parse_position(text, &mut Vec::new());
        let positions = S::BENCH_POSITIONS.lines().map(parse);
        return positions
            .map(|parsed| GameHistory::new(parsed.expect("bench positions are legal")))
            .collect();
    }
    let (mut history, mut chosen) = (GameHistory::new(S::Game::start()), Vec::new());
    while history.moves().len() < 36 && history.outcome().is_none() {
        if history.moves().len().is_multiple_of(3) {
            chosen.push(history.clone());
        }
        let moves = history.position().legal_moves();
        history.play(moves[(mix(history.moves().len() as u64) % moves.len() as u64) as usize]);
    }
    chosen
}
