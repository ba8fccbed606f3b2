//! An opening book. It holds positions and no moves, so transpositions and symmetries need no care:
//! a move is in the book if the position after it is.

mod file;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use file::FORMAT;

use super::{Board, Spelling};
use crate::game::Score;
use crate::games::Facts;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Book {
    pub entries: BTreeMap<u64, Entry>,
    /// A fingerprint of each file of games that it has been given.
    pub imported: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// For the side to move. `None` if it is known only from games.
    pub score: Option<Score>,
    /// How many of the imported games came here.
    pub games: u32,
    /// The depth of the search that chose among its moves, or 0 if none has.
    pub depth: u8,
}

/// A move, and the entry that it leads to as the side that makes it sees that.
#[derive(Clone, Debug)]
pub struct BookMove {
    pub mv: String,
    pub score: Option<Score>,
    pub games: u32,
}

impl Entry {
    pub fn as_move(self, mv: String) -> BookMove {
        BookMove { mv, score: self.score.map(|it| (-it).seen_from_root(1)), games: self.games }
    }
}

impl Board {
    /// Of the position after this many plies. It is FNV-1a of a text, and so the same in every release.
    pub fn book_key(&self, plies: usize) -> u64 {
        let mut settings = self.changed_settings();
        settings.retain(|(name, _)| self.game().variant.is_none_or(|(switch, _)| switch != *name));
        let mut text = self.book_text(plies);
        text.extend(settings.iter().map(|(name, value)| format!("\n{name}={value}")));
        text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    }

    /// Each legal move, with the key of the position after it.
    pub fn book_keys_ahead(&self) -> Vec<(String, u64)> {
        let (mut board, plies) = (self.clone(), self.plies());
        let with_key = |mv: String| {
            board.truncate(plies);
            board.play_word(&mv).ok().map(|()| (mv, board.book_key(plies + 1)))
        };
        self.legal_moves(Spelling::Protocol).into_iter().filter_map(with_key).collect()
    }
}

impl Book {
    pub fn entry(&self, board: &Board) -> Option<Entry> {
        self.entries.get(&board.book_key(board.plies())).copied()
    }

    /// The best first. Where no search has chosen, only moves from games count.
    pub fn moves(&self, board: &Board) -> Vec<BookMove> {
        let Some(here) = self.entry(board) else { return Vec::new() };
        let known = |(mv, key)| Some(self.entries.get(&key)?.as_move(mv));
        let mut moves = Vec::from_iter(board.book_keys_ahead().into_iter().filter_map(known));
        moves.retain(|it| if here.depth > 0 { it.score.is_some() } else { it.games > 0 });
        moves.sort_by_key(|it| Reverse((it.score, it.games)));
        moves
    }

    /// One of the moves of about equal value. A level knows fewer plies, and is less choosy.
    pub fn choose(
        &self,
        board: &Board,
        level: Option<u32>,
        random: &mut fastrand::Rng,
    ) -> Option<BookMove> {
        const ELO_FOR_A_PLY: u32 = 150;
        if level.is_some_and(|elo| board.plies() >= (elo / ELO_FOR_A_PLY) as usize) {
            return None;
        }
        let mut moves = self.moves(board);
        let weights = weights(&moves, &board.game(), if level.is_some() { 0.9 } else { 0.7 });
        let mut lot = random.f64() * weights.iter().sum::<f64>();
        let is_drawn = |weight: &f64| {
            lot -= weight;
            lot < 0.0
        };
        weights.iter().position(is_drawn).map(|place| moves.swap_remove(place))
    }
}

/// How likely each move is to be played. That falls with its loss and rises with its games, and it is
/// nothing beyond a loss of `tolerance`, as a share of an inaccuracy.
pub fn weights(moves: &[BookMove], game: &Facts, tolerance: f64) -> Vec<f64> {
    let (yardstick, best) = (game.lore.yardstick, moves.iter().filter_map(|it| it.score).max());
    let weight = |it: &BookMove| {
        let loss = best
            .zip(it.score)
            .map_or(0.0, |(best, own)| yardstick.worth(best) - yardstick.worth(own));
        match loss / yardstick.thresholds()[0] / tolerance {
            share @ ..=1.0 => (1.0 + f64::from(it.games)) * (-2.0 * share).exp(),
            _ => 0.0,
        }
    };
    moves.iter().map(weight).collect()
}
