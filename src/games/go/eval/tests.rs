use fastrand::Rng;

use super::*;
use crate::game::{Notation, mix};
use crate::games::go::rules::tests::busy_game;
use crate::games::go::rules::{Board, Points};

fn samples() -> Vec<Go> {
    let mut random = Rng::with_seed(1);
    let games = [2, 5, 9, 9, 13, 19].map(|size| busy_game(size, size * size, &mut random));
    games
        .iter()
        .flat_map(|game| game.positions().iter().rev().step_by(game.moves().len() / 3 + 1))
        .cloned()
        .collect()
}

#[test]
fn every_processor_gives_the_same_numbers() {
    let (weights, [mut portable, mut fast]) =
        (GoWeights::default(), [Cpu::PORTABLE, Cpu::detect()].map(Judge::on));
    for position in samples() {
        let (one, other) = (portable.judge(&position, &weights), fast.judge(&position, &weights));
        assert_eq!((&one.ownership, &one.logits), (&other.ownership, &other.logits));
    }
}

#[test]
fn turning_the_board_or_swapping_the_colours_changes_nothing() {
    let mut judge = Judge::default();
    for weights in [GoWeights::default(), GoWeights::named("handwritten").unwrap()] {
        for (symmetry, position) in (1..8).cycle().zip(samples()) {
            let turned = |point| position.board.geometry.transformed(point, symmetry);
            let [black, white] =
                position.board.stones().map(|it| it.iter().map(turned).collect::<Points>());
            let board = Board::with_stones(position.size(), [white, black]);
            let twin = Go {
                komi: -position.komi,
                ko: position.ko.map(turned),
                ..Go::new(board, !position.to_move)
            };
            let [one, other] = [&position, &twin].map(|it| judge.judge(it, &weights).score.0);
            assert!((one - other).abs() <= 1, "{position:?}: {one} and {other}");
        }
    }
}

#[test]
fn a_ladder_works_unless_a_stone_breaks_it() {
    let is_doomed = |far_row: &str| {
        let rows = ["---------", "--X------", "-XOX-----", "-X-------"];
        let text = format!("{}/{0}/{far_row}/{0}/{0}/{0} O", "---------").replacen(
            "---------",
            &rows.join("/"),
            1,
        );
        let mut inputs = Inputs::new();
        inputs.describe(&Go::parse_position(&text).unwrap());
        !inputs.doomed.is_empty()
    };
    assert!(is_doomed("---------") && is_doomed("O--------"));
    assert!(!is_doomed("-----O---"));
}

/// A network is stored by the numbers of its inputs and the order of its rows, which must not change.
#[test]
fn a_stored_network_keeps_its_meaning() {
    let values =
        (0..network::WIDTH * network::row_count(2)).map(|it| (mix(it as u64) % 1601) as i16 - 800);
    let body = weights::to_body(Vec::from_iter(values).as_chunks().0);
    let weights = GoWeights::from_file(&WeightsFile::unlearned(&body).to_bytes(Go::NAME)).unwrap();
    let busy =
        Go::parse_position("-X-X---/XXXX-O-/---OXO-/--XO---/-XO-O--/--XO---/------- X").unwrap();
    let positions =
        [busy.play(busy.parse_move("d3").unwrap()), Go::parse_position("--/-X O").unwrap()];
    assert_eq!(positions.map(|it| it.static_eval(&weights).0), [-308, 752]);
}
