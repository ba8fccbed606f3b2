//! A small evaluation by rules of thumb.

use super::discs::Discs;
use super::position::{DISC, Othello};
use crate::game::{Evaluate, Score};

const CORNERS: u64 = 0x8100_0000_0000_0081;
const PER_CORNER: i32 = 8 * DISC;
const PER_MOVE: i32 = DISC;

impl Evaluate for Othello {
    type Weights = ();

    #[inline(always)]
    fn evaluate(&self, _: &()) -> Score {
        let assets = |discs: Discs| {
            PER_MOVE * discs.moves(self.cpu).count_ones() as i32
                + PER_CORNER * (discs.player & CORNERS).count_ones() as i32
        };
        Score((assets(self.discs) - assets(self.discs.passed())).clamp(-64 * DISC, 64 * DISC))
    }

    fn material_lead(&self) -> i32 {
        self.discs.lead()
    }
}
