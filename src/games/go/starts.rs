//! Where games of self-play begin. From the empty board alone, the network would never meet the
//! loose stones and hopeless invasions that people play.

use fastrand::Rng;

use super::rules::{BLACK, Board, Content, Go, Point};
use crate::game::Side;

/// Mostly on 9x9. A game on 19x19 costs as much as twenty of those.
pub fn varied_start(random: &mut Rng) -> Go {
    let size = match random.u32(..400) {
        0 => 19,
        1..=8 => 13,
        9..=48 => random.u8(4..=8).into(),
        _ => 9,
    };
    let mut board = Board::empty(size);
    let area = board.geometry.area() as u32;
    let strays = match random.u8(..10) {
        0 => random.u32(area / 8..area / 2),
        1 | 2 => {
            divide(&mut board, random);
            random.u32(..=area / 16)
        }
        _ => return Go::new(board, BLACK),
    };
    for (_, side) in (0..strays).zip(Side::BOTH.into_iter().cycle()) {
        put(&mut board, random.u32(..area) as Point, side);
    }
    Go::new(board, Side::BOTH[usize::from(random.bool())])
}

/// Gives each point to the nearest of a few centres, and builds walls where the owner changes.
fn divide(board: &mut Board, random: &mut Rng) {
    let (geometry, size) = (board.geometry, board.geometry.size);
    let centres = Vec::from_iter(
        (0..random.u8(2..=5)).map(|_| random.u32(..geometry.area() as u32) as Point),
    );
    let owner = |point: Point| {
        let distance = |&nth: &usize| {
            let centre = centres[nth];
            (point / size).abs_diff(centre / size).pow(2)
                + (point % size).abs_diff(centre % size).pow(2)
        };
        Side::BOTH[(0..centres.len()).min_by_key(distance).unwrap_or(0) % 2]
    };
    let reaches_corners = random.bool();
    for point in 0..geometry.area() {
        let corners = geometry.diagonals(point).into_iter().filter(|_| reaches_corners);
        let mut near = geometry.neighbours(point).into_iter().chain(corners);
        if near.any(|it| board.at(it) != Content::Edge && owner(it) != owner(point)) {
            put(board, point, owner(point));
        }
    }
}

fn put(board: &mut Board, point: Point, side: Side) {
    if board.at(point) == Content::Empty && !board.is_suicide(point, side) {
        board.place(point, side);
    }
}
