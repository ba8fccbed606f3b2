//! A fallible player of any game: plain alpha-beta with no memory, and with flaws.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{
    Briefing, Bucket, Flaws, MAX_PLY, PvTable, RootTask, Searcher, SkillLevel, Stopped, Table,
    Watch, Window,
};
use crate::game::{CacheOf, Evaluation, GameHistory, Notation, Score, allowed_moves, outcome};

pub const AMATEUR_LEVELS: &[SkillLevel] = &[
    SkillLevel::new(600, 4, 8.0, 0.6),
    SkillLevel::new(900, 30, 3.5, 0.3),
    SkillLevel::new(1200, 90, 2.0, 0.12),
    SkillLevel::new(1800, 800, 1.0, 0.02),
    SkillLevel::new(2400, 12_000, 0.3, 0.0),
    SkillLevel::new(2700, 50_000, 0.1, 0.0),
];

pub struct Amateur<G: Evaluation> {
    weights: G::Weights,
    cache: CacheOf<G>,
    flaws: Option<Flaws>,
    root: GameHistory<G>,
    /// The unit of noise, which suits any game: how far the root's moves differ on average.
    spread: f64,
    /// The keys of the game and of the current path, down to the parent of the node.
    path: Vec<u64>,
    pv: PvTable<G::Move>,
}

impl<G: Evaluation + Notation> Searcher for Amateur<G> {
    type Game = G;

    fn new(weights: G::Weights) -> Self {
        let (root, pv) = (GameHistory::new(G::start()), PvTable::new());
        Self {
            weights,
            cache: Default::default(),
            flaws: None,
            root,
            spread: 0.0,
            path: Vec::new(),
            pv,
        }
    }

    fn brief(&mut self, briefing: &Briefing<G>) {
        self.flaws = briefing.flaws;
    }

    fn set_root(&mut self, history: &GameHistory<G>) {
        let root = history.position();
        let value = |&mv: &G::Move| f64::from(self.evaluate(&root.play(mv)).0);
        let values: Vec<_> = root.legal_moves().iter().map(value).collect();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        self.spread = values.iter().map(|it| (it - mean).abs()).sum::<f64>() / values.len() as f64;
        self.root = history.clone();
    }

    fn search_move(
        &mut self,
        task: RootTask<G::Move>,
        _: &Table,
        watch: &mut Watch,
    ) -> Result<Score, Stopped> {
        let root = self.root.position();
        self.path = self.root.path().to_vec();
        Ok(-self.search(&root.play(task.mv), task.iteration.depth - 1, 1, -task.window, watch)?)
    }

    fn continuation(&self) -> &[G::Move] {
        self.pv.at(1)
    }

    fn bucket_use(_: &Bucket, _: u8) -> f32 {
        0.0
    }
}

impl<G: Evaluation> Amateur<G> {
    fn search(
        &mut self,
        position: &G,
        depth: u32,
        ply: usize,
        mut window: Window,
        watch: &mut Watch,
    ) -> Result<Score, Stopped> {
        watch.enter(ply)?;
        self.pv.clear(ply);
        if let Some(outcome) = outcome(position, &self.path) {
            return Ok(outcome.score(position.side_to_move(), ply));
        }
        if ply >= MAX_PLY || (depth == 0 && !position.needs_quiescence()) {
            let error = self.flaws.map_or(0.0, |flaws| flaws.error(position.key()));
            return Ok(self.evaluate(position) + (error * self.spread) as i32);
        }
        self.path.push(position.key());
        let mut moves = self.noticed_moves(position);
        if depth > 1 {
            moves.sort_by_cached_key(|&mv| self.evaluate(&position.play(mv)));
        }
        let mut best = Window::FULL.alpha;
        for mv in moves {
            let (child, depth) = (position.play(mv), depth.saturating_sub(1));
            best = best.max(-self.search(&child, depth, ply + 1, -window, watch)?);
            if best > window.alpha {
                window.alpha = best;
                self.pv.extend(ply, mv);
            }
            if best >= window.beta {
                break;
            }
        }
        self.path.pop();
        Ok(best)
    }

    fn evaluate(&mut self, position: &G) -> Score {
        position.static_eval_with(&self.weights, &mut self.cache)
    }

    /// At least one: whoever sees no move looks again.
    fn noticed_moves(&self, position: &G) -> Vec<G::Move> {
        let moves = allowed_moves(position, &self.path);
        let is_noticed = |mv: &G::Move| {
            !self.flaws.is_some_and(|flaws| flaws.overlooks(FxBuildHasher.hash_one(mv), 1.0))
        };
        let noticed: Vec<_> = moves.iter().copied().filter(is_noticed).collect();
        if noticed.is_empty() { moves } else { noticed }
    }
}
