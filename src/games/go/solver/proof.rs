//! Proving that one side can reach a score within so many plies, under positional superko.
//!
//! An answer is a strategy for its winner, which can depend on the path in two ways. A move of the
//! loser's may be forbidden by a position above the node: such an answer is never stored. Or a move
//! of the winner's may be forbidden on another path: so an answer carries a footprint of the
//! positions that the winner makes, and is used only where no earlier position fits it.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::entry::{Entry, Slot};
use super::small::{MOST_POINTS, Position, Small, SmallBoard};
use crate::games::go::rules::{Life, Points};
use crate::search::{Stopped, Table, Watch};
use crate::support::cpu::Cpu;

/// Whether the prover can end with a lead of `target` points, without komi.
#[derive(Clone, Copy, Debug)]
pub struct Question {
    pub position: Position,
    pub target: i32,
    pub is_provers_turn: bool,
}

/// What all the positions have in common that the moves of a strategy make.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// Each has these stones of the strategy's owner, and these of its opponent.
    pub kept: [Small; 2],
    /// Each has a stone of the owner's on one of these points.
    pub played: Small,
}

#[derive(Clone, Copy, Debug)]
pub struct Answer {
    /// If not, the other side holds out for the plies that were asked.
    pub is_proven: bool,
    pub footprint: Footprint,
    /// The earliest place in the path whose position forbids the loser a move.
    leans_on: usize,
}

impl Footprint {
    const NONE: Self = Self { kept: [Points([(1 << MOST_POINTS) - 1]); 2], played: Points::NONE };

    #[inline(always)]
    fn with(self, other: Self) -> Self {
        let kept = [self.kept[0] & other.kept[0], self.kept[1] & other.kept[1]];
        Self { kept, played: self.played | other.played }
    }
}

impl Answer {
    fn plain(is_proven: bool) -> Self {
        Self { is_proven, footprint: Footprint::NONE, leans_on: usize::MAX }
    }
}

pub struct Prover<'a, 'control> {
    pub board: &'a SmallBoard,
    pub table: &'a Table,
    pub watch: &'a mut Watch<'control>,
    pub cpu: Cpu,
    pub nodes: u64,
    /// The positions of the game and of the current line, with the prover's stones first.
    pub path: Vec<[Small; 2]>,
    /// The length of the path at the root.
    pub root_length: usize,
}

impl Prover<'_, '_> {
    /// The path ends with the parent of the position.
    pub fn ask(&mut self, question: Question, depth: u32) -> Result<Answer, Stopped> {
        self.cpu.run(
            #[inline(always)]
            || {
                self.watch.enter(self.path.len() + 1 - self.root_length)?;
                self.nodes += 1;
                if let Some(answer) = self.settle_at_once(question) {
                    return Ok(answer);
                } else if depth == 0 {
                    return Ok(Answer::plain(false));
                }
                let slot = Slot::new(self.table, self.board, question);
                let known = slot.read();
                if let Some(Entry { is_proven, footprint, .. }) =
                    known.filter(|it| it.is_proven || it.depth >= depth)
                    && self.is_clear(footprint, is_proven)
                {
                    return Ok(Answer { footprint, ..Answer::plain(is_proven) });
                }
                let ([own, other], nodes) = (question.position.stones, self.nodes);
                self.path.push(if question.is_provers_turn { [own, other] } else { [other, own] });
                let found = self.try_moves(question, depth, known.and_then(|entry| entry.best));
                self.path.pop();
                let (answer, best) = found?;
                let best = best.or(known.and_then(|entry| entry.best));
                slot.write(
                    Entry::new(answer, depth, best, answer.leans_on >= self.path.len()),
                    self.nodes - nodes,
                );
                Ok(answer)
            },
        )
    }

    /// By a second pass, or by unconditional life.
    #[inline(always)]
    fn settle_at_once(
        &self,
        Question { position, target, is_provers_turn }: Question,
    ) -> Option<Answer> {
        let needed = |is_prover| if is_prover { target } else { 1 - target };
        if position.follows_pass && self.board.count(position) >= needed(is_provers_turn) {
            return Some(Answer::plain(is_provers_turn));
        }
        for (stones, is_prover) in
            position.stones.into_iter().zip([is_provers_turn, !is_provers_turn])
        {
            let (frame, reach) = (&self.board.frame, stones | self.board.frame.around(stones));
            let is_enough = |area: Small| 2 * area.count() - frame.all.count() >= needed(is_prover);
            if is_enough(reach) {
                let life = Life::of(stones, frame);
                // The owner has only to capture what lies in its territory.
                let footprint =
                    Footprint { kept: [life.stones, Points::NONE], played: life.territory };
                if is_enough(life.area()) && self.is_clear(footprint, is_prover) {
                    return Some(Answer { footprint, ..Answer::plain(is_prover) });
                }
            }
        }
        None
    }

    /// Whether no position of the path can stand in the way of a strategy.
    #[inline(always)]
    fn is_clear(&self, Footprint { kept, played }: Footprint, is_provers: bool) -> bool {
        let owner = usize::from(!is_provers);
        !self.path.iter().any(|stones| {
            let (own, other) = (stones[owner], stones[1 - owner]);
            !(own & played).is_empty() && ((kept[0] - own) | (kept[1] - other)).is_empty()
        })
    }

    /// The answer, and the move that gives it if that is the winner's.
    #[inline(always)]
    fn try_moves(
        &mut self,
        question: Question,
        depth: u32,
        first: Option<Small>,
    ) -> Result<(Answer, Option<Small>), Stopped> {
        let is_provers_turn = question.is_provers_turn;
        let mut lost = Answer::plain(!is_provers_turn);
        for (_, stone, position) in self.moves(question.position, first) {
            let [other, own] = position.stones;
            let made = if is_provers_turn { [own, other] } else { [other, own] };
            if let Some(place) =
                self.path.iter().rposition(|&it| it == made).filter(|_| !stone.is_empty())
            {
                lost.leans_on = lost.leans_on.min(place);
                continue;
            }
            let answer = self.ask(
                Question { position, is_provers_turn: !is_provers_turn, ..question },
                depth - 1,
            )?;
            if answer.is_proven == is_provers_turn {
                let step = if stone.is_empty() {
                    Footprint::NONE
                } else {
                    Footprint { kept: [own, other], played: stone }
                };
                return Ok((
                    Answer { footprint: answer.footprint.with(step), ..answer },
                    Some(stone),
                ));
            }
            lost.footprint = lost.footprint.with(answer.footprint);
            lost.leans_on = lost.leans_on.min(answer.leans_on);
        }
        Ok((lost, None))
    }

    /// The most promising first. A second pass is left out, as it has been found to lose.
    #[inline(always)]
    fn moves(
        &self,
        position: Position,
        first: Option<Small>,
    ) -> ArrayVec<(i32, Small, Position), { MOST_POINTS + 1 }> {
        let frame = &self.board.frame;
        let mut moves = ArrayVec::new();
        let mut add = |stone, next: Position| {
            let merit = if Some(stone) == first { i32::MAX } else { self.merit(next) };
            moves.push((merit, stone, next));
        };
        if !position.follows_pass {
            add(Points::NONE, position.after_pass());
        }
        for point in (frame.all - position.stones[0] - position.stones[1] - position.ko).iter() {
            if let Some(next) = self.board.play(position, Points::only(point)) {
                add(Points::only(point), next);
            }
        }
        moves.sort_by_key(|&(merit, ..)| Reverse(merit));
        moves
    }

    /// How good a position looks for the side that has just moved.
    #[inline(always)]
    fn merit(&self, Position { stones: [other, own], .. }: Position) -> i32 {
        let (frame, empties) = (&self.board.frame, self.board.frame.all - own - other);
        let worth = |stones: Small| {
            let eyes = empties - frame.around(frame.all - stones);
            2 * stones.count() + 3 * (frame.around(stones) & empties).count() + 2 * eyes.count()
        };
        worth(own) - worth(other)
    }
}
