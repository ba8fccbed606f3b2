//! Lazy SMP: every thread searches the whole root, and they help each other through the table.

use std::panic::resume_unwind;
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Instant;

use super::clock::Budget;
use super::deepening::Deepening;
use super::{
    Control, Flaws, Limits, MoveOf, Report, STACK_BYTES, Searcher, Table, Tablebases, Watch,
    WeightsOf,
};
use crate::game::{Game, GameHistory};

/// Beyond this, helpers would keep the thread that has to give the move from its core.
fn most_threads() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(usize::MAX, usize::from));
    CORES.saturating_mul(2).max(4)
}

/// A warning, if a search would use fewer threads than `asked`.
pub fn too_many_threads(asked: usize) -> Option<String> {
    let most = most_threads();
    (asked > most)
        .then(|| format!("this machine has too few cores for {asked} threads; using {most}"))
}

/// What to search.
#[derive(Clone, Debug)]
pub struct Request<'a, G: Game> {
    pub history: &'a GameHistory<G>,
    /// The legal moves to choose from.
    pub candidates: Vec<G::Move>,
    pub limits: Limits,
    /// How many of the best moves get an exact score.
    pub lines: usize,
    pub threads: usize,
}

impl<'a, G: Game> Request<'a, G> {
    /// The best of all legal moves, on one thread.
    pub fn best_move(history: &'a GameHistory<G>, limits: Limits) -> Self {
        let candidates = history.legal_moves();
        Self { history, candidates, limits, lines: 1, threads: 1 }
    }
}

/// What helps or hinders the searchers.
#[derive(Clone)]
pub struct Briefing<G: Game> {
    pub tablebases: Option<Arc<dyn Tablebases<G>>>,
    pub flaws: Option<Flaws>,
    /// Set in self-play, where a searcher that learns which moves to try has to try others too.
    pub exploration_seed: Option<u64>,
}

impl<G: Game> Briefing<G> {
    pub const NONE: Self = Self { tablebases: None, flaws: None, exploration_seed: None };
}

/// One searcher a thread, kept between the searches of a game.
pub struct ThreadPool<S: Searcher> {
    pub briefing: Briefing<S::Game>,
    weights: WeightsOf<S>,
    searchers: Vec<S>,
}

impl<S: Searcher> ThreadPool<S> {
    pub fn new(weights: WeightsOf<S>) -> Self {
        Self { briefing: Briefing::NONE, weights, searchers: Vec::new() }
    }

    /// Searches until a limit or a stop, and returns the last report that `on_report` was given.
    /// Without candidates there is nothing to report.
    pub fn search(
        &mut self,
        request: &Request<S::Game>,
        table: &mut Table,
        control: &Control,
        on_report: &mut dyn FnMut(&Report<MoveOf<S>>),
    ) -> Option<Report<MoveOf<S>>> {
        if request.candidates.is_empty() {
            return None;
        }
        let threads = if request.threads > 1 { request.threads.min(most_threads()) } else { 1 };
        self.searchers.resize_with(threads, || S::new(self.weights.clone()));
        self.searchers.iter_mut().for_each(|searcher| searcher.brief(&self.briefing));
        let (leader, helpers) = self.searchers.split_first_mut()?;
        table.begin_search();
        let table = &*table;
        let budget = Budget::new(&request.limits, S::moves_to_plan_for(request.history.position()));
        thread::scope(|scope| {
            // The helpers also have to end if the leader panics.
            let dismissal = StopOnDrop(control);
            let helpers: Vec<_> = helpers
                .iter_mut()
                .filter_map(|helper| {
                    let help = move || {
                        let watch = Watch::new(control, request.limits.nodes, budget.hard);
                        Deepening::new(helper, request, table, watch).help();
                    };
                    let thread = thread::Builder::new().stack_size(STACK_BYTES);
                    let started = thread.spawn_scoped(scope, help);
                    started.inspect_err(|error| log::warn!("no helper thread: {error}")).ok()
                })
                .collect();
            let watch = Watch::new(control, request.limits.nodes, budget.hard);
            let mut deepening = Deepening::new(leader, request, table, watch);
            let report = deepening.lead(budget.soft, control, on_report);
            drop(dismissal);
            for helper in helpers {
                helper.join().unwrap_or_else(|panic| resume_unwind(panic));
            }
            Some(report)
        })
    }

    /// Searches on one thread with no reports and no outside stop.
    pub fn best_move(
        &mut self,
        history: &GameHistory<S::Game>,
        limits: Limits,
        table: &mut Table,
    ) -> Option<Report<MoveOf<S>>> {
        let control = Control::timed_from(Instant::now());
        self.search(&Request::best_move(history, limits), table, &control, &mut |_| ())
    }
}

struct StopOnDrop<'a>(&'a Control);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}
