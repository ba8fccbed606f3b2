//! Ending a game early, on the scores that the engines report, on its length or on tablebases.

use std::cmp::Ordering;
use std::fmt;
use std::sync::{Arc, Mutex};

use crate::arena::keys::{self, Key};
use crate::engine::{Board, GameEngine, lock};
use crate::game::{Outcome, Score};

const MOST: usize = 1_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Adjudication {
    pub resign: Option<ResignRule>,
    pub draw: Option<DrawRule>,
    /// Of each side, after the opening.
    pub most_moves: Option<usize>,
}

#[derive(Clone)]
pub struct TablebaseRule {
    /// It has the tables, and is asked for nothing else.
    pub judge: Arc<Mutex<Box<dyn GameEngine>>>,
    pub scope: TablebaseScope,
}

/// Which of the positions that the tables cover are adjudicated. By default all are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TablebaseScope {
    pub most_pieces: Option<usize>,
    /// Whether a win counts that the 50-move rule, or its like, would make a draw.
    pub ignores_move_rule: bool,
    pub skips_wins: bool,
    pub skips_draws: bool,
}

impl TablebaseRule {
    /// Tables know nothing of the moves before, so they hold only just after an irreversible one.
    pub fn ruling(&self, board: &Board) -> Option<Outcome> {
        let TablebaseScope { most_pieces, ignores_move_rule, skips_wins, skips_draws } = self.scope;
        let pieces =
            || Some(board.picture(board.plies())?.cells.iter().flat_map(|it| it.token).count());
        if board.reversible_plies() > 0 || most_pieces.is_some() && pieces() > most_pieces {
            return None;
        }
        let (mover, reason) = (board.side_to_move(), "adjudication by tablebases");
        match lock(&self.judge).tablebase_value(board, ignores_move_rule)? {
            Ordering::Equal => (!skips_draws).then(|| Outcome::draw(reason)),
            Ordering::Greater => (!skips_wins).then(|| Outcome::win(mover, reason)),
            Ordering::Less => (!skips_wins).then(|| Outcome::win(!mover, reason)),
        }
    }
}

impl fmt::Display for TablebaseRule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let TablebaseScope { most_pieces, ignores_move_rule, skips_wins, skips_draws } = self.scope;
        let pieces = most_pieces.map_or("any".into(), |most| most.to_string());
        let (wins, draws) = (!skips_wins, !skips_draws);
        write!(out, "pieces={pieces} ignore50={ignores_move_rule} wins={wins} draws={draws}")
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ResignRule {
    moves: usize,
    score: i32,
    /// The winner has to agree.
    two_sided: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct DrawRule {
    from_move: usize,
    moves: usize,
    score: i32,
}

impl ResignRule {
    pub fn from_keys(keys: &[Key]) -> Result<Self, String> {
        let mut rule = Self { moves: 3, score: 600, two_sided: false };
        for key in keys {
            match key.name.as_str() {
                "movecount" => rule.moves = key.number(1..=MOST)?,
                "score" => rule.score = key.number(0..=MOST as i32)?,
                "twosided" => rule.two_sided = key.switch()?,
                _ => return Err(keys::unknown(key, &["movecount", "score", "twosided"])),
            }
        }
        Ok(rule)
    }
}

impl DrawRule {
    pub fn from_keys(keys: &[Key]) -> Result<Self, String> {
        let mut rule = Self { from_move: 40, moves: 8, score: 10 };
        for key in keys {
            match key.name.as_str() {
                "movenumber" => rule.from_move = key.number(0..=MOST)?,
                "movecount" => rule.moves = key.number(1..=MOST)?,
                "score" => rule.score = key.number(0..=MOST as i32)?,
                _ => return Err(keys::unknown(key, &["movenumber", "movecount", "score"])),
            }
        }
        Ok(rule)
    }
}

impl fmt::Display for ResignRule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "movecount={} score={} twosided={}", self.moves, self.score, self.two_sided)
    }
}

impl fmt::Display for DrawRule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "movenumber={} movecount={} score={}", self.from_move, self.moves, self.score)
    }
}

/// Follows the scores of one game, by the rules of fastchess.
#[derive(Default)]
pub struct Adjudicator {
    rules: Adjudication,
    /// By side, for how many of its moves in a row it has seen itself losing.
    losing: [usize; 2],
    /// For how many plies in a row the mover has seen the game as decided, and as drawish.
    decided_plies: usize,
    drawish_plies: usize,
    plies: usize,
}

impl Adjudicator {
    pub fn new(rules: Adjudication) -> Self {
        Self { rules, ..Self::default() }
    }

    /// Takes the score with which the move was made that led to `board`.
    pub fn observe(&mut self, board: &Board, score: Option<Score>) -> Option<Outcome> {
        let extend = |streak: &mut usize, holds: &dyn Fn(i32) -> bool| {
            *streak = if score.is_some_and(|score| holds(score.0)) { *streak + 1 } else { 0 };
            *streak
        };
        let (next_number, mover) = (board.turn(board.plies()).0, board.turn(board.plies() - 1).1);
        if let Some(rule) = self.rules.resign {
            let losing = extend(&mut self.losing[mover.index()], &|score| score <= -rule.score);
            let decided = extend(&mut self.decided_plies, &|score| score.abs() >= rule.score);
            let is_due =
                if rule.two_sided { decided >= 2 * rule.moves } else { losing >= rule.moves };
            if is_due && score < Some(Score::DRAW) {
                return Some(Outcome::win(!mover, "adjudication"));
            }
        }
        if board.game().has_halfmove_clock && board.reversible_plies() == 0 {
            self.drawish_plies = 0;
        }
        let is_level = self.rules.draw.is_some_and(|rule| {
            let drawish = extend(&mut self.drawish_plies, &|score| score.abs() <= rule.score);
            next_number > rule.from_move && drawish >= 2 * rule.moves
        });
        self.plies += 1;
        let is_too_long = self.rules.most_moves.is_some_and(|most| self.plies / 2 >= most);
        (is_level || is_too_long).then(|| Outcome::draw("adjudication"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::keys::parse_all;
    use crate::game::Side;

    const QUIET: &str = "Nf3 Nf6 Nc3 Nc6 Rb1 Rb8 Rg1 Rg8 Ra1 Ra8";

    /// The ply of the ruling, and the winner. 999 stands for a move with no score.
    fn ruling(rules: Adjudication, moves: &str, scores: &[i32]) -> Option<(usize, Option<Side>)> {
        let mut board = crate::App::new().games().find("chess").unwrap().start();
        let mut adjudicator = Adjudicator::new(rules);
        moves.split(' ').zip(scores).enumerate().find_map(|(ply, (mv, &score))| {
            board.play_word(mv).unwrap();
            Some((ply, adjudicator.observe(&board, (score != 999).then_some(Score(score)))?.winner))
        })
    }

    #[test]
    fn resigning_takes_an_unbroken_run_and_on_request_the_winners_agreement() {
        let ruling = |words| {
            let resign = Some(ResignRule::from_keys(&parse_all(words)).unwrap());
            let scores = [-500, 0, 999, 0, -500, 400, -400, 400, -400, 400];
            ruling(Adjudication { resign, ..Adjudication::default() }, QUIET, &scores)
        };
        assert_eq!(ruling("movecount=2 score=400"), Some((6, Some(Side::Second))));
        assert_eq!(ruling("movecount=2 score=400 twosided=true"), Some((8, Some(Side::Second))));
        assert_eq!(ruling("movecount=2 score=401"), None);
    }

    #[test]
    fn a_draw_takes_level_scores_from_both_since_a_pawn_moved_and_waits_for_its_move_number() {
        let ruling = |words, moves| {
            let draw = Some(DrawRule::from_keys(&parse_all(words)).unwrap());
            let rules = Adjudication { draw, ..Adjudication::default() };
            ruling(rules, moves, &[0, 11, 10, -10, 0, 0, 0, 0, 0, 0])
        };
        assert_eq!(ruling("movenumber=1 movecount=2", QUIET), Some((5, None)));
        assert_eq!(ruling("movenumber=5 movecount=2", QUIET), Some((9, None)));
        assert_eq!(ruling("movenumber=1 movecount=5", QUIET), None);
        assert_eq!(ruling("movenumber=0 movecount=3 score=500", "d4 e6 e4 c5 d5 Nf6"), None);
    }

    #[test]
    fn a_cap_counts_the_moves_of_both() {
        let rules = Adjudication { most_moves: Some(2), ..Adjudication::default() };
        assert_eq!(ruling(rules, QUIET, &[999; 10]), Some((3, None)));
    }
}
