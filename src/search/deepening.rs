//! One thread's work at the root: iterative deepening, MultiPV, aspiration and the move loop.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use super::clock::Stability;
use super::mate::MateSearch;
use super::{
    Bound, Control, Iteration, MoveOf, Request, RootTask, Searcher, Stopped, Table, Watch, Window,
};
use crate::game::{Game, Score};

/// Shallower scores swing too much for a narrow window to pay.
const FIRST_ASPIRATION_DEPTH: u32 = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line<M> {
    pub score: Score,
    /// Not exact if the search was stopped while the score lay outside its aspiration window.
    pub bound: Bound,
    /// Whether tablebases vouch for a score of zero.
    pub is_proven_draw: bool,
    /// Never empty.
    pub moves: Vec<M>,
    /// Those that this thread has spent on its first move.
    pub nodes: u64,
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug)]
pub struct Report<M> {
    pub iteration: Iteration,
    pub seldepth: usize,
    pub nodes: u64,
    pub time: Duration,
    /// How full the hash table is, per thousand.
    pub hashfull: u32,
    /// The best first. Never empty.
    pub lines: Vec<Line<M>>,
}

/// The line of a root move, from the last search in which it was the best.
pub struct Finding<M> {
    pub line: Line<M>,
    /// The iteration of that search.
    pub iteration: Iteration,
}

pub struct Deepening<'a, S: Searcher> {
    searcher: &'a mut S,
    request: &'a Request<'a, S::Game>,
    table: &'a Table,
    watch: Watch<'a>,
    /// The most promising first.
    moves: Vec<Finding<MoveOf<S>>>,
    /// What the searcher's hunt has proven, which stands until an iteration finds a quicker mate.
    hunted: Option<(Score, Vec<MoveOf<S>>)>,
    started: Instant,
}

impl<'a, S: Searcher> Deepening<'a, S> {
    pub fn new(
        searcher: &'a mut S,
        request: &'a Request<S::Game>,
        table: &'a Table,
        watch: Watch<'a>,
    ) -> Self {
        searcher.set_root(request.history);
        let unsearched = |&mv| {
            let (score, bound) = (Score::DRAW, Bound::Exact);
            let line = Line { score, bound, is_proven_draw: false, moves: vec![mv], nodes: 0 };
            Finding { line, iteration: Iteration::default() }
        };
        let mut candidates = request.candidates.clone();
        searcher.order_root(&mut candidates);
        let mut moves: Vec<_> = candidates.iter().map(unsearched).collect();
        if let Some(expected) = searcher.expected_move(table)
            && let Some(index) = candidates.iter().position(|&mv| mv == expected)
        {
            moves[..=index].rotate_right(1);
        }
        Self { searcher, request, table, watch, moves, hunted: None, started: Instant::now() }
    }

    /// Fills the table for the leader until stopped, and returns the result of its last whole iteration.
    pub fn help(&mut self) -> Option<Finding<MoveOf<S>>> {
        self.watch.end_grace();
        let (mut iteration, mut best) = (Iteration::default(), None);
        while let Some(next) = self.next_iteration(iteration)
            && self.iterate(next).is_ok()
        {
            (iteration, best) = (next, Some(self.moves[0].line.clone()));
        }
        best.map(|line| Finding { line, iteration })
    }

    /// Deepens until a limit is reached, with a report after each iteration and at the end.
    pub fn lead(
        &mut self,
        soft_time: Option<Duration>,
        control: &Control,
        on_report: &mut dyn FnMut(&Report<MoveOf<S>>),
    ) -> Report<MoveOf<S>> {
        let mut last: Option<Report<MoveOf<S>>> = None;
        let (began, mut stable_iterations) = (Instant::now(), 0);
        let mut iteration =
            self.next_iteration(Iteration::default()).expect("every search has a first iteration");
        let pacing = S::pacing(self.request.history.position());
        let may_hunt = self.may_hunt();
        let wanted_mate = self.request.limits.mate.filter(|_| S::MAY_MISS_MATES);
        let mut mate_search = wanted_mate.map(|_| MateSearch::new(self.request.history));
        loop {
            let nodes_before = self.watch.own_nodes();
            let interrupted = self.iterate(iteration).is_err();
            self.watch.end_grace();
            if let Some((search, moves)) = mate_search.as_mut().zip(wanted_mate)
                && !interrupted
            {
                self.run_mate_search(
                    search,
                    moves,
                    iteration,
                    self.watch.own_nodes() - nodes_before,
                );
            }
            if may_hunt && !interrupted {
                let (history, score) = (self.request.history, self.moves[0].line.score);
                self.hunted = self.searcher.hunt_mate(history, score, &mut self.watch);
            }
            let report = match last.take() {
                Some(previous) if interrupted => self.closing_report(previous),
                previous => {
                    let confidence = iteration.confidence.filter(|_| !interrupted);
                    let report =
                        self.report(self.best_lines(), Iteration { confidence, ..iteration });
                    last = previous;
                    report
                }
            };
            on_report(&report);
            let best = &report.lines[0];
            let before = last.as_ref().map_or(best, |previous| &previous.lines[0]);
            stable_iterations =
                if best.moves[0] == before.moves[0] { stable_iterations + 1 } else { 0 };
            let nodes: u64 = self.moves.iter().map(|root| root.line.nodes).sum();
            let stability = Stability {
                node_share: self.moves[0].line.nodes as f64 / nodes.max(1) as f64,
                stable_iterations,
                score_drop: before.score.0 - best.score.0,
            };
            // With one move to choose from, the clock is better kept for later.
            let factor = if self.moves.len() == 1 { 0.05 } else { pacing.time_factor(stability) };
            let out_of_time =
                soft_time.is_some_and(|time| control.has_thought(time.mul_f64(factor), began));
            let is_over =
                interrupted || out_of_time || self.is_enough(&report) || self.watch.poll().is_err();
            let Some(next) = self.next_iteration(iteration).filter(|_| !is_over) else {
                return report;
            };
            (iteration, last) = (next, Some(report));
        }
    }

    fn next_iteration(&self, done: Iteration) -> Option<Iteration> {
        self.searcher.next_iteration(done, &self.request.limits)
    }

    /// The hunt scores only the root, so it is off under MultiPV and `searchmoves`, and in self-play.
    fn may_hunt(&self) -> bool {
        let Request { history, candidates, limits, .. } = self.request;
        S::MAY_MISS_MATES
            && self.line_count() == 1
            && limits.soft_nodes.is_none()
            && candidates.len() == history.position().count_moves()
    }

    fn is_enough(&self, report: &Report<MoveOf<S>>) -> bool {
        let limits = &self.request.limits;
        let mate = report.lines[0].score.mate_moves().map(i32::unsigned_abs);
        limits.soft_nodes.is_some_and(|nodes| report.nodes >= nodes)
            || mate.zip(limits.mate).is_some_and(|(found, wanted)| found <= wanted)
    }

    /// Gives the exhaustive search as many `nodes` as the iteration took, or all that it needs
    /// after the last one, and puts a mate that it finds first.
    fn run_mate_search(
        &mut self,
        search: &mut MateSearch<S::Game>,
        most: u32,
        iteration: Iteration,
        nodes: u64,
    ) {
        let Request { history, candidates, limits, .. } = self.request;
        if self.moves[0].line.score.mate_moves().is_some_and(|moves| moves.unsigned_abs() <= most) {
            return;
        }
        let is_last = limits.settles_mate && self.next_iteration(iteration).is_none();
        let nodes = if is_last { u64::MAX } else { nodes };
        let found = search.run(history.position(), candidates, most, nodes, &mut self.watch);
        if let Some((count, moves)) = found
            && let Some(index) = self.moves.iter().position(|root| root.line.moves[0] == moves[0])
        {
            let (root, score) = (&mut self.moves[index], Score::win_in(2 * count as usize - 1));
            root.line =
                Line { score, bound: Bound::Exact, is_proven_draw: false, moves, ..root.line };
            root.iteration = iteration;
            self.moves[..=index].rotate_right(1);
        }
    }

    fn line_count(&self) -> usize {
        self.request.lines.clamp(1, self.moves.len())
    }

    fn iterate(&mut self, iteration: Iteration) -> Result<(), Stopped> {
        self.watch.seldepth = 0;
        let lines = self.line_count();
        // Former best moves stay in front; of the others, those hardest to refute come first.
        self.moves[lines..].sort_by_key(|root| Reverse((root.iteration, root.line.nodes)));
        for line in 0..lines {
            self.aspire(line, iteration)?;
            self.moves[..=line].sort_by_key(|root| Reverse(root.line.score));
        }
        Ok(())
    }

    /// Finds the best of the moves from `first` on, widening the window until its score is exact.
    fn aspire(&mut self, first: usize, iteration: Iteration) -> Result<(), Stopped> {
        let guess = self.moves[first].line.score;
        let narrow = iteration.depth >= FIRST_ASPIRATION_DEPTH && !guess.is_mate();
        let Some(mut aspiration) = S::aspiration().filter(|_| narrow) else {
            return self.search_root(first, iteration, Window::FULL, 0).map(drop);
        };
        let margin = aspiration.margin;
        let mut window = Window { alpha: guess - margin, beta: guess + margin };
        let mut fail_highs = 0;
        loop {
            let score = self.search_root(first, iteration, window, fail_highs)?;
            fail_highs = if score >= window.beta { fail_highs + 1 } else { 0 };
            match window.bound_of(score) {
                Bound::Exact => return Ok(()),
                Bound::Upper => {
                    let line = &mut self.moves[first].line;
                    (line.score, line.bound) = (window.alpha, Bound::Upper);
                }
                Bound::Lower => {}
            }
            window = aspiration.after_failure(window, score);
        }
    }

    /// Searches the moves from `first` on, and puts those that took the lead there, the last first.
    fn search_root(
        &mut self,
        first: usize,
        iteration: Iteration,
        window: Window,
        fail_highs: u32,
    ) -> Result<Score, Stopped> {
        let mut leaders = Vec::new();
        let best = self.find_leaders(first, iteration, window, fail_highs, &mut leaders);
        // Moving each to the front at once would be quadratic where every move beats the last.
        if let Some(&last) = leaders.last() {
            let mut places = first..;
            let is_leader = |_: &mut _| leaders.binary_search(&places.next().unwrap_or(0)).is_ok();
            let promoted: Vec<_> = self.moves.extract_if(first..=last, is_leader).collect();
            self.moves.splice(first..first, promoted.into_iter().rev());
        }
        best
    }

    /// Principal variation search, which notes the place of each move that raises alpha.
    fn find_leaders(
        &mut self,
        first: usize,
        iteration: Iteration,
        mut window: Window,
        fail_highs: u32,
        leaders: &mut Vec<usize>,
    ) -> Result<Score, Stopped> {
        let (mut best, is_shared) = (Window::FULL.alpha, self.request.threads > 1);
        let may_prune = !self.request.limits.is_exact && self.request.limits.mate.is_none();
        for index in first..self.moves.len() {
            let mv = self.moves[index].line.moves[0];
            let task = RootTask {
                mv,
                rank: index - first,
                iteration,
                window,
                fail_highs,
                is_shared,
                may_prune,
            };
            let nodes_before = self.watch.own_nodes();
            let score = self.probe_then_search(task)?;
            let root = &mut self.moves[index];
            root.line.nodes += self.watch.own_nodes() - nodes_before;
            best = best.max(score);
            if score > window.alpha {
                // A move that fails high is the one to play, but has only a bound and no line yet.
                if score < window.beta || index != first {
                    root.line.moves.truncate(1);
                    root.line.moves.extend_from_slice(self.searcher.continuation());
                    root.iteration = iteration;
                }
                (root.line.score, root.line.bound) = (score, window.bound_of(score));
                leaders.push(index);
                window.alpha = score;
                if score >= window.beta {
                    break;
                }
            }
        }
        Ok(best)
    }

    fn probe_then_search(&mut self, task: RootTask<MoveOf<S>>) -> Result<Score, Stopped> {
        if task.rank > 0 {
            let probe = RootTask { window: Window::above(task.window.alpha), ..task };
            let score = self.searcher.search_move(probe, self.table, &mut self.watch)?;
            if score <= task.window.alpha {
                return Ok(score);
            }
        }
        self.searcher.search_move(task, self.table, &mut self.watch)
    }

    /// Only an interrupted first iteration leaves any of them unsearched.
    fn best_lines(&self) -> Vec<Line<MoveOf<S>>> {
        let wanted = &self.moves[..self.line_count()];
        let searched = wanted.iter().take_while(|root| root.iteration.depth > 0).count();
        wanted[..searched.max(1)].iter().map(|root| root.line.clone()).collect()
    }

    /// The report of an interrupted iteration. A single line may have improved in it, while a
    /// set of lines is only consistent when it comes from one depth.
    fn closing_report(&mut self, previous: Report<MoveOf<S>>) -> Report<MoveOf<S>> {
        self.watch.seldepth = self.watch.seldepth.max(previous.seldepth);
        let best = &self.moves[0];
        let has_news = best.iteration > previous.iteration || best.line.bound != Bound::Exact;
        // A loss is proven only when every move has been searched.
        if self.line_count() == 1 && has_news && !best.line.score.is_loss() {
            // A confidence vouches for the choice of move too, which only a whole iteration can.
            let iteration = if best.iteration.confidence.is_some() {
                previous.iteration
            } else {
                best.iteration
            };
            self.report(self.best_lines(), iteration)
        } else {
            self.report(previous.lines, previous.iteration)
        }
    }

    fn report(
        &mut self,
        mut lines: Vec<Line<MoveOf<S>>>,
        iteration: Iteration,
    ) -> Report<MoveOf<S>> {
        const SAMPLED_BUCKETS: usize = 250;
        if let Some((score, moves)) = self.hunted.clone()
            && if score.is_win() { score > lines[0].score } else { score < lines[0].score }
        {
            lines[0] =
                Line { score, bound: Bound::Exact, is_proven_draw: false, moves, ..lines[0] };
        }
        let nodes = self.watch.total_nodes();
        // Below this the share rounds to nothing, and sampling would cost more than the search.
        let sample = if nodes < 2000 { 0 } else { SAMPLED_BUCKETS };
        let buckets = self.table.buckets().iter().take(sample);
        let used: f32 = buckets.map(|bucket| S::bucket_use(bucket, self.table.generation())).sum();
        Report {
            iteration,
            seldepth: self.watch.seldepth,
            nodes,
            time: self.started.elapsed(),
            hashfull: (used * 1000.0 / SAMPLED_BUCKETS as f32) as u32,
            lines,
        }
    }
}
