//! The chess searcher: a selective negamax, and what it remembers between nodes.

mod correction;
mod endgame;
mod entry;
mod history;
mod history_updates;
mod node;
pub(super) mod parameters;
mod path;
mod picker;
mod quiescence;
mod selectivity;
mod side_searches;
pub(super) mod weakness;

use self::correction::Correction;
use self::history::{History, PieceTo};
use self::node::{Node, NodeType};
use self::path::Path;
use self::selectivity::Reductions;
use super::rules::{Move, Position};
use crate::game::{Game, GameHistory, Score};
use crate::search::{
    Briefing, Bucket, HashHit, Iteration, Lines, MAX_PLY, RootTask, Searcher, Stopped, Table,
    Watch, WeightsOf, Window,
};
use crate::support::cpu::{self, Cpu};

use super::eval::Evaluator;

pub struct ChessSearcher {
    cpu: Cpu,
    briefing: Briefing<Position>,
    root: Position,
    path: Path,
    lines: Lines<Move>,
    evaluator: Evaluator,
    history: Box<History>,
    correction: Box<Correction>,
    reductions: Reductions,
    /// The last move of the side that is to move at the root.
    own_last_move: Option<Move>,
    root_depth: i32,
    /// Null moves are off above this ply while one is being verified.
    first_null_move_ply: usize,
}

/// What all nodes of a search share with the driver.
struct Shared<'a, 'w> {
    table: &'a Table,
    watch: &'a mut Watch<'w>,
}

impl Shared<'_, '_> {
    /// Starts fetching a child's entry while it is still being decided whether to search it.
    #[inline(always)]
    fn prefetch(&self, position: &Position, mv: Move) {
        cpu::prefetch(self.table.bucket(position.likely_key_after(mv)));
    }
}

impl Searcher for ChessSearcher {
    type Game = Position;

    const ASPIRATION: Option<i32> = Some(8);
    const MAY_MISS_MATES: bool = true;

    fn new(weights: WeightsOf<Self>) -> Self {
        let cpu = Cpu::detect();
        Self {
            cpu,
            briefing: Briefing::NONE,
            root: Position::start(),
            path: Path::new(),
            lines: Lines::new(),
            evaluator: Evaluator::new(weights, cpu, MAX_PLY),
            history: bytemuck::zeroed_box(),
            correction: bytemuck::zeroed_box(),
            reductions: Reductions::new(),
            own_last_move: None,
            root_depth: 0,
            first_null_move_ply: 0,
        }
    }

    fn brief(&mut self, briefing: &Briefing<Position>) {
        self.briefing = briefing.clone();
    }

    fn set_root(&mut self, history: &GameHistory<Position>) {
        self.root = *history.position();
        self.own_last_move = history.moves().iter().nth_back(1).copied();
        self.path.set_root(history);
        let raw_eval = self.evaluator.evaluate(0, &self.root);
        let eval = self.correction.apply(&self.root, [PieceTo::NONE; 2], raw_eval);
        self.path.frame(0).eval = (!self.root.in_check()).then_some(eval);
        self.first_null_move_ply = 0;
        if cfg!(feature = "tune") {
            self.reductions = Reductions::new();
        }
    }

    fn level_in(position: &Position, elo: u32) -> u32 {
        weakness::level_in(position, elo)
    }

    fn expected_move(&self, table: &Table) -> Option<Move> {
        entry::probe(table, self.root.key(), 0)?.mv
    }

    fn search_move(
        &mut self,
        task: RootTask<Move>,
        table: &Table,
        watch: &mut Watch,
    ) -> Result<Score, Stopped> {
        let habit = |flaws| weakness::habit(flaws, &self.root, task.mv, self.own_last_move);
        let bias = self.briefing.flaws.as_ref().map_or(0, habit);
        let shifted = |score: Score, by| if score.is_mate() { score } else { score + by };
        let window = Window {
            alpha: shifted(task.window.alpha, -bias),
            beta: shifted(task.window.beta, -bias),
        };
        let score = self.cpu.run(
            #[inline(always)]
            move || {
                self.search_root_move(&mut Shared { table, watch }, RootTask { window, ..task })
            },
        )?;
        Ok(shifted(score, bias))
    }

    fn continuation(&self) -> &[Move] {
        self.lines.at(1)
    }

    fn probe(position: &Position, table: &Table) -> Option<HashHit<Move>> {
        let entry = entry::probe_current(table, position.key())?;
        let best = entry.mv.filter(|&mv| position.is_legal(mv));
        Some(HashHit { score: entry.score, bound: entry.bound?, depth: entry.depth as u32, best })
    }

    fn bucket_use(bucket: &Bucket, generation: u8) -> f32 {
        entry::bucket_use(bucket, generation)
    }
}

impl ChessSearcher {
    #[inline(always)]
    fn search_root_move(
        &mut self,
        shared: &mut Shared,
        task: RootTask<Move>,
    ) -> Result<Score, Stopped> {
        let (
            RootTask { mv, rank, iteration: Iteration { depth, .. }, window, fail_highs, .. },
            root,
        ) = (task, self.root);
        self.root_depth = selectivity::depth_after_fail_highs(depth, fail_highs, window);
        let child = self.descend(shared, &root, 0, Some(mv))?;
        let node =
            Node { ply: 0, depth: self.root_depth, expected: NodeType::Exact, excluded: None };
        let depth = node.depth - 1;
        if !window.is_null() || rank == 0 {
            return Ok(-self.search(
                shared,
                &child,
                node.child(depth, NodeType::Exact),
                -window,
            )?);
        }
        let reduction =
            self.reductions.at_root(node.depth, rank, root.is_noisy(mv) || child.in_check());
        if reduction > 0 {
            let score =
                -self.search(shared, &child, node.probed_child(depth - reduction), -window)?;
            if score <= window.alpha {
                return Ok(score);
            }
        }
        Ok(-self.search(shared, &child, node.probed_child(depth), -window)?)
    }

    /// Makes a move, or the null move, from the node at `ply`. Nothing needs undoing afterwards.
    #[inline(always)]
    fn descend(
        &mut self,
        shared: &mut Shared,
        position: &Position,
        ply: usize,
        mv: Option<Move>,
    ) -> Result<Position, Stopped> {
        shared.watch.enter(ply + 1)?;
        let child = match mv {
            Some(mv) => position.play(mv),
            None => position.passed(),
        };
        cpu::prefetch(shared.table.bucket(child.key()));
        self.path.descend(ply, position, mv);
        Ok(child)
    }

    /// The raw and the corrected evaluation of a position that is not in check.
    #[inline(always)]
    fn evaluate(
        &mut self,
        position: &Position,
        ply: usize,
        known: Option<entry::Entry>,
    ) -> (i32, Score) {
        let raw = match known {
            Some(entry) => entry.raw_eval,
            None => {
                let raw = self.evaluator.evaluate(ply, position);
                let flaws = self.briefing.flaws.as_ref();
                flaws.map_or(raw, |flaws| weakness::misjudge(flaws, position, raw))
            }
        };
        (raw, self.correction.apply(position, self.path.frame(ply).recent, raw))
    }
}
