//! The Go searcher: principal variation search, with moves ordered and reduced by the network.

mod blend;
mod entry;
mod node;
pub(super) mod parameters;
mod root;

use self::entry::{Choice, GREATEST_SURPRISE};
use self::node::Node;
use super::eval::{GoWeights, Judge};
use super::rules::{Go, Move, POINT};
use super::solver::Solver;
use crate::game::{Game, GameHistory, Score};
use crate::search::{
    Aspiration, Bound, Briefing, Bucket, Flaws, Iteration, Limits, Pacing, PvTable, RootTask,
    Searcher, SkillLevel, Stopped, Table, Watch, Window,
};

/// What each iteration adds to the budget.
const BUDGET_A_DEPTH: i32 = 4;
/// The solver is quickest if the best move comes first.
const DEPTH_BEFORE_SOLVING: u32 = 16;
/// Any position of a board up to this size is solved in a moment.
const ALWAYS_SOLVED_SIZE: usize = 3;

/// The noise is in score units. Each point of it also makes a move at the root e times as likely.
pub const LEVELS: &[SkillLevel] = &[
    SkillLevel::new(600, 4, 1500.0, 0.5),
    SkillLevel::new(1200, 10, 600.0, 0.2),
    SkillLevel::new(1800, 40, 250.0, 0.05),
    SkillLevel::new(2400, 1000, 50.0, 0.0),
    SkillLevel::new(2700, 10_000, 0.0, 0.0),
];

pub struct GoSearcher {
    weights: GoWeights,
    judge: Judge,
    flaws: Option<Flaws>,
    exploration_seed: Option<u64>,
    root: Go,
    /// The moves at the root that may be of some use, the likeliest first.
    choices: Vec<Choice>,
    /// The keys of the game and of the current line, down to the parent of the node.
    path: Vec<u64>,
    pv: PvTable<Move>,
    /// Only for a board that is small enough.
    solver: Option<Solver>,
}

/// What the driver lends for the search of one root move.
struct Shared<'a, 'control> {
    table: &'a Table,
    watch: &'a mut Watch<'control>,
}

impl GoSearcher {
    fn overlooks(&self, mv: Move) -> bool {
        mv != Move::PASS && self.flaws.is_some_and(|flaws| flaws.overlooks(mv.0.into(), 1.0))
    }

    fn choice_of(&self, mv: Move) -> Option<Choice> {
        self.choices.iter().copied().find(|choice| choice.mv() == mv)
    }
}

impl Searcher for GoSearcher {
    type Game = Go;

    fn aspiration() -> Option<Aspiration> {
        Some(Aspiration::doubling(POINT))
    }

    fn new(weights: GoWeights) -> Self {
        Self {
            weights,
            judge: Judge::default(),
            flaws: None,
            exploration_seed: None,
            root: Go::start(),
            choices: Vec::new(),
            path: Vec::new(),
            pv: PvTable::new(),
            solver: None,
        }
    }

    fn brief(&mut self, briefing: &Briefing<Go>) {
        (self.flaws, self.exploration_seed) = (briefing.flaws, briefing.exploration_seed);
    }

    fn set_root(&mut self, history: &GameHistory<Go>) {
        (self.root, self.path) = (history.position().clone(), history.path().to_vec());
        self.solver = Solver::new(history).filter(|_| self.flaws.is_none());
        self.choices = self.root_choices();
    }

    fn order_root(&self, moves: &mut [Move]) {
        moves.sort_by_cached_key(|&mv| self.choice_of(mv).map_or(i32::MAX, Choice::surprise));
    }

    fn next_iteration(&self, done: Iteration, limits: &Limits) -> Option<Iteration> {
        let deeper = done.deeper(limits).filter(|_| done.confidence.is_none())?;
        let is_worth_solving = limits.is_exact || self.root.size() <= ALWAYS_SOLVED_SIZE;
        let solves =
            self.solver.is_some() && is_worth_solving && done.depth >= DEPTH_BEFORE_SOLVING;
        Some(Iteration { confidence: solves.then_some(Iteration::CERTAIN), ..deeper })
    }

    fn pacing(position: &Go) -> Pacing {
        let moves_left = Some(8 + position.board.empties().count() as u32 / 3);
        Pacing { moves_left, ..Pacing::USUAL }
    }

    fn search_move(
        &mut self,
        task: RootTask<Move>,
        table: &Table,
        watch: &mut Watch,
    ) -> Result<Score, Stopped> {
        if let Some(solver) = self.solver.as_ref().filter(|_| task.iteration.confidence.is_some()) {
            let guess = self.judge.judge(&self.root, &self.weights).score;
            let value = solver.value(task.mv, (task.window, guess), table, watch)?;
            let is_exact = task.window.bound_of(value) == Bound::Exact;
            self.pv.set(1, if is_exact { solver.line(task.mv, value, table) } else { Vec::new() });
            return Ok(value);
        }
        let budget = BUDGET_A_DEPTH * task.iteration.depth as i32;
        let node = Node { budget, ply: 0, least_surprise: self.choices[0].surprise() };
        let ends_game = task.mv == Move::PASS && self.root.passes == 1;
        let choice = match self
            .choice_of(task.mv)
            .filter(|&it| task.rank == 0 || ends_game || node.has_room_for(it))
        {
            Some(choice) => choice,
            None if task.rank == 0 => Choice::new(task.mv, GREATEST_SURPRISE),
            None => return Ok(Window::FULL.alpha),
        };
        let (root, is_first) = (self.root.clone(), task.rank == 0 || !task.window.is_null());
        self.try_move(&mut Shared { table, watch }, (&root, node), choice, task.window, is_first)
    }

    fn continuation(&self) -> &[Move] {
        self.pv.at(1)
    }

    fn bucket_use(bucket: &Bucket, generation: u8) -> f32 {
        entry::bucket_use(bucket, generation)
    }
}
