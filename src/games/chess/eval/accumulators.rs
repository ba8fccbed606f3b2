//! The network's hidden sums, each made by a few rows from those of a similar position.
//!
//! Each ply keeps the last position that was evaluated there. Any of them would do as a start, so
//! nothing has to follow the moves, and positions that the hash table answers for cost nothing.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::activity::survey;
use super::inputs::{Board, Input, Scene};
use super::kernels::{self, Update};
use super::network::{Block, MULTIPLIER_BITS, Network, TERM_ONE, stage};
use crate::cpu::Cpu;
use crate::game::{Game, Side};
use crate::games::chess::rules::{Bitboard, Position};

/// Stays as an empty board, whose sums are the biases.
const EMPTY_SLOT: usize = 0;
/// Leaves the root a parent and a grandparent.
const ROOT_SLOT: usize = 2;

pub struct Accumulators {
    network: Arc<Network>,
    cpu: Cpu,
    scenes: Vec<Scene>,
    /// For each of `scenes`, White's row and then Black's.
    sums: Vec<Block>,
}

impl Accumulators {
    pub fn new(network: Arc<Network>, cpu: Cpu, deepest_ply: usize) -> Self {
        let slots = ROOT_SLOT + deepest_ply + 1;
        let sums = network.row(Network::BIAS_ROW).repeat(2 * slots);
        Self { network, cpu, scenes: vec![Scene::default(); slots], sums }
    }

    /// The score of `position` for its side to move.
    #[inline(always)]
    pub fn evaluate(&mut self, ply: usize, position: &Position) -> i64 {
        self.cpu.specialise(
            #[inline(always)]
            move |cpu| self.evaluate_in(ROOT_SLOT + ply, position, cpu),
        )
    }

    #[inline(always)]
    fn evaluate_in(&mut self, slot: usize, position: &Position, cpu: Cpu) -> i64 {
        let (us, stage) = (position.side_to_move().index(), stage(position.occupied()));
        let (terms, mut by_terms) = (&self.network.terms()[stage], 0);
        let scene = survey(
            Board::of(position),
            #[inline(always)]
            |side, term| by_terms += i32::from(terms[side.index() ^ us][term]),
        );
        let output = i128::from(self.update(slot, &scene, [us, stage], cpu));
        ((output * i128::from(self.network.multiplier)) >> MULTIPLIER_BITS) as i64
            + i64::from(by_terms / TERM_ONE)
    }

    /// Puts `scene` into `slot`, and returns the output of its hidden units.
    #[inline(always)]
    fn update(&mut self, slot: usize, scene: &Scene, [us, stage]: [usize; 2], cpu: Cpu) -> i64 {
        let mut nearest = usize::MAX;
        for back in 0..3 {
            nearest = nearest.min(scene.differences(&self.scenes[slot - back]).len() * 4 + back);
        }
        let (network, base) = (&*self.network, slot - nearest % 4);
        let (before, mut output) = (&self.scenes[base], 0);
        let changed = scene.differences(before);
        let (added, removed) = (inputs(scene, changed), inputs(before, changed));
        for side in Side::BOTH {
            let start = |slot: usize| (2 * slot + side.index()) * network.blocks();
            let mut update = Update {
                view: scene.view(side),
                from: start(base),
                to: start(slot),
                added: &added,
                removed: &removed,
                output_row: Network::output_rows(stage)[side.index() ^ us],
            };
            let all;
            if update.view != before.view(side) {
                all = inputs(scene, Bitboard::ALL);
                update = Update { from: start(EMPTY_SLOT), added: &all, removed: &[], ..update };
            }
            output += kernels::apply(cpu, network, &mut self.sums, update);
        }
        self.scenes[slot] = *scene;
        output
    }
}

/// Those of the pieces that stand on `squares`.
#[inline(always)]
fn inputs(scene: &Scene, squares: Bitboard) -> ArrayVec<Input, 32> {
    let mut inputs = ArrayVec::new();
    for square in squares & scene.board.occupied() {
        inputs.push(scene.input(square));
    }
    inputs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Notation;
    use crate::games::chess::rules::{MoveKind, Role};

    fn from_nothing(network: &Arc<Network>, position: &Position) -> i64 {
        let mut fresh = Accumulators::new(Arc::clone(network), Cpu::PORTABLE, 0);
        fresh.evaluate(0, position)
    }

    fn parse(fen: &str) -> Position {
        Position::parse_position(fen, &mut Vec::new()).unwrap()
    }

    #[test]
    fn updates_on_the_fast_path_equal_portable_sums_from_nothing() {
        const PLIES: usize = 30;
        let network = Arc::new(Network::random(64, 2));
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
        let network = Arc::new(Network::random(32, 3));
        let score = |fen| from_nothing(&network, &parse(fen));
        let original = score("6k1/r4p2/8/8/2N5/8/P7/1K5Q w");
        assert_eq!(score("1k6/2p4r/8/8/5N2/8/7P/Q5K1 w"), original);
        assert_eq!(score("1k5q/p7/8/2n5/8/8/R4P2/6K1 b"), original);
        assert_ne!(score("6k1/r4p2/8/8/2N5/8/P7/1K5Q b"), original);
    }
}
