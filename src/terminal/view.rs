//! The board, and what there is to say of it.

use console::style;

use super::conversation::Conversation;
use super::paint::Easel;
use super::words;
use crate::analysis::review::remark;
use crate::analysis::wording;
use crate::game::Side;
use crate::support::text::printable;

impl Conversation<'_> {
    pub fn show(&mut self) {
        let board = self.session.board();
        let before = board.plies().checked_sub(1).and_then(|last| board.picture(last));
        let painted = board.picture(board.plies()).map(|now| {
            let usual = now.nearest.unwrap_or(Side::First);
            let is_fixed = now.nearest.is_none();
            let easel = Easel {
                has_colour: console::colors_enabled(),
                has_unicode: words::has_unicode(),
                white: board.game().white,
                is_turned: if is_fixed {
                    self.session.is_flipped
                } else {
                    self.session.viewer(usual) != usual
                },
            };
            easel.paint(&now, before.as_ref())
        });
        let painted = painted.unwrap_or_else(|| board.diagram());
        let lines = [self.situation()].into_iter().chain(self.remarks()).chain(self.ways_on());
        self.say(format!("\n{painted}\n\n{}", Vec::from_iter(lines).join("\n")));
    }

    /// The last move and whose turn it is, or the result.
    fn situation(&mut self) -> String {
        let (board, person) = (self.session.board(), self.session.person);
        let after = |last| format!("After {}:", board.written_from(last).concat());
        let mut news = Vec::from_iter(board.plies().checked_sub(1).map(after));
        if let Some(outcome) = board.outcome() {
            news.push(style(wording::result(outcome, &board.game()) + ".").bold().to_string());
            news.extend(person.map(|person| {
                let verdict = if outcome.winner == Some(person) { "You win! " } else { "" };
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
