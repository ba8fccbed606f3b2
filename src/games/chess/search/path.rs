//! The line from the start of the game down to the node being searched.

use super::history::Arrival;
use crate::game::{Game, Record, Score};
use crate::games::chess::rules::{Move, Position};
use crate::search::MAX_PLY;

/// What a node leaves for the nodes below and beside it.
#[derive(Clone, Copy)]
pub struct Frame {
    /// `None` in check.
    pub eval: Option<Score>,
    /// The quiet move that last cut off at this ply.
    pub killer: Option<Move>,
    /// The moves that led here, the latest first.
    pub recent: [Arrival; 2],
    /// How far back a repetition may lie: not beyond a null move or the known game.
    known_plies: usize,
}

pub struct Path {
    frames: [Frame; MAX_PLY + 2],
    /// The keys of the game before the root, then one for each ply.
    keys: Vec<u64>,
    root_index: usize,
}

impl Path {
    const BLANK: Frame =
        Frame { eval: None, killer: None, recent: [Arrival::NONE; 2], known_plies: 0 };

    pub fn new() -> Self {
        Self { frames: [Self::BLANK; MAX_PLY + 2], keys: Vec::new(), root_index: 0 }
    }

    pub fn set_root(&mut self, record: &Record<Position>) {
        record.repeatable_keys().clone_into(&mut self.keys);
        self.root_index = self.keys.len();
        self.keys.resize(self.root_index + MAX_PLY + 1, 0);
        self.frames.fill(Self::BLANK);
        self.frames[0].known_plies = self.root_index;
    }

    #[inline(always)]
    pub fn frame(&mut self, ply: usize) -> &mut Frame {
        &mut self.frames[ply]
    }

    #[inline(always)]
    pub fn descend(&mut self, ply: usize, position: &Position, mv: Option<Move>) {
        self.keys[self.root_index + ply] = position.key();
        let Frame { recent: [last, _], known_plies, .. } = self.frames[ply];
        let child = &mut self.frames[ply + 1];
        (child.recent, child.known_plies) = match mv {
            Some(mv) => ([Arrival::of(position, mv), last], known_plies + 1),
            None => ([Arrival::NONE, last], 0),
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
