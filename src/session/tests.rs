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
