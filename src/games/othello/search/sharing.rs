//! Splitting the tree between threads, after ABDADA (Weill, 1996).
//!
//! All threads search the first move of a node together. A later move that another thread is in
//! is put off until the rest are done. A thread drops its work below a node as soon as another has
//! answered that node.

use super::entry::Slot;
use super::node::{Node, Question};
use super::reach::Reach;
use super::{OthelloSearcher, Shared, parameters as p};
use crate::game::Score;
use crate::games::othello::discs::Discs;
use crate::search::Stopped;
use crate::support::cpu::Cpu;

#[derive(Clone, Copy, Debug)]
pub enum Interrupt {
    Stopped,
    /// Another thread has answered the open question at this index.
    Overtaken {
        index: u8,
        score: Score,
    },
}

impl From<Stopped> for Interrupt {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// The shared nodes that a thread is in, from the root down.
pub type OpenQuestions = Vec<(Discs, Question)>;

impl OthelloSearcher {
    /// In a small tree, the threads would spend more on telling each other than they save.
    #[inline(always)]
    pub(super) fn is_worth_sharing(&self, reach: Reach, empties: u32) -> bool {
        let least = if reach.is_to_end() { p::shared_empties() } else { p::shared_depth() };
        self.has_company && reach.depth(empties) as i32 >= least
    }

    /// Searches a node where the other threads can see it.
    pub(super) fn search_in_company(
        &mut self,
        shared: &mut Shared,
        node: &Node,
        question: Question,
        cpu: Cpu,
    ) -> Result<Score, Interrupt> {
        for (index, &(discs, open)) in (0..).zip(&self.open) {
            let entry = Slot::new(shared.table, discs).read().filter(|_| !open.keeps_line);
            if let Some(score) = entry.and_then(|entry| entry.answer(open.window, open.reach)) {
                return Err(Interrupt::Overtaken { index, score });
            }
        }
        let slot = Slot::new(shared.table, node.discs);
        slot.set_busy(true);
        self.open.push((node.discs, question));
        let result = self.search_alone(shared, node, question, cpu);
        self.open.pop();
        slot.set_busy(false);
        match result {
            Err(Interrupt::Overtaken { index, score }) if usize::from(index) == self.open.len() => {
                self.note_guess(question.reach, question.reach);
                Ok(score)
            }
            other => other,
        }
    }
}
