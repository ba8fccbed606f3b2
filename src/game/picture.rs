//! A board for drawing, in terms that suit any game played on a grid.

use std::fmt;

use super::Side;

/// What a position looks like: a grid of cells, some of which hold a piece. It prints as plain text,
/// the terminal draws it in colour, and the browser makes a board of it that can be played on.
///
/// ```
/// use plyward::{Picture, Side};
///
/// let mut picture = Picture::new("a b c", "2 1");
/// picture.put(0, 1, Side::First, 'X');
/// picture.leave_out(1, 0);
/// assert_eq!(picture.to_string(), "2 .   .\n1 X . .\n  a b c");
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    /// Row by row from the top left.
    pub(crate) cells: Vec<Cell>,
    pub(crate) width: usize,
    /// The names under the columns and beside the rows, with a space between two.
    names: [String; 2],
    pub(crate) surface: Surface,
    /// The side that sits at the bottom, in a game whose board is turned round for the other.
    pub(crate) nearest: Option<Side>,
}

#[derive(Clone, Copy, Debug)]
pub enum Surface {
    /// Light at the top left.
    Chequered,
    Cloth,
    /// The cells are the crossings of its lines.
    Wood,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    pub token: Option<Token>,
    /// In a game that numbers its squares.
    pub number: Option<u32>,
    /// Whether it is worth pointing out that a move may be made here.
    pub is_playable: bool,
    pub is_unused: bool,
    /// Whether its piece is in a danger that has to be met, as a king in check is.
    pub is_in_danger: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub side: Side,
    /// ASCII that tells the side too.
    pub letter: char,
    /// To be drawn in the side's colour.
    pub symbol: char,
    /// One of the drawings of the browser's board.
    pub shape: &'static str,
}

impl Picture {
    /// An empty board. The names of its columns from the left, and those of its rows from the top,
    /// have one space between them.
    pub fn new(columns: &str, rows: &str) -> Self {
        let [width, height] = [columns, rows].map(|names| names.split(' ').count());
        let (cells, names) = (vec![Cell::default(); width * height], [columns.into(), rows.into()]);
        Self { cells, width, names, surface: Surface::Cloth, nearest: None }
    }

    /// Puts a piece on the cell in this column and row, both counted from 0 at the top left. The
    /// letter should tell the side too, for a terminal without colours.
    ///
    /// # Panics
    /// If there is no such cell.
    pub fn put(&mut self, column: usize, row: usize, side: Side, letter: char) {
        self.cell(column, row).token = Some(Token { side, letter, symbol: letter, shape: "disc" });
    }

    /// Marks a cell as no part of the board, for one that is not a full rectangle.
    ///
    /// # Panics
    /// If there is no such cell.
    pub fn leave_out(&mut self, column: usize, row: usize) {
        self.cell(column, row).is_unused = true;
    }

    fn cell(&mut self, column: usize, row: usize) -> &mut Cell {
        let (width, height) = (self.width, self.cells.len() / self.width);
        assert!(
            column < width && row < height,
            "there is no cell ({column}, {row}) in a picture {width} by {height}; \
            Picture::new takes names with spaces between them"
        );
        &mut self.cells[row * width + column]
    }

    /// What players call the cell at this place in [`Self::cells`].
    pub(crate) fn name_of(&self, cell: usize) -> String {
        let [columns, rows] = self.names();
        let named = || format!("{}{}", columns[cell % self.width], rows[cell / self.width]);
        self.cells[cell].number.map_or_else(named, |number| number.to_string())
    }

    /// Those of the columns, and those of the rows.
    pub(crate) fn names(&self) -> [Vec<&str>; 2] {
        self.names.each_ref().map(|names| names.split(' ').collect())
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [columns, rows] = self.names();
        let [width, margin] =
            [&columns, &rows].map(|it| it.iter().fold(1, |n, it| it.len().max(n)));
        for (name, cells) in rows.iter().zip(self.cells.chunks(self.width)) {
            write!(out, "{name:>margin$}")?;
            for cell in cells {
                let empty = if cell.is_unused { ' ' } else { '.' };
                write!(out, " {:>width$}", cell.token.map_or(empty, |token| token.letter))?;
            }
            writeln!(out)?;
        }
        write!(out, "{:margin$}", "")?;
        columns.iter().try_for_each(|name| write!(out, " {name:>width$}"))
    }
}
