//! One game's position, evaluation and searchers, behind a facade that names no game.

use std::sync::{Arc, Mutex};

use super::display::{displayed, win_draw_loss};
use super::teams::{Assignment, Teams};
use super::worker::Job;
use super::{Board, Conclusion, Event, Progress, Settings, Variation, lock};
use crate::game::{
    Evaluation, Game, GameHistory, Notation, NotationError, Score, Variant, Weights, bare_move,
    perft,
};
use crate::search::{
    Control, Iteration, Limits, Report, Request, Searcher, Table, Tablebases, WeightsOf, best_traps,
};
use crate::support::cpu::Cpu;
use crate::tree::Opponent;

/// What to search in the current position.
#[derive(Clone, Debug)]
pub struct Order {
    pub limits: Limits,
    /// The moves to choose from, if not all. Illegal ones are left out.
    pub only_moves: Option<Vec<String>>,
}

impl From<Limits> for Order {
    fn from(limits: Limits) -> Self {
        Self { limits, only_moves: None }
    }
}

pub trait Player: Send {
    fn board(&self) -> &dyn Board;

    fn board_mut(&mut self) -> &mut dyn Board;

    fn evaluate(&self) -> Score;

    fn check_move(&self, text: &str) -> Result<(), NotationError>;

    /// Loads the weights that `name` stands for, or the built-in ones if it is empty. Returns
    /// whether that changed anything.
    fn use_weights(&mut self, name: &str) -> Result<bool, String>;

    /// Opens the tablebases in these folders, and returns warnings about what it left out.
    fn use_tablebases(&mut self, folders: &str) -> Vec<String>;

    /// What the tablebases say of the position, if they cover it.
    fn look_up(&self) -> Option<String>;

    /// Drops what the searchers have learned.
    fn forget(&mut self);

    fn search_job(&self, order: Order, settings: Settings, table: Arc<Mutex<Table>>) -> Job;

    fn perft_job(&self, depth: u32, variant: Variant) -> Job;
}

pub struct PlayerOf<S: Searcher> {
    history: GameHistory<S::Game>,
    weights: WeightsOf<S>,
    weights_name: String,
    tablebases: Option<Arc<dyn Tablebases<S::Game>>>,
    teams: Arc<Mutex<Teams<S>>>,
}

impl<S: Searcher> PlayerOf<S> {
    pub fn new() -> Self {
        let (history, weights) = (GameHistory::new(S::Game::start()), Default::default());
        let teams = Arc::new(Mutex::new(Teams::new(&weights)));
        Self { history, teams, weights, weights_name: String::new(), tablebases: None }
    }

    fn candidates(&self, only_moves: Option<Vec<String>>) -> Vec<<S::Game as Game>::Move> {
        let position = self.history.position();
        let mut moves = position.legal_moves().to_vec();
        if let Some(texts) = only_moves {
            let wanted: std::collections::HashSet<_> = texts
                .iter()
                .filter_map(|text| position.parse_move(bare_move(text)?).ok())
                .collect();
            moves.retain(|mv| wanted.contains(mv));
        }
        moves
    }
}

impl<S: Searcher> Player for PlayerOf<S> {
    fn board(&self) -> &dyn Board {
        &self.history
    }

    fn board_mut(&mut self) -> &mut dyn Board {
        &mut self.history
    }

    fn evaluate(&self) -> Score {
        let position = self.history.position();
        displayed(position.evaluate(&self.weights), position, &self.weights)
    }

    fn check_move(&self, text: &str) -> Result<(), NotationError> {
        bare_move(text).map_or(Ok(()), |text| self.history.position().parse_move(text).map(drop))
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

    fn use_tablebases(&mut self, folders: &str) -> Vec<String> {
        let mut warnings = Vec::new();
        self.tablebases = S::OPEN_TABLEBASES.and_then(|open| open(folders, &mut warnings));
        warnings
    }

    fn look_up(&self) -> Option<String> {
        self.tablebases.as_ref()?.describe(self.history.position())
    }

    fn forget(&mut self) {
        self.teams = Arc::new(Mutex::new(Teams::new(&self.weights)));
    }

    fn search_job(&self, order: Order, settings: Settings, table: Arc<Mutex<Table>>) -> Job {
        let (history, teams) = (self.history.clone(), Arc::clone(&self.teams));
        let (tablebases, weights) = (self.tablebases.clone(), self.weights.clone());
        let candidates = self.candidates(order.only_moves);
        let fallback = conclude(&history, &candidates[..candidates.len().min(1)], settings.variant);
        let work = move |control: &Control, emit: &mut dyn FnMut(Event)| {
            let limits = Limits { overhead: settings.move_overhead, ..order.limits };
            let (lines, threads) = (settings.lines, settings.threads);
            let mut request = Request { history: &history, candidates, limits, lines, threads };
            if settings.opponent == Opponent::Random
                && let Some(traps) = best_traps(&request, control)
            {
                request.candidates = traps;
            }
            let has_tablebases = tablebases.is_some();
            let on_report = &mut |report: &Report<_>| {
                let tablebase_hits = has_tablebases.then(|| control.tablebase_hits());
                let progress = describe(&history, &weights, report, settings.variant);
                emit(Event::Progress(Progress { tablebase_hits, ..progress }));
            };
            let table = &mut lock(&table);
            let assignment = Assignment { request, settings, tablebases, table, control };
            let report = lock(&teams).search(assignment, on_report);
            let position = history.position();
            if position.count_moves() == 0 {
                let score = position.final_outcome().score(position.side_to_move(), 0);
                emit(Event::NothingToSearch(score));
            }
            let line = report.as_ref().map_or(&[][..], |report| &report.lines[0].moves);
            conclude(&history, line, settings.variant)
        };
        Job { work: Box::new(work), fallback }
    }

    fn perft_job(&self, depth: u32, variant: Variant) -> Job {
        let position = self.history.position().clone();
        let work = move |control: &Control, emit: &mut dyn FnMut(Event)| {
            let (cpu, moves) = (Cpu::detect(), position.legal_moves());
            if depth == 0 || moves.is_empty() {
                return Conclusion::Leaves(Some(perft(&position, depth, cpu, control.stop_flag())));
            }
            let mut total = 0;
            for &mv in moves.iter() {
                let leaves = perft(&position.play(mv), depth - 1, cpu, control.stop_flag());
                if control.is_stopped() {
                    return Conclusion::Leaves(None);
                }
                total += leaves;
                emit(Event::Counted { mv: position.move_text(mv, variant), leaves });
            }
            Conclusion::Leaves(Some(total))
        };
        Job { work: Box::new(work), fallback: Conclusion::Leaves(None) }
    }
}

fn describe<G: Evaluation + Notation>(
    history: &GameHistory<G>,
    weights: &G::Weights,
    report: &Report<G::Move>,
    variant: Variant,
) -> Progress {
    let &Report {
        iteration: Iteration { depth, confidence },
        deepest_ply,
        nodes,
        time,
        table_use,
        ..
    } = report;
    let lines = report.lines.iter().map(|line| Variation {
        score: displayed(line.score, history.position(), weights),
        bound: line.bound,
        win_draw_loss: win_draw_loss(line, history.position(), weights),
        moves: spell(history.position(), history.playable_part(&line.moves), variant),
    });
    let (tablebase_hits, lines) = (None, lines.collect());
    Progress { depth, confidence, deepest_ply, nodes, time, table_use, tablebase_hits, lines }
}

fn conclude<G: Notation>(
    history: &GameHistory<G>,
    line: &[G::Move],
    variant: Variant,
) -> Conclusion {
    let playable = history.playable_part(line);
    let mut moves = spell(history.position(), playable, variant).into_iter();
    let Some(best) = moves.next() else { return Conclusion::NoMove };
    // Clients ponder on whatever reply is named, even on one that ends the game.
    let expected_reply = moves.next().filter(|_| !history.ends_within(&playable[..2]));
    Conclusion::Move { best, expected_reply }
}

fn spell<G: Notation>(position: &G, line: &[G::Move], variant: Variant) -> Vec<String> {
    let mut position = position.clone();
    let spell_and_play = |&mv| {
        let text = position.move_text(mv, variant);
        position = position.play(mv);
        text
    };
    line.iter().map(spell_and_play).collect()
}
