//! The searcher that plays any game: alpha-beta with a hash table, and no unsound pruning.

use std::sync::atomic::Ordering::Relaxed;

use super::{Bound, Bucket, Lines, RootTask, Searcher, Stopped, Table, Watch, Window};
use crate::cpu::Cpu;
use crate::game::{Evaluate, Notation, Record, Score, mix, repetitions};

/// Gives exactly the minimax value at the depth asked for.
pub type FullWidth<G> = Negamax<G, true>;

/// With `EXACT` unset, it also uses what deeper searches of a position found.
pub struct Negamax<G: Evaluate, const EXACT: bool = false> {
    weights: G::Weights,
    cpu: Cpu,
    root: G,
    /// The keys of the game and of the current path, down to the parent of the node.
    path: Vec<u64>,
    lines: Lines<G::Move>,
}

impl<G: Evaluate + Notation, const EXACT: bool> Searcher for Negamax<G, EXACT> {
    type Game = G;

    fn new(weights: G::Weights) -> Self {
        Self { weights, cpu: Cpu::detect(), root: G::start(), path: vec![], lines: Lines::new() }
    }

    fn set_root(&mut self, record: &Record<G>) {
        self.root = record.position().clone();
        self.path = record.repeatable_keys().to_vec();
        self.path.push(self.root.key());
    }

    fn search_move(
        &mut self,
        task: RootTask<G::Move>,
        table: &Table,
        watch: &mut Watch,
    ) -> Result<Score, Stopped> {
        watch.enter(1)?;
        let child = self.root.play(task.mv);
        Ok(-self.search(&child, task.depth - 1, 1, -task.window, table, watch)?)
    }

    fn continuation(&self) -> &[G::Move] {
        self.lines.at(1)
    }

    fn bucket_use(bucket: &Bucket, _generation: u8) -> f32 {
        f32::from(bucket[1].load(Relaxed) != 0)
    }
}

impl<G: Evaluate, const EXACT: bool> Negamax<G, EXACT> {
    fn search(
        &mut self,
        position: &G,
        depth: u32,
        ply: usize,
        mut window: Window,
        table: &Table,
        watch: &mut Watch,
    ) -> Result<Score, Stopped> {
        self.cpu.run(
            #[inline(always)]
            || {
                self.lines.clear(ply);
                let moves = position.legal_moves();
                if moves.is_empty() {
                    return Ok(position.final_outcome().score(position.side_to_move(), ply));
                }
                if position.draw_rule().is_some() || repetitions(position, &self.path) >= 2 {
                    return Ok(Score::DRAW);
                }
                if depth == 0 {
                    return Ok(position.evaluate(&self.weights));
                }
                let key = self.table_key(position);
                let bucket = table.bucket(key);
                let data = bucket[1].load(Relaxed);
                if bucket[0].load(Relaxed) ^ data == key
                    && let Some(bound) = Bound::from_bits(data)
                    && (data >> 8) as u8 == depth as u8
                {
                    let score = Score((data >> 32) as i32).seen_from_root(ply);
                    if bound != Bound::Exact && window.is_settled_by(score, bound) {
                        return Ok(score);
                    }
                }
                let asked = window;
                let mut best = Window::FULL.alpha;
                self.path.push(position.key());
                for &mv in moves.iter() {
                    watch.enter(ply + 1)?;
                    let child = position.play(mv);
                    let score = -self.search(&child, depth - 1, ply + 1, -window, table, watch)?;
                    best = best.max(score);
                    if score > window.alpha {
                        window.alpha = score;
                        self.lines.extend(ply, mv);
                        if score >= window.beta {
                            break;
                        }
                    }
                }
                self.path.pop();
                let data = (best.seen_from_node(ply).0 as u64) << 32
                    | u64::from(depth) << 8
                    | asked.bound_of(best) as u64;
                bucket[0].store(key ^ data, Relaxed);
                bucket[1].store(data, Relaxed);
                Ok(best)
            },
        )
    }

    /// Draws depend on the positions that could still be repeated, so they are part of the key.
    #[inline(always)]
    fn table_key(&self, position: &G) -> u64 {
        let plies = position.reversible_plies();
        let repeatable = self.path.iter().rev().take(plies);
        position.key() ^ mix(repeatable.fold(plies as u64, |sum, &key| sum.wrapping_add(key)))
    }
}
