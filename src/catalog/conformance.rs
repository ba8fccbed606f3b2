//! The promises of the game traits, checked for every game in the list on seeded random games.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicBool;

use fastrand::Rng;

use super::{Visitor, list};
use crate::game::{Evaluation, Game, GameHistory, Notation, Variant, perft};
use crate::search::{Control, Limits, Request, Searcher, Table, ThreadPool};
use crate::support::cpu::Cpu;

/// Every stage of some random games, each to its end.
fn random_records<G: Game>(games: u64) -> Vec<GameHistory<G>> {
    let mut records = Vec::new();
    for seed in 0..games {
        let (mut random, mut history) = (Rng::with_seed(seed), GameHistory::new(G::start()));
        records.push(history.clone());
        while history.outcome().is_none() {
            assert!(history.moves().len() < 5000, "{} does not end", G::NAME);
            let moves = history.position().legal_moves();
            history.play(moves[random.usize(..moves.len())]);
            records.push(history.clone());
        }
    }
    records
}

/// A test that runs its body for each searcher `S` of the list.
macro_rules! for_every_game {
    (fn $name:ident<$S:ident>() $body:block) => {
        #[test]
        fn $name() {
            struct Check;
            impl Visitor for Check {
                fn visit<$S: Searcher>(&mut self) {
                    println!("checking {}", $S::Game::NAME);
                    $body
                }
            }
            list(&mut Check);
        }
    };
}

for_every_game! {
    fn moves_are_distinct_and_hand_over_the_turn<S>() {
        for history in random_records::<S::Game>(10) {
            let (position, moves) = (history.position(), history.position().legal_moves());
            assert_eq!(position.count_moves(), moves.len());
            assert_eq!(moves.iter().collect::<HashSet<_>>().len(), moves.len());
            for &mv in moves.iter() {
                assert_eq!(position.play(mv).side_to_move(), !position.side_to_move());
            }
        }
    }
}

for_every_game! {
    fn positions_and_moves_survive_their_text<S>() {
        for history in random_records::<S::Game>(3) {
            let (position, mut warnings) = (history.position(), Vec::new());
            let text = position.position_text();
            let reread = S::Game::parse_position(&text, &mut warnings).unwrap();
            assert_eq!((reread.position_text(), warnings), (text, vec![]));
            assert_eq!(reread.count_moves(), position.count_moves());
            for &mv in position.legal_moves().iter() {
                let word = position.move_text(mv, Variant::Standard);
                assert_eq!(word.split_whitespace().collect::<Vec<_>>(), [&word]);
                assert_eq!(position.parse_moves(&word.to_uppercase()), Ok(vec![mv]));
                assert_eq!(position.parse_move(&position.record_move_text(mv)), Ok(mv));
                assert_eq!(position.move_from_code(position.move_code(mv)), Some(mv));
            }
        }
    }
}

for_every_game! {
    fn equal_keys_mean_equal_moves<S>() {
        let mut seen = HashMap::new();
        for history in random_records::<S::Game>(20) {
            let position = history.position();
            let identity = (position.side_to_move(), position.legal_moves().to_vec());
            assert_eq!(seen.entry(position.key()).or_insert(identity.clone()), &identity);
        }
    }
}

for_every_game! {
    fn damaged_text_is_refused_or_gives_a_position_that_can_be_searched<S>() {
        let (mut random, mut table) = (Rng::with_seed(7), Table::new(1).unwrap());
        let mut pool = ThreadPool::<S>::new(Default::default());
        let records = random_records::<S::Game>(3);
        let mut refused = 0;
        for _ in 0..1500 {
            let original = records[random.usize(..records.len())].position();
            let mut text: Vec<char> = original.position_text().chars().collect();
            for _ in 0..random.u8(1..4) {
                let (here, there) = (random.usize(..text.len()), random.usize(..text.len()));
                match random.u8(..8) {
                    0 => text.insert(here, random.choice(['é', '0', '9', ' ', '-', '\0']).unwrap()),
                    1..=3 => text[here] = text[there],
                    _ => text.swap(here, there),
                }
            }
            let text: String = text.into_iter().collect();
            let _ = original.parse_moves(&text.chars().take(random.usize(..7)).collect::<String>());
            match S::Game::parse_position(&text, &mut Vec::new()) {
                Ok(position) => {
                    let has_moves = position.count_moves() > 0;
                    let report = pool.best_move(&GameHistory::new(position), Limits::depth(2), &mut table);
                    assert_eq!(report.is_some(), has_moves, "{text}");
                }
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 0);
    }
}

for_every_game! {
    fn perft_is_the_same_on_every_processor<S>() {
        let count = |cpu| perft(&S::Game::start(), 4, cpu, &AtomicBool::new(false));
        assert_eq!(count(Cpu::PORTABLE), count(Cpu::detect()));
    }
}

for_every_game! {
    fn searches_give_ranked_legal_lines_on_any_number_of_threads<S>() {
        let weights = <S::Game as Evaluation>::Weights::default();
        let (mut pool, mut table) = (ThreadPool::<S>::new(weights.clone()), Table::new(1).unwrap());
        let records = random_records::<S::Game>(2);
        for (index, history) in records.iter().enumerate().step_by(1 + records.len() / 40) {
            let position = history.position();
            assert!(!position.evaluate(&weights).is_mate());
            let limits = Limits { nodes: Some(3000), ..Limits::depth(12) };
            let request = Request { lines: 3, threads: 1 + index % 3, ..Request::best_move(history, limits) };
            pool.search(&request, &mut table, &Control::default(), &mut |report| {
                let firsts: HashSet<_> = report.lines.iter().map(|line| line.moves[0]).collect();
                assert_eq!(firsts.len(), position.count_moves().min(3));
                assert!(report.lines.is_sorted_by(|a, b| a.score >= b.score));
                for line in &report.lines {
                    line.moves.iter().fold(position.clone(), |position, mv| {
                        assert!(position.legal_moves().contains(mv), "{mv:?} in {position:?}");
                        position.play(*mv)
                    });
                }
            });
        }
    }
}

for_every_game! {
    fn one_thread_searches_the_same_nodes_every_time<S>() {
        let search = || {
            let (history, mut table) = (GameHistory::new(S::Game::start()), Table::new(1).unwrap());
            let report = ThreadPool::<S>::new(Default::default()).best_move(&history, Limits::depth(7), &mut table);
            report.map(|report| (report.nodes, report.lines))
        };
        assert_eq!(search(), search());
    }
}
