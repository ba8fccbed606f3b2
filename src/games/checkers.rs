//! Checkers (English draughts): rules, evaluation and notation.
//!
//! A bitboard holds the squares 1 to 32 in order, with one unused bit after every eight. Diagonal
//! neighbours are then always 4 or 5 bits apart, and a step off the side lands on an unused bit.

use arrayvec::ArrayVec;
use nom::character::complete::{char, multispace0, one_of, u32 as number};
use nom::combinator::{all_consuming, cut, eof, opt};
use nom::multi::{many0, separated_list0, separated_list1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{Finish, IResult, Parser};

use crate::game::{
    Cell, Evaluate, Game, Notation, NotationError, Outcome, Picture, RecordFormat, Score, Side,
    Surface, Token, Variant, illegal_move, mix,
};
use crate::text::quoted;

const BOARD: u64 = span(1, 32);
/// Where Black's men and White's are crowned.
const CROWNING_ROWS: [u64; 2] = [span(29, 32), span(1, 4)];
/// The diagonal steps, as rotations of a bitboard: two forward for Black, then two for White.
const STEPS: [u32; 4] = [4, 5, 64 - 4, 64 - 5];
const MOST_PIECES: i32 = 12;
/// Forty moves each.
const MOST_QUIET_PLIES: u32 = 80;

const fn bit_index(square: u32) -> u32 {
    (square - 1) + (square - 1) / 8
}

const fn square_number(bit_index: u32) -> u32 {
    bit_index - bit_index / 9 + 1
}

/// The squares from `first` to `last`.
const fn span(first: u32, last: u32) -> u64 {
    if first > last { 0 } else { 1 << bit_index(first) | span(first + 1, last) }
}

#[inline(always)]
fn count(bits: u64) -> i32 {
    bits.count_ones() as i32
}

#[inline(always)]
fn bit_indices(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then_some(bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(index)
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checkers {
    /// The pieces of the side to move.
    own: u64,
    enemy: u64,
    kings: u64,
    to_move: Side,
    /// Plies since a capture or a man's move.
    quiet_plies: u32,
}

/// A step or a whole jump. From the low end: the bit indices of its first and last square, six
/// bits each, and its route. The route is a 1 followed by two bits for the direction of each
/// jump, so two ways round a ring of pieces are two moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(u32);

impl Move {
    const NO_JUMPS: u32 = 1;

    #[inline(always)]
    fn new(from: u32, to: u32, route: u32) -> Self {
        Self(from | to << 6 | route << 12)
    }

    #[inline(always)]
    fn from(self) -> u64 {
        1 << (self.0 % 64)
    }

    #[inline(always)]
    fn to(self) -> u64 {
        1 << ((self.0 >> 6) % 64)
    }

    /// For each jump, the last first: the square that it starts from and the piece that it takes.
    #[inline(always)]
    fn jumps(self) -> impl Iterator<Item = (u64, u64)> {
        let (mut route, mut at) = (self.0 >> 12, self.to());
        std::iter::from_fn(move || {
            let step = (route != Self::NO_JUMPS).then_some(STEPS[route as usize % 4])?;
            let taken = at.rotate_right(step);
            (route, at) = (route / 4, taken.rotate_right(step));
            Some((at, taken))
        })
    }

    /// The numbers of the squares on which the piece stands, in order.
    fn squares(self) -> Vec<u32> {
        let landings = self.jumps().map(|(start, _)| start).collect::<Vec<_>>();
        let between = landings.into_iter().rev().skip(1);
        let path = [self.from()].into_iter().chain(between).chain([self.to()]);
        path.map(|bit| square_number(bit.trailing_zeros())).collect()
    }
}

/// What stays the same while one piece jumps on.
struct Jumper {
    from: u32,
    /// Indices of `STEPS`. A man keeps its own to the end, so crowning ends the move.
    directions: std::ops::Range<u32>,
    /// The empty squares and the one that the piece left.
    free: u64,
}

impl Jumper {
    /// Adds every way to go on from `at` over the `prey` that is left.
    fn explore(&self, at: u64, prey: u64, route: u32, moves: &mut <Checkers as Game>::Moves) {
        let found = moves.len();
        for direction in self.directions.clone() {
            let step = STEPS[direction as usize % 4];
            let taken = at.rotate_left(step) & prey;
            let landing = taken.rotate_left(step) & self.free;
            if landing != 0 {
                self.explore(landing, prey ^ taken, route * 4 + direction, moves);
            }
        }
        if moves.len() == found {
            moves.push(Move::new(self.from, at.trailing_zeros(), route));
        }
    }
}

impl Checkers {
    fn new(colours: [u64; 2], kings: u64, to_move: Side) -> Self {
        let (own, enemy) = (colours[to_move.index()], colours[(!to_move).index()]);
        Self { own, enemy, kings, to_move, quiet_plies: 0 }
    }

    #[inline(always)]
    fn pieces(&self, side: Side) -> u64 {
        if side == self.to_move { self.own } else { self.enemy }
    }

    fn token(&self, square: u32) -> Option<Token> {
        let holds = |bits: u64| bits >> bit_index(square) & 1 != 0;
        let side = Side::BOTH.into_iter().find(|&side| holds(self.pieces(side)))?;
        let (letters, symbol) =
            if holds(self.kings) { (['B', 'W'], '♚') } else { (['b', 'w'], '●') };
        Some(Token { side, letter: letters[side.index()], symbol })
    }

    #[inline(always)]
    fn empty(&self) -> u64 {
        BOARD & !(self.own | self.enemy)
    }

    /// For each of the `STEPS`, the pieces of the side to move that may go that way onto `targets`.
    #[inline(always)]
    fn movers(&self, targets: impl Fn(u32) -> u64) -> [u64; 4] {
        let (all, kings) = (self.own, self.own & self.kings);
        let (down, up) = if self.to_move == Side::First { (all, kings) } else { (kings, all) };
        let towards = |step| targets(step).rotate_right(step);
        let [a, b, c, d] = STEPS;
        [down & towards(a), down & towards(b), up & towards(c), up & towards(d)]
    }

    #[inline(always)]
    fn steppers(&self) -> [u64; 4] {
        self.movers(|_| self.empty())
    }

    /// The pieces of the side to move that can capture.
    #[inline(always)]
    fn jumpers(&self) -> u64 {
        let exposed = |step| self.enemy & self.empty().rotate_right(step);
        self.movers(exposed).iter().fold(0, |all, pieces| all | pieces)
    }
}

impl Game for Checkers {
    const NAME: &'static str = "checkers";

    type Move = Move;
    /// There are at most 49 steps, one for each pair of neighbours, and a test bounds the jumps.
    type Moves = ArrayVec<Move, 68>;

    fn start() -> Self {
        Self::new([span(1, 12), span(21, 32)], 0, Side::First)
    }

    #[inline(always)]
    fn side_to_move(&self) -> Side {
        self.to_move
    }

    #[inline(always)]
    fn legal_moves(&self) -> Self::Moves {
        let mut moves = ArrayVec::new();
        let jumpers = self.jumpers();
        for from in bit_indices(jumpers) {
            let (piece, forward) = (1 << from, 2 * self.to_move.index() as u32);
            let directions = if piece & self.kings == 0 { forward..forward + 2 } else { 0..4 };
            let jumper = Jumper { from, directions, free: self.empty() | piece };
            jumper.explore(piece, self.enemy, Move::NO_JUMPS, &mut moves);
        }
        if jumpers == 0 {
            for (step, pieces) in STEPS.into_iter().zip(self.steppers()) {
                for from in bit_indices(pieces) {
                    moves.push(Move::new(from, (from + step) % 64, Move::NO_JUMPS));
                }
            }
        }
        moves
    }

    #[inline(always)]
    fn play(&self, mv: Move) -> Self {
        let taken = mv.jumps().fold(0, |all, (_, piece)| all | piece);
        let is_king = self.kings & mv.from() != 0;
        let crowned = mv.to() & if is_king { BOARD } else { CROWNING_ROWS[self.to_move.index()] };
        Self {
            own: self.enemy ^ taken,
            enemy: self.own ^ mv.from() ^ mv.to(),
            kings: self.kings & !(taken | mv.from()) | crowned,
            to_move: !self.to_move,
            quiet_plies: if is_king && taken == 0 { self.quiet_plies.saturating_add(1) } else { 0 },
        }
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        // The 35 bits of the kings are shared out over the space that the other two leave.
        let first = self.own | self.kings << 35;
        let second = self.enemy | (self.kings >> 29) << 35 | (self.to_move.index() as u64) << 63;
        mix(mix(first) ^ second)
    }

    fn final_outcome(&self) -> Outcome {
        let reason = if self.own == 0 { "taking every piece" } else { "blocking every piece" };
        Outcome::win(!self.to_move, reason)
    }

    #[inline(always)]
    fn draw_rule(&self) -> Option<&'static str> {
        (self.quiet_plies >= MOST_QUIET_PLIES).then_some("the forty-move rule")
    }

    #[inline(always)]
    fn reversible_plies(&self) -> usize {
        self.quiet_plies as usize
    }

    #[inline(always)]
    fn count_moves(&self) -> usize {
        match self.jumpers() {
            0 => self.steppers().into_iter().map(count).sum::<i32>() as usize,
            _ => self.legal_moves().len(),
        }
    }
}

const MAN: i32 = 100;
const KING: i32 = 130;
/// For a man at home that keeps enemy men from crowning. The one in the corner guards little.
const GUARD: i32 = 10;
const GUARD_POSTS: [u64; 2] = [span(1, 3), span(30, 32)];
const CENTRAL_KING: i32 = 5;
const CENTRE: u64 = span(10, 11) | span(14, 15) | span(18, 19) | span(22, 23);
/// For a man with a clear run of up to three steps to its crown.
const RUNAWAY: i32 = 18;
/// In eighths, for each of these zones that a man is in, and each piece fewer than `MIDGAME` on
/// the board. So men hold back in a crowd, and hurry once it thins.
const ADVANCE: i32 = 3;
const ADVANCED: [[u64; 2]; 2] = [[span(13, 28), span(21, 28)], [span(5, 20), span(5, 12)]];
const MIDGAME: i32 = 14;
/// The 256ths by which a lead in material grows with each piece taken, so the leader exchanges.
const TRADE: i32 = 8;

impl Checkers {
    /// What the pieces of `side` are worth for where they stand.
    #[inline(always)]
    fn placement(&self, side: Side) -> i32 {
        let (men, kings) = (self.pieces(side) & !self.kings, self.pieces(side) & self.kings);
        let enemy_has_men = self.pieces(!side) & !self.kings != 0;
        let guards = if enemy_has_men { men & GUARD_POSTS[side.index()] } else { 0 };
        let [near, far] = ADVANCED[side.index()];
        let thinning = MIDGAME - count(self.own | self.enemy);
        GUARD * count(guards)
            + CENTRAL_KING * count(kings & CENTRE)
            + RUNAWAY * count(men & self.runways(side))
            + ADVANCE * (count(men & near) + count(men & far)) * thinning / 8
    }

    /// The squares from which a man of `side` can crown in three steps, with no enemy facing it.
    #[inline(always)]
    fn runways(&self, side: Side) -> u64 {
        let behind = |squares: u64| match side {
            Side::First => squares >> 4 | squares >> 5,
            Side::Second => squares << 4 | squares << 5,
        };
        let clear = self.empty() & !behind(self.pieces(!side));
        let one_away = behind(CROWNING_ROWS[side.index()] & self.empty());
        let two_away = behind(one_away & clear);
        one_away | two_away | behind(two_away & clear)
    }
}

impl Evaluate for Checkers {
    type Weights = ();

    #[inline(always)]
    fn evaluate(&self, _: &()) -> Score {
        let king_lead = count(self.own & self.kings) - count(self.enemy & self.kings);
        let lead = MAN * self.material_lead() + (KING - MAN) * king_lead;
        let taken = 2 * MOST_PIECES - count(self.own | self.enemy);
        let placement = self.placement(self.to_move) - self.placement(!self.to_move);
        Score(lead + lead * TRADE * taken / 256 + placement)
    }

    #[inline(always)]
    fn is_in_exchange(&self) -> bool {
        self.jumpers() != 0
    }

    #[inline(always)]
    fn material_lead(&self) -> i32 {
        count(self.own) - count(self.enemy)
    }
}

impl Notation for Checkers {
    const SIDE_NAMES: [&'static str; 2] = ["Black", "White"];
    const RECORD_FORMAT: RecordFormat = RecordFormat::Pdn { game_type: 21 };
    const NUMBERS_MOVES: bool = true;

    fn parse_position(text: &str, warnings: &mut Vec<String>) -> Result<Self, NotationError> {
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

    fn move_text(&self, mv: Move, _: Variant) -> String {
        let separator = if mv.jumps().next().is_some() { "x" } else { "-" };
        mv.squares().iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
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
        let cell = |index: u32| {
            let number = ((index + index / 8) % 2 == 1).then_some(index / 2 + 1);
            Cell { token: number.and_then(|it| self.token(it)), number, is_playable: false }
        };
        let (cells, rows, columns) = ((0..64).map(cell).collect(), vec![' '; 8], vec![' '; 8]);
        Some(Picture {
            cells,
            rows,
            columns,
            surface: Surface::Chequered,
            nearest: Some(Side::Second),
        })
    }

    /// A jump may leave out landing squares, as long as only one position can result.
    fn parse_move(&self, text: &str) -> Result<Move, NotationError> {
        let written = move_squares(text).map(|(_, squares)| squares).unwrap_or_default();
        let mut fitting = self.legal_moves();
        fitting.retain(|mv| abbreviates(&written, &mv.squares()));
        let exact = fitting.iter().find(|mv| mv.squares() == written);
        let &mv = exact.or(fitting.first()).ok_or_else(|| illegal_move(self, text))?;
        if exact.is_none() && fitting.iter().any(|&other| self.play(other) != self.play(mv)) {
            let meanings: Vec<_> = fitting.iter().map(|&mv| self.record_move_text(mv)).collect();
            let (text, meanings) = (quoted(text), meanings.join(" or "));
            return Err(NotationError(format!("{text} is ambiguous: it could be {meanings}")));
        }
        Ok(mv)
    }
}

/// Whether `written` has the ends of `path` and, in order, some of the squares between them.
fn abbreviates(written: &[u32], path: &[u32]) -> bool {
    let mut rest = path.iter();
    written.len() >= 2
        && (written.first(), written.last()) == (path.first(), path.last())
        && written.iter().all(|square| rest.any(|other| other == square))
}

/// Books write jumps with a dash too, so the separator carries no meaning.
fn move_squares(text: &str) -> IResult<&str, Vec<u32>> {
    all_consuming(separated_list1(one_of("-–xX×:"), number)).parse(text)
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

#[cfg(test)]
mod tests;
