//! Which cells of the picture a player touches to make a move, in any game.

use std::collections::HashMap;

use crate::engine::{Board, Spelling};
use crate::game::{Picture, Side, Token};

pub struct Gesture {
    /// As the protocols spell it.
    pub mv: String,
    /// In their order: one for a piece that is put down, and none for a move such as a pass.
    pub cells: Vec<usize>,
    /// What then stands on the last of them, which tells promotions apart.
    pub token: Option<Token>,
}

/// One for each legal move.
pub fn gestures(board: &Board) -> Vec<Gesture> {
    let (plies, mut scratch) = (board.plies(), board.clone());
    let before = board.picture(plies);
    let names = before.as_ref().map(cells_by_name).unwrap_or_default();
    let gesture = |mv: String| {
        scratch.truncate(plies);
        let after = scratch.play_word(&mv).ok().and_then(|()| scratch.picture(plies + 1));
        let Some((before, after)) = before.as_ref().zip(after) else {
            return Gesture { mv, cells: Vec::new(), token: None };
        };
        let cells = touched(&mv, &names, [before, &after], board.side_to_move());
        Gesture { token: cells.last().and_then(|&cell| after.cells.get(cell)?.token), mv, cells }
    };
    board.legal_moves(Spelling::Protocol).into_iter().map(gesture).collect()
}

/// Those of the move that was made at `ply`.
pub fn cells_of_move(board: &Board, ply: usize, mv: &str) -> Vec<usize> {
    let Some((before, after)) = board.picture(ply).zip(board.picture(ply + 1)) else {
        return Vec::new();
    };
    touched(mv, &cells_by_name(&before), [&before, &after], board.turn(ply).1)
}

/// `None` for a name that several cells have.
type Names = HashMap<String, Option<usize>>;

fn cells_by_name(picture: &Picture) -> Names {
    let mut names = Names::new();
    for cell in (0..picture.cells.len()).filter(|&cell| !picture.cells[cell].is_unused) {
        names
            .entry(picture.name_of(cell).to_lowercase())
            .and_modify(|it| *it = None)
            .or_insert(Some(cell));
    }
    names
}

/// The cells that the move's text names, or else those that its piece leaves and reaches.
fn touched(mv: &str, names: &Names, [before, after]: [&Picture; 2], mover: Side) -> Vec<usize> {
    const LONGEST_NAME: usize = 6;
    let (text, mut cells, mut start) = (mv.to_lowercase(), Vec::new(), 0);
    while start < text.len() {
        let named = |length| Some((length, (*names.get(text.get(start..start + length)?)?)?));
        let found = (1..=LONGEST_NAME).rev().find_map(named);
        cells.extend(found.map(|(_, cell)| cell));
        start += found.map_or(1, |(length, _)| length);
    }
    if !cells.is_empty() {
        return cells;
    }
    let owners = before
        .cells
        .iter()
        .zip(&after.cells)
        .map(|(old, new)| [old, new].map(|it| it.token.map(|it| it.side)));
    let place = |change| owners.clone().position(|it| it == change);
    let left = place([Some(mover), None]);
    let reached = place([None, Some(mover)]).or_else(|| place([Some(!mover), Some(mover)]));
    left.into_iter().chain(reached).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_game_s_moves_touch_the_cells_that_a_player_would() {
        for (game, position, mv, cells) in [
            ("chess", Some("4k3/1P6/8/8/8/8/8/4K2R w K"), "e1g1", &[60, 62][..]),
            ("chess", Some("4k3/1P6/8/8/8/8/8/4K2R w K"), "b7b8n", &[9, 1]),
            ("checkers", Some("B:W14,22:B10"), "10x17x26", &[19, 33, 51]),
            ("othello", None, "f5", &[37]),
            ("go", None, "j1", &[80]),
            ("go", None, "pass", &[]),
            ("tree", None, "1", &[]),
        ] {
            let start = crate::App::new().games().find(game).unwrap().start();
            let board = start.at(position, "", &mut Vec::new()).unwrap();
            assert_eq!(
                gestures(&board).iter().find(|it| it.mv == mv).unwrap().cells,
                cells,
                "{mv}"
            );
            assert_eq!(cells_of_move(&board.after([mv]).unwrap(), 0, mv), cells);
        }
    }

    #[test]
    fn a_move_that_names_no_cell_is_told_from_the_pictures() {
        let mut pictures = [Picture::new("1 2", "b a"), Picture::new("1 2", "b a")];
        pictures[1].put(1, 1, Side::First, 'X');
        assert_eq!(
            touched("2", &cells_by_name(&pictures[0]), pictures.each_ref(), Side::First),
            [3]
        );
    }
}
