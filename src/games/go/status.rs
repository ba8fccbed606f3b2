//! Which stones are dead at the end of a game that was not played out.

use super::eval::{GoWeights, Judge};
use super::rules::{Board, Go, Points};
use crate::game::Side;

pub struct Status {
    pub dead: Points,
    /// Those that live by a liberty that neither side can fill.
    pub in_seki: Points,
    /// The position without the dead stones.
    pub cleared: Go,
}

impl Status {
    /// A chain is dead if the evaluation gives its points to the opponent, on average over who moves.
    pub fn of(position: &Go, weights: &GoWeights) -> Self {
        let (board, frame, mut judge) =
            (&position.board, &position.board.geometry.frame, Judge::default());
        let ownership = Side::BOTH.map(|to_move| {
            judge.judge(&Go { to_move, ko: None, ..position.clone() }, weights).ownership.clone()
        });
        let mut dead = Points::NONE;
        for side in Side::BOTH {
            let hold =
                |point: usize| ownership[side.index()][point] - ownership[(!side).index()][point];
            let chains = frame.parts(board.stones()[side.index()]);
            let lost = chains.filter(|chain| chain.iter().map(hold).sum::<f32>() < 0.0);
            dead = lost.fold(dead, |dead, chain| dead | chain);
        }
        let living = board.stones().map(|stones| stones - dead);
        let board = Board::with_stones(position.size(), living);
        let is_standoff = |&point: &usize| {
            Side::BOTH.iter().all(|&side| board.liberties_after(point, side, 2) < 2)
        };
        let shared = board.empties() & frame.around(living[0]) & frame.around(living[1]);
        let next_to_standoff = frame.around(shared.iter().filter(is_standoff).collect());
        let in_seki =
            frame.flood(next_to_standoff, living[0]) | frame.flood(next_to_standoff, living[1]);
        Self { dead, in_seki, cleared: Go { board, ..position.clone() } }
    }
}
