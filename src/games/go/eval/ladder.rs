//! Reading ladders, which run further than a network can see.

use crate::game::Side;
use crate::games::go::rules::{Board, Content, Point};

/// Enough stones for a ladder across the largest board. A chase that needs more has failed.
const MOST_STONES: u32 = 100;

/// The chase of one chain by ataris alone.
pub struct Ladder {
    prey: Point,
    owner: Side,
    stones_left: u32,
}

impl Ladder {
    pub fn new(prey: Point, owner: Side) -> Self {
        Self { prey, owner, stones_left: MOST_STONES }
    }

    /// Whether an atari on `point` captures the prey, which has two liberties.
    pub fn works(&mut self, board: &Board, point: Point, other_liberty: Point) -> bool {
        // Running gains so many liberties that one stone cannot make a difference.
        let is_hopeless = board.liberties_after(other_liberty, self.owner, 4) == 4;
        !is_hopeless
            && self.after(board, point, !self.owner).is_some_and(|next| !self.escapes(&next))
    }

    /// Whether the prey, which is in atari, gets away by running or by capturing.
    pub fn escapes(&mut self, board: &Board) -> bool {
        let mut ways = board.liberties(self.prey);
        for next in board.chain(self.prey).flat_map(|stone| board.geometry.neighbours(stone)) {
            if board.at(next) == Content::Stone(!self.owner) && board.liberty_count(next) == 1 {
                ways = ways | board.liberties(next);
            }
        }
        ways.iter()
            .any(|way| self.after(board, way, self.owner).is_some_and(|it| self.is_free(&it)))
            || self.stones_left == 0
    }

    fn is_free(&mut self, board: &Board) -> bool {
        if board.liberty_count(self.prey) != 2 {
            return board.liberty_count(self.prey) > 2;
        }
        !two_liberties(board, self.prey).into_iter().any(|[it, other]| self.works(board, it, other))
    }

    fn after(&mut self, board: &Board, point: Point, side: Side) -> Option<Board> {
        self.stones_left = self.stones_left.checked_sub(1)?;
        let mut next = (!board.is_suicide(point, side)).then(|| board.clone())?;
        let takes_ko = next.place(point, side).is_some();
        // A chase that needs a ko is no ladder, and would go round and round.
        (side == self.owner || !takes_ko).then_some(next)
    }
}

/// Those of a chain that has two, in both orders.
pub fn two_liberties(board: &Board, stone: Point) -> [[Point; 2]; 2] {
    let mut liberties = board.liberties(stone).iter();
    let [one, other] = [(); 2].map(|()| liberties.next().expect("it has two liberties"));
    [[one, other], [other, one]]
}
