//! The exact value of a position on a small board, under positional superko.

mod entry;
mod proof;
mod small;
#[cfg(test)]
mod tests;

use self::entry::{DEEPEST, Slot};
use self::proof::{Prover, Question};
use self::small::{Position, Small, SmallBoard};
use super::rules::{Go, Move, POINT, Points};
use crate::game::{Game, GameHistory, Score};
use crate::search::{Stopped, Table, Watch, Window};
use crate::support::cpu::Cpu;

pub const LARGEST_SIZE: usize = small::MOST_POINTS.isqrt();

/// Values positions one move below a root.
pub struct Solver {
    board: SmallBoard,
    /// Up to the root.
    history: GameHistory<Go>,
}

fn small(position: &Go) -> Position {
    let ko = position.ko.map_or(Points::NONE, Points::only);
    Position {
        stones: position.stones_by_turn().map(Points::resized),
        ko,
        follows_pass: position.passes == 1,
    }
}

impl Solver {
    /// `None` if the board is too large.
    pub fn new(history: &GameHistory<Go>) -> Option<Self> {
        let geometry = history.position().board.geometry;
        (geometry.size <= LARGEST_SIZE)
            .then(|| Self { board: SmallBoard::new(geometry), history: history.clone() })
    }

    /// The fail-soft value of a move for the side that plays it. The search for it starts at `guess`.
    pub fn value(
        &self,
        mv: Move,
        (window, guess): (Window, Score),
        table: &Table,
        watch: &mut Watch,
    ) -> Result<Score, Stopped> {
        let (root, next) = (self.history.position(), self.history.position().play(mv));
        if next.is_over() {
            return Ok(Score(-next.count()));
        }
        let score = |lead: i32| Score(POINT * lead + root.own_komi());
        let lead_above = |score: Score| (score.0 - root.own_komi()).div_euclid(POINT) + 1;
        let (mut least, mut most) = (-self.board.frame.all.count(), self.board.frame.all.count());
        let mut target = lead_above(guess - POINT / 2);
        while least < most && score(most) > window.alpha && score(least) < window.beta {
            target = target
                .min(lead_above(window.beta - 1))
                .max(lead_above(window.alpha))
                .clamp(least + 1, most);
            if self.reaches(&next, target, table, watch)? {
                (least, target) = (target, target + 1);
            } else {
                most = target - 1;
            }
        }
        Ok(score(if score(most) <= window.alpha { most } else { least }))
    }

    /// Whether the side that has moved to `next` can end with this lead. The two sides try in turn to
    /// prove their case, ever deeper, since a plain search would get lost in cycles of captures.
    fn reaches(
        &self,
        next: &Go,
        target: i32,
        table: &Table,
        watch: &mut Watch,
    ) -> Result<bool, Stopped> {
        for depth in (0..).map(|depth: u32| depth.min(DEEPEST)) {
            for (side, target) in [(!next.to_move, target), (next.to_move, 1 - target)] {
                let stones =
                    |it: &Go| [side, !side].map(|side| it.board.stones()[side.index()].resized());
                let path: Vec<[Small; 2]> = self.history.positions().iter().map(stones).collect();
                let (board, cpu, root_length) = (&self.board, Cpu::detect(), path.len());
                let mut prover = Prover { board, table, watch, cpu, nodes: 0, path, root_length };
                let question = Question {
                    position: small(next),
                    target,
                    is_provers_turn: side == next.to_move,
                };
                if prover.ask(question, depth)?.is_proven {
                    return Ok(side != next.to_move);
                }
            }
        }
        unreachable!("the depths have no end")
    }

    /// The play after a move of this value, as far as the table still has both sides' proofs.
    pub fn line(&self, mv: Move, value: Score, table: &Table) -> Vec<Move> {
        let mut history = self.history.clone();
        let mut target = (value.0 - history.position().own_komi()) / POINT;
        history.play(mv);
        let next_move = || {
            let position = history.position();
            target = -target;
            let question = Question { position: small(position), target, is_provers_turn: true };
            let mv = match position.passes == 1 && self.board.count(question.position) == target {
                true => Move::PASS,
                false => {
                    let entry =
                        Slot::new(table, &self.board, question).read().filter(|it| it.is_proven)?;
                    entry.best?.first().map_or(Move::PASS, Move::at)
                }
            };
            history.legal_moves().contains(&mv).then(|| history.play(mv)).map(|()| mv)
        };
        std::iter::from_fn(next_move).collect()
    }
}
