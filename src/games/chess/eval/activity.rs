//! What the pieces attack. A small network is slow to work that out from where they stand, so it
//! is told: as each piece's threat state, and as terms that are added to its output.

use super::inputs::{Board, Scene};
use crate::game::Side;
use crate::games::chess::rules::{Bitboard, Role, attacks};

// The first term of each kind. `docs/formats.md` says how each counts on from there.
const MOBILITY: [usize; 4] = [0, 9, 23, 38];
const KING_ATTACK: usize = MOBILITY[3] + 28;
const CHECKS: usize = KING_ATTACK + 2 * 4 * 4;
const PASSED_PAWN: usize = CHECKS + 16;
const ESCORT: usize = PASSED_PAWN + 6 * 3;
const CHASE: usize = ESCORT + 6 * 8;
const PREY: usize = CHASE + 6 * 8;
/// How many terms a side has.
pub const TERMS: usize = PREY + 3 * 3;

/// The squares that one side attacks.
struct Reach {
    by_role: [Bitboard; 6],
    all: Bitboard,
    /// The squares that it attacks without its king.
    firm: Bitboard,
    /// How many of its pieces attack a square next to the opponent's king.
    king_attackers: usize,
}

/// Gives `on_term` each term that holds for a side, as often as it holds.
#[inline(always)]
pub fn survey(board: Board, mut on_term: impl FnMut(Side, usize)) -> Scene {
    let white = reach(&board, Side::First, &mut on_term);
    let black = reach(&board, Side::Second, &mut on_term);
    let mut scene = Scene { board, ..Scene::default() };
    judge(&mut scene, Side::First, [&white, &black], &mut on_term);
    judge(&mut scene, Side::Second, [&black, &white], &mut on_term);
    scene
}

#[inline(always)]
fn judge(
    scene: &mut Scene,
    us: Side,
    [ours, theirs]: [&Reach; 2],
    on_term: &mut impl FnMut(Side, usize),
) {
    let board = scene.board;
    let (attacked, endangered) = prey(&board, us, ours, theirs);
    scene.attacked |= attacked;
    scene.endangered |= endangered;
    let pawns = board.pieces(!us, Role::Pawn);
    on_term(us, PREY + (endangered & !pawns).len().min(2) * 3 + (endangered & pawns).len().min(2));

    let weak = (theirs.by_role[Role::King.index()] & ours.all & !theirs.firm).len().min(3);
    let has_queen = usize::from(board.pieces(us, Role::Queen).any());
    on_term(us, KING_ATTACK + (has_queen * 4 + ours.king_attackers.min(3)) * 4 + weak);
    on_term(us, CHECKS + safe_checks(&board, us, ours, theirs));

    let guarded = ahead(!us, pawns | theirs.by_role[Role::Pawn.index()]);
    for pawn in board.pieces(us, Role::Pawn) & !guarded {
        let (stop, rank) = (pawn.offset(attacks::forward(us)), pawn.seen_by(us).rank());
        let rank = usize::from(rank) - 1;
        let is_blocked = board.occupied().contains(stop);
        let hindrance = if is_blocked { 2 } else { usize::from(theirs.all.contains(stop)) };
        on_term(us, PASSED_PAWN + rank * 3 + hindrance);
        on_term(us, ESCORT + rank * 8 + stop.distance(board.king(us)));
        on_term(us, CHASE + rank * 8 + stop.distance(board.king(!us)));
    }
}

/// Also gives the terms of mobility.
#[inline(always)]
fn reach(board: &Board, us: Side, on_term: &mut impl FnMut(Side, usize)) -> Reach {
    let mut pieces = Officers {
        board,
        us,
        usable: !(board.pieces(us, Role::Pawn)
            | attacks::pawns(!us, board.pieces(!us, Role::Pawn))),
        king_ring: attacks::king(board.king(!us)),
        king_attackers: 0,
    };
    // A loop over the roles would not be unrolled, and would look up each piece's kind of move.
    let knights = pieces.attacks(Role::Knight, on_term);
    let bishops = pieces.attacks(Role::Bishop, on_term);
    let rooks = pieces.attacks(Role::Rook, on_term);
    let queens = pieces.attacks(Role::Queen, on_term);
    let (pawns, king) =
        (attacks::pawns(us, board.pieces(us, Role::Pawn)), attacks::king(board.king(us)));
    let firm = pawns | knights | bishops | rooks | queens;
    let by_role = [pawns, knights, bishops, rooks, queens, king];
    Reach { by_role, all: firm | king, firm, king_attackers: pieces.king_attackers }
}

struct Officers<'a> {
    board: &'a Board,
    us: Side,
    /// The squares that count for mobility.
    usable: Bitboard,
    king_ring: Bitboard,
    king_attackers: usize,
}

impl Officers<'_> {
    #[inline(always)]
    fn attacks(&mut self, role: Role, on_term: &mut impl FnMut(Side, usize)) -> Bitboard {
        let mut all = Bitboard::EMPTY;
        for square in self.board.pieces(self.us, role) {
            let targets = attacks::of(self.us, role, square, self.board.occupied());
            all |= targets;
            self.king_attackers += usize::from((targets & self.king_ring).any());
            on_term(self.us, MOBILITY[role.index() - 1] + (targets & self.usable).len());
        }
        all
    }
}

/// The opponent's pieces that we attack, and those of them that are endangered.
#[inline(always)]
fn prey(board: &Board, us: Side, ours: &Reach, theirs: &Reach) -> (Bitboard, Bitboard) {
    let [pawns, knights, bishops, rooks, ..] = ours.by_role;
    let queens = board.pieces(!us, Role::Queen);
    let attacked = ours.all & board.side(!us) & !board.pieces(!us, Role::King);
    let by_cheaper = pawns & !board.pieces(!us, Role::Pawn)
        | (knights | bishops) & (board.pieces(!us, Role::Rook) | queens)
        | rooks & queens;
    (attacked, attacked & (by_cheaper | !theirs.all))
}

/// A bit each for knight, bishop, rook and queen, if one can check from an unguarded square.
#[inline(always)]
fn safe_checks(board: &Board, us: Side, ours: &Reach, theirs: &Reach) -> usize {
    let [_, knights, bishops, rooks, queens, _] = ours.by_role;
    let (king, safe) = (board.king(!us), !(theirs.all | board.side(us)));
    let diagonal = attacks::bishop(king, board.occupied()) & safe;
    let straight = attacks::rook(king, board.occupied()) & safe;
    usize::from((attacks::knight(king) & safe & knights).any())
        + 2 * usize::from((diagonal & bishops).any())
        + 4 * usize::from((straight & rooks).any())
        + 8 * usize::from(((diagonal | straight) & queens).any())
}

/// These squares, and all that lie before them for `side`.
#[inline(always)]
fn ahead(side: Side, Bitboard(mut squares): Bitboard) -> Bitboard {
    for shift in [8, 16, 32] {
        squares |= if side == Side::First { squares << shift } else { squares >> shift };
    }
    Bitboard(squares)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Notation};
    use crate::games::chess::rules::Position;

    fn parse(fen: &str) -> Position {
        Position::parse_position(fen).unwrap()
    }

    #[test]
    fn plights_agree_with_the_attackers_of_each_square() {
        let (mut random, mut position) = (fastrand::Rng::with_seed(1), Position::start());
        for _ in 0..3000 {
            let scene = survey(Board::of(&position), |_, term| assert!(term < TERMS));
            for square in position.occupied() & !position.role(Role::King) {
                let piece = position.piece_at(square).unwrap();
                let all = position.attackers(square, position.occupied());
                let (friends, foes) =
                    (all & position.side(piece.side), all & position.side(!piece.side));
                let mut roles = foes.into_iter().map(|foe| position.role_at(foe).unwrap());
                let by_cheaper =
                    roles.any(|it| it != Role::King && it.worth() < piece.role.worth());
                assert_eq!(scene.attacked.contains(square), foes.any());
                assert_eq!(
                    scene.endangered.contains(square),
                    by_cheaper || foes.any() && friends.is_empty()
                );
            }
            let next =
                random.choice(position.legal_moves()).filter(|_| position.draw_rule().is_none());
            position = next.map_or_else(Position::start, |mv| position.play(mv));
        }
    }

    /// Stored weights are in this order, so the numbers are spelled out.
    #[test]
    fn terms_keep_their_numbers() {
        let mut terms = [Vec::new(), Vec::new()];
        let board = Board::of(&parse("6k1/5p2/1P6/8/2r5/4N3/8/3R2K1 w"));
        survey(board, |side, term| terms[side.index()].push(term));
        // Mobility, prey, king attack and checks, then each passed pawn with its distances.
        assert_eq!(
            terms[0],
            [8, 23 + 13, 228 + 3, 66, 98 + 4, 114 + 12, 132 + 32 + 6, 180 + 32 + 5]
        );
        assert_eq!(terms[1], [23 + 13, 228, 66, 98, 114, 132 + 2, 180 + 5]);
    }
}
