//! Judging chess positions.

mod handwritten;

use super::rules::{Move, Position, Role};
use crate::cpu::Cpu;
use crate::game::{Evaluate, Game, Score};

/// No evaluation reaches this, which leaves room for mates in a 16-bit score.
pub const LIMIT: i32 = 20_000;

impl Evaluate for Position {
    type Weights = ();

    const DECISIVE_LEAD: Option<i32> = Some(700);

    fn evaluate(&self, _: &()) -> Score {
        faded(handwritten::evaluate(self), self)
    }

    fn material_lead(&self) -> i32 {
        let us = self.side_to_move();
        let lead = |role| self.pieces(us, role).len() as i32 - self.pieces(!us, role).len() as i32;
        Role::ALL.into_iter().map(|role| lead(role) * role.worth()).sum::<i32>() / 100
    }
}

/// A lead counts for less as the 50-move rule comes closer.
#[inline(always)]
pub fn faded(raw: i32, position: &Position) -> Score {
    let plies = position.reversible_plies().min(100) as i32;
    Score((raw * (256 - plies) / 256).clamp(-LIMIT, LIMIT))
}

/// Evaluates the positions along a search path.
pub struct Evaluator;

impl Evaluator {
    pub fn new(_: (), _: Cpu) -> Self {
        Self
    }

    pub fn set_root(&mut self, _: &Position) {}

    #[inline(always)]
    pub fn descend(&mut self, _ply: usize, _: &Position, _: Option<Move>) {}

    #[inline(always)]
    pub fn evaluate(&mut self, _ply: usize, position: &Position) -> i32 {
        handwritten::evaluate(position)
    }
}
