use super::*;
use crate::engine::Spelling;
use crate::game::Score;

/// The reason and its line. Each move is given as its line and its score.
fn reason(game: &str, position: &str, lines: [(&str, Score); 2]) -> Option<String> {
    let (text, moves) = position.split_once('|').unwrap_or((position, ""));
    let start = crate::App::new().games().find(game).unwrap().start();
    let board = start.at(Some(text).filter(|it| !it.is_empty()), moves, &mut Vec::new()).unwrap();
    let [played, best] = lines.map(|(line, score)| {
        let end = board.after(line.split(' ')).unwrap();
        let line = end.moves_from(board.plies(), Spelling::Protocol);
        Assessment { score, line, ..Assessment::default() }
    });
    why_worse(&board, &played, &best)
        .map(|it| format!("{}: {}", it.text, board.line_text(&it.line)))
}

#[test]
fn material_is_named_once_the_line_has_come_to_rest() {
    for (position, played, best, expected) in [
        (
            "|e4 e5 Nf3 Nc6",
            "Nxe5 Nxe5 d4 Ng6",
            "Bb5 a6 Ba4",
            Some("loses a knight for a pawn: 3. Nxe5 Nxe5"),
        ),
        (
            "|e4 e5 Nf3 Nc6",
            "Ng5 Qxg5 d4 Qg6",
            "Bb5 a6 Ba4",
            Some("loses the knight on g5: 3. Ng5 Qxg5"),
        ),
        (
            "|e4 e5 Nf3 a6",
            "a3 d6 d4",
            "Nxe5 d6 Nf3",
            Some("misses Nxe5, which wins a pawn: 3. Nxe5"),
        ),
        (
            "|e4 d5 exd5",
            "a6 c4 e6",
            "Qxd5 Nc3 Qa5",
            Some("misses Qxd5, which takes back a pawn: 2... Qxd5"),
        ),
        (
            "8/8/8/8/8/1p6/3K4/7k w",
            "Ke3 b2 Kd4 b1=Q Kd5 Qb2",
            "Kc3 Kg2 Kb2",
            Some("lets Black promote a pawn: 1. Ke3 b2 2. Kd4 b1=Q"),
        ),
        // The line ends before it shows whether the knight can be taken back.
        ("|e4 e5 Nf3 Nc6", "Ng5 Qxg5", "Bb5 a6 Ba4", None),
        // The pawn comes back.
        ("|d4 d5", "c4 dxc4 e3 e6 Bxc4 Nf6 Nf3", "Nf3 Nf6 e3", None),
        // The better move loses as much.
        ("|e4 e5 Nf3", "a6 Nxe5 d6 Nf3", "h6 Nxe5 d6 Nf3", None),
    ] {
        let found = reason("chess", position, [(played, Score(-200)), (best, Score(50))]);
        assert_eq!(found.as_deref(), expected, "{played}");
    }
}

/// Whatever two lines are compared, a reason shows the beginning of one of them.
#[test]
fn any_two_lines_of_any_game_can_be_compared() {
    let (mut random, mut reasons) = (fastrand::Rng::with_seed(1), 0);
    for game in crate::App::new().games().iter().collect::<Vec<_>>().repeat(60) {
        let mut extend = |board: &Board, plies: usize| {
            let mut end = board.clone();
            while end.plies() < board.plies() + plies && end.outcome().is_none() {
                let mv = random.choice(end.legal_moves(Spelling::Protocol)).unwrap();
                end.play_word(&mv).unwrap();
            }
            end
        };
        let end = extend(&game.start(), 50);
        let board = end.up_to(end.plies() * 2 / 3);
        let [played, best] = [Score(-100), Score(100)].map(|score| {
            let line = extend(&board, 12).moves_from(board.plies(), Spelling::Protocol);
            Assessment { score, line, ..Assessment::default() }
        });
        for reason in why_worse(&board, &played, &best).into_iter().chain(point_of(&board, &best)) {
            assert!(played.line.starts_with(&reason.line) || best.line.starts_with(&reason.line));
            reasons += 1;
        }
    }
    assert!(reasons > 50, "{reasons}");
}

#[test]
fn a_pawn_does_not_explain_a_collapse() {
    let lines = [("a3 d6 d4", Score(-900)), ("Nxe5 d6 Nf3", Score(50))];
    assert_eq!(reason("chess", "|e4 e5 Nf3 a6", lines), None);
}

#[test]
fn a_result_is_claimed_only_if_the_line_shows_it() {
    let fools =
        |line, plies| reason("chess", "|f3 e5", [(line, Score::loss_in(plies)), ("e4", Score(0))]);
    assert_eq!(fools("g4 Qh4#", 2).as_deref(), Some("allows mate in 1: 2. g4 Qh4#"));
    assert_eq!((fools("g4 Qh4#", 4), fools("g4", 2)), (None, None));
    let lines = [("Qf7", Score::DRAW), ("Kf6", Score(900))];
    assert_eq!(
        reason("chess", "7k/8/4K3/8/8/8/8/5Q2 w", lines).as_deref(),
        Some("draws by stalemate: 1. Qf7")
    );
    let lines = [("c3 c1", Score::loss_in(2)), ("c1", Score::DRAW)];
    assert_eq!(
        reason("tictactoe", "|a1 b2 b1", lines).as_deref(),
        Some("lets X win at once: c3 c1")
    );
}

#[test]
fn each_game_has_its_own_words() {
    for (game, position, played, best, expected) in [
        ("othello", "|d3 c3 b3", "b2 b1 a1", "e3 f5", None),
        ("othello", "|d3 c3 b3 b2", "b1 a1", "f5 a3", Some("gives up the corner a1: b1 a1")),
        (
            "othello",
            "|d3 c3 b3 b2 b1",
            "e3 f5",
            "a1",
            Some("misses a1, which takes the corner: a1"),
        ),
        (
            "checkers",
            "|11-15 21-17",
            "15-18 23x14 9x18 22x15 10x19 24x15 7-10 27-24",
            "9-13 25-21 8-11",
            Some("loses a man: 2. 15-18 23x14 3. 9x18 22x15 4. 10x19 24x15"),
        ),
        (
            "go",
            "XO---/-----/-----/-----/----- X",
            "e1 a4 e2 e3",
            "a4 e1 e2",
            Some("loses the stone on a5: e1 a4"),
        ),
    ] {
        let found = reason(game, position, [(played, Score(-200)), (best, Score(50))]);
        assert_eq!(found.as_deref(), expected, "{played}");
    }
}
