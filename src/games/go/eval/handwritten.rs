//! The evaluation that needs no learning: a point belongs to the nearer stones.

use super::Judgement;
use super::inputs::Inputs;
use crate::games::go::rules::{Go, Points};

/// How sure the ownership of a point is, by its distance from the nearest stone.
const SURENESS: [f32; 5] = [1.0, 0.9, 0.8, 0.6, 0.3];

pub fn judge(position: &Go, inputs: &Inputs, judgement: &mut Judgement) {
    let (board, frame) = (&position.board, &position.board.geometry.frame);
    let [mut own, mut other] = position.stones_by_turn().map(|stones| stones - inputs.doomed);
    let mut reached = Points::NONE;
    judgement.ownership.resize(board.geometry.area(), 0.0);
    for sureness in SURENESS {
        (own - other).iter().for_each(|point| judgement.ownership[point] = sureness);
        (other - own).iter().for_each(|point| judgement.ownership[point] = -sureness);
        reached = reached | own | other;
        [own, other] = [own, other].map(|front| frame.around(front) - reached);
    }

    let [own, other] = position.stones_by_turn();
    let near = |stones| frame.around(stones | frame.around(stones));
    let border = (near(own) & near(other)) | (frame.all - near(own | other));
    for point in inputs.candidates.iter() {
        let side = position.to_move;
        let is_urgent = [side, !side].iter().any(|&it| board.victims(point, it).next().is_some());
        let liberties = board.liberties_after(point, side, 4) as f32;
        let merits = [is_urgent, border.contains(point)].map(f32::from);
        judgement.logits.push(4.0 * merits[0] + 2.0 * merits[1] + liberties);
    }
    judgement.logits.push(1.0);
}
