use std::sync::atomic::AtomicBool;

use super::eval::MAN;
use super::rules::{BOARD, Checkers, Move, STEPS, span, turned};
use crate::game::{Game, GameHistory, Notation, Outcome, Side, Weights, perft};
use crate::learn::data::MoveCode;
use crate::network::{Evaluate, FeatureSet};
use crate::search::{FullWidth, Limits, Line, Negamax, Searcher, Table, ThreadPool};
use crate::support::cpu::Cpu;

/// A black king on 10 with a ring of four white men below it.
const RING: &str = "B:W14,15,22,23:BK10";

fn position(text: &str) -> Checkers {
    Checkers::parse_position(text).unwrap()
}

fn moves(text: &str) -> Vec<String> {
    let position = position(text);
    position.legal_moves().iter().map(|&mv| position.record_move_text(mv)).collect()
}

fn replay(start: Checkers, words: &str) -> GameHistory<Checkers> {
    let mut history = GameHistory::new(start);
    words.split_whitespace().for_each(|word| history.play_word(word).unwrap());
    history
}

fn after(text: &str, words: &str) -> String {
    replay(position(text), words).position().position_text()
}

#[test]
fn perft_gives_the_published_counts() {
    let counts = [7, 49, 302, 1469, 7361, 36_768, 179_740, 845_931, 3_963_680];
    let (cpu, stop) = (Cpu::detect(), AtomicBool::new(false));
    for (depth, count) in (1..).zip(counts) {
        assert_eq!(
            perft(&mut GameHistory::new(Checkers::start()), depth, cpu, &stop),
            count,
            "depth {depth}"
        );
    }
}

#[test]
fn a_capture_is_forced_and_goes_to_its_end_but_need_not_be_the_longest() {
    assert_eq!(moves("B:W18,19,26:B1,15"), ["15x22x31", "15x24"]);
    assert_eq!(after("B:W18,19,K26:B1,15", "15x22x31"), "W:W19:B1,K31");
}

#[test]
fn only_kings_go_backwards() {
    assert_eq!(moves("B:W10:B15"), ["15-18", "15-19"]);
    assert_eq!(moves("B:W10:BK15"), ["15x6"]);
}

#[test]
fn crowning_ends_the_move() {
    assert_eq!(moves("B:W26,27:B22"), ["22x31"]);
    assert_eq!(moves("B:W26,27:BK22"), ["22x31x24"]);
    assert_eq!(moves("W:W11:B6,7"), ["11x2"]);
}

#[test]
fn a_king_may_jump_round_a_ring_either_way() {
    assert_eq!(moves(RING), ["10x17x26x19x10", "10x19x26x17x10"]);
    assert_eq!(after(RING, "10x10"), "W:W:BK10");
}

/// A jump keeps to one of four sets of eight squares, and passes over nine others. So the worst
/// cases of the four, found by trying everything, add up to a bound for any position.
#[test]
fn every_list_of_jumps_fits() {
    let subsets = |all: u64| {
        std::iter::successors(Some(all), move |&set| set.checked_sub(1).map(|less| less & all))
    };
    let worst_case = |start: u32| {
        let (mut stands, mut passes) = (span(start, start), 0);
        for step in STEPS.repeat(8) {
            let landings = (stands.rotate_left(step) & BOARD).rotate_left(step) & BOARD;
            (stands, passes) = (stands | landings, passes | landings.rotate_right(step));
        }
        assert_eq!((stands.count_ones(), passes.count_ones()), (8, 9));
        let count = |own, enemy| {
            let position = Checkers::new([own, enemy], own, Side::First);
            if position.is_in_exchange() { position.count_moves() } else { 0 }
        };
        subsets(stands).flat_map(|own| subsets(passes).map(move |enemy| count(own, enemy))).max()
    };
    let bound: usize = [1, 2, 5, 6].into_iter().filter_map(worst_case).sum();
    assert!(bound <= Checkers::start().legal_moves().capacity(), "{bound}");
}

#[test]
fn having_no_move_loses() {
    let outcome = |text| GameHistory::new(position(text)).outcome();
    assert_eq!(outcome("B:W32:B28"), Some(Outcome::win(Side::Second, "blocking every piece")));
    assert_eq!(outcome("W:W:B28"), Some(Outcome::win(Side::First, "taking every piece")));
}

#[test]
fn the_third_occurrence_of_a_position_draws() {
    let outcome = |words| replay(position("B:WK32:BK1"), words).outcome();
    assert_eq!(outcome("1-5 32-28 5-1 28-32 1-6 32-27 6-1"), None);
    assert_eq!(
        outcome("1-5 32-28 5-1 28-32 1-6 32-27 6-1 27-32"),
        Some(Outcome::draw("threefold repetition"))
    );
}

#[test]
fn forty_moves_each_draw_unless_a_man_moves_or_a_piece_falls() {
    let outcome =
        |text, words| replay(Checkers { quiet_plies: 78, ..position(text) }, words).outcome();
    assert_eq!(outcome("B:WK32:BK1,4", "1-5"), None);
    assert_eq!(outcome("B:WK32:BK1,4", "1-5 32-28"), Some(Outcome::draw("the forty-move rule")));
    assert_eq!(outcome("B:WK32:BK1,4", "4-8 32-28"), None);
    assert_eq!(outcome("B:WK32:BK23,4", "23-27 32x23"), None);
}

#[test]
fn a_short_jump_is_read_unless_it_is_ambiguous() {
    for short in ["15x31", "15-31", "15-22-31", "15X22X31"] {
        assert_eq!(after("B:W18,26:B15", short), "W:W:BK31");
    }
    let refusal = |text| position("B:W14,15,22,23:B10").parse_move(text).unwrap_err().0;
    assert_eq!(refusal("10x26"), "'10x26' is ambiguous: it could be 10x17x26 or 10x19x26");
    for text in ["10x17", "10", "", "10x18x26", "10x26x", "99999999999x1"] {
        let expected = format!("'{text}' is not a legal move for Black (legal: 10x17x26 10x19x26)");
        assert_eq!(refusal(text), expected);
    }
}

#[test]
fn positions_are_read_as_programs_write_them() {
    for text in ["B:W21-32:B1-12", "b:b1-11,12:w21-32.", " \"B: W21-31, 32 : B1-12.\" "] {
        assert_eq!(position(text), Checkers::start(), "{text}");
    }
    assert_eq!(after("W:WK30,21:BK1-2", ""), "W:W21,K30:BK1,K2");
    let mut warnings = Vec::new();
    assert_eq!(Checkers::parse_and_repair("B:W3:B5", &mut warnings), Ok(position("B:WK3:B5")));
    assert_eq!(warnings, ["White's man on 3 was made a king"]);
}

#[test]
fn a_refused_position_says_why() {
    for (text, cause) in [
        ("", "it ends too soon"),
        ("B:W21", "it ends too soon"),
        ("B:W21,x:B1", "cannot read ',x:B1'"),
        ("B:W21:B1:W5", "cannot read ':W5'"),
        ("B:W21:W1", "a position needs one list for W and one for B"),
        ("B:W33:B1", "there is no square 33"),
        ("B:W21:B0-4", "there is no square 0"),
        ("B:W32-21:B1", "the range 32-21 runs backwards"),
        ("B:W21:B20-22", "square 21 is listed twice"),
        ("B:W21:B1-13", "Black has more than 12 pieces"),
        ("B:W:B1", "White moved last but has no pieces"),
    ] {
        let refusal = Checkers::parse_position(text).unwrap_err().0;
        assert!(refusal.starts_with(cause), "{text}: {refusal}");
    }
}

#[test]
fn the_diagram_shows_pieces_beside_square_numbers() {
    let diagram = position("B:W5,K8:B1,K2").diagram();
    let top = ["   b   B   .   .        1   2   3   4", " w   .   .   W        5   6   7   8"];
    assert_eq!(diagram.lines().take(2).collect::<Vec<_>>(), top);
}

#[test]
fn the_evaluation_is_the_same_for_both_colours() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..50 {
        let mut position = Checkers::start();
        while let Some(&mv) = random.choice(&position.legal_moves()) {
            let Checkers { own, enemy, kings, to_move, quiet_plies } = position;
            let [own, enemy, kings] = [own, enemy, kings].map(turned);
            let twin = Checkers { own, enemy, kings, to_move: !to_move, quiet_plies };
            assert_eq!(twin.evaluate(), position.evaluate(), "{}", position.position_text());
            let [ours, theirs] = [position, twin].map(|it| {
                let mut set = FeatureSet::new(Checkers::FEATURES);
                set.list(&it);
                [it.to_move, !it.to_move].map(|side| set.view(side).to_vec())
            });
            assert_eq!(ours, theirs);
            position = position.play(mv);
        }
    }
}

#[test]
fn a_move_is_stored_as_its_place_in_the_alphabet() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..50 {
        let mut position = Checkers::start();
        while let Some(&mv) = random.choice(&position.legal_moves()) {
            let text = position.record_move_text(mv);
            let all = moves(&position.position_text());
            let place = all.iter().filter(|&other| *other < text).count() as u16;
            assert_eq!((position.move_code(mv), position.move_from_code(place)), (place, Some(mv)));
            position = position.play(mv);
        }
    }
}

#[test]
fn only_the_tuned_search_looks_beyond_its_depth_to_the_end_of_an_exchange() {
    fn best_line<S: Searcher<Game = Checkers>>() -> Line<Move> {
        let history = replay(Checkers::start(), "11-15 22-18");
        let mut table = Table::new(1).unwrap();
        let report = ThreadPool::<S>::new(Weights::named("handwritten").unwrap()).best_move(
            &history,
            Limits::depth(1),
            &mut table,
        );
        report.unwrap().lines.remove(0)
    }
    let (exact, tuned) = (best_line::<FullWidth<Checkers>>(), best_line::<Negamax<Checkers>>());
    assert_eq!((exact.moves.len(), tuned.moves.len()), (1, 2));
    assert!(exact.score.0 > MAN / 2 && tuned.score.0.abs() < MAN / 2, "{exact:?} {tuned:?}");
}

#[test]
fn two_kings_beat_one_from_the_double_corner() {
    for text in ["B:WK32:BK1,K5", "W:WK28:BK4,K29", "W:WK29,K30:BK1", "B:WK14,K23:BK5"] {
        let mut history = GameHistory::new(position(text));
        let lone_side =
            Side::BOTH.into_iter().min_by_key(|&s| history.start().pieces(s).count_ones());
        let (mut pool, mut table) =
            (ThreadPool::<Negamax<Checkers>>::new(Default::default()), Table::new(1).unwrap());
        while history.outcome().is_none() {
            let limits = Limits { nodes: Some(30_000), ..Limits::default() };
            history.play(pool.best_move(&history, limits, &mut table).unwrap().lines[0].moves[0]);
        }
        assert_eq!(history.outcome().unwrap().winner, lone_side.map(|side| !side), "{text}");
    }
}
