//! The network's hidden sums along a search path, each made from its parent's by a few rows.

use std::sync::Arc;

use super::kernels;
use super::network::{Block, MULTIPLIER_BITS, Network, View};
use crate::cpu::Cpu;
use crate::game::{Game, Side};
use crate::games::chess::rules::{Castling, Move, MoveKind, Piece, Position, Role};

pub struct Accumulators {
    network: Arc<Network>,
    cpu: Cpu,
    /// For each ply, White's row and then Black's.
    sums: Vec<Block>,
}

impl Accumulators {
    pub fn new(network: Arc<Network>, cpu: Cpu, deepest_ply: usize) -> Self {
        let sums = bytemuck::zeroed_vec((deepest_ply + 1) * 2 * network.blocks());
        Self { network, cpu, sums }
    }

    pub fn set_root(&mut self, position: &Position) {
        for (side, sums) in Side::BOTH.into_iter().zip(self.sums.chunks_mut(self.network.blocks()))
        {
            refresh(self.cpu, &self.network, sums, position, side);
        }
    }

    /// Follows a move, or the null move, from the position at `ply` to `child`.
    #[inline(always)]
    pub fn descend(&mut self, ply: usize, parent: &Position, mv: Option<Move>, child: &Position) {
        let (network, blocks) = (&*self.network, self.network.blocks());
        let (old, new) = self.sums[2 * blocks * ply..][..4 * blocks].split_at_mut(2 * blocks);
        let Some(mv) = mv else { return new.copy_from_slice(old) };
        let (mover, victim) = (parent.mover(mv), parent.victim(mv));
        let placed = Piece { role: mv.promotion().unwrap_or(mover.role), ..mover };
        for side in Side::BOTH {
            let base = &old[side.index() * blocks..][..blocks];
            let sums = &mut new[side.index() * blocks..][..blocks];
            let view = View::of(child, side);
            if mover.role == Role::King && view != View::of(parent, side) {
                refresh(self.cpu, network, sums, child, side);
                continue;
            }
            let left = network.row(view.input(mover, mv.from()));
            if let Some(role) = victim {
                let is_en_passant = mv.kind() == MoveKind::EnPassant;
                let square =
                    if is_en_passant { mv.from().with_file(mv.to().file()) } else { mv.to() };
                let taken = network.row(view.input(Piece { side: !mover.side, role }, square));
                kernels::combine(
                    sums,
                    base,
                    [network.row(view.input(placed, mv.to()))],
                    [left, taken],
                );
            } else if mv.kind() == MoveKind::Castle {
                let (castling, rook) = (Castling::of(mv), Piece { role: Role::Rook, ..mover });
                let added = [
                    network.row(view.input(mover, castling.king_target())),
                    network.row(view.input(rook, castling.rook_target())),
                ];
                kernels::combine(
                    sums,
                    base,
                    added,
                    [left, network.row(view.input(rook, castling.rook))],
                );
            } else {
                kernels::combine(sums, base, [network.row(view.input(placed, mv.to()))], [left]);
            }
        }
    }

    /// The score of the position at `ply`, for its side to move.
    #[inline(always)]
    pub fn evaluate(&self, ply: usize, position: &Position) -> i64 {
        let (network, blocks) = (&*self.network, self.network.blocks());
        let us = position.side_to_move().index();
        let ours = &self.sums[(2 * ply + us) * blocks..][..blocks];
        let theirs = &self.sums[(2 * ply + 1 - us) * blocks..][..blocks];
        let weights = [network.row(Network::OUTPUT_ROWS[0]), network.row(Network::OUTPUT_ROWS[1])];
        let output = i128::from(kernels::output(self.cpu, [ours, theirs], weights));
        ((output * i128::from(network.multiplier)) >> MULTIPLIER_BITS) as i64
            + i64::from(network.output_bias)
    }
}

/// Makes one side's sums from nothing.
#[inline(always)]
fn refresh(cpu: Cpu, network: &Network, sums: &mut [Block], position: &Position, side: Side) {
    cpu.run(
        #[inline(always)]
        move || {
            let view = View::of(position, side);
            sums.copy_from_slice(network.row(Network::BIAS_ROW));
            for square in position.occupied() {
                let Some(piece) = position.piece_at(square) else { continue };
                for (sum, row) in sums.iter_mut().zip(network.row(view.input(piece, square))) {
                    kernels::add(sum, row);
                }
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Notation;

    fn from_nothing(network: &Arc<Network>, position: &Position) -> i64 {
        let mut fresh = Accumulators::new(Arc::clone(network), Cpu::PORTABLE, 0);
        fresh.set_root(position);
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
            path.set_root(&position);
            for ply in 0..PLIES {
                let passes = random.u8(..10) == 0 && !position.in_check();
                let Some(mv) = random.choice(position.legal_moves()) else { break };
                let child = if passes { position.passed() } else { position.play(mv) };
                path.descend(ply, &position, Some(mv).filter(|_| !passes), &child);
                assert_eq!(path.evaluate(ply + 1, &child), from_nothing(&network, &child));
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
