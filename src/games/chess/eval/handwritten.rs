//! A small hand-written evaluation, which plays the first games when training from nothing.

use crate::game::{Game, Side};
use crate::games::chess::rules::{Bitboard, Position, Role, Square, WHITE, attacks};

/// A term's worth with all pieces on the board, and with none.
#[derive(Clone, Copy, Default)]
struct Tapered {
    opening: i32,
    ending: i32,
}

impl Tapered {
    #[inline(always)]
    fn add(&mut self, count: i32, (opening, ending): (i32, i32)) {
        self.opening += count * opening;
        self.ending += count * ending;
    }
}

const MATERIAL: [(i32, i32); 6] =
    [(80, 110), (330, 310), (340, 330), (450, 560), (980, 1020), (0, 0)];
const CENTRE: [(i32, i32); 6] = [(3, -2), (8, 6), (3, 3), (1, 0), (0, 5), (-14, 12)];
const MOBILITY: [(i32, i32); 6] = [(0, 0), (4, 4), (5, 4), (3, 4), (1, 3), (0, 0)];
const USUAL_MOBILITY: [i32; 6] = [0, 4, 6, 6, 12, 0];
const PASSED_PAWN_BY_SQUARED_RANK: (i32, i32) = (1, 3);
const ISOLATED_PAWN: (i32, i32) = (-10, -12);
const BISHOP_PAIR: (i32, i32) = (25, 50);
const ROOK_ON_OPEN_FILE: (i32, i32) = (22, 5);
const SHIELD_PAWN: (i32, i32) = (16, 0);
const SQUARED_KING_ATTACKS: (i32, i32) = (3, 0);
const TEMPO: i32 = 12;
const FULL_PHASE: i32 = 24;

/// Hundredths of a pawn for the side to move.
#[inline(always)]
pub fn evaluate(position: &Position) -> i32 {
    let us = position.side_to_move();
    let (ours, theirs) = (side_terms(position, us), side_terms(position, !us));
    let count = |role| position.role(role).len() as i32;
    let minors = count(Role::Knight) + count(Role::Bishop);
    let phase = (minors + 2 * count(Role::Rook) + 4 * count(Role::Queen)).min(FULL_PHASE);
    let opening = (ours.opening - theirs.opening) * phase;
    TEMPO + (opening + (ours.ending - theirs.ending) * (FULL_PHASE - phase)) / FULL_PHASE
}

#[inline(always)]
fn side_terms(position: &Position, side: Side) -> Tapered {
    let (pawns, enemy_pawns) =
        (position.pieces(side, Role::Pawn), position.pieces(!side, Role::Pawn));
    let safe = !(position.side(side) | attacks::pawns(!side, enemy_pawns));
    let king_zone = attacks::king(position.king(!side));
    let (mut sum, mut king_attacks) = (Tapered::default(), 0);
    for role in Role::ALL {
        for square in position.pieces(side, role) {
            sum.add(1, MATERIAL[role.index()]);
            sum.add(centrality(square), CENTRE[role.index()]);
            if role == Role::Pawn {
                pawn_terms(&mut sum, square, side, pawns, enemy_pawns);
            } else if role != Role::King {
                let reach = attacks::of(side, role, square, position.occupied());
                let freedom = (reach & safe).len() as i32 - USUAL_MOBILITY[role.index()];
                sum.add(freedom, MOBILITY[role.index()]);
                king_attacks += (reach & king_zone).len() as i32;
                let open = role == Role::Rook && (pawns & Bitboard::file(square.file())).is_empty();
                sum.add(open.into(), ROOK_ON_OPEN_FILE);
            }
        }
    }
    sum.add(position.pieces(side, Role::Bishop).has_several().into(), BISHOP_PAIR);
    sum.add((attacks::king(position.king(side)) & pawns).len() as i32, SHIELD_PAWN);
    sum.add(king_attacks * king_attacks, SQUARED_KING_ATTACKS);
    sum
}

#[inline(always)]
fn pawn_terms(sum: &mut Tapered, square: Square, side: Side, own: Bitboard, enemy: Bitboard) {
    let file = Bitboard::file(square.file());
    let neighbours = attacks::pawns(side, file) | attacks::pawns(!side, file);
    let rank_start = 8 * u32::from(square.rank());
    let ahead = Bitboard(if side == WHITE { !0xff << rank_start } else { (1 << rank_start) - 1 });
    let rank = i32::from(square.seen_by(side).rank());
    let passed = ((file | neighbours) & ahead & enemy).is_empty();
    sum.add(i32::from(passed) * rank * rank, PASSED_PAWN_BY_SQUARED_RANK);
    sum.add((neighbours & own).is_empty().into(), ISOLATED_PAWN);
}

/// From -3 in a corner to 3 in the centre.
#[inline(always)]
fn centrality(square: Square) -> i32 {
    let from_edge = |line: u8| i32::from(line.min(7 - line));
    from_edge(square.file()) + from_edge(square.rank()) - 3
}
