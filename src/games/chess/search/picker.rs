//! Moves in the order most likely to cut off, each kind generated only when it is reached.

use arrayvec::ArrayVec;

use super::history::{Context, History};
use super::parameters;
use crate::games::chess::rules::{MAX_MOVES, Move, MoveList, Position, Role};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    HashMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

pub struct Picker {
    stage: Stage,
    hash_move: Option<Move>,
    killer: Option<Move>,
    wants_quiet: bool,
    moves: MoveList,
    /// One for each of `moves`.
    scores: ArrayVec<i32, MAX_MOVES>,
    /// Captures that lose material, best first.
    deferred: MoveList,
    deferred_taken: usize,
}

impl Picker {
    /// `hash_move` is legal; `killer` need not be.
    #[inline(always)]
    pub fn new(hash_move: Option<Move>, killer: Option<Move>) -> Self {
        Self {
            stage: Stage::HashMove,
            hash_move,
            killer,
            wants_quiet: true,
            moves: MoveList::new(),
            scores: ArrayVec::new(),
            deferred: MoveList::new(),
            deferred_taken: 0,
        }
    }

    #[inline(always)]
    pub fn skip_quiet_moves(&mut self) {
        self.wants_quiet = false;
    }

    /// Whether the last move came after all captures that keep their material.
    #[inline(always)]
    pub fn is_past_good_captures(&self) -> bool {
        self.stage > Stage::GoodNoisy
    }

    /// Whether the quiet moves have yet to be generated, which skipping them would save.
    #[inline(always)]
    pub fn is_before_quiet_moves(&self) -> bool {
        self.wants_quiet && self.stage < Stage::Quiet
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        position: &Position,
        history: &History,
        context: &Context,
    ) -> Option<Move> {
        if self.stage == Stage::HashMove {
            self.stage = Stage::GenerateNoisy;
            if self.hash_move.is_some() {
                return self.hash_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            position.generate::<true, false>(&mut self.moves);
            for &mv in &self.moves {
                self.scores
                    .push(16 * position.immediate_gain(mv) + history.noisy(position, mv) / 2);
            }
        }
        if self.stage == Stage::GoodNoisy {
            while let Some(mv) = self.take_best() {
                let underpromotes = mv.promotion().is_some_and(|role| role != Role::Queen);
                let credit = history.noisy(position, mv) * parameters::good_capture_history();
                if !underpromotes && position.static_exchange_reaches(mv, -credit / 1024) {
                    return Some(mv);
                }
                self.deferred.push(mv);
            }
            self.stage = Stage::Killer;
        }
        if self.wants_quiet
            && let Some(mv) = self.next_quiet(position, history, context)
        {
            return Some(mv);
        }
        self.stage = Stage::BadNoisy;
        self.deferred_taken += 1;
        self.deferred.get(self.deferred_taken - 1).copied()
    }

    #[inline(always)]
    fn next_quiet(
        &mut self,
        position: &Position,
        history: &History,
        context: &Context,
    ) -> Option<Move> {
        if self.stage == Stage::Killer {
            self.stage = Stage::GenerateQuiet;
            match self.killer {
                Some(mv)
                    if self.killer != self.hash_move
                        && !position.is_noisy(mv)
                        && position.is_legal(mv) =>
                {
                    return self.killer;
                }
                _ => self.killer = None,
            }
        }
        if self.stage == Stage::GenerateQuiet {
            self.stage = Stage::Quiet;
            position.generate_knowing::<false, true>(Some(context.threats), &mut self.moves);
            let (checking, perilous) = (position.checking_squares(), position.threats_by_cheaper());
            for &mv in &self.moves {
                let role = position.mover(mv).role.index();
                let is_safe_check = (checking[role] & !context.threats).contains(mv.to());
                let bonus = i32::from(is_safe_check) * parameters::check_bonus()
                    + i32::from(perilous[role].contains(mv.from())) * parameters::escape_bonus()
                    - i32::from(perilous[role].contains(mv.to())) * parameters::exposure_penalty();
                self.scores.push(history.quiet(position, context, mv) + bonus);
            }
        }
        if self.stage == Stage::Quiet { self.take_best() } else { None }
    }

    /// Most nodes need only a few moves, so selecting beats sorting.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        const INDEX_BITS: u32 = MAX_MOVES.ilog2() + 1;
        while !self.moves.is_empty() {
            // With the index in the low bits, a plain maximum finds it, and that vectorises.
            let mut best = i32::MIN;
            for (index, score) in self.scores.iter().enumerate() {
                best = best.max(score << INDEX_BITS | index as i32);
            }
            let index = (best & ((1 << INDEX_BITS) - 1)) as usize;
            self.scores.swap_remove(index);
            let mv = Some(self.moves.swap_remove(index));
            if mv != self.hash_move && (mv != self.killer || self.stage != Stage::Quiet) {
                return mv;
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::games::chess::search::history::Recent;

    #[test]
    fn every_legal_move_comes_exactly_once() {
        let history: Box<History> = bytemuck::zeroed_box();
        let mut random = fastrand::Rng::with_seed(3);
        let (mut position, mut killer) = (Position::start(), None);
        for ply in 0..5000 {
            let mut legal = position.legal_moves().to_vec();
            let context = Context {
                side: position.side_to_move(),
                threats: position.threats(),
                recent: Recent::NONE,
            };
            let hash_move = random.choice(legal.iter().copied()).filter(|_| random.bool());
            let mut picker = Picker::new(hash_move, killer);
            let mut picked: Vec<_> =
                std::iter::from_fn(|| picker.next(&position, &history, &context)).collect();
            picked.sort_by_key(|mv| mv.bits());
            legal.sort_by_key(|mv| mv.bits());
            assert_eq!(picked, legal);
            if ply % 2 == 0 {
                killer = random.choice(legal.iter().copied());
            }
            position = match random.choice(legal) {
                Some(mv) if ply % 150 != 0 => position.play(mv),
                _ => Position::start(),
            };
        }
    }
}
