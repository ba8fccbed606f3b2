//! How far a shallow search's score tends to lie from a deeper one's, which ProbCut bets on.

pub const TERMS: usize = 6;

/// The standard deviation in score units, as a weighted sum of [`terms`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread(pub [f32; TERMS]);

/// How much a search of each depth misses. It levels off, so that a fit holds beyond the depths
/// that were measured.
static BLINDNESS: [f32; 65] = {
    let (mut table, mut depth) = ([0.0; 65], 0);
    while depth < table.len() {
        table[depth] = 4.0 / (4 + depth) as f32;
        depth += 1;
    }
    table
};

#[inline(always)]
pub fn terms(empties: u32, shallow: u32, deep: u32) -> [f32; TERMS] {
    let blindness = |depth: u32| BLINDNESS[depth.min(64) as usize];
    let (stage, reads_to_end) = (empties as f32 / 64.0, f32::from(deep >= empties));
    let gap = blindness(shallow) - blindness(deep);
    [1.0, stage, gap, gap * stage, blindness(deep), reads_to_end]
}

impl Spread {
    #[inline(always)]
    pub fn between(&self, empties: u32, shallow: u32, deep: u32) -> f32 {
        /// No search is surer than this, whatever a fit to few games says.
        const LEAST: f32 = 75.0;
        let terms = terms(empties, shallow, deep);
        (0..TERMS).fold(0.0, |sum, index| sum + terms[index] * self.0[index]).clamp(LEAST, 6400.0)
    }
}
