//! The board, and what there is to say of it.

use console::style;
use supports_unicode::supports_unicode;

use super::conversation::Conversation;
use super::paint::Easel;
use super::words;
use crate::analysis::review::remark;
use crate::analysis::{opening_of, score_moves, wording};
use crate::game::Side;
use crate::session::{Gesture, gestures};
use crate::support::text::printable;

impl Conversation<'_> {
    pub fn show(&mut self) {
        let labels = if self.shows_scores { self.scores_by_cell() } else { Vec::new() };
        let board = self.session.board();
        let before = board.plies().checked_sub(1).and_then(|last| board.picture(last));
        let painted = board.picture(board.plies()).map(|now| {
            let easel = Easel {
                has_colour: console::colors_enabled(),
                has_unicode: supports_unicode(),
                white: board.game().white,
                labels,
                is_turned: self.session.is_turned(&now),
            };
            easel.paint(&now, before.as_ref())
        });
        let painted = painted.unwrap_or_else(|| board.diagram());
        let lines = [self.situation()]
            .into_iter()
            .chain(self.standing())
            .chain(self.remarks())
            .chain(self.ways_on());
        self.say(format!("\n{painted}\n\n{}", Vec::from_iter(lines).join("\n")));
    }

    /// The last move and whose turn it is, or the result.
    fn situation(&mut self) -> String {
        let (board, person) = (self.session.board(), self.session.person);
        let after = |last| format!("After {}:", board.written_from(last).concat());
        let mut news = Vec::from_iter(board.plies().checked_sub(1).map(after));
        if let Some(ending) = self.session.ending() {
            news.push(style(wording::ending(&ending, &board.game()) + ".").bold().to_string());
            news.extend(person.map(|person| {
                let verdict = if ending.winner == Some(person) { "You win! " } else { "" };
                format!("{verdict}'review' goes over the game, and 'new' starts another.")
            }));
        } else {
            let duty = board.forced_pass().map(|pass| format!(", and has to '{pass}'"));
            news.push(format!("{} to move{}.", board.name_of_mover(), duty.unwrap_or_default()));
            // It would spoil a game against the engine.
            let known = self.engine.of(board.game()).look_up(board).filter(|_| person.is_none());
            news.extend(known.map(|it| format!("Tablebases: {it}.")));
        }
        words::paragraph(&news)
    }

    /// The counts and the clocks, and the opening if the last move gave it its name.
    fn standing(&self) -> Option<String> {
        let (board, game) = (self.session.board(), self.session.board().game());
        let of_side = |side: Side| {
            let count = board.piece_counts().map(|counts| counts[side.index()].to_string());
            let seconds =
                self.session.clocks().map(|it| it.remaining(side).as_secs_f64().ceil() as u64);
            let time = seconds.map(|seconds| format!("{}:{:02}", seconds / 60, seconds % 60));
            let facts = Vec::from_iter(count.into_iter().chain(time)).join(", ");
            (!facts.is_empty()).then(|| format!("{} {facts}.", game.side_names[side.index()]))
        };
        let opening = opening_of(board).filter(|&(_, plies)| plies == board.plies());
        let parts = Side::BOTH
            .into_iter()
            .filter_map(of_side)
            .chain(opening.map(|(name, _)| format!("{name}.")));
        Some(words::paragraph(&Vec::from_iter(parts))).filter(|text| !text.is_empty())
    }

    pub fn toggle_scores(&mut self) -> Result<(), String> {
        let board = self.session.board();
        if !self.shows_scores
            && !gestures(&board.game().start()).iter().any(|it| it.cells.len() == 1)
        {
            return Err(
                "only a move that puts a piece down has a cell for its score; try 'why'".into()
            );
        }
        self.shows_scores ^= true;
        self.show();
        Ok(())
    }

    fn scores_by_cell(&mut self) -> Vec<(usize, String)> {
        let board = self.session.board().clone();
        let scores = score_moves(self, &board).unwrap_or_default();
        let label = |gesture: Gesture| {
            let found = scores.iter().find(|it| it.line[0] == gesture.mv)?;
            let [cell] = gesture.cells[..] else { return None };
            Some((cell, wording::cell_score(found.score, &board.game())))
        };
        gestures(&board).into_iter().filter_map(label).collect()
    }

    /// What the record and the review say of the last move.
    fn remarks(&self) -> Vec<String> {
        let node = &self.session.document()[self.session.cursor().node()];
        let reviewed = self
            .session
            .reviewed_move()
            .and_then(|it| remark(&self.session.board().up_to(it.ply), it.verdict.as_ref()?));
        let texts = node.introduction.iter().chain(&node.comments).chain(&reviewed);
        texts.map(|text| words::hanging("  ", printable(text).split_whitespace())).collect()
    }

    fn ways_on(&self) -> Option<String> {
        let (document, board) = (self.session.document(), self.session.board());
        let children = &document[self.session.cursor().node()].children;
        let moves =
            Vec::from_iter(children.iter().map(|&it| board.line_text(&[document[it].mv.clone()])));
        let next = moves.split_first().map(|(main, others)| match others {
            [] => format!("Next: {main}."),
            _ => format!("Next: {main}; also tried: {}.", others.join(", ")),
        });
        let aside =
            self.session.fork().map(|_| "This is a variation; 'goto main' leaves it.".to_owned());
        let parts = Vec::from_iter(next.into_iter().chain(aside));
        (!parts.is_empty()).then(|| style(words::paragraph(&parts)).dim().to_string())
    }
}
