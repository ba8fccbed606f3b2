//! The stones on a board, in chains whose liberties are kept as stones come and go.

use super::{Geometry, MOST_POINTS, OFF_BOARD, Point, Points};
use crate::game::{Side, mix};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Empty,
    Stone(Side),
    Edge,
}

#[derive(Clone)]
pub struct Board {
    pub geometry: &'static Geometry,
    stones: [Points; 2],
    /// Of the stones alone.
    hash: u64,
    contents: [Content; MOST_POINTS + 1],
    /// For each stone, the one that stands for its chain, and the next in a ring through the chain.
    heads: [u16; MOST_POINTS + 1],
    rings: [u16; MOST_POINTS + 1],
    /// By the head of a chain. None can have more than 229.
    liberties: [u8; MOST_POINTS + 1],
}

#[inline(always)]
fn stone_hash(point: Point, side: Side) -> u64 {
    mix((2 * point + side.index()) as u64)
}

impl Board {
    pub fn empty(size: usize) -> Self {
        let mut contents = [Content::Empty; _];
        contents[OFF_BOARD] = Content::Edge;
        let (geometry, stones) = (Geometry::of(size), [Points::NONE; 2]);
        Self {
            geometry,
            stones,
            hash: 0,
            contents,
            heads: [0; _],
            rings: [0; _],
            liberties: [0; _],
        }
    }

    /// Nothing is captured, so a chain may be left without liberties.
    pub fn with_stones(size: usize, stones: [Points; 2]) -> Self {
        let mut board = Self::empty(size);
        for side in Side::BOTH {
            stones[side.index()].iter().for_each(|point| board.add(point, side));
        }
        board
    }

    #[inline(always)]
    pub fn stones(&self) -> [Points; 2] {
        self.stones
    }

    #[inline(always)]
    pub fn empties(&self) -> Points {
        self.geometry.frame.all - self.stones[0] - self.stones[1]
    }

    #[inline(always)]
    pub fn hash(&self) -> u64 {
        self.hash
    }

    #[inline(always)]
    pub fn at(&self, point: Point) -> Content {
        self.contents[point]
    }

    #[inline(always)]
    pub fn head(&self, stone: Point) -> Point {
        self.heads[stone].into()
    }

    /// Those of the chain that a stone belongs to.
    #[inline(always)]
    pub fn liberty_count(&self, stone: Point) -> usize {
        self.liberties[self.head(stone)].into()
    }

    #[inline(always)]
    pub fn chain(&self, stone: Point) -> impl Iterator<Item = Point> {
        let next = move |&it: &Point| Some(self.rings[it].into()).filter(|&next| next != stone);
        std::iter::successors(Some(stone), next)
    }

    #[inline(always)]
    pub fn liberties(&self, stone: Point) -> Points {
        let mut found = Points::NONE;
        for stone in self.chain(stone) {
            for next in self.geometry.neighbours(stone) {
                if self.at(next) == Content::Empty {
                    found.insert(next);
                }
            }
        }
        found
    }

    /// The heads of a side's chains next to a point, each once.
    #[inline(always)]
    pub fn chains_around(&self, point: Point, side: Side) -> impl Iterator<Item = Point> + use<> {
        let (mut heads, mut count) = ([OFF_BOARD; 4], 0);
        for next in self.geometry.neighbours(point) {
            if self.at(next) == Content::Stone(side) && !heads.contains(&self.head(next)) {
                (heads[count], count) = (self.head(next), count + 1);
            }
        }
        heads.into_iter().take(count)
    }

    /// The heads of the chains that a stone on an empty point would capture.
    #[inline(always)]
    pub fn victims(&self, point: Point, side: Side) -> impl Iterator<Item = Point> {
        self.chains_around(point, !side).filter(|&head| self.liberties[head] == 1)
    }

    /// Whether a stone on an empty point would have no liberty.
    #[inline(always)]
    pub fn is_suicide(&self, point: Point, side: Side) -> bool {
        self.geometry.neighbours(point).into_iter().all(|next| match self.at(next) {
            Content::Empty => false,
            Content::Stone(owner) => (owner == side) == (self.liberty_count(next) == 1),
            Content::Edge => true,
        })
    }

    /// The liberties that a stone on an empty point would have, counted no further than `enough`.
    #[inline(always)]
    pub fn liberties_after(&self, point: Point, side: Side, enough: usize) -> usize {
        let (mut empties, mut is_plain) = (0, true);
        for next in self.geometry.neighbours(point) {
            match self.at(next) {
                Content::Stone(owner) if owner == side && self.liberty_count(next) > enough => {
                    return enough;
                }
                Content::Stone(owner) => is_plain &= owner != side && self.liberty_count(next) > 1,
                content => empties += usize::from(content == Content::Empty),
            }
        }
        if is_plain { empties.min(enough) } else { self.count_liberties_after(point, side, enough) }
    }

    fn count_liberties_after(&self, point: Point, side: Side, enough: usize) -> usize {
        let (mut seen, mut count) = (Points::<6>::only(point), 0);
        let mut look_around = |stone| {
            for next in self.geometry.neighbours(stone) {
                let is_free = match self.at(next) {
                    Content::Stone(owner) if owner != side && self.liberty_count(next) == 1 => {
                        self.victims(point, side).any(|head| head == self.head(next))
                    }
                    content => content == Content::Empty,
                };
                count += usize::from(is_free && seen.insert(next));
            }
            count >= enough
        };
        let has_enough = look_around(point)
            || self.chains_around(point, side).any(|head| self.chain(head).any(&mut look_around));
        if has_enough { enough } else { count }
    }

    /// The hash after a move that is no suicide.
    #[inline(always)]
    pub fn hash_after(&self, point: Point, side: Side) -> u64 {
        let captured = self.victims(point, side).flat_map(|head| self.chain(head));
        captured.fold(self.hash ^ stone_hash(point, side), |hash, it| hash ^ stone_hash(it, !side))
    }

    /// Puts a stone on an empty point and takes what it captures, or its own chain if it is suicide.
    /// Returns the point on which the opponent would retake a ko.
    pub fn place(&mut self, point: Point, side: Side) -> Option<Point> {
        self.add(point, side);
        let (mut captured, mut last_victim) = (0, OFF_BOARD);
        for head in self.chains_around(point, !side) {
            if self.liberties[head] == 0 {
                (captured, last_victim) = (captured + self.remove(head, !side), head);
            }
        }
        if self.liberty_count(point) == 0 {
            self.remove(point, side);
        }
        let is_alone = usize::from(self.rings[point]) == point;
        (captured == 1 && is_alone && self.liberty_count(point) == 1).then_some(last_victim)
    }

    #[inline(always)]
    fn add(&mut self, point: Point, side: Side) {
        self.chains_around(point, !side).for_each(|head| self.liberties[head] -= 1);
        let mut friends = self.chains_around(point, side);
        // The first chain keeps its head, so that most moves relabel nothing.
        let head = friends.next().unwrap_or(point);
        let kept = if head == point { 0 } else { self.liberties[head] - 1 };
        self.liberties[head] = kept + self.liberties_gained(point, head);
        self.toggle(point, side, Content::Stone(side));
        self.rings[point] = point as u16;
        self.join(point, head);
        if friends.map(|other| self.join(other, head)).count() > 0 {
            self.liberties[head] = self.liberties(head).count() as u8;
        }
    }

    /// The empty neighbours of `point` that the chain of `head` does not have yet.
    #[inline(always)]
    fn liberties_gained(&self, point: Point, head: Point) -> u8 {
        let is_in_chain =
            |it: Point| matches!(self.at(it), Content::Stone(_)) && self.head(it) == head;
        let is_gained = |&it: &Point| {
            self.at(it) == Content::Empty
                && !self.geometry.neighbours(it).into_iter().any(is_in_chain)
        };
        self.geometry.neighbours(point).into_iter().filter(is_gained).count() as u8
    }

    /// Makes the chain of `stone` a part of that of `head`.
    #[inline(always)]
    fn join(&mut self, stone: Point, head: Point) {
        let mut member = stone;
        loop {
            self.heads[member] = head as u16;
            member = self.rings[member].into();
            if member == stone {
                return self.rings.swap(stone, head);
            }
        }
    }

    /// Takes a chain off the board, and returns the number of its stones.
    fn remove(&mut self, stone: Point, side: Side) -> usize {
        let chain: Points = self.chain(stone).collect();
        for point in chain.iter() {
            self.toggle(point, side, Content::Empty);
            self.chains_around(point, !side).for_each(|head| self.liberties[head] += 1);
        }
        chain.count() as usize
    }

    #[inline(always)]
    fn toggle(&mut self, point: Point, side: Side, content: Content) {
        self.contents[point] = content;
        self.stones[side.index()].toggle(point);
        self.hash ^= stone_hash(point, side);
    }
}
