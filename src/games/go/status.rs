//! Which stones are dead at the end of a game that was not played out.

use super::GoSearcher;
use super::eval::{GoWeights, Judge};
use super::rules::{Board, Go, Points};
use crate::game::{GameHistory, Side};
use crate::search::{Limits, Table, ThreadPool};

/// The nodes of a move in a playout, times the points of the board, times the empty ones. So any
/// playout takes about as long.
const EFFORT: u64 = 1_000_000;

pub struct Status {
    pub dead: Points,
    /// Those that live by a liberty that neither side can fill.
    pub in_seki: Points,
    /// The position without the dead stones.
    pub cleared: Go,
}

impl Status {
    /// The engine plays the game out twice, with each side first. A chain is dead if its points end
    /// as the opponent's both times, and where the two differ, the evaluation decides.
    pub fn of(position: &Go, weights: &GoWeights) -> Self {
        let (board, frame) = (&position.board, &position.board.geometry.frame);
        let mut black_hold = vec![0.0; board.geometry.area()];
        for (to_move, sign) in Side::BOTH.into_iter().zip([1.0, -1.0]) {
            let start = Go { to_move, passes: 0, ko: None, ..position.clone() };
            let estimate = Judge::default().judge(&start, weights).ownership.clone();
            let [black, white] = frame.areas(played_out(start, weights).board.stones());
            for (point, hold) in black_hold.iter_mut().enumerate() {
                *hold += f32::from(black.contains(point)) - f32::from(white.contains(point))
                    + sign * estimate[point] / 2.0;
            }
        }
        let mut dead = Points::NONE;
        for (stones, sign) in board.stones().into_iter().zip([1.0, -1.0]) {
            let is_lost =
                |chain: &Points| sign * chain.iter().map(|it| black_hold[it]).sum::<f32>() < 0.0;
            dead = frame.parts(stones).filter(is_lost).fold(dead, |dead, chain| dead | chain);
        }
        let living = board.stones().map(|stones| stones - dead);
        let board = Board::with_stones(position.size(), living);
        let is_standoff = |&point: &usize| {
            Side::BOTH.iter().all(|&side| {
                board.liberties_after(point, side, 2) < 2
                    && board.victims(point, side).next().is_none()
            })
        };
        let shared = board.empties() & frame.around(living[0]) & frame.around(living[1]);
        let next_to_standoff = frame.around(shared.iter().filter(is_standoff).collect());
        let in_seki =
            frame.flood(next_to_standoff, living[0]) | frame.flood(next_to_standoff, living[1]);
        Self { dead, in_seki, cleared: Go { board, ..position.clone() } }
    }
}

fn played_out(start: Go, weights: &GoWeights) -> Go {
    let table = &mut Table::new(1).expect("there is memory for a small table");
    let (area, mut pool) =
        (start.board.geometry.area(), ThreadPool::<GoSearcher>::new(weights.clone()));
    let nodes = EFFORT / area as u64 / start.board.empties().count().max(25) as u64;
    let (mut history, limits) =
        (GameHistory::new(start), Limits { nodes: Some(nodes), ..Limits::default() });
    while history.moves().len() < 2 * area
        && let Some(report) = pool.best_move(&history, limits, table)
    {
        history.play(report.lines[0].moves[0]);
    }
    history.position().clone()
}
