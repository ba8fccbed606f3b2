//! The generic searcher against a minimax that has no window, no table and no ordering.

use fastrand::Rng;

use crate::game::{
    Evaluation, Game, GameHistory, Notation, NotationError, Outcome, Score, Side, mix,
};
use crate::games::checkers::Checkers;
use crate::network::Evaluate;
use crate::search::{Control, FullWidth, Limits, Request, Table, ThreadPool};

/// The value for the side to move at the end of `history`, which is `ply` plies below the root.
fn minimax<G: Evaluation>(
    history: &GameHistory<G>,
    depth: u32,
    ply: usize,
    weights: &G::Weights,
) -> Score {
    let position = history.position();
    match history.outcome() {
        Some(outcome) => outcome.score(position.side_to_move(), ply),
        None if depth == 0 => position.static_eval(weights),
        None => {
            let value = |&mv| -minimax(&after(history, &[mv]), depth - 1, ply + 1, weights);
            history.legal_moves().iter().map(value).max().unwrap()
        }
    }
}

fn after<G: Game>(history: &GameHistory<G>, moves: &[G::Move]) -> GameHistory<G> {
    let mut history = history.clone();
    moves.iter().for_each(|&mv| history.play(mv));
    history
}

/// One searcher and one small table for many searches, so that each meets stale entries.
struct Examiner<G: Evaluation + Notation> {
    pool: ThreadPool<FullWidth<G>>,
    table: Table,
    weights: G::Weights,
}

impl<G: Evaluation + Notation> Examiner<G> {
    fn new() -> Self {
        let weights = G::Weights::default();
        Self { pool: ThreadPool::new(weights.clone()), table: Table::new(1).unwrap(), weights }
    }

    /// Checks the value, and that each line is whole and leads to its score. Returns the value.
    fn check(&mut self, history: &GameHistory<G>, depth: u32, random: &mut Rng) -> Score {
        let (lines, threads) = (random.usize(1..=2), random.usize(1..=2));
        let request =
            Request { lines, threads, ..Request::best_move(history, Limits::depth(depth)) };
        let report = self.pool.search(&request, &mut self.table, &Control::default(), &mut |_| ());
        let lines = report.unwrap().lines;
        let case = format!("depth {depth} from {}", history.position().position_text());
        assert_eq!(lines[0].score, minimax(history, depth, 0, &self.weights), "{case}");
        for line in &lines {
            let (end, plies) = (after(history, &line.moves), line.moves.len());
            assert!(plies == depth as usize || end.outcome().is_some(), "{case}: {line:?}");
            let value = minimax(&end, 0, plies, &self.weights);
            assert_eq!(line.score, if plies % 2 == 0 { value } else { -value }, "{case}");
        }
        lines[0].score
    }
}

/// The greatest depth, up to 7, at which the tree has no more than `leaves`.
fn affordable_depth<G: Game>(position: &G, leaves: usize) -> u32 {
    let mut level = vec![position.clone()];
    let fits = |_: &u32| {
        let fits = level.iter().map(G::count_moves).sum::<usize>() <= leaves;
        let children = |parent: &G| -> Vec<G> {
            parent.legal_moves().iter().map(|&mv| parent.play(mv)).collect()
        };
        if fits {
            level = level.iter().flat_map(children).collect();
        }
        fits
    };
    (1..=7).take_while(fits).last().unwrap_or(1)
}

pub fn along_random_games<G: Evaluation + Notation>() {
    let (mut examiner, mut random) = (Examiner::<G>::new(), Rng::with_seed(3));
    let mut history = GameHistory::new(G::start());
    // A game as wide as Go is slow to check, so it is checked at fewer of its moves.
    let stride = history.legal_moves().len().div_ceil(20);
    for ply in 0..200 {
        if ply % stride == 0 {
            let depth = affordable_depth(history.position(), 4000);
            examiner.check(&history, random.u32(depth.div_ceil(2)..=depth), &mut random);
        }
        history.play(random.choice(history.legal_moves()).unwrap());
        if history.outcome().is_some() {
            history.truncate(0);
        }
    }
}

/// Kings that wander and often step back run into both drawing rules.
#[test]
fn full_width_equals_minimax_where_the_past_decides() {
    let (mut examiner, mut random) = (Examiner::<Checkers>::new(), Rng::with_seed(4));
    let (mut by_repetition, mut by_move_count) = (0, 0);
    for text in ["B:WK32:BK1,K5", "W:WK28,K32:BK1", "B:WK32,13:BK1,K2,9"].repeat(3) {
        let mut history = GameHistory::new(Checkers::parse_position(text).unwrap());
        let mut seen = vec![history.position().key()];
        while history.outcome().is_none() {
            let position = *history.position();
            let is_near_limit = position.reversible_plies() >= 74;
            if is_near_limit || random.u32(..5) == 0 {
                let depth = affordable_depth(&position, 3000);
                let value = examiner.check(&history, depth, &mut random);
                let fresh = Checkers::parse_position(&position.position_text());
                if value != examiner.check(&GameHistory::new(fresh.unwrap()), depth, &mut random) {
                    *if is_near_limit { &mut by_move_count } else { &mut by_repetition } += 1;
                }
            }
            let mut moves = position.legal_moves();
            random.shuffle(&mut moves);
            let preference = |&mv: &_| {
                let next = after(&history, &[mv]);
                let goes_on = next.outcome().is_none() && !next.position().needs_quiescence();
                (goes_on, seen.contains(&next.position().key()))
            };
            history.play(moves.into_iter().max_by_key(preference).unwrap());
            seen.push(history.position().key());
        }
    }
    assert!(by_repetition >= 5 && by_move_count >= 5, "{by_repetition} and {by_move_count}");
}

/// A game on a small random graph. Real games repeat too seldom within a few plies to catch a
/// table that confuses two histories; here nearly every line does.
#[derive(Clone, Copy, Debug, Hash)]
struct Maze<const SUPERKO: bool> {
    /// Seeds the rooms. A move to another floor cannot be undone.
    floor: u64,
    room: u64,
    to_move: Side,
    plies_on_floor: usize,
}

impl<const SUPERKO: bool> Game for Maze<SUPERKO> {
    const NAME: &'static str = "maze";
    const LEGALITY_DEPENDS_ON_PATH: bool = SUPERKO;

    type Move = u64;
    type Moves = Vec<u64>;

    fn start() -> Self {
        Self { floor: 0, room: 0, to_move: Side::First, plies_on_floor: 0 }
    }

    fn side_to_move(&self) -> Side {
        self.to_move
    }

    fn legal_moves(&self) -> Vec<u64> {
        (0..[0, 1, 2, 2, 3, 3, 3, 3, 3, 3, 3][self.key() as usize % 11]).collect()
    }

    fn play(&self, door: u64) -> Self {
        let (behind, to_move) = (mix(self.key() ^ door), !self.to_move);
        if behind.is_multiple_of(7) {
            Self { floor: self.floor + 1, room: behind % 4, to_move, plies_on_floor: 0 }
        } else {
            Self { room: behind % 4, to_move, plies_on_floor: self.plies_on_floor + 1, ..*self }
        }
    }

    fn key(&self) -> u64 {
        mix(self.floor * 8 + self.room * 2 + self.to_move.index() as u64)
    }

    fn final_outcome(&self) -> Outcome {
        Outcome::win(Side::BOTH[self.room as usize % 2], "a dead end")
    }

    /// Only the first door may lead to a room that has been seen.
    fn is_allowed(&self, door: u64, path: &[u64]) -> bool {
        door == 0 || !path.contains(&self.play(door).key())
    }

    fn draw_rule(&self) -> Option<&'static str> {
        (self.plies_on_floor >= 12).then_some("lingering")
    }

    fn reversible_plies(&self) -> usize {
        self.plies_on_floor
    }
}

impl<const SUPERKO: bool> Evaluate for Maze<SUPERKO> {
    fn evaluate(&self) -> i32 {
        (self.key() % 19) as i32 - 9
    }
}

impl<const SUPERKO: bool> Notation for Maze<SUPERKO> {
    const SIDE_NAMES: [&'static str; 2] = ["First", "Second"];

    fn parse_position(_: &str) -> Result<Self, NotationError> {
        Err(NotationError("a maze is not read from text".into()))
    }

    fn position_text(&self) -> String {
        format!("{self:?}")
    }

    fn move_text(&self, door: u64) -> String {
        door.to_string()
    }
}

#[test]
fn full_width_equals_minimax_when_a_position_has_many_pasts() {
    wander::<false>();
}

#[test]
fn full_width_equals_minimax_when_the_past_forbids_moves() {
    wander::<true>();
}

fn wander<const SUPERKO: bool>() {
    let (mut examiner, mut random) = (Examiner::<Maze<SUPERKO>>::new(), Rng::with_seed(5));
    for floor in 0..300 {
        let mut history = GameHistory::new(Maze { floor, ..Maze::start() });
        while history.outcome().is_none() && history.moves().len() < 5 {
            let depth = random.u32(3..=7);
            examiner.check(&history, depth, &mut random);
            // The same moves again, begun so late that the drawing rule falls on the horizon.
            let plies_on_floor = 12 - depth as usize - history.moves().len();
            let late = GameHistory::new(Maze { plies_on_floor, ..*history.start() });
            examiner.check(&after(&late, history.moves()), depth, &mut random);
            history.play(random.choice(history.legal_moves()).unwrap());
        }
    }
}
