//! The Othello searcher against the generic one, which prunes nothing that could matter.

use fastrand::Rng;

use super::*;
use crate::search::{Clock, Control, FullWidth, Report, Request, ThreadPool};
use crate::support::cpu::Cpu;

/// Random play gives lopsided boards, with passes and early ends.
fn random_position(seed: u64, wanted_empties: u32) -> Othello {
    let (mut random, mut position) = (Rng::with_seed(seed), Othello::start());
    while empties(&position) > wanted_empties {
        let next = random.choice(position.legal_moves()).map(|mv| position.play(mv));
        position = next.filter(|next| next.count_moves() > 0).unwrap_or_else(Othello::start);
    }
    position
}

fn search<S: Searcher<Game = Othello>>(
    weights: &OthelloWeights,
    position: Othello,
    depth: u32,
    (lines, threads): (usize, usize),
) -> Report<Move> {
    let (history, mut table) = (GameHistory::new(position), Table::new(1).unwrap());
    let request = Request { lines, threads, ..Request::best_move(&history, Limits::depth(depth)) };
    let mut pool = ThreadPool::<S>::new(weights.clone());
    pool.search(&request, &mut table, &Control::default(), &mut |_| ()).unwrap()
}

fn scores(report: &Report<Move>) -> Vec<Score> {
    report.lines.iter().map(|line| line.score).collect()
}

#[test]
fn every_move_of_an_endgame_gets_its_true_value_and_a_line_that_reaches_it() {
    let weights = OthelloWeights::default();
    for seed in 0..150 {
        let position = random_position(seed, 1 + seed as u32 % 11);
        let solved = search::<OthelloSearcher>(&weights, position, 60, (64, 1));
        let oracle = search::<FullWidth<Othello>>(&weights, position, 24, (64, 1));
        assert_eq!(scores(&solved), scores(&oracle), "{position:x?}");
        assert_eq!(solved.iteration.confidence, Some(Iteration::CERTAIN));
        for line in solved.lines {
            let end = line.moves.iter().fold(position, |position, &mv| position.play(mv));
            assert_eq!(end.count_moves(), 0);
            assert_eq!(end.final_outcome().score(position.side_to_move(), 0), line.score);
        }
    }
}

#[test]
fn the_table_and_the_stages_above_the_solver_keep_the_true_value() {
    let weights = OthelloWeights::default();
    for seed in 0..3 {
        let position = random_position(seed, 15);
        let oracle = search::<FullWidth<Othello>>(&weights, position, 30, (1, 1));
        let solved = search::<OthelloSearcher>(&weights, position, 60, (1, 1));
        assert_eq!(scores(&solved), scores(&oracle), "{position:x?}");
    }
}

/// Weights without ProbCut go straight to the certain search, so no guess can leak into it.
#[test]
fn neither_guesses_nor_threads_nor_the_processor_change_an_exact_score() {
    let weights = OthelloWeights::default();
    let mut cautious = weights.clone();
    assert!(cautious.spread.take().is_some());
    for seed in 0..8 {
        let mut position = random_position(seed, 19);
        let expected = scores(&search::<OthelloSearcher>(&cautious, position, 60, (2, 1)));
        position.cpu = if seed == 0 { Cpu::PORTABLE } else { position.cpu };
        let solved = search::<OthelloSearcher>(&weights, position, 60, (2, 1 + seed as usize % 3));
        assert_eq!(scores(&solved), expected, "{position:x?}");
    }
}

#[test]
fn a_search_that_is_cut_short_never_calls_a_wrong_score_exact() {
    let weights = OthelloWeights::default();
    for seed in 0..6 {
        let history = GameHistory::new(random_position(seed, 14));
        let whole = search::<OthelloSearcher>(&weights, *history.position(), 60, (1, 1));
        for nodes in (1..10).map(|tenths| Some(whole.nodes * tenths / 10)) {
            let mut pool = ThreadPool::<OthelloSearcher>::new(weights.clone());
            let limits = Limits { nodes, ..Limits::default() };
            let cut = pool.best_move(&history, limits, &mut Table::new(1).unwrap()).unwrap();
            assert!(
                cut.iteration < whole.iteration || cut.nodes == whole.nodes,
                "{seed} {nodes:?}"
            );
        }
    }
}

#[test]
fn the_last_moves_are_solved_even_with_no_time_left() {
    let limits = Limits { clock: Some(Clock::default()), ..Limits::default() };
    for seed in 0..20 {
        let (history, mut pool) = (
            GameHistory::new(random_position(seed, 6)),
            ThreadPool::<OthelloSearcher>::new(Default::default()),
        );
        let report = pool.best_move(&history, limits, &mut Table::new(1).unwrap()).unwrap();
        assert_eq!(report.iteration.confidence, Some(Iteration::CERTAIN));
    }
}

#[test]
fn without_probcut_or_passes_the_midgame_is_plain_negamax() {
    let mut weights = OthelloWeights::default();
    weights.spread = None;
    for seed in 0..12 {
        let (position, depth) = (random_position(seed, 44), 1 + seed as u32 % 6);
        let found = search::<OthelloSearcher>(&weights, position, depth, (3, 1));
        let oracle = search::<FullWidth<Othello>>(&weights, position, depth, (3, 1));
        assert_eq!(
            (scores(&found), found.iteration),
            (scores(&oracle), oracle.iteration),
            "{position:x?}"
        );
    }
}
