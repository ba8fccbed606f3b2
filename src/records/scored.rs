//! PGN as match runners write it, with each engine's score in the comment after its move.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, digit1, one_of, u16 as number};
use nom::combinator::{opt, recognize};
use nom::sequence::{preceded, terminated};

use super::{Entry, LineCounter, Problem, ReadError, pgn};
use crate::game::{GameHistory, Notation, Outcome, Score, Side};

pub struct ScoredGame<G: Notation> {
    pub history: GameHistory<G>,
    /// For each move, that of the side that made it.
    pub scores: Vec<Option<Score>>,
    /// `None` if the game is unfinished, or was not decided by its moves.
    pub outcome: Option<Outcome>,
}

/// `None` if the text is not PGN.
pub fn read_scored<G: Notation>(
    text: &str,
) -> Option<impl Iterator<Item = Result<ScoredGame<G>, ReadError>>> {
    let mut counter = LineCounter { text, offset: 0, line: 1 };
    let games = pgn::entries(text).map(move |entry| {
        entry.and_then(|entry| replay(&entry)).map_err(|Problem { place, message }| ReadError {
            line: counter.line_of(place),
            problem: message,
        })
    });
    pgn::is_format_of(text).then_some(games)
}

fn replay<'a, G: Notation>(entry: &Entry<'a>) -> Result<ScoredGame<G>, Problem<'a>> {
    let start = entry.position.as_ref().map(|text| G::parse_position(text, &mut Vec::new()));
    let start = start.transpose().map_err(|error| Problem::at(entry.place, error))?;
    let mut history = GameHistory::new(start.unwrap_or_else(G::start));
    for &word in &entry.moves {
        let mv = history.check_room(1).and_then(|()| history.position().parse_move(word));
        history.play(mv.map_err(|error| Problem::at(word, error))?);
    }
    let mut scores = vec![None; entry.moves.len()];
    for &(ply, comment) in &entry.comments {
        scores[ply] = scores[ply].or_else(|| score(comment));
    }
    let stated = match entry.result {
        "1-0" | "2-0" => Some(Outcome::win(Side::First, "adjudication")),
        "0-1" | "0-2" => Some(Outcome::win(Side::Second, "adjudication")),
        "1/2-1/2" | "½-½" | "1-1" => Some(Outcome::draw("adjudication")),
        _ => None,
    };
    let outcome = history.outcome().or(stated.filter(|_| !entry.is_forfeit));
    Ok(ScoredGame { history, scores, outcome })
}

/// Reads the `+0.35` or `-M5` before the depth in `+0.35/12 0.081s`.
fn score(comment: &str) -> Option<Score> {
    let mate = preceded(char::<_, ()>('M'), number)
        .map(|distance| Score::win_in(usize::from(distance).min(Score::MAX_MATE_PLIES as usize)));
    let amount = recognize((digit1, opt((char('.'), digit1))))
        .map_res(str::parse::<f64>)
        .map(|units| Score((units * 100.0).round().min(1e6) as i32));
    let mut signed = terminated((opt(one_of("+-")), alt((mate, amount))), (char('/'), digit1));
    let (_, (sign, size)) = signed.parse(comment.trim_start()).ok()?;
    Some(if sign == Some('-') { -size } else { size })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::chess::Position;

    #[test]
    fn each_move_gets_its_own_score_and_only_a_fair_result_counts() {
        let text = "[Event \"a\"]\n\ne4 {book} e5 {-0.07/9 0.1s, n=5} (c5 {+9.00/1}) Nf3 {unknown} \
            Nc6 {-M4/20} {Black resigns} 1-0\n\n\
            [Termination \"time forfeit\"]\n\n1. e4 {0.00/1} 0-1\n\n\
            [Event \"c\"]\n\n1. f3 e5 2. g4 Qh4# {+M1/3} *\n";
        let games: Vec<_> = read_scored::<Position>(text).unwrap().map(Result::unwrap).collect();
        assert_eq!(games[0].scores, [None, Some(Score(-7)), None, Some(Score::loss_in(4))]);
        let winners: Vec<_> = games.iter().map(|game| game.outcome.map(|it| it.winner)).collect();
        assert_eq!(winners, [Some(Some(Side::First)), None, Some(Some(Side::Second))]);
    }
}
