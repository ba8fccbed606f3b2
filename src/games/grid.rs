//! The text forms shared by games in which `X` and `O` fill a grid, with a1 top left.

use nom::character::complete::{multispace0, one_of};
use nom::multi::many0;
use nom::sequence::terminated;
use nom::{IResult, Parser};

use crate::game::{NotationError, Picture, Side, Token};
use crate::support::text::quoted;

/// A board of up to 64 cells, one bit each in reading order.
pub struct Grid<const WIDTH: usize, const HEIGHT: usize = WIDTH> {
    /// The cells of `X`, who moves first, and of `O`.
    pub marks: [u64; 2],
    pub to_move: Side,
}

impl<const WIDTH: usize, const HEIGHT: usize> Grid<WIDTH, HEIGHT> {
    const CELLS: usize = WIDTH * HEIGHT;

    /// Reads the cells and then the side to move, with or without spaces.
    pub fn parse(text: &str) -> Result<Self, NotationError> {
        let (rest, symbols) = symbols(text.trim()).unwrap_or((text, Vec::new()));
        if let Some(stray) = rest.chars().next() {
            let (stray, place) = (quoted(&stray.to_string()), symbols.len() + 1);
            return Err(NotationError(format!("{stray} at cell {place} is not X, O or -")));
        }
        let (cells, found) = (Self::CELLS, symbols.len());
        if found != cells + 1 {
            return Err(NotationError(format!(
                "a position has {cells} cells and then the side to move, but this has {found} symbols"
            )));
        }
        let to_move = symbols[cells]
            .ok_or_else(|| NotationError("the side to move must be X or O".into()))?;
        let cells_of = |side| {
            let owned = symbols[..cells].iter().enumerate().filter(|&(_, &s)| s == Some(side));
            owned.fold(0, |bits, (cell, _)| bits | 1 << cell)
        };
        Ok(Self { marks: Side::BOTH.map(cells_of), to_move })
    }

    pub fn text(&self) -> String {
        let cells: String = (0..Self::CELLS).map(|cell| self.symbol(cell)).collect();
        format!("{cells} {}", ["X", "O"][self.to_move.index()])
    }

    pub fn diagram(&self) -> String {
        let header: String = ('a'..).take(WIDTH).flat_map(|column| [' ', column]).collect();
        let rows = (0..HEIGHT).map(|row| {
            let cells = (0..WIDTH).flat_map(|column| [' ', self.symbol(row * WIDTH + column)]);
            format!("\n{}{}", row + 1, cells.collect::<String>())
        });
        format!(" {header}{}", rows.collect::<String>())
    }

    /// Both sides' marks are drawn as this `disc`, or else as their letters.
    pub fn picture(&self, disc: Option<char>) -> Picture {
        let token = |cell| {
            let side =
                Side::BOTH.into_iter().find(|side| self.marks[side.index()] >> cell & 1 == 1)?;
            let letter = self.symbol(cell);
            let shape = if disc.is_some() { "disc" } else { ["cross", "ring"][side.index()] };
            Some(Token { side, letter, symbol: disc.unwrap_or(letter), shape })
        };
        let (columns, rows) =
            (&"a b c d e f g h"[..2 * WIDTH - 1], &"1 2 3 4 5 6 7 8"[..2 * HEIGHT - 1]);
        let mut picture = Picture::new(columns, rows);
        picture.cells.iter_mut().enumerate().for_each(|(index, cell)| cell.token = token(index));
        picture
    }

    pub fn cell_name(cell: usize) -> String {
        format!("{}{}", char::from(b'a' + (cell % WIDTH) as u8), cell / WIDTH + 1)
    }

    fn symbol(&self, cell: usize) -> char {
        match self.marks.map(|bits| bits >> cell & 1) {
            [1, _] => 'X',
            [_, 1] => 'O',
            _ => '-',
        }
    }
}

pub fn compose(cells: &str, to_move: Side) -> String {
    format!("{cells} {}", ["X", "O"][to_move.index()])
}

/// Of the eight ways to turn and mirror a square board, the one whose text comes first. The text is
/// the cells in reading order, a space and the side to move.
pub fn least_symmetric(text: &str) -> String {
    let (cells, side) = text.split_at(text.find(' ').unwrap_or(text.len()));
    let size = cells.len().isqrt();
    let image = |way: u8| {
        let mirror = |bit: u8, line: usize| if way & bit == 0 { line } else { size - 1 - line };
        let cell = |index: usize| {
            let (row, column) = (mirror(1, index / size), mirror(2, index % size));
            char::from(
                cells.as_bytes()
                    [if way & 4 == 0 { row * size + column } else { column * size + row }],
            )
        };
        String::from_iter((0..size * size).map(cell))
    };
    (0..8).map(image).min().unwrap_or_default() + side
}

fn symbols(text: &str) -> IResult<&str, Vec<Option<Side>>> {
    let first = one_of("Xx*").map(|_| Some(Side::First));
    let second = one_of("Oo").map(|_| Some(Side::Second));
    let empty = one_of("-.").map(|_| None);
    many0(terminated(first.or(second).or(empty), multispace0)).parse(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_need_not_be_square() {
        let grid = Grid::<3, 2>::parse("x-- .*o O").unwrap();
        assert_eq!(grid.text(), "X---XO O");
        assert_eq!(grid.diagram(), "  a b c\n1 X - -\n2 - X O");
    }
}
