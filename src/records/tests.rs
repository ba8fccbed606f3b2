use std::time::Duration;

use super::*;
use crate::engine::Spelling;
use crate::game::{LONGEST_GAME, Score, Side};

const KINGS_AND_PAWN: &str = "4k3/8/8/8/8/8/4P3/4K3";

fn start_of(name: &str) -> Board {
    crate::App::new().games().find(name).unwrap().start()
}

/// Each entry as `LINE: [START] MOVES`, or its error.
fn entries(game: &str, text: &str) -> Vec<String> {
    let show = |loaded: Loaded| {
        let (start, moves) =
            (loaded.board.start_text(), loaded.board.moves_from(0, Spelling::Protocol));
        format!("{}: {}", loaded.line, start.into_iter().chain(moves).collect::<Vec<_>>().join(" "))
    };
    read(text, &start_of(game))
        .map(|loaded| loaded.map_or_else(|error| error.to_string(), show))
        .collect()
}

#[test]
fn pgn_gives_the_main_line_of_each_game() {
    let text = "% an escape\r\n[Event \"a \\\"]\\\\\"]\r\n\r\n[Site \"the \"Old\" Inn\"]\r\n\
        1.e4!? {a ( comment} (1. d4 d5 (1... f5) *) 1... e5 $2 ; 2. d4\r\n2. Nf3 +- 1-0\r\n\
        \u{feff}[Event \"no result\"]\n1. c4\n[Event \"no moves\"] *\n\x1a";
    assert_eq!(entries("chess", text), ["2: e2e4 e7e5 g1f3", "7: c2c4", "9: "]);
}

#[test]
fn pgn_needs_neither_tags_nor_moves() {
    assert_eq!(entries("chess", "1. e4 c5\n2. c3\n1.d4"), ["1: e2e4 c7c5 c2c3", "3: d2d4"]);
    let fens = ["w", "b"].map(|side| format!("{KINGS_AND_PAWN} {side} - - 0 1"));
    let text = format!("[FEN \"{}\"]\n[FEN \"{}\"]\n1... Kd7", fens[0], fens[1]);
    assert_eq!(
        entries("chess", &text),
        [format!("1: {}", fens[0]), format!("2: {} e8d7", fens[1])]
    );
}

#[test]
fn a_numbered_line_does_not_make_a_list_of_lines_one_game() {
    assert_eq!(entries("chess", "e4 e5\nNf3\n1. c4"), ["1: e2e4 e7e5", "2: g1f3", "3: c2c4"]);
    assert_eq!(entries("chess", "{a\nremark} 1. e4\ne5"), ["2: e2e4 e7e5"]);
}

#[test]
fn a_miswritten_tag_is_refused_as_a_tag() {
    let refusal = "line 1: '[Event “a”]' is not a tag like [Name \"value\"]";
    assert_eq!(entries("chess", "[Event “a”]\n1. e4"), [refusal]);
}

#[test]
fn comments_line_ends_and_letter_case_change_nothing() {
    for (game, clean) in [
        ("chess", "[Event \"a\"]\n[Event \"b\"]\n1. e4\n1... e5 *"),
        ("chess", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1 moves e2e4\n4k3/8/8/8/8/8/8/4K3 w - - bm Kd1;"),
        ("checkers", "1. 11-15\n22-18 *"),
        ("othello", "(;GM[Othello]B[f5];)\n(;GM[Othello]B[d3];)"),
    ] {
        let expected = entries(game, &format!("\n{clean}"));
        assert!(expected.iter().all(|entry| !entry.starts_with("line")), "{expected:?}");
        for saved in [
            format!("# my file\n{clean}\n# the end"),
            format!("% my file\n{clean}").replace('\n', "\r"),
            format!("\n{clean}").replace("Event", "event").replace("moves", "MOVES"),
            format!("\n{clean}").replace(" - ", "\u{a0}-\u{a0}"),
        ] {
            assert_eq!(entries(game, &saved), expected, "{saved}");
        }
    }
}

#[test]
fn a_game_may_be_longer_than_chess_allows_but_not_endless() {
    let shuffle = |plies: usize| "Nf3 Nf6 Ng1 Ng8 ".repeat(plies / 4);
    let chess = start_of("chess");
    assert!(read(&shuffle(LONGEST_GAME), &chess).all(|game| game.is_ok()));
    for endless in [shuffle(LONGEST_GAME + 4), format!("1. {}", "-- ".repeat(3 * LONGEST_GAME))] {
        assert_eq!(entries("chess", &endless), ["line 1: the game is longer than 50000 plies"]);
    }
}

/// A reader that searched the rest of the file at each fault would take hours.
#[test]
fn each_of_many_unclosed_brackets_costs_one_entry() {
    const COUNT: usize = 200_000;
    for (game, entry) in [
        ("chess", "[A \"b\"]\n{\n"),
        ("chess", "[A \"b\"]\n(\n"),
        ("othello", "(;A["),
        ("othello", "(;;)"),
    ] {
        assert_eq!(count(&entry.repeat(COUNT), &start_of(game)), COUNT);
    }
}

#[test]
fn a_line_is_a_position_or_moves_or_both() {
    for (line, expected) in [
        ("@ w - -", "@ w - - 0 1"),
        ("@\tb - - 3 9 ;D1 5", "@ b - - 3 9"),
        ("@ w - - bm e4; id \"two moves\";", "@ w - - 0 1"),
        ("@ w - - hmvc 4; fmvn 20;", "@ w - - 4 20"),
        ("@ w - - - bm e4;", "@ w - - 0 1"),
        ("@ w - - -", "@ w - - 0 1"),
        ("@ w - - c0 \"only two moves win\"; bm Kd2 Kf2;\0", "@ w - - 0 1"),
        ("fen @ w - moves e2e4 e8d8", "@ w - - 0 1 e2e4 e8d8"),
        ("position fen @ w - - 0 1 moves e2e4", "@ w - - 0 1 e2e4"),
        ("startpos moves e2e4", "e2e4"),
        ("e4, e7e5 Nf3", "e2e4 e7e5 g1f3"),
    ] {
        let text = format!("# title\n\n{}\n", line.replace('@', KINGS_AND_PAWN));
        assert_eq!(
            entries("chess", &text),
            [format!("3: {}", expected.replace('@', KINGS_AND_PAWN))]
        );
    }
    assert_eq!(entries("othello", "f5d6\nF5 f4"), ["1: f5 d6", "2: f5 f4"]);
    assert_eq!(entries("tictactoe", "XO------- X; a note\nb2"), ["1: XO------- X", "2: b2"]);
    assert_eq!(entries("checkers", "11-15 23-19\nW:W21:B1"), ["1: 11-15 23-19", "2: W:W21:B1"]);
}

#[test]
fn a_sample_comes_from_the_whole_file_and_keeps_its_line_numbers() {
    let text = "b2\n".repeat(1000);
    let lines: Vec<_> =
        sample(&text, &start_of("tictactoe"), 20, 1).map(|game| game.unwrap().line).collect();
    assert!(lines.len() == 20 && lines.is_sorted_by(|a, b| a < b) && lines[19] > 500, "{lines:?}");
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (text, expected) in [
        ("[Event \"a\"]\n\n1. e4 e5\n2. Ke3", "line 4: 'Ke3' is not a legal move for White"),
        ("1. e4\n{e5", "line 2: this comment has no closing '}'"),
        ("1. e4\n(1. d4\n", "line 2: this variation has no closing ')'"),
        ("1. e4 )", "line 1: ')' closes no variation"),
        ("[Event \"a\"]\n[Site b]", "line 2: '[Site b]' is not a tag"),
        ("e2e4\n\n8/8 w - -", "line 3: the board '8/8' needs 8 ranks but has 2"),
        ("e2e5", "line 1: neither moves ('e2e5' is not a legal move"),
        ("\n(;GM[Othello]B[", "line 2: this record is not"),
    ] {
        let last = entries("chess", text).pop().unwrap();
        assert!(last.starts_with(expected), "{last}");
    }
}

/// The first move is from the opening, and the second player forfeits after the others.
fn written(game: &str, start: Option<&str>, moves: &str) -> String {
    let (game, time) = (&start_of(game), Duration::from_millis(81));
    let board = game.clone().at(start, moves, &mut Vec::new()).unwrap();
    let note = MoveNote { score: Some(Score(-35)), depth: 12, time };
    let mut document = Document::of_engines(&board, &vec![note; board.plies() - 1]);
    let (date, players) = (jiff::Timestamp::UNIX_EPOCH, ["a \"b\"] \\", "c\n[d"]);
    Scoresheet { event: "Test", round: "3.1", date, players, time_controls: ["8+0.08", "-"] }
        .fill_in(&mut document);
    document.conclude(Some(&Ending {
        winner: Some(Side::First),
        margin: None,
        termination: Termination::IllegalMove,
        description: "illegal move '}];)'".into(),
    }));
    let text = document.text();
    let reread: Vec<_> =
        read(&text.repeat(2), game).map(|game| game.unwrap().board.key()).collect();
    assert_eq!(reread, [board.key(); 2], "{text}");
    text
}

#[test]
fn pgn_is_written_in_export_form() {
    let expected = r#"[Event "Test"]
[Site "?"]
[Date "1970.01.01"]
[Round "3.1"]
[White "a \"b\"] \\"]
[Black "c [d"]
[Result "1-0"]
[Variant "Chess960"]
[SetUp "1"]
[FEN "4k3/8/8/8/8/8/8/1K5R b K - 0 7"]
[WhiteTimeControl "8+0.08"]
[BlackTimeControl "-"]
[PlyCount "3"]
[Termination "rules infraction"]

7... Kf7 {book} 8. O-O+ {-0.35/12 0.081s} Kg6 {-0.35/12 0.081s}
{illegal move ')];)'} 1-0

"#;
    let start = Some("4k3/8/8/8/8/8/8/1K5R b H - 0 7");
    assert_eq!(written("chess", start, "e8f7 b1h1 f7g6"), expected);
}

#[test]
fn pdn_names_its_game_and_puts_black_first() {
    let text = written("checkers", None, "11-15 22-18 15x22");
    assert!(text.contains("[White \"c [d\"]\n[Result \"1-0\"]\n[GameType \"21\"]\n"), "{text}");
    assert!(text.contains("\n1. 11-15 {book} 22-18 {-0.35/12 0.081s} 2. 15x22 {"), "{text}");
}

#[test]
fn ggf_has_the_board_the_passes_and_blacks_result() {
    let text = written("othello", None, "d3c3b3b2f5a3a1c1e3");
    let board = format!("BO[8 {0}O*------*O{0} *]B[D3]W[C3/-0.35/0.081]", "-".repeat(27));
    for part in ["(;GM[Othello]", "PW[c (d]RE[+64.00:r]", &board, "B[PA/-0.35/0.081]W[E3/"] {
        assert!(text.contains(part), "{part} in {text}");
    }
    let nboard_reads = "GM PC DT PB PW RB RW TI TB TW TY BO B W RE CO KB KW KM";
    for (name, _) in text[2..].split(']').filter_map(|property| property.split_once('[')) {
        assert!(nboard_reads.split(' ').any(|known| known == name), "{name} in {text}");
    }
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let samples = [
        ("chess", written("chess", None, "e4 e5 Nf3")),
        ("othello", written("othello", None, "f5d6")),
        ("chess", format!("fen {KINGS_AND_PAWN} w - - hmvc 4; fmvn 2;\nstartpos moves e2e4\n")),
    ];
    let noise: Vec<_> = "[]{}();\"\\ \n\r.1é…/*".chars().collect();
    for (game, sample) in samples.iter().cycle().take(3000) {
        let mut characters: Vec<_> = sample.chars().collect();
        for _ in 0..3 {
            let place = random.usize(..characters.len());
            characters[place] = noise[random.usize(..noise.len())];
        }
        let text: String = characters[..random.usize(..=characters.len())].iter().collect();
        for error in read(&text, &start_of(game)).filter_map(Result::err) {
            assert!(error.line <= text.split(['\n', '\r']).count(), "{error} in {text}");
        }
    }
}

fn rewritten(game: &str, text: &str) -> String {
    read(text, &start_of(game)).map(|loaded| loaded.unwrap().document.text()).collect()
}

#[test]
fn a_game_in_export_form_is_written_as_it_was_read() {
    let pgn = r#"[Event "The \"Old\" Inn \\ Café"]
[Site "London"]
[Date "1851.06.21"]
[Round "?"]
[White "Anderssen"]
[Black "Kieseritzky"]
[Result "1-0"]
[ECO "C33"]

{Before the game.} 1. e4 e5 2. f4 $1 $14 {Two
lines} {and another} ({Or} 2. Nf3 Nc6 (2... d6 3. d4) (2... -- 3. Nxe5) 3. Bb5)
(2. f4 $2) 2... exf4 3. Bc4 -- 4. Nf3 1-0

"#;
    let ggf = format!(
        "(;GM[Othello]PC[GGS/os]DT[2003.12.15_13:24:03.MST]PB[a]PW[b]RB[2197.72]RW[2199.72]\
         TI[05:00//02:00]RE[-12.00:r]TY[8]CO[Round: 3]BO[8 {0}O*------*O{0} *]CO[first: this]\
         B[F5/0.50/1.200]CO[and this]W[D6//0.010];)\n",
        "-".repeat(27)
    );
    for (game, text) in [("chess", pgn), ("othello", &ggf)] {
        assert_eq!(rewritten(game, text), text);
    }
}

#[test]
fn what_people_write_beside_the_moves_is_kept() {
    for (game, text, movetext) in [
        ("chess", "1. d4!± d5?! +- ; hm\n2. c4 ~ *", "1. d4 $1 $16 d5 $6 $18 {hm} 2. c4 {~} *"),
        ("chess", "1.e4 e5 2.Nf3*", "1. e4 e5 2. Nf3 *"),
        ("chess", "[Event \"x\"]\n\n1. e4 {best} 1. ... e5 2. Nf3 *", "1. e4 {best} e5 2. Nf3 *"),
        ("chess", "[Event \"x\"]\n[Event \"y\"]\n1. e4\n1. e5 *", "1. e4 e5 *"),
        ("chess", "1. e4 (1. d4 Ke7 (d5) 2. c4) e5", "1. e4 (1. d4 {Ke7 (d5) 2. c4}) 1... e5 *"),
        ("chess", "1. e4 (see game 3) e5", "1. e4 {see game 3} e5 *"),
        ("chess", "1. e4 a6 2. e5 d5 3. exd6 e.p. 1-0", "1. e4 a6 2. e5 d5 3. exd6 1-0"),
        ("checkers", "1. 11-15(A) 23-19 2. 8-11* 22-17", "1. 11-15 {A} 23-19 2. 8-11 $7 22-17 *"),
        ("checkers", "11-15(A) 23-19 8-11* 22-17", "1. 11-15 23-19 2. 8-11 22-17 *"),
        ("checkers", "1. 11 - 15 22 - 18 2. 15 x 22 *", "1. 11-15 22-18 2. 15x22 *"),
        ("othello", "1. f5 (1. d3) d6", "1. f5 (1. d3) 1... d6 *"),
    ] {
        let written = rewritten(game, text);
        assert_eq!(written.split("\n\n").skip(1).collect::<Vec<_>>(), [movetext, ""], "{text}");
        assert_eq!(rewritten(game, &written), written);
    }
}

#[test]
fn later_moves_settle_what_an_ambiguous_one_means() {
    let game = |moves| format!("[FEN \"B:W14,15,22,23,32:B1,10\"]\n\n1. 10x26 {moves} *");
    assert!(entries("checkers", &game("{c} 23-19"))[0].ends_with(" 10x17x26 23-19"));
    assert!(entries("checkers", &game("22-18"))[0].ends_with(" 10x19x26 22-18"));
    assert!(entries("checkers", &game("32-28"))[0].contains("is ambiguous"));
    assert!(entries("chess", "1. Nf3 a6 2. d3 a5 3. Nd2 a4 4. Ne5")[0].contains(" b1d2 "));
}

#[test]
fn a_count_of_discs_may_follow_a_game_that_is_over() {
    assert!(entries("othello", "f5 d6 32-32")[0].contains("not a legal move"));
    let wipe_out = "e6 f4 e3 f6 g5 d6 e7 f5 c5";
    for text in [format!("{wipe_out} 64-0"), format!("[Event \"a\"]\n1. {wipe_out} 13-0")] {
        assert_eq!(entries("othello", &text), [format!("1: {wipe_out}")]);
    }
    assert_eq!(entries("checkers", "11 - 15, 23 - 19"), ["1: 11-15 23-19"]);
}

#[test]
fn variations_may_nest_as_deeply_as_a_game_is_long() {
    let text = format!("1. e4 {}{}", "(1. d4 ".repeat(40_000), ")".repeat(40_000));
    assert_eq!(rewritten("chess", &text).matches("d4").count(), 40_000);
    let line = "Nf3 (Nf3 Nf6 (Nf6 Ng1 (Ng1 Ng8 (Ng8 ".repeat(10_000);
    let written = rewritten("chess", &format!("1. {line}{}", ")".repeat(40_000)));
    assert_eq!(written.matches('(').count(), 40_000);
}

#[test]
fn a_game_under_other_rules_is_refused_by_their_name() {
    for (game, text, name) in [
        ("chess", "[Variant \"Atomic\"]\n\n1. Nf3 a6 2. Ne5 a5 3. Nxd7# 1-0", "'Atomic'"),
        ("checkers", "[GameType \"22,W,8,8,N2,1\"]\n\n1. 11-15", "'22'"),
        ("othello", "(;GM[Amazons]B[f5];)", "'Amazons'"),
        ("othello", "(;GM[Othello]TY[s8ar20]B[f5];)", "anti-Othello"),
    ] {
        assert!(
            entries(game, text).concat().starts_with(&format!("line 1: this is a game of {name}"))
        );
    }
    for variant in ["Standard", "From Position", "chess 960", "fischerrandom", "?"] {
        assert_eq!(entries("chess", &format!("[Variant \"{variant}\"]\n1. e4")), ["1: e2e4"]);
        let tag = format!("[Variant \"{variant}\"]\n");
        assert_eq!(rewritten("chess", &format!("{tag}1. e4")).contains(&tag), variant != "?");
    }
}

#[test]
fn a_faulty_game_takes_no_other_with_it() {
    let unclosed = "[Event \"a\"]\n\n1. e4 {oops e5 1-0\n\n[Event \"b\"]\n\n1. d4 d5 {fine} *";
    assert_eq!(
        entries("chess", unclosed),
        ["line 3: this comment has no closing '}'", "5: d2d4 d7d5"]
    );
    assert_eq!(entries("chess", "1. e4 {as in\n[Event \"b\"]\n} e5"), ["1: e2e4 e7e5"]);
    let unopened = "(;GM[Othello]B[f5];)\n(GM[Othello]B[f5]W[f6];)\n(;B[d3];)";
    let refusal = "line 2: this record does not begin with '(;'";
    assert_eq!(entries("othello", unopened), ["1: f5", refusal, "3: d3"]);
}

#[test]
fn a_file_shows_its_game() {
    let games: Vec<_> = crate::App::new().games().iter().collect();
    for (text, game) in [
        ("(;GM[Othello]B[a1];)", Some("othello")),
        ("[GameType \"21\"]\n*", Some("checkers")),
        ("[Event \"a\"]\n1. 11-15", Some("checkers")),
        ("1. e4", Some("chess")),
        ("f5d6c3", Some("othello")),
        ("nonsense", None),
    ] {
        assert_eq!(game_of(text, &games).map(|game| game.name), game, "{text}");
    }
}
