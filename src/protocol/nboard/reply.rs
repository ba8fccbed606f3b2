//! Scores and search results as NBoard spells them.

use crate::engine::book::BookMove;
use crate::engine::{Progress, PvLine};
use crate::game::Score;
use crate::games::othello::DISC;
use crate::records::ggf;
use crate::search::Iteration;

pub fn discs(score: Score) -> String {
    format!("{:.2}", f64::from(score.0) / f64::from(DISC))
}

/// `None` for a move that has no score.
pub fn book(BookMove { mv, score, games }: &BookMove, depth: u8) -> Option<String> {
    Some(format!("book {} {} {games} {depth}", ggf::square(mv), discs((*score)?)))
}

pub fn search(progress: &Progress, line: &PvLine) -> String {
    let moves: String = line.moves.iter().map(|mv| ggf::square(mv)).collect();
    let depth = match progress.confidence {
        Some(Iteration::CERTAIN) => "100%".into(),
        Some(percent) => format!("{}@{percent}%", progress.depth),
        None => progress.depth.to_string(),
    };
    format!("search {moves} {} 0 {depth}", discs(line.score))
}
