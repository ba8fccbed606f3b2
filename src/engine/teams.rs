//! Which of a game's searchers takes a search, and what it is told beforehand.

use std::sync::Arc;

use super::{SearchMode, Settings};
use crate::search::{
    Amateur, Briefing, Control, ELO_RANGE, Flaws, FullWidth, Handicap, MoveOf, Report, Request,
    Searcher, Table, Tablebases, ThreadPool, WeightsOf,
};

/// Room for the largest search that a level makes.
const LIMITED_TABLE_MEBIBYTES: usize = 4;

type OnReport<'a, S> = &'a mut dyn FnMut(&Report<MoveOf<S>>);

pub struct Teams<S: Searcher> {
    weights: WeightsOf<S>,
    tuned: ThreadPool<S>,
    full_width: ThreadPool<FullWidth<S::Game>>,
    limited: Option<Limited<S>>,
}

/// A weakened searcher has a table of its own, so that its mistakes stay out of any analysis, and
/// it learns nothing from one.
struct Limited<S: Searcher> {
    elo: u32,
    pool: ThreadPool<S>,
    table: Table,
}

pub struct Assignment<'a, S: Searcher> {
    pub request: Request<'a, S::Game>,
    pub settings: Settings,
    pub tablebases: Option<Arc<dyn Tablebases<S::Game>>>,
    pub table: &'a mut Table,
    pub control: &'a Control,
}

impl<S: Searcher> Teams<S> {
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
        let Settings { mode, limits_strength, elo, .. } = task.settings;
        if mode == SearchMode::FullWidth {
            self.full_width.search(&task.request, task.table, task.control, on_report)
        } else if limits_strength && elo < *ELO_RANGE.end() {
            self.search_limited(task, on_report)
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
        if let Some(ratings) = &ratings {
            control.count_tablebase_hits(request.candidates.len() as u64);
            request.candidates = ratings.candidates(request.lines);
            // Without probes in its way, the search can find the mate.
            tablebases.take_if(|_| ratings.ensure_progress);
        }
        self.tuned.briefing = Briefing { tablebases, flaws: None };
        let Some(ratings) = ratings else {
            return self.tuned.search(&request, table, control, on_report);
        };
        let on_report = &mut |report: &Report<_>| on_report(&ratings.overrule(report));
        Some(ratings.overrule(&self.tuned.search(&request, table, control, on_report)?))
    }

    fn search_limited(
        &mut self,
        Assignment { mut request, settings, table, control, .. }: Assignment<S>,
        on_report: OnReport<S>,
    ) -> Option<Report<MoveOf<S>>> {
        let elo = settings.elo;
        let has_own_ladder = !S::HANDICAPS.is_empty();
        let ladder = if has_own_ladder { S::HANDICAPS } else { Amateur::<S::Game>::HANDICAPS };
        let handicap = Handicap::at(elo, ladder);
        let flaws = Some(Flaws { handicap, seed: fastrand::u64(..) });
        let briefing = Briefing { tablebases: None, flaws };
        let nodes = handicap.nodes * request.lines.min(request.candidates.len()) as u64;
        request.limits.nodes = Some(request.limits.nodes.map_or(nodes, |asked| asked.min(nodes)));
        request.threads = 1;
        // The first of equal moves is played, and it should not always be the same one.
        fastrand::shuffle(&mut request.candidates);
        if !has_own_ladder {
            let mut pool = ThreadPool::<Amateur<S::Game>>::new(self.weights.clone());
            pool.briefing = briefing;
            return pool.search(&request, table, control, on_report);
        }
        self.limited.take_if(|limited| limited.elo != elo);
        let Limited { pool, table, .. } = self.limited.get_or_insert_with(|| Limited {
            elo,
            pool: ThreadPool::new(self.weights.clone()),
            table: Table::new(LIMITED_TABLE_MEBIBYTES).expect("there is memory for a small table"),
        });
        pool.briefing = briefing;
        pool.search(&request, table, control, on_report)
    }
}
