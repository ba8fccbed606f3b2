//! The commands that only Go has, and when to give up a game of it.

use std::path::Path;

use super::Connection;
use super::command::{GoCommand, Standing};
use crate::engine::{Board, Order, Spelling};
use crate::game::{Game, Notation, Score, Side};
use crate::games::go::eval::{GoWeights, Judge};
use crate::games::go::notation::{checked_board, is_setup, parse_point, point_text, result_text};
use crate::games::go::rules::{BLACK, Go, POINT, Points};
use crate::games::go::{Status, handicap};
use crate::records::{self, Source};
use crate::search::Limits;
use crate::support::text::quoted;

/// A game is given up once it has looked hopeless for so many of one's moves in a row.
pub const HOPELESS_MOVES: u32 = 3;

/// Whether a deficit is too large to make up. Early on, it may be only a handicap.
pub fn is_hopeless(position: &Go, score: Score) -> bool {
    let (area, empties) = (position.board.geometry.area() as i32, position.board.empties().count());
    2 * empties < area && position.passes == 0 && score.0 < -POINT * (10 + empties / 4)
}

impl Connection {
    pub(super) fn position(&self) -> &Go {
        self.board.history().position()
    }

    fn weights(&mut self) -> GoWeights {
        self.engine.of(self.board.game()).weights().downcast_ref().cloned().expect("the game is Go")
    }

    fn status(&mut self) -> Status {
        let weights = self.weights();
        Status::of(self.position(), &weights)
    }

    pub(super) fn execute_for_go(&mut self, command: GoCommand) -> Result<String, String> {
        let (size, area) = (self.position().size(), self.position().board.geometry.area());
        let wrong_count = || "invalid number of stones".to_owned();
        match command {
            GoCommand::FixedHandicap(count) => self.set_handicap(
                handicap::fixed(size, count).ok_or_else(wrong_count)?.into_iter().collect(),
            ),
            GoCommand::PlaceHandicap(count) if (2..area).contains(&count) => {
                self.place_handicap(count)
            }
            GoCommand::PlaceHandicap(_) => Err(wrong_count()),
            GoCommand::SetHandicap(words) => {
                let stones: Points = words.iter().filter_map(|it| parse_point(it, size)).collect();
                if stones.count() as usize != words.len() || !(2..area).contains(&words.len()) {
                    return Err("bad vertex list".into());
                }
                self.set_handicap(stones).map(|_| String::new())
            }
            GoCommand::Stones(standing) => Ok(self.stones(standing)),
            GoCommand::Load(path, number) => self
                .load(&path, number)
                .map_err(|why| format!("cannot load file: {}: {why}", quoted(&path))),
        }
    }

    /// Once the dead stones are taken off.
    pub(super) fn score_of_go(&mut self) -> String {
        result_text(self.status().cleared.final_outcome())
    }

    /// The moves that take a liberty from a dead stone of the opponent's. The clock runs, so the
    /// evaluation alone says which are dead.
    pub(super) fn cleanup_moves(&mut self) -> Vec<String> {
        let (weights, position) = (self.weights(), self.position());
        let targets = Judge::default().judge(position, &weights).cleanup(position);
        let moves = self.board.history::<Go>().legal_moves().into_iter();
        moves
            .filter(|mv| mv.point().is_some_and(|it| targets.contains(it)))
            .map(|mv| position.move_text(mv))
            .collect()
    }

    fn vertices(&self, points: Points) -> String {
        let names = points.iter().map(|point| point_text(point, self.position().size()));
        Vec::from_iter(names).join(" ").to_uppercase()
    }

    /// A chain a line.
    fn stones(&mut self, standing: Standing) -> String {
        let (Status { dead, in_seki, .. }, board) = (self.status(), &self.position().board);
        let chosen = |stones| match standing {
            Standing::Alive => stones - dead - in_seki,
            Standing::Dead => stones & dead,
            Standing::InSeki => stones & in_seki,
        };
        let chains =
            board.stones().into_iter().flat_map(|it| board.geometry.frame.parts(chosen(it)));
        Vec::from_iter(chains.map(|chain| self.vertices(chain))).join("\n")
    }

    fn with_black_stones(&self, stones: Points, to_move: Side) -> Result<Board, String> {
        let position =
            Go::new(checked_board(self.position().size(), [stones, Points::NONE])?, to_move);
        self.board.clone().at(Some(&position.position_text()), "", &mut Vec::new())
    }

    fn set_handicap(&mut self, stones: Points) -> Result<String, String> {
        if self.position().board.stones() != [Points::NONE; 2] {
            return Err("board not empty".into());
        }
        (self.board, self.plies_before) = (self.with_black_stones(stones, !BLACK)?, Vec::new());
        Ok(self.vertices(stones))
    }

    /// The fixed places, and then those that the engine would play, for as long as it sees a use.
    fn place_handicap(&mut self, count: usize) -> Result<String, String> {
        let size = self.position().size();
        let fixed = handicap::fixed(size, count.min(handicap::most_stones(size)));
        let mut stones: Points = fixed.into_iter().flatten().collect();
        while (stones.count() as usize) < count {
            let (board, mut order) = (
                self.with_black_stones(stones, BLACK)?,
                Order::new(Limits::depth(1), self.engine.options),
            );
            let mut moves = board.legal_moves(Spelling::Protocol);
            moves.retain(|mv| parse_point(mv, size).is_some());
            order.only_moves = Some(moves);
            let best = self.engine.search(&board, order).best;
            let Some(point) = best.and_then(|best| parse_point(&best, size)) else { break };
            stones.insert(point);
        }
        self.set_handicap(stones)
    }

    /// The main line up to the move with this number, which is not played.
    fn load(&mut self, path: &str, number: Option<usize>) -> Result<String, String> {
        let text = Source::open_regular(Path::new(path))
            .and_then(Source::text)
            .map_err(|why| why.to_string())?;
        let loaded = records::read(&text, &self.board).next().ok_or("it holds no game")?;
        let records::Loaded { mut board, repairs, .. } = loaded.map_err(|why| why.to_string())?;
        repairs.iter().for_each(|repair| super::explain(&format!("warning: {repair}")));
        let moves = board.moves_from(0, Spelling::Protocol).into_iter().enumerate();
        let mut plies: Vec<_> = moves.filter(|(_, mv)| !is_setup(mv)).map(|(ply, _)| ply).collect();
        if let Some(played) = number.map(|it| it.saturating_sub(1)).filter(|&it| it < plies.len()) {
            board.truncate(plies[played]);
            plies.truncate(played);
        }
        (self.board, self.plies_before) = (board, plies);
        Ok(self.board.name_of_mover().to_lowercase())
    }
}
