//! What is known about endings without a network: which are won or drawn, and how to make progress.

mod king_and_pawn;
#[cfg(test)]
mod tests;

use crate::game::{Game, Side};
use crate::games::chess::rules::{Bitboard, Position, Role, Square, attacks};

/// Added to the material of a won ending, so that the search trades down into one.
const WON: i32 = 500;

/// Whether [`value`] is worth asking.
#[inline(always)]
pub fn is_elementary(position: &Position) -> bool {
    let [white, black] = Side::BOTH.map(|side| position.side(side).len());
    white.min(black) == 1 || white + black == 4 && position.role(Role::Pawn).is_empty()
}

/// The score of an [elementary](is_elementary) ending for the side to move, if it is a known one.
#[inline(never)]
pub fn value(position: &Position) -> Option<i32> {
    let us = position.side_to_move();
    let strong = if position.material(us) >= position.material(!us) { us } else { !us };
    let lead = if position.side(!strong).has_several() {
        piece_against_piece(position, strong)
    } else {
        against_bare_king(position, strong)?
    };
    Some(if strong == us { lead } else { -lead })
}

/// Whether the ending is a known draw, unless the search finds a tactic in it.
pub fn is_dead_draw(position: &Position) -> bool {
    is_elementary(position) && value(position) == Some(0)
}

/// The network's score, without a lead that the material is known not to convert.
#[inline(always)]
pub fn scaled(score: i32, position: &Position) -> i32 {
    let us = position.side_to_move();
    let leader = if score > 0 { us } else { !us };
    let pieces = position.side(leader) & !position.role(Role::Pawn);
    if pieces.len() > 2 && position.pieces(leader, Role::Pawn).any() {
        return score;
    }
    score / lead_divisor(position, leader)
}

#[inline(always)]
fn lead_divisor(position: &Position, leader: Side) -> i32 {
    const DRAWN: i32 = 64;
    const DRAWISH: i32 = 8;
    if position.pieces(leader, Role::Pawn).any() {
        return if has_wrong_corner(position, leader) { DRAWN } else { 1 };
    }
    let own = position.material(leader);
    let their_pawns = position.pieces(!leader, Role::Pawn).len() as i32 * Role::Pawn.worth();
    let edge = own - (position.material(!leader) - their_pawns);
    let knights = position.pieces(leader, Role::Knight).len() as i32;
    let has_bishop_pair = has_both_bishops(position, leader);
    if own <= Role::Bishop.worth() {
        DRAWN
    } else if knights == 2 && own == 2 * Role::Knight.worth()
        || edge <= Role::Bishop.worth() && !has_bishop_pair && position.occupied().len() <= 6
    {
        DRAWISH
    } else {
        1
    }
}

/// Whether the side to move can check with its one rook or queen, without which it would be
/// stalemated. That draws for as long as the checks last.
#[inline(always)]
pub fn has_desperado(position: &Position) -> bool {
    let us = position.side_to_move();
    let pawns = position.pieces(us, Role::Pawn);
    let pieces = position.side(us) & !(pawns | position.role(Role::King));
    !pieces.has_several()
        && (pieces & position.straight_sliders()).any()
        && (pawns.shifted(attacks::forward(us)) & !position.occupied()).is_empty()
        && can_offer_for_stalemate(position, pieces.first())
}

#[inline(never)]
fn can_offer_for_stalemate(position: &Position, piece: Square) -> bool {
    let us = position.side_to_move();
    let flights = attacks::king(position.king(us)) & !position.side(us) & !position.threats();
    // The capture itself may take away a last square, by unmasking a piece.
    if flights.has_several() {
        return false;
    }
    let moves = position.legal_moves();
    let is_frozen = moves.iter().all(|mv| mv.from() == piece);
    moves.iter().filter(|mv| mv.from() == piece).any(|&mv| {
        let offer = position.play(mv);
        let all_captures_stalemate = || {
            let replies = offer.legal_moves();
            let mut captures = replies.iter().filter(|reply| reply.to() == mv.to()).peekable();
            captures.peek().is_some() && captures.all(|&it| offer.play(it).count_moves() == 0)
        };
        offer.in_check() && (is_frozen || all_captures_stalemate())
    })
}

#[inline(always)]
fn has_both_bishops(position: &Position, side: Side) -> bool {
    let bishops = position.pieces(side, Role::Bishop);
    (bishops & Bitboard::DARK_SQUARES).any() && (bishops & !Bitboard::DARK_SQUARES).any()
}

/// Pawns on one rook's file cannot drive a king from their corner without a bishop of its colour.
#[inline(always)]
fn has_wrong_corner(position: &Position, leader: Side) -> bool {
    let pawns = position.pieces(leader, Role::Pawn);
    let file = pawns.first().file();
    if !matches!(file, 0 | 7) || (pawns & !Bitboard::file(file)).any() {
        return false;
    }
    let corner = Square::at(file, 7).seen_by(leader);
    let harmless = position.role(Role::Bishop) & !colour_of(corner) | position.role(Role::King);
    // A pawn of the defender's on the next file might be taken, or be forced to block its king.
    let beside = Bitboard::file(if file == 0 { 1 } else { 6 });
    (position.side(leader) & !(pawns | harmless)).is_empty()
        && position.king(!leader).distance(corner) <= 1
        && (position.pieces(!leader, Role::Pawn) & beside).is_empty()
}

#[inline(always)]
fn colour_of(square: Square) -> Bitboard {
    let dark = Bitboard::DARK_SQUARES;
    if dark.contains(square) { dark } else { !dark }
}

fn against_bare_king(position: &Position, strong: Side) -> Option<i32> {
    let (pawns, prey) = (position.role(Role::Pawn), position.king(!strong));
    let (knights, bishops) = (position.role(Role::Knight), position.role(Role::Bishop));
    let advance = pawns.into_iter().map(|pawn| 20 * i32::from(pawn.seen_by(strong).rank()));
    let won = WON + position.material(strong) + advance.sum::<i32>();
    let mates_anywhere = position.straight_sliders().any()
        || has_both_bishops(position, strong)
        || (knights | bishops).len() > 2 && knights.any();
    if position.side_to_move() != strong && position.count_moves() == 0 {
        Some(0)
    } else if mates_anywhere {
        Some(won + mop_up(position, strong))
    } else if knights.any() && bishops.any() {
        let corners = Bitboard::END_RANKS & (Bitboard::file(0) | Bitboard::file(7));
        let mating_corners = (corners & colour_of(bishops.first())).into_iter();
        let way = mating_corners.map(|corner| rook_steps(prey, corner)).min().unwrap_or(0);
        let knight_distance = knights.first().distance(prey) as i32;
        Some(won + 40 * (7 - way) + mop_up(position, strong) / 2 - 3 * knight_distance)
    } else if pawns.is_empty() || has_wrong_corner(position, strong) {
        Some(0)
    } else if position.occupied().len() == 3 {
        Some(if king_and_pawn::is_won(position, strong) { won } else { 0 })
    } else {
        None
    }
}

/// A queen beats any other piece. Nothing else wins, except by tactics that the search finds.
fn piece_against_piece(position: &Position, strong: Side) -> i32 {
    let lead = position.material(strong) - position.material(!strong);
    let defender = (position.side(!strong) & !position.role(Role::King)).first();
    // A piece that has strayed from its king can be won by a fork, or be trapped.
    let straying = defender.distance(position.king(!strong)) as i32;
    if lead == 0 {
        0
    } else if position.pieces(strong, Role::Queen).any() {
        WON + lead + mop_up(position, strong) + 6 * straying
    } else {
        (mop_up(position, strong) + 6 * straying) / 20
    }
}

/// Rewards driving the king to the edge and a corner, following it, and shutting it in.
fn mop_up(position: &Position, strong: Side) -> i32 {
    let (hunter, prey) = (position.king(strong), position.king(!strong));
    let [file, rank] = [prey.file(), prey.rank()].map(|line| i32::from(line.max(7 - line)) - 4);
    let nearness = 14 - rook_steps(hunter, prey) + 7 - hunter.distance(prey) as i32;
    12 * (file + rank) + 12 * file.max(rank) + 6 * nearness - room(position, strong)
}

/// How many squares the hunted king could walk to, if nothing else moved.
fn room(position: &Position, strong: Side) -> i32 {
    let king = position.king(!strong).bit();
    let mut open = !position.occupied();
    for square in position.side(strong) {
        let role = position.role_at(square).unwrap_or(Role::King);
        open &= !attacks::of(strong, role, square, position.occupied() ^ king);
    }
    let mut reached = king;
    loop {
        let further = reached | neighbours(reached) & open;
        if further == reached {
            return reached.len() as i32;
        }
        reached = further;
    }
}

/// The squares that a king could step to from any of `squares`.
fn neighbours(squares: Bitboard) -> Bitboard {
    let beside =
        (squares & !Bitboard::file(7)).shifted(1) | (squares & !Bitboard::file(0)).shifted(-1);
    let row = (squares | beside).0;
    beside | Bitboard(row << 8 | row >> 8)
}

fn rook_steps(from: Square, to: Square) -> i32 {
    (from.file().abs_diff(to.file()) + from.rank().abs_diff(to.rank())).into()
}
