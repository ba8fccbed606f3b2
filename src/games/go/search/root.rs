//! The moves at the root, where the network's chances are bent for manners, levels and learning.

use fastrand::Rng;

use super::GoSearcher;
use super::entry::Choice;
use super::parameters::{exploration, finishing_bonus};
use crate::game::{Game, mix};
use crate::games::go::rules::{Move, POINT, Points};

impl GoSearcher {
    /// Those that may be of some use, the likeliest first. There is at least one.
    pub(super) fn root_choices(&mut self) -> Vec<Choice> {
        let (root, geometry) = (&self.root, self.root.board.geometry);
        let judgement = self.judge.judge(root, &self.weights);
        let is_early = 5 * root.board.empties().count() as usize > 3 * geometry.area();
        // Under area scoring a needless stone costs nothing, so what ends the game needs a push:
        // the pass, and after the opponent's pass the capture of its dead stones.
        let cleanup = if root.passes == 1 { judgement.cleanup(root) } else { Points::NONE };
        let finishes = |mv: Move| mv.point().map_or(!is_early, |point| cleanup.contains(point));

        let mut random = self.exploration_seed.map(|seed| Rng::with_seed(seed ^ root.key()));
        let weigh = |choice: Choice| {
            let mv = choice.mv();
            let error = self.flaws.map_or(0.0, |flaws| flaws.error(mix(mv.0.into())));
            let noise = random.as_mut().map_or(0.0, gumbel) * exploration() as f32;
            let bonus = if finishes(mv) { finishing_bonus() } else { 8 * error as i32 / POINT };
            (mv, choice.surprise() - bonus - noise as i32)
        };
        let mut weighed = Vec::from_iter(Choice::all_of(judgement).map(weigh));
        weighed.retain(|&(mv, _)| !self.overlooks(mv) && root.is_allowed(mv, &self.path));
        // A network that knows nothing would pass at once, and so never learn why not to.
        if is_early && self.exploration_seed.is_some() && weighed.len() > 1 {
            weighed.retain(|&(mv, _)| mv != Move::PASS);
        }
        let least = weighed.iter().fold(0, |least, &(_, surprise)| least.min(surprise));
        let mut choices =
            Vec::from_iter(weighed.into_iter().map(|(mv, it)| Choice::new(mv, it - least)));
        choices.sort_unstable();
        choices
    }
}

/// With this noise the likeliest move is a sample of the chances, which the search then improves on
/// (Danihelka, Guez, Schrittwieser and Silver, "Policy Improvement by Planning with Gumbel", 2022).
fn gumbel(random: &mut Rng) -> f32 {
    -libm::logf(-libm::logf(random.f32().max(1e-9)))
}
