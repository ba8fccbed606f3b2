use std::fs;

use fastrand::Rng;

use super::*;
use crate::game::{Notation, Score, Side};
use crate::games::TablebaseNews;
use crate::games::checkers::rules::{CROWNING_ROWS, bit_index};
use crate::search::{
    Control, FullWidth, Limits, Negamax, Request, TABLEBASE_WIN, Table as HashTable, ThreadPool,
};

fn databases() -> Databases {
    Databases::new(BUILT_IN_TABLES.clone())
}

fn position(text: &str) -> Checkers {
    Checkers::parse_position(text).unwrap()
}

fn random_position(pieces: usize, random: &mut Rng) -> Checkers {
    let (mut squares, mut colours, mut kings) = ((1..=32).collect::<Vec<_>>(), [0; 2], 0);
    random.shuffle(&mut squares);
    for (nth, &square) in squares[..pieces].iter().enumerate() {
        let (bit, side) = (1 << bit_index(square), if nth < 2 { nth } else { random.usize(..2) });
        colours[side] |= bit;
        kings |= if random.bool() { bit } else { bit & CROWNING_ROWS[side] };
    }
    Checkers::new(colours, kings, Side::BOTH[random.usize(..2)])
}

/// The counts are from an independent solver, whose totals equal Schaeffer's published ones.
#[test]
fn the_built_in_tables_are_those_that_are_made_and_have_the_known_counts() {
    let (folder, mut splits) = (tempfile::tempdir().unwrap(), Vec::new());
    let mut note = |news: TablebaseNews| {
        if let TablebaseNews::Split(pieces, it) = news {
            splits.push((pieces, [it.wins, it.losses, it.draws]));
        }
    };
    (MAKER.make)(4, folder.path(), &mut note).unwrap();
    let expected = [
        ([1, 1], [716, 402, 2370]),
        ([1, 2], [2510, 87_290, 8216]),
        ([2, 1], [97_740, 15, 261]),
        ([1, 3], [7279, 1_742_913, 23_000]),
        ([3, 1], [1_773_169, 9, 14]),
        ([2, 2], [793_856, 174_168, 1_694_908]),
    ];
    assert_eq!(splits, expected);
    let built_in = databases();
    for material in Material::up_to(4) {
        let file = fs::read(folder.path().join(format!("{material}.{EXTENSION}"))).unwrap();
        let made = Table::read_all(Arc::new(file)).unwrap().remove(0);
        let (shipped, _) = built_in.tables[material.slot()].as_ref().unwrap();
        assert_eq!(made.census, shipped.census);
        for block in 0..made.blocks() {
            let [ours, theirs] = [&made, shipped].map(|table| {
                let mut values = [0; BLOCK];
                table.unpack(block, &mut values).map(|()| values).unwrap()
            });
            assert!(ours == theirs, "block {block} of {material}");
        }
    }
}

#[test]
fn each_value_and_distance_follows_from_those_after_the_best_move() {
    let (databases, mut random) = (databases(), Rng::with_seed(1));
    for _ in 0..20_000 {
        let position = random_position(random.usize(2..=4), &mut random);
        let after = |&mv: &Move| {
            let next = position.play(mv);
            let value = databases.probe(&next).unwrap();
            let plies = if next.quiet_plies == 0 { 1 } else { value.dtz() + 1 };
            match value.result() {
                Ordering::Less => (1000 - i32::from(plies), Value::win_in(plies)),
                Ordering::Equal => (0, Value::DRAW),
                Ordering::Greater => (i32::from(plies) - 1000, Value::loss_in(plies)),
            }
        };
        let best = position.legal_moves().iter().map(after).max_by_key(|&(rank, _)| rank);
        let expected = best.map_or(Value::loss_in(0), |(_, value)| value);
        assert_eq!(databases.probe(&position), Some(expected), "{}", position.position_text());
    }
}

/// The search has no tables here, so each checks the other.
#[test]
fn a_mate_that_the_selective_search_claims_is_there() {
    let (databases, mut random, mut claims) = (databases(), Rng::with_seed(2), [0; 2]);
    let mut table = HashTable::new(1).unwrap();
    let mut selective = ThreadPool::<Negamax<Checkers>>::new(Default::default());
    let mut minimax = ThreadPool::<FullWidth<Checkers>>::new(Default::default());
    for _ in 0..300 {
        let history = GameHistory::new(random_position(4, &mut random));
        let limits = Limits { nodes: Some(3000), ..Limits::default() };
        let Some(report) = selective.best_move(&history, limits, &mut table) else { continue };
        let (score, text) = (report.lines[0].score, history.position().position_text());
        let Some(plies) = score.mate_plies().map(i32::unsigned_abs) else { continue };
        assert_eq!(databases.value(history.position()), Some(score.cmp(&Score::DRAW)), "{text}");
        claims[usize::from(score.is_win())] += 1;
        if plies <= 8 {
            let exact = minimax.best_move(&history, Limits::depth(plies), &mut table).unwrap();
            assert!(exact.lines[0].score.0.abs() >= score.0.abs(), "{text}");
        }
    }
    assert!(claims.iter().all(|&count| count >= 10), "{claims:?}");
}

#[test]
fn any_of_the_best_rated_moves_wins_even_with_no_ply_to_spare() {
    let (databases, mut random, mut games) = (databases(), Rng::with_seed(3), 0);
    while games < 200 {
        let start = random_position(4, &mut random);
        let value = databases.probe(&start).filter(|it| it.result().is_gt() && it.dtz() > 2);
        let Some(dtz) = value.map(|it| u32::from(it.dtz())) else { continue };
        let late = Checkers { quiet_plies: MOST_QUIET_PLIES - dtz + 1, ..start };
        assert!(databases.describe(&late).unwrap().ends_with("makes it a draw"));
        let quiet_plies = if games % 2 == 0 { 0 } else { MOST_QUIET_PLIES - dtz };
        let mut history = GameHistory::new(Checkers { quiet_plies, ..start });
        while history.outcome().is_none() {
            let ratings = databases.rate(&history, &history.legal_moves()).unwrap();
            history.play(random.choice(ratings.candidates(1)).unwrap());
        }
        assert_eq!(history.outcome().unwrap().winner, Some(start.to_move), "{start:?}");
        games += 1;
    }
}

#[test]
fn the_search_sees_an_exchange_into_a_won_ending_and_still_prefers_a_mate() {
    let score = |text, depth| {
        let (history, mut table) = (GameHistory::new(position(text)), HashTable::new(1).unwrap());
        let mut pool = ThreadPool::<Negamax<Checkers>>::new(Default::default());
        pool.briefing.tablebases = Some(built_in());
        let request = Request::best_move(&history, Limits::depth(depth));
        pool.search(&request, &mut table, &Control::default(), &mut |_| ()).unwrap().lines[0].score
    };
    assert_eq!(score("B:WK15,K32:BK1,K2,K10", 3), TABLEBASE_WIN - 1);
    assert_eq!(score("B:W15,29:B1,K10,K22", 9), Score::win_in(3));
}
