use super::*;
use crate::engine::Options;
use crate::records;

fn opened(pgn: &str) -> Session {
    let start = crate::App::new().games().find("chess").unwrap().start();
    let mut session = Session::new(&start);
    session.open(records::read(pgn, &start).next().unwrap().unwrap().document);
    session
}

fn movetext(session: &Session) -> String {
    session.record("Engine").text().split("\n\n").nth(1).unwrap().into()
}

#[test]
fn trying_moves_and_taking_them_back_loses_nothing() {
    let game = "1. e4 {best} e5 (1... c5) 2. Nf3 Nc6 1-0";
    let mut session = opened(game);
    let before = movetext(&session);
    assert!(session.go_to(Place::Back(2)) && session.play(&["f4", "exf4"]).is_ok());
    assert!(movetext(&session).ends_with("2. Nf3 (2. f4 exf4) 2... Nc6 1-0"));
    assert!(
        session.go_to(Place::Fork) && session.board().plies() == 2 && !session.go_to(Place::Fork)
    );
    session.play(&["f4", "exf4"]).unwrap();
    while session.undo() {}
    assert_eq!((movetext(&session), session.board().plies()), (before, 0));
    assert!(!session.go_to(Place::Back(1)) && !session.go_to(Place::Ply(5)));
    assert!(session.go_to(Place::Ahead(99)) && !session.go_to(Place::Ahead(1)));
}

#[test]
fn a_flag_loses_unless_the_other_side_cannot_mate() {
    for (fen, result) in [("4k3/8/8/8/8/8/p6Q/4K3", "0-1"), ("4k3/8/8/8/8/8/7Q/4K3", "1/2-1/2")] {
        let mut session = opened(&format!("[FEN \"{fen} b\"]\n*"));
        session.time_control =
            Some(TimeControl { time: Default::default(), increment: Default::default() });
        session.take_side(Side::First);
        assert!(!session.check_flag() && session.play_reply("Kd8", Score::DRAW).is_ok());
        assert!(session.play(&["Kd1"]).unwrap_err().0.starts_with("the game is over"));
        assert_eq!(session.record("Engine").tag("Result"), Some(result));
        assert!(session.undo() && session.play(&["Kd1"]).is_ok() && session.clocks().is_none());
    }
}

#[test]
fn the_engine_takes_a_draw_only_when_it_stands_worse() {
    for (score, result) in [(Score(-300), "1/2-1/2"), (Score(-20), "0-1")] {
        let mut session = opened("1. e4 *");
        session.take_side(Side::First);
        session.play_reply("e5", score).unwrap();
        assert_eq!(session.offer_draw().unwrap(), session.resign().is_err());
        assert_eq!(session.record("Engine").tag("Result"), Some(result));
    }
}

#[test]
fn the_engine_waits_while_the_person_looks_back() {
    let mut session = opened("1. e4 e5 2. Nf3 *");
    session.go_to(Place::Ply(1));
    session.take_side(Side::First);
    assert!(session.due(Options::DEFAULT).is_some());
    session.go_to(Place::Ply(1));
    assert!(session.due(Options::DEFAULT).is_none());
    session.go_to(Place::End);
    assert!(session.due(Options::DEFAULT).is_some());
}

#[test]
fn a_game_that_goes_on_after_a_step_back_is_the_one_that_is_saved() {
    let mut session = Session::new(&opened("*").main_line());
    session.take_side(Side::First);
    session.play(&["e4", "c5"]).unwrap();
    assert!(session.go_to(Place::Back(2)) && session.play(&["d4", "Nf6"]).is_ok());
    session.resign().unwrap();
    let saved = "1. d4 (1. e4 c5) 1... Nf6 {Black wins by resignation} 0-1";
    assert_eq!(movetext(&session).trim(), saved);
    assert!(session.go_to(Place::Back(2)) && session.play(&["c4"]).is_ok());
    assert_eq!(session.record("Engine").tag("Result"), Some("0-1"));
}

#[test]
fn a_new_result_replaces_the_one_that_a_record_left_open() {
    let games = crate::App::new().games();
    for (text, written) in
        [("(;GM[Othello]RE[?]B[f5];)", "RE[+64.00:r]"), ("(;GM[1]RE[?];B[ee])", "RE[B+R]")]
    {
        let starts = games.likeliest(games.iter().next().unwrap());
        let (loaded, _) = Collection::pasted(text).load(1, &starts).unwrap();
        let mut session = Session::new(&loaded.board);
        session.open(loaded.document);
        session.resign().unwrap();
        let saved = session.record("Engine").text();
        assert!(saved.contains(written), "{saved}");
    }
}

#[test]
fn a_record_that_names_no_komi_is_loaded_with_the_user_s() {
    let mut games = crate::App::new().games();
    let mut board = games.find("go").unwrap().start();
    games.configure("Komi", "0.5", &mut board).unwrap();
    let starts = games.likeliest(board.game());
    let (loaded, _) = Collection::pasted("(;GM[1]SZ[9];B[ee])").load(1, &starts).unwrap();
    assert_eq!(loaded.board.changed_settings(), [("Komi", "0.5".into())]);
}
