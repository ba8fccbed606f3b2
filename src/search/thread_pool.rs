//! Lazy SMP: every thread searches the whole root, and they help each other through the table.

use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Instant;

use rayon::ThreadPoolBuilder;

use super::clock::Budget;
use super::deepening::{Deepening, Finding};
use super::{
    Bound, Control, Flaws, Limits, MoveOf, Report, STACK_BYTES, Searcher, Table, Tablebases, Watch,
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
    /// The leader's first. It searches on the caller's thread.
    searchers: Vec<S>,
    /// The helpers' threads, which sleep between searches.
    crew: Option<rayon::ThreadPool>,
}

impl<S: Searcher> ThreadPool<S> {
    pub fn new(weights: WeightsOf<S>) -> Self {
        Self { briefing: Briefing::NONE, weights, searchers: Vec::new(), crew: None }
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
        self.staff(if request.threads > 1 { request.threads.min(most_threads()) } else { 1 });
        self.searchers.iter_mut().for_each(|searcher| searcher.brief(&self.briefing));
        let (leader, helpers) = self.searchers.split_first_mut()?;
        table.begin_search();
        let table = &*table;
        let budget = Budget::new(&request.limits, &S::pacing(request.history.position()));
        let watch = || Watch::new(control, request.limits.nodes, budget.hard);
        let mut lead = || {
            // The helpers also have to end if the leader panics.
            let _dismissal = StopOnDrop(control);
            Deepening::new(leader, request, table, watch()).lead(budget.soft, control, on_report)
        };
        let Some(crew) = &self.crew else { return Some(lead()) };
        let mut findings: Vec<_> = helpers.iter().map(|_| None).collect();
        let mut report = crew.in_place_scope(|scope| {
            for (helper, finding) in helpers.iter_mut().zip(&mut findings) {
                scope.spawn(|_| *finding = Deepening::new(helper, request, table, watch()).help());
            }
            lead()
        });
        let mut is_overruled = false;
        for finding in findings.into_iter().flatten().filter(|_| request.lines == 1) {
            if knows_better(&finding, &report) {
                (report.lines, report.iteration) = (vec![finding.line], finding.iteration);
                is_overruled = true;
            }
        }
        if is_overruled {
            on_report(&report);
        }
        Some(report)
    }

    /// Keeps a searcher for each of `threads`, and a thread for each helper.
    fn staff(&mut self, threads: usize) {
        if self.searchers.len() == threads {
            return;
        }
        let builder = ThreadPoolBuilder::new().num_threads(threads - 1).stack_size(STACK_BYTES);
        let warn = |error: &_| log::warn!("no helper threads: {error}");
        self.crew = (threads > 1).then(|| builder.build().inspect_err(warn).ok()).flatten();
        let threads = if self.crew.is_some() { threads } else { 1 };
        self.searchers.resize_with(threads, || S::new(self.weights.clone()));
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

/// Whether a helper has looked deeper than the `report`, or has found more at the same depth. A
/// mate counts at any depth.
fn knows_better<M>(finding: &Finding<M>, report: &Report<M>) -> bool {
    let (theirs, ours) = (finding.line.score, report.lines[0].score);
    if theirs.is_win() || ours.is_win() {
        return theirs > ours;
    } else if ours.is_loss() {
        return false;
    }
    // A bound comes from an unfinished deeper iteration, which a helper at the reported depth does not outrank.
    let is_exact = report.lines[0].bound == Bound::Exact;
    finding.iteration > report.iteration
        || finding.iteration == report.iteration && is_exact && theirs > ours
}

struct StopOnDrop<'a>(&'a Control);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::game::Score;
    use crate::search::{Iteration, Line};

    #[test]
    fn a_helper_overrules_the_leader_by_depth_then_score_and_by_a_mate() {
        let finding = |depth, score, bound| Finding {
            line: Line { score, bound, is_proven_draw: false, moves: vec![()], nodes: 0 },
            iteration: Iteration { depth, confidence: None },
        };
        let overrules = |(depth, score), Finding { line, iteration }| {
            let (lines, time) = (vec![line], Duration::ZERO);
            let report = Report { iteration, seldepth: 0, nodes: 0, time, hashfull: 0, lines };
            knows_better(&finding(depth, score, Bound::Exact), &report)
        };
        let exact = |score| finding(9, score, Bound::Exact);
        assert!(overrules((10, Score(-5)), exact(Score(20))));
        assert!(overrules((9, Score(25)), exact(Score(20))));
        assert!(!overrules((9, Score(20)), exact(Score(20))));
        assert!(!overrules((8, Score(99)), exact(Score(20))));
        assert!(!overrules((9, Score(25)), finding(9, Score(20), Bound::Upper)));
        assert!(overrules((3, Score::win_in(7)), exact(Score::win_in(9))));
        assert!(!overrules((20, Score(900)), exact(Score::win_in(9))));
        assert!(!overrules((20, Score(-900)), exact(Score::loss_in(8))));
    }
}
