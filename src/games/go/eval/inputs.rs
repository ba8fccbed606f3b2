//! What the network is told of a position: facts about each point, and which points belong together.
//!
//! Nothing here depends on the size of the board or on how it is turned. Files of weights rely on
//! the numbering of the inputs.

use std::sync::LazyLock;

use super::ladder::{Ladder, two_liberties};
use crate::game::Side;
use crate::games::go::rules::{Board, Content, Geometry, Go, Life, Point, Points};

/// The ways to fill a point's eight neighbours, of which a turned or mirrored one is not another.
const PATTERNS: usize = 1107;
/// The distances from the two nearest edges, each up to four.
const PLACES: usize = 5 * 5;
const LIBERTY_CLASSES: usize = 6;
const LENGTH_CLASSES: usize = 5;
/// Suicide, or one to four liberties with or without a capture.
const MOVE_CLASSES: usize = 9;

// Where each kind of input starts. The first two are for an empty point and each side's stone.
const PATTERN: usize = 0;
const PLACE: usize = PATTERN + 3 * PATTERNS;
const STONE: usize = PLACE + 3 * PLACES;
const EMPTY: usize = STONE + 4 * LIBERTY_CLASSES * LENGTH_CLASSES;
const MARKS: usize = EMPTY + MOVE_CLASSES * MOVE_CLASSES;
pub const INPUTS: usize = MARKS + (1 << 5);
/// The inputs before this one are patterns, most of which are rare.
pub const FIRST_COMMON_INPUT: usize = PLACE;

/// Arrays of two have the side to move first.
pub struct Inputs {
    pub geometry: &'static Geometry,
    /// The inputs that are on at each point.
    pub of_point: Vec<[u16; 4]>,
    /// For each point, the number of its chain, or of its region of empty points.
    pub groups: Vec<u16>,
    pub group_count: usize,
    /// A chain's number and a liberty of it, for every such pair.
    pub liberties: Vec<[u16; 2]>,
    /// What each side owns for certain.
    pub safe: [Points; 2],
    /// The stones that a ladder captures even if their owner moves first.
    pub doomed: Points,
    /// The playable points that may be of some use.
    pub candidates: Points,
}

impl Inputs {
    pub fn new() -> Self {
        Self {
            geometry: Geometry::of(2),
            of_point: Vec::new(),
            groups: Vec::new(),
            group_count: 0,
            liberties: Vec::new(),
            safe: [Points::NONE; 2],
            doomed: Points::NONE,
            candidates: Points::NONE,
        }
    }

    #[inline(always)]
    pub fn describe(&mut self, position: &Go) {
        let (board, geometry) = (&position.board, position.board.geometry);
        (self.geometry, self.group_count, self.doomed) = (geometry, 0, Points::NONE);
        self.of_point.resize(geometry.area(), [0; 4]);
        self.groups.resize(geometry.area(), 0);
        self.liberties.clear();

        let [own, other] = position.stones_by_turn();
        let lives = [Life::find(own, &geometry.frame), Life::find(other, &geometry.frame)];
        let pointless = (lives[0].territory - geometry.frame.around(other)) | lives[1].territory;
        self.safe = lives.map(Life::area);
        self.candidates = Points::NONE;
        for point in position.playable_points() {
            if !pointless.contains(point) && !is_true_eye(board, point, position.to_move) {
                self.candidates.insert(point);
            }
        }

        let ladder_moves = [
            self.describe_chains(position, !position.to_move),
            self.describe_chains(position, position.to_move),
        ];
        for region in geometry.frame.parts(board.empties()) {
            for point in region.iter() {
                let (own, other) = (
                    move_class(board, point, position.to_move),
                    move_class(board, point, !position.to_move),
                );
                self.of_point[point][0] = (EMPTY + own * MOVE_CLASSES + other) as u16;
                self.groups[point] = self.group_count as u16;
            }
            self.group_count += 1;
        }
        let ko = position.ko.map_or(Points::NONE, Points::only);
        self.describe_surroundings(
            position,
            [self.safe[0], self.safe[1], ladder_moves[0], ladder_moves[1], ko],
        );
    }

    /// Returns the points on which an atari starts a ladder that captures one of them.
    #[inline(always)]
    fn describe_chains(&mut self, position: &Go, side: Side) -> Points {
        let (board, mut ladder_moves) = (&position.board, Points::NONE);
        for head in board.stones()[side.index()].iter().filter(|&it| board.head(it) == it) {
            let (liberties, mut is_laddered) = (board.liberty_count(head), false);
            if liberties == 1 {
                is_laddered = !Ladder::new(head, side).escapes(board);
            } else if liberties == 2 {
                for [point, other] in two_liberties(board, head) {
                    if Ladder::new(head, side).works(board, point, other) {
                        is_laddered = true;
                        ladder_moves.insert(point);
                    }
                }
            }
            let length = [0, 1, 2, 3, 3].get(board.chain(head).count() - 1).unwrap_or(&4);
            let kind = 2 * usize::from(side != position.to_move) + usize::from(is_laddered);
            let class = kind * LIBERTY_CLASSES + liberties.clamp(1, LIBERTY_CLASSES) - 1;
            let group = self.group_count as u16;
            for stone in board.chain(head) {
                self.of_point[stone][0] = (STONE + class * LENGTH_CLASSES + length) as u16;
                self.groups[stone] = group;
                if is_laddered && liberties == 1 {
                    self.doomed.insert(stone);
                }
            }
            self.liberties.extend(board.liberties(head).iter().map(|it| [group, it as u16]));
            self.group_count += 1;
        }
        ladder_moves
    }

    #[inline(always)]
    fn describe_surroundings(&mut self, position: &Go, marked: [Points; 5]) {
        let (geometry, numbers) = (self.geometry, &*PATTERN_NUMBERS);
        let code = |point| match position.board.at(point) {
            Content::Empty => 0,
            Content::Stone(side) => 1 + usize::from(side != position.to_move),
            Content::Edge => 3,
        };
        let from_edge = |line: usize| line.min(geometry.size - 1 - line).min(4);
        let lines = (0..geometry.size).flat_map(|row| (0..geometry.size).map(move |it| (row, it)));
        for ((point, inputs), (row, column)) in self.of_point.iter_mut().enumerate().zip(lines) {
            let pairs = geometry.neighbours(point).into_iter().zip(geometry.diagonals(point));
            let ring = pairs
                .rfold(0, |ring, (next, diagonal)| ring << 4 | code(diagonal) << 2 | code(next));
            let (row, column) = (from_edge(row), from_edge(column));
            let marks =
                marked.iter().fold(0, |bits, it| bits << 1 | usize::from(it.contains(point)));
            inputs[1] = (PATTERN + code(point) * PATTERNS) as u16 + numbers[ring];
            inputs[2] =
                (PLACE + code(point) * PLACES + 5 * row.min(column) + row.max(column)) as u16;
            inputs[3] = (MARKS + marks) as u16;
        }
    }
}

/// Whether one chain of `side` surrounds an empty point, so that a stone there connects nothing.
#[inline(always)]
fn is_true_eye(board: &Board, point: Point, side: Side) -> bool {
    let is_wall = |it| board.at(it) == Content::Stone(side) || board.at(it) == Content::Edge;
    board.geometry.neighbours(point).into_iter().all(is_wall)
        && board.chains_around(point, side).count() == 1
}

#[inline(always)]
fn move_class(board: &Board, point: Point, side: Side) -> usize {
    board.liberties_after(point, side, 4)
        + 4 * usize::from(board.victims(point, side).next().is_some())
}

/// By the eight neighbours, two bits each, clockwise from the one above.
static PATTERN_NUMBERS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let (mut numbers, mut count) = (vec![0; 1 << 16], 0);
    for ring in 0..=u16::MAX {
        let at = |place: usize| ring >> (2 * (place % 8)) & 3;
        let is_edge = |place| at(place) == 3;
        let is_possible = [0, 2, 4, 6].into_iter().all(|side| {
            is_edge(side + 1) == (is_edge(side) || is_edge(side + 2))
                && !(is_edge(side) && is_edge(side + 4))
        });
        let mirrored = (0..8).fold(0_u16, |other, place| other | at(8 - place) << (2 * place));
        let twins =
            [0, 4, 8, 12].map(|turn| ring.rotate_left(turn).min(mirrored.rotate_left(turn)));
        match twins.into_iter().min().filter(|&least| least < ring) {
            Some(least) => numbers[usize::from(ring)] = numbers[usize::from(least)],
            None if is_possible => (numbers[usize::from(ring)], count) = (count, count + 1),
            None => {}
        }
    }
    assert_eq!(usize::from(count), PATTERNS);
    numbers
});
