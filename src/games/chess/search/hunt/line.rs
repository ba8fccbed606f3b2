//! The line to show for a proof.

use super::tables::Tables;
use crate::game::Game;
use crate::games::chess::rules::{Move, Position};

/// For a root that is mate within `plies`: the least distance that the proofs give now, and its line
/// as far as the table still has it.
pub fn longest(tables: &mut Tables, root: &Position, plies: u8) -> (u8, Vec<Move>) {
    // Near the 50-move limit, a proof from another path may not hold on this one.
    let has_time = root.reversible_plies() + usize::from(plies) <= 100;
    let plies = if has_time { tighten(tables, root, plies) } else { plies };
    let (mut position, mut line) = (*root, Vec::new());
    while line.len() < plies.into()
        && let Some(mv) = tables.proof(position.key()).and_then(|proof| proof.mv())
        && position.is_legal(mv)
    {
        line.push(mv);
        position = position.play(mv);
    }
    (plies, line)
}

/// A part of a proof may have been shortened since it was used, and then another defence is the longest.
fn tighten(tables: &mut Tables, position: &Position, plies: u8) -> u8 {
    let is_attacker = plies % 2 == 1;
    loop {
        let next = if is_attacker { attack(tables, position) } else { defence(tables, position) };
        let Some((mv, rest)) = next.filter(|&(_, rest)| rest < plies) else { return plies };
        let tightened = tighten(tables, &position.play(mv), rest);
        if is_attacker || tightened == rest {
            tables.add_proof(position.key(), mv, tightened + 1);
            return tightened + 1;
        }
    }
}

/// The move of the position's proof, and the plies after it.
fn attack(tables: &Tables, position: &Position) -> Option<(Move, u8)> {
    let proof = tables.proof(position.key())?;
    let mv = proof.mv().filter(|&mv| position.is_legal(mv))?;
    let later = tables.proof(position.play(mv).key());
    Some((mv, later.map_or(u8::MAX, |it| it.plies).min(proof.plies - 1)))
}

/// The move with the longest proof, if all have one, and the plies after it.
fn defence(tables: &Tables, position: &Position) -> Option<(Move, u8)> {
    let proven = |mv| Some((mv, tables.proof(position.play(mv).key())?.plies));
    let all: Option<Vec<_>> = position.legal_moves().into_iter().map(proven).collect();
    all?.into_iter().max_by_key(|&(_, plies)| plies)
}
