//! Where handicap stones go, as GTP lays it down.

use super::rules::Point;

pub fn most_stones(size: usize) -> usize {
    match size {
        ..7 => 0,
        _ if size == 7 || size.is_multiple_of(2) => 4,
        _ => 9,
    }
}

/// `None` if the board has no fixed places for so many.
pub fn fixed(size: usize, count: usize) -> Option<Vec<Point>> {
    if !(2..=most_stones(size)).contains(&count) {
        return None;
    }
    let (near, middle) = (if size < 13 { 2 } else { 3 }, size / 2);
    let far = size - 1 - near;
    let corners = [(far, near), (near, far), (near, near), (far, far)];
    let sides = [(middle, near), (middle, far), (far, middle), (near, middle)];
    let centre = (count > 4 && count % 2 == 1).then_some((middle, middle));
    let outer = corners.into_iter().chain(sides).take(count - usize::from(centre.is_some()));
    Some(outer.chain(centre).map(|(row, column)| row * size + column).collect())
}
