//! PGN as match runners write it, with each engine's score in the comment after its move.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, digit1, one_of, u16 as number};
use nom::combinator::{opt, recognize};
use nom::sequence::{preceded, terminated};

use super::entry::end_of_variation;
use super::scoresheet::winner_in;
use super::{Entry, Item, LineCounter, Problem, ReadError, Splitter, pgn};
use crate::engine::Board;
use crate::game::{GameHistory, Notation, Outcome, Score};

/// The values of `Termination` by which match runners mark a game that the moves did not decide.
const FORFEITS: [&str; 5] =
    ["time forfeit", "abandoned", "rules infraction", "illegal move", "stalled connection"];

pub struct ScoredGame<G: Notation> {
    pub history: GameHistory<G>,
    /// For each move, that of the side that made it.
    pub scores: Vec<Option<Score>>,
    /// `None` if the game is unfinished, or was not decided by its moves.
    pub outcome: Option<Outcome>,
}

/// `None` if the text is not PGN. The games are of the game of `model`, which is `G`.
pub fn read_scored<G: Notation>(
    text: &str,
    model: &Board,
) -> Option<impl Iterator<Item = Result<ScoredGame<G>, ReadError>>> {
    let mut counter = LineCounter::START;
    let games = Splitter::Pgn.entries(text, model.clone()).map(move |entry| {
        entry.and_then(|it| replay(&it, model)).map_err(|it| counter.locate(text, it))
    });
    pgn::is_format_of(text).then_some(games)
}

/// Training reads millions of games, so this builds no document.
fn replay<'a, G: Notation>(entry: &Entry<'a>, model: &Board) -> Result<ScoredGame<G>, Problem<'a>> {
    let mut history = entry.start(model, &mut Vec::new())?.history::<G>().clone();
    let (mut items, mut scores) = (entry.items.iter().copied(), Vec::new());
    while let Some(item) = items.next() {
        match (item, scores.last_mut()) {
            (Item::Move(word), _) => {
                history.play_word(word).map_err(|why| Problem::at(word, why))?
            }
            (Item::Comment(comment), Some(last @ None)) => *last = score(comment),
            (Item::OpenVariation(_), _) => drop(end_of_variation(&mut items)),
            _ => {}
        }
        scores.resize(history.moves().len(), None);
    }
    let is_forfeit = |it: &str| FORFEITS.iter().any(|known| known.eq_ignore_ascii_case(it));
    let stated = entry.tag("Result").filter(|_| !entry.tag("Termination").is_some_and(is_forfeit));
    let stated = stated
        .and_then(winner_in)
        .map(|winner| Outcome { winner, ..Outcome::draw("adjudication") });
    let outcome = history.outcome().or(stated).filter(|_| history.first_regular_ply() == 0);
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
    use crate::engine::GameKind;
    use crate::game::Side;
    use crate::games::chess::{PROFILE, Position};

    #[test]
    fn each_move_gets_its_own_score_and_only_a_fair_result_counts() {
        let text = "[Event \"a\"]\n\ne4 {book} e5 {-0.07/9 0.1s, n=5} (c5 {+9.00/1}) Nf3 {unknown} \
            Nc6 {-M4/20} {Black resigns} 1-0\n\n\
            [Termination \"time forfeit\"]\n\n1. e4 {0.00/1} 0-1\n\n\
            [Event \"c\"]\n\n1. f3 e5 2. g4 Qh4# {+M1/3} *\n";
        let start = GameKind::new(&PROFILE).start();
        let games: Vec<_> =
            read_scored::<Position>(text, &start).unwrap().map(Result::unwrap).collect();
        assert_eq!(games[0].scores, [None, Some(Score(-7)), None, Some(Score::loss_in(4))]);
        let winners: Vec<_> = games.iter().map(|game| game.outcome.map(|it| it.winner)).collect();
        assert_eq!(winners, [Some(Some(Side::First)), None, Some(Some(Side::Second))]);
    }
}
