//! The line from the start of the game down to the node being searched.

use super::history::{Context, PieceTo, Recent};
use crate::game::{Game, GameHistory, Score, Side};
use crate::games::chess::rules::{Bitboard, Move, MoveKind, Position};
use crate::search::MAX_PLY;

/// What a node leaves for the nodes below and beside it.
#[derive(Clone, Copy)]
pub struct Frame {
    /// `None` in check.
    pub eval: Option<Score>,
    /// The quiet move that last cut off at this ply.
    pub killer: Option<Move>,
    pub recent: Recent,
    /// The squares that the opponent attacks, once the moves are being searched.
    pub threats: Bitboard,
    /// The move that led here, if it was quiet and its parent's `threats` are known.
    pub quiet_move: Option<Move>,
    /// How many moves the parent tried before the one that led here.
    pub rank: usize,
    /// The plies by which that move is being reduced.
    pub reduction: i32,
    /// How many nodes at this ply have cut off since their grandparent was entered.
    pub cutoffs: u32,
    occupied: Bitboard,
    /// How far back a repetition may lie: not beyond a null move or the known game.
    known_plies: usize,
}

impl Frame {
    #[inline(always)]
    pub fn context(&self, side: Side) -> Context {
        Context { side, threats: self.threats, recent: self.recent }
    }
}

pub struct Path {
    frames: [Frame; MAX_PLY + 3],
    /// The keys of the game before the root, then one for each ply.
    keys: Vec<u64>,
    root_index: usize,
}

impl Path {
    const BLANK: Frame = Frame {
        eval: None,
        killer: None,
        recent: Recent::NONE,
        threats: Bitboard::EMPTY,
        quiet_move: None,
        rank: 0,
        reduction: 0,
        cutoffs: 0,
        occupied: Bitboard::EMPTY,
        known_plies: 0,
    };

    pub fn new() -> Self {
        Self { frames: [Self::BLANK; MAX_PLY + 3], keys: Vec::new(), root_index: 0 }
    }

    pub fn set_root(&mut self, history: &GameHistory<Position>) {
        history.repeatable_keys().clone_into(&mut self.keys);
        self.root_index = self.keys.len();
        self.keys.resize(self.root_index + MAX_PLY + 1, 0);
        self.frames.fill(Self::BLANK);
        let (root, position) = (&mut self.frames[0], history.position());
        (root.known_plies, root.threats) = (self.root_index, position.threats());
        // A piece that has moved on since, or was taken, leaves a gap.
        for (plies, mv) in history.moves().iter().rev().take(6).enumerate().rev() {
            let mover = Side::BOTH[(position.side_to_move().index() + plies + 1) % 2];
            let piece = position.piece_at(mv.to()).filter(|piece| piece.side == mover);
            let arrival = piece.map_or(PieceTo::NONE, |piece| PieceTo::new(piece, mv.to()));
            root.recent = root.recent.followed_by(arrival);
        }
    }

    pub fn root(&self) -> &Frame {
        &self.frames[0]
    }

    #[inline(always)]
    pub fn frame(&mut self, ply: usize) -> &mut Frame {
        &mut self.frames[ply]
    }

    #[inline(always)]
    pub fn descend(&mut self, ply: usize, position: &Position, mv: Option<Move>) {
        self.keys[self.root_index + ply] = position.key();
        self.frames[ply].occupied = position.occupied();
        let Frame { recent, known_plies, .. } = self.frames[ply];
        let child = &mut self.frames[ply + 1];
        (child.quiet_move, child.reduction) = (None, 0);
        (child.recent, child.known_plies) = match mv {
            Some(mv) => (recent.followed_by(PieceTo::of(position, mv)), known_plies + 1),
            None => (recent.followed_by(PieceTo::NONE), 0),
        };
    }

    /// Whether the side to move stands better than at its last turn out of check.
    #[inline(always)]
    pub fn is_improving(&self, ply: usize, eval: Score) -> bool {
        let earlier = |plies| self.frames[ply.checked_sub(plies)?].eval;
        earlier(2).or(earlier(4)).is_none_or(|earlier| eval > earlier)
    }

    #[inline(always)]
    pub fn is_draw(&self, position: &Position, ply: usize) -> bool {
        let by_rule = position.draw_rule().is_some() && !position.is_checkmate();
        by_rule || self.is_repetition(position, ply)
    }

    /// Whether one move returns to a position of this search, and so draws.
    #[inline(always)]
    pub fn can_repeat(&self, position: &Position, ply: usize) -> bool {
        let reach = position.reversible_plies().min(self.frames[ply].known_plies).min(ply - 1);
        let mut distance = 3;
        while distance <= reach {
            let moved = self.frames[ply - distance].occupied ^ position.occupied();
            if moved.len() == 2 {
                let (from, to) = (moved & position.occupied(), moved & !position.occupied());
                let mv = Move::new(from.first(), to.first(), MoveKind::Plain);
                if position.likely_key_after(mv) == self.keys[self.root_index + ply - distance]
                    && position.is_legal(mv)
                {
                    return true;
                }
            }
            distance += 2;
        }
        false
    }

    /// One repetition inside the search is a draw, since whoever chose it can repeat again.
    /// A position of the game has to stand for the third time.
    #[inline(always)]
    fn is_repetition(&self, position: &Position, ply: usize) -> bool {
        let reach = position.reversible_plies().min(self.frames[ply].known_plies);
        let (mut distance, mut seen) = (4, false);
        while distance <= reach {
            if self.keys[self.root_index + ply - distance] == position.key() {
                if distance < ply || seen {
                    return true;
                }
                seen = true;
            }
            distance += 2;
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Notation;

    #[test]
    fn a_repetition_is_foreseen_exactly_when_some_move_makes_one() {
        let start = Position::parse_position("k7/p7/8/8/8/8/7P/5N1K w").unwrap();
        let (mut random, mut path, mut foreseen) = (fastrand::Rng::with_seed(1), Path::new(), 0);
        for _ in 0..300 {
            path.set_root(&GameHistory::new(start));
            let mut line = vec![start];
            for ply in 0..12 {
                let Some(mv) = random.choice(line[ply].legal_moves()) else { break };
                path.descend(ply, &line[ply], Some(mv));
                let position = line[ply].play(mv);
                let repeats = |&mv| line[1..].iter().any(|it| it.key() == position.play(mv).key());
                let expected = position.legal_moves().iter().any(repeats);
                assert_eq!(path.can_repeat(&position, ply + 1), expected);
                foreseen += usize::from(expected);
                line.push(position);
            }
        }
        assert!(foreseen > 50, "{foreseen}");
    }
}
