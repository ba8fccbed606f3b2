use crate::engine::{Board, GameKind, Spelling};
use crate::games::{go, othello};
use crate::records::Source;
use crate::records::{Loaded, ReadError, game_of, read};

fn start() -> Board {
    GameKind::new(&go::PROFILE).start()
}

fn read_all(text: &str) -> Vec<Result<Loaded, ReadError>> {
    read(text, &start()).collect()
}

/// The game, which has to come back the same from what is written of it.
fn load(text: &str) -> Loaded {
    let loaded = read_all(text).remove(0).unwrap();
    let written = loaded.document.text();
    let again = read_all(&written).remove(0).unwrap();
    assert_eq!(again.board.position_text(), loaded.board.position_text());
    assert_eq!(again.document.text(), written);
    loaded
}

fn moves(text: &str) -> String {
    load(text).board.moves_from(0, Spelling::Protocol).join(" ")
}

#[test]
fn a_game_comes_back_whole() {
    let text = "(;GM[1]FF[4]CA[UTF-8]SZ[9]KM[0.5]RU[Chinese]HA[2]PB[Lee [9p\\]]PW[a\\\\b]RE[W+R]XT[Mood:calm]\
        AB[gc][cg]PL[W]C[Start]AP[Editor:1]\n;W[ee]TE[1]C[Centre]LB[gg:A]\n(;B[gg];W[];TW[aa:bb])\n(;C[Or];B[cc]\n(;W[dc])\n(;AW[aa]AE[cc]PL[B])))\n";
    let Loaded { document, board, repairs, .. } = load(text);
    assert_eq!(document.text(), text);
    assert_eq!((document.tag("Black"), document.tag("White")), (Some("Lee [9p]"), Some("a\\b")));
    assert_eq!((document.tag("Result"), document.tag("Mood")), (Some("0-1"), Some("calm")));
    assert_eq!(board.moves_from(0, Spelling::Protocol), ["e5", "g3", "pass"]);
    assert_eq!((board.changed_settings(), repairs), (vec![("Komi", "0.5".into())], vec![]));
}

#[test]
fn old_and_untidy_files_read_like_clean_ones() {
    let clean = load("(;SZ[5]KM[6.5]AB[aa][ba][ab][bb]C[one two];W[cc];B[])").document.text();
    for text in [
        "From: a friend (who plays)\r\n\r\n( ;SiZe[5] KoMi [6,5]\r\nAddBlack[aa:bb]Comment[one \\\r\ntwo] ;White[cc] ;Black[tt] ) bye",
        "(;SZ[5:5]KM[6.50];AB[bb:aa][ee]C[one two];AE[ee];W[cc](;B[]))",
    ] {
        assert_eq!(load(text).document.text(), clean);
    }
    assert_eq!(load("(;KM[0];B[sa])").board.moves_from(0, Spelling::Protocol), ["t19"]);
}

#[test]
fn play_that_our_rules_forbid_is_kept() {
    assert_eq!(moves("(;SZ[3];B[aa];B[bb];W[];B[];W[])"), "a3 0000 b2 pass pass 0000 0000 pass");
    assert_eq!(moves("(;SZ[3]AB[ba][ab];W[aa];B[cc])"), "@a3 c1");
    assert_eq!(moves("(;SZ[3];B[aa];AE[aa]AW[bb];W[cc])"), "a3 -@a3 O@b2 c1");
}

#[test]
fn other_rules_and_a_missing_komi_get_a_warning() {
    let repairs = load("(;SZ[9]RU[Japanese];B[ee])").repairs;
    assert!(repairs[0].contains("'Japanese', but it is scored by area"), "{repairs:?}");
    assert_eq!(repairs[1], "it names no komi; 7.5 is assumed");
}

#[test]
fn the_player_may_be_a_number_and_any_other_word_gets_a_warning() {
    let start = |player| load(&format!("(;SZ[5]KM[0]AB[aa]PL[{player}])"));
    for (number, letter) in [("1", "B"), ("2", "w")] {
        assert_eq!(start(number).board.position_text(), start(letter).board.position_text());
    }
    assert_ne!(start("1").board.position_text(), start("2").board.position_text());
    assert_eq!(start("red").repairs, ["left out PL, since 'red' is no player"]);
}

#[test]
fn what_is_no_tag_of_the_whole_game_stays_where_it_was() {
    for rest in [";RU[Japanese]KM[3];B[aa]", "XT[Mood:calm][no tag];B[aa]"] {
        let text = format!("(;GM[1]FF[4]CA[UTF-8]SZ[5]KM[0]{rest})\n");
        assert_eq!(load(&text).document.text(), text);
    }
}

#[test]
fn a_fault_has_its_line_and_costs_only_its_own_game() {
    for (game, line, cause) in [
        ("(;SZ[9]\n;B[ee];W[ee])", 2, "the point is taken"),
        ("(;SZ[9]\n;B[ez])", 2, "'ez' is no point of a 9x9 board"),
        ("(;SZ[9]\n\n;B ee (;W[aa]))", 3, "is not NAME[value]"),
        ("(;SZ[21])", 1, "no square from 2 to 19"),
        ("(;GM[2])", 1, "is not Go"),
        ("(;SZ[2]AB[aa]AW[ab][ba])", 1, "no liberty"),
        ("(;SZ[9];B[ee]", 1, "not closed"),
    ] {
        let results = read_all(&format!("{game}\n(;SZ[9];B[aa])"));
        let [Err(error), Ok(_)] = &results[..] else { panic!("{game}") };
        assert!(error.line == line && error.problem.contains(cause), "{error}");
    }
    assert!(matches!(read_all("(;SZ[9];B[aa]);W[bb])")[..], [Ok(_), Err(_)]));
    let Loaded { document, repairs, .. } = load("(;SZ[9]KM[7];B[ee](;W[aa])(;W[ee];B[bb]))");
    assert!(
        repairs[0].starts_with("kept a variation")
            && document.text().contains(r"C[;W[ee\];B[bb\]]")
    );
}

#[test]
fn it_is_told_from_ggf_and_read_in_the_encoding_that_it_names() {
    let games = [GameKind::new(&othello::PROFILE), start().game()];
    for (text, game) in [("(;GM[1];)", 1), ("(;SZ[9];B[ee])", 1), ("(;GM[Othello]B[f5];)", 0)] {
        assert_eq!(game_of(text, &games), Some(games[game]), "{text}");
    }
    // The second byte of this character is a backslash.
    let text =
        Source::new(&b"(;CA[Shift_JIS]PB[\x95\x5c];B[aa])"[..]).and_then(Source::text).unwrap();
    assert_eq!(load(&text).document.tag("Black"), Some("表"));
}

#[test]
fn files_that_were_joined_keep_their_own_encodings() {
    let games: [&[u8]; 3] = [
        b"(;CA[GB2312]PB[\xb9\xc5];B[aa])",
        "(;PB[古力 (9p)]CA[UTF-8];B[bb])".as_bytes(),
        b"(;CA[Shift_JIS];B[cc](;C[\x95\x5c];W[dd]))",
    ];
    let text = Source::new(std::io::Cursor::new(games.concat())).and_then(Source::text).unwrap();
    assert_eq!(
        text,
        "(;CA[GB2312]PB[古];B[aa])(;PB[古力 (9p)]CA[UTF-8];B[bb])(;CA[Shift_JIS];B[cc](;C[表];W[dd]))"
    );
}

#[test]
fn a_smiley_in_another_format_is_no_game_of_go() {
    let games = [GameKind::new(&crate::games::chess::PROFILE), start().game()];
    for text in ["1. e4 {cheeky (;)} e5 1-0", "1. e4 {(;C[yes])} *", "e4 e5\nd4 (;)"] {
        assert_eq!(game_of(text, &games), Some(games[0]), "{text}");
    }
    assert_eq!(game_of("Sent from the club:\n(;B[ee])", &games), Some(games[1]));
}
