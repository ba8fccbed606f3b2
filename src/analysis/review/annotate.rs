//! A review written into its game's document, in the way that each format's programs expect.

use super::{Review, ReviewedMove, for_first_player};
use crate::analysis::{Verdict, opening_of, wording};
use crate::engine::Board;
use crate::game::Side;
use crate::games::RecordFormat;
use crate::records::{Cursor, Document, MoveNote, ONLY_MOVE, ROOT};

/// Of the better line, unless its reason needs more.
const PLIES_SHOWN: usize = 6;

impl Verdict {
    /// As much of the best line as is worth reading.
    pub fn better_line(&self) -> &[String] {
        let needed =
            self.reason.iter().filter(|it| it.line[0] == self.best.line[0]).map(|it| it.line.len());
        &self.best.line[..needed.fold(PLIES_SHOWN, usize::max).min(self.best.line.len())]
    }

    /// The answer that shows what is wrong with the move, which is played on `board`.
    pub fn refutation(&self, board: &Board) -> Vec<String> {
        let own = self.reason.as_ref().filter(|it| it.line[0] == self.played.line[0]);
        let end = own.and_then(|reason| board.after(&reason.line).ok());
        end.map_or(Vec::new(), |end| end.written_from(board.plies() + 1))
    }
}

/// `Blunder: Nf6 loses the knight on f6 (13. Bxf6). Nd4 was best.` The move is played on `board`.
pub fn remark(board: &Board, verdict: &Verdict) -> Option<String> {
    let (initial, rest) = verdict.judgement?.name().split_at(1);
    let [mv, best] =
        [&verdict.played, &verdict.best].map(|it| board.respelled(&it.line[..1]).concat());
    let mut text = initial.to_uppercase() + rest;
    text.extend(verdict.reason.as_ref().map(|reason| format!(": {mv} {}", reason.text)));
    let answer = verdict.refutation(board).join(" ");
    text.extend((!answer.is_empty()).then(|| format!(" ({answer})")));
    let names_best =
        verdict.reason.as_ref().is_some_and(|it| it.text.contains(&format!(" {best},")));
    Some(if names_best { text + "." } else { format!("{text}. {best} was best.") })
}

impl Review {
    /// As a variation for each move that has a judgement.
    pub fn add_better_lines(&self, document: &mut Document) {
        let (nodes, mut cursor) = (Vec::from_iter(document.main_line()), Cursor::new(document));
        for (reviewed, node) in self.moves.iter().zip(nodes) {
            let Some(verdict) = reviewed.verdict.as_ref().filter(|it| it.judgement.is_some())
            else {
                continue;
            };
            cursor.go_to(document, node);
            let played = verdict.better_line().iter().try_for_each(|mv| cursor.play(document, mv));
            played.expect("a search's line is legal");
        }
    }

    /// Adds scores, judgements and better lines, and takes nothing away.
    pub fn annotate(&self, document: &mut Document, annotator: &str) {
        let (format, mut cursor) = (document.format(), Cursor::new(document));
        let has_variations = format != RecordFormat::Ggf;
        if has_variations {
            self.add_better_lines(document);
        }
        let nodes = Vec::from_iter(document.main_line().filter(|&node| node != ROOT));
        for (reviewed, node) in self.moves.iter().zip(nodes) {
            let Some(verdict) = &reviewed.verdict else { continue };
            cursor.go_to(document, document[node].parent);
            let remark = remark(cursor.board(), verdict).map(|remark| match has_variations {
                true => remark,
                false => {
                    format!("{remark} Line: {}", cursor.board().line_text(verdict.better_line()))
                }
            });
            let node = &mut document[node];
            let glyph = verdict
                .judgement
                .map(|it| it.glyph())
                .or(reviewed.is_only_move.then_some(ONLY_MOVE));
            // A move has one judgement, and its annotator's stands.
            if has_variations && node.glyphs.iter().all(|&glyph| glyph > ONLY_MOVE) {
                node.glyphs.extend(glyph);
            }
            let score = match format {
                RecordFormat::Ggf if node.note.is_none_or(|note| note.score.is_none()) => {
                    let note = node.note.unwrap_or_default();
                    node.note = Some(MoveNote { score: Some(verdict.played.score), ..note });
                    None
                }
                _ => self.score_comment(reviewed, format, verdict.played.depth),
            };
            // Programs take the first score that they find.
            let is_new = |text: &String| !node.comments.iter().any(|it| it.contains(text));
            let added = Vec::from_iter(score.into_iter().chain(remark).filter(is_new));
            node.comments.splice(..0, (!added.is_empty()).then(|| added.join(" ")));
        }
        let opening = opening_of(&self.board).map(|(name, _)| ("Opening", name));
        for (tag, value) in opening.into_iter().chain([("Annotator", annotator)]) {
            if document.tag(tag).is_none() {
                document.set_tag(tag, value);
            }
        }
    }

    fn score_comment(
        &self,
        reviewed: &ReviewedMove,
        format: RecordFormat,
        depth: u32,
    ) -> Option<String> {
        let (game, score) = (self.board.game(), reviewed.scores[1]);
        if matches!(format, RecordFormat::Ggf | RecordFormat::Sgf) {
            let leader = game.side_names[Side::BOTH[usize::from(score.0 < 0)].index()];
            return Some(format!("{}+{}", &leader[..1], wording::margin(score.0, &game)));
        }
        let for_white = for_first_player(score, game.white);
        let value = match for_white.mate_moves() {
            Some(0) => return None,
            Some(moves) => format!("#{moves}"),
            None => format!("{:.2}", f64::from(for_white.0) / 100.0),
        };
        Some(format!("[%eval {value},{depth}]"))
    }
}
