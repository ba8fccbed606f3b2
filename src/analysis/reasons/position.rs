//! Reasons in a game without material: the cells that matter, and the number of moves.

use super::Reason;
use crate::analysis::{Assessment, wording};
use crate::engine::{Board, Spelling};

/// A prize that is taken later is too far from the move to be laid to it.
const PLIES_TO_A_PRIZE: usize = 6;

/// Moves in such a game are named for their cells.
fn is_prize(board: &Board, mv: &str) -> bool {
    board.game().lore.prizes.1.contains(&mv)
}

pub fn prize_taken(board: &Board, found: &Assessment) -> Option<Reason> {
    let text = format!("takes the {}", board.game().lore.prizes.0);
    is_prize(board, found.line.first()?).then(|| Reason::new(text, &found.line[..1]))
}

pub fn prize_missed(board: &Board, played: &Assessment, best: &Assessment) -> Option<Reason> {
    let mut own_moves = played.line.iter().take(PLIES_TO_A_PRIZE).step_by(2);
    let is_only_put_off = own_moves.any(|mv| *mv == best.line[0]);
    Some(prize_taken(board, best).filter(|_| !is_only_put_off)?.missed(board))
}

pub fn prize_given_up(board: &Board, played: &Assessment, best: &Assessment) -> Option<Reason> {
    let is_lost_anyway = |prize: &String, ply: usize| {
        let mut replies = best.line.iter().take(ply + PLIES_TO_A_PRIZE).skip(1).step_by(2);
        best.line.len() <= ply || replies.any(|mv| mv == prize)
    };
    let mut replies = played.line.iter().enumerate().take(PLIES_TO_A_PRIZE).skip(1).step_by(2);
    let (ply, prize) =
        replies.find(|&(ply, mv)| is_prize(board, mv) && !is_lost_anyway(mv, ply))?;
    let text = format!("gives up the {} {prize}", board.game().lore.prizes.0);
    Some(Reason::new(text, &played.line[..=ply]))
}

pub fn moves_lost(board: &Board, played: &Assessment, best: &Assessment) -> Option<Reason> {
    const FEW: usize = 4;
    let moves_left = |found: &Assessment| {
        let next = board.after(found.line.get(..2)?).ok()?;
        Some(next.legal_moves(Spelling::Protocol).len() - usize::from(next.forced_pass().is_some()))
    };
    let (left, kept) = (moves_left(played)?, moves_left(best)?);
    if !board.game().lore.values_mobility || left > FEW || kept < left + 3 {
        return None;
    }
    let moves = match left {
        0 => "no move".into(),
        1 => "only one move".into(),
        _ => format!("only {} moves", wording::number(left)),
    };
    let (side, better) = (board.name_of_mover(), board.respelled(&best.line[..1]).concat());
    let text = format!("leaves {side} {moves}, where {better} keeps {}", wording::number(kept));
    Some(Reason::new(text, &played.line[..2]))
}
