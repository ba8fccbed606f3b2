//! Tic-tac-toe: the smallest complete game.

use arrayvec::ArrayVec;

use super::grid::{Grid, compose, least_symmetric};
use super::{Editor, Profile};
use crate::game::{Game, Notation, NotationError, Outcome, Picture, Side, mix};
use crate::network::Evaluate;
use crate::search::Negamax;

pub const PROFILE: Profile<Negamax<TicTacToe>> = {
    let mut profile = Profile::PLAIN;
    profile.facts.editor = Some(Editor { sample: "XO------- X", compose });
    profile
};

/// The rows, columns and diagonals. Each octal digit is a row.
const LINES: [u64; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TicTacToe {
    marks: [u64; 2],
    to_move: Side,
}

/// A cell, from 0 (a1, top left) to 8 (c3).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell(u8);

impl TicTacToe {
    fn has_line(&self, side: Side) -> bool {
        LINES.iter().any(|line| line & !self.marks[side.index()] == 0)
    }

    fn grid(&self) -> Grid<3> {
        Grid { marks: self.marks, to_move: self.to_move }
    }
}

impl Game for TicTacToe {
    const NAME: &'static str = "tictactoe";
    const CAN_BE_SOLVED: bool = true;

    type Move = Cell;
    type Moves = ArrayVec<Cell, 9>;

    fn start() -> Self {
        Self { marks: [0; 2], to_move: Side::First }
    }

    fn side_to_move(&self) -> Side {
        self.to_move
    }

    fn legal_moves(&self) -> Self::Moves {
        if self.has_line(!self.to_move) {
            return ArrayVec::new();
        }
        let taken = self.marks[0] | self.marks[1];
        (0..9).filter(|cell| taken >> cell & 1 == 0).map(Cell).collect()
    }

    fn play(&self, Cell(cell): Cell) -> Self {
        let mut marks = self.marks;
        marks[self.to_move.index()] |= 1 << cell;
        Self { marks, to_move: !self.to_move }
    }

    fn key(&self) -> u64 {
        mix(self.marks[0] | self.marks[1] << 9 | (self.to_move.index() as u64) << 18)
    }

    fn handed_over(&self) -> Option<Self> {
        Some(Self { to_move: !self.to_move, ..*self })
    }

    fn final_outcome(&self) -> Outcome {
        if self.has_line(!self.to_move) {
            Outcome::win(!self.to_move, "three in a row")
        } else {
            Outcome::draw("a full board")
        }
    }
}

/// The search sees every game to its end, so there is nothing to estimate.
impl Evaluate for TicTacToe {
    const ALLOWS_PRUNING: bool = false;
}

impl Notation for TicTacToe {
    const SIDE_NAMES: [&'static str; 2] = ["X", "O"];

    fn parse_position(text: &str) -> Result<Self, NotationError> {
        let Grid { marks, to_move } = Grid::<3>::parse(text)?;
        let position = Self { marks, to_move };
        if position.has_line(to_move) {
            let side = Self::SIDE_NAMES[to_move.index()];
            return Err(NotationError(format!("{side} is to move but already has three in a row")));
        }
        Ok(position)
    }

    fn position_text(&self) -> String {
        self.grid().text()
    }

    fn move_text(&self, Cell(cell): Cell) -> String {
        Grid::<3>::cell_name(cell.into())
    }

    fn book_text(&self) -> String {
        least_symmetric(&self.position_text())
    }

    fn diagram(&self) -> String {
        self.grid().diagram()
    }

    fn picture(&self) -> Option<Picture> {
        Some(self.grid().picture(None))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::{GameHistory, Score};
    use crate::search::{Limits, Negamax, Table, ThreadPool};

    /// Counts nodes and finished games.
    fn walk(position: TicTacToe, keys: &mut HashSet<u64>) -> (u64, u64) {
        keys.insert(position.key());
        let moves = position.legal_moves();
        moves.iter().fold((1, moves.is_empty().into()), |(nodes, games), &mv| {
            let below = walk(position.play(mv), keys);
            (nodes + below.0, games + below.1)
        })
    }

    #[test]
    fn the_tree_has_its_published_size() {
        let mut keys = HashSet::new();
        assert_eq!(walk(TicTacToe::start(), &mut keys), (549_946, 255_168));
        assert_eq!(keys.len(), 5478);
    }

    #[test]
    fn the_engine_never_loses_and_values_the_start_as_a_draw() {
        let mut pool = ThreadPool::<Negamax<TicTacToe>>::new(Default::default());
        let mut table = Table::new(1).unwrap();
        let mut best = |position| {
            let report = pool.best_move(&GameHistory::new(position), Limits::depth(9), &mut table);
            report.unwrap().lines.remove(0)
        };
        assert_eq!(best(TicTacToe::start()).score, Score::DRAW);
        for engine in Side::BOTH {
            let mut open = vec![TicTacToe::start()];
            while let Some(position) = open.pop() {
                let moves = position.legal_moves();
                if moves.is_empty() {
                    assert_ne!(position.final_outcome().winner, Some(!engine), "{position:?}");
                } else if position.side_to_move() == engine {
                    open.push(position.play(best(position).moves[0]));
                } else {
                    open.extend(moves.iter().map(|&mv| position.play(mv)));
                }
            }
        }
    }
}
