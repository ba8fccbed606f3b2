//! The names of openings.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::engine::{Board, GameKind};

/// No named line is longer, even by a transposition.
const LATEST_PLY: usize = 24;

type Names = HashMap<u64, &'static str>;

/// The name of the last position of the game that has one, and after how many plies that was.
pub fn opening_of(board: &Board) -> Option<(&'static str, usize)> {
    static KNOWN: LazyLock<Mutex<HashMap<&str, Names>>> = LazyLock::new(Mutex::default);
    let game = Some(board.game()).filter(|game| !game.lore.openings.is_empty())?;
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let names = known.entry(game.name).or_insert_with(|| names_in(game));
    let named = |plies| Some((*names.get(&board.book_key(plies))?, plies));
    (0..=board.plies().min(LATEST_PLY)).rev().find_map(named)
}

fn names_in(game: GameKind) -> Names {
    let named = |line: &'static str| {
        let (name, moves) = line.split_once(':')?;
        let board = game.start().after(moves.split_whitespace()).ok()?;
        Some((board.book_key(board.plies()), name))
    };
    game.lore.openings.lines().filter_map(named).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_is_legal_and_found_by_any_way_to_its_position() {
        let games = crate::App::new().games();
        for game in games.iter() {
            assert_eq!(names_in(game).len(), game.lore.openings.lines().count(), "{game:?}");
        }
        for (game, moves, expected) in [
            ("chess", "Nf3 Nc6 e4 e5 Bb5 h6 h3", Some(("Ruy Lopez", 5))),
            ("chess", "h3", None),
            ("othello", "c4 e3 f6 e6 f5", Some(("Tiger", 5))),
            ("checkers", "11-15 22-18 15x22", Some(("Single Corner", 2))),
        ] {
            let board = games.find(game).unwrap().start().after(moves.split(' ')).unwrap();
            assert_eq!(opening_of(&board), expected);
        }
    }
}
