//! How the chess searcher plays below its strength.

use super::history::PieceTo;
use crate::game::{Evaluation, Game};
use crate::games::chess::rules::{Bitboard, Move, MoveKind, Position, Role};
use crate::search::{Flaws, SkillLevel};

/// Elo, nodes, noise in the evaluation's units, and the chance to overlook a capture. Whenever the
/// search or the network changes much, `scripts/calibrate_levels.py` rates the rows anew.
pub const LADDER: &[SkillLevel] = &[
    SkillLevel::new(600, 14, 175.0, 0.97),
    SkillLevel::new(900, 41, 97.0, 0.52),
    SkillLevel::new(1200, 80, 79.0, 0.28),
    SkillLevel::new(1500, 146, 67.0, 0.165),
    SkillLevel::new(2000, 2700, 22.0, 0.0),
    SkillLevel::new(2500, 11_000, 6.0, 0.0),
    SkillLevel::new(2700, 30_000, 4.5, 0.0),
];

/// Beginners are taught to mate a bare king with the queen, and then with the rook, and do that far
/// better than they play.
pub fn level_in(position: &Position, elo: u32) -> u32 {
    let us = position.side_to_move();
    let (queens, rooks) = (position.pieces(us, Role::Queen), position.pieces(us, Role::Rook));
    let (learned_at, drill) = match () {
        () if position.side(!us).has_several() => return elo,
        () if queens.any() || rooks.has_several() => (900, 1100),
        () if rooks.any() => (1200, 1200),
        () => return elo,
    };
    (elo + drill).saturating_sub(2 * u32::saturating_sub(learned_at, elo))
}

/// What a move at the root gains in a weak player's eyes by following the rules of thumb that such a
/// player has been taught. It is in the evaluation's units, and fades with the noise.
#[cold]
pub fn habit(flaws: &Flaws, position: &Position, mv: Move, own_last_move: Option<Move>) -> i32 {
    if position.is_noisy(mv) || position.in_check() || position.phase() < 0.3 {
        return 0;
    }
    let goes_back =
        own_last_move.is_some_and(|last| (last.from(), last.to()) == (mv.to(), mv.from()));
    let liking = if goes_back { -1.0 } else { 0.0 } + opening_principle(position, mv);
    (liking * flaws.skill.noise) as i32
}

/// Take the centre, bring each minor piece out once, castle, and leave the rest for later.
fn opening_principle(position: &Position, mv: Move) -> f64 {
    let (us, role) = (position.side_to_move(), position.mover(mv).role);
    let (home, minors) =
        (Bitboard::own_rank(us, 0), position.role(Role::Knight) | position.role(Role::Bishop));
    let is_undeveloped = (minors & position.side(us) & home).any();
    let has_centre = (position.pieces(us, Role::Pawn) & Bitboard::own_rank(us, 1)).len() < 8;
    let (from, to) = (mv.from().seen_by(us), mv.to().seen_by(us));
    match role {
        _ if position.phase() < 0.7 => 0.0,
        _ if mv.kind() == MoveKind::Castle => 0.9,
        Role::King => -0.8,
        Role::Knight | Role::Bishop if to.rank() == 0 => -0.8,
        _ if !is_undeveloped => 0.0,
        Role::Knight if matches!(to.file(), 0 | 7) => -0.4,
        Role::Knight | Role::Bishop if from.rank() > 0 => -0.4,
        Role::Knight | Role::Bishop if has_centre => 0.6,
        Role::Knight | Role::Bishop => 0.0,
        Role::Pawn if from.rank() > 1 => 0.0,
        Role::Pawn => match (from.file(), to.rank()) {
            (2..=4, 3) => 0.7,
            (2..=4, _) => 0.4,
            _ => -0.3,
        },
        Role::Rook | Role::Queen => -0.4,
    }
}

/// A weaker player also counts material for more than it is worth. That keeps the noise to matters
/// of position, where it would otherwise give pieces away for no reason.
#[cold]
pub fn misjudge(flaws: &Flaws, position: &Position, raw_eval: i32) -> i32 {
    let greed = f64::from(position.plain_lead().clamp(-20, 20)) * flaws.skill.noise / 2.0;
    raw_eval + (greed + flaws.error(position.key())) as i32
}

/// Whether a capture beyond the depth of the search goes unnoticed. People seldom miss that a piece
/// can be taken back, and most often miss what comes from afar.
#[cold]
pub fn overlooks(flaws: &Flaws, position: &Position, mv: Move, last: PieceTo) -> bool {
    let is_near = mv.from().distance(mv.to()) == 1 && position.mover(mv).role != Role::Knight;
    let is_recapture = position.reversible_plies() == 0 && last.is_on(mv.to());
    let stealth = if is_near { 0.4 } else { 1.0 } * if is_recapture { 0.3 } else { 1.0 };
    flaws.overlooks(mv.bits().into(), stealth)
}
