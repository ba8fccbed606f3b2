//! The chess searcher: a selective negamax, and what it remembers between nodes.

mod correction;
mod endgame;
mod entry;
mod history;
mod history_updates;
mod hunt;
mod late_moves;
mod move_loop;
mod node;
pub(super) mod parameters;
mod path;
mod picker;
mod quiescence;
mod root;
mod selectivity;
mod side_searches;
pub(super) mod weakness;

use self::correction::{Correction, Estimate};
use self::history::History;
use self::hunt::Hunt;
use self::late_moves::Reductions;
use self::path::Path;
use super::rules::{Move, Position};
use crate::game::{Game, GameHistory, Score};
use crate::search::{
    Aspiration, Briefing, Bucket, HashHit, MAX_PLY, Pacing, PvTable, RootTask, Searcher, Stopped,
    Table, Watch, WeightsOf, Window,
};
use crate::support::cpu::{self, Cpu};

use super::eval::Evaluator;

pub struct ChessSearcher {
    cpu: Cpu,
    briefing: Briefing<Position>,
    root: Position,
    path: Path,
    pv: PvTable<Move>,
    evaluator: Evaluator,
    history: Box<History>,
    correction: Box<Correction>,
    reductions: Reductions,
    hunt: Hunt,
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

    const MAY_MISS_MATES: bool = true;

    fn new(weights: WeightsOf<Self>) -> Self {
        let cpu = Cpu::detect();
        Self {
            cpu,
            briefing: Briefing::NONE,
            root: Position::start(),
            path: Path::new(),
            pv: PvTable::new(),
            evaluator: Evaluator::new(weights, cpu, MAX_PLY),
            history: bytemuck::zeroed_box(),
            correction: bytemuck::zeroed_box(),
            reductions: Reductions::new(),
            hunt: Hunt::default(),
            own_last_move: None,
            root_depth: 0,
            first_null_move_ply: 0,
        }
    }

    fn aspiration() -> Option<Aspiration> {
        let (margin, growth) = (parameters::aspiration_margin(), parameters::aspiration_growth());
        Some(Aspiration { margin, growth, narrows: true })
    }

    fn pacing(_position: &Position) -> Pacing {
        let fraction = |thousandths: i32| f64::from(thousandths) / 1000.0;
        Pacing {
            share_of_clock: fraction(parameters::time_share_of_clock()),
            share_of_increment: fraction(parameters::time_share_of_increment()),
            soft_factor: fraction(parameters::time_soft_factor()),
            hard_factor: fraction(parameters::time_hard_factor()),
            effort: [parameters::time_effort_base(), parameters::time_effort_slope()].map(fraction),
            stability: [parameters::time_stability_base(), parameters::time_stability_slope()]
                .map(fraction),
            trend: fraction(parameters::time_trend_slope()),
            moves_left: None,
        }
    }

    fn brief(&mut self, briefing: &Briefing<Position>) {
        self.briefing = briefing.clone();
    }

    fn set_root(&mut self, history: &GameHistory<Position>) {
        self.root = *history.position();
        self.own_last_move = history.moves().iter().nth_back(1).copied();
        self.path.set_root(history);
        let eval = self.evaluate(history.position(), 0, None).corrected;
        self.path.frame(0).eval = (!self.root.in_check()).then_some(eval);
        self.first_null_move_ply = 0;
        self.hunt.set_root(history);
        if cfg!(feature = "tune") {
            self.reductions = Reductions::new();
        }
    }

    fn order_root(&self, moves: &mut [Move]) {
        self.sort_root_moves(moves);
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

    fn hunt_mate(
        &mut self,
        history: &GameHistory<Position>,
        score: Score,
        watch: &mut Watch,
    ) -> Option<(Score, Vec<Move>)> {
        self.briefing.flaws.is_none().then(|| self.hunt.go_on(history, score, watch))?
    }

    fn continuation(&self) -> &[Move] {
        self.pv.at(1)
    }

    #[inline(always)]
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

    #[inline(always)]
    fn evaluate(
        &mut self,
        position: &Position,
        ply: usize,
        known: Option<entry::Entry>,
    ) -> Estimate {
        // First, so that its loads overlap the network's work.
        let correction = self.correction.of(position, &self.path.frame(ply).recent);
        let raw = match known {
            Some(entry) => entry.raw_eval,
            None => {
                let raw = self.evaluator.evaluate(ply, position);
                let flaws = self.briefing.flaws.as_ref();
                flaws.map_or(raw, |flaws| weakness::misjudge(flaws, position, raw))
            }
        };
        Estimate::new(position, raw, correction)
    }
}
