//! Ending a game early, on the scores that the engines report.

use std::fmt;

use crate::arena::keys::{self, Key};
use crate::game::{Score, Side};

const MOST: usize = 1_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Adjudication {
    pub resign: Option<ResignRule>,
    pub draw: Option<DrawRule>,
}

#[derive(Clone, Copy, Debug)]
pub struct ResignRule {
    moves: usize,
    score: i32,
    /// The winner has to agree.
    two_sided: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct DrawRule {
    from_move: usize,
    moves: usize,
    score: i32,
}

impl ResignRule {
    pub fn from_keys(keys: &[Key]) -> Result<Self, String> {
        let mut rule = Self { moves: 3, score: 600, two_sided: false };
        for key in keys {
            match key.name.as_str() {
                "movecount" => rule.moves = key.number(1..=MOST)?,
                "score" => rule.score = key.number(1..=MOST as i32)?,
                "twosided" => rule.two_sided = key.choice(&[("true", true), ("false", false)])?,
                _ => return Err(keys::unknown(key, &["movecount", "score", "twosided"])),
            }
        }
        Ok(rule)
    }
}

impl DrawRule {
    pub fn from_keys(keys: &[Key]) -> Result<Self, String> {
        let mut rule = Self { from_move: 40, moves: 8, score: 10 };
        for key in keys {
            match key.name.as_str() {
                "movenumber" => rule.from_move = key.number(0..=MOST)?,
                "movecount" => rule.moves = key.number(1..=MOST)?,
                "score" => rule.score = key.number(0..=MOST as i32)?,
                _ => return Err(keys::unknown(key, &["movenumber", "movecount", "score"])),
            }
        }
        Ok(rule)
    }
}

impl fmt::Display for ResignRule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "movecount={} score={} twosided={}", self.moves, self.score, self.two_sided)
    }
}

impl fmt::Display for DrawRule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "movenumber={} movecount={} score={}", self.from_move, self.moves, self.score)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Win(Side),
    Draw,
}

/// Follows the scores of one game.
#[derive(Default)]
pub struct Adjudicator {
    rules: Adjudication,
    /// By side, for how many of its moves in a row it has seen itself losing, and winning.
    losing: [usize; 2],
    winning: [usize; 2],
    level_plies: usize,
}

impl Adjudicator {
    pub fn new(rules: Adjudication) -> Self {
        Self { rules, ..Self::default() }
    }

    /// Takes the score with which `mover` made the move of that number.
    pub fn observe(&mut self, number: usize, mover: Side, score: Option<Score>) -> Option<Ruling> {
        let extend = |streak: &mut usize, holds: &dyn Fn(i32) -> bool| {
            *streak = if score.is_some_and(|score| holds(score.0)) { *streak + 1 } else { 0 };
        };
        if let Some(rule) = self.rules.resign {
            extend(&mut self.losing[mover.index()], &|score| score <= -rule.score);
            extend(&mut self.winning[mover.index()], &|score| score >= rule.score);
            let has_lost = |side: &Side| {
                let is_agreed = !rule.two_sided || self.winning[(!*side).index()] >= rule.moves;
                is_agreed && self.losing[side.index()] >= rule.moves
            };
            if let Some(loser) = Side::BOTH.into_iter().find(has_lost) {
                return Some(Ruling::Win(!loser));
            }
        }
        let rule = self.rules.draw?;
        extend(&mut self.level_plies, &|score| score.abs() <= rule.score);
        (number >= rule.from_move && self.level_plies >= 2 * rule.moves).then_some(Ruling::Draw)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::keys::parse_all;

    /// The ruling and its ply. 999 stands for a move with no score.
    fn ruling(rules: Adjudication, scores: &[i32]) -> Option<(usize, Ruling)> {
        let mut adjudicator = Adjudicator::new(rules);
        scores.iter().enumerate().find_map(|(ply, &score)| {
            let score = (score != 999).then_some(Score(score));
            Some((ply, adjudicator.observe(1 + ply / 2, Side::BOTH[ply % 2], score)?))
        })
    }

    #[test]
    fn resigning_takes_an_unbroken_run_and_on_request_the_winners_agreement() {
        let rules = |words| Adjudication {
            resign: Some(ResignRule::from_keys(&parse_all(words)).unwrap()),
            draw: None,
        };
        let scores = [-500, 0, 999, 0, -500, 0, -400, 400, -400, 400];
        let win = Ruling::Win(Side::Second);
        assert_eq!(ruling(rules("movecount=2 score=400"), &scores), Some((6, win)));
        assert_eq!(ruling(rules("movecount=2 score=400 twosided=true"), &scores), Some((9, win)));
        assert_eq!(ruling(rules("movecount=2 score=401"), &scores), None);
    }

    #[test]
    fn a_draw_takes_level_scores_from_both_and_waits_for_its_move_number() {
        let rules = |words| Adjudication {
            resign: None,
            draw: Some(DrawRule::from_keys(&parse_all(words)).unwrap()),
        };
        let scores = [0, 11, 10, -10, 0, 0, 0, 0, 0];
        assert_eq!(ruling(rules("movenumber=1 movecount=2"), &scores), Some((5, Ruling::Draw)));
        assert_eq!(ruling(rules("movenumber=5 movecount=2"), &scores), Some((8, Ruling::Draw)));
        assert_eq!(ruling(rules("movenumber=1 movecount=4"), &scores), None);
    }
}
