//! Setting a position up piece by piece.

use crate::engine::Board;
use crate::game::{Cell, Side, Token};

/// The kinds of piece that can be put down. A game without any takes positions only as text.
pub fn tokens(board: &Board) -> Vec<Token> {
    let sample = board
        .game()
        .editor
        .and_then(|it| board.game().start().at(Some(it.sample), "", &mut Vec::new()).ok());
    let cells = sample.and_then(|sample| sample.picture(0)).map(|it| it.cells).unwrap_or_default();
    let mut tokens = Vec::<Token>::new();
    for token in cells.iter().filter_map(|cell| cell.token) {
        if !tokens.contains(&token) {
            tokens.push(token);
        }
    }
    tokens.sort_by_key(|token| token.side.index());
    tokens
}

/// `cells` has a letter or `-` for each cell of the present picture.
pub fn set_up(board: &Board, cells: &str, to_move: Side) -> Result<Board, String> {
    let (editor, picture) = board
        .game()
        .editor
        .zip(board.picture(0))
        .ok_or("this game takes positions only as text")?;
    let tokens = tokens(board);
    let fits = |(letter, cell): (char, &Cell)| {
        letter == '-' || !cell.is_unused && tokens.iter().any(|token| token.letter == letter)
    };
    if cells.len() != picture.cells.len() || !cells.chars().zip(&picture.cells).all(fits) {
        return Err("these pieces do not fit the board".into());
    }
    board.clone().at(Some(&(editor.compose)(cells, to_move)), "", &mut Vec::new())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_is_set_up_again_from_its_own_picture() {
        let games =
            Vec::from_iter(crate::App::new().games().iter().filter(|it| it.editor.is_some()));
        assert_eq!(games.len(), 5);
        for game in games {
            let start = game.start();
            let board = start.after(&start.legal_moves_for_people()[..1]).unwrap();
            let cells = board.picture(1).unwrap().cells;
            let letters =
                String::from_iter(cells.iter().map(|it| it.token.map_or('-', |it| it.letter)));
            assert_eq!(
                set_up(&start, &letters, Side::Second).unwrap().key(),
                board.key(),
                "{game:?}"
            );
            assert!(set_up(&start, &letters.replacen('-', "é", 1), Side::First).is_err());
        }
    }
}
