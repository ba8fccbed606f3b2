//! The network's shape, and a hand-written evaluation: material, and where it stands.

use super::features::SIDE_FEATURES;
use super::rules::{CROWNING_ROWS, Checkers, MOST_PIECES, count, span};
use crate::game::Side;
use crate::network::{Evaluate, Features};

/// The stage of a game with one or two pieces, with three or four, and so on.
const STAGES: [usize; 12] = [0, 0, 0, 1, 2, 3, 3, 4, 4, 5, 5, 5];

pub(super) const MAN: i32 = 100;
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
    const FEATURES: usize = 2 * SIDE_FEATURES;
    /// By the stage, and by whether there is a king.
    const OUTPUT_BUCKETS: usize = 12;
    const DECISIVE_LEAD: Option<i32> = Some(600);
    /// Makes a man about 100.
    const DISPLAY_FACTOR: f32 = 0.35;
    const WEIGHTS: Option<&'static [u8]> =
        Some(include_bytes!("../../../weights/checkers.weights"));

    #[inline(always)]
    fn list_features(&self, viewer: Side, features: &mut Features) {
        self.list_side(viewer, viewer, features);
        self.list_side(!viewer, viewer, features);
    }

    #[inline(always)]
    fn output_bucket(&self) -> usize {
        2 * STAGES[(count(self.own | self.enemy) - 1) as usize / 2] + usize::from(self.kings != 0)
    }

    #[inline(always)]
    fn evaluate(&self) -> i32 {
        let king_lead = count(self.own & self.kings) - count(self.enemy & self.kings);
        let lead = MAN * self.material_lead() + (KING - MAN) * king_lead;
        let taken = 2 * MOST_PIECES - count(self.own | self.enemy);
        let placement = self.placement(self.to_move) - self.placement(!self.to_move);
        lead + lead * TRADE * taken / 256 + placement
    }

    fn material_left(&self) -> f32 {
        count(self.own | self.enemy) as f32 / (2 * MOST_PIECES) as f32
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
