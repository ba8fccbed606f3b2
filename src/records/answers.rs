//! What a test suite expects of a position: EPD's `bm`, `am` and `dm`, and OBF's scores.

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1};
use nom::character::complete::{alphanumeric1, char, i32, space0};
use nom::combinator::{all_consuming, opt, recognize};
use nom::sequence::separated_pair;
use nom::{IResult, Parser};

use crate::engine::{Board, Spelling};
use crate::game::Score;
use crate::support::text::quoted;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Answers {
    pub id: Option<String>,
    best: Vec<String>,
    avoided: Vec<String>,
    /// In moves; negative when the side to move is mated.
    mate: Option<i32>,
    /// The value of the best moves under perfect play.
    score: Option<Score>,
}

impl Answers {
    /// Reads what follows the position of `board` on its line.
    pub fn parse(operations: &str, board: &Board) -> Result<Self, String> {
        Self::parse_with(operations, |word| {
            let after = board.after([word]).map_err(|why| why.0)?;
            Ok(after
                .moves_from(board.plies(), Spelling::Protocol)
                .into_iter()
                .next()
                .unwrap_or_default())
        })
    }

    /// `spell` gives a legal move its one spelling.
    fn parse_with(
        operations: &str,
        spell: impl Fn(&str) -> Result<String, String>,
    ) -> Result<Self, String> {
        const MOST: i32 = Score::LARGEST_ESTIMATE / 100;
        let (mut answers, mut scored) = (Self::default(), Vec::new());
        for operation in split(operations) {
            let (opcode, operands) =
                operation.split_once(char::is_whitespace).unwrap_or((operation, ""));
            let (operands, refusal) =
                (operands.trim(), |why| format!("in {}: {why}", quoted(operation)));
            let moves = || {
                let is_sign = |word: &str| word.trim_matches(['+', '#', '!', '?']).is_empty();
                let words = super::words(operands).filter(|word| !is_sign(word));
                words.map(&spell).collect::<Result<Vec<_>, _>>().map_err(refusal)
            };
            let distance =
                |text: &str| text.parse().map_err(|_| refusal("not a number of moves".into()));
            match (opcode.to_lowercase().as_str(), operands.strip_prefix('#')) {
                ("bm", Some(moves)) => answers.mate = Some(distance(moves)?),
                ("dm", _) => answers.mate = Some(distance(operands)?),
                ("bm", None) => answers.best.extend(moves()?),
                ("am", _) => answers.avoided.extend(moves()?),
                ("id", _) => answers.id = Some(operands.trim_matches('"').into()),
                _ => {
                    if let Ok((_, (mv, lead))) = scored_move(operation) {
                        scored.push((
                            spell(mv).map_err(refusal)?,
                            Score(lead.clamp(-MOST, MOST) * 100),
                        ));
                    }
                }
            }
        }
        answers.score = scored.iter().map(|&(_, score)| score).max();
        let best = scored.into_iter().filter(|&(_, score)| Some(score) == answers.score);
        answers.best.extend(best.map(|(mv, _)| mv));
        Ok(answers)
    }

    /// Whether a search's result is the expected one; `None` if nothing is expected.
    pub fn are_met_by(&self, mv: Option<&str>, score: Score, is_exact: bool) -> Option<bool> {
        let is_among = |moves: &[String]| moves.iter().any(|known| Some(known.as_str()) == mv);
        // A file's distance is the shortest known, which a search may beat.
        let is_as_quick = |wanted: i32| {
            let found = score.mate_moves().filter(|found| (*found > 0) == (wanted > 0));
            found.is_some_and(|found| found.unsigned_abs() <= wanted.unsigned_abs())
        };
        let choice = match self.score.filter(|_| is_exact) {
            // A file need not list every move that ties for the best.
            Some(value) => Some(score == value),
            None => (!self.best.is_empty()).then(|| is_among(&self.best)),
        };
        let avoidance = (!self.avoided.is_empty()).then(|| !is_among(&self.avoided));
        [choice, avoidance, self.mate.map(is_as_quick)].into_iter().flatten().reduce(|a, b| a && b)
    }

    /// In words, with moves as `show` writes them.
    pub fn describe(&self, show: impl Fn(&str) -> String) -> String {
        let listed = |moves: &[String]| {
            let shown: Vec<_> = moves.iter().map(|mv| show(mv)).collect();
            Some(shown.join(" or ")).filter(|list| !list.is_empty())
        };
        let parts = [
            listed(&self.best),
            listed(&self.avoided).map(|list| format!("not {list}")),
            self.mate.map(|moves| format!("mate {moves}")),
            self.score.map(|score| score.to_string()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

/// An operation ends at a semicolon outside quotes, or where a file leaves that out, at an opcode.
pub(super) fn split(mut text: &str) -> impl Iterator<Item = &str> {
    const OPCODES: [&str; 11] =
        ["bm", "am", "dm", "id", "c0", "ce", "pv", "acd", "acn", "hmvc", "fmvn"];
    let is_opcode = |word: &str| OPCODES.iter().any(|known| known.eq_ignore_ascii_case(word));
    std::iter::from_fn(move || {
        let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == ';');
        let (mut rest, opcode) = word(start).ok()?;
        // A comment or a name that has no quotes may hold any word.
        let is_text = matches!(opcode.as_bytes(), [b'c' | b'C', b'0'..=b'9'] | b"id" | b"ID");
        let is_open = is_text && !rest.trim_start().starts_with('"');
        while let Ok((after, next)) = word(rest.trim_start())
            && (is_open || !is_opcode(next))
        {
            rest = after;
        }
        text = rest;
        Some(&start[..start.len() - rest.len()])
    })
}

fn word(text: &str) -> IResult<&str, &str> {
    let in_quotes = recognize((char('"'), take_till(|c| c == '"'), opt(char('"'))));
    alt((in_quotes, take_till1(|c: char| c.is_whitespace() || c == ';' || c == '"'))).parse(text)
}

fn scored_move(text: &str) -> IResult<&str, (&str, i32)> {
    all_consuming(separated_pair(alphanumeric1, (space0, char(':'), space0), i32)).parse(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(operations: &str) -> Result<Answers, String> {
        Answers::parse_with(operations, |mv| match mv {
            "bad" => Err("illegal".into()),
            _ => Ok(mv.to_lowercase()),
        })
    }

    #[test]
    fn each_kind_of_answer_is_checked() {
        for (operations, mv, score, is_exact, verdict) in [
            ("bm A1 B2; id \"x; am b2\";", "b2", Score(0), false, Some(true)),
            ("bm a1; bm b2;", "a1", Score(0), false, Some(true)),
            ("am a1; am b2;", "a1", Score(0), false, Some(false)),
            ("BM a1", "b2", Score(0), false, Some(false)),
            ("am a1; c0 \"bm a1\"", "b2", Score(0), false, Some(true)),
            ("bm #2;", "a1", Score::win_in(3), false, Some(true)),
            ("dm 2;", "a1", Score::win_in(5), false, Some(false)),
            ("bm #-2;", "a1", Score::win_in(3), false, Some(false)),
            ("bm a1; dm 2;", "b2", Score::win_in(3), false, Some(false)),
            ("; A2:+38; C7:+38; D8:-4;", "c7", Score(3512), false, Some(true)),
            ("; A2:+38; C7:+38; D8:-4;", "d8", Score(3800), false, Some(false)),
            ("; A2:+38;", "a2", Score(3600), true, Some(false)),
            ("; A2:+38;", "c7", Score(3800), true, Some(true)),
            ("; bm a1 +; id one", "a1", Score(0), false, Some(true)),
            ("hmvc 3 bm a1 dm 1", "a1", Score::win_in(3), false, Some(false)),
            ("c0 I am a1; bm a1", "a1", Score(0), false, Some(true)),
            ("wdl 2; id \"open", "a1", Score(0), false, None),
        ] {
            let found = parse(operations).unwrap().are_met_by(Some(mv), score, is_exact);
            assert_eq!(found, verdict, "{operations}");
        }
    }

    #[test]
    fn an_answer_that_cannot_be_checked_is_refused() {
        assert_eq!(parse("bm a1 bad;"), Err("in 'bm a1 bad': illegal".into()));
        assert_eq!(parse("dm two"), Err("in 'dm two': not a number of moves".into()));
    }
}
