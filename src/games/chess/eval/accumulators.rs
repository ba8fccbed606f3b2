//! The network's hidden sums, each made by a few rows from those of a similar position.
//!
//! Each ply keeps the last position that was evaluated there. Any of them would do as a start, so
//! nothing has to follow the moves, and positions that the hash table answers for cost nothing.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::activity::{TERMS, survey};
use super::inputs::{Board, INPUTS, KingBuckets, Scene};
use super::network::{king_buckets, output_bucket};
use crate::game::{Game, Side};
use crate::games::chess::rules::{Bitboard, Position};
use crate::network::kernels::{self, Update};
use crate::network::{Block, Network, Output};
use crate::support::cpu::Cpu;

/// Leaves the root a parent and a grandparent.
const ROOT_SLOT: usize = 2;

pub struct Accumulators {
    network: Arc<Network>,
    king_buckets: KingBuckets,
    cpu: Cpu,
    scenes: Vec<Scene>,
    /// The refresh cache (Finny table): the last scene that each side saw in each of its views.
    refreshed: Vec<Scene>,
    /// For each of `scenes`, White's row and then Black's. A row for each of `refreshed` follows.
    sums: Vec<Block>,
}

impl Accumulators {
    pub fn new(network: Arc<Network>, cpu: Cpu, deepest_ply: usize) -> Self {
        let king_buckets = king_buckets(network.shape());
        let scenes = vec![Scene::default(); ROOT_SLOT + deepest_ply + 1];
        let refreshed = vec![Scene::default(); 4 * king_buckets.count()];
        let biases = network.row(network.shape().bias_row());
        let sums = biases.repeat(2 * scenes.len() + refreshed.len());
        Self { network, king_buckets, cpu, scenes, refreshed, sums }
    }

    /// The score of `position` for its side to move.
    #[inline(always)]
    pub fn evaluate(&mut self, ply: usize, position: &Position) -> i32 {
        self.cpu.specialise_wide(
            #[inline(always)]
            move |cpu| self.evaluate_in(ROOT_SLOT + ply, position, cpu),
        )
    }

    #[inline(always)]
    fn evaluate_in(&mut self, slot: usize, position: &Position, cpu: Cpu) -> i32 {
        let (us, bucket) = (position.side_to_move().index(), output_bucket(position.occupied()));
        let terms = &self.network.terms.as_chunks::<TERMS>().0.as_chunks::<2>().0[bucket];
        let mut of_terms = 0;
        let scene = survey(
            Board::of(position),
            #[inline(always)]
            |side, term| of_terms += i32::from(terms[side.index() ^ us][term]),
        );
        let of_units = self.update(slot, &scene, [us, bucket], cpu);
        self.network.score(Output { of_units, of_terms })
    }

    /// Puts `scene` into `slot`, and returns the output of its hidden units.
    #[inline(always)]
    fn update(&mut self, slot: usize, scene: &Scene, [us, bucket]: [usize; 2], cpu: Cpu) -> i64 {
        let mut nearest = usize::MAX;
        for back in 0..3 {
            nearest = nearest.min(scene.differences(&self.scenes[slot - back]).len() * 4 + back);
        }
        let (network, base) = (&*self.network, slot - nearest % 4);
        let (before, blocks, mut output) = (&self.scenes[base], network.shape().blocks(), 0);
        let changed = scene.differences(before);
        let (added, removed) = (inputs(scene, changed), inputs(before, changed));
        for side in Side::BOTH {
            let start = |slot: usize| (2 * slot + side.index()) * blocks;
            let view = scene.view(side, &self.king_buckets);
            let mut update = Update {
                view,
                from: start(base),
                to: start(slot),
                added: &added,
                removed: &removed,
                output_row: network.shape().output_rows(bucket)[side.index() ^ us],
            };
            let since;
            let mut cache = None;
            if view != before.view(side, &self.king_buckets) {
                let region =
                    2 * (usize::from(view.first_row) / INPUTS) + usize::from(view.flip & 1);
                let last =
                    std::mem::replace(&mut self.refreshed[2 * region + side.index()], *scene);
                let changed = scene.differences(&last);
                since = [inputs(scene, changed), inputs(&last, changed)];
                let from = start(self.scenes.len() + region);
                update = Update { from, added: &since[0], removed: &since[1], ..update };
                cache = Some(from);
            }
            output += kernels::apply(cpu, network, &mut self.sums, update);
            if let Some(cache) = cache {
                self.sums.copy_within(update.to..update.to + blocks, cache);
            }
        }
        self.scenes[slot] = *scene;
        output
    }
}

/// Those of the pieces that stand on `squares`.
#[inline(always)]
fn inputs(scene: &Scene, squares: Bitboard) -> ArrayVec<u16, 32> {
    let mut inputs = ArrayVec::new();
    for square in squares & scene.board.occupied() {
        inputs.push(scene.input(square));
    }
    inputs
}

#[cfg(test)]
mod tests {
    use super::super::network::shape;
    use super::*;
    use crate::game::Notation;
    use crate::games::chess::rules::{MoveKind, Role};

    fn from_nothing(network: &Arc<Network>, position: &Position) -> i32 {
        let mut fresh = Accumulators::new(Arc::clone(network), Cpu::PORTABLE, 0);
        fresh.evaluate(0, position)
    }

    fn parse(fen: &str) -> Position {
        Position::parse_position(fen).unwrap()
    }

    #[test]
    fn updates_on_the_fast_path_equal_portable_sums_from_nothing() {
        const PLIES: usize = 30;
        let network = Arc::new(Network::random(shape(64, KingBuckets::ALL[2]), 2));
        let mut path = Accumulators::new(Arc::clone(&network), Cpu::detect(), PLIES);
        let (mut random, mut kinds) = (fastrand::Rng::with_seed(1), Vec::new());
        for _ in 0..200 {
            let mut position = parse("r3k2r/1Ppp1ppp/8/4P3/3p4/8/PpP1PPPP/R3K2R w KQkq -");
            for ply in 0..PLIES {
                let passes = random.u8(..10) == 0 && !position.in_check();
                let Some(mv) = random.choice(position.legal_moves()) else { break };
                let child = if passes { position.passed() } else { position.play(mv) };
                if random.bool() {
                    assert_eq!(path.evaluate(ply + 1, &child), from_nothing(&network, &child));
                }
                kinds.push(mv.kind());
                position = child;
            }
        }
        for kind in [MoveKind::Castle, MoveKind::EnPassant, MoveKind::Promotion(Role::Knight)] {
            assert!(kinds.contains(&kind));
        }
    }

    #[test]
    fn a_mirrored_or_colour_swapped_position_has_the_same_score() {
        let network = Arc::new(Network::random(shape(32, KingBuckets::ALL[1]), 3));
        let score = |fen| from_nothing(&network, &parse(fen));
        let original = score("6k1/r4p2/8/8/2N5/8/P7/1K5Q w");
        assert_eq!(score("1k6/2p4r/8/8/5N2/8/7P/Q5K1 w"), original);
        assert_eq!(score("1k5q/p7/8/2n5/8/8/R4P2/6K1 b"), original);
        assert_ne!(score("6k1/r4p2/8/8/2N5/8/P7/1K5Q b"), original);
    }
}
