use std::sync::atomic::AtomicBool;

use super::*;
use crate::game::{NotationError, Outcome, Side, perft};
use crate::learn::data::MoveCode;
use crate::support::cpu::Cpu;

/// The suite, and what only a game that is built in can get wrong.
pub fn examine<S: Searcher<Game: MoveCode>>() {
    let has_codes = |position: &S::Game| {
        let comes_back = |&mv: &_| position.move_from_code(position.move_code(mv)) == Some(mv);
        position.legal_moves().iter().all(comes_back).then_some(()).ok_or("a code is lost".into())
    };
    check::<S>(has_codes).unwrap();
    super::exactness::along_random_games::<S::Game>();

    let start = || GameHistory::new(S::Game::start());
    let count = |cpu| perft(&mut start(), 4, cpu, &AtomicBool::new(false));
    assert_eq!(count(Cpu::PORTABLE), count(Cpu::detect()));
    let search = || {
        let mut pool = ThreadPool::<S>::new(Default::default());
        let report = pool.best_move(&start(), Limits::depth(7), &mut Table::new(1).unwrap());
        report.map(|report| (report.nodes, report.lines))
    };
    assert_eq!(search(), search());
}

/// Nim, with one of the slips that the author of a game makes: stones, side to move and plies.
#[derive(Clone, Debug, Hash)]
struct Nim<const SLIP: u8>(u8, Side, u64);

impl<const SLIP: u8> Game for Nim<SLIP> {
    const NAME: &'static str = if SLIP == 1 { "Nim" } else { "nim" };
    const CAN_BE_SOLVED: bool = SLIP == 11;

    type Move = u8;
    type Moves = Vec<u8>;

    fn start() -> Self {
        Self(15, Side::First, 0)
    }

    fn side_to_move(&self) -> Side {
        self.1
    }

    fn legal_moves(&self) -> Vec<u8> {
        (1..=[0, 1, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3][usize::from(self.0)]).collect()
    }

    fn play(&self, taken: u8) -> Self {
        let left = if matches!(SLIP, 2 | 11) { self.0 } else { self.0 - taken };
        Self(left, if SLIP == 3 && left == 4 { self.1 } else { !self.1 }, self.2 + 1)
    }

    fn final_outcome(&self) -> Outcome {
        Outcome::win(!self.1, "the last stone")
    }

    fn key(&self) -> u64 {
        let side = if SLIP == 4 { 0 } else { self.1.index() as u64 };
        let plies = if SLIP == 13 { self.2 } else { 0 };
        crate::game::mix(plies << 8 | u64::from(self.0) << 1 | side)
    }
}

impl<const SLIP: u8> Notation for Nim<SLIP> {
    const SIDE_NAMES: [&'static str; 2] = ["Left", "Right"];

    fn position_text(&self) -> String {
        format!("{} {}", self.0, self.1.index())
    }

    fn parse_position(text: &str) -> Result<Self, NotationError> {
        let (stones, side) = text.split_once(' ').ok_or("no side")?;
        let stones = stones.parse().ok().filter(|&it| it <= 15 || SLIP == 5).ok_or("no heap")?;
        Ok(Self(stones, Side::BOTH[usize::from(side == "1" && SLIP != 6)], 0))
    }

    fn move_text(&self, taken: u8) -> String {
        match SLIP {
            7 => ["a", "A", "b"][usize::from(taken) - 1].into(),
            8 => format!("take,{taken}"),
            10 => ["1-0", "2-0", "3-0"][usize::from(taken) - 1].into(),
            _ => taken.to_string(),
        }
    }
}

impl<const SLIP: u8> Evaluate for Nim<SLIP> {
    const FEATURES: usize = if SLIP == 9 { 15 } else { 16 };

    fn list_features(&self, _: Side, features: &mut crate::network::Features) {
        features.add_bits(self.0.into(), (SLIP != 12).into());
    }
}

#[test]
fn each_slip_is_named() {
    fn problem<const SLIP: u8>() -> String {
        check_own_game::<Nim<SLIP>>().map_or_else(|it| it.problem, |()| "none".into())
    }
    for (found, expected) in [
        (problem::<0>(), "none"),
        (problem::<1>(), "NAME must"),
        (problem::<2>(), "must end"),
        (problem::<3>(), "hand the turn over"),
        (problem::<4>(), "hash alike must play alike"),
        (problem::<5>(), "must be refused or be safe"),
        (problem::<6>(), "give back the position"),
        (problem::<7>(), "and no other move"),
        (problem::<8>(), "must be one word, with none of"),
        (problem::<9>(), "feature 15 is not below FEATURES"),
        (problem::<10>(), "read back from PGN"),
        (problem::<11>(), "CAN_BE_SOLVED must be false"),
        (problem::<12>(), "must add a feature"),
        (problem::<13>(), "leave any move number out"),
    ] {
        assert!(found.contains(expected), "{found}");
    }
}
