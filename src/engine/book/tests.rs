use std::collections::HashSet;

use super::*;

fn after(game: &str, moves: &str) -> Board {
    crate::App::new().games().find(game).unwrap().start().after(moves.split_whitespace()).unwrap()
}

fn key(game: &str, moves: &str) -> u64 {
    let board = after(game, moves);
    board.book_key(board.plies())
}

#[test]
fn transpositions_and_symmetries_have_one_key() {
    for (game, line, same, other) in [
        ("chess", "e4 e6 d4", "Nf3 Nf6 Ng1 Ng8 d4 e6 e4", "e4 e6 d3"),
        ("othello", "f5 d6", "d3 c5", "f5 f6"),
        ("go", "c3 d7", "g7 c6", "c3 c7"),
        ("tictactoe", "a1 b1", "c3 c2", "a1 c2"),
    ] {
        assert!(
            key(game, line) == key(game, same) && key(game, line) != key(game, other),
            "{game}"
        );
    }
}

/// The values are FNV-1a of the texts that `docs/formats.md` describes, from another program.
#[test]
fn keys_never_change() {
    let keys = [
        ("chess", "e4"),
        ("othello", "f5"),
        ("checkers", "11-15"),
        ("go", "c3"),
        ("tictactoe", "a1"),
    ];
    assert_eq!(
        keys.map(|(game, moves)| key(game, moves)),
        [
            0x2b1f_d1b2_aadf_bfa3,
            0x48a5_9710_682d_9cd4,
            0x37af_750e_c32a_b159,
            0xc9b4_81de_295f_5c76,
            0xaba4_4d7f_3232_ec66
        ]
    );
}

#[test]
fn a_book_of_version_1_opens() {
    let bytes = include_bytes!("../../../tests/data/books/tictactoe-v1.book");
    let book = Book::from_bytes(bytes, "tictactoe").unwrap();
    let best = &book.moves(&after("tictactoe", "a1"))[0];
    assert_eq!((best.mv.as_str(), best.score, best.games), ("b2", Some(Score::DRAW), 1));
    assert!(
        Book::from_bytes(&bytes[..bytes.len() - 1], "tictactoe").unwrap_err().contains("cut short")
    );
}

#[test]
fn the_built_in_books_vary_the_game_and_keep_to_sound_moves() {
    let random = &mut fastrand::Rng::with_seed(1);
    for game in ["chess", "othello", "checkers"] {
        let (book, mut positions) = (Book::built_in(&after(game, "").game()), HashSet::new());
        for _ in 0..100 {
            let mut board = after(game, "");
            while let Some(chosen) = book.choose(&board, None, random).filter(|_| board.plies() < 8)
            {
                let expectation =
                    board.game().lore.yardstick.expectation(chosen.score.unwrap_or_default());
                assert!((0.35..0.65).contains(&expectation), "{board:?}: {chosen:?}");
                board.play_word(&chosen.mv).unwrap();
            }
            positions.insert(board.key());
        }
        assert!(positions.len() >= 40, "{game}: {}", positions.len());
    }
}

#[test]
fn a_club_player_gives_the_usual_answers_and_soon_leaves_the_book() {
    let (board, random) = (after("chess", "e4"), &mut fastrand::Rng::with_seed(1));
    let book = Book::built_in(&board.game());
    let answers =
        Vec::from_iter((0..200).map(|_| book.choose(&board, Some(1500), random).unwrap().mv));
    assert!(
        answers.iter().filter(|mv| ["e7e5", "c7c5", "e7e6", "c7c6"].contains(&mv.as_str())).count()
            >= 160
    );
    let later = after("chess", "e4 e5 Nf3 Nc6");
    assert!(
        book.choose(&later, Some(900), random).is_some()
            && book.choose(&later, Some(600), random).is_none()
    );
}
