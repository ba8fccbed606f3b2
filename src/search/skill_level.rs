//! Playing like a weaker player: one who looks less far, judges less well and overlooks moves.

use std::ops::RangeInclusive;

use crate::game::mix;

/// What `UCI_Elo` takes. The top is full strength.
pub const ELO_RANGE: RangeInclusive<u32> = 600..=2700;

/// A rung of the ladder from the weakest level to the strongest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SkillLevel {
    elo: u32,
    /// For each move.
    pub nodes: u64,
    /// The greatest error of an evaluation, in the searcher's own unit.
    pub noise: f64,
    /// The chance that a move goes unnoticed.
    oversight: f64,
}

impl SkillLevel {
    pub const fn new(elo: u32, nodes: u64, noise: f64, oversight: f64) -> Self {
        Self { elo, nodes, noise, oversight }
    }

    /// The skill between the two nearest rungs, or that of the first or the last.
    pub fn at(elo: u32, ladder: &[Self]) -> Self {
        let above = ladder.partition_point(|rung| rung.elo < elo).clamp(1, ladder.len() - 1);
        let (low, high) = (ladder[above - 1], ladder[above]);
        let share =
            f64::from(elo.clamp(low.elo, high.elo) - low.elo) / f64::from(high.elo - low.elo);
        let between = |low: f64, high: f64| low + (high - low) * share;
        // Strength grows with the logarithm of the nodes.
        let nodes = between((low.nodes as f64).ln(), (high.nodes as f64).ln()).exp().round() as u64;
        Self::new(
            elo,
            nodes,
            between(low.noise, high.noise),
            between(low.oversight, high.oversight),
        )
    }
}

/// The mistakes of one search. They follow from the seed, so that it keeps making the same ones.
#[derive(Clone, Copy, Debug)]
pub struct Flaws {
    pub skill: SkillLevel,
    pub seed: u64,
}

impl Flaws {
    /// How far off the evaluation of the position with this key is. Small errors are likelier.
    pub fn error(&self, key: u64) -> f64 {
        (self.draw(key) - self.draw(!key)) * self.skill.noise
    }

    /// Whether the move with this code goes unnoticed wherever it is possible. A `stealth` below 1
    /// is for moves that catch the eye.
    pub fn overlooks(&self, code: u64, stealth: f64) -> bool {
        self.draw(code) < self.skill.oversight * stealth
    }

    /// Evenly from 0 to 1.
    fn draw(&self, subject: u64) -> f64 {
        (mix(subject ^ mix(self.seed)) >> 11) as f64 / (1_u64 << 53) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_between_rungs_blend_them_and_those_beyond_keep_the_last() {
        let ladder =
            [SkillLevel::new(1000, 100, 40.0, 0.5), SkillLevel::new(2000, 10_000, 20.0, 0.0)];
        assert_eq!(SkillLevel::at(1500, &ladder), SkillLevel::new(1500, 1000, 30.0, 0.25));
        assert_eq!(SkillLevel::at(600, &ladder), SkillLevel { elo: 600, ..ladder[0] });
        assert_eq!(SkillLevel::at(2500, &ladder), SkillLevel { elo: 2500, ..ladder[1] });
    }
}
