//! Which of a game's searchers takes a search, and what it is told beforehand.

use std::sync::Arc;

use super::Options;
use crate::search::{
    AMATEUR_LEVELS, Amateur, Briefing, Control, Flaws, FullWidth, MoveOf, Report, Request,
    Searcher, SkillLevel, Table, Tablebases, ThreadPool, WeightsOf,
};

/// Room for the largest search that a level makes.
const LIMITED_TABLE_MEBIBYTES: usize = 4;

type OnReport<'a, S> = &'a mut dyn FnMut(&Report<MoveOf<S>>);

pub struct Pools<S: Searcher> {
    weights: WeightsOf<S>,
    tuned: ThreadPool<S>,
    full_width: ThreadPool<FullWidth<S::Game>>,
    limited: Option<Limited<S>>,
}

/// A weakened searcher has a table of its own, so that its mistakes stay out of any analysis, and
/// it learns nothing from one.
struct Limited<S: Searcher> {
    elo: u32,
    /// The length of the game at its last search.
    plies: usize,
    pool: ThreadPool<S>,
    table: Table,
}

pub struct Assignment<'a, S: Searcher> {
    pub request: Request<'a, S::Game>,
    pub options: Options,
    /// The searcher's own. Without any, the generic amateur plays the levels.
    pub levels: &'static [SkillLevel],
    pub tablebases: Option<Arc<dyn Tablebases<S::Game>>>,
    pub table: &'a mut Table,
    pub control: &'a Control,
}

impl<S: Searcher> Pools<S> {
    pub fn new(weights: &WeightsOf<S>) -> Self {
        let (tuned, full_width) =
            (ThreadPool::new(weights.clone()), ThreadPool::new(weights.clone()));
        Self { weights: weights.clone(), tuned, full_width, limited: None }
    }

    pub fn search(
        &mut self,
        task: Assignment<S>,
        on_report: OnReport<S>,
    ) -> Option<Report<MoveOf<S>>> {
        if task.options.is_full_width {
            self.full_width.search(&task.request, task.table, task.control, on_report)
        } else if let Some(elo) = task.options.level() {
            self.search_limited(elo, task, on_report)
        } else {
            self.search_in_earnest(task, on_report)
        }
    }

    fn search_in_earnest(
        &mut self,
        Assignment { mut request, mut tablebases, table, control, .. }: Assignment<S>,
        on_report: OnReport<S>,
    ) -> Option<Report<MoveOf<S>>> {
        let ratings =
            tablebases.as_ref().and_then(|it| it.rate(request.history, &request.candidates));
        let seeks_mate = request.limits.mate.is_some();
        let ratings = ratings.map(|it| if seeks_mate { it.ignoring_distances() } else { it });
        if let Some(ratings) = &ratings {
            control.count_tablebase_hits(request.candidates.len() as u64);
            request.candidates = ratings.candidates(request.lines);
            // Without probes in its way, the search can find the mate.
            tablebases.take_if(|_| ratings.ensure_progress);
        }
        self.tuned.briefing = Briefing { tablebases, ..Briefing::NONE };
        let Some(ratings) = ratings else {
            return self.tuned.search(&request, table, control, on_report);
        };
        let on_report = &mut |report: &Report<_>| on_report(&ratings.overrule(report));
        Some(ratings.overrule(&self.tuned.search(&request, table, control, on_report)?))
    }

    fn search_limited(
        &mut self,
        elo: u32,
        Assignment { mut request, levels, table, control, .. }: Assignment<S>,
        on_report: OnReport<S>,
    ) -> Option<Report<MoveOf<S>>> {
        let (elo, plies) =
            (S::level_in(request.history.position(), elo), request.history.moves().len());
        let skill = SkillLevel::at(elo, if levels.is_empty() { AMATEUR_LEVELS } else { levels });
        let flaws = Some(Flaws { skill, seed: fastrand::u64(..) });
        let briefing = Briefing { flaws, ..Briefing::NONE };
        let nodes = skill.nodes * request.lines.min(request.candidates.len()) as u64;
        request.limits.nodes = Some(request.limits.nodes.map_or(nodes, |asked| asked.min(nodes)));
        request.threads = 1;
        // The first of equal moves is played, and it should not always be the same one.
        fastrand::shuffle(&mut request.candidates);
        if levels.is_empty() {
            let mut pool = ThreadPool::<Amateur<S::Game>>::new(self.weights.clone());
            pool.briefing = briefing;
            return pool.search(&request, table, control, on_report);
        }
        // What it remembers of a position holds its old mistakes, and would give the same move again.
        self.limited
            .take_if(|it| it.elo != elo || std::mem::replace(&mut it.plies, plies) >= plies);
        let Limited { pool, table, .. } = self.limited.get_or_insert_with(|| Limited {
            elo,
            plies,
            pool: ThreadPool::new(self.weights.clone()),
            table: Table::new(LIMITED_TABLE_MEBIBYTES).expect("there is memory for a small table"),
        });
        pool.briefing = briefing;
        pool.search(&request, table, control, on_report)
    }
}
