//! Scores and results as players say them.

use crate::game::Score;
use crate::games::{Facts, Yardstick};
use crate::records::Ending;
use crate::search::is_proven;

/// A score in words, such as `mate in 3`. The caller says whose it is.
pub fn score(score: Score, game: &Facts) -> String {
    let [wins, loses] = if game.lore.ends_by_mate { ["mate", "mated"] } else { ["wins", "loses"] };
    match score.mate_moves() {
        Some(0) if score.is_loss() => "lost".into(),
        Some(moves) if score.is_win() => format!("{wins} in {moves}"),
        Some(moves) => format!("{loses} in {}", -moves),
        None if game.tablebase_option.is_some() && is_proven(score) => {
            if score > Score::DRAW { "won" } else { "lost" }.into()
        }
        None => amount(score.0, game),
    }
}

/// For the first player, in a few characters: `+0.35`, `#-3`, or a result that is certain.
pub fn short_score(score: Score, game: &Facts) -> String {
    match score.mate_moves() {
        Some(moves) if moves != 0 => format!("#{moves}"),
        None if game.tablebase_option.is_none() || !is_proven(score) => amount(score.0, game),
        _ => if score > Score::DRAW { "1-0" } else { "0-1" }.into(),
    }
}

/// For the side that makes a move, in the three characters that a cell of the board has room for.
pub fn cell_score(score: Score, game: &Facts) -> String {
    match (score.mate_moves(), game.lore.yardstick) {
        (Some(moves), _) => format!("{}{}", if moves > 0 { 'W' } else { 'L' }, moves.abs().min(99)),
        (None, Yardstick::Margin { .. }) => match (f64::from(score.0) / 100.0).round() as i32 {
            0 => "0".into(),
            units => format!("{:+}", units.clamp(-99, 99)),
        },
        (None, _) if score == Score::DRAW => "=".into(),
        (None, chances) => format!("{:.0}%", chances.worth(score).min(99.0)),
    }
}

fn amount(units: i32, game: &Facts) -> String {
    match (units, game.scores_in_hundredths) {
        (0, true) => "0.00".into(),
        (0, false) => "0".into(),
        (_, true) => Score(units).to_string(),
        (_, false) => format!("{units:+}"),
    }
}

/// The size of a lead: `4` or `3.5`.
pub fn margin(units: i32, game: &Facts) -> String {
    (f64::from(units.abs()) / if game.scores_in_hundredths { 100.0 } else { 1.0 }).to_string()
}

/// With the margin, if there is one.
pub fn ending(ending: &Ending, game: &Facts) -> String {
    let margin = ending.winner.and(ending.margin);
    let margin =
        margin.map(|margin| format!(" ({})", amount(margin, game).trim_end_matches(".00")));
    ending.description.clone() + &margin.unwrap_or_default()
}

/// In words while it is small.
pub fn number(count: usize) -> String {
    let words = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    words.get(count).map_or_else(|| count.to_string(), |&word| word.into())
}
