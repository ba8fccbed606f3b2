//! A search's scores as people and their programs get them.

use crate::game::{Evaluation, Score, Weights};
use crate::network::SCORE_LIMIT;
use crate::search::Line;

/// An estimate is scaled for the position that was searched. What is proven stays as it is.
pub fn displayed<G: Evaluation>(score: Score, root: &G, weights: &G::Weights) -> Score {
    if score.0.abs() > SCORE_LIMIT {
        return score;
    }
    let scaled = (score.0 as f32 * root.display_factor(weights)).round() as i32;
    Score(scaled.clamp(-SCORE_LIMIT, SCORE_LIMIT))
}

/// Per thousand, for weights that have a curve of chances.
pub fn win_draw_loss<G: Evaluation>(
    line: &Line<G::Move>,
    root: &G,
    weights: &G::Weights,
) -> Option<[u32; 3]> {
    let [win, _, loss] = weights.chances()?.win_draw_loss(line.score, root.phase());
    let possible = |side, chance| match !line.is_proven_draw && root.may_win(side, line.score) {
        true => chance,
        false => 0,
    };
    let (win, loss) = (possible(root.side_to_move(), win), possible(!root.side_to_move(), loss));
    Some([win, 1000 - win - loss, loss])
}
