//! Stepping through a game, and reviewing it.

use crossbeam_channel::select;

use super::conversation::Conversation;
use super::{summary, words};
use crate::analysis::Workers;
use crate::analysis::review::Pending;
use crate::engine::{Board, Spelling};
use crate::game::Side;
use crate::session::Place;
use crate::support::text::quoted;

impl Conversation<'_> {
    /// `back [N]` and `back mistake`
    pub fn back(&mut self, steps: &str) -> Result<(), String> {
        self.step(steps, (Place::Back, Place::EarlierMistake), "this is the first position")
    }

    /// `next [N]` and `next mistake`
    pub fn next(&mut self, steps: &str) -> Result<(), String> {
        self.step(steps, (Place::Ahead, Place::LaterMistake), "this is the end of the line")
    }

    fn step(
        &mut self,
        steps: &str,
        (by_plies, to_mistake): (fn(usize) -> Place, Place),
        at_the_end: &str,
    ) -> Result<(), String> {
        match (steps.to_lowercase().as_str(), steps.parse()) {
            ("", _) => self.visit(by_plies(1), at_the_end),
            (_, Ok(plies @ 1..)) => self.visit(by_plies(plies), at_the_end),
            ("mistake", _) if self.session.review().is_none() => {
                Err("'review' has to find them first".into())
            }
            ("mistake", _) => self.visit(to_mistake, "there is no further mistake that way"),
            _ => Err(format!("a step is a number from 1 up or 'mistake', not {}", quoted(steps))),
        }
    }

    /// `goto 12`, `goto 12...`, `goto start`, `goto end` and `goto main`
    pub fn goto(&mut self, target: &str) -> Result<(), String> {
        let place = match target.to_lowercase().as_str() {
            "start" | "0" => Place::Ply(0),
            "end" => Place::End,
            "main" => return self.visit(Place::Fork, "this is the main line"),
            number => Place::Ply(plies_through(number, self.session.board()).ok_or_else(|| {
                let known = "the number of a move of the game, 'start', 'end' or 'main'";
                format!("'goto' takes {known}, not {}", quoted(target))
            })?),
        };
        let game = self.session.main_line();
        let last = game.plies().checked_sub(1).map(|last| {
            let mv = game.moves_from(last, Spelling::Record).concat();
            format!("the game ends with {}", game.numbered(last, &mv))
        });
        self.visit(place, last.as_deref().unwrap_or("the game has no moves"))
    }

    fn visit(&mut self, place: Place, refusal: &str) -> Result<(), String> {
        self.session.go_to(place).then(|| self.show()).ok_or(refusal.into())
    }

    pub fn flip(&mut self) -> Result<(), String> {
        self.session.is_flipped ^= true;
        self.show();
        Ok(())
    }

    /// The whole of the present line. Inside it, the last move made is in brackets.
    pub fn list_moves(&mut self) -> Result<(), String> {
        let (document, here) = (self.session.document(), self.session.cursor().node());
        let mut moves = document.board_at(self.session.end_of_line()).written_from(0);
        if let Some(last) = document[here].ply.checked_sub(1).filter(|last| last + 1 < moves.len())
        {
            moves[last] = format!("[{}]", moves[last]);
        }
        self.say(if moves.is_empty() { "No moves yet.".into() } else { words::paragraph(&moves) });
        Ok(())
    }

    pub fn review(&mut self) -> Result<(), String> {
        let game = self.session.main_line();
        if game.plies() == 0 {
            return Err("there are no moves to review".into());
        }
        self.engine.of(game.game());
        let workers =
            Workers::on_all_cores(self.engine).map_err(|why| format!("cannot review: {why}"))?;
        let (mut pending, typed) = (Pending::start(&workers, &game, None), self.typed());
        self.say(format!("Reviewing {} moves; Ctrl-C stops.", game.plies()));
        let review = loop {
            if !self.keeps_waiting(false) {
                return Err("the review was stopped".into());
            }
            select! {
                recv(pending.steps) -> step => {
                    if let Some(review) = pending.take(step).map_err(|why| why.to_string())? {
                        break review;
                    }
                }
                recv(typed) -> typed => self.receive(typed),
            }
        };
        let text = summary::of_game(&self.session.record(self.engine.identity.name), &review);
        self.session.keep_review(Some(review));
        self.say(format!(
            "\n{text}\n\n'goto' a move or 'next mistake' to see it; 'save' keeps the notes."
        ));
        Ok(())
    }
}

/// How many plies the game has up to the move `12` or `12...`, in the numbering of its lines.
fn plies_through(text: &str, board: &Board) -> Option<usize> {
    let digits = text.trim_end_matches(['.', '…']);
    let (number, is_reply) = (digits.parse::<u32>().ok()? as usize, text.len() > digits.len() + 1);
    if !board.game().numbers_moves {
        return Some(number);
    }
    let (first_number, first_mover) = board.turn(0);
    let plies = 2 * number.checked_sub(first_number)? + 1 + usize::from(is_reply);
    Some((plies - usize::from(first_mover == Side::Second)).max(1))
}
