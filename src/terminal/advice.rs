//! `hint` and `why`.

use std::time::Duration;

use console::style;

use super::conversation::Conversation;
use super::words::{self, SCORE_WIDTH};
use crate::analysis::review::{remark, review_last_move};
use crate::analysis::{self, Assessment, Comparison, Verdict, wording};
use crate::engine::{Board, Spelling};
use crate::game::bare_move;
use crate::records;
use crate::search::Limits;

const TIME_FOR_THE_LAST_MOVE: Duration = Duration::from_millis(200);

impl Conversation<'_> {
    pub fn hint(&mut self) -> Result<(), String> {
        let board = self.open_game()?;
        let (best, point) = analysis::hint(self, &board).map_err(|why| why.to_string())?;
        let (mv, score) =
            (board.line_text(&best.line[..1]), wording::score(best.score, &board.game()));
        let point = point.map(|it| format!(", which {}", it.text)).unwrap_or_default();
        let threat = self.threat(&board, &best).map(|threat| threat + "\n").unwrap_or_default();
        self.say(format!(
            "{threat}Try {}{point} ({}: {score}).",
            style(mv).bold(),
            board.name_of_mover()
        ));
        Ok(())
    }

    fn threat(&mut self, board: &Board, best: &Assessment) -> Option<String> {
        let (board, point) = analysis::threat(self, board, best).ok()??;
        let mv = board.respelled(&point.line[..1]).concat();
        Some(format!("{} threatens {mv}, which {}.", board.name_of_mover(), point.text))
    }

    /// `why [MOVE ...]`: the move just played and every move from here, or only those named.
    pub fn why(&mut self, asked: &str) -> Result<(), String> {
        let board = self.session.board().clone();
        let words = Vec::from_iter(records::words(asked).filter_map(bare_move));
        let is_legal = |word: &&str| board.read_move(word).is_ok();
        if let Some(earlier) = self.just_played(&words).filter(|_| !words.iter().any(is_legal)) {
            let text = self.judge_last_move(&earlier)?;
            self.say(text);
            if !words.is_empty() || board.outcome().is_some() {
                return Ok(());
            }
        }
        let board = self.open_game()?;
        let asked: Result<Vec<_>, _> = words.iter().map(|mv| board.read_move(mv)).collect();
        let asked = asked.map_err(|why| why.0)?;
        let Comparison { depth, groups } =
            analysis::compare_moves(self, &board, &asked).map_err(|why| why.to_string())?;
        let mut rows = Vec::from_iter(self.threat(&board, &groups[0][0].best));
        let width = groups.iter().map(|group| name_of(&group[0], &board).len()).fold(4, usize::max);
        let side = board.name_of_mover();
        let heading = format!(
            "{:width$} {:>SCORE_WIDTH$}  Best answer (scores for {side}, depth {depth})",
            "Move", "Score"
        );
        rows.push(style(heading).bold().to_string());
        rows.extend(groups.iter().map(|group| rows_of(group, &board, width)));
        self.say(rows.join("\n"));
        Ok(())
    }

    /// The game up to the one of the last two moves that `words` name. With no word or `last`, that
    /// is the person's own.
    fn just_played(&self, words: &[&str]) -> Option<Board> {
        let board = self.session.board();
        let is_meant = |&ply: &usize| match words {
            [] | ["last"] => self.session.person.is_none_or(|side| board.turn(ply).1 == side),
            [word] => {
                let played = board.moves_from(ply, Spelling::Protocol).swap_remove(0);
                board.up_to(ply).read_move(word) == Ok(played)
            }
            _ => false,
        };
        (board.plies().saturating_sub(2)..board.plies())
            .rfind(is_meant)
            .map(|ply| board.up_to(ply + 1))
    }

    fn judge_last_move(&mut self, board: &Board) -> Result<String, String> {
        let reviewed = review_last_move(self, board, Limits::time(TIME_FOR_THE_LAST_MOVE));
        let verdict = reviewed.map_err(|why| why.to_string())?.and_then(|it| it.verdict);
        let before = board.up_to(board.plies() - 1);
        let mv = board.written_from(before.plies()).concat();
        let text = match &verdict {
            None => format!("{mv} was no move of the game."),
            Some(verdict) if verdict.is_best() => format!("{mv} was the best move."),
            Some(verdict) => remark(&before, verdict).unwrap_or_else(|| {
                let best = before.respelled(&verdict.best.line[..1]).concat();
                format!("{mv} was a good move, if not quite as good as {best}.")
            }),
        };
        Ok(words::hanging("", text.split(' ')))
    }
}

fn name_of(verdict: &Verdict, board: &Board) -> String {
    board.line_text(&verdict.played.line[..1])
}

/// The best move of the group with its line, and then the reason that all of them share.
fn rows_of(group: &[Verdict], board: &Board, width: usize) -> String {
    let (first, score) = (&group[0], words::score_cell(group[0].played.score, board.game()));
    let answer = board.after(&first.played.line).map(|end| end.written_from(board.plies() + 1));
    let row = words::row(
        &format!("{:width$} {score} ", name_of(first, board)),
        &answer.unwrap_or_default(),
    );
    let Some(reason) = &first.reason else { return row };
    let others =
        Vec::from_iter(group[1..].iter().map(|it| board.respelled(&it.played.line[..1]).concat()));
    let text = match others.len() {
        0 => reason.text.clone(),
        1 => format!("{}, as does {}", reason.text, others[0]),
        _ => format!("{}, as do {}", reason.text, others.join(" ")),
    };
    let indent = " ".repeat(width + SCORE_WIDTH + 3);
    format!("{row}\n{}", style(words::hanging(&indent, text.split(' '))).yellow())
}
