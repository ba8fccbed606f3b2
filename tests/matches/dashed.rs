//! The command lines of fastchess and cutechess-cli.

use crate::desk::{Desk, finish};

const ENGINES: &str = "-engine cmd=./new name=A -engine cmd=./old name=B";

#[test]
fn the_command_of_openbench_s_worker_plays_its_book_in_order_and_records_what_it_asks() {
    let desk = Desk::new();
    desk.write("book.epd", "e4 e5\nd4 d5\nd4 d5\nc4 c5\n");
    let line = "match -recover -variant standard -testEnv -concurrency 1 -rounds 3 -games 2 \
        -resign movecount=3 score=400 -draw movenumber=40 movecount=8 score=10 -maxmoves 2 \
        -engine dir=. cmd=./new proto=uci tc=inf nodes=50 option.Hash=1 option.SyzygyProbeLimit=5 name=A \
        -engine dir=. cmd=./old proto=uci tc=inf depth=1 restart=on name=B \
        -openings file=book.epd format=epd order=sequential start=2 -srand 7 -event Test -epdout file=ends \
        -pgnout file=PGNs/1.pgn seldepth=true nodes=true match_line=^info.depth.1";
    let run = finish(desk.start(line.split(' ')));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    assert!(
        run.stdout.contains("Finished game 2 (B vs A): 1/2-1/2 {Draw by adjudication}\n"),
        "{}",
        run.stdout
    );
    assert_eq!(desk.tags("PGNs/1.pgn", "White"), ["A", "B"].repeat(3));
    assert_eq!(
        [desk.tags("PGNs/1.pgn", "PlyCount"), desk.tags("PGNs/1.pgn", "Event")],
        [["6"; 6], ["Test"; 6]]
    );
    let games = desk.read("PGNs/1.pgn");
    let first_moves = Vec::from_iter(games.split("\n\n1. ").skip(1).map(|moves| &moves[..2]));
    assert_eq!(first_moves, ["d4", "d4", "d4", "d4", "c4", "c4"]);
    assert!(
        [", n=", ", sd=", ", line=\"info depth 1"].iter().all(|it| games.matches(it).count() == 24),
        "{games}"
    );
    assert_eq!(desk.read("ends").lines().count(), 6);
}

#[test]
fn colours_and_pairings_follow_the_flags_in_any_game() {
    let desk = Desk::new();
    for (flags, expected) in [
        ("-rounds 2", "AB BA AB BA"),
        ("-rounds 3 -games 1 -reverse", "BA AB BA"),
        ("-rounds 1 -noswap", "AB AB"),
        ("-rounds 1 -engine cmd=./old name=C", "AB BA AC CA BC CB"),
        ("-rounds 1 -engine cmd=./old name=C -tournament gauntlet", "AB BA AC CA"),
    ] {
        let output = "-output format=cutechess -pgnout games min append=false";
        let run = desk.play(&format!("--game tictactoe {ENGINES} -each depth=9 {flags} {output}"));
        let players = desk.tags("games", "White").into_iter().zip(desk.tags("games", "Black"));
        assert_eq!(
            Vec::from_iter(players.map(|(x, o)| x + &o)).join(" "),
            expected,
            "{}",
            run.stderr
        );
        assert!(
            run.stdout.contains("Score of A vs B: 0 - 0 - 2  [0.500] 2")
                && !desk.read("games").contains('{')
        );
    }
}

#[test]
fn a_crash_ends_the_match_unless_it_is_to_recover() {
    for (flag, status, games) in [("", 1, 1), ("-recover", 0, 4)] {
        let engines = "-engine cmd=./new -engine cmd=./mock arg=crash arg=marker -each depth=1";
        let run = Desk::new().play(&format!("{engines} -maxmoves 1 {flag}"));
        assert_eq!(
            (run.status, run.stdout.matches("Finished game").count()),
            (Some(status), games)
        );
        assert!(run.stdout.contains("1-0 {Black disconnects}"), "{}", run.stdout);
    }
}

#[test]
fn an_engine_ponders_and_hears_whether_it_guessed_right() {
    let desk = Desk::new();
    desk.write("tap.sh", "tee heard | \"$PLYWARD\"");
    let engines = "-engine cmd=sh args=tap.sh depth=4 ponder -engine cmd=./old depth=2";
    let result = desk.result(&format!("{engines} -rounds 1 -maxmoves 25"));
    let heard = desk.read("heard");
    let [guesses, hits, misses] =
        ["go ponder", "ponderhit", "stop"].map(|it| heard.matches(it).count());
    assert!(hits > 0 && misses > 0 && guesses == hits + misses, "{heard}");
    assert_eq!(result["forfeits"], serde_json::json!({"sh": 0, "old": 0}));
}

#[test]
fn tablebases_adjudicate_as_far_as_they_are_asked_to() {
    let desk = Desk::new();
    desk.write("book", "B:W30:BK1,K2,3\n");
    let line = format!(
        "--game checkers {ENGINES} -each depth=1 -rounds 1 -maxmoves 1 -openings file=book"
    );
    let made = finish(desk.start("tablebase --game checkers --pieces 2 --out tables".split(' ')));
    assert_eq!(made.status, Some(0), "{}", made.stderr);
    for (flags, rulings) in [("", 2), ("-tbpieces 3", 0), ("-tbadjudicate DRAW", 0)] {
        let run = desk.play(&format!("{line} -tb tables {flags}"));
        let wins = run.stdout.matches("1-0 {Black wins by adjudication by tablebases}").count();
        assert_eq!((run.status, wins), (Some(0), rulings), "{flags}: {}{}", run.stdout, run.stderr);
    }
    desk.assert_refused(&format!("{line} -tb nowhere"), 1, "nowhere");
    desk.assert_refused(
        &format!("{line} -variant atomic"),
        2,
        "'atomic' is no variant of checkers",
    );
    desk.assert_refused(&format!("{line} --seed 2"), 2, "--seed does not mix");
    desk.assert_refused(&format!("{line} -pgnout out/games.pdn --out out"), 1, "--out writes");
}

#[test]
fn a_bound_does_not_replace_an_exact_score() {
    let desk = Desk::new();
    let lines = "echo info depth 1 score cp 7; echo info depth 2 score cp -900 upperbound; echo bestmove a1";
    let engine = format!(
        "while read -r it _; do case $it in uci) echo uciok;; isready) echo readyok;; go) {lines};; esac; done"
    );
    desk.write("fixed.sh", &engine);
    let engines = "-engine cmd=sh arg=fixed.sh -engine cmd=./old -each depth=1";
    desk.play(&format!(
        "--game tictactoe {engines} -rounds 1 -games 1 -maxmoves 1 -resign score=500 -pgnout games"
    ));
    assert!(desk.read("games").contains("1. a1 {+0.07/1 "), "{}", desk.read("games"));
}
