use crate::game::{Game, GameHistory, Notation, Score};
use crate::games::chess::{ChessSearcher, Move, Position};
use crate::search::{Control, Limits, Line, Request, Searcher, Table, ThreadPool, Watch};

/// Edward Lasker against Thomas, London 1912: the queen is given up, and the king walks to g1.
const KING_HUNT: &str = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - 6 11";

fn game(fen: &str) -> GameHistory<Position> {
    GameHistory::new(Position::parse_position(fen).unwrap())
}

/// What the hunt alone finds, after a main search of `nodes`, and the nodes that it took.
fn hunt(history: &GameHistory<Position>, nodes: u64) -> (Option<(Score, Vec<Move>)>, u64) {
    hunt_with(&mut ChessSearcher::new(Default::default()), history, nodes)
}

fn hunt_with(
    searcher: &mut ChessSearcher,
    history: &GameHistory<Position>,
    nodes: u64,
) -> (Option<(Score, Vec<Move>)>, u64) {
    let control = Control::default();
    let (mut watch, mut found) = (Watch::new(&control, None, None), None);
    searcher.set_root(history);
    for _ in 0..10 {
        watch.add(nodes / 10);
        found = searcher.hunt_mate(history, Score::DRAW, &mut watch);
    }
    (found, watch.own_nodes() - nodes)
}

/// By plain minimax: whether the side that has the last of `plies` mates within them.
fn is_mate_within(position: &Position, plies: u32) -> bool {
    let moves = position.legal_moves();
    let mut children = moves.iter().map(|&mv| is_mate_within(&position.play(mv), plies - 1));
    match plies % 2 {
        1 => children.any(|is_mate| is_mate),
        _ if moves.is_empty() || plies == 0 => position.is_checkmate(),
        _ => children.all(|is_mate| is_mate),
    }
}

#[test]
fn its_mates_are_real_and_their_lines_are_whole() {
    let (mut random, mut confirmed) = (fastrand::Rng::with_seed(1), [0; 2]);
    for _ in 0..60 {
        let mut history = game("k7/2K4p/8/8/8/8/1R4n1/2R5 w");
        history.play_at_random(random.usize(..14), &mut random);
        let (Some((score, line)), _) = hunt(&history, 20_000) else { continue };
        let plies = score.mate_plies().unwrap().unsigned_abs();
        assert_eq!((line.len() as u32, score.is_win()), (plies, plies % 2 == 1));
        if plies <= 5 {
            assert!(is_mate_within(history.position(), plies), "{score} is false");
            confirmed[usize::from(score.is_win())] += 1;
        }
        line.iter().for_each(|&mv| history.play(mv));
        assert!(history.position().is_checkmate());
    }
    assert!(confirmed.iter().all(|&count| count >= 3), "{confirmed:?}");
}

#[test]
fn it_costs_little_while_the_kings_are_safe_even_after_a_mate_elsewhere() {
    let searcher = &mut ChessSearcher::new(Default::default());
    assert!(hunt_with(searcher, &game(KING_HUNT), 200_000).0.is_some());
    let (found, nodes) = hunt_with(searcher, &GameHistory::new(Position::start()), 200_000);
    assert!(found.is_none() && (1..6000).contains(&nodes), "{nodes}");
}

#[test]
fn a_mate_that_the_50_move_rule_forestalls_is_none() {
    let after = |plies| hunt(&game(&format!("7k/8/8/8/8/8/R7/1R4K1 w - - {plies} 80")), 100_000).0;
    assert_eq!(after(97).map(|(score, _)| score), Some(Score::win_in(3)));
    assert_eq!(after(98), None);
}

#[test]
fn a_mate_by_sacrifice_is_found_and_then_carried_through_with_hardly_a_search() {
    let (mut history, mut table) = (game(KING_HUNT), Table::new(1).unwrap());
    let mut pool = ThreadPool::<ChessSearcher>::new(Default::default());
    let mut search = |history: &GameHistory<Position>, nodes| -> Line<Move> {
        let request =
            Request::best_move(history, Limits { nodes: Some(nodes), ..Limits::default() });
        let report = pool.search(&request, &mut table, &Control::default(), &mut |_| ());
        report.unwrap().lines.remove(0)
    };
    let first = search(&history, 200_000);
    assert_eq!(history.position().move_text(first.moves[0]), "h5h7");
    let plies = first.score.mate_plies().unwrap() as usize;
    history.play(first.moves[0]);
    while history.outcome().is_none() {
        let line = search(&history, 1);
        assert!(line.score.is_mate());
        history.play(line.moves[0]);
    }
    assert!(history.position().is_checkmate() && history.moves().len() <= plies);
}
