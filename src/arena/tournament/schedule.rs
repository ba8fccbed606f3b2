//! Which games are played. In a round, each pairing that is still in the match plays from one opening.

use serde::{Deserialize, Serialize};

use crate::arena::statistics::report::Report;
use crate::arena::statistics::sprt::{Decision, Sprt};
use crate::arena::statistics::standing::Standing;
use crate::game::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Format {
    /// So many of the first engines play everyone: 1 in a gauntlet, and all in a round robin.
    pub seeds: usize,
    /// Whether an opening is played twice, rather than once.
    pub repeats: bool,
    /// Whether the colours change from one game to the next.
    pub swaps: bool,
    /// Whether the later engine of a pairing is the first to move in the first game.
    pub is_reversed: bool,
    /// Whether all pairings of a round have the same opening.
    pub shares_openings: bool,
}

impl Default for Format {
    fn default() -> Self {
        Self { seeds: 1, repeats: true, swaps: true, is_reversed: false, shares_openings: true }
    }
}

impl Format {
    pub const EVERYONE: usize = u32::MAX as usize;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// From 1.
    pub round: u64,
    /// Their places among the engines, from 0. The first is the earlier one.
    pub engines: [usize; 2],
    /// That of the first.
    pub side: Side,
}

/// The games that begin together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    pub opening: String,
    pub opponents: Vec<usize>,
    /// Journals of version 1 have only gauntlets, and only rounds in their order.
    #[serde(default)]
    pub engine: usize,
    pub number: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameResult {
    pub fixture: Fixture,
    /// For the first engine of the two: 0, 1 or 2.
    pub half_points: usize,
    /// Which of the two forfeited.
    pub culprit: Option<usize>,
    /// The first one's final lead in score units, if the game was counted out.
    pub lead: Option<i32>,
}

struct OpenGame {
    fixture: Fixture,
    opening: String,
    has_begun: bool,
}

struct Pairing {
    engines: [usize; 2],
    last_round: u64,
    standing: Standing,
}

pub struct Schedule {
    format: Format,
    /// For each pairing.
    game_limit: Option<u64>,
    open: Vec<OpenGame>,
    pairings: Vec<Pairing>,
}

impl Schedule {
    pub fn new(
        engines: usize,
        format: Format,
        game_limit: Option<u64>,
        sprt: Option<Sprt>,
    ) -> Self {
        let seeds = 0..engines.min(format.seeds);
        let pairs = seeds.flat_map(|first| (first + 1..engines).map(move |second| [first, second]));
        let pairing = |engines| Pairing { engines, last_round: 0, standing: Standing::new(sprt) };
        Self { format, game_limit, open: Vec::new(), pairings: pairs.map(pairing).collect() }
    }

    /// One for each pairing, with the name of each engine by its place.
    pub fn reports<'a>(&'a self, name: impl Fn(usize) -> &'a str) -> Vec<Report<'a>> {
        let report = |Pairing { engines: [first, second], standing, .. }: &'a Pairing| Report {
            engine: name(*first),
            opponent: name(*second),
            standing,
        };
        self.pairings.iter().map(report).collect()
    }

    pub fn games(&self) -> u64 {
        self.pairings.iter().map(|pairing| pairing.standing.games()).sum()
    }

    pub fn expected_games(&self) -> u64 {
        self.pairings.iter().map(|pairing| pairing.standing.expected_games(self.game_limit)).sum()
    }

    pub fn is_finished(&self) -> bool {
        self.open.is_empty() && self.next_round().is_none()
    }

    /// Who would play next, with the place of their opening in the order of all, and no opening yet.
    /// A round that has begun is always played out, since dropping its slower games would bias the
    /// result; they may bring a decided pairing back.
    pub fn next_round(&self) -> Option<(Round, u64)> {
        let plays_on = |Pairing { engines, standing, .. }: &&Pairing| {
            let open = self.open.iter().filter(|game| game.fixture.engines == *engines).count();
            self.game_limit.is_none_or(|limit| standing.games() + (open as u64) < limit)
                && standing.decision() == Decision::Undecided
        };
        let contenders: Vec<_> = self.pairings.iter().filter(plays_on).collect();
        let behind = contenders.iter().min_by_key(|pairing| pairing.last_round)?;
        let ([engine, opponent], number) = (behind.engines, behind.last_round + 1);
        let level =
            contenders.iter().filter(|it| it.engines[0] == engine && it.last_round + 1 == number);
        let (opponents, place) = match self.format.shares_openings {
            true => (level.map(|pairing| pairing.engines[1]).collect(), number - 1),
            false => {
                (vec![opponent], self.encounters_before(number, self.place_of(behind.engines)?))
            }
        };
        Some((Round { opening: String::new(), opponents, engine, number: Some(number) }, place))
    }

    /// The rounds that every pairing has begun.
    pub fn common_rounds(&self) -> u64 {
        self.pairings.iter().map(|pairing| pairing.last_round).min().unwrap_or(0)
    }

    fn place_of(&self, engines: [usize; 2]) -> Option<usize> {
        self.pairings.binary_search_by_key(&engines, |pairing| pairing.engines).ok()
    }

    fn encounters_before(&self, round: u64, place: usize) -> u64 {
        (round - 1).wrapping_mul(self.pairings.len() as u64).wrapping_add(place as u64)
    }

    /// Returns its number, or `None` if it is no round of this schedule.
    pub fn add_round(&mut self, round: &Round) -> Option<u64> {
        let latest = self.pairings.iter().map(|pairing| pairing.last_round).max()?;
        let number =
            Some(round.number.unwrap_or(latest + 1)).filter(|it| (1..=latest + 1).contains(it))?;
        let Format { repeats, swaps, is_reversed, .. } = self.format;
        for &opponent in &round.opponents {
            let engines = [round.engine, opponent];
            let place = self.place_of(engines)?;
            self.pairings[place].last_round = number;
            let first = if repeats { 0 } else { (number - 1 + place as u64) % 2 };
            for game in first..=first + u64::from(repeats) {
                let side = Side::BOTH[usize::from((swaps && game % 2 == 1) != is_reversed)];
                let (fixture, opening) =
                    (Fixture { round: number, engines, side }, round.opening.clone());
                self.open.push(OpenGame { fixture, opening, has_begun: false });
            }
        }
        Some(number)
    }

    /// The next game of the rounds so far, with its opening.
    pub fn begin_game(&mut self) -> Option<(Fixture, String)> {
        let game = self.open.iter_mut().find(|game| !game.has_begun)?;
        game.has_begun = true;
        Some((game.fixture, game.opening.clone()))
    }

    /// Returns the place of its pairing, or `None` if that game was not open.
    pub fn add_result(&mut self, result: GameResult) -> Option<usize> {
        let GameResult { fixture, half_points, culprit, lead } = result;
        self.open.remove(self.open.iter().position(|game| game.fixture == fixture)?);
        let place = self.place_of(fixture.engines)?;
        let standing = &mut self.pairings[place].standing;
        // Single games are independent, so any two make a fair pair.
        let pair = if self.format.repeats { fixture.round } else { fixture.round.div_ceil(2) };
        standing.add(pair, half_points);
        culprit.into_iter().for_each(|culprit| standing.forfeits[culprit] += 1);
        lead.into_iter().for_each(|lead| standing.add_lead(lead));
        Some(place)
    }
}
