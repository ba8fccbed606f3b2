use super::*;
use crate::game::{Game, NotationError, Outcome, Side};
use crate::network::Evaluate;
use crate::search::{Limits, ThreadPool};

const LENGTH: u32 = 9;

/// A game of a fixed length, whose margins have nothing to do with its evaluation.
#[derive(Clone, Debug, Hash)]
struct Lottery {
    ticket: u64,
    plies: u32,
}

impl Game for Lottery {
    const NAME: &'static str = "lottery";
    const CAN_BE_SOLVED: bool = true;

    type Move = u64;
    type Moves = Vec<u64>;

    fn start() -> Self {
        Self { ticket: 0, plies: 0 }
    }

    fn side_to_move(&self) -> Side {
        Side::BOTH[self.plies as usize % 2]
    }

    fn legal_moves(&self) -> Vec<u64> {
        (0..if self.plies < LENGTH { 3 } else { 0 }).collect()
    }

    fn play(&self, mv: u64) -> Self {
        Self { ticket: mix(self.key() ^ mv) % 64, plies: self.plies + 1 }
    }

    fn final_outcome(&self) -> Outcome {
        Outcome::by_margin(Side::First, self.key() as i32 % 500, "luck")
    }
}

impl Evaluate for Lottery {
    fn evaluate(&self) -> i32 {
        mix(self.key()) as i32 % 500
    }
}

impl Notation for Lottery {
    const SIDE_NAMES: [&'static str; 2] = ["First", "Second"];

    fn parse_position(_: &str) -> Result<Self, NotationError> {
        Err("it is not read from text".into())
    }

    fn position_text(&self) -> String {
        format!("{self:?}")
    }

    fn move_text(&self, mv: u64) -> String {
        mv.to_string()
    }
}

#[test]
fn a_proof_takes_nothing_from_the_selective_searches_before_it() {
    let (mut table, mut misled) = (Table::new(1).unwrap(), 0);
    let mut minimax = ThreadPool::<FullWidth<Lottery>>::new(Default::default());
    let mut tuned = ThreadPool::<Negamax<Lottery>>::new(Default::default());
    for ticket in 0..40 {
        let history = GameHistory::new(Lottery { ticket, plies: 0 });
        let value = minimax.best_move(&history, Limits::depth(LENGTH), &mut table);
        let value = value.unwrap().lines[0].score;
        let mut score =
            |limits| tuned.best_move(&history, limits, &mut table).unwrap().lines[0].score;
        misled += usize::from(score(Limits::depth(LENGTH + 2)) != value);
        assert_eq!(score(Limits { is_exact: true, ..Limits::depth(LENGTH) }), value);
        assert_eq!(score(Limits::depth(MAX_DEPTH)), value);
        table.clear();
    }
    assert!(misled >= 10, "{misled}");
}
