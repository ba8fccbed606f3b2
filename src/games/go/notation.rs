//! Positions as rows of `X`, `O` and `-`, and moves as GTP writes them.

use nom::Parser;
use nom::character::complete::{anychar, usize as number};
use nom::combinator::all_consuming;

use super::rules::{
    Amendment, BLACK, Board, Content, Go, MOST_POINTS, Move, POINT, Point, Points, SIZES,
};
use crate::game::{Notation, NotationError, Outcome, Picture, Side, Surface, Token};
use crate::games::grid::least_symmetric;
use crate::support::text::quoted;

/// There is no `i`, which looks like a `j` or a `1`.
const COLUMNS: &str = "abcdefghjklmnopqrst";
const LETTERS: [char; 2] = ['X', 'O'];
/// As UCI writes a null move.
pub const SKIP: &str = "0000";

const TAKEN: &str = "the point is taken";

pub fn point_text(point: Point, size: usize) -> String {
    format!("{}{}", &COLUMNS[point % size..][..1], size - point / size)
}

pub fn parse_point(text: &str, size: usize) -> Option<Point> {
    let (_, (letter, row)) = all_consuming((anychar::<_, ()>, number)).parse(text).ok()?;
    let column = COLUMNS[..size].find(letter.to_ascii_lowercase())?;
    (1..=size).contains(&row).then(|| (size - row) * size + column)
}

/// In points.
pub fn komi_text(komi: i32) -> String {
    (f64::from(komi) / f64::from(POINT)).to_string()
}

/// `B+3.5`, `W+2` or `0`.
pub fn result_text(Outcome { winner, margin, .. }: Outcome) -> String {
    let lead = komi_text(margin.unwrap_or(0));
    winner.map_or("0".into(), |side| format!("{}+{lead}", ["B", "W"][side.index()]))
}

pub fn parse_komi(text: &str) -> Result<i32, NotationError> {
    let units = text.trim().parse::<f64>().map(|points| points * f64::from(POINT));
    let is_komi = |units: &f64| {
        units.abs() <= f64::from(MOST_POINTS as i32 * POINT) && (units - units.round()).abs() < 1e-3
    };
    let range = format!("from -{MOST_POINTS} to {MOST_POINTS} with at most two decimals");
    let refusal = || format!("{} is not a number {range}", quoted(text)).into();
    units.ok().filter(is_komi).map(|units| units.round() as i32).ok_or_else(refusal)
}

fn side_of(letter: char) -> Option<Side> {
    Side::BOTH.into_iter().find(|side| LETTERS[side.index()].eq_ignore_ascii_case(&letter))
}

fn parse_board(text: &str) -> Result<Board, String> {
    let (size, mut stones) = (text.split('/').count(), [Points::NONE; 2]);
    if !SIZES.contains(&size) {
        let (least, most) = SIZES.into_inner();
        return Err(format!(
            "a board has {least} to {most} rows, joined by '/', but this has {size}"
        ));
    }
    for (row, letters) in text.split('/').enumerate() {
        let (name, length) = (size - row, letters.chars().count());
        if length != size {
            return Err(format!("row {name} has {length} points, but the board has {size} rows"));
        }
        for (point, letter) in (row * size..).zip(letters.chars()) {
            if let Some(side) = side_of(letter) {
                stones[side.index()].insert(point);
            } else if !matches!(letter, '-' | '.') {
                let (letter, place) = (quoted(&letter.to_string()), point_text(point, size));
                return Err(format!("{letter} on {place} is not X, O or -"));
            }
        }
    }
    checked_board(size, stones)
}

/// Refuses stones that would have been captured.
pub fn checked_board(size: usize, stones: [Points; 2]) -> Result<Board, String> {
    let board = Board::with_stones(size, stones);
    suffocation(&board).map_or(Ok(board), Err)
}

fn suffocation(board: &Board) -> Option<String> {
    let stone =
        (board.stones()[0] | board.stones()[1]).iter().find(|&it| board.liberty_count(it) == 0)?;
    Some(format!("the chain on {} has no liberty", point_text(stone, board.geometry.size)))
}

pub fn compose(cells: &str, to_move: Side) -> String {
    let rows = cells.as_bytes().chunks(cells.len().isqrt()).map(String::from_utf8_lossy);
    format!("{} {}", Vec::from_iter(rows).join("/"), LETTERS[to_move.index()])
}

/// Whether a word of a move list is an amendment that no player made.
pub fn is_setup(word: &str) -> bool {
    word == SKIP || word.find('@') == Some(1)
}

impl Go {
    /// `0000`, `@e5`, or one of `X@e5`, `O@e5` and `-@e5`.
    fn parse_amendment(&self, text: &str) -> Option<Result<Amendment, String>> {
        if text == SKIP {
            return Some(Ok(Amendment::Skip));
        }
        let (kind, point) = text.split_once('@')?;
        let point = parse_point(point, self.size())?;
        let amendment = match kind {
            "" if self.board.at(point) != Content::Empty => return Some(Err(TAKEN.into())),
            "" => Amendment::Force(point),
            "-" => Amendment::Set(point, None),
            letter => Amendment::Set(point, Some(side_of(letter.parse().ok()?)?)),
        };
        Some(suffocation(&amendment.apply(self).board).map_or(Ok(amendment), Err))
    }

    /// Why the position alone forbids a move.
    pub fn objection(&self, mv: Move) -> Option<&'static str> {
        match mv.point() {
            _ if self.is_over() => Some("the game is over"),
            Some(point) if self.board.at(point) != Content::Empty => Some(TAKEN),
            Some(point) if self.board.is_suicide(point, self.to_move) => Some("it is suicide"),
            Some(point) if self.ko == Some(point) => Some("it retakes a ko at once"),
            _ => None,
        }
    }
}

impl Notation for Go {
    const SIDE_NAMES: [&'static str; 2] = ["Black", "White"];
    const WHITE: Side = Side::Second;
    const PASS: Option<Move> = Some(Move::PASS);

    fn position_text(&self) -> String {
        let letter = |point| match self.board.at(point) {
            Content::Stone(side) => LETTERS[side.index()],
            _ => '-',
        };
        let size = self.size();
        let row = |row| (row * size..).take(size).map(letter).collect::<String>();
        format!(
            "{} {}",
            Vec::from_iter((0..size).map(row)).join("/"),
            LETTERS[self.to_move.index()]
        )
    }

    fn parse_position(text: &str) -> Result<Self, NotationError> {
        let [rows, side] = text.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err("a position is its rows, joined by '/', a space, and X or O to move".into());
        };
        let board = parse_board(rows)?;
        let to_move = side.parse().ok().and_then(side_of);
        let refusal = || format!("the side to move must be X or O, not {}", quoted(side));
        Ok(Self::new(board, to_move.ok_or_else(refusal)?))
    }

    fn move_text(&self, mv: Move) -> String {
        let name = |point| point_text(point, self.size());
        match Amendment::of(mv) {
            None => mv.point().map_or("pass".into(), name),
            Some(Amendment::Skip) => SKIP.into(),
            Some(Amendment::Force(point)) => format!("@{}", name(point)),
            Some(Amendment::Set(point, side)) => {
                format!("{}@{}", side.map_or('-', |it| LETTERS[it.index()]), name(point))
            }
        }
    }

    fn parse_move(&self, text: &str) -> Result<Move, NotationError> {
        let (size, side) = (self.size(), Self::SIDE_NAMES[self.to_move.index()]);
        let refusal = |why: &str| format!("{} is not a legal move for {side}: {why}", quoted(text));
        let pass = text.eq_ignore_ascii_case("pass").then_some(Move::PASS);
        let mv = pass.or_else(|| parse_point(text, size).map(Move::at)).ok_or_else(|| {
            let hint = if size > 8 { ", with no column i" } else { "" };
            refusal(&format!(
                "a move is pass or a point from a1 to {}{hint}",
                point_text(size - 1, size)
            ))
        })?;
        self.objection(mv).map_or(Ok(mv), |why| Err(refusal(why).into()))
    }

    fn parse_moves(&self, word: &str) -> Result<Vec<Move>, NotationError> {
        let mv = match self.parse_amendment(word) {
            Some(amendment) => {
                amendment.map_err(|why| format!("{} is refused: {why}", quoted(word)))?.as_move()
            }
            None => self.parse_move(word)?,
        };
        Ok(vec![mv])
    }

    fn book_text(&self) -> String {
        format!("{} {}", least_symmetric(&self.position_text().replace('/', "")), self.passes)
    }

    fn picture(&self) -> Option<Picture> {
        let size = self.size();
        let columns = Vec::from_iter(COLUMNS[..size].chars().map(String::from)).join(" ");
        let rows = Vec::from_iter((1..=size).rev().map(|row| row.to_string())).join(" ");
        let mut picture = Picture::new(&columns, &rows);
        picture.surface = Surface::Wood;
        for side in [BLACK, !BLACK] {
            let token =
                Some(Token { side, letter: LETTERS[side.index()], symbol: '●', shape: "stone" });
            self.board.stones()[side.index()].iter().for_each(|it| picture.cells[it].token = token);
        }
        Some(picture)
    }
}
