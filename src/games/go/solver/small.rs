//! Positions of boards small enough to solve, in one word a side.

use crate::games::go::rules::{Frame, Geometry, Point, Points};

pub type Small = Points<1>;

/// An entry of the table has room for this many points.
pub const MOST_POINTS: usize = 25;
const CHUNK_BITS: usize = 7;

/// The side to move has the first stones.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub stones: [Small; 2],
    /// Where the side to move would retake a ko at once.
    pub ko: Small,
    /// Whether a pass would end the game.
    pub follows_pass: bool,
}

pub struct SmallBoard {
    pub frame: Frame<1>,
    pub size: usize,
    /// For each value of each few bits of a set, its image under every symmetry.
    images: Vec<[[u32; 8]; 1 << CHUNK_BITS]>,
    /// The symmetry that undoes each.
    inverses: [usize; 8],
}

impl SmallBoard {
    pub fn new(geometry: &Geometry) -> Self {
        let image = |first: Point, bits: usize, symmetry| {
            let points = Points([(bits as u64) << first]).iter().filter(|&it| it < geometry.area());
            points.fold(0, |all, point| all | 1 << geometry.transformed(point, symmetry))
        };
        let chunk =
            |first| std::array::from_fn(|bits| std::array::from_fn(|it| image(first, bits, it)));
        let images = (0..MOST_POINTS).step_by(CHUNK_BITS).map(chunk).collect();
        Self {
            frame: geometry.frame.resized(),
            size: geometry.size,
            images,
            inverses: [0, 1, 2, 3, 4, 6, 5, 7],
        }
    }

    /// A set under each of the eight symmetries.
    #[inline(always)]
    pub fn images(&self, points: Small) -> [u32; 8] {
        let mut all = [0; 8];
        for (index, chunk) in self.images.iter().enumerate() {
            let images = &chunk[(points.0[0] >> (CHUNK_BITS * index)) as usize % (1 << CHUNK_BITS)];
            all.iter_mut().zip(images).for_each(|(all, image)| *all |= image);
        }
        all
    }

    /// The set whose image this is.
    #[inline(always)]
    pub fn original(&self, image: u64, symmetry: usize) -> Small {
        Points([self.images(Points([image]))[self.inverses[symmetry]].into()])
    }

    /// The lead of the side to move, without komi.
    #[inline(always)]
    pub fn count(&self, position: Position) -> i32 {
        let [own, other] = self.frame.areas(position.stones);
        own.count() - other.count()
    }

    /// The position after a stone on an empty point, unless that is suicide.
    #[inline(always)]
    pub fn play(
        &self,
        Position { stones: [own, other], .. }: Position,
        stone: Small,
    ) -> Option<Position> {
        let (frame, own) = (&self.frame, own | stone);
        let survivors = match (frame.around(stone) & other).is_empty() {
            true => other,
            false => frame.flood(frame.around(frame.all - own - other), other),
        };
        let (captured, empties) = (other - survivors, frame.all - own - survivors);
        let breathes = |stones| !(frame.around(stones) & empties).is_empty();
        if !breathes(stone) && !breathes(frame.flood(stone, own)) {
            return None;
        }
        let is_ko = captured.count() == 1 && (frame.around(stone) - other).is_empty();
        let ko = if is_ko { captured } else { Points::NONE };
        Some(Position { stones: [survivors, own], ko, follows_pass: false })
    }
}

impl Position {
    #[inline(always)]
    pub fn after_pass(self) -> Self {
        Self { stones: [self.stones[1], self.stones[0]], ko: Points::NONE, follows_pass: true }
    }
}
