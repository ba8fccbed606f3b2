//! Plyward with one more game, written with nothing but the public API:
//! `cargo run --release --example connect_four`. `docs/adding-a-game.md` walks through it.

use std::process::ExitCode;

use plyward::{App, Evaluate, Features, Game, Notation, NotationError, Outcome, Picture, Side};

const COLUMNS: usize = 7;
const ROWS: usize = 6;
/// A column takes seven bits, from the bottom up. The seventh stays empty, so no line wraps round.
const STRIDE: usize = ROWS + 1;
const BITS: usize = COLUMNS * STRIDE;
const LETTERS: [char; 2] = ['X', 'O'];

#[derive(Clone, Copy, Debug, Hash)]
struct ConnectFour {
    /// By side.
    discs: [u64; 2],
    to_move: Side,
}

fn cell(column: usize, row: usize) -> u64 {
    1 << (column * STRIDE + row)
}

fn has_four(discs: u64) -> bool {
    [1, STRIDE - 1, STRIDE, STRIDE + 1].into_iter().any(|step| {
        let pairs = discs & (discs >> step);
        pairs & (pairs >> (2 * step)) != 0
    })
}

impl ConnectFour {
    fn owner(&self, column: usize, row: usize) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.discs[side.index()] & cell(column, row) != 0)
    }

    fn height(&self, column: usize) -> usize {
        ((self.discs[0] | self.discs[1]) >> (column * STRIDE)).trailing_ones() as usize
    }

    fn is_lost(&self) -> bool {
        has_four(self.discs[(!self.to_move).index()])
    }
}

impl Game for ConnectFour {
    const NAME: &'static str = "connect4";
    const CAN_BE_SOLVED: bool = true;

    /// The column, from 0.
    type Move = usize;
    type Moves = Vec<usize>;

    fn start() -> Self {
        Self { discs: [0; 2], to_move: Side::First }
    }

    fn side_to_move(&self) -> Side {
        self.to_move
    }

    fn legal_moves(&self) -> Vec<usize> {
        let mut columns = if self.is_lost() { vec![] } else { vec![3, 2, 4, 1, 5, 0, 6] };
        columns.retain(|&column| self.height(column) < ROWS);
        columns
    }

    fn play(&self, column: usize) -> Self {
        let mut discs = self.discs;
        discs[self.to_move.index()] |= cell(column, self.height(column));
        Self { discs, to_move: !self.to_move }
    }

    fn final_outcome(&self) -> Outcome {
        match self.is_lost() {
            true => Outcome::win(!self.to_move, "four in a row"),
            false => Outcome::draw("a full board"),
        }
    }
}

impl Notation for ConnectFour {
    const SIDE_NAMES: [&'static str; 2] = ["X", "O"];

    /// The rows from the top, joined by `/`, and then the side to move.
    fn position_text(&self) -> String {
        let letter = |owner: Option<Side>| owner.map_or('-', |side| LETTERS[side.index()]);
        let row = |row| (0..COLUMNS).map(|column| letter(self.owner(column, row))).collect();
        let rows: Vec<String> = (0..ROWS).rev().map(row).collect();
        format!("{} {}", rows.join("/"), letter(Some(self.to_move)))
    }

    fn parse_position(text: &str) -> Result<Self, NotationError> {
        let text = text.to_uppercase();
        let (rows, to_move) = match text.split_whitespace().collect::<Vec<_>>()[..] {
            [rows, "X"] => (rows, Side::First),
            [rows, "O"] => (rows, Side::Second),
            _ => return Err("a position is its rows, a space, and X or O to move".into()),
        };
        if rows.split('/').map(str::len).ne([COLUMNS; ROWS]) {
            return Err("a position has six rows of seven cells, joined by '/'".into());
        }
        let mut position = Self { discs: [0; 2], to_move };
        for (row, letters) in rows.rsplit('/').enumerate() {
            for (column, letter) in letters.chars().enumerate().filter(|&(_, it)| it != '-') {
                let side = LETTERS.iter().position(|&known| known == letter);
                let side = side.ok_or_else(|| format!("{letter:?} is not X, O or -"))?;
                if position.height(column) != row {
                    return Err(format!("column {} has a gap", column + 1).into());
                }
                position.discs[side] |= cell(column, row);
            }
        }
        match has_four(position.discs[to_move.index()]) {
            true => Err("the side to move has already won".into()),
            false => Ok(position),
        }
    }

    fn move_text(&self, column: usize) -> String {
        (column + 1).to_string()
    }

    /// A list of moves may run together, as in `4453`.
    fn parse_moves(&self, word: &str) -> Result<Vec<usize>, NotationError> {
        let mut position = *self;
        let read_and_play = |digit: char| {
            let column = position.parse_move(&digit.to_string())?;
            position = position.play(column);
            Ok(column)
        };
        word.chars().map(read_and_play).collect()
    }

    fn picture(&self) -> Option<Picture> {
        let mut picture = Picture::new("1 2 3 4 5 6 7", "6 5 4 3 2 1");
        for (column, row) in (0..COLUMNS * ROWS).map(|index| (index % COLUMNS, index / COLUMNS)) {
            if let Some(side) = self.owner(column, row) {
                picture.put(column, ROWS - 1 - row, side, LETTERS[side.index()]);
            }
        }
        Some(picture)
    }
}

/// There is no evaluation by hand: the network learns it from where the discs are.
impl Evaluate for ConnectFour {
    const FEATURES: usize = 2 * BITS;

    fn list_features(&self, viewer: Side, features: &mut Features) {
        features.add_bits(0, self.discs[viewer.index()]);
        features.add_bits(BITS, self.discs[(!viewer).index()]);
    }
}

fn main() -> ExitCode {
    App::new().with_game::<ConnectFour>().run()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn perft(position: ConnectFour, depth: u32) -> u64 {
        let below = |column| perft(position.play(column), depth - 1);
        if depth == 0 { 1 } else { position.legal_moves().into_iter().map(below).sum() }
    }

    #[test]
    fn the_rules_give_the_published_counts() {
        assert_eq!([7, 8].map(|depth| perft(ConnectFour::start(), depth)), [823_536, 5_673_234]);
    }

    #[test]
    fn it_keeps_the_promises_of_the_traits() -> Result<(), plyward::Error> {
        plyward::check_game::<ConnectFour>()
    }
}
