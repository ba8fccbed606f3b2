//! A board for drawing, in terms that suit any game played on a grid.

use super::Side;

pub struct Picture {
    /// Row by row from the top left.
    pub cells: Vec<Cell>,
    /// What stands beside each row and under each column.
    pub rows: Vec<char>,
    pub columns: Vec<char>,
    pub surface: Surface,
    /// The side that sits at the bottom, in a game whose board is turned round for the other.
    pub nearest: Option<Side>,
}

#[derive(Clone, Copy)]
pub enum Surface {
    /// Light at the top left.
    Chequered,
    Cloth,
}

#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub token: Option<Token>,
    /// In a game that numbers its squares.
    pub number: Option<u32>,
    /// Whether it is worth pointing out that a move may be made here.
    pub is_playable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Token {
    pub side: Side,
    /// ASCII that tells the side too.
    pub letter: char,
    /// To be drawn in the side's colour.
    pub symbol: char,
}
