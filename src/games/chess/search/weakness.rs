//! How the chess searcher plays below its strength.

use super::history::PieceTo;
use crate::game::{Evaluation, Game};
use crate::games::chess::rules::{Move, Position, Role};
use crate::search::{Flaws, Handicap};

/// Elo, nodes, noise in the evaluation's units, and the chance to overlook a capture. Whenever the
/// search or the network changes much, `scripts/calibrate_levels.py` rates the rows anew.
pub const LADDER: &[Handicap] = &[
    Handicap::new(600, 20, 125.0, 0.9),
    Handicap::new(900, 38, 100.0, 0.55),
    Handicap::new(1200, 80, 79.0, 0.28),
    Handicap::new(1500, 186, 62.5, 0.12),
    Handicap::new(2000, 3800, 18.0, 0.0),
    Handicap::new(2400, 11_000, 6.0, 0.0),
    Handicap::new(2500, 18_000, 5.0, 0.0),
    Handicap::new(2700, 50_000, 4.0, 0.0),
];

/// A weaker player also counts material for more than it is worth. That keeps the noise to matters
/// of position, where it would otherwise give pieces away for no reason.
#[cold]
pub fn misjudge(flaws: &Flaws, position: &Position, raw_eval: i32) -> i32 {
    let greed = f64::from(position.plain_lead().clamp(-20, 20)) * flaws.handicap.noise / 2.0;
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
