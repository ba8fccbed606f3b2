//! The Othello searcher: by depth in the midgame, then to the end with rising confidence.

mod entry;
mod last_squares;
mod node;
mod ordering;
pub(super) mod parameters;
mod probcut;
mod reach;
mod sharing;
mod solver;
#[cfg(test)]
mod tests;

use self::entry::{Slot, WIPE_OUT};
use self::node::{Node, Question};
use self::parameters as p;
use self::reach::{CONFIDENCES, Reach};
use self::sharing::OpenQuestions;
use self::solver::Solver;
use super::OthelloWeights;
use super::patterns::Patterns;
use super::position::{DISC, Move, Othello};
use crate::game::{Game, GameHistory, Score};
use crate::search::{
    Aspiration, Bound, Bucket, HashHit, Iteration, Limits, MAX_PLY, Pacing, PvTable, RootTask,
    Searcher, Stopped, Table, Watch, Window,
};

/// With so few empty squares, the nodes that every search is granted are enough to solve.
const SOLVED_AT_ONCE: u32 = 8;

pub struct OthelloSearcher {
    weights: OthelloWeights,
    root: Othello,
    pv: PvTable<Move>,
    /// For each ply, the square that last refuted a move at the horizon.
    killers: [u64; MAX_PLY],
    solver: Solver,
    /// Counts the guesses that results to the end rest on. A node that adds none is certain.
    guesses: u64,
    has_company: bool,
    open: OpenQuestions,
}

/// What the driver lends for the search of one root move.
struct Shared<'a, 'control> {
    table: &'a Table,
    watch: &'a mut Watch<'control>,
}

fn empties(position: &Othello) -> u32 {
    position.discs.empties().count_ones()
}

impl Searcher for OthelloSearcher {
    type Game = Othello;

    fn aspiration() -> Option<Aspiration> {
        Some(Aspiration::doubling(2 * DISC))
    }

    fn new(weights: OthelloWeights) -> Self {
        Self {
            weights,
            root: Othello::start(),
            pv: PvTable::new(),
            killers: [0; MAX_PLY],
            solver: Solver::new(),
            guesses: 0,
            has_company: false,
            open: Vec::new(),
        }
    }

    fn set_root(&mut self, history: &GameHistory<Othello>) {
        self.root = *history.position();
        self.open.clear();
    }

    fn next_iteration(&self, done: Iteration, limits: &Limits) -> Option<Iteration> {
        let empties = empties(&self.root);
        let may_solve = limits.depth.is_none_or(|depth| depth >= empties);
        let is_far = done.depth == 0 || done.depth + (p::solving_gap() as u32) < empties;
        if !may_solve || (is_far && empties > SOLVED_AT_ONCE) {
            return done.deeper(limits);
        }
        let spare = empties as i32 - p::first_confidence_empties();
        let guesses = (0..).zip(CONFIDENCES).filter(|(index, _)| {
            self.weights.spread.is_some() && spare >= index * p::confidence_empties_step()
        });
        let mut confidences = guesses.map(|(_, (percent, _))| percent).chain([Iteration::CERTAIN]);
        let next = confidences.find(|&percent| Some(percent) > done.confidence)?;
        Some(Iteration { depth: empties, confidence: Some(next) })
    }

    /// The last moves are solved in next to no time, but only if some is left.
    fn pacing(position: &Othello) -> Pacing {
        let moves_left = Some((empties(position).saturating_sub(8) / 2).max(5));
        Pacing { moves_left, ..Pacing::USUAL }
    }

    fn expected_move(&self, table: &Table) -> Option<Move> {
        Slot::new(table, self.root.discs).read().map(|entry| entry.best)
    }

    fn search_move(
        &mut self,
        RootTask { mv, iteration, window, is_shared, .. }: RootTask<Move>,
        table: &Table,
        watch: &mut Watch,
    ) -> Result<Score, Stopped> {
        watch.enter(1)?;
        self.pv.clear(1);
        self.has_company = is_shared;
        let reach =
            if mv == Move::PASS { Reach::of(iteration) } else { Reach::of(iteration).after_move() };
        let Othello { discs, cpu, .. } = self.root.play(mv);
        let mut question = Question::aside(-attainable(window, reach.grain()), reach, 1);
        question.keeps_line = !question.is_null();
        let child = Node {
            discs,
            patterns: cpu.run(
                #[inline(always)]
                || Patterns::of(discs, cpu),
            ),
        };
        let reply = self.search(&mut Shared { table, watch }, &child, question, cpu);
        reply.map(|score| -score).map_err(|_| Stopped)
    }

    fn continuation(&self) -> &[Move] {
        self.pv.at(1)
    }

    fn probe(position: &Othello, table: &Table) -> Option<HashHit<Move>> {
        let entry = Slot::new(table, position.discs).read()?;
        let (score, bound) = match (entry.lower, entry.upper) {
            (lower, upper) if lower == upper => (lower, Bound::Exact),
            (lower, _) if lower > -WIPE_OUT => (lower, Bound::Lower),
            (_, upper) => (upper, Bound::Upper),
        };
        let best = Some(entry.best).filter(|&best| best != Move::PASS);
        Some(HashHit { score, bound, depth: entry.reach.depth(empties(position)), best })
    }

    fn bucket_use(bucket: &Bucket, generation: u8) -> f32 {
        entry::is_in_use(bucket, generation).into()
    }
}

/// The window that asks the same of scores that are multiples of `grain` within a wipe-out.
fn attainable(Window { alpha, beta }: Window, grain: i32) -> Window {
    let floor = |score: Score| Score(score.0.div_euclid(grain) * grain);
    let low_end = |score| floor(score).clamp(-WIPE_OUT - grain, WIPE_OUT);
    Window { alpha: low_end(alpha), beta: -low_end(-beta) }
}
