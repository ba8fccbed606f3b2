//! How far and how surely a node is searched.

use super::parameters as p;
use crate::games::othello::position::DISC;
use crate::search::Iteration;

/// A confidence in percent, and how many standard deviations give it.
pub const CONFIDENCES: [(u8, f32); 3] = [(84, 1.0), (95, 1.65), (99, 2.33)];

/// A depth, or above all depths, the end of the game at each of the confidences and for certain.
/// A result serves any question of no greater reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reach(pub u8);

impl Reach {
    const END: u8 = 64;
    pub const CERTAIN: Self = Self(Self::END + CONFIDENCES.len() as u8);

    pub fn of(iteration: Iteration) -> Self {
        iteration.confidence.map_or(Self(iteration.depth as u8), |percent| {
            Self(Self::END + CONFIDENCES.partition_point(|known| known.0 < percent) as u8)
        })
    }

    #[inline(always)]
    pub fn is_to_end(self) -> bool {
        self.0 >= Self::END
    }

    #[inline(always)]
    pub fn depth(self, empties: u32) -> u32 {
        u32::from(self.0).min(empties)
    }

    #[inline(always)]
    pub fn after_move(self) -> Self {
        Self(self.0 - u8::from(!self.is_to_end()))
    }

    /// The least difference between two scores: a final lead is an even number of discs.
    #[inline(always)]
    pub fn grain(self) -> i32 {
        if self.is_to_end() { 2 * DISC } else { 1 }
    }

    /// The standard deviations by which ProbCut has to be sure, if it may guess at all.
    #[inline(always)]
    pub fn caution(self) -> Option<f32> {
        match self.0.checked_sub(Self::END) {
            None => Some(p::midgame_risk() as f32 / 100.0),
            Some(index) => CONFIDENCES.get(usize::from(index)).map(|known| known.1),
        }
    }
}
