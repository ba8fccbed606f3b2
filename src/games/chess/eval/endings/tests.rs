use crate::game::{Evaluation, GameHistory, Notation, Score, Side};
use crate::games::chess::{ChessSearcher, ChessWeights, Position};
use crate::search::{Limits, Table, ThreadPool};

fn parse(fen: &str) -> Position {
    Position::parse_position(fen).unwrap()
}

fn nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

fn search(fen: &str, limits: Limits) -> (String, Score) {
    let (history, mut table) = (GameHistory::new(parse(fen)), Table::new(4).unwrap());
    let mut pool = ThreadPool::<ChessSearcher>::new(ChessWeights::default());
    let line = pool.best_move(&history, limits, &mut table).unwrap().lines.remove(0);
    (history.position().record_move_text(line.moves[0]), line.score)
}

#[test]
fn dead_draws_score_about_nothing() {
    for fen in [
        "8/8/8/4k3/8/8/8/1N2K1N1 w",
        "8/8/8/4k3/8/8/8/2B1K1B1 b",
        "8/8/4k3/8/4P3/4K3/8/8 w",
        "7k/8/8/7P/7P/8/4B3/4K3 w",
        "8/8/8/8/p7/k4b2/8/K7 b",
        "8/8/3rk3/8/8/8/8/1R2K3 w",
        "8/8/3bk3/8/8/8/8/1R2K3 w",
        "8/8/3nk3/8/8/8/8/1R2K3 b",
        "8/8/3qk3/8/8/8/8/1Q2K3 w",
        "8/3p4/4k3/8/8/8/3K4/1B6 w",
    ] {
        let (_, score) = search(fen, nodes(20_000));
        assert!(score.0.abs() <= 15, "{fen}: {score}");
    }
}

#[test]
fn won_endings_outscore_any_piece_that_cannot_win() {
    for fen in [
        "8/8/8/4k3/8/8/8/1N2KB2 w",
        "8/8/3rk3/8/8/8/8/2Q1K3 w",
        "8/8/8/4k3/8/8/8/2B1KB2 w",
        "4k3/8/4K3/4P3/8/8/8/8 w",
        "8/8/8/8/4p3/4k3/8/4K3 b",
    ] {
        assert!(parse(fen).static_eval(&ChessWeights::default()) > Score(500), "{fen}");
    }
}

#[test]
fn the_won_ones_are_mated_within_fifty_moves() {
    for fen in ["8/8/8/4k3/8/8/8/1N2KB2 w", "8/8/8/4k3/8/8/8/R3K3 w", "8/8/8/3k4/8/8/8/2B1KB2 w"] {
        let (mut history, mut table) = (GameHistory::new(parse(fen)), Table::new(4).unwrap());
        let mut pool = ThreadPool::<ChessSearcher>::new(ChessWeights::default());
        while history.outcome().is_none() {
            let found = pool.best_move(&history, nodes(50_000), &mut table).unwrap();
            history.play(found.lines[0].moves[0]);
        }
        assert_eq!(history.outcome().unwrap().winner, Some(Side::First), "{fen}");
    }
}

#[test]
fn a_rook_that_cannot_be_taken_saves_the_game() {
    let (best, score) = search("8/8/1p6/8/8/8/1r3k1p/3R3K w", nodes(800_000));
    assert!(best == "Rf1+" && score.0.abs() <= 15, "{best} {score}");
}
