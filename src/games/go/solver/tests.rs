use fastrand::Rng;

use super::*;
use crate::games::go::rules::tests::{busy_game, empty};
use crate::games::go::search::GoSearcher;
use crate::search::{Iteration, Limits, ThreadPool};

/// Alpha-beta by the rules alone. `None` if it would take more than `nodes`.
fn plain_value(
    history: &mut GameHistory<Go>,
    mut window: Window,
    nodes: &mut u32,
) -> Option<Score> {
    *nodes = nodes.checked_sub(1)?;
    if history.position().is_over() {
        return Some(Score(history.position().count()));
    }
    let plies = history.moves().len();
    for mv in history.legal_moves().into_iter().rev() {
        history.play(mv);
        let reply = plain_value(history, -window, nodes);
        history.truncate(plies);
        window.alpha = window.alpha.max(-reply?);
        if window.alpha >= window.beta {
            break;
        }
    }
    Some(window.alpha)
}

fn solve(history: &GameHistory<Go>, table: &mut Table) -> (Score, Vec<Move>) {
    let mut pool =
        ThreadPool::<GoSearcher>::new(crate::game::Weights::named("handwritten").unwrap());
    let mut report =
        pool.best_move(history, Limits { is_exact: true, ..Limits::default() }, table).unwrap();
    assert_eq!(report.iteration.confidence, Some(Iteration::CERTAIN));
    let line = report.lines.remove(0);
    (line.score, line.moves)
}

#[test]
fn the_smallest_boards_have_their_published_values() {
    let table = &mut Table::new(1).unwrap();
    for (size, lead) in [(2, 1), (3, 9)] {
        let start = empty(size);
        assert_eq!(solve(&start, table).0, Score(POINT * lead - start.position().komi));
    }
}

/// One table serves all the games, so an entry that held only on its own path would be found out.
#[test]
fn a_value_is_right_for_its_own_past() {
    let (table, mut random, mut decided_by_past) =
        (&mut Table::new(4).unwrap(), Rng::with_seed(1), 0);
    for (size, games) in [(2, 300), (3, 60)] {
        let mut checked = 0;
        for _ in 0..games {
            let mut history = busy_game(size, random.usize(4..40), &mut random);
            let (position, most) = (history.position().clone(), POINT * (size * size) as i32);
            let window = Window {
                alpha: Score(position.own_komi() - most),
                beta: Score(position.own_komi() + most),
            };
            let expected = plain_value(&mut history, window, &mut 20_000);
            let Some(expected) = expected.filter(|_| !position.is_over()) else { continue };
            let (value, line) = solve(&history, table);
            assert_eq!(value, expected, "{:?}", history.positions());
            decided_by_past += u32::from(solve(&GameHistory::new(position), table).0 != value);
            history.play(line[0]);
            assert!(
                plain_value(&mut history, -window, &mut 20_000).is_none_or(|reply| -reply == value)
            );
            checked += 1;
        }
        assert!(checked > games / 10, "only {checked} on {size}x{size}");
    }
    assert!(decided_by_past > 10, "{decided_by_past}");
}

#[test]
fn small_positions_follow_the_rules_of_large_ones() {
    let mut random = Rng::with_seed(2);
    for size in 2..=LARGEST_SIZE {
        let game = busy_game(size, 200, &mut random);
        let board = SmallBoard::new(game.start().board.geometry);
        for position in game.positions() {
            for point in position.board.empties().iter() {
                let parts = |it: Position| (it.stones, it.ko);
                let is_legal = !position.board.is_suicide(point, position.to_move);
                let expected = is_legal.then(|| parts(small(&position.play(Move::at(point)))));
                assert_eq!(board.play(small(position), Points::only(point)).map(parts), expected);
            }
            let stones = small(position).stones[0];
            assert!((0..8).all(|it| board.original(board.images(stones)[it].into(), it) == stones));
        }
    }
}
