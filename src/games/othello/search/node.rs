//! Principal variation search, in the midgame and above the solver in the endgame.

use super::entry::{Slot, WIPE_OUT};
use super::last_squares::Ending;
use super::ordering::{Candidate, Candidates};
use super::reach::Reach;
use super::sharing::Interrupt;
use super::solver::LEAST_EMPTIES;
use super::{OthelloSearcher, Shared, parameters as p};
use crate::game::Score;
use crate::games::othello::discs::{CORNERS, Discs, X_SQUARES, squares};
use crate::games::othello::patterns::Patterns;
use crate::games::othello::position::{DISC, Move};
use crate::search::Window;
use crate::support::cpu::Cpu;

/// From this depth on, a look at the children's entries costs less than it saves.
const CHILD_LOOKUP_DEPTH: u32 = 4;

#[derive(Clone, Copy)]
pub struct Node {
    pub patterns: Patterns,
    pub discs: Discs,
}

impl Node {
    #[inline(always)]
    pub fn empties(&self) -> u32 {
        self.discs.empties().count_ones()
    }

    #[inline(always)]
    pub fn after(&self, square: u8, flips: u64, cpu: Cpu) -> Self {
        Self {
            patterns: self.patterns.after(square, flips, cpu),
            discs: self.discs.after(square, flips),
        }
    }

    #[inline(always)]
    fn passed(&self, cpu: Cpu) -> Self {
        Self { patterns: self.patterns.passed(cpu), discs: self.discs.passed() }
    }
}

#[derive(Clone, Copy)]
pub struct Question {
    /// Both ends are multiples of the reach's grain.
    pub window: Window,
    pub reach: Reach,
    pub ply: usize,
    /// Whether the best play from here is wanted, which an entry cannot give.
    pub keeps_line: bool,
}

impl Question {
    #[inline(always)]
    pub fn aside(window: Window, reach: Reach, ply: usize) -> Self {
        Self { window, reach, ply, keeps_line: false }
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.window.alpha + self.reach.grain() == self.window.beta
    }

    #[inline(always)]
    fn after_move(self, window: Window) -> Self {
        Self { window: -window, reach: self.reach.after_move(), ply: self.ply + 1, ..self }
    }
}

impl OthelloSearcher {
    /// The fail-soft value of a node.
    #[inline(always)]
    pub(super) fn search(
        &mut self,
        shared: &mut Shared,
        node: &Node,
        question: Question,
        cpu: Cpu,
    ) -> Result<Score, Interrupt> {
        if self.is_worth_sharing(question.reach, node.empties()) {
            self.search_in_company(shared, node, question, cpu)
        } else {
            self.search_alone(shared, node, question, cpu)
        }
    }

    #[inline(always)]
    pub(super) fn search_alone(
        &mut self,
        shared: &mut Shared,
        node: &Node,
        question: Question,
        cpu: Cpu,
    ) -> Result<Score, Interrupt> {
        cpu.specialise(
            #[inline(always)]
            move |cpu| self.visit(shared, node, question, cpu),
        )
    }

    /// Answers without trying the moves, where it can.
    #[inline(always)]
    fn visit(
        &mut self,
        shared: &mut Shared,
        node: &Node,
        question: Question,
        cpu: Cpu,
    ) -> Result<Score, Interrupt> {
        let (Question { window, reach, keeps_line, .. }, empties) = (question, node.empties());
        if reach == Reach(0) {
            return Ok(self.weights.evaluate(node.discs, &node.patterns, cpu));
        }
        let moves = node.discs.moves(cpu);
        if moves == 0 {
            return self.pass(shared, node, question, cpu);
        }
        if reach.is_to_end() && question.is_null() {
            let ending = Ending::new(node.discs, window.alpha.0 / DISC + 1);
            if (LEAST_EMPTIES..=p::solver_empties() as u32).contains(&empties) {
                let lead = self.solver.solve(ending, moves, cpu);
                shared.watch.add(std::mem::take(&mut self.solver.nodes));
                return Ok(Score(DISC * lead));
            } else if let Some(most) = ending.stability_cut(empties) {
                return Ok(Score(DISC * most));
            }
        }
        let is_at_horizon = reach == Reach(1) && !keeps_line;
        let entry = if is_at_horizon { None } else { Slot::new(shared.table, node.discs).read() };
        if let Some(entry) = entry.filter(|_| !keeps_line)
            && let Some(score) = entry.answer(window, reach)
        {
            self.note_guess(reach, entry.reach);
            return Ok(score);
        }
        if question.is_null()
            && empties >= LEAST_EMPTIES
            && let Some(score) = self.probcut(shared, node, question, cpu)?
        {
            self.note_guess(reach, reach);
            return Ok(score);
        }
        if is_at_horizon {
            return self.best_static_score(shared, node, moves, question, cpu);
        }
        let favourite = entry.map_or(Move::PASS, |entry| entry.best);
        self.try_moves(shared, node, moves, favourite, question, cpu)
    }

    /// A pass uses no depth, so that all leaves have as many discs.
    fn pass(
        &mut self,
        shared: &mut Shared,
        node: &Node,
        question: Question,
        cpu: Cpu,
    ) -> Result<Score, Interrupt> {
        if node.discs.passed().moves(cpu) == 0 {
            return Ok(Score(DISC * node.discs.final_lead()));
        }
        let reply = Question { window: -question.window, ply: question.ply + 1, ..question };
        shared.watch.enter(reply.ply)?;
        self.pv.clear(reply.ply);
        let score = -self.search(shared, &node.passed(cpu), reply, cpu)?;
        if question.keeps_line {
            self.pv.extend(question.ply, Move::PASS);
        }
        Ok(score)
    }

    /// One ply from the horizon, where ordering would cost as much as the search.
    #[inline(always)]
    fn best_static_score(
        &mut self,
        shared: &mut Shared,
        node: &Node,
        mut moves: u64,
        Question { window, ply, .. }: Question,
        cpu: Cpu,
    ) -> Result<Score, Interrupt> {
        let mut best = -WIPE_OUT;
        for group in [CORNERS, self.killers[ply], !X_SQUARES, X_SQUARES] {
            for square in squares(moves & group) {
                shared.watch.enter(ply + 1)?;
                let child = node.after(square, node.discs.flips(square, cpu), cpu);
                best = best.max(-self.weights.evaluate(child.discs, &child.patterns, cpu));
                if best >= window.beta {
                    self.killers[ply] = 1 << square;
                    return Ok(best);
                }
            }
            moves &= !group;
        }
        Ok(best)
    }

    #[inline(always)]
    fn try_moves(
        &mut self,
        shared: &mut Shared,
        node: &Node,
        moves: u64,
        favourite: Move,
        question: Question,
        cpu: Cpu,
    ) -> Result<Score, Interrupt> {
        let (table, Question { mut window, reach, ply, keeps_line }) = (shared.table, question);
        let slot_after = |it: &Candidate| Slot::new(table, node.discs.after(it.square, it.flips));
        let mut candidates = Candidates::new();
        for square in squares(moves) {
            candidates.push(Candidate { flips: node.discs.flips(square, cpu), square, rank: 0 });
        }
        if !keeps_line && has_stored_children(reach, node.empties()) {
            candidates.iter().for_each(|candidate| slot_after(candidate).prefetch());
            for candidate in &candidates {
                if let Some(entry) = slot_after(candidate).read()
                    && entry.reach >= reach.after_move()
                    && -entry.upper >= window.beta
                {
                    self.note_guess(reach, entry.reach);
                    return Ok(-entry.upper);
                }
            }
        }
        let favoured = candidates.iter().position(|candidate| candidate.square == favourite.0);
        candidates.swap(0, favoured.unwrap_or(0));
        // The others are sorted only once the favourite has failed.
        let first_unsorted = usize::from(favoured.is_some());
        let may_put_off = self.is_worth_sharing(reach.after_move(), node.empties() - 1);
        let (mut best, mut best_move) = (-Score::INFINITE, Move::PASS);
        let (guesses_before, mut not_put_off) = (self.guesses, candidates.len());
        for index in 0..candidates.len() {
            if index == first_unsorted {
                self.sort(shared, node, question, &mut candidates[index..], cpu)?;
            }
            while may_put_off
                && (1..not_put_off).contains(&index)
                && slot_after(&candidates[index]).is_busy()
            {
                candidates[index..].rotate_left(1);
                not_put_off -= 1;
            }
            let (Candidate { square, flips, .. }, guesses) = (candidates[index], self.guesses);
            let score = self.search_child(
                shared,
                &node.after(square, flips, cpu),
                question.after_move(window),
                index,
                cpu,
            )?;
            if score > best {
                (best, best_move) = (score, Move(square));
            }
            if score > window.alpha {
                window.alpha = score;
                if keeps_line {
                    self.pv.extend(ply, best_move);
                }
                if score >= window.beta {
                    // A refutation stands whatever was guessed about the moves before it.
                    self.guesses -= guesses - guesses_before;
                    break;
                }
            }
        }
        let is_certain = reach.is_to_end() && self.guesses == guesses_before;
        let reach = if is_certain { Reach::CERTAIN } else { reach };
        Slot::new(table, node.discs).write(best, question.window, reach, best_move);
        Ok(best)
    }

    /// The value of the move to `child`. After the first move, a null window is tried first.
    #[inline(always)]
    fn search_child(
        &mut self,
        shared: &mut Shared,
        child: &Node,
        question: Question,
        moves_before: usize,
        cpu: Cpu,
    ) -> Result<Score, Interrupt> {
        let Question { window, reach, ply, .. } = question;
        shared.watch.enter(ply)?;
        self.pv.clear(ply);
        if moves_before > 0 || question.is_null() {
            let null = Window { alpha: window.beta - reach.grain(), beta: window.beta };
            let reply = self.search(shared, child, Question::aside(null, reach, ply), cpu)?;
            if reply >= window.beta || reply <= window.alpha {
                return Ok(-reply);
            }
            self.pv.clear(ply);
        }
        Ok(-self.search(shared, child, question, cpu)?)
    }

    /// Counts a result that a search to the end took from one of reach `source`, unless it is certain.
    #[inline(always)]
    pub(super) fn note_guess(&mut self, reach: Reach, source: Reach) {
        self.guesses += u64::from(reach.is_to_end() && source != Reach::CERTAIN);
    }
}

#[inline(always)]
fn has_stored_children(reach: Reach, empties: u32) -> bool {
    let least = if reach.is_to_end() { p::solver_empties() as u32 + 2 } else { CHILD_LOOKUP_DEPTH };
    reach.depth(empties) >= least
}
