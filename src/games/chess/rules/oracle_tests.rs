//! The rules against cozy-chess, an independent move generator, and against published counts.

use std::sync::atomic::AtomicBool;

use super::{Move, MoveKind, MoveList, Position};
use crate::game::{Game, GameHistory, Notation, perft};
use crate::support::cpu::Cpu;

fn parse(fen: &str) -> Position {
    let mut warnings = Vec::new();
    let position = Position::parse_and_repair(fen, &mut warnings).unwrap();
    assert!(warnings.is_empty(), "{fen}: {warnings:?}");
    position
}

/// Plays seeded random games, half of them double Chess960, on both boards.
fn for_random_positions(games: u64, mut check: impl FnMut(&Position, &cozy_chess::Board)) {
    for seed in 0..games {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut theirs = match seed % 2 {
            0 => cozy_chess::Board::startpos(),
            _ => cozy_chess::Board::double_chess960_startpos(random.u32(..960), random.u32(..960)),
        };
        let mut ours = parse(&format!("{theirs:#}")).with_chess960_castling(true);
        while ours.draw_rule().is_none() {
            check(&ours, &theirs);
            let Some(mv) = random.choice(ours.legal_moves()) else { break };
            theirs.play(ours.move_text(mv).parse().unwrap());
            ours = ours.play(mv);
        }
    }
}

#[test]
fn moves_and_positions_equal_the_oracles() {
    for_random_positions(200, |ours, theirs| {
        let mut expected = Vec::new();
        theirs.generate_moves(|moves| {
            expected.extend(moves.into_iter().map(|mv| mv.to_string()));
            false
        });
        let spell = |&mv: &Move| ours.move_text(mv);
        let mut found: Vec<_> = ours.legal_moves().iter().map(spell).collect();
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "{theirs:#}");
        assert_eq!(*ours, parse(&format!("{theirs:#}")).with_chess960_castling(true));
    });
}

#[test]
fn noisy_and_quiet_moves_partition_the_legal_ones() {
    for_random_positions(40, |position, _| {
        let (mut noisy, mut quiet) = (MoveList::new(), MoveList::new());
        position.generate::<true, false>(&mut noisy);
        position.generate::<false, true>(&mut quiet);
        assert_eq!(noisy.len() + quiet.len(), position.count_moves());
        for mv in position.legal_moves() {
            assert!(if position.is_noisy(mv) { &noisy } else { &quiet }.contains(&mv));
        }
    });
}

#[test]
fn exactly_the_generated_bit_patterns_are_legal() {
    let mut count = 0;
    for_random_positions(10, |position, _| {
        count += 1;
        if count % 10 == 0 || position.in_check() {
            let moves = position.legal_moves();
            for mv in (0..=u16::MAX).filter_map(Move::from_bits) {
                if position.role_at(mv.from()).is_some()
                    && (mv.is(MoveKind::Plain) || count % 50 == 0)
                {
                    assert_eq!(position.is_legal(mv), moves.contains(&mv), "{mv:?} {position:?}");
                }
            }
        }
    });
}

#[test]
fn perft_gives_the_published_counts_on_both_paths() {
    for (fen, depth, count) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", 5, 4_865_609),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 5, 674_624),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -", 4, 422_333),
    ] {
        for cpu in [Cpu::PORTABLE, Cpu::detect()] {
            assert_eq!(
                perft(&mut GameHistory::new(parse(fen)), depth, cpu, &AtomicBool::new(false)),
                count,
                "{fen}"
            );
        }
    }
}

#[test]
fn only_dead_material_is_insufficient() {
    for (board, dead) in [
        ("4k3/8/8/8/8/8/8/4K3", true),
        ("4k3/8/8/8/8/8/8/4KN2", true),
        ("2b1k3/8/8/8/8/8/8/4KB2", true),
        ("4kb2/8/8/8/8/8/8/4KB2", false),
        ("4k3/8/8/8/8/8/8/3NKN2", false),
        ("4kn2/8/8/8/8/8/8/4KB2", false),
        ("4k3/8/8/8/8/8/4P3/4K3", false),
    ] {
        assert_eq!(parse(&format!("{board} w - -")).draw_rule().is_some(), dead, "{board}");
    }
}
