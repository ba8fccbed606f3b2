//! Positions and moves as PDN writes them, and the board as people see it.

use nom::character::complete::{char, multispace0, one_of, u32 as number};
use nom::combinator::{all_consuming, cut, eof, opt};
use nom::multi::{many0, separated_list0, separated_list1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{Finish, IResult, Parser};

use super::rules::{
    CROWNING_ROWS, Checkers, MOST_PIECES, Move, bit_index, bit_indices, count, span, square_number,
};
use crate::game::{Game, Notation, NotationError, Picture, Side, Surface, Token, illegal_move};
use crate::support::text::quoted;

impl Checkers {
    fn token(&self, square: u32) -> Option<Token> {
        let holds = |bits: u64| bits >> bit_index(square) & 1 != 0;
        let side = Side::BOTH.into_iter().find(|&side| holds(self.pieces(side)))?;
        let (letters, symbol, shape) = if holds(self.kings) {
            (['B', 'W'], '♚', "crowned")
        } else {
            (['b', 'w'], '●', "man")
        };
        Some(Token { side, letter: letters[side.index()], symbol, shape })
    }
}

impl Notation for Checkers {
    const SIDE_NAMES: [&'static str; 2] = ["Black", "White"];
    const WHITE: Side = Side::Second;

    fn parse_position(text: &str) -> Result<Self, NotationError> {
        Self::parse_and_repair(text, &mut Vec::new())
    }

    fn parse_and_repair(text: &str, warnings: &mut Vec<String>) -> Result<Self, NotationError> {
        let (_, (to_move, lists)) = set_up(text).finish().map_err(|error| {
            let place = match error.input.trim() {
                "" => "it ends too soon".into(),
                rest => format!("cannot read {}", quoted(rest)),
            };
            NotationError(format!("{place}; a position looks like B:W21,22,K30:B1,2,K12"))
        })?;
        if lists[0].0 == lists[1].0 {
            return Err(NotationError("a position needs one list for W and one for B".into()));
        }
        let (mut colours, mut kings) = ([0; 2], 0);
        for (side, runs) in lists {
            let name = Self::SIDE_NAMES[side.index()];
            for run in runs {
                let squares = run.squares(colours[0] | colours[1]).map_err(NotationError)?;
                let crowned = if run.kings { 0 } else { squares & CROWNING_ROWS[side.index()] };
                for square in bit_indices(crowned).map(square_number) {
                    warnings.push(format!("{name}'s man on {square} was made a king"));
                }
                colours[side.index()] |= squares;
                kings |= if run.kings { squares } else { crowned };
            }
            if count(colours[side.index()]) > MOST_PIECES {
                return Err(NotationError(format!("{name} has more than {MOST_PIECES} pieces")));
            }
        }
        let position = Self::new(colours, kings, to_move);
        if position.enemy == 0 {
            let name = Self::SIDE_NAMES[(!to_move).index()];
            return Err(NotationError(format!("{name} moved last but has no pieces")));
        }
        Ok(position)
    }

    fn position_text(&self) -> String {
        let list = |side| {
            let pieces = bit_indices(self.pieces(side)).map(|index| {
                let crown = if self.kings >> index & 1 == 0 { "" } else { "K" };
                format!("{crown}{}", square_number(index))
            });
            pieces.collect::<Vec<_>>().join(",")
        };
        let to_move = ["B", "W"][self.to_move.index()];
        format!("{to_move}:W{}:B{}", list(Side::Second), list(Side::First))
    }

    fn move_text(&self, mv: Move) -> String {
        let separator = if mv.jumps().next().is_some() { "x" } else { "-" };
        mv.squares().iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
    }

    fn sort_alphabetically(&self, moves: &mut [Move]) {
        if self.jumpers() != 0 {
            return moves.sort_by_cached_key(|&mv| self.move_text(mv));
        }
        // As text, 1 comes before 10, and 19 before 2.
        let rank = |bit: u64| match square_number(bit.trailing_zeros()) {
            number @ ..10 => 20 * number,
            number => 2 * number + 1,
        };
        moves.sort_unstable_by_key(|mv| rank(mv.from()) << 8 | rank(mv.to()));
    }

    /// The pieces, with kings in capitals, beside the numbers of their squares.
    fn diagram(&self) -> String {
        let symbol = |square| self.token(square).map_or('.', |token| token.letter).to_string();
        let rows = (0..8).map(|row| {
            let (squares, indent) = (4 * row + 1..=4 * row + 4, if row % 2 == 0 { 3 } else { 1 });
            let pieces = squares.clone().map(symbol).collect::<Vec<_>>().join("   ");
            let numbers: String = squares.map(|square| format!("{square:4}")).collect();
            format!("{:indent$}{pieces:18}{numbers}", "")
        });
        rows.collect::<Vec<_>>().join("\n")
    }

    fn picture(&self) -> Option<Picture> {
        // The squares have numbers, so the rows and columns have no names.
        let mut picture = Picture::new(&" ".repeat(7), &" ".repeat(7));
        (picture.surface, picture.nearest) = (Surface::Chequered, Some(Side::Second));
        for (index, cell) in (0..).zip(&mut picture.cells) {
            cell.number = ((index + index / 8) % 2 == 1).then_some(index / 2 + 1);
            cell.token = cell.number.and_then(|square| self.token(square));
            cell.is_unused = cell.number.is_none();
        }
        Some(picture)
    }

    /// A jump may leave out landing squares, as long as only one position can result.
    fn parse_move(&self, text: &str) -> Result<Move, NotationError> {
        let fitting = self.meanings(text);
        let &mv = fitting.first().ok_or_else(|| illegal_move(self, text))?;
        if fitting[1..].iter().any(|&other| self.play(other) != self.play(mv)) {
            let meanings: Vec<_> = fitting.iter().map(|&mv| self.record_move_text(mv)).collect();
            let (text, meanings) = (quoted(text), meanings.join(" or "));
            return Err(NotationError(format!("{text} is ambiguous: it could be {meanings}")));
        }
        Ok(mv)
    }

    fn meanings(&self, text: &str) -> Vec<Move> {
        let written = move_squares(text).map(|(_, squares)| squares).unwrap_or_default();
        let mut fitting = self.legal_moves();
        let ends = |mv: Move| [mv.from(), mv.to()].map(|bit| square_number(bit.trailing_zeros()));
        let written_ends = if let [first, .., last] = written[..] { [first, last] } else { [0; 2] };
        fitting.retain(|&mut mv| ends(mv) == written_ends && abbreviates(&written, &mv.squares()));
        let exact = fitting.iter().find(|mv| mv.squares() == written);
        exact.map_or_else(|| fitting.to_vec(), |&mv| vec![mv])
    }
}

pub fn compose(cells: &str, to_move: Side) -> String {
    let list = |man: char| {
        let own = cells.chars().enumerate().filter(|(_, letter)| letter.eq_ignore_ascii_case(&man));
        let piece =
            |(cell, letter)| format!("{}{}", if letter == man { "" } else { "K" }, cell / 2 + 1);
        Vec::from_iter(own.map(piece)).join(",")
    };
    format!("{}:W{}:B{}", ["B", "W"][to_move.index()], list('w'), list('b'))
}

/// Whether `written` has some of the squares of `path`, in order.
fn abbreviates(written: &[u32], path: &[u32]) -> bool {
    let mut rest = path.iter();
    written.iter().all(|square| rest.any(|other| other == square))
}

/// Books write jumps with a dash too, so the separator carries no meaning.
fn move_squares(text: &str) -> IResult<&str, Vec<u32>> {
    all_consuming(separated_list1((multispace0, one_of("-–xX×:"), multispace0), number)).parse(text)
}

/// An item of a position's list: `5`, `K5` or `1-12`.
struct Run {
    kings: bool,
    first: u32,
    last: u32,
}

impl Run {
    fn squares(&self, taken: u64) -> Result<u64, String> {
        let Self { first, last, .. } = *self;
        if let Some(stray) = [first, last].iter().find(|square| !(1..=32).contains(*square)) {
            Err(format!("there is no square {stray}: they run from 1 to 32"))
        } else if first > last {
            Err(format!("the range {first}-{last} runs backwards"))
        } else if let Some(index) = bit_indices(span(first, last) & taken).next() {
            Err(format!("square {} is listed twice", square_number(index)))
        } else {
            Ok(span(first, last))
        }
    }
}

type PieceList = (Side, Vec<Run>);

/// The value of PDN's `FEN` tag: the side to move and two lists.
fn set_up(text: &str) -> IResult<&str, (Side, [PieceList; 2])> {
    let symbol = |symbols| delimited(multispace0, one_of(symbols), multispace0);
    let side = || symbol("Bb").map(|_| Side::First).or(symbol("Ww").map(|_| Side::Second));
    let list = || {
        let run = (opt(symbol("Kk")), number, opt(preceded(char('-'), cut(number))))
            .map(|(k, first, last)| Run { kings: k.is_some(), first, last: last.unwrap_or(first) });
        preceded(symbol(":"), (side(), separated_list0(symbol(","), run)))
    };
    let ending = (many0(symbol(".\"")), multispace0, eof);
    let fields = (preceded(opt(symbol("\"")), side()), (list(), list()).map(Into::into));
    terminated(fields, ending).parse(text)
}
