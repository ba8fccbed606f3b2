//! Which games are played. In a round, each opponent that is still in the match plays the first
//! engine twice from one opening.

use crate::arena::statistics::sprt::{Decision, Sprt};
use crate::arena::statistics::standing::Standing;
use crate::game::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// From 1.
    pub round: u64,
    /// Its place among the engines, from 1.
    pub opponent: usize,
    /// That of the first engine.
    pub side: Side,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Round {
    pub opening: String,
    pub opponents: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameResult {
    pub fixture: Fixture,
    /// For the first engine: 0, 1 or 2.
    pub half_points: usize,
    pub is_forfeit: bool,
    /// The first engine's final lead in score units, if the game was counted out.
    pub lead: Option<i32>,
}

struct OpenGame {
    fixture: Fixture,
    opening: String,
    has_begun: bool,
}

pub struct Schedule {
    /// For each opponent.
    game_limit: Option<u64>,
    rounds: u64,
    open: Vec<OpenGame>,
    standings: Vec<Standing>,
}

impl Schedule {
    pub fn new(opponents: usize, game_limit: Option<u64>, sprt: Option<Sprt>) -> Self {
        let standings = (0..opponents).map(|_| Standing::new(sprt)).collect();
        Self { game_limit, rounds: 0, open: Vec::new(), standings }
    }

    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    pub fn standings(&self) -> &[Standing] {
        &self.standings
    }

    pub fn games(&self) -> u64 {
        self.standings.iter().map(Standing::games).sum()
    }

    pub fn expected_games(&self) -> u64 {
        self.standings.iter().map(|standing| standing.expected_games(self.game_limit)).sum()
    }

    /// Who would play in a new round. A round that has begun is always played out, since dropping
    /// its slower games would bias the result; they may bring a decided opponent back.
    pub fn contenders(&self) -> Vec<usize> {
        let plays_on = |&opponent: &usize| {
            let standing = &self.standings[opponent - 1];
            let open = self.open.iter().filter(|game| game.fixture.opponent == opponent).count();
            self.game_limit.is_none_or(|limit| standing.games() + (open as u64) < limit)
                && standing.decision() == Decision::Undecided
        };
        (1..=self.standings.len()).filter(plays_on).collect()
    }

    pub fn add_round(&mut self, round: &Round) {
        self.rounds += 1;
        for &opponent in &round.opponents {
            self.open.extend(Side::BOTH.map(|side| OpenGame {
                fixture: Fixture { round: self.rounds, opponent, side },
                opening: round.opening.clone(),
                has_begun: false,
            }));
        }
    }

    /// The next game of the rounds so far, with its opening.
    pub fn begin_game(&mut self) -> Option<(Fixture, String)> {
        let game = self.open.iter_mut().find(|game| !game.has_begun)?;
        game.has_begun = true;
        Some((game.fixture, game.opening.clone()))
    }

    /// Returns whether that game was open.
    pub fn add_result(&mut self, result: GameResult) -> bool {
        let GameResult { fixture, half_points, is_forfeit, lead } = result;
        let Some(index) = self.open.iter().position(|game| game.fixture == fixture) else {
            return false;
        };
        self.open.remove(index);
        let standing = &mut self.standings[fixture.opponent - 1];
        standing.add(fixture.round, half_points, is_forfeit);
        lead.into_iter().for_each(|lead| standing.add_lead(lead));
        true
    }
}
