//! Which points are next to each other, on a board of each size.

use std::sync::LazyLock;

use super::Frame;

/// A point's number in reading order, from 0 at the top left.
pub type Point = usize;

pub const SIZES: std::ops::RangeInclusive<usize> = 2..=19;
pub const MOST_POINTS: usize = 19 * 19;
/// The neighbour of a point on the edge. Arrays by point have room for it.
pub const OFF_BOARD: Point = MOST_POINTS;

#[derive(Debug)]
pub struct Geometry {
    pub size: usize,
    pub frame: Frame,
    /// For each point, clockwise from the one above it.
    neighbours: Vec<[u16; 4]>,
    /// Clockwise from the top right.
    diagonals: Vec<[u16; 4]>,
}

impl Geometry {
    pub fn of(size: usize) -> &'static Self {
        static ALL: LazyLock<Vec<Geometry>> = LazyLock::new(|| SIZES.map(Geometry::new).collect());
        &ALL[size - SIZES.start()]
    }

    fn new(size: usize) -> Self {
        let step = |point: Point, (down, right): (isize, isize)| {
            let moved = |line: usize, by| line.checked_add_signed(by).filter(|&line| line < size);
            let place = moved(point / size, down).zip(moved(point % size, right));
            place.map_or(OFF_BOARD, |(row, column)| row * size + column) as u16
        };
        let table =
            |steps: [_; 4]| (0..size * size).map(|point| steps.map(|it| step(point, it))).collect();
        Self {
            size,
            frame: Frame::new(size),
            neighbours: table([(-1, 0), (0, 1), (1, 0), (0, -1)]),
            diagonals: table([(-1, 1), (1, 1), (1, -1), (-1, -1)]),
        }
    }

    /// The number of points.
    #[inline(always)]
    pub fn area(&self) -> usize {
        self.neighbours.len()
    }

    #[inline(always)]
    pub fn neighbours(&self, point: Point) -> [Point; 4] {
        let [a, b, c, d] = self.neighbours[point];
        [a.into(), b.into(), c.into(), d.into()]
    }

    #[inline(always)]
    pub fn diagonals(&self, point: Point) -> [Point; 4] {
        let [a, b, c, d] = self.diagonals[point];
        [a.into(), b.into(), c.into(), d.into()]
    }

    /// Where a point goes under one of the eight ways to turn and mirror the board.
    pub fn transformed(&self, point: Point, symmetry: usize) -> Point {
        let flip = |line, bit| if symmetry & bit == 0 { line } else { self.size - 1 - line };
        let (row, column) = (flip(point / self.size, 1), flip(point % self.size, 2));
        if symmetry & 4 == 0 { row * self.size + column } else { column * self.size + row }
    }
}
