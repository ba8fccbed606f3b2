//! Reviewing a run of moves on one engine. It goes backwards, so that each search finds in the table
//! what the later ones have learned.

use std::ops::Range;

use super::{ReviewedMove, for_first_player};
use crate::analysis::judgement::judge;
use crate::analysis::{Assessment, Halt, Judgement, Runner, Verdict};
use crate::engine::{Board, Spelling};
use crate::search::{Limits, MAX_DEPTH};

/// A second look takes this many times the nodes or the time, or goes this many plies deeper.
const SECOND_LOOK: u32 = 2;

/// `None` if no move has been played.
pub fn review_last_move(
    runner: &mut dyn Runner,
    board: &Board,
    limits: Limits,
) -> Result<Option<ReviewedMove>, Halt> {
    let plies = board.plies().saturating_sub(1)..board.plies();
    Ok(review(runner, board, plies, limits, &mut || ())?.pop())
}

/// The moves of `game` at these plies. `on_move` is told when a first look at one is done.
pub fn review(
    runner: &mut dyn Runner,
    game: &Board,
    plies: Range<usize>,
    limits: Limits,
    on_move: &mut dyn FnMut(),
) -> Result<Vec<ReviewedMove>, Halt> {
    let (first, count) = (plies.start, plies.len());
    let boards = Vec::from_iter((first..=plies.end).map(|ply| game.up_to(ply)));
    let moves = boards[count].moves_from(first, Spelling::Protocol);
    let views = vec![View::default(); count + 1];
    let mut stretch = Stretch { runner, limits, boards, moves, views };
    stretch.views[count] = match game.outcome().filter(|_| plies.end == game.plies()) {
        Some(outcome) => {
            let found = Assessment::of_ending(outcome.score(game.side_to_move(), 0));
            View { found, is_settled: true }
        }
        None => stretch.look(count, limits)?,
    };
    for nth in (0..count).rev() {
        stretch.views[nth] = stretch.look(nth, limits)?;
        // A second look at the position after a move may put the next one in doubt.
        let mut doubtful = nth;
        while doubtful < count && stretch.look_again_if_in_doubt(doubtful)? {
            doubtful += 1;
        }
        on_move();
    }
    let reviewed = (0..count).rev().map(|nth| stretch.conclude(nth));
    Ok(reviewed.collect::<Result<Vec<_>, _>>()?.into_iter().rev().collect())
}

struct Stretch<'a, 'b> {
    runner: &'a mut (dyn Runner + 'b),
    limits: Limits,
    /// Before each move and after the last, and what is known of each.
    boards: Vec<Board>,
    moves: Vec<String>,
    views: Vec<View>,
}

#[derive(Clone, Default)]
struct View {
    found: Assessment,
    /// Whether it gets no further search.
    is_settled: bool,
}

impl Stretch<'_, '_> {
    fn look(&mut self, nth: usize, limits: Limits) -> Result<View, Halt> {
        let found = self.search(nth, limits, None)?;
        Ok(View { is_settled: found.is_exact || limits != self.limits, found })
    }

    fn search(
        &mut self,
        nth: usize,
        limits: Limits,
        left_out: Option<&str>,
    ) -> Result<Assessment, Halt> {
        let board = &self.boards[nth];
        let empties = || {
            Some(board.picture(board.plies())?.cells.iter().filter(|it| it.token.is_none()).count())
        };
        let is_solved =
            board.game().lore.solved_empties.is_some_and(|most| empties() <= Some(most));
        let limits =
            if is_solved { Limits { is_exact: true, ..Limits::default() } } else { limits };
        self.runner.assess(board, limits, left_out)
    }

    fn thorough(&self) -> Limits {
        let Limits { depth, nodes, move_time, .. } = self.limits;
        Limits {
            depth: depth.map(|depth| (depth + SECOND_LOOK).min(MAX_DEPTH)),
            nodes: nodes.map(|nodes| nodes.saturating_mul(SECOND_LOOK.into())),
            move_time: move_time.map(|time| time.saturating_mul(SECOND_LOOK)),
            ..self.limits
        }
    }

    fn played(&self, nth: usize) -> Assessment {
        self.views[nth + 1].found.of_move(&self.moves[nth])
    }

    /// How many moves there were to choose from, or none if this is not one of them.
    fn choices(&self, nth: usize) -> usize {
        let legal = self.boards[nth].legal_moves(Spelling::Protocol);
        if legal.contains(&self.moves[nth]) { legal.len() } else { 0 }
    }

    fn judgement(&self, nth: usize, played: &Assessment, best: &Assessment) -> Option<Judgement> {
        judge(self.boards[nth].game().lore.yardstick, played, best).1
    }

    fn is_in_doubt(&self, nth: usize) -> bool {
        self.choices(nth) > 1
            && self.judgement(nth, &self.played(nth), &self.views[nth].found).is_some()
    }

    /// Returns whether the view of the position after the move has changed.
    fn look_again_if_in_doubt(&mut self, nth: usize) -> Result<bool, Halt> {
        let is_news = self.is_in_doubt(nth) && !self.views[nth + 1].is_settled;
        if is_news {
            self.views[nth + 1] = self.look(nth + 1, self.thorough())?;
        }
        if self.is_in_doubt(nth) && !self.views[nth].is_settled {
            self.views[nth] = self.look(nth, self.thorough())?;
        }
        Ok(is_news)
    }

    fn conclude(&mut self, nth: usize) -> Result<ReviewedMove, Halt> {
        let (mv, choices, played) = (self.moves[nth].clone(), self.choices(nth), self.played(nth));
        let (mut best, mut is_only_move) = (self.views[nth].found.clone(), false);
        if choices > 1 && best.line[0] == mv {
            // The search chose the move without seeing what the next search did.
            if self.is_in_doubt(nth) {
                best = self.search(nth, self.thorough(), Some(&mv))?;
            } else if self.boards[nth].game().lore.marks_only_moves {
                let rival = self.search(nth, self.limits, Some(&mv))?;
                let is_lost = |it: &Assessment| {
                    self.boards[nth].game().lore.yardstick.expectation(it.score) < 0.3
                };
                is_only_move = is_lost(&rival)
                    && !is_lost(&played)
                    && self.judgement(nth, &rival, &played) == Some(Judgement::Blunder);
            }
        }
        let (board, after) = (&self.boards[nth], self.views[nth + 1].found.score);
        let side = board.side_to_move();
        let scores = [for_first_player(best.score, side), for_first_player(after, !side)];
        let verdict =
            (choices > 0).then(|| Verdict::new(self.runner, board, played, best)).transpose()?;
        Ok(ReviewedMove {
            ply: board.plies(),
            side,
            mv,
            scores,
            verdict,
            is_forced: choices == 1,
            is_only_move,
        })
    }
}
