//! Boards, moves and transcripts as text.

use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, one_of};
use nom::combinator::{all_consuming, opt, recognize, value};
use nom::sequence::terminated;
use nom::{IResult, Parser};

use super::position::{Move, Othello};
use crate::game::{Game, Notation, NotationError, Picture, Side, find_move};
use crate::games::grid::{Grid, least_symmetric};
use crate::support::text::quoted;

impl Othello {
    fn grid(&self) -> Grid<8> {
        Grid { marks: self.colours(), to_move: self.side_to_move() }
    }
}

impl Notation for Othello {
    const SIDE_NAMES: [&'static str; 2] = ["Black", "White"];
    const WHITE: Side = Side::Second;
    const PASS: Option<Move> = Some(Move::PASS);

    fn parse_position(text: &str) -> Result<Self, NotationError> {
        // A line of an OBF file ends its position with a semicolon.
        let Grid { marks, to_move } = Grid::<8>::parse(text.trim_end().trim_end_matches(';'))?;
        Ok(Self::new(marks, to_move))
    }

    fn position_text(&self) -> String {
        self.grid().text()
    }

    fn move_text(&self, mv: Move) -> String {
        match mv {
            Move::PASS => "pass".into(),
            Move(square) => Grid::<8>::cell_name(square.into()),
        }
    }

    fn book_text(&self) -> String {
        least_symmetric(&self.position_text())
    }

    fn diagram(&self) -> String {
        self.grid().diagram()
    }

    fn picture(&self) -> Option<Picture> {
        let mut picture = self.grid().picture(Some('●'));
        for &Move(square) in self.legal_moves().iter().filter(|&&mv| mv != Move::PASS) {
            picture.cells[usize::from(square)].is_playable = true;
        }
        Some(picture)
    }

    fn parse_move(&self, text: &str) -> Result<Move, NotationError> {
        find_move(self, all_consuming(pass).parse(text).map_or(text, |(_, pass)| pass))
    }

    /// Reads a move or a transcript (`f5d6c3`, `F5-D6-C3`), and adds the passes left out of it.
    fn parse_moves(&self, word: &str) -> Result<Vec<Move>, NotationError> {
        let (mut position, mut moves, mut rest) = (*self, Vec::new(), word);
        for number in 1.. {
            let (after, text) = transcript_move(rest).unwrap_or(("", rest));
            if text != "pass" && position.legal_moves()[..] == [Move::PASS] {
                moves.push(Move::PASS);
                position = position.play(Move::PASS);
            }
            let mv = find_move(&position, text).map_err(|error| match (number, after) {
                (1, "") => error,
                _ => NotationError(format!("move {number} of {}: {error}", quoted(word))),
            })?;
            moves.push(mv);
            (position, rest) = (position.play(mv), after);
            if rest.is_empty() {
                break;
            }
        }
        Ok(moves)
    }
}

fn transcript_move(text: &str) -> IResult<&str, &str> {
    let square = recognize((one_of("abcdefghABCDEFGH"), one_of("12345678")));
    terminated(alt((square, pass)), opt(char('-'))).parse(text)
}

/// The spellings of a pass in GTP, NBoard and GGF, Edax, UGI and PGN.
fn pass(text: &str) -> IResult<&str, &str> {
    value("pass", alt(["pass", "pa", "ps", "0000", "--", "z0"].map(tag_no_case))).parse(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::GameHistory;

    /// After these moves Black has none.
    const BEFORE_A_PASS: &str = "d3c3b3b2f5a3a1c1";

    fn replay(words: &str) -> Result<GameHistory<Othello>, NotationError> {
        let mut history = GameHistory::new(Othello::start());
        words.split(' ').try_for_each(|word| history.play_word(word))?;
        Ok(history)
    }

    #[test]
    fn the_start_reads_back_from_its_text() {
        let text = format!("{0}OX------XO{0} X", "-".repeat(27));
        assert_eq!(Othello::start().position_text(), text);
        for text in [text.clone(), text + "; "] {
            assert_eq!(Othello::parse_position(&text), Ok(Othello::start()));
        }
    }

    #[test]
    fn a_transcript_is_its_moves() {
        for transcript in ["f5d6c3", "F5-D6-C3", "f5 D6c3"] {
            assert_eq!(replay(transcript).unwrap().moves(), [Move(37), Move(43), Move(18)]);
        }
    }

    #[test]
    fn a_pass_may_be_written_or_left_out() {
        for ending in ["e3", " e3", "passe3", " pass e3", "PAe3", " ps e3", " 0000 e3"] {
            let history = replay(&format!("{BEFORE_A_PASS}{ending}")).unwrap();
            assert_eq!(history.moves()[8..], [Move::PASS, Move(20)], "{ending}");
        }
        let waiting = replay(BEFORE_A_PASS).unwrap();
        assert_eq!(waiting.position().parse_move("PA"), Ok(Move::PASS));
    }

    #[test]
    fn a_refusal_names_the_move() {
        let refusal = |words| replay(words).unwrap_err().0;
        assert_eq!(refusal("pass"), "'pass' is not a legal move for Black (legal: d3 c4 f5 e6)");
        assert_eq!(
            refusal("f5a1c3"),
            "move 2 of 'f5a1c3': 'a1' is not a legal move for White (legal: f4 d6 f6)"
        );
        assert!(refusal("f5d6é").starts_with("move 3 of 'f5d6é': 'é' is not a legal move"));
        assert!(refusal("").starts_with("'' is not a legal move"));
    }
}
