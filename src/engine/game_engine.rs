//! One game's weights, tablebases and searchers, behind a trait that names none of its types.

use std::any::Any;
use std::cmp::Ordering;
use std::collections::HashSet;
use std::io;
use std::sync::{Arc, Mutex};

use super::display::{displayed, win_draw_loss};
use super::pools::{Assignment, Pools};
use super::worker::Job;
use super::{Board, Conclusion, Event, Order, Progress, PvLine, lock};
use crate::game::{Evaluation, Game, GameHistory, Notation, Score, Weights, bare_move, perft};
use crate::games::Profile;
use crate::search::{
    Bench, BenchResult, Control, Iteration, Limits, Report, Request, Searcher, Table, Tablebases,
    WeightsOf, best_traps,
};
use crate::support::cpu::Cpu;
use crate::tree::{self, Opponent, Tree, TreeError, Unfolding};

type OnResult<'a> = &'a mut dyn FnMut(BenchResult) -> io::Result<()>;

/// Each board has to be one of its game.
pub trait GameEngine: Send {
    fn evaluate(&self, board: &Board) -> Score;

    /// Those in use, for code that knows the game.
    fn weights(&self) -> &dyn Any;

    /// Loads the weights that `name` stands for, or the built-in ones if it is empty. Returns
    /// whether that changed anything.
    fn use_weights(&mut self, name: &str) -> Result<bool, String>;

    /// Opens the tablebases in these folders. Returns whether they are other folders than before.
    fn use_tablebases(&mut self, folders: &str, warnings: &mut Vec<String>) -> bool;

    /// What the tablebases say of the position, if they cover it.
    fn look_up(&self, board: &Board) -> Option<String>;

    /// How they rate it for the side to move, with or without the rule against long games.
    fn tablebase_value(&self, board: &Board, ignores_move_rule: bool) -> Option<Ordering>;

    /// Another with the same weights and tablebases.
    fn twin(&self) -> Box<dyn GameEngine>;

    /// Drops what the searchers have learned.
    fn forget(&mut self);

    fn bench(&self, bench: Bench, start: &Board, report: OnResult) -> io::Result<()>;

    fn unfold(&self, board: &Board, unfolding: Unfolding) -> Result<Tree, TreeError>;

    fn search_job(&self, board: &Board, order: Order, table: Arc<Mutex<Table>>) -> Job;

    fn perft_job(&self, board: &Board, depth: u32) -> Job;
}

pub struct EngineFor<S: Searcher> {
    profile: &'static Profile<S>,
    weights: WeightsOf<S>,
    weights_name: String,
    tablebases: Option<Arc<dyn Tablebases<S::Game>>>,
    tablebase_folders: String,
    pools: Arc<Mutex<Pools<S>>>,
}

impl<S: Searcher> EngineFor<S> {
    pub fn new(profile: &'static Profile<S>) -> Self {
        let (weights, [weights_name, tablebase_folders]) = Default::default();
        let pools = Arc::new(Mutex::new(Pools::new(&weights)));
        let tablebases = (profile.built_in_tablebases)();
        Self { profile, weights, weights_name, tablebases, tablebase_folders, pools }
    }
}

impl<S: Searcher> GameEngine for EngineFor<S> {
    fn evaluate(&self, board: &Board) -> Score {
        let position = board.history::<S::Game>().position();
        displayed(position.static_eval(&self.weights), position, &self.weights)
    }

    fn weights(&self) -> &dyn Any {
        &self.weights
    }

    fn use_weights(&mut self, name: &str) -> Result<bool, String> {
        if name == self.weights_name {
            return Ok(false);
        }
        self.weights = if name.is_empty() { Default::default() } else { Weights::load(name)? };
        self.weights_name = name.into();
        self.forget();
        Ok(true)
    }

    fn use_tablebases(&mut self, folders: &str, warnings: &mut Vec<String>) -> bool {
        let is_new = std::mem::replace(&mut self.tablebase_folders, folders.into()) != folders;
        if is_new {
            let opened = self.profile.open_tablebases.and_then(|open| open(folders, warnings));
            self.tablebases = opened.or_else(self.profile.built_in_tablebases);
        }
        is_new
    }

    fn look_up(&self, board: &Board) -> Option<String> {
        self.tablebases.as_ref()?.describe(board.history().position())
    }

    fn tablebase_value(&self, board: &Board, ignores_move_rule: bool) -> Option<Ordering> {
        let (tablebases, position) = (self.tablebases.as_ref()?, board.history().position());
        if ignores_move_rule {
            tablebases.value_without_move_rule(position)
        } else {
            tablebases.value(position)
        }
    }

    fn twin(&self) -> Box<dyn GameEngine> {
        Box::new(Self {
            profile: self.profile,
            weights: self.weights.clone(),
            weights_name: self.weights_name.clone(),
            tablebases: self.tablebases.clone(),
            tablebase_folders: self.tablebase_folders.clone(),
            pools: Arc::new(Mutex::new(Pools::new(&self.weights))),
        })
    }

    fn forget(&mut self) {
        self.pools = Arc::new(Mutex::new(Pools::new(&self.weights)));
    }

    fn bench(&self, bench: Bench, start: &Board, report: OnResult) -> io::Result<()> {
        bench.run::<S>(start.history().position(), &self.weights, report)
    }

    fn unfold(&self, board: &Board, unfolding: Unfolding) -> Result<Tree, TreeError> {
        tree::unfold::<S::Game>(board.history(), unfolding, self.weights.clone())
    }

    fn search_job(&self, board: &Board, order: Order, table: Arc<Mutex<Table>>) -> Job {
        let (history, pools) = (board.history::<S::Game>().clone(), Arc::clone(&self.pools));
        let (tablebases, weights) = (self.tablebases.clone(), self.weights.clone());
        let (options, levels) = (order.options, self.profile.levels);
        let candidates = candidates(&history, order.only_moves);
        let fallback = conclude(&history, &candidates[..candidates.len().min(1)]);
        let work = move |control: &Control, emit: &mut dyn FnMut(Event)| {
            let limits = Limits { overhead: options.move_overhead, ..order.limits };
            let (lines, threads) = (options.lines, options.threads);
            let mut request = Request { history: &history, candidates, limits, lines, threads };
            if options.opponent == Opponent::Random
                && let Some(traps) = best_traps(&request, control)
            {
                request.candidates = traps;
            }
            tablebases.iter().for_each(|it| it.limit_pieces(options.most_pieces_probed));
            let has_tablebases = tablebases.is_some();
            let on_report = &mut |report: &Report<_>| {
                let tablebase_hits = has_tablebases.then(|| control.tablebase_hits());
                let progress = describe(&history, &weights, report);
                emit(Event::Progress(Progress { tablebase_hits, ..progress }));
            };
            let table = &mut lock(&table);
            let assignment = Assignment { request, options, levels, tablebases, table, control };
            let report = lock(&pools).search(assignment, on_report);
            let position = history.position();
            if position.count_moves() == 0 {
                let score = position.final_outcome().score(position.side_to_move(), 0);
                emit(Event::NothingToSearch(score));
            }
            let line = report.as_ref().map_or(&[][..], |report| &report.lines[0].moves);
            conclude(&history, line)
        };
        Job { work: Box::new(work), fallback }
    }

    fn perft_job(&self, board: &Board, depth: u32) -> Job {
        let mut history = board.history::<S::Game>().clone();
        let work = move |control: &Control, emit: &mut dyn FnMut(Event)| {
            let (cpu, moves, plies) = (Cpu::detect(), history.legal_moves(), history.moves().len());
            if depth == 0 || moves.is_empty() {
                return Conclusion::Leaves(Some(perft(
                    &mut history,
                    depth,
                    cpu,
                    control.stop_flag(),
                )));
            }
            let mut total = 0;
            for mv in moves {
                history.play(mv);
                let leaves = perft(&mut history, depth - 1, cpu, control.stop_flag());
                history.truncate(plies);
                if control.is_stopped() {
                    return Conclusion::Leaves(None);
                }
                total += leaves;
                emit(Event::Counted { mv: history.position().move_text(mv), leaves });
            }
            Conclusion::Leaves(Some(total))
        };
        Job { work: Box::new(work), fallback: Conclusion::Leaves(None) }
    }
}

fn candidates<G: Notation>(
    history: &GameHistory<G>,
    only_moves: Option<Vec<String>>,
) -> Vec<G::Move> {
    let mut moves = history.legal_moves();
    if let Some(texts) = only_moves {
        let read = |text: &String| history.parse_move(bare_move(text)?).ok();
        let wanted: HashSet<_> = texts.iter().filter_map(read).collect();
        moves.retain(|mv| wanted.contains(mv));
    }
    moves
}

fn describe<G: Evaluation + Notation>(
    history: &GameHistory<G>,
    weights: &G::Weights,
    report: &Report<G::Move>,
) -> Progress {
    let &Report {
        iteration: Iteration { depth, confidence }, seldepth, nodes, time, hashfull, ..
    } = report;
    let lines = report.lines.iter().map(|line| PvLine {
        score: displayed(line.score, history.position(), weights),
        bound: line.bound,
        is_proven_draw: line.is_proven_draw,
        nodes: line.nodes,
        win_draw_loss: win_draw_loss(line, history.position(), weights),
        moves: spell(history.position(), history.playable_part(&line.moves)),
    });
    let (tablebase_hits, lines) = (None, lines.collect());
    Progress { depth, confidence, seldepth, nodes, time, hashfull, tablebase_hits, lines }
}

fn conclude<G: Notation>(history: &GameHistory<G>, line: &[G::Move]) -> Conclusion {
    let playable = history.playable_part(line);
    let mut moves = spell(history.position(), playable).into_iter();
    let Some(best) = moves.next() else { return Conclusion::NoMove };
    // Clients ponder on whatever reply is named, even on one that ends the game.
    let expected_reply = moves.next().filter(|_| !history.ends_within(&playable[..2]));
    Conclusion::Move { best, expected_reply }
}

fn spell<G: Notation>(position: &G, line: &[G::Move]) -> Vec<String> {
    let mut position = position.clone();
    let spell_and_play = |&mv| {
        let text = position.move_text(mv);
        position = position.play(mv);
        text
    };
    line.iter().map(spell_and_play).collect()
}
